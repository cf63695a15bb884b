import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { installBundle, uninstallBundle, waitForStreamedText, waitUntil } from '../harness/index.ts'

/**
 * Converts `words` such as 'Q1 A1 Q2' to a dialogue. Words that start with Q are user lines, others assistant lines.
 */
export const parseDialogue = (words) =>
  words.split(' ').map((word) => `${word[0] === 'Q' ? 'user' : 'assistant'}: ${word}`)

/** Creates a session with `turnCount` turns: Q1 answered by A1, Q2 by A2, and so on. */
export async function createSessionWithTurns({ host, provider }, turnCount) {
  const session = await host.createSession()
  for (let turn = 1; turn <= turnCount; turn++) {
    provider.queueReplies({ text: `A${turn}` })
    await host.runPrompt(session, `Q${turn}`)
  }
  return session
}

/** Creates a session with one turn, Q1, answered by `replies`. */
export async function createAnsweredSession({ host, provider }, ...replies) {
  const session = await host.createSession()
  provider.queueReplies(...replies)
  await host.runPrompt(session, 'Q1')
  return session
}

export const repeatWord = (word) => `${word} `.repeat(4000).trim()

/** Truncates each of `lines` after its role and first word. */
export const truncateToFirstWord = (lines) => lines.map((line) => /^\w+: \w*/.exec(line)[0])

/** Creates a session large enough to compact: Q1 is answered by a repeated A1, and Q2 by a repeated OLD. */
export async function createCompactableSession(harness) {
  const session = await createAnsweredSession(harness, { text: repeatWord('A1'), chunkSize: 1000 })
  harness.provider.queueReplies({ text: repeatWord('OLD'), chunkSize: 1000 })
  await harness.host.runPrompt(session, 'Q2')
  return session
}

/**
 * Compacts a session whose first answer is a repeated A1. Asserts that neither the summary request nor the next request
 * contains `word`.
 */
export async function assertCompactionExcludes({ host, provider }, session, word) {
  assert.equal((await host.runCommand(session, '/compact')).kind, 'success')
  const summaryInput = JSON.stringify(provider.auxiliaryRequests.at(-1).messages)
  assert.deepEqual([summaryInput.includes('A1 A1'), summaryInput.includes(word)], [true, false])
  assert.ok(!(await host.probeDialogue(session, 'Q3')).join().includes(word))
  assert.deepEqual(provider.rejectionReasons, [])
}

/** Queues `reply` with a stream that never ends. Resolves after its last delta is sent. */
export function queueStalledReply(provider, reply) {
  return new Promise((onSent) => provider.queueReplies({ ...reply, end: 'stall', onSent }))
}

/**
 * Creates a session whose first attempt fails after the text `failed`, and whose retry is cancelled after streaming
 * `retry`. It needs the fault injector.
 */
export async function createSessionStoppedInRetry({ host, provider }, { failed, retry }) {
  const session = await host.createSession()
  provider.queueReplies({ text: failed, end: 'overloaded' })
  const streaming = queueStalledReply(provider, { ...retry, deltaDelayMs: 100 })
  await host.sendPrompt(session, 'Q1')
  await streaming
  if (retry.text) await waitForStreamedText(host, retry.text)
  await host.cancelTurn(session)
  await host.waitForTurnEnd(session, 1)
  return session
}

export const getView = async (host, session) => (await host.getProjections(session)).retake

export const waitForEvent = (host, session, type) => waitUntil(() => host.readEvents(session, type).length > 0, type)

/** Waits for the generated title, which is requested and logged asynchronously, after the fallback title. */
export const waitForGeneratedTitle = (host, session) =>
  waitUntil(() => host.readEvents(session, 'session/title').length === 2, 'the generated title')

export const getJournalDirectory = (home) => path.join(home, 'retake/journal')

export function listJournals(home) {
  const directory = getJournalDirectory(home)
  return fs.existsSync(directory) ? fs.readdirSync(directory).map((name) => path.join(directory, name)) : []
}

export const waitForJournalText = (home, text) =>
  waitUntil(
    () => listJournals(home).some((file) => fs.readFileSync(file, 'utf8').includes(text)),
    `${text} in the journal`,
  )

/** Creates a session that is streaming `text` after `earlierReplies`, and waits until `text` is in the journal. */
export async function createStreamingSession({ home, host, provider }, text, ...earlierReplies) {
  const session = await host.createSession()
  provider.queueReplies(...earlierReplies)
  void queueStalledReply(provider, { reasoning: 'secret', text, chunkSize: 1000 })
  await host.sendPrompt(session, 'Q1')
  await waitForJournalText(home, text)
  return session
}

/** Starts an "Only this turn" Regenerate that stalls after `text`. Returns the session and its expected dialogue. */
export async function startRegenerateInPlace(harness, text) {
  const sessionId = await createSessionWithTurns(harness, 2)
  void queueStalledReply(harness.provider, { text })
  await harness.host.callRoute('regenerate', { sessionId, turn: 1 })
  await waitForJournalText(harness.home, text)
  return [sessionId, parseDialogue(`Q1 ${text} Q2 A2`)]
}

/** Waits until no journal remains. A journal is deleted asynchronously, after its `turn/end` event is on disk. */
export const waitForJournalDeletion = (home) =>
  waitUntil(() => listJournals(home).length === 0, 'the journals to be deleted')

/**
 * For each `[session, dialogue]`, runs one more prompt and asserts its request. Then appends that turn to `dialogue`.
 */
export async function assertNextRequests({ host, provider }, sessions) {
  for (const entry of sessions) {
    const [session, expected] = entry
    provider.queueReplies({ text: 'ok' })
    assert.deepEqual(await host.probeDialogue(session, 'Q?'), [...expected, ...parseDialogue('Q?')])
    entry[1] = [...expected, ...parseDialogue('Q? ok')]
  }
  assert.deepEqual(provider.rejectionReasons, [])
}

/** Reverts changes to the installed bundle of a shared harness. The host stays stopped until the next test starts. */
export async function reinstallBundle({ home, host }) {
  await host.stop()
  installBundle(home)
}

export async function restartWithoutBundle({ home, host }) {
  await host.stop()
  uninstallBundle(home)
  await host.restart()
}

/** Runs {@link assertNextRequests} now, after a restart, and after an uninstall. */
export async function assertDialoguesPersist(harness, ...sessions) {
  await assertNextRequests(harness, sessions)
  await harness.host.restart()
  await assertNextRequests(harness, sessions)
  await restartWithoutBundle(harness)
  await assertNextRequests(harness, sessions)
}
