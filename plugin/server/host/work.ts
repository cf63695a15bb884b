/** Finds and stops subagents and jobs. */
import type { Work } from '../../generated/core.ts'
import { getStateContext } from './state.ts'
import type { Agent, Context } from './types.ts'

const MAX_TIMER_MS = 2 ** 31 - 1

export interface WorkControl {
  filterRunning(agent: Agent, work: readonly Work[]): Work[]
  /** Signals `work` to stop synchronously. Resolves once it has sent its last report. */
  stopWork(agent: Agent, work: Work): Promise<unknown>
}

export function createWorkControl(ctx: Context): WorkControl {
  const host = getStateContext(ctx)
  /** An external subagent has no agent in this process, so only these events show that it is running. */
  const runningSubagentIds = new Set<string>()
  host.on('subagent/start', ({ id }) => void runningSubagentIds.add(id), { global: true })
  host.on('subagent/end', ({ id }) => void runningSubagentIds.delete(id), { global: true })
  const isAlive = (id: string): boolean => runningSubagentIds.has(id) || ctx.agents.get(id) !== undefined

  function filterRunning({ session }: Agent, work: readonly Work[]): Work[] {
    const jobs = work.length > 0 ? (host.get('jobs')?.list(session.id) ?? []) : []
    const isRunning = ({ id, subagent }: Work): boolean =>
      subagent
        ? isAlive(id)
        : jobs.some((job) => job.id === id && (job.status === 'running' || job.status === 'stopping'))
    return work.filter(isRunning)
  }

  /** Stops the children of subagent `id` first, since each child's last report would trigger another turn of it. */
  async function stopSubagent(root: Agent, id: string): Promise<void> {
    const subagents = host.get('subagents')
    if (subagents?.drainChildren) return subagents.drainChildren(root, [id])
    const children = ctx.agents.list().filter(({ session }) => session.header.parentSession === id)
    if (children.length > 0) await Promise.all(children.map(({ session }) => stopSubagent(root, session.id)))
    if (!isAlive(id)) return
    const ended = Promise.withResolvers<void>()
    const stopWaiting = host.on('subagent/end', (run) => run.id === id && ended.resolve(), { global: true })
    const child = ctx.agents.get(id)
    // A child ends only with an empty inbox, and an interrupt before its step opens returns the claimed messages to it.
    const clearInbox = (): void => {
      for (const message of child ? [...child.inbox.nextTurn, ...child.inbox.nextStep] : []) {
        child?.inbox.remove(message.id)
      }
    }
    const stopClearing = ctx.on('agent/inbox/inserted', ({ agent }) => void (agent === child && clearInbox()), {
      global: true,
    })
    try {
      clearInbox()
      subagents?.interrupt(id, { kind: 'ancestor', agent: root })
      await ended.promise
    } finally {
      stopWaiting()
      stopClearing()
    }
  }

  async function stopWork(agent: Agent, { id, subagent }: Work): Promise<unknown> {
    if (subagent) return stopSubagent(agent, id)
    const ended = host.get('jobs')?.wait(id, MAX_TIMER_MS, agent.session.id)
    host.get('jobs')?.kill(id, agent.session.id, 'the answer that started it was taken back')
    return ended
  }

  return { filterRunning, stopWork }
}
