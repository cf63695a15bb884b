/**
 * An intent file names a session with suspended takes or a partly appended plan. After a crash, the next start opens
 * and reconciles each such session, since the user might uninstall the plugin before opening it.
 */
import { rmSync, writeFileSync } from 'node:fs'
import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { createPrivateDirectory, listNames } from '../directories.ts'
import { getFileNamePrefix } from '../journal/file.ts'
import type { Plugin } from '../plugin.ts'

const getIntentDirectory = (plugin: Plugin): string => plugin.getHomePath('parked')

const getIntentPath = (plugin: Plugin, sessionId: string): string =>
  join(getIntentDirectory(plugin), `${getFileNamePrefix(sessionId)}-session`)

/** Synchronous, like `deleteIntentFile`, so that one operation's deletion can't overtake the next one's write. */
export function writeIntentFile(plugin: Plugin, sessionId: string): void {
  createPrivateDirectory(getIntentDirectory(plugin))
  writeFileSync(getIntentPath(plugin, sessionId), sessionId, { mode: 0o600 })
}

export function deleteIntentFile(plugin: Plugin, sessionId: string): void {
  rmSync(getIntentPath(plugin, sessionId), { force: true })
}

export async function listSessionsWithIntent(plugin: Plugin): Promise<string[]> {
  const directory = getIntentDirectory(plugin)
  const names = listNames(directory)
  const ids = await Promise.all(names.map((name) => readFile(join(directory, name), 'utf8').catch(() => '')))
  return ids.filter((id) => id !== '')
}
