// The CLI with a running host: the session lock, the projection cache, and stray files that break the host.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { test } from 'node:test'
import { encodeFrame, findLogPath, getProjectionCachePath, readLog, waitUntil } from '../harness/index.ts'
import { startSharedHarness } from '../harness/shared.ts'
import { waitForGeneratedTitle } from '../host/support.ts'
import { encodeFrames, renumberEvents, runCli, runCliJson, writeLogFile } from './support.ts'

const { home, host, provider } = await startSharedHarness({ stock: true })

async function createStoredSession() {
  const id = await host.createSession()
  await host.runPrompt(id, 'Q1')
  return { id, file: findLogPath(home, id) }
}

test('a session can be read while its answer streams, and is not modified', async () => {
  const { id, file } = await createStoredSession()
  await new Promise((onSent) => {
    provider.queueReplies({ text: 'so far', end: 'stall', onSent })
    host.sendPrompt(id, 'Q2')
  })
  await waitUntil(() => host.readEvents(id, 'step/start').length === 2, 'the step to be on disk')
  const names = fs.readdirSync(path.dirname(file))
  for (const command of ['list', 'lost', 'show', 'context', 'check', 'repair']) {
    assert.equal((await runCli([command, id], home)).status, 0, command)
  }
  assert.deepEqual(
    (await runCliJson(['show', id], home)).map(({ open }) => open),
    [false, true],
  )
  assert.deepEqual(fs.readdirSync(path.dirname(file)), names)
  await host.cancelTurn(id)
  await host.waitForTurnEnd(id, 2)
  assert.deepEqual((await host.probeDialogue(id, 'Q3')).slice(-3), ['user: Q2', 'assistant: so far', 'user: Q3'])
})

test('repair fails while the host has the session open, and succeeds after the host is killed', async () => {
  const { id, file } = await createStoredSession()
  await waitForGeneratedTitle(host, id)
  fs.appendFileSync(file, Buffer.alloc(64))
  const damaged = fs.readFileSync(file)
  const refused = await runCli(['repair', '--write', id], home)
  assert.equal(refused.status, 2)
  assert.match(refused.stderr, /a running DSH has this session open/)
  assert.deepEqual(fs.readFileSync(file), damaged)
  assert.deepEqual(fs.readdirSync(path.dirname(file)).sort(), ['session.lock', 'session.v4.jsonl.zstd'])

  await host.kill()
  assert.equal((await runCli(['repair', '--write', id], home)).status, 0)
  await host.restart()
  assert.equal((await host.probeDialogue(id, 'Q2')).length, 3)
})

test('a repair invalidates the projection cache', async () => {
  const [{ id, file }, other] = [await createStoredSession(), await createStoredSession()]
  await host.runPrompt(id, 'Q2')
  await host.stop()
  const cachePaths = [id, other.id].map((sessionId) => getProjectionCachePath(home, sessionId))
  assert.deepEqual(cachePaths.map(fs.existsSync), [true, true])
  const log = readLog(file)
  // The repair reinserts the missing row, so the event count matches the cache while the title differs.
  log.findLast(({ type }) => type === 'session/title').data.title = 'From the log'
  log.splice(
    log.findIndex(({ type }) => type === 'step/end'),
    1,
  )
  writeLogFile(path.dirname(file), path.basename(file), encodeFrames(renumberEvents(log)))

  assert.equal((await runCli(['repair', '--write', id], home)).status, 0)
  assert.deepEqual(cachePaths.map(fs.existsSync), [false, true])
  await host.restart()
  assert.equal((await host.getProjections(id)).title, 'From the log')
})

/** Each case has the expected problem `code`, and file paths relative to a session directory. */
const STRAY_FILES = {
  'a log in a project directory': { code: 'stray-file', relativePaths: ['../notes.jsonl'] },
  'a decompressed copy beside a log': { code: 'stray-file', relativePaths: ['session.v4.jsonl'] },
  'a copied session directory': { code: 'misplaced', relativePaths: ['../copy/session.v4.jsonl.zstd'] },
  'a backup, and logs of other names': {
    relativePaths: ['session.v4.jsonl.zstd.bak', 'export.jsonl', '../../export.jsonl'],
  },
}

test('check reports exactly the stray files that disable the host', async () => {
  const { file } = await createStoredSession()
  await host.stop()
  for (const [name, { code, relativePaths }] of Object.entries(STRAY_FILES)) {
    const strays = relativePaths.map((relativePath) =>
      writeLogFile(path.dirname(file), relativePath, encodeFrame(readLog(file).slice(0, 1))),
    )
    const found = (await runCliJson(['check'], home)).flatMap(({ path, problems }) =>
      problems.map(({ code }) => [code, path]),
    )
    assert.deepEqual(found, code ? strays.map((stray) => [code, stray]) : [], name)
    const isHostUsable = await host
      .restart()
      .then(() => createStoredSession())
      .then(
        () => true,
        () => false,
      )
    assert.equal(isHostUsable, !code, name)
    await host.stop()
    for (const stray of strays) fs.rmSync(stray)
  }
})
