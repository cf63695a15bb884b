/** The entry point for operations. It keeps one `SessionExecutor` for each agent. */
import { setTimeout } from 'node:timers/promises'
import type { Action, Start, Task } from '../../generated/core.ts'
import * as core from '../core.ts'
import { listenForHostContinue } from '../host/continuation.ts'
import type { Agent } from '../host/index.ts'
import { isArchived } from '../host/sessions.ts'
import { type Plugin, requireFeature } from '../plugin.ts'
import { OperationContext } from './operation.ts'
import type { RequestFields } from './participant.ts'
import { SessionExecutor } from './session-executor.ts'

/** How long disabling the plugin waits for running operations. A host that is shutting down runs no more turns. */
const DISABLE_TIMEOUT_MS = 2000

export interface OperationResult {
  start: Start
  /** The participants' fields of the reply, and `saved: false` if the change took effect but its flush failed. */
  fields: object
}

export class Executor {
  readonly #plugin: Plugin
  readonly #executors = new WeakMap<Agent, SessionExecutor>()
  readonly #activeExecutors = new Set<SessionExecutor>()
  #isDisabled = false

  constructor(plugin: Plugin) {
    this.#plugin = plugin
    plugin.ctx.effect(() => () => this.#disableExecutors())
    listenForHostContinue(plugin.ctx, (agent, turn) => this.#adoptHostContinue(agent, turn))
  }

  /** Resolves once the plan is in the log and, for an operation that makes no request, on disk. */
  async performTask(agent: Agent, task: Task, fields: RequestFields): Promise<OperationResult> {
    const plugin = this.#plugin
    requireFeature(plugin, 'actions', agent)
    if (isArchived(plugin.ctx, agent.session.id)) {
      throw new core.ActionError('unsupported', 'The session is archived. Restore it first.')
    }
    const context = new OperationContext(plugin, agent, task, fields)
    const isIdle = agent.status === 'idle'
    const outcome = await this.#getExecutor(agent).runOperation((id) => ({ type: 'requested', id, isIdle }), context)
    if ('error' in outcome) throw outcome.error
    return { start: context.getStart(), fields: { ...context.replyFields, ...(!outcome.isSaved && { saved: false }) } }
  }

  /** Stops a running turn, and resolves when the agent is idle. */
  async stopTurn(agent: Agent): Promise<void> {
    this.#getExecutor(agent).dispatchEvent({ type: 'stopRequested' })
    await agent.whenIdle()
  }

  /** Resolves once any reconciliation that is due has the agent's next turn, ahead of any question. */
  async recoverSession(agent: Agent, options: { isResumed: boolean; hasIntentFile: boolean }): Promise<void> {
    await this.#getExecutor(agent).runOperation((id) => ({ type: 'recover', id, ...options }))
  }

  #getExecutor(agent: Agent): SessionExecutor {
    const executor = this.#executors.get(agent) ?? new SessionExecutor(this.#plugin, agent, this.#activeExecutors)
    this.#executors.set(agent, executor)
    if (this.#isDisabled && !this.#activeExecutors.has(executor)) void executor.disableOperations()
    return executor
  }

  /** The host would send a context that ends in kept text, so its turn gets our instruction to continue. */
  #adoptHostContinue(agent: Agent, turn: number): void {
    const plugin = this.#plugin
    if (!plugin.features.isEnabled('hostContinue', agent)) return
    try {
      const action: Action = {
        kind: 'continue',
        target: { turn: turn - 1 },
        later: 'keep',
        text: null,
        hint: null,
        attachments: null,
        selectedTakes: [],
      }
      const context = new OperationContext(plugin, agent, { action })
      if (!context.getStart().admitsMessage) return
      void this.#getExecutor(agent).runOperation((id) => ({ type: 'hostContinued', id }), context)
    } catch (error) {
      if (!(error instanceof core.ActionError)) plugin.warnOnce("the host's Continue got no instruction", error)
    }
  }

  async #disableExecutors(): Promise<void> {
    this.#isDisabled = true
    const finished = Promise.all([...this.#activeExecutors].map((executor) => executor.disableOperations()))
    await Promise.race([finished, setTimeout(DISABLE_TIMEOUT_MS, undefined, { ref: false })])
  }
}
