/** Synchronizes the host's state with the path. The core plans the changes, and this directory applies them. */
import type { Change, InspectionFields, Transaction } from '../executor/participant.ts'
import type { FeatureId } from '../host/features.ts'
import type { Agent } from '../host/index.ts'
import { listActiveReminders } from '../host/state.ts'
import type { Plugin } from '../plugin.ts'
import { getCoreSources } from '../projection/index.ts'
import { seedForksFromPath } from './forks.ts'
import { assertImageSupport } from './images.ts'
import { watchReads } from './reads.ts'
import { filterRemovedReminders, hasCreatedReminders, planCrashRecovery, planStateChanges } from './rules.ts'
import { appendSettings, applyGoalSteps, cancelPendingApproval } from './settings.ts'
import { createTitleSynchronizer } from './title.ts'
import { createWorkManager, removeStaleMessages } from './work.ts'

export const HOST_STATE_FEATURES: FeatureId[] = [
  'planMode',
  'goal',
  'title',
  'readMarks',
  'backgroundWork',
  'forkedSubagents',
  'reminders',
]

export function installHostState(plugin: Plugin): void {
  const { ctx, features } = plugin
  const updateReadMarks = watchReads(plugin)
  const work = createWorkManager(plugin)
  const title = createTitleSynchronizer(plugin)
  seedForksFromPath(plugin)

  /** Logs an error from `update` instead of throwing, so that the other parts of the state are still updated. */
  function tryUpdate(part: string, update: () => void): void {
    try {
      update()
    } catch (error) {
      plugin.warnOnce(`${part} was not updated for an action`, error)
    }
  }

  async function inspectState(agent: Agent, change: Change): Promise<InspectionFields> {
    const { session } = agent
    const planned = planStateChanges(session, change)
    const scheduled = features.isEnabled('reminders') ? await listActiveReminders(ctx) : []
    const ids = scheduled.map(({ id }) => id)
    const removedIds = filterRemovedReminders(session, change, ids)
    const reminders = scheduled.filter(({ id }) => removedIds.includes(id)).map(({ title }) => title)
    const running = work.filterRunning(agent, planned.work).map(({ label }) => label)
    const usageChecks: [FeatureId, () => unknown][] = [
      ['planMode', () => planned.isLastTurnRemoved],
      ['goal', () => planned.goal.length > 0],
      ['title', () => change.before[0]?.from !== change.after[0]?.from],
      ['readMarks', () => change.removed.length > 0],
      ['backgroundWork', () => planned.work.length > 0],
      ['forkedSubagents', () => !change.isNoRequest && change.removed.length > 0],
      ['reminders', () => hasCreatedReminders(session, change)],
    ]
    const incomplete = usageChecks
      .filter(([id, isUsed]) => !features.isEnabled(id, agent) && isUsed())
      .map(([id]) => id)
    return { incomplete, ...(reminders.length + running.length > 0 && { state: { reminders, running } }) }
  }

  async function prepareState(agent: Agent, change: Change): Promise<Transaction> {
    const { session } = agent
    if (change.question) await assertImageSupport(ctx, agent, change.question)
    const planned = planStateChanges(session, change)
    let stopped: Promise<void> | undefined
    let requeueStaleMessages: (() => void) | undefined
    return {
      begin() {
        // A request's prompt is assembled before its step opens, and therefore before the plan is appended.
        if (!change.isNoRequest) appendSettings(plugin, session, planned.settings)
        // `turn/start` clears the to-do panel again. A reconciliation's turn has already started, and it changes no take.
        if (planned.remindedTodos && change.action !== 'reconcile')
          appendSettings(plugin, session, [planned.remindedTodos])
        requeueStaleMessages = removeStaleMessages(agent, planned.work, planned.isLastTurnRemoved)
        if (planned.isLastTurnRemoved) cancelPendingApproval(plugin, agent)
      },
      commit() {
        const { settings, todos, goal } = planned
        tryUpdate('plan mode or the working directory', () =>
          appendSettings(plugin, session, change.isNoRequest ? settings : []),
        )
        tryUpdate('the to-do list', () => appendSettings(plugin, session, todos ? [todos] : []))
        tryUpdate('the goal', () => applyGoalSteps(plugin, agent, goal))
        tryUpdate('the title', () => title.applyChange(session, change))
        tryUpdate('the set of read marks', () => updateReadMarks(agent, change.after, change.removed.length > 0))
        removeStaleMessages(agent, planned.work, false)
        stopped = work.stopWork(agent, planned.work)
      },
      stopWork: () => stopped,
      abort() {
        if (!requeueStaleMessages) return
        if (!change.isNoRequest) appendSettings(plugin, session, planned.settingsBefore)
        const { todos } = planStateChanges(session, { ...change, question: null, after: change.before })
        if (todos) appendSettings(plugin, session, [todos])
        requeueStaleMessages()
      },
    }
  }

  function recoverSession(agent: Agent): void {
    if (!features.isEnabled('actions', agent)) return
    tryUpdate('the title', () => title.onSessionOpened(agent.session))
    tryUpdate('the state after a crash', () => {
      const { session } = agent
      const recovery = agent.status === 'idle' && planCrashRecovery(getCoreSources(ctx, session), session)
      if (!recovery) return
      const { settings, todos, goal } = recovery.changes
      appendSettings(plugin, session, [...settings, ...(todos ? [todos] : [])])
      applyGoalSteps(plugin, agent, goal)
      title.setTitle(session, recovery.title, { isNoRequest: true })
    })
  }

  plugin.participants.push({ inspect: inspectState, prepare: prepareState, recoverSession })
}
