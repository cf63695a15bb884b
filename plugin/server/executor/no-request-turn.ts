/** A turn that makes no request. It skips the host's hooks, and replaces the model's stream with an empty one. */
import {
  cancelClaim,
  countQueuedPrompts,
  createPlaceholder,
  isPluginMessage,
  isUserMessage,
  requeueMessages,
  startTurn,
} from '../host/inbox.ts'
import { type Chunk, isStepRequest, type Message } from '../host/index.ts'
import { keepRouteInRequest, prepareTurnOnLoggedRoute } from '../host/model.ts'
import type { TurnHooks } from './turn-hooks.ts'

/** Returns a function that triggers the turn. Unless that is called, the hooks apply to whichever turn starts next. */
export function installNoRequestTurn(hooks: TurnHooks): () => Promise<void> {
  const { agent, root } = hooks
  const { message } = hooks.start
  const stepMessages: Message[] = []
  const secondStepMessage = createPlaceholder(message, '-end')
  let pausedQueueLength = 0

  /**
   * Whether the host must continue with the inbox, as it does after a `completed` turn. Otherwise the turn ends as
   * `blocked`: a paused queue stays paused, and no plugin treats the turn as an empty answer of the model.
   */
  const hasNewInput = (): boolean =>
    countQueuedPrompts(agent) !== pausedQueueLength || (pausedQueueLength === 0 && agent.inbox.nextStep.length > 0)

  hooks.addHook('agent/pre-step', async (payload, next) => {
    if (payload.agent !== agent) return next()
    const others = payload.messages.filter((other) => !isPluginMessage(other))
    if (payload.step > 1) {
      requeueMessages(agent, others)
      return hasNewInput() ? { kind: 'enter', messages: [] } : { kind: 'reject' }
    }
    const isTriggeredByUs = others.length < payload.messages.length
    // Injected context enters this step. A message that needs an answer is requeued for the next turn.
    const needsOwnTurn = (other: Message): boolean => !isTriggeredByUs || isUserMessage(other)
    requeueMessages(agent, others.filter(needsOwnTurn))
    await hooks.listener.onStepProposed()
    // The host opens a step only for a message, so the plugin's message stays in the list until the step is open.
    stepMessages.push(message, ...others.filter((other) => !needsOwnTurn(other)))
    return { kind: 'enter', messages: stepMessages }
  })

  hooks.addHook('agent/request', async (payload, next) => {
    if (!hooks.isFirstStep(payload)) return next()
    stepMessages.shift()
    const config = await keepRouteInRequest(root, agent, await next())
    if (!payload.signal.aborted) await hooks.commitInStep({ at: payload, admitted: [], added: [] })
    return config
  })

  hooks.addHook('llm/stream', (options, next) => (isStepRequest(agent.session, options) ? createEmptyStream() : next()))

  // Returning a value ends the dispatch, so no Stop hook can ask the model for more.
  hooks.addHook('agent/turn-stopping', (payload) => {
    if (payload.agent !== agent) return undefined
    // The host proposes a second step, which can be rejected, only for a message.
    agent.inbox.prepend('next-step', secondStepMessage)
    return true
  })

  hooks.addHook('agent/inbox/claimed', (claim) => {
    if (claim.agent === agent && claim.message.id === secondStepMessage.id) cancelClaim(agent, secondStepMessage)
  })

  return async () => {
    const runOnLoggedRoute = await prepareTurnOnLoggedRoute(root, agent)
    if (hooks.isRemoved || hooks.hasTurnStarted || agent.status !== 'idle') return
    pausedQueueLength = countQueuedPrompts(agent)
    runOnLoggedRoute(() => startTurn(agent, message))
  }
}

async function* createEmptyStream(): AsyncIterable<Chunk> {
  yield { type: 'finish', reason: { kind: 'stop' } }
}
