/**
 * Paths in the form that the Rust rules require: absolute, with `/` as the separator on every system. Windows accepts
 * that form.
 */
import { realpathSync } from 'node:fs'
import { basename, dirname } from 'node:path'

export const toPortablePath = (path: string): string =>
  process.platform === 'win32' ? path.replaceAll('\\', '/') : path

export const joinPath = (directory: string, name: string): string =>
  directory.endsWith('/') ? directory + name : `${directory}/${name}`

export const isWithinDirectory = (path: string, directory: string): boolean =>
  path === directory || path.startsWith(joinPath(directory, ''))

/** Returns undefined if `path` is a root. */
export function getParentPath(path: string): string | undefined {
  const parent = dirname(path)
  return parent === path ? undefined : parent
}

/** Resolves every link in the longest existing prefix of `path`. */
export function getRealPath(path: string): string {
  try {
    return toPortablePath(realpathSync.native(path))
  } catch {
    return getRealLocation(path)
  }
}

/** Like {@link getRealPath}, but a link at `path` itself is not followed. */
export function getRealLocation(path: string): string {
  const parent = getParentPath(path)
  return parent === undefined ? toPortablePath(path) : joinPath(getRealPath(parent), basename(path))
}
