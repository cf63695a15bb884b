// Text is kept however a turn ends.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { getDialogue, startHarness, THROWING_DELTA, waitForIdle, waitUntil } from '../../harness/index.ts'
import { describeEachRoute, runOnEachRoute } from '../routes.ts'
import {
  assertNextRequests,
  createAnsweredSession,
  createSessionStoppedInRetry,
  parseDialogue,
  restartWithoutBundle,
  waitForEvent,
} from '../support.ts'
import { harness } from './harness.ts'

const { host, provider } = harness

const FAILED_REPLY = { text: 'seen', end: 'overloaded' }
const getEndReason = (host, session) => host.readEvents(session, 'turn/end')[0].data.reason.kind

test('Stop or a shutdown while a retry is pending keeps the text', async (t) => {
  const harness = await startHarness(t, { retryDelayMs: 600_000 })
  const { host, provider } = harness
  const sessions = await runOnEachRoute(harness, async () => {
    const [stopped, shutDown] = [await host.createSession(), await host.createSession()]
    for (const session of [stopped, shutDown]) {
      provider.queueReplies(FAILED_REPLY)
      await host.sendPrompt(session, 'Q1')
      await waitForEvent(host, session, 'llm/retry')
    }
    await host.cancelTurn(stopped)
    await host.waitForTurnEnd(stopped, 1)
    assert.equal(getEndReason(host, stopped), 'aborted')
    return [stopped, shutDown]
  })
  await host.restart()
  const kept = sessions.flat().map((session) => [session, parseDialogue('Q1 seen')])
  await assertNextRequests(harness, kept)
  await restartWithoutBundle(harness)
  await assertNextRequests(harness, kept)
})

async function probeAfterStoppedRetry(retry) {
  const session = await createSessionStoppedInRetry(harness, { failed: FAILED_REPLY.text, retry })
  assert.equal(getEndReason(host, session), 'aborted')
  return (await host.probeDialogue(session, 'Q2')).filter((line) => !line.includes('[thinking]'))
}

describeEachRoute(harness, () => {
  test('Stop during a later attempt that has no text yet', async () => {
    assert.deepEqual(await probeAfterStoppedRetry({}), parseDialogue('Q1 seen Q2'))
  })

  test('Stop during a later attempt that has only reasoning', async () => {
    assert.deepEqual(await probeAfterStoppedRetry({ reasoning: 'hm' }), parseDialogue('Q1 seen Q2'))
  })

  test('Stop during a later attempt that has text keeps only that text', async () => {
    assert.deepEqual(await probeAfterStoppedRetry({ text: 'so' }), parseDialogue('Q1 so Q2'))
  })

  test('a throw in stream middleware', async () => {
    const session = await createAnsweredSession(harness, { text: ['se', 'en', THROWING_DELTA, 'unseen'] })
    assert.equal(getEndReason(host, session), 'error')
    assert.deepEqual(await host.probeDialogue(session, 'Q2'), parseDialogue('Q1 seen Q2'))
  })

  test('a failure inside a subagent', async () => {
    const requestOffset = provider.requests.length
    const isChild = ({ messages }) => !JSON.stringify(messages).includes('Q1')
    provider.setFallbackReply((request) =>
      isChild(request) ? { text: 'half a report', end: 'fatal' } : { text: 'A1' },
    )
    const session = await createAnsweredSession(harness, {
      tool: { name: 'subagent', input: { description: 'Look', prompt: 'Look.' } },
    })
    const { childId } = (await waitUntil(() => host.readEvents(session, 'subagent/catalog')[0], 'the subagent')).data
    await host.waitForTurnEnd(childId, 1)
    assert.equal(getEndReason(host, childId), 'error')
    const kept = host.readEvents(childId, 'assistant/message').map(({ data }) => data.message.content)
    assert.deepEqual(kept, [[{ type: 'text', text: 'half a report' }]])
    assert.equal((await host.callRoute('regenerate', { sessionId: childId, turn: 1 })).code, 'unsupported')
    const containsReport = (request) => getDialogue(request).join().includes('half a report')
    await waitUntil(
      () => provider.requests.slice(requestOffset).some(containsReport),
      'the parent to receive the report',
    )
    await waitForIdle(host, session)
  })
})
