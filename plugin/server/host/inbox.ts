/** Inbox operations that start an action's turn without claiming other queued messages. */
import type { Agent, Message } from './types.ts'

/** Whether an action sent the message. The result is unchanged if another plugin rewrites the message. */
export const isPluginMessage = ({ source }: Message): boolean => source.kind === 'retake' || source.retake !== undefined

export const isUserMessage = (message: Message): boolean => message.source.kind === 'user' && !isPluginMessage(message)

/** Counts the queued messages that expect an answer. Injected context is also in the inbox, and is excluded. */
export const countQueuedPrompts = ({ inbox }: Agent): number =>
  inbox.nextTurn.length + inbox.nextStep.filter(isUserMessage).length

/** Removes our unclaimed messages, which would otherwise run later as ordinary prompts. */
export function removePluginMessages({ inbox }: Agent): void {
  for (const { id } of [...inbox.nextTurn, ...inbox.nextStep].filter(isPluginMessage)) inbox.remove(id)
}

/** Returns an empty copy of `message` with our source kind. It is used only in the inbox. */
export const createPlaceholder = (message: Message, idSuffix = ''): Message => ({
  ...message,
  id: message.id + idSuffix,
  content: [],
  source: { kind: 'retake' },
})

/**
 * After a Stop or a crash before the step opens, hosts after 0.2.1 requeue a claimed message and would send it as an
 * ordinary prompt. Removing a message with the id of `message` cancels the claim, in the same log write.
 */
export function cancelClaim({ inbox }: Agent, message: Message): void {
  inbox.prepend('next-turn', createPlaceholder(message))
  inbox.remove(message.id)
}

/** Starts a turn that claims `message` and no other queued message. */
export function startTurn(agent: Agent, message: Message): void {
  if (agent.inbox.nextTurn.length === 0) agent.followup(message)
  else {
    // A turn claims the head of the queue, but only appending to its tail starts a turn.
    agent.inbox.prepend('next-turn', message)
    agent.followup(createPlaceholder(message, '-wake'))
  }
  removePluginMessages(agent)
  cancelClaim(agent, message)
}

/** Prepends the claimed `messages` to the inbox. Each user message is queued as a separate turn. */
export function requeueMessages({ inbox }: Agent, messages: readonly Message[]): void {
  for (const message of messages.toReversed())
    inbox.prepend(isUserMessage(message) ? 'next-turn' : 'next-step', message)
}
