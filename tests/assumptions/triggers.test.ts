// Goals and schedules also trigger turns, and listen to turn events.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import {
  armFault,
  createReminderCall,
  disarmFault,
  FAULT_INJECTOR,
  getDialogue,
  waitForFault,
  waitForIdle,
  waitUntil,
} from '../harness/index.ts'
import { startSharedHarness } from '../harness/shared.ts'

const { host, provider } = await startSharedHarness({ plugins: [FAULT_INJECTOR] })

const getFirstLines = (lines) => lines.map((line) => line.split('\n')[0])

test('discarding and restoring a goal round neither restarts the goal nor counts the round again', async () => {
  const session = await host.createSession()
  provider.queueReplies({ text: 'Round one' }, { text: 'Round two', end: 'fatal' })
  await host.runCommand(session, '/goal Tidy up')
  await host.waitForTurnEnd(session, 2)
  await waitForIdle(host, session)
  const { goal } = await host.getProjections(session)
  const requestCount = provider.requests.length

  assert.equal((await host.callRoute('regenerate', { sessionId: session, turn: 2 })).code, 'no-question')
  await host.runAction('discard', session, { turn: 1 })
  await host.runAction('restore', session, { turn: 1 })
  await waitForIdle(host, session)
  assert.equal(provider.requests.length, requestCount)
  assert.deepEqual((await host.getProjections(session)).goal, goal)
  const round = 'user: <goal_round>'
  const lines = [round, 'assistant: Round one', round, 'assistant: Round two', 'user: Q']
  assert.deepEqual(getFirstLines(await host.probeDialogue(session, 'Q')), lines)
})

test('a goal that is set during a Discard starts after it, without the discarded turn', async () => {
  const session = await host.createSession()
  await host.runPrompt(session, 'Q1')
  await armFault(host, session, 'pause', { at: 'before agent/request' })
  const pendingDiscard = host.callRoute('discard', { sessionId: session, turn: 1 })
  await waitForFault(host)
  provider.queueReplies({ status: 400 })
  await host.runCommand(session, '/goal Tidy up')
  await disarmFault(host)
  assert.equal((await pendingDiscard).ok, true)
  await host.waitForTurnEnd(session, 3)
  assert.deepEqual(getFirstLines(getDialogue(provider.requests.at(-1))), ['user: <goal_round>'])
})

test('a reminder that becomes due during a Discard is answered in a separate turn', async () => {
  const session = await host.createSession()
  await host.runPrompt(session, 'Q1')
  // The delay must cover the rest of this turn and the start of the Discard, on a slow machine too.
  provider.queueReplies({ tool: createReminderCall('R', 8, 'Stretch') }, { text: 'Set' }, { text: 'Reminded' })
  await host.runPrompt(session, 'Q2')
  await armFault(host, session, 'pause', { at: 'before agent/request' })
  const pendingDiscard = host.callRoute('discard', { sessionId: session, turn: 1 })
  const isReminder = ({ data }) => data.inserted.some(({ source }) => source.kind === 'schedule')
  await waitUntil(() => host.readEvents(session, 'agent/inbox/spliced').some(isReminder), 'the reminder')
  await disarmFault(host)
  assert.equal((await pendingDiscard).ok, true)
  await host.waitForTurnEnd(session, 4)
  const lines = getDialogue(provider.requests.at(-1))
  assert.deepEqual(lines.slice(0, -1), ['user: Q2', 'assistant: [tool_use]', 'user: [tool_result]', 'assistant: Set'])
  assert.match(lines.at(-1), /Stretch/)
})

test('restoring the turn that set a reminder does not set a second one', async () => {
  const session = await host.createSession()
  provider.queueReplies(
    { tool: createReminderCall('R', 3600, 'Drink') },
    { text: 'Set' },
    { tool: { name: 'schedule_list', input: {} } },
  )
  await host.runPrompt(session, 'Q1')
  await host.runAction('discard', session, { turn: 1 })
  await host.runAction('restore', session, { turn: 1 })
  await host.runPrompt(session, 'Q2')
  assert.equal(getDialogue(provider.requests.at(-1), { details: true }).at(-1).match(/Drink/g).length, 1)
})
