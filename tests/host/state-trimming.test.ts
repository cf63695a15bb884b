// The plugin filters out most subagent, job and goal events before the fold. The resulting history must be unchanged.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import * as core from '../../plugin/server/core.ts'
import { applyEvent, INITIAL_BUFFERED_FOLD } from '../../plugin/server/projection/buffered-fold.ts'
import { toJsonLines } from '../../plugin/server/projection/event-summary.ts'
import { createRandom } from '../harness/index.ts'

await core.loadCore(new URL('../../lib/core.wasm', import.meta.url))

function generateEvents(random) {
  const events = []
  const appendEvent = (type, data) => events.push({ type, seq: events.length, time: 0, data })
  const createMessage = (source, text = 'words') => ({
    id: `m${events.length}`,
    content: [{ type: 'text', text }],
    source,
  })
  const pickId = (kind) => `${kind}-${random.nextInt(2)}`
  // The host's job ids are unique.
  const jobs = []
  const createJobId = () => jobs[jobs.push(`job-${jobs.length}`) - 1]
  const pickJobId = () => jobs[jobs.length - 1 - random.nextInt(2)] ?? 'unknown'
  const generateInput = () =>
    random.pickItem([
      createMessage({ kind: 'user' }),
      createMessage({ kind: 'user' }),
      createMessage({ kind: 'retry' }),
      createMessage({ kind: 'goal', goalId: pickId('goal') }),
      createMessage({ kind: 'tool-jobs' }, `background job ${pickJobId()} (bash: ls) finished`),
      createMessage({ kind: 'subagent-settled', senderSessionId: pickId('child') }),
      createMessage({ kind: 'user-question-reply', callId: pickId('call') }),
    ])
  const generateWorkEvent = () =>
    random.pickItem([
      ['subagent/catalog', { childId: pickId('child'), label: 'Helper' }],
      ['job/settled', { jobId: pickJobId() }],
      ['goal/change', { operation: random.pickItem(['create', 'pause']), goal: { id: pickId('goal') } }],
      ['tool/call', { name: random.pickItem(['create_goal', 'ask_user_question', 'read']), callId: pickId('call') }],
      ['tool/call', { name: 'send_message', arguments: JSON.stringify({ agent_id: pickId('child') }) }],
      ['tool/ptc-dispatch-start', { name: 'send_message', arguments: { agent_id: pickId('child') } }],
    ])
  for (let turn = 1; turn <= 8; turn++) {
    appendEvent('turn/start', { turn })
    for (let count = 1 + random.nextInt(2); count > 0; count--) appendEvent('user/message', generateInput())
    appendEvent('assistant/message', { turn, step: 1, message: createMessage({ kind: 'model' }) })
    if (random.nextBoolean(0.5)) appendEvent('job/registered', { jobId: createJobId() })
    for (let count = random.nextInt(4); count > 0; count--) appendEvent(...generateWorkEvent())
    appendEvent('turn/end', { turn, reason: { kind: 'completed' } })
    if (random.nextBoolean(0.3)) appendEvent(...generateWorkEvent())
  }
  return events
}

test('triggered turns and reports are attributed to the same takes from summaries as from whole events', () => {
  const histories = Array.from({ length: 1000 }, (_, seed) => {
    const events = generateEvents(createRandom(seed))
    const { history } = core.foldEvents(core.INITIAL_FOLD, toJsonLines(events))
    assert.deepEqual(events.reduce(applyEvent, INITIAL_BUFFERED_FOLD).folded.history, history, `seed ${seed}`)
    return JSON.parse(history.takes)
  })
  for (const pattern of [/"Triggered"/, /"triggered_by"/, /"deferred_reports":\{"/])
    assert.match(JSON.stringify(histories), pattern)
})
