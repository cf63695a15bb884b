// A scripted model provider on loopback: the only thing that the tests fake.
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import http from 'node:http'
import type { AddressInfo } from 'node:net'
import { buffer } from 'node:stream/consumers'
import { findValidationError, type RequestBody } from './request.ts'
import { sleep } from './wait.ts'
import { createMessagesWriter, createOpenAiWriter, type Part, type StreamWriter } from './wire-formats.ts'

export interface ToolCall {
  name: string
  input: object
  /** Random by default. */
  id?: string
}

export interface Reply {
  reasoning?: string
  /** The signature of `reasoning`, in the Messages format. */
  signature?: string
  /** A list gives the exact deltas, which may split a surrogate pair. */
  text?: string | string[]
  tool?: ToolCall | ToolCall[]
  /** A tool call with truncated JSON arguments. */
  partialTool?: { name: string; json: string }
  /**
   * How the stream ends. The host retries `overloaded` (an error event) and `reset` (a destroyed socket), but not
   * `fatal`. It retries `close` (no final event) on the OpenAI route only. `stall` never ends.
   */
  end?: 'ok' | 'max_tokens' | 'fatal' | 'overloaded' | 'reset' | 'close' | 'stall'
  /** Characters per delta; 8 by default. */
  chunkSize?: number
  /** The delay after each delta, or after every `burstSize` deltas. */
  deltaDelayMs?: number
  burstSize?: number
  /** Respond with this HTTP status instead of a stream. */
  status?: number
  /** The error message. */
  message?: string
  inputTokens?: number
  /** Called after each delta of `text`, with the text sent so far. */
  onText?(sent: string): void
  /** Called after the last delta, and awaited before the stream ends. */
  onSent?(): unknown
}

export interface ProviderRequest extends RequestBody {
  /** The value of `performance.now()` when the request's last byte arrived. */
  receivedAt: number
  byteCount: number
}

export type Provider = Awaited<ReturnType<typeof startProvider>>

/** Returns a call of the host's `write` tool. Unlike `bash`, which needs a sandbox, it works on every machine. */
export const createWriteCall = (file_path: string, content = 'text'): ToolCall => ({
  name: 'write',
  input: { file_path, content },
})

export const createReadCall = (file_path: string): ToolCall => ({ name: 'read', input: { file_path } })

function getParts({ reasoning, signature, text, tool = [], partialTool, chunkSize = 8 }: Reply): [Part, string[]][] {
  const splitIntoDeltas = (content: string) => content.match(new RegExp(`.{1,${chunkSize}}`, 'gsu')) ?? []
  const createToolPart = (name: string, id = `call_${randomUUID().slice(0, 8)}`): Part => ({ kind: 'tool', id, name })
  const parts: [Part, string[]][] = []
  if (reasoning) parts.push([{ kind: 'reasoning', signature }, splitIntoDeltas(reasoning)])
  if (text) parts.push([{ kind: 'text' }, typeof text === 'string' ? splitIntoDeltas(text) : text])
  for (const { name, input, id } of [tool].flat())
    parts.push([createToolPart(name, id), splitIntoDeltas(JSON.stringify(input))])
  if (partialTool) parts.push([createToolPart(partialTool.name), splitIntoDeltas(partialTool.json)])
  return parts
}

async function streamReply(reply: Reply, writer: StreamWriter, response: http.ServerResponse) {
  const { end = 'ok' } = reply
  const isComplete = end === 'ok' || end === 'max_tokens'
  const parts = getParts(reply)
  let sent = ''
  for (const [index, [part, deltas]] of parts.entries()) {
    writer.openPart(part, index)
    for (const [deltaIndex, delta] of deltas.entries()) {
      if (response.destroyed) return
      writer.writeDelta(part, index, delta)
      if (part.kind === 'text') {
        sent += delta
        reply.onText?.(sent)
      }
      if (reply.deltaDelayMs && deltaIndex % (reply.burstSize ?? 1) === 0) await sleep(reply.deltaDelayMs)
    }
    if (isComplete || index < parts.length - 1) writer.closePart(index)
  }
  await reply.onSent?.()
  if (end === 'stall') return
  if (end === 'reset') {
    await sleep(100) // a client discards unread data when its socket is destroyed
    response.destroy()
    return
  }
  if (end === 'fatal') writer.sendError(false, reply.message ?? 'Content Exists Risk')
  if (end === 'overloaded') writer.sendError(true, reply.message ?? 'overloaded')
  if (isComplete)
    writer.finishMessage(end === 'ok' ? (reply.tool ? 'tool' : 'stop') : end, Math.ceil(sent.length / 4) + 1)
  response.end()
}

