/** Sets plan mode, the working directory, the to-dos and the goal. */
import type { GoalStep, Setting } from '../../generated/core.ts'
import type { Agent, Session } from '../host/index.ts'
import { readProjection } from '../host/projections.ts'
import { type Goals, getAgentService, getStateContext } from '../host/state.ts'
import type { Plugin } from '../plugin.ts'

/** Appends a record that attributes the next event to this plugin, so that it is not treated as a user change. */
function appendStateMarker(plugin: Plugin, session: Session): void {
  plugin.appendPlan(session, [
    { type: 'plugin:dsh-retake/state', seq: session.seq, time: 0, data: { v: 1 } as object, ignorable: true },
  ])
}

/**
 * Appends the events of `settings` directly. The host's services would notify the model that the user made the change.
 */
export function appendSettings(plugin: Plugin, session: Session, settings: readonly Setting[]): void {
  for (const { kind, data } of settings) {
    appendStateMarker(plugin, session)
    session.append(kind, JSON.parse(data), {})
  }
}

/**
 * A plan approval is logged at the next step. If its turn ended first, it is still pending and would end plan mode for
 * the new take.
 */
export function cancelPendingApproval({ ctx, features }: Plugin, agent: Agent): void {
  if (!features.isEnabled('planMode', agent)) return
  const planMode = getAgentService(ctx, agent, 'planMode')
  const { active, pending } = planMode?.get(agent) ?? {}
  if (active && pending === false && !readProjection(ctx, agent.session, 'plan')?.pending) planMode?.set(agent, true)
}

function applyGoalStep(goals: Goals, agent: Agent, step: GoalStep): unknown {
  if (step.operation === 'create') return goals.create(agent, step)
  const goal = goals.get(agent)
  if (!goal) throw new Error('the host has no goal where its log has one')
  if (step.operation === 'edit') return goals.edit(agent, goal, step)
  return step.operation === 'block' ? goals.block(agent, goal, step) : goals[step.operation](agent, goal)
}

export function applyGoalSteps(plugin: Plugin, agent: Agent, steps: readonly GoalStep[]): void {
  const goals =
    steps.length > 0 && plugin.features.isEnabled('goal', agent) && getAgentService(plugin.ctx, agent, 'goals')
  if (!goals) return
  getStateContext(plugin.ctx)
    .get('agents')
    ?.withInitiator(agent, () => {
      for (const step of steps) {
        appendStateMarker(plugin, agent.session)
        applyGoalStep(goals, agent, step)
      }
    })
}
