/** Finds what a crash left on disk: intent files and journals. The executor then recovers each session that is opened. */
import { existsSync } from 'node:fs'
import { readFile, rm, stat } from 'node:fs/promises'
import { join } from 'node:path'
import type { JournalHeader } from '../../generated/core.ts'
import * as core from '../core.ts'
import { listNames } from '../directories.ts'
import { removePluginMessages } from '../host/inbox.ts'
import type { Agent } from '../host/index.ts'
import { resumeSession } from '../host/sessions.ts'
import { getFileNamePrefix, JOURNAL_EXTENSION } from '../journal/file.ts'
import type { Plugin } from '../plugin.ts'
import { createLiveLog, createStoredLog } from '../projection/log-source.ts'
import type { Executor } from './index.ts'
import { deleteIntentFile, listSessionsWithIntent } from './intent-file.ts'

/** A running host may have created a journal and be about to write its header. */
const MAX_EMPTY_JOURNAL_AGE_MS = 1000

/** Returns whether the journal can be deleted. */
type RecoverJournal = (header: JournalHeader, journal: string) => Promise<boolean>

/** A journal is deleted only after its text is durable. After a crash between the two, the next plan is empty. */
async function recoverJournals(plugin: Plugin, prefix: string, recoverJournal: RecoverJournal): Promise<void> {
  // Synchronous: every resume lists this nearly empty directory, and must not queue behind the host's own disk I/O.
  const names = listNames(plugin.journalDirectory)
  for (const name of names.filter((name) => name.startsWith(prefix) && name.endsWith(JOURNAL_EXTENSION))) {
    const path = join(plugin.journalDirectory, name)
    try {
      const journal = await readFile(path, 'utf8')
      const header = core.readJournalHeader(journal)
      if (header ? await recoverJournal(header, journal) : await isAbandoned(path)) await rm(path, { force: true })
    } catch (error) {
      if (existsSync(path)) plugin.warnOnce(`the text in ${path} was not recovered`, error)
    }
  }
}

async function isAbandoned(path: string): Promise<boolean> {
  return Date.now() - (await stat(path)).mtimeMs > MAX_EMPTY_JOURNAL_AGE_MS
}

/** For a session that no agent has open, so that its last step is still open and can take a message. */
async function recoverStoredJournal({ ctx }: Plugin, header: JournalHeader, journal: string): Promise<boolean> {
  const stored = await ctx.sessionPersistence.open(header.sessionId, 'write').catch((error: Error) => {
    if (error.name === 'SessionAlreadyOwnedError') return false
    if (error.name === 'SessionPersistenceNotFoundError') return !(header.log && existsSync(header.log))
    throw error
  })
  if (typeof stored === 'boolean') return stored
  try {
    const { events } = await stored.read()
    const time = events.at(-1)?.time ?? Date.now()
    await stored.append(core.planRecovery(createStoredLog(events), journal).map((event) => ({ ...event, time })))
    return true
  } finally {
    await stored.close()
  }
}

/** For a session that was resumed first, as when another host on this home crashed after this one started. */
export async function recoverLiveJournals(plugin: Plugin, agent: Agent): Promise<void> {
  const { session } = agent
  await recoverJournals(plugin, getFileNamePrefix(session.id), async (_header, journal) => {
    if (agent.status !== 'idle' || !plugin.features.isEnabled('crashRecovery', agent)) return false
    plugin.appendPlan(session, core.planRecovery(createLiveLog(session), journal))
    await plugin.ctx.sessions.flush(session)
    return true
  })
  if (agent.status === 'idle' && plugin.features.isEnabled('actions', agent)) removePluginMessages(agent)
}

/** Opens and recovers each session that has an intent file. It needs the host's session controller. */
export async function recoverSessionsWithIntent(plugin: Plugin, executor: Executor): Promise<void> {
  for (const sessionId of await listSessionsWithIntent(plugin)) {
    try {
      const agent = await resumeSession(plugin.ctx, sessionId).catch((error) => {
        if (!(error instanceof core.ActionError)) throw error
        if (error.code === 'not-found') deleteIntentFile(plugin, sessionId)
      })
      if (agent) await executor.recoverSession(agent, { isResumed: false, hasIntentFile: true })
    } catch (error) {
      plugin.warnOnce('a session with an interrupted action was not recovered', error)
    }
  }
}

/** Resolves once everything that must precede a resume is done. The host's apps wait for that before they start. */
export async function recoverAtStartup(plugin: Plugin, executor: Executor): Promise<void> {
  const { ctx } = plugin
  const recoverSession = (agent: Agent, isResumed: boolean): Promise<void> =>
    executor
      .recoverSession(agent, { isResumed, hasIntentFile: false })
      .catch((error) => plugin.warnOnce('a resumed session was not recovered', error))
  ctx.on('agent/created', ({ agent }) => recoverSession(agent, true))

  const recovered = (async () => {
    for (const participant of plugin.participants) {
      await participant.recoverAtStartup?.().catch((error) => plugin.warnOnce('recovery at startup failed', error))
    }
    await Promise.all(ctx.agents.list?.().map((agent) => recoverSession(agent, false)) ?? [])
    if (!plugin.features.isEnabled('crashRecovery')) return
    await recoverJournals(plugin, '', (header, journal) => recoverStoredJournal(plugin, header, journal))
  })()
  // An open page reconnects as soon as the port answers, and would find its session locked by the recovery.
  const stopDelaying = ctx.on('connection/request', (_request, _response, next) => recovered.then(next), {
    global: true,
  })
  await recovered.finally(stopDelaying)
}