function sendHttpError(response: http.ServerResponse, status: number, message: string) {
  const type = status === 400 ? 'invalid_request_error' : 'api_error'
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify({ error: { type, message } }))
}

const countTokens = ({ system, tools, messages }: RequestBody) =>
  Math.ceil(JSON.stringify([system, tools, messages]).length / 4)

export async function startProvider() {
  const replyQueue: Reply[] = []
  const createNumberedReply = (_: ProviderRequest): Reply => ({ text: `ok-${provider.requests.length}` })
  let createFallbackReply = createNumberedReply

  function selectReply(request: ProviderRequest): Reply {
    const isCompaction = /acting as a compaction|compaction engine|CONTEXT CHECKPOINT COMPACTION/i.test(
      JSON.stringify(request.messages.at(-1)),
    )
    const isAuxiliary = isCompaction || !request.tools?.length
    ;(isAuxiliary ? provider.auxiliaryRequests : provider.requests).push(request)
    const validationError = findValidationError(request.messages)
    if (validationError) {
      provider.rejectionReasons.push(validationError)
      return { status: 400, message: validationError }
    }
    const contextWindow = provider.contextWindows[request.model] ?? Number.POSITIVE_INFINITY
    if (countTokens(request) > contextWindow) {
      provider.overflowRequests.push(request)
      const message = `This model's maximum context length is ${contextWindow} tokens. However, you requested ${countTokens(request)} tokens.`
      return { status: 400, message }
    }
    if (isAuxiliary) return { text: isCompaction ? provider.createSummary(request) : provider.createTitle(request) }
    return replyQueue.shift() ?? createFallbackReply(request)
  }

  const server = http.createServer(async (incoming, response) => {
    const raw = await buffer(incoming).catch(() => undefined) // the host may be killed while it sends
    const receivedAt = performance.now()
    const route = incoming.url?.split('?')[0]
    const isOpenAi = route?.endsWith('/chat/completions')
    if (!raw || !(isOpenAi || route?.endsWith('/messages'))) return sendHttpError(response, 404, 'no such route')
    const request: ProviderRequest = { ...JSON.parse(raw.toString()), receivedAt, byteCount: raw.length }
    const reply = selectReply(request)
    if (reply.status) return sendHttpError(response, reply.status, reply.message ?? 'scripted failure')
    response.writeHead(200, { 'content-type': 'text/event-stream' })
    const writeChunk = (data: string) => response.write(data)
    const { model } = request
    const tokens = reply.inputTokens ?? countTokens(request)
    await streamReply(
      reply,
      isOpenAi ? createOpenAiWriter(writeChunk, tokens, model) : createMessagesWriter(writeChunk, tokens),
      response,
    )
  })
  server.keepAliveTimeout = 0 // closing an idle socket races with the host's next request
  await once(server.listen(0, '127.0.0.1'), 'listening')

  const provider = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    /** The requests of the agent's loop, oldest first. */
    requests: [] as ProviderRequest[],
    /** The requests for titles and compaction summaries. They do not consume queued replies. */
    auxiliaryRequests: [] as ProviderRequest[],
    /** The validation error of each request that was rejected as a real provider would reject it. */
    rejectionReasons: [] as string[],
    /** The context window in tokens, by model. It also applies to summary requests. */
    contextWindows: {} as Record<string, number>,
    /** The requests rejected for exceeding `contextWindows`. They do not consume queued replies. */
    overflowRequests: [] as ProviderRequest[],
    createSummary: (_: ProviderRequest) => 'Summary of the conversation so far.',
    createTitle: (_: ProviderRequest) => 'A title',
    /** Queues replies, one for each request. */
    queueReplies: (...replies: Reply[]) => void replyQueue.push(...replies),
    /** Clears the queue, and returns the unused replies. */
    clearReplies: () => replyQueue.splice(0),
    /** Sets the function that creates a reply when the queue is empty. The default gives `ok-N` for the Nth request. */
    setFallbackReply(createReply: typeof createFallbackReply) {
      createFallbackReply = createReply
    },
    /** Resets the reply queue, the fallback reply and `contextWindows`. */
    reset() {
      replyQueue.length = 0
      createFallbackReply = createNumberedReply
      provider.contextWindows = {}
    },
    close() {
      server.closeAllConnections()
      server.close()
    },
  }
  return provider
}
