/** Stops the subagents and jobs of removed takes, and discards their last reports. */
import { setTimeout as sleep } from 'node:timers/promises'
import type { Work } from '../../generated/core.ts'
import type { Agent } from '../host/index.ts'
import { createWorkControl } from '../host/work.ts'
import type { Plugin } from '../plugin.ts'
import { findStaleMessageIds } from './rules.ts'

/**
 * How long an action waits for work to end. After the timeout the work is still stopped, and its reports are still
 * discarded.
 */
const STOP_TIMEOUT_MS = 5_000

export interface WorkManager {
  filterRunning(agent: Agent, work: readonly Work[]): Work[]
  /** Signals each of `work` to stop synchronously. */
  stopWork(agent: Agent, work: readonly Work[]): Promise<void>
}

/**
 * Removes the messages of `work`, and of the last turn if it is removed, from the inbox. Returns a function that
 * requeues them.
 */
export function removeStaleMessages({ inbox }: Agent, work: readonly Work[], isLastTurnRemoved: boolean): () => void {
  if (work.length === 0 && !isLastTurnRemoved) return () => {}
  const lists = [['next-turn', inbox.nextTurn] as const, ['next-step', inbox.nextStep] as const]
  const queuedMessages = lists.flatMap(([, messages]) => messages)
  const workIds = work.map(({ id }) => id)
  const ids = queuedMessages.length > 0 ? findStaleMessageIds(queuedMessages, workIds, isLastTurnRemoved) : []
  for (const id of ids) inbox.remove(id)
  return () => {
    for (const [target, messages] of lists) {
      for (const message of messages.filter(({ id }) => ids.includes(id)).toReversed()) inbox.prepend(target, message)
    }
  }
}

export function createWorkManager({ ctx, features, warnOnce }: Plugin): WorkManager {
  const control = createWorkControl(ctx)
  const filterRunning: WorkManager['filterRunning'] = (agent, work) =>
    work.length > 0 && features.isEnabled('backgroundWork', agent) ? control.filterRunning(agent, work) : []

  async function stopWork(agent: Agent, allWork: readonly Work[]): Promise<void> {
    const work = filterRunning(agent, allWork)
    if (work.length === 0) return
    const stopDiscarding = ctx.on('agent/inbox/inserted', (inserted) => {
      if (inserted.agent === agent) removeStaleMessages(agent, work, false)
    })
    const reportError = (error: unknown): void => warnOnce('a subagent or job of a removed take was not stopped', error)
    const ended = Promise.all(work.map((item) => control.stopWork(agent, item).catch(reportError))).then(stopDiscarding)
    await Promise.race([ended, sleep(STOP_TIMEOUT_MS, undefined, { ref: false })])
  }

  return { filterRunning, stopWork }
}
