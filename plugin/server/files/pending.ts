/** Crash recovery: completes a restore if the host was killed between an action and its last write. */
import { readFile, rm, stat, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { isFileRestoreDue } from '../core.ts'
import { createPrivateDirectory, listNames } from '../directories.ts'
import { readStoredEvents } from '../host/files.ts'
import { createStoredLog } from '../projection/log-source.ts'
import type { FilesContext } from './context.ts'
import { getPendingDirectory } from './layout.ts'
import { isAnotherProcess } from './processes.ts'
import type { PlanQuery, RecordOwner } from './protocol.ts'
import { toReportRequest } from './report.ts'
import { saveUnrestored } from './unrestored.ts'

/** For an intent file older than this, a running process with its `pid` is assumed to be an unrelated program. */
const MAX_ACTION_MS = 10 * 60_000
/** An unparsable intent file younger than this may still be being written by a running host. */
const MAX_EMPTY_MS = 10_000

/**
 * An intent file. It is written before the action, and applies only if the log has the committed action with `id`.
 * Fields may only be added.
 */
interface Intent {
  v: 1
  id: string
  pid: number
  request: PlanQuery & { owner: RecordOwner }
}

const getIntentPath = ({ store }: FilesContext, id: string): string => join(getPendingDirectory(store), `${id}.json`)

export async function writeIntentFile(files: FilesContext, id: string, request: Intent['request']): Promise<void> {
  const intent: Intent = { v: 1, id, pid: process.pid, request }
  createPrivateDirectory(getPendingDirectory(files.store))
  await writeFile(getIntentPath(files, id), JSON.stringify(intent), { mode: 0o600 })
}

export const deleteIntentFile = (files: FilesContext, id: string): Promise<void> =>
  rm(getIntentPath(files, id), { force: true }).catch(() => undefined)

async function isRestoreDue({ plugin }: FilesContext, { id, request }: Intent): Promise<boolean> {
  const events = await readStoredEvents(plugin.ctx, request.owner.sessionId)
  return events !== undefined && isFileRestoreDue(createStoredLog(events), id)
}

async function finishRestore(files: FilesContext, path: string): Promise<void> {
  const age = Date.now() - (await stat(path)).mtimeMs
  const intent: Intent | undefined = await readFile(path, 'utf8')
    .then(JSON.parse)
    .catch(() => undefined)
  if (intent ? isAnotherProcess(intent.pid) && age < MAX_ACTION_MS : age < MAX_EMPTY_MS) return
  if (intent && intent.v !== 1) return
  try {
    if (!intent || !(await isRestoreDue(files, intent))) return
    const { unrestored } = toReportRequest(await files.worker.request('restore', intent.request))
    if (unrestored.length > 0) await saveUnrestored(files, intent.request.owner.sessionId, unrestored)
  } finally {
    // Attempt recovery only once: by a later start, the user may have edited the files further.
    await rm(path, { force: true })
  }
}

export async function finishPendingRestores(files: FilesContext): Promise<void> {
  const directory = getPendingDirectory(files.store)
  for (const name of listNames(directory).filter((name) => name.endsWith('.json'))) {
    await finishRestore(files, join(directory, name)).catch((error) =>
      files.plugin.warnOnce('files that were being restored when the host ended were left as they are', error),
    )
  }
}
