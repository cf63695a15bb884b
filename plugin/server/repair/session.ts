/** Runs one job on the log of a session that the running host fails to load. */
import { realpath } from 'node:fs/promises'
import { ActionError } from '../core.ts'
import * as host from '../host/repair.ts'
import { UnrepairableLogError } from './errors.ts'
import type { Job, Outcome } from './job.ts'
import { runJob } from './run.ts'

const FORMAT_VERSION = 4

async function findUnloadableLog(ctx: host.Context, sessionId: string): Promise<host.StoredLog> {
  if (await host.canLoadSession(ctx, sessionId)) {
    throw new ActionError('nothing-to-do', 'DSH loads this session, so it needs no repair.')
  }
  const log = await host.findLog(ctx, sessionId)
  if (!log) throw new ActionError('not-found', 'There is no stored session with this id.')
  if (log.formatVersion === FORMAT_VERSION) return log
  const code = log.formatVersion < FORMAT_VERSION ? 'older-format' : 'newer-format'
  const message = `it is in format ${log.formatVersion}, and dsh-retake repairs only format ${FORMAT_VERSION}`
  throw new UnrepairableLogError({ code, message })
}

export async function runSessionJob(
  ctx: host.Context,
  sessionId: string,
  task: Job['task'],
  signal: AbortSignal,
): Promise<Outcome> {
  const log = await findUnloadableLog(ctx, sessionId)
  let lease: host.Lease | undefined

  async function lockSession(): Promise<void> {
    lease = await host.tryLockSession(ctx, log)
    if (!lease) throw new ActionError('busy', 'Another DSH has this session open. Quit it and try again.')
  }

  try {
    const job = { task, path: await realpath(log.path), eventTypes: await host.getKnownEventTypes() }
    return await runJob(job, { lockSession, deleteProjectionCache: () => host.deleteProjectionCache(ctx, log) }, signal)
  } finally {
    await lease?.release()
  }
}
