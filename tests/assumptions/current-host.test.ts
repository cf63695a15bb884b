// Features of the host that 0.2.1 lacks.
import assert from 'node:assert/strict'
import { randomUUID } from 'node:crypto'
import fs from 'node:fs'
import path from 'node:path'
import { describe, test } from 'node:test'
import {
  createReadCall,
  createTempDirectory,
  FAULT_INJECTOR,
  getDialogue,
  ScriptScope,
  skipOnHost021,
  startHarness,
  waitForIdle,
  waitUntil,
} from '../harness/index.ts'
import { isolateTests } from '../harness/shared.ts'
import { createToolReply, getProjection } from '../host/state-support.ts'
import {
  assertDialoguesPersist,
  createAnsweredSession,
  createStreamingSession,
  getView,
  listJournals,
  parseDialogue,
  reinstallBundle,
  restartWithoutBundle,
} from '../host/support.ts'

const INSTRUCTION = 'user: Continue exactly where you left off, in the same language, without repeating anything.'

/** A plugin that requests a retry if the answer is "draft", and throws if it is "throw". */
const REVIEWER_PLUGIN = `export function apply(ctx) {
  let text = ''
  ctx.on('agent/assistant-stream', ({ frame }) => {
    if (frame.chunk?.type === 'text-delta') text = frame.chunk.text
  })
  ctx.on('agent/request-finish', async (_, next) => {
    const said = text
    text = ''
    if (said === 'throw') throw new Error('the reviewer threw')
    return said === 'draft' ? { kind: 'retry' } : next()
  })
}`

/** A plugin that exposes `deleteSession`, which has no HTTP route and rejects an open session. */
const DELETE_SESSION_PLUGIN = `export const inject = ['connection', 'workspaceRegistry']
export function apply(ctx) {
  const fetch = async (request) =>
    Response.json({ deleted: await ctx.workspaceRegistry.deleteSession((await request.json()).sessionId) })
  ctx.connection.fetch.register({ path: '/api/delete-session', methods: ['POST'], requestBody: 'buffered', fetch })
}`

const TODO_REMINDER = {
  id: 'tool-todo',
  disabled: false,
  config: { allowParallelInProgress: true, reminder: { enabled: true, intervalSteps: 3 } },
}

describe(
  'on one host',
  skipOnHost021('Continue button, retry decision for a finished attempt or session deletion'),
  () => {
    const scope = new ScriptScope()
    let harness
    let host
    let provider
    test.before(async () => {
      harness = await startHarness(scope, {
        maxRetries: 0,
        plugins: [FAULT_INJECTOR, REVIEWER_PLUGIN, DELETE_SESSION_PLUGIN],
        patch: [TODO_REMINDER],
      })
      ;({ host, provider } = harness)
    })
    test.after(() => scope.disposeAsync())
    isolateTests(() => harness)

    const createContinueRequest = (sessionId) => ({ requestId: randomUUID(), sessionId, mode: 'queue', content: [] })
    const pressContinue = (session) =>
      host.runTurn(session, () => host.callRpc('session/prompt', { request: createContinueRequest(session) }))

    test("the host's Continue continues from kept text, within the take that failed", async () => {
      const session = await createAnsweredSession(
        harness,
        { text: 'Half', end: 'overloaded' },
        { text: 'Rest' },
        { text: 'A1b' },
      )
      await pressContinue(session)
      assert.deepEqual(getDialogue(provider.requests.at(-1)), [...parseDialogue('Q1 Half'), INSTRUCTION])
      assert.deepEqual((await getView(host, session)).threads[1].takes[0].turns, [1, 2])
      await host.runAction('regenerate', session, { turn: 2 })
      assert.deepEqual(getDialogue(provider.requests.at(-1)), parseDialogue('Q1'))
      await host.runAction('restore', session, { turn: 1 })
      assert.deepEqual(await host.probeDialogue(session, 'Q2'), [
        ...parseDialogue('Q1 Half'),
        INSTRUCTION,
        ...parseDialogue('Rest Q2'),
      ])
      assert.deepEqual(provider.rejectionReasons, [])
    })

    test("with no kept text, the host's Continue sends the stock request, and joins the take", async () => {
      const session = await createAnsweredSession(harness, { status: 503 }, { text: 'A1' })
      await pressContinue(session)
      assert.deepEqual(getDialogue(provider.requests.at(-1)), parseDialogue('Q1'))
      await host.runAction('discard', session, { turn: 1 })
      assert.deepEqual(await host.probeDialogue(session, 'Q2'), parseDialogue('Q2'))
      await host.runAction('restore', session, { turn: 1 })
      assert.deepEqual((await host.probeDialogue(session, 'Q3')).slice(0, 3), parseDialogue('Q1 A1 Q2'))
      assert.deepEqual(provider.rejectionReasons, [])
    })

    test('an answer that a plugin discards and requests again is not kept', async () => {
      const session = await createAnsweredSession(harness, { text: 'draft' }, { text: 'A1' })
      assert.deepEqual(await host.probeDialogue(session, 'Q2'), parseDialogue('Q1 A1 Q2'))
    })

    test('an answer is kept if a plugin throws after it', async () => {
      assert.deepEqual(
        await host.probeDialogue(await createAnsweredSession(harness, { text: 'throw' }), 'Q2'),
        parseDialogue('Q1 throw Q2'),
      )
    })

    test('state set by a run_code program is reverted and restored with its take', async () => {
      const session = await host.createSession({ agentPreset: 'ptc' })
      const code = `await tools.todo_write({ todos: [{ content: 'Sweep', status: 'pending' }] })
      await tools.create_goal({ objective: 'Tidy' })`
      provider.queueReplies(createToolReply('run_code', { code, description: 'Plan the work' }), { status: 401 })
      await host.runPrompt(session, 'Q1')
      const getState = async () => {
        const { todos, goal } = await host.getProjections(session)
        return [todos?.[0].content, goal?.goal.objective]
      }
      assert.deepEqual(await getState(), ['Sweep', 'Tidy'])
      await host.runAction('discard', session, { turn: 1 })
      assert.deepEqual(await getState(), [undefined, undefined])
      await host.runAction('restore', session, { turn: 1 })
      assert.deepEqual(await getState(), ['Sweep', 'Tidy'])
    })

    test('the to-do reminder excludes the list of a removed take', async () => {
      const steps = Array.from({ length: 3 }, (_, index) => ({ tool: createReadCall(`missing-${index}`) }))
      const createTodoReply = (content) => createToolReply('todo_write', { todos: [{ content, status: 'pending' }] })
      const session = await createAnsweredSession(harness, createTodoReply('Kept item'), { text: 'A1' })
      provider.queueReplies(createTodoReply('Discarded item'), { text: 'A2' }, ...steps, { text: 'A2b' })
      await host.runPrompt(session, 'Q2')
      await host.runAction('regenerate', session, { turn: 2 })
      assert.match(JSON.stringify(provider.requests.at(-1)), /Current todo list:.{1,20}Kept item/)
      assert.doesNotMatch(JSON.stringify(provider.requests.at(-1)), /Discarded item/)
    })

    test('a session whose text was recovered can be deleted, and leaves no journal', async () => {
      const sessionId = await createStreamingSession(harness, 'seen')
      await host.kill()
      await host.restart()
      assert.deepEqual(await host.postJson('/api/delete-session', { sessionId }), { deleted: [sessionId] })
      assert.deepEqual(listJournals(harness.home), [])
      assert.equal((await host.callRoute('context', { sessionId })).code, 'not-found')
      assert.doesNotMatch(host.getOutput(), /dsh-retake:/)
    })

    test("after an uninstall, a turn with kept text still has the host's Continue", async (t) => {
      t.after(() => reinstallBundle(harness))
      const session = await createAnsweredSession(harness, { text: 'Half', end: 'overloaded' })
      await restartWithoutBundle(harness)
      await host.resumeSession(session)
      assert.equal(
        await getProjection(host, session, 'conversationContinuation'),
        host.readEvents(session, 'turn/end')[0].seq,
      )
    })
  },
)

