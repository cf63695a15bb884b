// The two streaming formats that the scripted provider implements.

export type Part =
  { kind: 'reasoning'; signature?: string } | { kind: 'text' } | { kind: 'tool'; id: string; name: string }

export interface StreamWriter {
  openPart(part: Part, index: number): void
  writeDelta(part: Part, index: number, text: string): void
  closePart(index: number): void
  finishMessage(reason: 'stop' | 'tool' | 'max_tokens', outputTokens: number): void
  sendError(retryable: boolean, message: string): void
}

type Write = (data: string) => void

/** The Messages format, used by the DeepSeek route. */
export function createMessagesWriter(writeChunk: Write, inputTokens: number): StreamWriter {
  const sendEvent = (type: string, fields = {}) =>
    writeChunk(`event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}\n\n`)
  const usage = { input_tokens: inputTokens, output_tokens: 0 }
  sendEvent('message_start', { message: { id: 'm', role: 'assistant', content: [], usage } })
  return {
    openPart(part, index) {
      const textBlock = part.kind === 'reasoning' ? { type: 'thinking', thinking: '' } : { type: 'text', text: '' }
      const block = part.kind === 'tool' ? { type: 'tool_use', id: part.id, name: part.name, input: {} } : textBlock
      sendEvent('content_block_start', { index, content_block: block })
      const signature = part.kind === 'reasoning' && part.signature
      if (signature) sendEvent('content_block_delta', { index, delta: { type: 'signature_delta', signature } })
    },
    writeDelta({ kind }, index, text) {
      const deltas = {
        reasoning: { type: 'thinking_delta', thinking: text },
        text: { type: 'text_delta', text },
        tool: { type: 'input_json_delta', partial_json: text },
      }
      sendEvent('content_block_delta', { index, delta: deltas[kind] })
    },
    closePart: (index) => sendEvent('content_block_stop', { index }),
    finishMessage(reason, outputTokens) {
      const stop_reason = { stop: 'end_turn', tool: 'tool_use', max_tokens: 'max_tokens' }[reason]
      sendEvent('message_delta', { delta: { stop_reason }, usage: { output_tokens: outputTokens } })
      sendEvent('message_stop')
    },
    sendError: (retryable, message) =>
      sendEvent('error', { error: { type: retryable ? 'overloaded_error' : 'invalid_request_error', message } }),
  }
}

/** OpenAI's chat completions. Its fatal failure is a `content_filter` finish, which still reports usage. */
export function createOpenAiWriter(writeChunk: Write, inputTokens: number, model: string): StreamWriter {
  const writeData = (body: object) => writeChunk(`data: ${JSON.stringify(body)}\n\n`)
  const sendEvent = (delta: object, finish_reason: string | null = null, usage?: object) =>
    writeData({ id: 'c', object: 'chat.completion.chunk', model, choices: [{ index: 0, delta, finish_reason }], usage })
  const endStream = (reason: string, outputTokens: number) => {
    sendEvent({}, reason, {
      prompt_tokens: inputTokens,
      completion_tokens: outputTokens,
      total_tokens: inputTokens + outputTokens,
    })
    writeChunk('data: [DONE]\n\n')
  }
  return {
    openPart(part, index) {
      if (part.kind !== 'tool') return
      sendEvent({
        tool_calls: [{ index, id: part.id, type: 'function', function: { name: part.name, arguments: '' } }],
      })
    },
    writeDelta({ kind }, index, text) {
      if (kind === 'tool') sendEvent({ tool_calls: [{ index, function: { arguments: text } }] })
      else sendEvent(kind === 'reasoning' ? { reasoning_content: text } : { content: text })
    },
    closePart() {},
    finishMessage: (reason, outputTokens) =>
      endStream({ stop: 'stop', tool: 'tool_calls', max_tokens: 'length' }[reason], outputTokens),
    sendError(retryable, message) {
      if (retryable) writeData({ error: { type: 'server_error', message: `503 ${message}` } })
      else endStream('content_filter', 50)
    },
  }
}
