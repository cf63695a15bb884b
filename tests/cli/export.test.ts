// The CLI on the ZIP archive from the host's /export command.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { test } from 'node:test'
import { createTempDirectory, encodeFrame, findLogPath, getProjectDirectory } from '../harness/index.ts'
import { startSharedHarness } from '../harness/shared.ts'
import { runCli, runCliJson, writeLogFile } from './support.ts'

const { home, host, provider } = await startSharedHarness({ stock: true })

async function exportSession(sessionId) {
  const url = `${host.origin}/api/session.export?sessionId=${sessionId}&includeDescendants=true`
  const response = await fetch(url, { headers: { cookie: host.cookie } })
  assert.equal(response.status, 200)
  return writeLogFile(createTempDirectory(), `dsh-session-${sessionId}.zip`, Buffer.from(await response.arrayBuffer()))
}

test('an export gives the same output as its session, and an attached .jsonl file is not parsed as a log', async () => {
  const session = await host.createSession()
  provider.queueReplies({ text: 'A1 你好' }, { text: 'lost text', end: 'fatal' })
  await host.runPrompt(session, ['Q1', await host.uploadFile(session, 'data.jsonl', '{"not":"a log"}\n')])
  await host.runPrompt(session, 'Q2')
  const zip = await exportSession(session)
  assert.ok(fs.readFileSync(zip).includes('data.jsonl'))
  for (const command of ['show', 'context', 'lost']) {
    const expected = await runCli([command, session], home)
    assert.match(expected.stdout, /A1 你好|lost text/)
    assert.deepEqual(await runCli([command, zip]), expected, command)
    assert.deepEqual(await runCli([command, path.dirname(zip)]), expected, command)
  }
})

test('a format 0 log is skipped with advice to export it, and the export is readable', async () => {
  const sibling = await host.createSession()
  await host.runPrompt(sibling, 'Q1')
  const header = {
    type: 'session',
    version: 0,
    id: 'old',
    createdAt: 1,
    cwd: getProjectDirectory(home),
    delegationDepth: 0,
  }
  const question = {
    id: 'q',
    role: 'user',
    content: [{ type: 'text', text: 'An old question' }],
    source: { kind: 'user' },
  }
  const events = [
    { type: 'turn/start', data: { turn: 1 } },
    { type: 'step/start', data: { turn: 1, step: 1 } },
    { type: 'user/message', data: question, surfaceOp: 'append' },
    { type: 'step/end', data: { turn: 1, step: 1 } },
    { type: 'turn/end', data: { turn: 1, reason: { kind: 'completed' } } },
  ].map((event, seq) => ({ ...event, seq, time: 1 }))
  writeLogFile(path.join(findLogPath(home, sibling), '../../old'), 'session.jsonl.zstd', [
    encodeFrame([header]),
    encodeFrame(events),
  ])
  const { stdout, stderr } = await runCli(['lost', 'old'], home)
  assert.match(stdout, /No log was read/)
  assert.match(stderr, /format 0; .* type \/export/)
  const [turn] = await runCliJson(['show', await exportSession('old')])
  assert.equal(turn.entries[0].text, 'An old question')
})
