/** The DSH services and events that host-state synchronization uses. A profile may omit any of these services. */
import { getFeatureContext } from './index.ts'
import type { Titles } from './titles.ts'
import type { Agent, CallConfig, Context } from './types.ts'

type Route = Pick<CallConfig, 'provider' | 'model'>

interface GoalRef {
  id: string
  revision: number
}

interface GoalDefinition {
  objective: string
  maxGoalRounds: number
}

export interface Goals {
  get(agent: Agent): GoalRef | undefined
  /** The new goal is active: unless it is paused before the agent is next idle, a goal round starts. */
  create(agent: Agent, goal: GoalDefinition): unknown
  edit(agent: Agent, ref: GoalRef, goal: GoalDefinition): unknown
  /** This stops a running turn, unless that turn is the caller. */
  pause(agent: Agent, ref: GoalRef): unknown
  complete(agent: Agent, ref: GoalRef): unknown
  block(agent: Agent, ref: GoalRef, reason: { code: string; message: string }): unknown
  clear(agent: Agent, ref: GoalRef): unknown
}

interface Services {
  agents: { withInitiator(agent: Agent, callback: () => void): void }
  agentPresets: { serviceFor(agent: Agent, name: string): unknown }
  agentDefaultModel: { currentSelection(): Route | undefined }
  llm: { resolveModelInfo(provider: string, model: string): Promise<{ inputModalities?: readonly string[] }> }
  planMode: {
    /** `pending` is the value that the next step will log, set by the user or by a plan approval. */
    get(agent: Agent): { active: boolean; pending?: boolean }
    set(agent: Agent, active: boolean): unknown
  }
  goals: Goals
  sessionTitle: Titles
  /** The catalog has the reminders of every session. */
  schedule: { catalog(): Promise<{ id: string; title: string; status: string }[]> }
  jobs: {
    list(owner: string): { id: string; status: string }[]
    kill(id: string, owner: string, reason: string): unknown
    /** A job that ends during `wait` sends no completion notice. */
    wait(id: string, timeoutMs: number, owner: string): Promise<unknown>
  }
  subagents: {
    /**
     * Cancels the children `ids` and their descendants, and resolves when each has sent its last report. 0.2.1 only.
     */
    drainChildren?(parent: Agent, ids: string[]): Promise<void>
    /** Stops the turn of descendant `id`. The descendant ends and reports once its inbox is empty. */
    interrupt(id: string, authority: { kind: 'ancestor'; agent: Agent }): void
  }
}

export interface FileTarget {
  targetKey: string
  displayPath: string
}

export type Observation = { kind: 'absent' } | { kind: 'present'; version: unknown }

/** The tool call that accesses a file. */
export interface Actor {
  agent?: Agent
}

type Intent = (target: FileTarget, actor: Actor | undefined, next: () => Promise<unknown>) => Promise<unknown>

interface Events {
  'fs/observed': (target: FileTarget, observation: Observation, actor: Actor | undefined) => void
  'fs/write-intent': Intent
  'fs/edit-intent': Intent
  /** Absent on 0.2.1. */
  'fs/delete-intent': Intent
  'subagent/start': (run: { id: string }) => void
  /** Emitted after the subagent's last report. */
  'subagent/end': (run: { id: string }) => void
}

/** Returns `ctx`, typed with the services and events above. */
export const getStateContext = getFeatureContext<Services, Events>

/** Prefers the instance in the agent's preset, which is not visible from the plugin's context. */
export function getAgentService<Name extends keyof Services>(
  ctx: Context,
  agent: Agent,
  name: Name,
): Services[Name] | undefined {
  const presetService = getStateContext(ctx).get('agentPresets')?.serviceFor(agent, name) as Services[Name] | undefined
  return presetService ?? getStateContext(ctx).get(name)
}

/** Returns the reminders of all sessions that are not yet due. */
export async function listActiveReminders(ctx: Context): Promise<{ id: string; title: string }[]> {
  const catalog = (await getStateContext(ctx).get('schedule')?.catalog()) ?? []
  return catalog.filter(({ status }) => status === 'active')
}
