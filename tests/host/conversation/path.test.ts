// Conversations that branch.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { after, test } from 'node:test'
import {
  armFault,
  createHome,
  createLoadCheckList,
  createReadCall,
  findLogPath,
  getDialogue,
  getProjectDirectory,
  IMAGE,
  MODELS,
  ROUTES,
  startHost,
  startProvider,
  waitForIdle,
} from '../../harness/index.ts'
import { describeEachRoute, runOnEachRoute } from '../routes.ts'
import {
  assertNextRequests,
  createAnsweredSession,
  createSessionWithTurns,
  parseDialogue,
  queueStalledReply,
  startRegenerateInPlace,
} from '../support.ts'
import { harness } from './harness.ts'

const { home, host, provider } = harness
const logsToLoad = createLoadCheckList({ after })
const getLastDialogue = () => getDialogue(provider.requests.at(-1))
const runActionDroppingLater = (name, session, turn, fields = {}) =>
  host.runAction(name, session, { turn, later: 'drop', ...fields })

describeEachRoute(harness, (route) => {
  test('the request prefix of a branch is byte-identical after switching away and back', async (t) => {
    const instructionFile = path.join(getProjectDirectory(home), 'AGENTS.md')
    fs.writeFileSync(instructionFile, 'Be brief.')
    t.after(() => fs.rmSync(instructionFile))
    fs.writeFileSync(path.join(getProjectDirectory(home), 'notes.txt'), '笔记\r\n')
    const session = await host.createSession()
    // Some providers restart their tool call ids at 0 in every response.
    provider.queueReplies({
      reasoning: 'hm',
      text: 'look',
      tool: [{ ...createReadCall('notes.txt'), id: 'functions.read:0' }, createReadCall('none')],
    })
    provider.queueReplies({ reasoning: 'so', text: 'A1' }, { text: 'half', end: 'fatal' }, { text: 'rest' })
    await host.runPrompt(session, ['Q1', IMAGE])
    await host.runPrompt(session, 'Q2')
    await host.runAction('continue', session, { turn: 2 })
    await host.runPrompt(session, 'Q3')
    const before = JSON.stringify(provider.requests.at(-1).messages).slice(0, -1)

    await runActionDroppingLater('regenerate', session, 1, { text: 'Q1 another way' })
    await host.runPrompt(session, 'Q4')
    await host.runCommand(session, '/compact')
    await runActionDroppingLater('restore', session, 1)
    await host.runPrompt(session, 'Q5')
    assert.equal(JSON.stringify(provider.requests.at(-1).messages).slice(0, before.length), before)
    assert.match(before, /functions.read.0/)
    logsToLoad.push(findLogPath(home, session))
  })

  test('"Only this turn" omits the later turns from its request, and restores them before a queued question', async () => {
    const session = await createSessionWithTurns(harness, 3)
    provider.queueReplies({ text: 'B2', onSent: () => host.sendPrompt(session, 'Q4') }, { text: 'A4' })
    await host.callRoute('regenerate', { sessionId: session, turn: 2 })
    await waitForIdle(host, session)
    assert.deepEqual(
      provider.requests.slice(-2).map((request) => getDialogue(request)),
      [parseDialogue('Q1 A1 Q2'), parseDialogue('Q1 A1 Q2 B2 Q3 A3 Q4')],
    )
  })

  test('a model change notice is removed with its take', async () => {
    const session = await createSessionWithTurns(harness, 2)
    await host.selectModel(session, MODELS[ROUTES.find((name) => name !== route)])
    await host.runAction('regenerate', session, { turn: 2 })
    assert.match(getLastDialogue().join(), /model changed/)
    await host.runAction('restore', session, { turn: 2 })
    assert.deepEqual(await host.probeDialogue(session, 'Q3'), parseDialogue('Q1 A1 Q2 A2 Q3'))
    await host.selectModel(session, MODELS[route])
  })

  test('a hint, a removed attachment, a manually edited answer, and Stop and send', async () => {
    const session = await host.createSession()
    await host.runPrompt(session, ['Q1', IMAGE])
    const streaming = queueStalledReply(provider, { text: 'slow' })
    await host.callRoute('regenerate', { sessionId: session, turn: 1, hint: 'Qshorter', attachments: [] })
    await streaming
    assert.deepEqual(getLastDialogue(), parseDialogue('Q1 Qshorter'))
    assert.equal(
      (await host.callRoute('regenerate', { sessionId: session, turn: 2, text: ' ', stop: true })).code,
      'bad-request',
    )
    assert.equal((await host.callRoute('regenerate', { sessionId: session, turn: 2 })).code, 'busy')
    provider.queueReplies({ reasoning: 'old', text: 'A1' })
    await host.callRoute('regenerate', { sessionId: session, turn: 2, text: 'Qfixed', stop: true })
    await waitForIdle(host, session)
    assert.deepEqual(getLastDialogue(), parseDialogue('Qfixed'))
    const requestCount = provider.requests.length
    await host.runAction('revise', session, { turn: 3, text: 'Edited' })
    assert.equal(provider.requests.length, requestCount)
    assert.deepEqual(await host.probeDialogue(session, 'Q2'), parseDialogue('Qfixed Edited Q2'))
    assert.deepEqual(provider.rejectionReasons, [])
  })
})

