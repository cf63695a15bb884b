// The order of the host's hooks, other plugins' listeners on them, and disabling the bundle during an action.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import {
  armFault,
  disarmFault,
  FAILURE_IN_PAYLOAD,
  FAULT_INJECTOR,
  getDialogue,
  RETRY_DECISION_HOOK,
  startHarness,
  waitForFault,
  waitForIdle,
  waitForStreamedText,
} from '../harness/index.ts'
import { startSharedHarness } from '../harness/shared.ts'
import { createSessionWithTurns, parseDialogue, restartWithoutBundle } from '../host/support.ts'

/**
 * A plugin with the outermost listeners: it retries errors that contain "retry me", and clones each step's messages.
 */
const OTHER_PLUGIN = `export function apply(ctx) {
  ctx.on('${RETRY_DECISION_HOOK}', async (payload, next) => {
    const decision = await next()
    return ${FAILURE_IN_PAYLOAD}?.message.includes('retry me') ? { kind: 'retry' } : decision
  }, { prepend: true })
  ctx.on('agent/pre-step', async (_, next) => {
    const decision = await next()
    return decision.kind === 'enter' ? { ...decision, messages: structuredClone(decision.messages) } : decision
  }, { prepend: true })
}`

const sharedHarness = await startSharedHarness({ plugins: [FAULT_INJECTOR, OTHER_PLUGIN] })
const { host, provider } = sharedHarness

test("nothing is kept when another plugin's retry succeeds", async () => {
  const session = await host.createSession()
  provider.queueReplies({ text: 'First try', end: 'fatal', message: 'retry me' }, { text: 'A1' })
  await host.runPrompt(session, 'Q1')
  assert.deepEqual(await host.probeDialogue(session, 'Q2'), ['user: Q1', 'assistant: A1', 'user: Q2'])
})

test("Regenerate sends the question once when a plugin clones a step's messages", async () => {
  const session = await createSessionWithTurns(sharedHarness, 1)
  await host.runAction('regenerate', session, { turn: 1 })
  assert.deepEqual(getDialogue(provider.requests.at(-1)), ['user: Q1'])
})

for (const mode of ['queue', 'steer']) {
  test(`a message sent during a Discard (${mode}) is answered after it`, async () => {
    const session = await createSessionWithTurns(sharedHarness, 1)
    await armFault(host, session, 'pause', { at: 'before agent/request' })
    const pendingDiscard = host.callRoute('discard', { sessionId: session, turn: 1 })
    await waitForFault(host)
    await host.sendPrompt(session, 'Q2', mode)
    await disarmFault(host)
    const reply = await pendingDiscard
    assert.ok(reply.ok, JSON.stringify(reply))
    await waitForIdle(host, session)
    assert.deepEqual(getDialogue(provider.requests.at(-1)), ['user: Q2'])
  })
}

const INTERRUPTED_ACTIONS = [
  ['regenerate', 'before agent/pre-step', ['user: Q1', 'assistant: New']],
  ['regenerate', 'before agent/request', ['user: Q1', 'assistant: New']],
  ['discard', 'before agent/request', []],
]

for (const [route, at, completedDialogue] of INTERRUPTED_ACTIONS) {
  test(`${route} is atomic when the bundle is disabled ${at}`, async () => {
    const session = await createSessionWithTurns(sharedHarness, 1)
    await armFault(host, session, 'pause', { at })
    provider.queueReplies({ text: 'New' })
    const pendingAction = host.postRequest(`/api/session-retry/${route}`, { sessionId: session, turn: 1 })
    await waitForFault(host)
    // The bundle may wait for its turn to end before it unloads.
    const pendingDisable = host.setEnabled(false)
    await Promise.race([pendingDisable, new Promise((resolve) => setTimeout(resolve, 5000).unref())])
    await disarmFault(host)
    await Promise.all([pendingDisable, pendingAction, waitForIdle(host, session)])
    const lines = (await host.probeDialogue(session, 'Q2')).slice(0, -1)
    assert.deepEqual(lines, lines.includes('assistant: A1') ? ['user: Q1', 'assistant: A1'] : completedDialogue)
  })
}

test('an answer that fails after a bundle reload during its stream is kept once', async () => {
  const session = await host.createSession()
  const reloadBundle = async () => {
    await waitForStreamedText(host, 'Half')
    await host.setEnabled(false)
    await host.setEnabled(true)
  }
  provider.queueReplies({ text: 'Half', end: 'fatal', onSent: reloadBundle })
  await host.runPrompt(session, 'Q1')
  await host.restart()
  assert.deepEqual(await host.probeDialogue(session, 'Q2'), ['user: Q1', 'assistant: Half', 'user: Q2'])
})

for (const at of ['before agent/pre-step', 'after agent/pre-step']) {
  test(`an Edit that is stopped ${at} is not sent later`, async () => {
    const session = await createSessionWithTurns(sharedHarness, 1)
    await armFault(host, session, 'stop', { at })
    await host.runTurn(session, () => host.callRoute('regenerate', { sessionId: session, turn: 1, text: 'Edited' }))
    await disarmFault(host)
    provider.queueReplies({ text: 'A2' })
    assert.deepEqual(await host.probeDialogue(session, 'Q2'), ['user: Q1', 'assistant: A1', 'user: Q2'])
  })
}

test('a Discard does not end as a completed turn with no output, which other plugins would answer', async () => {
  const session = await createSessionWithTurns(sharedHarness, 1)
  await host.runAction('discard', session, { turn: 1 })
  assert.equal(host.readEvents(session, 'turn/end').at(-1).data.reason.kind, 'blocked')
  assert.deepEqual((await host.getProjections(session)).inbox, { 'next-turn': [], 'next-step': [] })
})

test('the stock host does not send an Edit that was killed before its step', async (t) => {
  const harness = await startHarness(t, { plugins: [FAULT_INJECTOR] })
  const sessionId = await createSessionWithTurns(harness, 1)
  await armFault(harness.host, sessionId, 'kill', { at: 'before agent/pre-step' })
  await assert.rejects(harness.host.callRoute('regenerate', { sessionId, turn: 1, text: 'Edited' }))
  await restartWithoutBundle(harness)
  assert.deepEqual(await harness.host.probeDialogue(sessionId, 'Q2'), parseDialogue('Q1 A1 Q2'))
})
