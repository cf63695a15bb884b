// Seeded, realistic v4 session logs of any length: about two steps a turn, with reasoning, tools, Chinese and
// token-sized deltas, one zstd frame per batch. 2% of steps are retried, and 2% of turns fail with their text lost.
import fs from 'node:fs'
import path from 'node:path'
import { getProjectDirectory } from './home.ts'
import { MODELS } from './launch.ts'
import { encodeFrame, type Json } from './log.ts'
import { createRandom } from './random.ts'
import { createTextGenerator, type Language } from './text-generator.ts'

export interface GeneratorOptions {
  turns: number
  seed?: number
  cwd?: string
  /** Compacts before turn N + 1, 2N + 1 and so on; 100 by default, and 0 for never. */
  compactEvery?: number
}

export interface GeneratedLog {
  id: string
  turns: number
  events: number
  failedTurns: number[]
  retriedSteps: number
}

type Position = { turn: number; step: number }

const ROUTE = MODELS.deepseek
const createTextContent = (text: string) => [{ type: 'text', text }]

class LogGenerator {
  readonly stats: GeneratedLog
  readonly frames: Buffer[] = []
  #random
  #textGenerator
  #time = 1_790_000_000_000
  #batch: object[] = []
  #surface: number[] = []
  #language: Language = 'latin'