test('Discard on a full disk reports that it was applied but not saved', {
  skip: process.platform !== 'linux',
}, async (t) => {
  const sessionId = await createAnsweredSession(harness, { text: 'A1' })
  await waitForIdle(host, sessionId)
  t.after(() => host.setFileSizeLimit('unlimited'))
  host.setFileSizeLimit(1)
  const { operation, ...reply } = await host.callRoute('discard', { sessionId, turn: 1 })
  assert.deepEqual([operation.kind, reply], ['discard', { ok: true, turn: 1, saved: false }])
  host.setFileSizeLimit('unlimited')
  await host.sendPrompt(sessionId, 'Q2')
  await host.waitForTurnEnd(sessionId, 3)
  assert.deepEqual(getLastDialogue(), parseDialogue('Q2'))
})

test('disabling the plugin during "Only this turn" keeps the later turns', async () => {
  const sessions = await runOnEachRoute(harness, (route) => startRegenerateInPlace(harness, `disabled-${route}`))
  await host.setEnabled(false)
  for (const [sessionId] of sessions) await waitForIdle(host, sessionId)
  await assertNextRequests(harness, sessions)
})

test('signed reasoning is omitted when the messages before it differ from those that it was signed with', async (t) => {
  const provider = await startProvider()
  t.after(provider.close)
  const claude = {
    api: 'anthropic-messages',
    baseURL: provider.url,
    apiKeyEnv: 'DEEPSEEK_API_KEY',
    models: [{ id: 'claude' }],
  }
  const model = { provider: 'claude', model: 'claude' }
  const host = await startHost(createHome(), provider, {
    patch: [
      { id: 'llm-pi-ai', config: { providers: { claude } } },
      { id: 'agent-default-model', config: model },
    ],
  })
  t.after(() => host.kill())
  const session = await host.createSession()
  for (const turn of [1, 2, 3]) {
    provider.queueReplies({ reasoning: `T${turn}`, signature: `signature-${turn}`, text: `A${turn}` })
    await host.runPrompt(session, `Q${turn}`)
  }
  const probeSignatures = async () => {
    await host.runPrompt(await host.forkSession(session), 'Q?')
    return JSON.stringify(provider.requests.at(-1).messages)
      .match(/signature-\d|"T\d"/g)
      .join(' ')
  }
  await host.runAction('discard', session, { turn: 2 })
  assert.equal(await probeSignatures(), '"T1" signature-1')
  assert.deepEqual(getDialogue(provider.requests.at(-1)).slice(-3), parseDialogue('Q3 A3 Q?'))
  await host.runAction('undo', session)
  assert.equal(await probeSignatures(), '"T1" signature-1 "T2" signature-2 "T3" signature-3')
})

