/**
 * The hooks of one operation's turn, which report its progress to the executor.
 *
 * They are registered for that turn alone, so they cost other turns nothing, and they are outermost: they receive each
 * waterfall's final result, or answer it before any other listener. They belong to the root context, since an
 * operation that has committed must finish even if the plugin is disabled.
 */
import type { Start } from '../../generated/core.ts'
import type { Agent, Context, Dispose, EventData, Events, Message, StepPayload } from '../host/index.ts'

/** The open step that receives the plan. */
export interface OpenStep {
  at: StepPayload
  /** The messages that are appended with the plan, and that the host must then not append. */
  admitted: Message[]
  /** Every message that the step adds. */
  added: readonly Message[]
}

/** The host waits for each promise. A rejection fails the turn. */
export interface TurnListener {
  onStepProposed(): Promise<void>
  onStepOpened(step: OpenStep): Promise<void>
  /** Runs inside the listener for `turn/end`, where nothing can be appended. */
  onTurnEnded(reason: EventData['reason']): void
}

export class TurnHooks {
  readonly root: Context
  readonly agent: Agent
  readonly start: Start
  readonly listener: TurnListener
  hasTurnStarted = false
  isRemoved = false
  #hasOpenedStep = false
  readonly #disposers: Dispose[] = []

  constructor(root: Context, agent: Agent, start: Start, listener: TurnListener) {
    this.root = root
    this.agent = agent
    this.start = start
    this.listener = listener
    // Not prepended: reading a projection before it has received the event would keep its update from the pages.
    const stopListening = root.on('session/event', (session, { type, data }) => {
      if (session !== agent.session) return
      if (type === 'turn/start') this.hasTurnStarted = true
      if (type === 'turn/end') listener.onTurnEnded(data.reason)
    })
    this.#disposers.push(stopListening)
  }

  addHook<Name extends keyof Events>(name: Name, hook: Events[Name]): void {
    this.#disposers.push(this.root.on(name, hook, { prepend: true }))
  }

  isFirstStep(payload: StepPayload): boolean {
    return payload.agent === this.agent && payload.step === 1 && !this.#hasOpenedStep
  }

  async commitInStep(step: OpenStep): Promise<void> {
    await this.listener.onStepOpened(step)
    this.#hasOpenedStep = true
  }

  removeHooks(): void {
    this.isRemoved = true
    for (const dispose of this.#disposers.splice(0)) dispose()
  }
}