  constructor({ turns, seed = 1, cwd = process.cwd(), compactEvery = 100 }: GeneratorOptions) {
    this.#random = createRandom(seed)
    this.#textGenerator = createTextGenerator(this.#random)
    const id = `session-${this.#textGenerator.generateUuid()}`
    this.stats = { id, turns, events: 0, failedTurns: [], retriedSteps: 0 }
    const origin = { cwd, isSeeded: false, delegationDepth: 0, agentPreset: 'standard' }
    this.frames.push(encodeFrame([{ type: 'session', version: 4, id, createdAt: this.#time, ...origin }]))
    this.#appendEvent('permission/preset', { preset: 'workspace-write' })
    this.#appendEvent('sandbox/mode', { mode: 'workspace-write' })
    this.#appendEvent('approval/policy', { policy: 'ask' })
    this.#flushFrame()
    for (let turn = 1; turn <= turns; turn++) {
      if (turn > 1 && (turn - 1) % compactEvery === 0) this.#appendCompaction()
      this.#appendTurn(turn)
    }
  }

  #flushFrame() {
    this.frames.push(encodeFrame(this.#batch.splice(0)))
  }

  #appendEvent(type: string, data: object, extra?: object) {
    this.#time += this.#random.nextInt(20)
    this.#batch.push({ type, seq: this.stats.events, time: this.#time, data, ...extra })
    return this.stats.events++
  }

  #appendSurfaceEvent(type: string, data: object, extra?: object) {
    this.#surface.push(this.#appendEvent(type, data, { ...extra, surfaceOp: 'append' }))
  }

  #createMessage(role: string, content: object[], source: object, extra?: object) {
    return { role, content, source, ...extra, id: this.#textGenerator.generateUuid() }
  }

  #createChunk(chunk: object) {
    return { type: 'chunk', time: this.#time, chunk }
  }

  /** Returns the compact stream record for `count` deltas of the block at `index`. */
  #createDeltaRecord(type: string, index: number, count: number, fields: object) {
    const time0 = this.#time
    const dt = Array.from({ length: count - 1 }, () => (this.#random.nextBoolean(0.7) ? 0 : this.#random.nextInt(40)))
    this.#time += dt.reduce((sum, ms) => sum + ms, 0)
    return { type: `${type}-chunks`, time0, index, dt, ...fields }
  }

  #generateStream(ending: 'text' | 'tool' | 'cut') {
    const { generateHex, generateProse, generateTokens } = this.#textGenerator
    const content: Json[] = []
    const stream: object[] = []
    const addBlock = (block: Json, count: number, fields: object) => {
      const index = content.push(block) - 1
      stream.push(this.#createChunk({ type: 'block-start', index, blockType: block.type }))
      stream.push(this.#createDeltaRecord(block.type, index, count, fields))
      if (ending !== 'cut' || block.type === 'reasoning')
        stream.push(this.#createChunk({ type: 'block-end', index, block }))
    }
    for (const [type, size] of Object.entries({ reasoning: 150, text: ending === 'tool' ? 20 : 200 })) {
      const texts = generateTokens(size, this.#language)
      addBlock({ type, text: texts.join('') }, texts.length, { texts })
    }
    if (ending === 'tool') {
      const call = { id: `call_${generateHex(24)}`, name: 'bash' }
      const json = JSON.stringify({ command: `grep -rn${generateProse(6)}`, description: generateProse(6) })
      const args = json.match(/.{1,4}/gsu) ?? []
      addBlock({ type: 'tool-call', ...call, arguments: json }, args.length, { ...call, args })
    }
    const delivery = { sessionId: this.stats.id, sessionFormatVersion: 4, throughSeq: this.stats.events - 1 }
    this.#appendEvent('session-log-deepseek/delivery-accepted', delivery)
    return { content, stream }
  }

  #appendFailedAttempt(position: Position, failure: object) {
    const { stream } = this.#generateStream('cut')
    stream.push(this.#createChunk({ type: 'finish', reason: { kind: 'error', failure } }))
    this.#appendEvent('assistant/attempt', { ...position, stream })
  }

  #appendRetry(position: Position) {
    const failure = { message: 'overloaded', code: 'SERVER' }
    const retry = { retryId: this.#textGenerator.generateUuid(), ...position, retry: 1 }
    const policy = { provider: ROUTE.provider, mode: 'normal', policyKey: '["normal",5]', maxRetries: 5 }
    this.#appendFailedAttempt(position, failure)
    this.#appendEvent('llm/retry', { ...retry, ...policy, delayMs: 450 + 100 * this.#random.nextFloat(), failure })
    this.#flushFrame()
    this.#appendEvent('llm/retry-started', retry)
    this.#flushFrame()
    this.stats.retriedSteps++
  }

  #appendAnswer(position: Position, callsTool: boolean) {
    const { content, stream } = this.#generateStream(callsTool ? 'tool' : 'text')
    const usage = { inputTokens: 8000 + this.#surface.length * 250, outputTokens: 300 }
    const response = { kind: 'deepseek-messages', version: 1, model: ROUTE.model }
    const replayState = { response, blocks: content.map(({ type }) => ({ type })) }
    stream.push(this.#createChunk({ type: 'usage', usage }))
    stream.push(this.#createChunk({ type: 'finish', reason: { kind: callsTool ? 'tool-calls' : 'stop' }, replayState }))
    const message = this.#createMessage('assistant', content, { kind: 'model', ...ROUTE, replayState })
    this.#appendSurfaceEvent('assistant/message', { ...position, message, usage, stream })
    if (!callsTool) return

    const { id: callId, name, arguments: json } = content[2]
    const callSeq = this.#appendEvent('tool/call', { ...position, callId, name, arguments: json })
    this.#flushFrame()
    const output = createTextContent(this.#textGenerator.generateProse(this.#random.nextBoolean(0.05) ? 5000 : 300))
    const result = this.#createMessage('tool', output, { kind: 'tool', callId }, { toolCallId: callId, isError: false })
    this.#appendSurfaceEvent('tool/result', { ...position, message: result }, { sourceEventSeqs: [callSeq] })
  }

  /** Appends the events of a session's first step: the system prompt, `question`, the tools and the title. */
  #appendSessionStart(position: Position, question: object) {
    const { generateProse } = this.#textGenerator
    const message = this.#createMessage('system', createTextContent(generateProse(1200)), { kind: 'system-prompt' })
    this.#appendSurfaceEvent('system/message', { ...position, message })
    this.#appendSurfaceEvent('user/message', question)
    const tools = [{ name: 'bash', description: generateProse(4000), parameters: { type: 'object' } }]
    this.#appendEvent('request/header', { header: { config: ROUTE, tools }, reason: 'initial' })
    this.#appendEvent('request/context', { ...ROUTE, contextWindow: 1_000_000 })
    const messageSeqs = this.#surface.slice(1)
    this.#appendEvent('session/title', { title: 'Grown session', messageSeqs, source: { kind: 'fallback' } })
  }

  #appendTurn(turn: number) {
    const { nextInt, nextBoolean } = this.#random
    const { generateProse, generateUuid } = this.#textGenerator
    this.#language = nextBoolean(0.5) ? 'han' : 'latin'
    this.#time += nextInt(60_000)
    const question = this.#createMessage('user', createTextContent(generateProse(30, this.#language)), {
      kind: 'user',
      rpcId: generateUuid(),
    })
    const error = nextBoolean(0.02) ? { message: 'Content Exists Risk', code: 'INVALID_REQUEST' } : undefined
    this.#appendEvent('agent/inbox/spliced', { target: 'next-turn', start: 0, inserted: [question] })
    this.#appendEvent('turn/start', { turn })
    this.#appendEvent('agent/inbox/spliced', { target: 'next-turn', start: 0, removedCount: 1, inserted: [] })
    for (let step = 1, hasNextStep = true; hasNextStep; step++) {
      const position = { turn, step }
      hasNextStep = nextBoolean(0.5)
      this.#flushFrame()
      this.#appendEvent('step/start', position)
      if (turn === 1 && step === 1) this.#appendSessionStart(position, question)
      else if (step === 1) this.#appendSurfaceEvent('user/message', question)
      this.#flushFrame()
      if (nextBoolean(0.02)) this.#appendRetry(position)
      if (error && !hasNextStep) this.#appendFailedAttempt(position, error)
      else this.#appendAnswer(position, hasNextStep)
      this.#appendEvent('step/end', position)
    }
    if (error) this.stats.failedTurns.push(turn)
    this.#appendEvent('turn/end', { turn, reason: error ? { kind: 'error', error } : { kind: 'completed' } })
    this.#flushFrame()
  }

  #appendCompaction() {
    const compactionId = this.#textGenerator.generateUuid()
    const shadowedSeqs = this.#surface.splice(1)
    const [start, end] = [shadowedSeqs[0], shadowedSeqs.at(-1)]
    const summary = createTextContent(this.#textGenerator.generateProse(600))
    const startSeq = this.#appendEvent('compaction/start', { compactionId, turn: null })
    this.#flushFrame()
    const shadowed = { shadowedRange: { start, end }, shadowedSeqs, shadowedTokenCount: shadowedSeqs.length * 250 }
    const summarySeq = this.#appendEvent('compaction/summary', { compactionId, summary, ...shadowed, ...ROUTE })
    const checkpoint = this.#createMessage('user', summary, { kind: 'compact-checkpoint', compactionId })
    const surfaceOp = { op: 'replace', startSeq: start, endSeq: end }
    const sourceEventSeqs = [startSeq, summarySeq, ...shadowedSeqs]
    this.#surface.push(this.#appendEvent('user/message', checkpoint, { sourceEventSeqs, surfaceOp }))
    this.#appendEvent('compaction/end', { compactionId, turn: null })
    this.#flushFrame()
  }
}

function writeGeneratedLog(
  options: GeneratorOptions,
  getFilePath: (id: string) => string,
): GeneratedLog & { file: string } {
  const { stats, frames } = new LogGenerator(options)
  const file = getFilePath(stats.id)
  fs.mkdirSync(path.dirname(file), { recursive: true })
  fs.writeFileSync(file, Buffer.concat(frames))
  return { ...stats, file }
}

/** Writes a compressed log to `file`. */
export const generateLog = (file: string, options: GeneratorOptions) => writeGeneratedLog(options, () => file)

/**
 * Writes a session for the project directory of `home`, where the host lists it. The session id depends on the seed.
 */
export function generateSession(home: string, options: Omit<GeneratorOptions, 'cwd'>) {
  const cwd = getProjectDirectory(home)
  const project = `-${cwd.replaceAll('/', '-')}--`
  return writeGeneratedLog({ ...options, cwd }, (id) =>
    path.join(home, 'sessions', project, id, 'session.v4.jsonl.zstd'),
  )
}

if (import.meta.main) {
  const [file, turns, seed = '1'] = process.argv.slice(2)
  if (!file || !turns) throw new Error('usage: node tests/harness/log-generator.ts FILE TURNS [SEED]')
  console.log(JSON.stringify(generateLog(file, { turns: Number(turns), seed: Number(seed) })))
}
