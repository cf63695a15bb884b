import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { test } from 'node:test'
import {
  createReadCall,
  createWriteCall,
  getDialogue,
  getProjectDirectory,
  IMAGE,
  MODELS,
  ROUTES,
} from '../../harness/index.ts'
import { describeEachRoute } from '../routes.ts'
import { createAnsweredSession, createSessionWithTurns, getView, parseDialogue, queueStalledReply } from '../support.ts'
import { harness } from './harness.ts'

const CONTINUE_INSTRUCTION =
  'user: Continue exactly where you left off, in the same language, without repeating anything.'

const { home, host, provider } = harness
const getLastDialogue = (options) => getDialogue(provider.requests.at(-1), options)
const getTakeStates = async (session, questionId) =>
  (await getView(host, session)).threads[questionId].takes.map(({ state }) => state)

/** Runs an action, and asserts that it makes no provider request and uses no tokens. */
async function runNoRequestAction(name, session, turn) {
  const getUsage = async () => [provider.requests.length, (await host.getProjections(session)).tokenUsage]
  const before = await getUsage()
  const { operation, ...reply } = await host.runAction(name, session, { turn })
  assert.ok(operation)
  assert.deepEqual(reply, { ok: true, turn })
  assert.deepEqual(await getUsage(), before)
}

describeEachRoute(harness, (route) => {
  test('an earlier answer is restored completely, and no tool runs again', async () => {
    const session = await host.createSession()
    const file = path.join(getProjectDirectory(home), 'made.txt')
    provider.queueReplies(
      { reasoning: 'hm', text: 'first', tool: [createWriteCall(file), createReadCall('none')] },
      { reasoning: 'so', text: 'A1' },
    )
    await host.runPrompt(session, ['Q1', IMAGE])
    await host.runPrompt(session, 'Q?')
    const original = getLastDialogue({ details: true })
    await runNoRequestAction('discard', session, 2)
    const { effects } = await host.callRoute('inspect', { sessionId: session, turn: 1 })
    assert.deepEqual(effects, [{ tool: 'write', target: file }])

    fs.rmSync(file)
    await host.runAction('regenerate', session, { turn: 1 })
    for (const turn of [1, 4, 1]) await runNoRequestAction('restore', session, turn)
    assert.deepEqual(await getTakeStates(session, 1), ['active', 'replaced'])
    await host.runPrompt(session, 'Q?')
    assert.deepEqual(getLastDialogue({ details: true }), original)
    assert.equal(fs.existsSync(file), false)
  })

  test('Continue sends the text and one instruction, and Regenerate redoes the whole take', async () => {
    const session = await createAnsweredSession(harness, { text: 'half', end: 'max_tokens' })
    provider.queueReplies({ status: 400 }, { text: 'more', end: 'fatal' }, { text: 'rest' })
    for (const turn of [1, 2]) {
      await host.runAction('continue', session, { turn })
      assert.deepEqual(getLastDialogue(), [...parseDialogue('Q1 half'), CONTINUE_INSTRUCTION])
    }
    await host.runAction('continue', session, { turn: 4 })
    const fullDialogue = [
      ...parseDialogue('Q1 half'),
      CONTINUE_INSTRUCTION,
      ...parseDialogue('more'),
      CONTINUE_INSTRUCTION,
    ]
    assert.deepEqual(getLastDialogue(), fullDialogue)
    assert.equal((await host.callRoute('continue', { sessionId: session, turn: 5 })).code, 'nothing-to-do')
    await host.runAction('regenerate', session, { turn: 5 })
    assert.deepEqual(getLastDialogue(), parseDialogue('Q1'))
    await runNoRequestAction('restore', session, 1)
    assert.deepEqual(await host.probeDialogue(session, 'Q2'), [...fullDialogue, ...parseDialogue('rest Q2')])
  })

  test('Continue on an older turn keeps its position in the path', async () => {
    const session = await createAnsweredSession(harness, { text: 'half', end: 'fatal' })
    provider.queueReplies({ text: 'A2' }, { text: 'rest' })
    await host.runPrompt(session, 'Q2')
    await host.runAction('continue', session, { turn: 1 })
    assert.deepEqual(getLastDialogue(), [...parseDialogue('Q1 half'), CONTINUE_INSTRUCTION])
    assert.deepEqual(await host.probeDialogue(session, 'Q3'), [
      ...parseDialogue('Q1 half'),
      CONTINUE_INSTRUCTION,
      ...parseDialogue('rest Q2 A2 Q3'),
    ])
  })

  test('text lost before the install can be read, kept or continued', async () => {
    await host.setEnabled(false)
    const sessions = []
    for (let count = 0; count < 2; count++)
      sessions.push(await createAnsweredSession(harness, { text: '丢了', end: 'fatal' }))
    await host.setEnabled(true)
    const [kept, continued] = sessions
    assert.equal((await getView(host, kept)).turns[1].broken.text, 'lost')
    assert.equal((await host.callRoute('inspect', { sessionId: kept, turn: 1 })).lostText, '丢了')
    await runNoRequestAction('restore', kept, 1)
    assert.equal((await host.callRoute('restore', { sessionId: kept, turn: 1 })).code, 'nothing-to-do')
    assert.deepEqual(await host.probeDialogue(kept, 'Q2'), parseDialogue('Q1 丢了 Q2'))
    await host.runAction('continue', continued, { turn: 1 })

    assert.deepEqual(getLastDialogue(), [...parseDialogue('Q1 丢了'), CONTINUE_INSTRUCTION])
  })

  test('Discard recovers a session whose tool result the provider rejects', async () => {
    const session = await createSessionWithTurns(harness, 1)
    fs.writeFileSync(path.join(getProjectDirectory(home), 'bad.txt'), 'POISON')
    provider.setFallbackReply(({ messages }) =>
      JSON.stringify(messages).includes('POISON') ? { status: 400 } : { text: 'ok' },
    )
    provider.queueReplies({ tool: createReadCall('bad.txt') })
    await host.runPrompt(session, 'Q2')
    await host.runPrompt(session, 'Q3')
    const getEndReasons = () => host.readEvents(session, 'turn/end').map(({ data }) => data.reason.kind)
    assert.deepEqual(getEndReasons(), ['completed', 'error', 'error'])
    await runNoRequestAction('discard', session, 2)
    await host.runAction('regenerate', session, { turn: 3 })
    assert.deepEqual(getLastDialogue(), parseDialogue('Q1 A1 Q3'))
    assert.equal(getEndReasons().at(-1), 'completed')
  })

  test('a newly selected model still receives the model change notice after a discard', async () => {
    const contexts = []
    for (const turns of [1, 2]) {
      const session = await createSessionWithTurns(harness, turns)
      await host.selectModel(session, MODELS[ROUTES.find((name) => name !== route)])
      if (turns === 2) await runNoRequestAction('discard', session, 2)
      contexts.push((await host.probeDialogue(session, 'Q3')).filter((line) => !line.startsWith('system')))
      await host.selectModel(session, MODELS[route])
    }
    assert.deepEqual(contexts[1], contexts[0])
    assert.ok(contexts[0].length > 3)
  })
})

