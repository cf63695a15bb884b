// The host's other ways of rewriting the context: automatic compaction, the tool-result pruner and image offload.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { after, test } from 'node:test'
import {
  createLoadCheckList,
  createReadCall,
  findLogPath,
  getDialogue,
  getProjectDirectory,
  IMAGE,
} from '../harness/index.ts'
import { startSharedHarness } from '../harness/shared.ts'

const retryPolicy = { mode: 'normal', maxRetries: 0 }
const patch = [{ id: 'llm-deepseek', config: { retryPolicy, maxImagesPerRequest: 1, imageOffloadCountQuantum: 1 } }]
const { home, host, provider } = await startSharedHarness({ patch })
const logsToLoad = createLoadCheckList({ after })

/** A reported input token count above the threshold of automatic compaction. */
const FULL_TOKEN_COUNT = 960_000
/** Text longer than the tail that compaction leaves unsummarized. */
const HUGE_TEXT = 'word '.repeat(150_000)
/**
 * A reply whose total token count reaches the threshold, and still leaves enough of the window for a summary request.
 */
const HUGE_REPLY = { text: HUGE_TEXT, chunkSize: 50_000, inputTokens: FULL_TOKEN_COUNT - HUGE_TEXT.length / 4 }
const OVERFLOW = { status: 400, message: "This model's maximum context length is 1000000 tokens" }

const getSummaryRequests = () => provider.auxiliaryRequests.filter(({ tools }) => tools?.length)
const getMessageTokens = async (session) => (await host.getProjections(session)).contextBreakdown.messageTokens

async function createFullSession() {
  const session = await host.createSession()
  provider.auxiliaryRequests.length = 0
  provider.queueReplies({ text: `old answer ${'and so on '.repeat(200)}` }, HUGE_REPLY)
  await host.runPrompt(session, 'Q1')
  await host.runPrompt(session, 'Q2')
  return session
}

test('a full context is compacted before the next question', async () => {
  await host.runPrompt(await createFullSession(), 'Q3')
  assert.match(JSON.stringify(getSummaryRequests()[0].messages), /old answer/)
})

test('Discard in a full context requests no summary', async () => {
  const session = await createFullSession()
  await host.runAction('discard', session, { turn: 1 })
  assert.equal(getSummaryRequests().length, 0)
})

test('Regenerate in a full context keeps the old answer out of every summary, and later compaction works', async () => {
  const session = await createFullSession()
  provider.queueReplies(HUGE_REPLY)
  await host.runAction('regenerate', session, { turn: 1, later: 'drop' })
  assert.deepEqual(getDialogue(provider.requests.at(-1)), ['user: Q1'])
  assert.deepEqual(host.readEvents(session, 'compaction/start'), [])
  provider.queueReplies(HUGE_REPLY)
  await host.runPrompt(session, 'Q2')
  await host.runPrompt(session, 'Q3')
  assert.ok(host.readEvents(session, 'compaction/summary').length > 0)
  assert.ok(getSummaryRequests().every(({ messages }) => !JSON.stringify(messages).includes('old answer')))
  logsToLoad.push(findLogPath(home, session))
})

test('a take with pruned tool results is removed completely, and restored in its pruned form', async (t) => {
  fs.writeFileSync(path.join(getProjectDirectory(home), 'long.txt'), 'a line of a long file\n'.repeat(1000))
  const session = await host.createSession()
  const tool = [createReadCall('long.txt'), createReadCall('long.txt')]
  // A context overflow prunes the tool results. The summary request then fails, so the pruned results stay in the
  // context.
  t.mock.method(provider, 'createSummary', () => '')
  provider.queueReplies({ tool }, { text: 'A1' }, OVERFLOW, { text: 'A2' })
  await host.runPrompt(session, 'Q1')
  await host.runPrompt(session, 'Q2')
  const pruned = getDialogue(provider.requests.at(-1), { details: true })
  assert.equal(host.readEvents(session, 'tool/result').filter(({ surfaceOp }) => surfaceOp.op === 'replace').length, 2)

  const before = await getMessageTokens(session)
  await host.runAction('discard', session, { turn: 1 })
  assert.ok((await getMessageTokens(session)) < before - 2000)
  await host.runAction('restore', session, { turn: 1 })
  await host.runPrompt(session, 'Q3')
  const restored = [...pruned, 'assistant: A2', 'user: Q3']
  assert.deepEqual(getDialogue(provider.requests.at(-1), { details: true }), restored)
})

test('Regenerate writes no pruned copy of the large results that it removes', async () => {
  fs.writeFileSync(path.join(getProjectDirectory(home), 'long.txt'), 'a line of a long file\n'.repeat(1000))
  const session = await host.createSession()
  provider.queueReplies(
    { tool: Array(20).fill(createReadCall('long.txt')) },
    { text: 'A1', inputTokens: FULL_TOKEN_COUNT },
  )
  await host.runPrompt(session, 'Q1')
  await host.runAction('regenerate', session, { turn: 1 })
  assert.equal(host.readEvents(session, 'tool/result').length, 20)
  await host.runPrompt(await createFullSession(), 'Q3')
  assert.ok(getSummaryRequests().length > 0, 'the token meter reports the real count again')
})

test('an offloaded image is sent again with its question', async () => {
  const session = await host.createSession()
  const getQuestionsAndImages = () =>
    getDialogue(provider.requests.at(-1)).filter((line) => /^user: (Q\d|\[image\])$/.test(line))
  await host.runPrompt(session, ['Q1', IMAGE])
  await host.runPrompt(session, ['Q2', IMAGE])
  assert.deepEqual(getQuestionsAndImages(), ['user: Q1', 'user: Q2', 'user: [image]'])
  await host.runAction('regenerate', session, { turn: 1 })
  assert.deepEqual(getQuestionsAndImages(), ['user: Q1', 'user: [image]'])
  await host.runAction('restore', session, { turn: 1 })
  await host.runPrompt(session, 'Q3')
  assert.deepEqual(getQuestionsAndImages(), ['user: Q1', 'user: Q2', 'user: [image]', 'user: Q3'])
  logsToLoad.push(findLogPath(home, session))
})

test('Regenerate that overflows the context is compacted and sent again, without the old answer', async () => {
  const session = await host.createSession()
  provider.queueReplies({ text: `A1 ${'and so on '.repeat(200)}` }, { text: 'old answer' })
  await host.runPrompt(session, 'Q1')
  await host.runPrompt(session, 'Q2')
  provider.auxiliaryRequests.length = 0
  provider.queueReplies(OVERFLOW, { text: 'A2' })
  await host.runAction('regenerate', session, { turn: 2 })
  assert.equal(getSummaryRequests().length, 1)
  assert.doesNotMatch(
    JSON.stringify([getSummaryRequests()[0].messages, provider.requests.at(-1).messages]),
    /old answer/,
  )
  assert.equal(host.readEvents(session, 'turn/end').at(-1).data.reason.kind, 'completed')
})
