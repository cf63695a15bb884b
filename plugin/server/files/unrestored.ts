/**
 * The paths that crash recovery could not restore. No request is waiting for that result, so they are reported on the
 * terminal, in the session's dialogs, and to the model with its next message.
 */
import { readFile, rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { createPrivateDirectory, listNames } from '../directories.ts'
import { isToolEvent, mayHaveSession } from '../host/files.ts'
import type { FilesContext } from './context.ts'
import { getUnrestoredDirectory, hashName } from './layout.ts'
import { iterateNewestFirst } from './records.ts'
import { createReport, toNoteMessage } from './report.ts'

const MAX_PRINTED_NAMES = 20
const MAX_SEARCHED_EVENTS = 500

const getUnrestoredPath = ({ store }: FilesContext, sessionId: string): string =>
  join(getUnrestoredDirectory(store), hashName(sessionId))

export async function saveUnrestored(files: FilesContext, sessionId: string, paths: string[]): Promise<void> {
  files.plugin.warnOnce(
    `an interrupted restore in session ${sessionId} left ${paths.length} of its files`,
    JSON.stringify(paths.slice(0, MAX_PRINTED_NAMES)),
  )
  createPrivateDirectory(getUnrestoredDirectory(files.store))
  await writeFile(getUnrestoredPath(files, sessionId), JSON.stringify({ sessionId, paths }), { mode: 0o600 })
}

export async function loadUnrestored(files: FilesContext): Promise<void> {
  const { plugin, unrestored } = files
  const directory = getUnrestoredDirectory(files.store)
  for (const name of listNames(directory)) {
    const saved = await readFile(join(directory, name), 'utf8')
      .then(JSON.parse)
      .catch(() => undefined)
    if (saved && (await mayHaveSession(plugin.ctx, saved.sessionId))) unrestored.set(saved.sessionId, saved.paths)
    else await rm(join(directory, name), { force: true })
  }
  if (unrestored.size === 0) return

  plugin.ctx.on('agent/pre-step', async ({ agent: { session } }, next) => {
    const decision = await next()
    const paths = unrestored.get(session.id)
    if (!paths || decision.kind !== 'enter' || decision.messages.length === 0) return decision
    unrestored.delete(session.id)
    try {
      const toolEvents = iterateNewestFirst(session).filter(isToolEvent).take(MAX_SEARCHED_EVENTS).toArray()
      const request = { restored: [], unrestored: paths, hasUnrecordedChanges: false, hasUnrestoredGitState: false }
      const { note } = createReport(request, toolEvents)
      await rm(getUnrestoredPath(files, session.id), { force: true })
      return note ? { ...decision, messages: [...decision.messages, toNoteMessage(note)] } : decision
    } catch (error) {
      plugin.warnOnce('the model was not told of files that were not restored', error)
      return decision
    }
  })
}
