// Host plugins that add messages to a turn, or fold its events, must not treat our turns and copied events as new work.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { test } from 'node:test'
import { getDialogue, getProjectDirectory, MODELS } from '../harness/index.ts'
import { startSharedHarness } from '../harness/shared.ts'
import { waitForGeneratedTitle } from '../host/support.ts'

const timedQuestions = { id: 'timed-questions', name: '@deepseek-ai/dsh-tool-ask-user', config: { mode: 'timed' } }
const { home, host, provider } = await startSharedHarness({ patch: [{ insert: [timedQuestions] }] })

/** Counts the occurrences of `text` in the last request's messages. */
const countOccurrences = (text) => JSON.stringify(provider.requests.at(-1).messages).split(text).length - 1

async function createTwoTurnSession(request = {}) {
  const session = await host.createSession(request)
  await host.runPrompt(session, 'Q1')
  await host.runPrompt(session, 'Q2')
  return session
}

test('Discard and restore request no title, and add nothing to the token totals', async () => {
  const session = await createTwoTurnSession()
  await waitForGeneratedTitle(host, session)
  const getState = async () => {
    const { title, tokenUsage } = await host.getProjections(session)
    return { title, tokenUsage, requests: provider.requests.length + provider.auxiliaryRequests.length }
  }
  const before = await getState()
  await host.runAction('discard', session, { turn: 1 })
  await host.runAction('restore', session, { turn: 1 })
  assert.deepEqual(await getState(), before)
})

test('an invoked skill is sent once after Regenerate or restore, and not at all after Discard', async (t) => {
  const file = path.join(getProjectDirectory(home), '.agents/skills/haiku/SKILL.md')
  fs.mkdirSync(path.dirname(file), { recursive: true })
  t.after(() => fs.rmSync(path.dirname(file), { recursive: true }))
  fs.writeFileSync(file, '---\nname: haiku\ndescription: Writes short poems\n---\nCount the syllables.\n')
  const session = await host.createSession()
  await host.runPrompt(session, '/haiku about rain')
  await host.runAction('regenerate', session, { turn: 1 })
  assert.deepEqual([countOccurrences('Count the syllables'), countOccurrences('Writes short poems')], [1, 1])
  await host.runAction('restore', session, { turn: 1 })
  await host.runPrompt(session, 'Q2')
  assert.equal(countOccurrences('Count the syllables'), 1)
  await host.runAction('discard', session, { turn: 1 })
  await host.runPrompt(session, 'Q3')
  assert.deepEqual([countOccurrences('Count the syllables'), countOccurrences('Writes short poems')], [0, 1])
})

test('plan mode enabled just before a Discard gives the same request as with no Discard', async () => {
  const [controlSession, discardSession] = [await host.createSession(), await createTwoTurnSession()]
  await host.runPrompt(controlSession, 'Q1')
  const probePlanMode = async (session, runBeforePrompt) => {
    await host.runCommand(session, '/plan')
    await runBeforePrompt?.()
    const lines = await host.probeDialogue(session, 'Q3')
    return [
      lines.filter((line) => line.startsWith('user: ')),
      /You are in plan mode/.test(JSON.stringify(provider.requests.at(-1))),
    ]
  }
  const expected = await probePlanMode(controlSession)
  assert.equal(expected[1], true)
  assert.deepEqual(
    await probePlanMode(discardSession, () => host.runAction('discard', discardSession, { turn: 2 })),
    expected,
  )
})

test('a model selected just before a Discard receives one model change notice', async (t) => {
  const session = await createTwoTurnSession()
  await host.selectModel(session, MODELS.openai)
  t.after(() => host.selectModel(session, MODELS.deepseek)) // a choice also becomes the default
  await host.runAction('discard', session, { turn: 2 })
  await host.runPrompt(session, 'Q3')
  assert.equal(provider.requests.at(-1).model, MODELS.openai.model)
  assert.equal(countOccurrences('model changed'), 1)
})

test('a take with tool calls is restored for another route than the one that answered it', async (t) => {
  const session = await host.createSession()
  provider.queueReplies({ reasoning: 'hmm', tool: { name: 'schedule_list', input: {} } }, { text: 'A1' })
  await host.runPrompt(session, 'Q1')
  await host.selectModel(session, MODELS.openai)
  t.after(() => host.selectModel(session, MODELS.deepseek))
  await host.runAction('regenerate', session, { turn: 1 })
  await host.runAction('restore', session, { turn: 1 })
  const lines = await host.probeDialogue(session, 'Q2')
  assert.deepEqual(provider.rejectionReasons, [])
  assert.deepEqual(lines.slice(-4), ['assistant: [tool_use]', 'user: [tool_result]', 'assistant: A1', 'user: Q2'])
})

test('restoring a take with an open user question does not duplicate the question', async () => {
  const session = await host.createSession({ agentPreset: 'minimal' })
  const input = { questions: [{ id: 'colour', question: 'Which colour?' }], timeout: 1 }
  provider.queueReplies({ tool: { name: 'ask_user_question', input } }, { text: 'A1' })
  await host.runPrompt(session, 'Q1')
  const countOpenQuestions = async () => (await host.getProjections(session)).userQuestions.active.length
  assert.equal(await countOpenQuestions(), 1)
  await host.runAction('discard', session, { turn: 1 })
  await host.runAction('restore', session, { turn: 1 })
  assert.equal(await countOpenQuestions(), 1)
})

test('an archived session rejects every action, and is unchanged after unarchiving', async () => {
  const session = await createTwoTurnSession()
  await host.callRpc('workspace/archiveSession', { request: { sessionId: session } })
  const lastTurn = host.getLastEndedTurn(session)
  for (const route of ['discard', 'regenerate']) {
    assert.equal((await host.callRoute(route, { sessionId: session, turn: 2 })).ok, false, route)
  }
  await host.callRpc('workspace/unarchiveSession', { request: { sessionId: session } })
  const before = getDialogue(provider.requests.at(-1))
  assert.deepEqual((await host.probeDialogue(session, 'Q3')).slice(0, -2), before)
  assert.equal(host.getLastEndedTurn(session), lastTurn + 1)
})
