import assert from 'node:assert/strict'
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import fs from 'node:fs'
import path from 'node:path'
import { createInterface } from 'node:readline'
import { test } from 'node:test'
import {
  createHome,
  DSH,
  getDialogue,
  getHostEnv,
  getProjectDirectory,
  installBundle,
  MODELS,
  runDsh,
  startProvider,
  waitUntil,
  writePatch,
} from '../harness/index.ts'
import { listJournals, parseDialogue, queueStalledReply, waitForJournalText } from './support.ts'

const FAILING_REPLY = { text: 'half', end: 'fatal', chunkSize: 1, deltaDelayMs: 50 }

async function setUpProfile(t, profile, route) {
  const [home, provider] = [createHome({ stock: true }), await startProvider()]
  t.after(provider.close)
  installBundle(home, profile)
  const args = ['--profile', profile, '--patch', writePatch(home, provider, { route }, profile)]
  return { home, provider, args, env: getHostEnv(home, provider) }
}

test('the headless profile keeps the text of a failure and of a crash', async (t) => {
  const { home, provider, args, env } = await setUpProfile(t, 'headless', 'deepseek')
  provider.queueReplies(FAILING_REPLY)
  await assert.rejects(runDsh(home, [...args, 'Q1'], env), { code: 1 })
  assert.deepEqual(listJournals(home), [])
  const [project] = fs.readdirSync(path.join(home, 'sessions'))
  const resumeArgs = [...args, '--session-id', ...fs.readdirSync(path.join(home, 'sessions', project))]

  void queueStalledReply(provider, { text: 'seen' })
  const killed = runDsh(home, [...resumeArgs, 'Q2'], env)
  await waitForJournalText(home, 'seen')
  killed.child.kill('SIGKILL')
  await assert.rejects(killed)
  await runDsh(home, [...resumeArgs, 'Q3'], env)
  assert.deepEqual(getDialogue(provider.requests.at(-1)), parseDialogue('Q1 half Q2 seen Q3'))
})

test('the SDK profile keeps the text of a failure', async (t) => {
  const { home, provider, args, env } = await setUpProfile(t, 'sdk', 'openai')
  const child = spawn(DSH, args, { cwd: getProjectDirectory(home), env, stdio: ['pipe', 'pipe', 'ignore'] })
  t.after(() => child.kill('SIGKILL') && once(child, 'exit'))
  const replies = []
  createInterface(child.stdout).on('line', (line) => replies.push(JSON.parse(line)))
  let callCount = 0
  async function callRpc(method, params) {
    const id = ++callCount
    child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id, method, params })}\n`)
    return (await waitUntil(() => replies.find((reply) => reply.id === id), method)).error
  }

  assert.equal(await callRpc('initialize', { cwd: getProjectDirectory(home), ...MODELS.openai }), undefined)
  provider.queueReplies(FAILING_REPLY)
  for (const text of ['Q1', 'Q2']) {
    await callRpc('session/prompt', { sessionId: 'sdk', contentBlocks: [{ type: 'text', text }] })
    await callRpc('session/wait', { sessionId: 'sdk' })
  }
  assert.deepEqual(getDialogue(provider.requests.at(-1)), parseDialogue('Q1 half Q2'))
})
