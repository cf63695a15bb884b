// Kinds of log damage that crashes, plugins and manual edits have caused. Each takes the rows of a valid log, header
// first, with four turns: Q1 and A1; Q2, a tool call and A2; Q3, which failed after streaming "partial"; Q4 and A4.
import { zstdCompressSync } from 'node:zlib'
import { encodeFrame, type Json } from '../harness/index.ts'
import { encodeFrames, encodeJsonl, renumberEvents } from './support.ts'

export interface Damage {
  /** The first problem that `check` reports. */
  code: string
  /** Whether the host loads the damaged log. */
  loads?: boolean
  createFrames(log: Json[]): Buffer[]
  /** Maps the intact log's `dialogue` to the dialogue expected after the repair. The default is the identity. */
  getExpectedDialogue?(dialogue: string[]): string[]
}

const createTextContent = (text: string) => [{ type: 'text', text }]
const findEventIndex = (log: Json[], type: string, turn: number) =>
  log.findLastIndex((row) => row.type === type && row.data.turn === turn)
const findEvent = (log: Json[], type: string, turn: number) => log[findEventIndex(log, type, turn)]

/** Returns a `createFrames` that applies `edit` to the rows. Frames and seqs stay valid. */
const editRows = (edit: (log: Json[]) => unknown) => (log: Json[]) => {
  edit(log)
  return encodeFrames(renumberEvents(log))
}

const insertAfterTurn = (turn: number, createEvent: (log: Json[]) => object) =>
  editRows((log) =>
    log.splice(findEventIndex(log, 'turn/end', turn) + 1, 0, { time: log[1].time, ...createEvent(log) }),
  )

const createNote = (fields: object) => ({
  type: 'user/message',
  data: { role: 'user', content: createTextContent('note'), ...fields },
  surfaceOp: 'append',
})

const insertLineAfter = (line: string, added: string) => (dialogue: string[]) =>
  dialogue.toSpliced(dialogue.indexOf(line) + 1, 0, added)

/** Returns a `createFrames` that inserts the result of `createBytes` before the third frame from the end. */
const insertBytes = (createBytes: (next: Buffer) => Buffer) => (log: Json[]) => {
  const frames = encodeFrames(log)
  return frames.toSpliced(-3, 0, createBytes(frames.at(-3) as Buffer))
}