// The following tests are independent of the route.

test('another answer comes with its own later turns, and Undo and Redo switch between them', async () => {
  const session = await createSessionWithTurns(harness, 1)
  provider.queueReplies({ text: 'B1' }, { text: 'A2' })
  await runActionDroppingLater('regenerate', session, 1)
  await host.runPrompt(session, 'Q2')
  const probeFork = async () => host.probeDialogue(await host.forkSession(session), 'Q?')
  await runActionDroppingLater('restore', session, 1)
  assert.deepEqual(await probeFork(), parseDialogue('Q1 A1 Q?'))
  await host.runAction('undo', session)
  assert.deepEqual(await probeFork(), parseDialogue('Q1 B1 Q2 A2 Q?'))
  await host.runAction('redo', session)
  assert.deepEqual(await host.probeDialogue(session, 'Q3'), parseDialogue('Q1 A1 Q3'))
  assert.equal((await host.callRoute('redo', { sessionId: session })).code, 'nothing-to-do')
})

test('a long branch is restored completely while messages are queued between its batches', async () => {
  const session = await host.createSession()
  provider.queueReplies(
    { tool: Array(150).fill(createReadCall('none')), chunkSize: 100 },
    { text: 'half', end: 'fatal' },
  )
  await host.runPrompt(session, 'Q1')
  await host.runAction('discard', session, { turn: 1 })
  await armFault(host, session, 'queue', { at: 'tool/call' })
  await host.runAction('continue', session, { turn: 1 })
  await waitForIdle(host, session)
  const types = host.readEvents(session).map(({ type }) => type)
  const plan = types.slice(types.lastIndexOf('plugin:dsh-retake/begin'), types.lastIndexOf('plugin:dsh-retake/path'))
  assert.ok(plan.includes('agent/inbox/spliced'))
  const results = getLastDialogue().filter((line) => line === 'user: [tool_result]')
  assert.deepEqual([results.length, getLastDialogue().at(-1), provider.rejectionReasons], [150, 'user: queued', []])
  logsToLoad.push(findLogPath(home, session))
})

test('an action confirmed before another tab added a turn is rejected', async () => {
  const sessionId = await createSessionWithTurns(harness, 2)
  const { revision } = await host.callRoute('inspect', { sessionId, turn: 2 })
  await host.runPrompt(sessionId, 'Q3')
  assert.equal((await host.callRoute('discard', { sessionId, turn: 2, later: 'drop', revision })).code, 'changed')
  const secondInspection = await host.callRoute('inspect', { sessionId, turn: 2 })
  await runActionDroppingLater('discard', sessionId, 2, { revision: secondInspection.revision })
  assert.deepEqual([secondInspection.later, await host.probeDialogue(sessionId, 'Q4')], [1, parseDialogue('Q1 A1 Q4')])
})

test('Branch copies the selected takes, without the turns that an edit removed', async () => {
  const sessionId = await createSessionWithTurns(harness, 3)
  provider.queueReplies({ text: 'B1' })
  await host.runAction('regenerate', sessionId, { turn: 1, text: 'Qedited' })
  const probeBranch = async (fields) =>
    host.probeDialogue((await host.callRoute('branch', { sessionId, ...fields })).sessionId, 'Q?')
  assert.deepEqual(await probeBranch({ turn: 2 }), parseDialogue('Qedited B1 Q2 A2 Q?'))
  assert.deepEqual(await probeBranch({ turn: 2, browsing: [1] }), parseDialogue('Q1 A1 Q2 A2 Q?'))
  assert.deepEqual(await host.probeDialogue(sessionId, 'Q4'), parseDialogue('Qedited B1 Q2 A2 Q3 A3 Q4'))
})
