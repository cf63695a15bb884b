// list, lost and show, on sessions that the real host and the bundle wrote.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { createReadCall } from '../harness/index.ts'
import { startSharedHarness } from '../harness/shared.ts'
import { runCli, runCliJson } from './support.ts'

const { home, host, provider } = await startSharedHarness()

/** Returns the paragraphs that `show` prints after the title and the session id. */
const readParagraphs = async (id) => (await runCli(['show', id], home)).stdout.trim().split('\n\n').slice(2)
const readHeadings = async (id) => (await runCli(['show', id], home)).stdout.match(/^## .*/gm)
const readEntries = async (id) =>
  (await runCliJson(['show', id], home)).flatMap(({ entries }) => entries.map(({ kind, text }) => `${kind}: ${text}`))

test('show marks each answer to a question, and prints a restored one once', async () => {
  const id = await host.createSession()
  provider.queueReplies({ text: 'first' }, { text: 'second' })
  await host.runPrompt(id, 'Q1')
  await host.runAction('regenerate', id, { turn: 1 })
  await host.runAction('restore', id, { turn: 1 })
  assert.deepEqual(await readHeadings(id), [
    '## Turn 1 (answer 1 of 2 to the question of turn 1, deepseek-flash, active)',
    '## Turn 2 (answer 2 of 2 to the question of turn 1, deepseek-flash, replaced)',
  ])
  assert.deepEqual(await readEntries(id), ['question: Q1', 'answer: first', 'question: Q1', 'answer: second'])
})

test('show marks kept text, its continuation and a discard, and lost reports none of it', async () => {
  const id = await host.createSession()
  provider.queueReplies({ text: 'half', end: 'fatal' }, { text: 'rest' })
  await host.runPrompt(id, 'Q1')
  await host.runAction('continue', id, { turn: 1 })
  await host.runAction('discard', id, { turn: 1 })
  assert.deepEqual(await readHeadings(id), [
    '## Turn 1 (discarded)',
    '## Turn 2 (continues the answer of turn 1, discarded)',
  ])
  assert.deepEqual(await readEntries(id), ['question: Q1', 'kept: half', 'answer: rest'])
  assert.deepEqual(await runCliJson(['lost', id], home), [])
})

test('text that the stock host lost is listed until the user keeps it', async () => {
  await host.setEnabled(false)
  const id = await host.createSession()
  provider.queueReplies({ text: 'short', end: 'overloaded' }, { text: '最长的一次 😀', end: 'overloaded' })
  provider.queueReplies({ text: 'tiny', end: 'fatal' })
  await host.runPrompt(id, 'Q1')
  const [lost, ...others] = await runCliJson(['lost'], home)
  assert.deepEqual([lost.session, lost.turn, lost.text, lost.ending, others], [id, 1, '最长的一次 😀', 'failed', []])
  const [listed] = await runCliJson(['list'], home)
  assert.deepEqual([listed.session, listed.turns, listed.lost, listed.health], [id, 1, 1, 'ok'])

  await host.setEnabled(true)
  await host.runAction('restore', id, { turn: 1 })
  assert.deepEqual(await runCliJson(['lost'], home), [])
  assert.deepEqual(await readEntries(id), ['question: Q1', 'kept: 最长的一次 😀'])
})

test('show prints a continued answer as one text, in its first turn', async () => {
  const id = await host.createSession()
  provider.queueReplies({ text: '```js\nconst total = pri', end: 'fatal' }, { text: 'A2' })
  await host.runPrompt(id, 'Q1')
  await host.runPrompt(id, 'Q2')
  provider.queueReplies({ text: '```js\nconst total = price\n```' })
  await host.runAction('continue', id, { turn: 1 })
  await host.waitForTurnEnd(id, 4)
  assert.deepEqual(await readParagraphs(id), [
    ...['## Turn 1 (active)', '**You**', 'Q1', '**Assistant**', '```js\nconst total = price\n```'],
    '> Continued in turn 3 (Failed: Content Exists Risk)',
    ...['## Turn 2', '**You**', 'Q2', '**Assistant**', 'A2'],
    '## Turn 3 (continues the answer of turn 1, active)',
    '> The text that it added is shown with that of turn 1.',
  ])
  const [first, , third] = await runCliJson(['show', id], home)
  assert.deepEqual(
    [first.entries[1].text, third.entries[0].text],
    ['```js\nconst total = pri', '```js\nconst total = price\n```'],
  )
})

test('show does not join across a tool call, and closes a code block that was left open', async () => {
  const id = await host.createSession()
  provider.queueReplies(
    { text: 'Reading', tool: createReadCall('a.txt') },
    { status: 400 },
    { text: '~~~~\ncut', end: 'max_tokens' },
  )
  await host.runPrompt(id, 'Q1')
  await host.runAction('continue', id, { turn: 1 })
  const paragraphs = await readParagraphs(id)
  assert.ok(paragraphs.includes('Reading'))
  assert.deepEqual(paragraphs.slice(-3), ['**Assistant**', '~~~~\ncut\n~~~~', '> Cut off at the output limit'])
})