export const DAMAGE: Record<string, Damage> = {
  'a retry plugin hid an answer while the session was idle': {
    code: 'outside-step',
    createFrames: insertAfterTurn(1, (log) => {
      const { seq } = findEvent(log, 'assistant/message', 1)
      const message = { role: 'system', id: 'shadow', content: [], source: { kind: 'system-prompt' } }
      const surfaceOp = { op: 'replace', startSeq: seq, endSeq: seq }
      return { type: 'system/message', data: { turn: 1, step: 1, message }, sourceEventSeqs: [seq], surfaceOp }
    }),
    getExpectedDialogue: (dialogue) => dialogue.filter((line) => line !== 'assistant: A1'),
  },
  'a recovered message was written after its turn had ended': {
    code: 'outside-step',
    createFrames: insertAfterTurn(3, (log) => {
      const { provider, model } = findEvent(log, 'assistant/message', 1).data.message.source
      const source = { kind: 'model', provider, model }
      const message = { role: 'assistant', id: 'recovered', content: createTextContent('partial'), source }
      return { type: 'assistant/message', data: { turn: 3, step: 1, message, stream: [] }, surfaceOp: 'append' }
    }),
    getExpectedDialogue: insertLineAfter('user: Q3', 'assistant: partial'),
  },
  'a plugin wrote an event of its own': {
    code: 'unknown-event',
    createFrames: insertAfterTurn(1, () => ({ type: 'my-plugin/note', data: {} })),
  },
  'a message has no id': {
    code: 'missing-id',
    createFrames: insertAfterTurn(1, () => createNote({ source: { kind: 'my-plugin' } })),
    getExpectedDialogue: insertLineAfter('assistant: A1', 'user: note'),
  },
  'a message has a retired source': {
    code: 'retired-source',
    createFrames: insertAfterTurn(1, () => createNote({ id: 'note', source: { kind: 'plugin', plugin: 'my-plugin' } })),
    getExpectedDialogue: insertLineAfter('assistant: A1', 'user: note'),
  },
  'an answer has no stream': {
    code: 'missing-stream',
    createFrames: editRows((log) => delete findEvent(log, 'assistant/message', 1).data.stream),
  },
  'a tool call has no id': {
    code: 'bad-tool-call',
    createFrames: (log) =>
      encodeFrames(JSON.parse(JSON.stringify(log).replaceAll(findEvent(log, 'tool/call', 2).data.callId, ''))),
  },
  'a tool call was left open': {
    code: 'open-tool-call',
    createFrames: editRows((log) => log.splice(findEventIndex(log, 'tool/result', 2), 1)),
  },
  'a tool call was never started': {
    code: 'open-tool-call',
    createFrames: editRows((log) =>
      ['tool/result', 'tool/call'].map((type) => log.splice(findEventIndex(log, type, 2), 1)),
    ),
  },
  'a step was left open': {
    code: 'open-step',
    createFrames: editRows((log) => log.splice(findEventIndex(log, 'step/end', 1), 1)),
  },
  'a turn was left open': {
    code: 'open-turn',
    createFrames: editRows((log) =>
      ['turn/end', 'step/end'].map((type) => log.splice(findEventIndex(log, type, 3), 1)),
    ),
  },
  'a compaction was left open': {
    code: 'open-compaction',
    createFrames: insertAfterTurn(1, () => ({ type: 'compaction/start', data: { compactionId: 'c1', turn: null } })),
  },
  'a turn number was used twice': {
    code: 'turn-order',
    createFrames: editRows((log) => log.filter((row) => row.data?.turn > 2).map((row) => row.data.turn--)),
  },
  'a tool result ends in half an emoji': {
    code: 'lone-surrogate',
    loads: true,
    createFrames: editRows((log) => (findEvent(log, 'tool/result', 2).data.message.content[0].text += '\ud83d')),
  },
  'the tail is zeros': { code: 'bad-frame', createFrames: (log) => [...encodeFrames(log), Buffer.alloc(4096)] },
  'the tail is torn, then zeros': {
    code: 'bad-frame',
    createFrames: (log) => [...encodeFrames(log), encodeFrame(log.slice(-4)).subarray(0, 30), Buffer.alloc(4096)],
  },
  'the tail is torn': {
    code: 'torn-tail',
    loads: true,
    createFrames: (log) => [...encodeFrames(log), encodeFrame(log.slice(-4)).subarray(0, 30)],
  },
  'a torn frame hides the frames after it': {
    code: 'hidden-rows',
    loads: true,
    createFrames: insertBytes(() => Buffer.from('28b52ffd0458fdff07', 'hex')),
  },
  'a torn frame was written again': { code: 'bad-frame', createFrames: insertBytes((next) => next.subarray(0, 40)) },
  'a skippable frame': {
    code: 'bad-frame',
    createFrames: insertBytes(() => Buffer.from('502a4d18020000006869', 'hex')),
  },
  'blank lines': { code: 'not-json', createFrames: insertBytes(() => zstdCompressSync('\n\r\n')) },
  'a batch was written twice': { code: 'seq-repeated', createFrames: insertBytes((next) => next) },
  'a second host closed a turn that was still running': {
    code: 'seq-repeated',
    createFrames: (log) => {
      const answer = findEventIndex(log, 'assistant/message', 4)
      const { seq, time } = log[answer]
      const closers = [
        { type: 'step/end', seq, time, data: { turn: 4, step: 1 } },
        { type: 'turn/end', seq: seq + 1, time, data: { turn: 4, reason: { kind: 'interrupted' } } },
      ]
      return encodeFrames(log.toSpliced(answer, 0, ...closers))
    },
  },
  'the log was compressed again, as one frame': { code: 'bad-frame', createFrames: (log) => [encodeFrame(log)] },
  'the log was decompressed and saved by Notepad': {
    code: 'bad-frame',
    createFrames: (log) => [Buffer.from(`\ufeff${encodeJsonl(log).toString().trimEnd().replaceAll('\n', '\r\n')}`)],
  },
}
