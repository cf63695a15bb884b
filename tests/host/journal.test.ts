// The journal of a stream: its content, when it is deleted, and which host may recover it.
import assert from 'node:assert/strict'
import { createHash } from 'node:crypto'
import fs from 'node:fs'
import path from 'node:path'
import { test } from 'node:test'
import {
  FAULT_INJECTOR,
  findLogPath,
  getDialogue,
  sleep,
  startHost,
  waitForStreamedText,
  waitUntil,
} from '../harness/index.ts'
import { startSharedHarness } from '../harness/shared.ts'
import {
  createStreamingSession,
  getJournalDirectory,
  listJournals,
  parseDialogue,
  waitForJournalDeletion,
} from './support.ts'

const WRITE_INTERVAL_MS = 100
const WRITE_FAILURE = /the journal can't be written/

const harness = await startSharedHarness({ plugins: [FAULT_INJECTOR] })
const { home, host, provider } = harness

test('the journal is private, contains only visible text, and is deleted when the turn ends', async () => {
  const session = await createStreamingSession(harness, 'seen')
  const [file] = listJournals(home)
  assert.equal(fs.statSync(file).mode & 0o777, 0o600)
  assert.equal(fs.statSync(getJournalDirectory(home)).mode & 0o777, 0o700)
  const lines = fs.readFileSync(file, 'utf8').trim().split('\n').map(JSON.parse)
  const header = { v: 1, sessionId: session, log: findLogPath(home, session), turn: 1, step: 1 }
  assert.deepEqual(lines, [header, [1, 1, 'seen']])
  await host.cancelTurn(session)
  await waitForJournalDeletion(home)
})

test('a journal write failure does not affect the turn, and is logged once', async () => {
  async function assertTextIsKept(session, onSent) {
    provider.queueReplies({ text: 'slowly', end: 'fatal', onSent })
    await host.runPrompt(session, 'Q1')
    assert.deepEqual(await host.probeDialogue(session, 'Q2'), parseDialogue('Q1 slowly Q2'))
  }

  // Permissions do not apply to root, so replace the directory with a regular file.
  fs.rmSync(path.join(home, 'retake'), { recursive: true, force: true })
  fs.writeFileSync(path.join(home, 'retake'), '')
  await assertTextIsKept(await host.createSession(), () =>
    waitUntil(() => WRITE_FAILURE.test(host.getOutput()), 'the write failure to be logged'),
  )
  fs.rmSync(path.join(home, 'retake'))

  if (fs.existsSync('/dev/full')) {
    const session = await host.createSession()
    const prefix = createHash('sha256').update(session).digest('hex').slice(0, 32)
    fs.mkdirSync(getJournalDirectory(home), { recursive: true })
    fs.symlinkSync('/dev/full', path.join(getJournalDirectory(home), `${prefix}-1-1.jsonl`))
    // A second failure is not logged, so wait for the write timer, which the first delta starts.
    await assertTextIsKept(session, () => waitForStreamedText(host, 'slowly').then(() => sleep(3 * WRITE_INTERVAL_MS)))
    await waitForJournalDeletion(home) // proves that the journal used the symlink's path
  }
  assert.equal(host.getOutput().split(WRITE_FAILURE).length - 1, 1)
})

test('recovery is idempotent if the host is killed repeatedly before the journal is deleted', async () => {
  const session = await createStreamingSession(harness, 'seen')
  const [file] = listJournals(home)
  const journal = fs.readFileSync(file)
  for (const shouldResume of [false, true, false]) {
    await host.kill()
    fs.writeFileSync(file, journal)
    await host.restart()
    if (shouldResume) await host.callRoute('context', { sessionId: session })
  }
  assert.deepEqual(await host.probeDialogue(session, 'Q2'), parseDialogue('Q1 seen Q2'))
  await waitForJournalDeletion(home)
})

test('a second host ignores a journal that is in use, and recovers it after the first host is killed', async (t) => {
  const [plain, queued] = [await createStreamingSession(harness, 'seen'), await createStreamingSession(harness, 'also')]
  await host.sendPrompt(queued, 'Q2')
  await waitUntil(() => host.readEvents(queued, 'agent/inbox/spliced').length === 3, 'the queued question')
  const secondHost = await startHost(home, provider)
  t.after(() => secondHost.kill())
  assert.equal(listJournals(home).length, 2)
  assert.equal((await secondHost.callRoute('discard', { sessionId: plain, turn: 1 })).code, 'busy')

  await host.kill()
  const probeSecondHost = async (session, prompt, lastTurn) => {
    const requestOffset = provider.requests.length
    await secondHost.sendPrompt(session, prompt)
    await secondHost.waitForTurnEnd(session, lastTurn)
    return getDialogue(provider.requests[requestOffset])
  }
  assert.deepEqual(await probeSecondHost(plain, 'Q2', 3), parseDialogue('Q1 seen Q2'))
  assert.deepEqual(await probeSecondHost(queued, 'Q3', 4), parseDialogue('Q1 also Q2'))
  await waitForJournalDeletion(home)
})