// The following tests are independent of the route.

test('an answer of several megabytes is restored completely', async () => {
  const text = '长😀\n'.repeat(300_000)
  const session = await createAnsweredSession(harness, { text: [text], inputTokens: 1 })
  await runNoRequestAction('discard', session, 1)
  await runNoRequestAction('restore', session, 1)
  assert.ok(host.readEvents(session, 'assistant/message').at(-2).data.message.content[0].text === text)
  await runNoRequestAction('discard', session, 1)
  assert.deepEqual(await host.probeDialogue(session, 'Q2'), parseDialogue('Q2'))
})

test('after a failed or stopped regenerate, one restore call returns to the earlier answer', async () => {
  const session = await createSessionWithTurns(harness, 1)
  provider.queueReplies({ status: 400 })
  await host.runAction('regenerate', session, { turn: 1 })
  await runNoRequestAction('restore', session, 1)
  const streaming = queueStalledReply(provider, { text: 'slow' })
  await host.callRoute('regenerate', { sessionId: session, turn: 3 })
  await streaming
  await host.cancelTurn(session)
  await host.waitForTurnEnd(session, 4)
  await runNoRequestAction('restore', session, 1)
  assert.deepEqual(await host.probeDialogue(session, 'Q2'), parseDialogue('Q1 A1 Q2'))
})

test('a rewind removes later turns, and each can be restored', async () => {
  const session = await createSessionWithTurns(harness, 4)
  assert.equal((await host.callRoute('inspect', { sessionId: session, turn: 2 })).later, 2)
  provider.queueReplies({ text: 'B2' })
  await host.runAction('regenerate', session, { turn: 2, later: 'drop' })
  assert.deepEqual(getLastDialogue(), parseDialogue('Q1 A1 Q2'))
  assert.equal((await host.callRoute('context', { sessionId: session })).anchors[2].state, 'rewound')
  await runNoRequestAction('restore', session, 4)
  assert.deepEqual(await host.probeDialogue(session, 'Q5'), parseDialogue('Q1 A1 Q2 B2 Q4 A4 Q5'))
})

test('the slash commands act on the last turn', async () => {
  const session = await createSessionWithTurns(harness, 2)
  const runCommand = async (line) =>
    assert.equal((await host.runTurn(session, () => host.runCommand(session, line))).kind, 'success')
  provider.queueReplies({ text: 'half', end: 'fatal' })
  await runCommand('/regenerate')
  assert.deepEqual(getLastDialogue(), parseDialogue('Q1 A1 Q2'))
  await runCommand('/continue')
  assert.deepEqual(getLastDialogue(), [...parseDialogue('Q1 A1 Q2 half'), CONTINUE_INSTRUCTION])
  await runCommand('/discard')
  assert.deepEqual(await host.runCommand(session, '/continue'), {
    kind: 'error',
    text: 'Turn 1 has nothing unfinished to continue.',
  })
  assert.equal((await host.runCommand(session, '/discard all')).kind, 'error')
  assert.deepEqual(await host.probeDialogue(session, 'Q3'), parseDialogue('Q1 A1 Q3'))
  await runCommand('/regenerate be shorter')
  assert.deepEqual(getLastDialogue(), [...parseDialogue('Q1 A1 Q3'), 'user: be shorter'])
  assert.equal((await host.runCommand(session, '/rewind 3')).kind, 'error')
  await runCommand('/rewind 2')
  assert.deepEqual(await host.probeDialogue(session, 'Q4'), parseDialogue('Q4'))
})

test('a fork has the same takes, and changes independently', async () => {
  const session = await createSessionWithTurns(harness, 1)
  provider.queueReplies({ text: 'B1' })
  await host.runAction('regenerate', session, { turn: 1 })
  const fork = await host.forkSession(session)
  assert.deepEqual(await getView(host, fork), await getView(host, session))
  await runNoRequestAction('restore', fork, 1)
  assert.deepEqual(await host.probeDialogue(fork, 'Q2'), parseDialogue('Q1 A1 Q2'))
  assert.deepEqual(await host.probeDialogue(session, 'Q2'), parseDialogue('Q1 B1 Q2'))
})
