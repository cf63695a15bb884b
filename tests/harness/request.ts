// Parses and validates the requests that the host sends to a provider, in either wire format.

export interface Block {
  type: string
  text?: string
  thinking?: string
  id?: string
  name?: string
  input?: unknown
  tool_use_id?: string
  content?: Block[] | string
}

export interface WireMessage {
  role: string
  content?: string | Block[] | null
  reasoning_content?: string
  tool_calls?: { id: string; function: { name: string; arguments: string } }[]
  tool_call_id?: string
}

export interface RequestBody {
  model: string
  messages: WireMessage[]
  system?: unknown
  tools?: unknown[]
}

/** Converts the content of a message in either wire format to blocks of the Messages format. */
export function getBlocks({ role, content, reasoning_content, tool_calls = [], tool_call_id }: WireMessage): Block[] {
  const contentBlocks = typeof content === 'string' ? [{ type: 'text', text: content }] : (content ?? [])
  if (role === 'tool') return [{ type: 'tool_result', tool_use_id: tool_call_id, content: contentBlocks }]
  return [
    ...(reasoning_content ? [{ type: 'thinking', thinking: reasoning_content }] : []),
    ...contentBlocks
      .filter(({ text }) => text !== '')
      .map((block) => (block.type === 'image_url' ? { type: 'image' } : block)),
    ...tool_calls.map(({ id, function: call }) => ({
      type: 'tool_use',
      id,
      name: call.name,
      input: JSON.parse(call.arguments),
    })),
  ]
}

const INJECTED = /^(<system-reminder>|Current runtime context|Time sampled|Current time)/

const isSystem = ({ role }: WireMessage) => role === 'system' || role === 'developer'

function formatBlockDetail(block: Block): string {
  if (block.type === 'thinking') return ` ${block.thinking}`
  if (block.type === 'tool_use') return ` ${block.name} ${JSON.stringify(block.input)}`
  if (block.type !== 'tool_result') return ''
  const texts = getBlocks({ role: 'user', content: block.content }).map(({ text, type }) => text ?? `[${type}]`)
  return ` ${texts.join('')}`
}

/**
 * Returns one "role: text" line per block of `request`, identical for both wire formats, without the system prompt or
 * the context that the host injects. Non-text blocks are `assistant: [thinking]`, `assistant: [tool_use]`, `user:
 * [tool_result]` and `user: [image]`; with `details`, the first three are followed by their content.
 */
export function getDialogue(request: RequestBody | undefined, { details = false } = {}): string[] {
  if (!request) throw new Error('the provider got no such request')
  return request.messages
    .filter((message, index) => index > 0 || !isSystem(message))
    .flatMap((message) =>
      getBlocks(message)
        .map((block) => block.text ?? `[${block.type}]${details ? formatBlockDetail(block) : ''}`)
        .filter((text) => !INJECTED.test(text))
        .map((text) => `${message.role === 'tool' ? 'user' : message.role}: ${text}`),
    )
}

function isWellFormed(value: unknown): boolean {
  if (typeof value === 'string') return value.isWellFormed()
  return typeof value !== 'object' || value === null || Object.values(value).every(isWellFormed)
}

/** Returns the reason why a real provider would reject `messages` with HTTP 400, or undefined if they are valid. */
export function findValidationError(messages: WireMessage[]): string | undefined {
  if (messages.every(isSystem)) return 'messages must not be empty'
  const seen = new Set<string | undefined>()
  const unanswered = new Set<string | undefined>()
  for (const [index, message] of messages.entries()) {
    if (!isWellFormed(message)) return `messages[${index}] holds half a surrogate pair`
    const blocks = getBlocks(message)
    if (blocks.every(({ type, text }) => type === 'thinking' || text?.trim() === ''))
      return `messages[${index}] is empty`
    for (const { type, id, tool_use_id } of blocks) {
      if (type === 'tool_result') {
        if (!unanswered.delete(tool_use_id)) return `messages[${index}] answers no tool call: ${tool_use_id}`
      } else if (unanswered.size > 0 && !blocks.some((block) => unanswered.has(block.id))) {
        return `messages[${index}] comes before the result of tool call ${[...unanswered]}`
      } else if (type === 'tool_use') {
        if (seen.has(id)) return `messages[${index}] repeats the tool call id ${id}`
        seen.add(id)
        unanswered.add(id)
      }
    }
  }
  return unanswered.size > 0 ? `tool call ${[...unanswered]} has no result` : undefined
}

/**
 * DSH 0.2.1 resends the whole system prompt on a change. Later hosts send the changed sections; one states the mode.
 */
export function isPlanModeRequest({ system, messages }: RequestBody): boolean {
  const prompts = [system, ...messages.filter(isSystem)].map((prompt) => JSON.stringify(prompt ?? ''))
  const status = prompts
    .join()
    .match(/Plan mode is (in)?active/g)
    ?.at(-1)
  return status ? status === 'Plan mode is active' : `${prompts.at(-1)}`.includes('You are in plan mode')
}
