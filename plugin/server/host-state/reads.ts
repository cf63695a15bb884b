/** Restricts the host's read marks to the files that the turns of the path have read. */
import type { TurnList } from '../../generated/core.ts'
import type { Agent, Session } from '../host/index.ts'
import { checkReadsAreObserved } from '../host/reads.ts'
import { type Actor, type FileTarget, getStateContext, type Observation } from '../host/state.ts'
import type { Plugin } from '../plugin.ts'
import { selectCurrentReads } from './rules.ts'

interface FileRead {
  turn: number
  observation: Observation
}

interface WatchedFile {
  target: FileTarget
  reads: FileRead[]
  /** The read whose observation the host currently stores. */
  currentRead: FileRead | undefined
}

/** The host has no API to clear a read mark. It rejects a change to an existing file that is marked absent. */
const UNREAD: Observation = { kind: 'absent' }

/**
 * Returns a function that sets a session's read marks to those of `path`. Like the host's marks, the records are in
 * memory only.
 */
export function watchReads({
  ctx,
  features,
}: Plugin): (agent: Agent, path: TurnList, hasRemovedTurns: boolean) => void {
  const host = getStateContext(ctx)
  const currentTurns = new WeakMap<Session, number>()
  const watchedFiles = new WeakMap<Session, Map<string, WatchedFile>>()
  /** Sessions opened before the plugin was enabled, which may have read marks that we did not observe. */
  const preexistingSessions = new WeakSet(ctx.agents.list?.().map(({ session }) => session))
  /** The subset of `preexistingSessions` from which a take has been removed. */
  const unverifiedSessions = new WeakSet<Session>()
  let isEmitting = false
  checkReadsAreObserved(ctx, features)

  function emitObservation(agent: Agent, target: FileTarget, observation: Observation): void {
    isEmitting = true
    try {
      host.emit('fs/observed', target, observation, { agent })
    } finally {
      isEmitting = false
    }
  }

  ctx.on('session/event', (session, { type, data }) => {
    if (type === 'tool/call' && data.turn) currentTurns.set(session, data.turn)
  })

  host.on('fs/observed', (target, observation, actor) => {
    const session = actor?.agent?.session
    const turn = session && currentTurns.get(session)
    if (isEmitting || !session || !turn) return
    const files = watchedFiles.get(session) ?? new Map<string, WatchedFile>()
    const earlierReads = files.get(target.targetKey)?.reads.filter((read) => read.turn !== turn) ?? []
    const currentRead = { turn, observation }
    watchedFiles.set(
      session,
      files.set(target.targetKey, { target, reads: [...earlierReads, currentRead], currentRead }),
    )
  })

  async function guardIntent(
    target: FileTarget,
    actor: Actor | undefined,
    next: () => Promise<unknown>,
  ): Promise<unknown> {
    const agent = actor?.agent
    const file = agent && watchedFiles.get(agent.session)?.get(target.targetKey)
    if (!agent || (file ? file.currentRead : !unverifiedSessions.has(agent.session))) return next()
    emitObservation(agent, target, UNREAD)
    try {
      return await next()
    } catch (error) {
      // The tool selects its error message by this code. The file exists but is unread.
      if ((error as { code?: string }).code === 'FS_NOT_FOUND') Reflect.set(error as Error, 'code', 'FS_NOT_OBSERVED')
      throw error
    }
  }
  for (const intent of ['write', 'edit', 'delete'] as const)
    host.on(`fs/${intent}-intent`, guardIntent, { prepend: true })

  return (agent, path, hasRemovedTurns) => {
    if (!features.isEnabled('readMarks', agent)) return
    if (hasRemovedTurns && preexistingSessions.has(agent.session)) unverifiedSessions.add(agent.session)
    const files = [...(watchedFiles.get(agent.session)?.values() ?? [])]
    if (files.length === 0) return
    const readTurns = files.map(({ reads }) => reads.map(({ turn }) => turn))
    const readIndexes = selectCurrentReads(readTurns, path)
    for (const [index, file] of files.entries()) {
      const currentRead = file.reads[readIndexes[index] ?? -1]
      if (currentRead !== file.currentRead) emitObservation(agent, file.target, currentRead?.observation ?? UNREAD)
      file.currentRead = currentRead
    }
  }
}
