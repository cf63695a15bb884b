// The plugin summarizes events, and skips plain turns, before the fold. The resulting history must be unchanged.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import * as core from '../../plugin/server/core.ts'
import { applyEvent, INITIAL_BUFFERED_FOLD } from '../../plugin/server/projection/buffered-fold.ts'
import { toJsonLines } from '../../plugin/server/projection/event-summary.ts'
import { createRandom } from '../harness/index.ts'

await core.loadCore(new URL('../../lib/core.wasm', import.meta.url))

/** Strings for which JavaScript and Rust could differ on whitespace or on character boundaries. */
const TEXT_FRAGMENTS = [
  '',
  ' ',
  '\n\t',
  '\u0085',
  '\ufeff',
  '\u00a0',
  '\u3000',
  '\u200b',
  '😀',
  '\ud83d',
  '\ude00',
  '好',
  'a',
  '"\\',
]
const SOURCES = ['user', 'user', 'user', 'schedule', 'time-context', 'retry', 'tool-jobs', 'subagent-settled', 'goal']
const ENDINGS = ['completed', 'completed', 'error', 'aborted', 'max-tokens', 'interrupted', 'blocked']

function generateEvents(random) {
  const events = []
  const appendEvent = (type, data, envelope = {}) =>
    events.push({ type, seq: events.length, time: 0, data, ...envelope })
  const generateArray = (maxLength, createElement) =>
    Array.from({ length: random.nextInt(maxLength + 1) }, createElement)
  const generateText = () => generateArray(3, () => random.pickItem(TEXT_FRAGMENTS)).join('')
  const generateBlock = () =>
    random.pickItem([
      { type: 'text', text: generateText() },
      { type: 'text', text: generateText() },
      { type: 'reasoning', text: generateText() },
      { type: 'tool-call', id: `call-${events.length}`, name: 'read', arguments: '{}' },
    ])
  const generateStreamRecord = (index = random.nextInt(2)) =>
    random.pickItem([
      { type: 'text-chunks', index, time0: 0, texts: generateArray(3, generateText), dt: [] },
      { type: 'reasoning-chunks', index, time0: 0, texts: generateArray(2, generateText), dt: [] },
      { type: 'tool-call-chunks', index, name: 'read', args: ['{'] },
      { type: 'chunk', chunk: { type: 'block-start', index, blockType: random.pickItem(['text', 'tool-call']) } },
      { type: 'chunk', chunk: { type: 'text-delta', index, text: generateText() } },
      { type: 'chunk', chunk: { type: 'block-end', index, block: generateBlock() } },
      { type: 'chunk', chunk: { type: 'usage', usage: { inputTokens: random.nextInt(99), outputTokens: 1 } } },
    ])
  const createMessage = (source, content = generateArray(2, generateBlock)) => ({
    id: `m${events.length}`,
    content,
    source,
  })
  const append = { surfaceOp: 'append' }

  function appendPlan(turn, of) {
    const copy = { retakeCopy: { v: 2, turn: of, id: 'm0', kind: 'user' } }
    const role = random.pickItem(['ask', 'continue', 'resume', 'move', 'keep', 'revise', 'mend'])
    appendEvent('plugin:dsh-retake/begin', { v: 2 }, { ignorable: true })
    appendEvent('user/message', createMessage({ kind: 'user', ...copy }), append)
    appendEvent(
      'assistant/message',
      { turn, step: 1, message: createMessage({ kind: 'model', ...copy }), stream: [] },
      append,
    )
    if (random.nextBoolean(0.1)) return
    const entering = role === 'move' || role === 'mend' ? [] : [turn]
    const data = {
      v: 2,
      role,
      of,
      leaving: [{ turn: of, state: 'replaced' }],
      entering,
      keeps: random.nextBoolean(0.2),
    }
    appendEvent('plugin:dsh-retake/path', data, { ignorable: true })
  }

  for (let turn = 1; turn <= 8; turn++) {
    appendEvent('turn/start', { turn })
    if (turn > 1 && random.nextBoolean(0.3)) appendPlan(turn, 1 + random.nextInt(turn - 1))
    for (let step = 1; step <= random.nextInt(4); step++) {
      appendEvent('step/start', { turn, step })
      generateArray(2, () =>
        appendEvent(
          'user/message',
          createMessage({ kind: random.pickItem(SOURCES) }, [{ type: 'text', text: generateText() }]),
          append,
        ),
      )
      if (random.nextBoolean(0.3))
        appendEvent('request/header', { header: { config: { provider: 'p', model: `m${turn}` }, tools: [] } })
      generateArray(2, () =>
        appendEvent('assistant/attempt', { turn, step, stream: generateArray(4, () => generateStreamRecord()) }),
      )
      const marks = random.pickItem([{}, {}, { interrupted: true }, { interrupted: true, retake: { v: 1 } }])
      if (random.nextBoolean(0.7))
        appendEvent(
          'assistant/message',
          { turn, step, message: createMessage({ kind: 'model' }), stream: [generateStreamRecord()], ...marks },
          append,
        )
      if (random.nextBoolean(0.3)) {
        const isError = random.nextBoolean(0.5)
        const error = isError ? random.pickItem([undefined, { code: 'ABORTED' }, { code: 'OTHER' }]) : undefined
        const message = { ...createMessage({ kind: 'tool' }), isError }
        appendEvent('tool/result', { turn, step, message, error }, append)
      }
      const replace = { surfaceOp: { op: 'replace', startSeq: 0, endSeq: 0 }, sourceEventSeqs: [0] }
      if (random.nextBoolean(0.1))
        appendEvent('user/message', createMessage({ kind: random.pickItem(['compact-checkpoint', 'user']) }), replace)
      appendEvent('step/end', { turn, step })
    }
    appendEvent('turn/end', { turn, reason: { kind: random.pickItem(ENDINGS) } })
    const lost = { v: 1, turn, route: { provider: 'p', model: 'm' }, texts: ['seen'] }
    if (random.nextBoolean(0.1)) appendEvent('plugin:dsh-retake/lost', lost, { ignorable: true })
  }
  return events
}

test('a fold of event summaries gives the same history as a fold of whole events', () => {
  const seen = new Set()
  for (let seed = 0; seed < 1500; seed++) {
    const events = generateEvents(createRandom(seed))
    // The host caches the state as JSON at any point.
    const trimmed = events.reduce(
      (state, event) => JSON.parse(JSON.stringify(applyEvent(state, event))),
      INITIAL_BUFFERED_FOLD,
    )
    const expected = core.foldEvents(core.INITIAL_FOLD, toJsonLines(events))
    assert.deepEqual(trimmed.folded.history, expected.history, `seed ${seed}`)
    const view = core.getView(trimmed.folded)
    for (const { broken } of Object.values(view.turns)) seen.add(broken?.text).add(broken?.onward?.kind)
  }
  for (const kind of ['none', 'stored', 'kept', 'lost', 'kept-later', 'continue', 'resume'])
    assert.ok(seen.has(kind), kind)
})
