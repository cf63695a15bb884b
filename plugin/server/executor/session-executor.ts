/** Passes one session's events to the core's executor, and performs the effects that it returns. */
import { setImmediate } from 'node:timers/promises'
import type {
  AbortReason,
  ContextStatus,
  ExecutionId,
  ExecutorEffect,
  ExecutorEvent,
  TurnOutcome,
} from '../../generated/core.ts'
import * as core from '../core.ts'
import type { Agent, EventData } from '../host/index.ts'
import type { Plugin } from '../plugin.ts'
import { getCoreSources } from '../projection/index.ts'
import { deleteIntentFile, writeIntentFile } from './intent-file.ts'
import { createBusyError, OperationContext } from './operation.ts'
import { recoverLiveJournals } from './recovery.ts'
import type { OpenStep, TurnListener } from './turn-hooks.ts'

export type Outcome = { isSaved: boolean } | { error: unknown }

/** What the executor's effects need, for one id. A recovery has no `context`. */
interface Entry {
  context?: OperationContext
  onOutcome(outcome: Outcome): void
  /** The last error of an effect. */
  error?: unknown
  /** The host's error message, if it failed the turn. */
  turnError?: string
  openStep?: OpenStep
  /** The hook that the host is waiting for. */
  pausedHook?: PromiseWithResolvers<void>
}

function createAbortError(reason: AbortReason, { error, turnError }: Entry): unknown {
  const errors: Record<AbortReason, () => unknown> = {
    busy: createBusyError,
    stopped: () => new core.ActionError('busy', 'The action was stopped.'),
    disabled: () => new core.ActionError('unsupported', 'dsh-retake was disabled.'),
    turnEnded: () => new core.ActionError('unsupported', turnError ?? 'The host ended the turn before the action ran.'),
    effectFailed: () => error,
  }
  return errors[reason]()
}

function getTurnOutcome(reason: EventData['reason']): TurnOutcome {
  if (reason?.reason?.kind === 'disposed') return 'disposed'
  return reason?.kind === 'aborted' ? 'stopped' : 'finished'
}

export class SessionExecutor {
  readonly #plugin: Plugin
  readonly #agent: Agent
  /** Holds this executor while it has operations. */
  readonly #activeExecutors: Set<SessionExecutor>
  readonly #entries = new Map<ExecutionId, Entry>()
  readonly #disabled = Promise.withResolvers<void>()
  #state = core.INITIAL_EXECUTOR
  #nextId = 0

  constructor(plugin: Plugin, agent: Agent, activeExecutors: Set<SessionExecutor>) {
    this.#plugin = plugin
    this.#agent = agent
    this.#activeExecutors = activeExecutors
  }

