/** The I/O of one operation. It holds data and no phase: the core's executor decides which method runs when. */
import { setImmediate } from 'node:timers/promises'
import type { OperationTraits, Start, Task } from '../../generated/core.ts'
import * as core from '../core.ts'
import { removePluginMessages } from '../host/inbox.ts'
import type { Agent } from '../host/index.ts'
import { clearOrphanedPromptUpdates } from '../host/system-prompt.ts'
import type { Plugin } from '../plugin.ts'
import { getCoreSources } from '../projection/index.ts'
import { installNoRequestTurn } from './no-request-turn.ts'
import type { RequestFields } from './participant.ts'
import { installRequestTurn } from './request-turn.ts'
import { describeChange, Transactions } from './transactions.ts'
import { type OpenStep, TurnHooks, type TurnListener } from './turn-hooks.ts'

export const createBusyError = (): core.ActionError => new core.ActionError('busy', 'A turn is running.')

/** One immediate is not enough: set from an I/O callback, it runs before any other I/O or timer. */
async function yieldToEventLoop(): Promise<void> {
  await setImmediate()
  await setImmediate()
}

/** The host reports maintenance, such as `/compact`, only by refusing to start more of it. */
async function requireNoMaintenance(agent: Agent): Promise<void> {
  try {
    await agent.runMaintenance(async () => {})
  } catch {
    throw createBusyError()
  }
}

export class OperationContext {
  readonly transactions: Transactions
  /** The participants' fields of the reply. */
  replyFields: object = {}
  readonly #plugin: Plugin
  readonly #agent: Agent
  readonly #task: Task
  readonly #requestFields: RequestFields
  #start?: Start
  /** The last message of the context when the operation was planned. */
  #lastNode?: number
  #turn?: { hooks: TurnHooks; wakeAgent(): unknown }

  constructor(plugin: Plugin, agent: Agent, task: Task, requestFields: RequestFields = {}) {
    this.#plugin = plugin
    this.#agent = agent
    this.#task = task
    this.#requestFields = requestFields
    this.transactions = new Transactions(plugin)
  }

  /** Plans the operation at the first call. Throws `ActionError` if the core rejects it. */
  getStart(): Start {
    if (!this.#start) {
      this.#start = core.prepareTask(getCoreSources(this.#plugin.ctx, this.#agent.session), this.#task)
      this.#lastNode = this.#agent.session.surface.nodes.at(-1)
    }
    return this.#start
  }

  async prepareTurn(followsReconciliation: boolean): Promise<OperationTraits> {
    const agent = this.#agent
    // A reconciliation is prepared inside its turn, and an action before it.
    const requireIdleAgent = async (): Promise<void> => {
      if (this.#turn) return
      await requireNoMaintenance(agent)
      if (agent.status !== 'idle') throw createBusyError()
    }
    if (followsReconciliation && agent.inbox.nextTurn.length === 0) await agent.whenIdle()
    await requireIdleAgent()
    const start = this.getStart()
    await this.transactions.prepareParticipants(agent, describeChange(this.#task, start), this.#requestFields)
    await requireIdleAgent()
    const { writesFiles } = this.transactions
    return { makesRequest: !start.isNoRequest, suspendsTakes: start.suspendsTakes, isLong: start.isLong, writesFiles }
  }

  isAgentUnchanged(): boolean {
    return this.#agent.status === 'idle' && this.#agent.session.surface.nodes.at(-1) === this.#lastNode
  }

  installHooks(listener: TurnListener): void {
    const hooks = new TurnHooks(this.#plugin.root, this.#agent, this.getStart(), listener)
    this.#turn = { hooks, wakeAgent: hooks.start.isNoRequest ? installNoRequestTurn(hooks) : installRequestTurn(hooks) }
  }

  removeHooks(): void {
    this.#turn?.hooks.removeHooks()
  }

  async wakeAgent(waitsForIdle: boolean): Promise<void> {
    if (waitsForIdle) {
      await this.#agent.whenIdle()
      if (this.#turn?.hooks.isRemoved || this.#turn?.hooks.hasTurnStarted) return
      removePluginMessages(this.#agent)
    }
    await this.#turn?.wakeAgent()
  }

  async appendPlan({ at, admitted, added }: OpenStep): Promise<void> {
    const [plugin, { session }] = [this.#plugin, this.#agent]
    const kinds = added.map(({ source }) => source.kind)
    const createPlan = (): string =>
      core.commitTask(getCoreSources(plugin.ctx, session), this.#task, at, admitted, kinds)
    this.transactions.runStage('markTurn')
    const planStartSeq = session.seq
    if (this.getStart().isLong) {
      // Planning, parsing and appending each block the event loop, so it runs between them.
      await yieldToEventLoop()
      const planJson = createPlan()
      await yieldToEventLoop()
      await plugin.appendInSlices(session, JSON.parse(planJson))
    } else plugin.appendPlan(session, JSON.parse(createPlan()).flat())
    try {
      clearOrphanedPromptUpdates(session, at, planStartSeq)
    } catch (error) {
      plugin.warnOnce('an update of the system prompt stayed after its take was removed', error)
    }
    this.transactions.runStage('commit')
  }
}
