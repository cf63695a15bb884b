/** Directories under `$DSH_HOME/retake`. */
import { mkdirSync, readdirSync } from 'node:fs'

export const createPrivateDirectory = (path: string): unknown => mkdirSync(path, { recursive: true, mode: 0o700 })

/** Returns an empty array if `directory` cannot be listed. */
export function listNames(directory: string): string[] {
  try {
    return readdirSync(directory)
  } catch {
    return []
  }
}