  /** Sends the event that starts an operation, and resolves with the operation's outcome. */
  runOperation(createEvent: (id: ExecutionId) => ExecutorEvent, context?: OperationContext): Promise<Outcome> {
    return new Promise((onOutcome) => this.dispatchEvent(createEvent(this.#addEntry({ context, onOutcome }))))
  }

  /** Resolves when the session has the old path or the new one, and needs no more from the plugin. */
  disableOperations(): Promise<void> {
    this.dispatchEvent({ type: 'disabled' })
    return this.#disabled.promise
  }

  /** It is re-entrant: an effect may dispatch an event before the next effect runs. */
  dispatchEvent(event: ExecutorEvent): void {
    const [state, effects] = core.handleEvent(this.#state, event)
    this.#state = state
    for (const effect of effects) {
      try {
        if ('id' in effect) this.#performOperationEffect(effect)
        else this.#performSessionEffect(effect)
      } catch (error) {
        this.#plugin.warnOnce(`the effect ${effect.type} of an action failed`, error)
      }
    }
  }

  #addEntry(entry: Entry): ExecutionId {
    this.#entries.set(++this.#nextId, entry)
    this.#activeExecutors.add(this)
    return this.#nextId
  }

  #performSessionEffect(effect: Exclude<ExecutorEffect, { id: ExecutionId }>): void {
    const [plugin, agent] = [this.#plugin, this.#agent]
    switch (effect.type) {
      case 'checkContext':
        this.dispatchEvent({ type: 'contextChecked', status: this.#checkContext(effect.isTurnEnding) })
        break
      case 'writeIntentFile':
        writeIntentFile(plugin, agent.session.id)
        break
      case 'deleteIntentFile':
        deleteIntentFile(plugin, agent.session.id)
        break
      case 'cancelTurn':
        agent.cancel(effect.cause === 'user' ? { kind: 'user' } : { kind: 'hook', reason: 'dsh-retake was disabled' }, {
          keepInbox: true,
        })
        break
      case 'finishDisabling':
        this.#disabled.resolve()
        break
      default:
        effect satisfies never
    }
  }

  #performOperationEffect(effect: Extract<ExecutorEffect, { id: ExecutionId }>): void {
    const [plugin, agent, { id }] = [this.#plugin, this.#agent, effect]
    const entry = this.#entries.get(id)
    if (!entry) return
    const { context } = entry
    const awaitEffect = (run: () => Promise<unknown> | undefined): void => void this.#awaitEffect(id, entry, run)
    switch (effect.type) {
      case 'prepare':
        context?.prepareTurn(effect.followsReconciliation).then(
          (traits) => this.dispatchEvent({ type: 'prepared', id, traits }),
          (error) => this.#reportFailure({ type: 'failed', id }, entry, error),
        )
        break
      case 'checkIdle':
        this.dispatchEvent({ type: context?.isAgentUnchanged() ? 'completed' : 'failed', id })
        break
      case 'installHooks':
        context?.installHooks(this.#createTurnListener(id, entry))
        break
      case 'removeHooks':
        context?.removeHooks()
        break
      case 'begin':
        context?.transactions.runStage('begin')
        break
      case 'wake':
        context
          ?.wakeAgent(effect.waitsForIdle)
          .catch((error) => this.#reportFailure({ type: 'wakeFailed', id }, entry, error))
        break
      case 'append':
        awaitEffect(() => entry.openStep && context?.appendPlan(entry.openStep))
        break
      case 'stopWork':
        awaitEffect(() => context?.transactions.runAsyncStage((transaction) => transaction.stopWork?.()))
        break
      case 'flush':
        awaitEffect(() => this.#flushLog())
        break
      case 'restoreFiles':
        awaitEffect(async () => {
          if (!context) return
          context.replyFields = await context.transactions.runAsyncStage((transaction) =>
            transaction.restoreFiles?.(effect.isFlushed),
          )
        })
        break
      case 'abort':
        awaitEffect(async () => {
          // This effect may come from inside an event listener, where nothing can be appended.
          await Promise.resolve()
          await context?.transactions.runAsyncStage((transaction) => transaction.abort?.())
        })
        break
      case 'resumeHook':
        if (effect.failsTurn) entry.pausedHook?.reject(entry.error)
        else entry.pausedHook?.resolve()
        break
      case 'recoverHostState':
        for (const participant of plugin.participants) participant.recoverSession?.(agent)
        break
      case 'recoverText':
        awaitEffect(() => recoverLiveJournals(plugin, agent))
        break
      case 'resolve':
        entry.onOutcome({ isSaved: effect.isSaved })
        break
      case 'reject':
        entry.onOutcome({ error: createAbortError(effect.reason, entry) })
        break
      case 'dispose':
        entry.pausedHook?.resolve()
        this.#entries.delete(id)
        if (this.#entries.size === 0) this.#activeExecutors.delete(this)
        break
      default:
        effect satisfies never
    }
  }

  async #awaitEffect(id: ExecutionId, entry: Entry, run: () => Promise<unknown> | undefined): Promise<void> {
    try {
      await run()
    } catch (error) {
      return this.#reportFailure({ type: 'failed', id }, entry, error)
    }
    this.dispatchEvent({ type: 'completed', id })
  }

  #reportFailure(event: ExecutorEvent, entry: Entry, error: unknown): void {
    entry.error = error
    if (!(error instanceof core.ActionError)) this.#plugin.warnOnce('an action or its recovery failed', error)
    this.dispatchEvent(event)
  }

  #createTurnListener(id: ExecutionId, entry: Entry): TurnListener {
    const pauseHook = (type: 'stepProposed' | 'stepOpened'): Promise<void> => {
      if (!this.#entries.has(id)) return Promise.resolve()
      entry.pausedHook = Promise.withResolvers()
      this.dispatchEvent({ type, id })
      return entry.pausedHook.promise
    }
    return {
      onStepProposed: () => pauseHook('stepProposed'),
      onStepOpened(step) {
        entry.openStep = step
        return pauseHook('stepOpened')
      },
      onTurnEnded: (reason) => {
        entry.turnError = reason?.error?.message
        this.dispatchEvent({ type: 'turnEnded', id, outcome: getTurnOutcome(reason) })
      },
    }
  }

  #checkContext(isTurnEnding: boolean): ContextStatus {
    const [plugin, agent] = [this.#plugin, this.#agent]
    try {
      if (!(isTurnEnding || agent.status === 'idle') || !plugin.features.isEnabled('actions', agent)) return 'unknown'
      if (!core.needsReconciliation(getCoreSources(plugin.ctx, agent.session))) return 'consistent'
      const context = new OperationContext(plugin, agent, 'reconcile')
      context.getStart()
      return { inconsistent: this.#addEntry({ context, onOutcome: () => {} }) }
    } catch (error) {
      plugin.warnOnce('a session was not reconciled', error)
      return 'unknown'
    }
  }

  async #flushLog(): Promise<void> {
    // This effect may come from inside an event listener, and the host can't flush that event until it returns.
    await setImmediate()
    await this.#plugin.root.get('sessions')?.flush(this.#agent.session)
  }
}
