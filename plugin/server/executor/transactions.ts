/** Runs each stage of an operation for every participant, so that an error in one affects that participant alone. */
import type { Start, Task } from '../../generated/core.ts'
import { ActionError } from '../core.ts'
import type { Agent } from '../host/index.ts'
import type { Plugin } from '../plugin.ts'
import type { Change, RequestFields, Transaction } from './participant.ts'

export function describeChange(task: Task, { change, isNoRequest, message }: Start): Change {
  const action = typeof task === 'string' ? 'reconcile' : 'action' in task ? task.action.kind : 'branch'
  return { ...change, action, isNoRequest, question: action === 'regenerate' ? message : null }
}

export async function inspectParticipants(plugin: Plugin, agent: Agent, change: Change): Promise<object> {
  const inspections = await Promise.all(plugin.participants.map((participant) => participant.inspect(agent, change)))
  const incomplete = new Set(inspections.flatMap((inspection) => inspection?.incomplete ?? []))
  // A feature that failed to install has no participant to report it.
  const movesTurns = change.removed.length + change.added.length > 0
  if (movesTurns && !plugin.features.isEnabled('files', agent)) incomplete.add('files')
  return Object.assign({}, ...inspections, { incomplete: [...incomplete] })
}

export class Transactions {
  readonly #plugin: Plugin
  readonly #transactions: Transaction[] = []

  constructor(plugin: Plugin) {
    this.#plugin = plugin
  }

  get writesFiles(): boolean {
    return this.#transactions.some(({ writesFiles }) => writesFiles)
  }

  async prepareParticipants(agent: Agent, change: Change, fields: RequestFields): Promise<void> {
    for (const participant of this.#plugin.participants) {
      try {
        const transaction = await participant.prepare(agent, change, fields)
        if (transaction) this.#transactions.push(transaction)
      } catch (error) {
        if (error instanceof ActionError && change.action !== 'reconcile') throw error
        this.#reportError(error)
      }
    }
  }

  runStage(stage: 'begin' | 'markTurn' | 'commit'): void {
    for (const transaction of this.#transactions) {
      try {
        transaction[stage]?.()
      } catch (error) {
        this.#reportError(error)
      }
    }
  }

  /** Calls `run` for every transaction concurrently, and returns the results merged into one object. */
  async runAsyncStage(run: (transaction: Transaction) => unknown): Promise<object> {
    const results = this.#transactions.map((transaction) =>
      Promise.try(run, transaction).catch((error) => this.#reportError(error)),
    )
    return Object.assign({}, ...(await Promise.all(results)))
  }

  #reportError(error: unknown): void {
    this.#plugin.warnOnce("files or the host's state did not follow an action", error)
  }
}