test(
  "the host's auto-resume goes on from journalled text, within its take",
  skipOnHost021('auto-resume'),
  async (t) => {
    const config = { unsettledPolicy: 'resume' }
    const autoResume = { id: 'auto-resume', name: '@deepseek-ai/dsh-session-auto-resume', config }
    const harness = await startHarness(t, { plugins: [FAULT_INJECTOR], patch: [{ insert: [autoResume] }] })
    const { host, provider } = harness
    const session = await createStreamingSession(harness, 'Half', createToolReply('get_goal'))
    await host.kill()
    provider.queueReplies({ text: 'Rest' })
    await host.restart()
    await waitUntil(() => provider.requests.length === 3, 'the resumed request')
    await waitForIdle(host, session)
    assert.ok(getDialogue(provider.requests.at(-1)).includes('assistant: Half'))
    await host.runAction('regenerate', session, { turn: 1 })
    assert.deepEqual(getDialogue(provider.requests.at(-1)), parseDialogue('Q1'))
  },
)

test(
  'on the SQLite store, text is kept and recovered, and a take returns',
  skipOnHost021('SQLite store'),
  async (t) => {
    const sqlite = {
      id: 'sqlite',
      name: '@deepseek-ai/dsh-session-persistence-sqlite',
      config: { root: createTempDirectory() },
    }
    const patch = [{ id: 'session-persistence-jsonl', disabled: true }, { insert: [sqlite] }]
    const harness = await startHarness(t, { plugins: [FAULT_INJECTOR], patch })
    const { home, host, provider } = harness
    // SQLite has no log file to poll, so wait for the agent to be idle instead.
    host.runTurn = async (session, trigger) => {
      const result = await trigger()
      await waitForIdle(host, session)
      return result
    }
    host.readEvents = () => []

    const failed = await createAnsweredSession(harness, { text: 'Half', end: 'fatal' }, { text: 'A1b' })
    await host.runAction('regenerate', failed, { turn: 1 })
    assert.deepEqual(getDialogue(provider.requests.at(-1)), parseDialogue('Q1'))
    const killed = await createStreamingSession(harness, 'seen')
    await host.kill()
    await host.restart()
    await host.runAction('restore', failed, { turn: 1 })
    assert.equal(fs.existsSync(path.join(home, 'sessions')), false)
    await assertDialoguesPersist(harness, [failed, parseDialogue('Q1 Half')], [killed, parseDialogue('Q1 seen')])
  },
)
