/** Journals each step's visible text until the log is flushed with it. */
import { setImmediate } from 'node:timers/promises'
import type { Session, StepPayload } from '../host/index.ts'
import type { Plugin } from '../plugin.ts'
import { JournalFile } from './file.ts'

/** Returns a function that starts a new attempt in its step's journal, and returns that journal. */
export function installJournals({ ctx, journalDirectory, warnOnce }: Plugin): (payload: StepPayload) => JournalFile {
  const openJournals = new Map<Session, JournalFile>()
  const pendingRemovals = new Set<Promise<void>>()
  const onError = (error: unknown): void => warnOnce("the journal can't be written, so a crash would lose text", error)

  function createJournal(session: Session, turn: number, step: number): JournalFile {
    const getLogPath = (): string | null => ctx.get('sessionPersistence')?.locate?.(session.header).path ?? null
    return new JournalFile(
      journalDirectory,
      () => ({ v: 1, sessionId: session.id, log: getLogPath(), turn, step }),
      onError,
    )
  }

  async function removeAfterFlush(session: Session, file: JournalFile): Promise<void> {
    // After one event-loop iteration the host has usually started its own flush, which this call then shares.
    await setImmediate()
    try {
      await ctx.sessions.flush(session)
    } catch {
      return file.close()
    }
    return file.deleteFile()
  }

  ctx.on('session/event', (session, event) => {
    const file = event.type === 'step/end' && openJournals.get(session)
    if (!file) return
    openJournals.delete(session)
    const removal = removeAfterFlush(session, file).finally(() => pendingRemovals.delete(removal))
    pendingRemovals.add(removal)
  })

  ctx.effect(() => () => Promise.all([...pendingRemovals, ...[...openJournals.values()].map((file) => file.close())]))

  return ({ agent: { session }, turn, step }) => {
    const file = openJournals.get(session) ?? createJournal(session, turn, step)
    openJournals.set(session, file)
    file.startAttempt()
    return file
  }
}
