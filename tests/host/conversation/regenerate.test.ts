import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { test } from 'node:test'
import { createReadCall, getDialogue, getProjectDirectory, IMAGE, MODELS, ROUTES } from '../../harness/index.ts'
import { describeEachRoute } from '../routes.ts'
import { createAnsweredSession, createSessionWithTurns, getView, parseDialogue, queueStalledReply } from '../support.ts'
import { harness } from './harness.ts'

const { home, host, provider } = harness
const getLastRequest = () => provider.requests.at(-1)
async function regenerateTurn(session, fields, text = 'new') {
  provider.queueReplies({ text })
  await host.runAction('regenerate', session, fields)
  return getDialogue(getLastRequest())
}

describeEachRoute(harness, (route) => {
  test('a question is resent with identical messages', async () => {
    const session = await createSessionWithTurns(harness, 2)
    const first = getLastRequest().messages
    const { anchors } = await host.callRoute('context', { sessionId: session })
    await regenerateTurn(session, { messageId: anchors[1].messageId })
    assert.deepEqual(getLastRequest().messages, first)
  })

  test('images and files are resent, with or without text', async () => {
    for (const withFile of [false, true]) {
      const session = await host.createSession()
      const first = await host.probeDialogue(
        session,
        withFile ? [IMAGE, await host.uploadFile(session, 'a.txt', 'a')] : [IMAGE],
      )
      assert.ok(first.includes('user: [image]'))
      assert.equal(first.join().includes('a.txt'), withFile)
      assert.deepEqual(await regenerateTurn(session, { turn: 1 }), first)
      const edited = await regenerateTurn(session, { turn: 2, text: 'What is it?' })
      assert.deepEqual(edited, [...first, 'user: What is it?'])
    }
  })

  test('reasoning, tool calls and results are removed with their take', async () => {
    const session = await createAnsweredSession(
      harness,
      { reasoning: 'hm', text: 'look', tool: createReadCall('none') },
      { text: 'A1' },
    )
    assert.deepEqual(await regenerateTurn(session, { turn: 1 }), parseDialogue('Q1'))
  })

  test('the currently selected model answers, and each take records its model', async () => {
    const session = await createSessionWithTurns(harness, 1)
    const other = MODELS[ROUTES.find((name) => name !== route)]
    await host.selectModel(session, other)
    await regenerateTurn(session, { turn: 1 })
    assert.equal(getLastRequest().model, other.model)
    const { takes } = (await getView(host, session)).threads[1]
    assert.deepEqual(
      takes.map(({ model, state }) => [model, state]),
      [
        [MODELS[route].model, 'replaced'],
        [other.model, 'active'],
      ],
    )
    await host.selectModel(session, MODELS[route])
  })
})

// The following tests are independent of the route.

test('the reply lists the removed events and counts the retained ones', async () => {
  const session = await createSessionWithTurns(harness, 1)
  const question = host.readEvents(session, 'user/message').find(({ data }) => data.source.kind === 'user').seq
  const answer = host.readEvents(session, 'assistant/message')[0].seq
  const injectedCount = host.readEvents(session, 'user/message').length - 1
  const { operation, ...reply } = await host.runAction('regenerate', session, { turn: 1 })
  assert.equal(operation.kind, 'regenerate')
  assert.deepEqual(reply, {
    ok: true,
    turn: 1,
    promptSeq: question,
    runs: [question, answer].map((seq) => ({ startSeq: seq, endSeq: seq })),
    shadowed: 2,
    kept: injectedCount,
    eventSeqs: [question, answer],
    merged: 1,
    deferred: true,
  })
})

test("a first turn keeps the project's instructions, once", async (t) => {
  const file = path.join(getProjectDirectory(home), 'AGENTS.md')
  fs.writeFileSync(file, 'Always rhyme.')
  t.after(() => fs.rmSync(file))
  assert.deepEqual(await regenerateTurn(await createSessionWithTurns(harness, 1), { turn: 1 }), parseDialogue('Q1'))
  assert.equal(JSON.stringify(getLastRequest().messages).split('Always rhyme.').length, 2)
})

test('an invoked skill is sent once', async (t) => {
  const directory = path.join(getProjectDirectory(home), '.agents/skills/poet')
  fs.mkdirSync(directory, { recursive: true })
  t.after(() => fs.rmSync(directory, { recursive: true }))
  fs.writeFileSync(path.join(directory, 'SKILL.md'), '---\nname: poet\ndescription: Verse\n---\nWrite in couplets.\n')
  const session = await host.createSession()
  const countSkillCopies = () => JSON.stringify(getLastRequest().messages).split('Write in couplets.').length - 1
  await host.runPrompt(session, '/poet Q1')
  assert.equal(countSkillCopies(), 1)
  await regenerateTurn(session, { turn: 1 })
  assert.equal(countSkillCopies(), 1)
})

test('steering messages are merged into the question', async () => {
  const session = await host.createSession()
  provider.queueReplies({ text: 'A1', onSent: () => host.sendPrompt(session, 'and more', 'steer') }, { text: 'A2' })
  await host.runPrompt(session, 'Q1')
  assert.equal((await host.runAction('regenerate', session, { turn: 1 })).merged, 2)
  assert.deepEqual(getDialogue(getLastRequest()), ['user: Q1\n\nand more'])
})

test('an edit makes one request, with the new text', async () => {
  const session = await createSessionWithTurns(harness, 2)
  const before = provider.requests.length
  assert.deepEqual(await regenerateTurn(session, { turn: 2, text: 'Q2改' }), parseDialogue('Q1 A1 Q2改'))
  assert.equal(provider.requests.length, before + 1)
  assert.deepEqual(
    await regenerateTurn(session, { turn: 2 }),
    parseDialogue('Q1 A1 Q2'),
    'the first take has its own question',
  )
})

test('a failed turn is retried without its kept text', async () => {
  const session = await createAnsweredSession(harness, { text: 'half', end: 'fatal' })
  assert.deepEqual(await regenerateTurn(session, { turn: 1 }), parseDialogue('Q1'))
})

test('only one of two concurrent calls runs, and no turn starts after Stop', async () => {
  const session = await createSessionWithTurns(harness, 1)
  const before = provider.requests.length
  const streaming = queueStalledReply(provider, { text: 'slow' })
  const replies = await Promise.all([1, 2].map(() => host.callRoute('regenerate', { sessionId: session, turn: 1 })))
  assert.deepEqual(replies.map(({ ok, code }) => code ?? ok).sort(), ['busy', true])
  await streaming
  await host.cancelTurn(session)
  await host.waitForTurnEnd(session, 2)
  assert.equal((await host.probeDialogue(session, 'Q2')).filter((line) => line === 'user: Q1').length, 1)
  assert.equal(provider.requests.length, before + 2)
})
