/** A turn that makes a request. The plan and the new message are appended in one batch, before the request is built. */
import { deferCompaction } from '../host/compaction.ts'
import { isPluginMessage, isUserMessage, requeueMessages, startTurn } from '../host/inbox.ts'
import type { Message } from '../host/index.ts'
import type { TurnHooks } from './turn-hooks.ts'

/** Returns a function that triggers the turn. */
export function installRequestTurn(hooks: TurnHooks): () => void {
  const { agent, root } = hooks
  const { admitsMessage, removesMessages, message } = hooks.start
  let stepMessages: Message[] = []

  hooks.addHook('agent/pre-step', async (payload, next) => {
    if (!hooks.isFirstStep(payload)) return next()
    // Steering messages left over from a failed turn are not part of this question.
    requeueMessages(agent, payload.messages.filter(isUserMessage))
    const claimed = payload.messages.filter(
      (other) => !isUserMessage(other) && (admitsMessage || !isPluginMessage(other)),
    )
    // In a turn that the host's own Continue started, our message was never in the inbox.
    if (admitsMessage && !claimed.some(isPluginMessage)) claimed.push(message)
    payload.messages.splice(0, Infinity, ...claimed)

    const resumeCompaction = removesMessages ? deferCompaction(root, agent.session) : undefined
    const decision = await next().finally(resumeCompaction)
    if (decision.kind !== 'enter') return decision
    // The host opens a step only for a message, so the plugin's message stays in the list until the step is open.
    stepMessages = admitsMessage ? [...decision.messages] : [message, ...decision.messages]
    return { ...decision, messages: stepMessages }
  })

  hooks.addHook('agent/request', async (payload, next) => {
    const config = await next()
    const admittedCount = stepMessages.findIndex(isPluginMessage) + 1
    if (admittedCount === 0 || !hooks.isFirstStep(payload) || payload.signal.aborted) return config
    const added = [...stepMessages]
    const admitted = stepMessages.splice(0, admittedCount)
    await hooks.commitInStep({ at: payload, admitted: admitsMessage ? admitted : [], added })
    return config
  })

  return () => startTurn(agent, message)
}
