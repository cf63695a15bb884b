import assert from 'node:assert/strict'
import { test } from 'node:test'
import { createReadCall, waitForIdle } from '../../harness/index.ts'
import { createAnsweredSession, createSessionWithTurns, queueStalledReply, waitForGeneratedTitle } from '../support.ts'
import { harness } from './harness.ts'

const { host, provider } = harness

test('context lists each turn, is current, and appends nothing', async () => {
  const sessionId = await host.createSession()
  const getContext = () => host.callRoute('context', { sessionId })
  assert.deepEqual(await getContext(), { ok: true, sessionId, latestTurn: null, path: [], anchors: [] })
  provider.queueReplies({ text: 'look', tool: createReadCall('none') }, { text: 'A1' }, { status: 400 })
  await host.runPrompt(sessionId, 'Q1')
  await host.runPrompt(sessionId, 'Q2')
  await waitForGeneratedTitle(host, sessionId)
  await waitForIdle(host, sessionId)
  const eventCount = host.readEvents(sessionId).length
  const [first, second] = host.readEvents(sessionId, 'user/message').filter(({ data }) => data.source.kind === 'user')
  const messageId = host.readEvents(sessionId, 'assistant/message')[1].data.message.id
  assert.deepEqual(await getContext(), {
    ok: true,
    sessionId,
    latestTurn: 2,
    path: [1, 2],
    anchors: [
      { turn: 1, messageId, promptSeq: first.seq, state: 'active', reason: null },
      { turn: 2, messageId: null, promptSeq: second.seq, state: 'active', reason: null },
    ],
  })
  await waitForIdle(host, sessionId)
  assert.equal(host.readEvents(sessionId).length, eventCount)

  const streaming = queueStalledReply(provider, {})
  await host.callRoute('regenerate', { sessionId, turn: 2 })
  await streaming
  const anchorStates = (await getContext()).anchors.map(({ state, reason }) => `${state} ${reason}`)
  assert.deepEqual(anchorStates, ['active busy', 'replaced busy', 'active busy'])
  await host.cancelTurn(sessionId)
  await waitForIdle(host, sessionId)
})

test('a rejected or malformed request names the cause and writes nothing', async () => {
  const sessionId = await createSessionWithTurns(harness, 2)
  await waitForGeneratedTitle(host, sessionId)
  await host.runAction('discard', sessionId, { turn: 2 })
  await waitForIdle(host, sessionId)
  const before = [host.readEvents(sessionId).length, provider.requests.length]
  const cases = [
    ['regenerate', '{"sessionId":', 400, 'bad-request', /JSON object/],
    ['regenerate', '[]', 400, 'bad-request', /JSON object/],
    ['regenerate', `{"text":${'['.repeat(100_000)}}`, 400, 'bad-request', /JSON object/],
    ['context', {}, 400, 'bad-request', /`sessionId` is missing/],
    ['context', { sessionId: 7 }, 400, 'bad-request', /`sessionId` must be a string/],
    ['discard', { sessionId }, 400, 'bad-request', /`turn` or `messageId`/],
    ...['1', -1, 1.5, 1e30].map((turn) => ['discard', { sessionId, turn }, 400, 'bad-request', /`turn` must be/]),
    ['regenerate', { sessionId, turn: 1, later: 'all' }, 400, 'bad-request', /`later` must be/],
    ['regenerate', { sessionId, turn: 1, text: ' \n' }, 400, 'bad-request', /blank/],
    ['regenerate', { sessionId, turn: 1, text: [65] }, 400, 'bad-request', /`text` must be a string/],
    ['regenerate', { sessionId, turn: 1, text: 'a\ud83d' }, 400, 'bad-request', /surrogate/],
    ['regenerate', { sessionId, turn: 1, text: 'a'.repeat(2 ** 24) }, 400, 'bad-request', /16 MiB/],
    ['regenerate', { sessionId: '../nowhere', turn: 1 }, 404, 'not-found', /not found/],
    ['regenerate', { sessionId, turn: 0 }, 404, 'not-found', /no turn 0/],
    ['restore', { sessionId, turn: 4 }, 404, 'not-found', /no turn 4/],
    ['regenerate', { sessionId, messageId: 'none' }, 404, 'not-found', /`messageId`/],
    ['regenerate', { sessionId, turn: 3 }, 422, 'no-question', /no question/],
    ['discard', { sessionId, turn: 2 }, 409, 'nothing-to-do', /already out/],
    ['restore', { sessionId, turn: 1 }, 409, 'nothing-to-do', /already in/],
    ['continue', { sessionId, turn: 1 }, 409, 'nothing-to-do', /nothing unfinished/],
    ['revise', { sessionId, turn: 1, text: ' ' }, 400, 'bad-request', /blank/],
    ['regenerate', { sessionId, turn: 1, attachments: [0] }, 400, 'bad-request', /the question has 0/],
    ['regenerate', { sessionId, turn: 1, attachments: 'all' }, 400, 'bad-request', /`attachments` must be/],
    ['regenerate', { sessionId, turn: 1, hint: 7 }, 400, 'bad-request', /`hint` must be/],
    ['discard', { sessionId, turn: 1, browsing: [9] }, 404, 'not-found', /no turn 9/],
    ['discard', { sessionId, turn: 1, revision: 2 }, 409, 'changed', /has changed/],
    ['inspect', { sessionId, turn: 1, action: 'erase' }, 400, 'bad-request', /`action` must be/],
  ]
  for (const [route, body, status, code, message] of cases) {
    const response = await host.postRequest(`/api/session-retry/${route}`, body)
    const reply = await response.json()
    assert.deepEqual([response.status, reply.ok, reply.code], [status, false, code], reply.message)
    assert.match(reply.message, message)
  }
  await waitForIdle(host, sessionId)
  assert.deepEqual([host.readEvents(sessionId).length, provider.requests.length], before)
})

test("the routes require the host's authentication", async () => {
  const body = JSON.stringify({ sessionId: await createAnsweredSession(harness, { text: 'A1' }), turn: 1 })
  assert.equal((await fetch(`${host.origin}/api/session-retry/discard`, { method: 'POST', body })).status, 401)
})
