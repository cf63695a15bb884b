// Plan mode, to-dos, the goal, the working directory, read marks and the title are reverted and restored with their
// take.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { test } from 'node:test'
import {
  armFault,
  createReadCall,
  createReminderCall,
  createWriteCall,
  DIRECTORY_TOOL,
  disarmFault,
  FAULT_INJECTOR,
  getDialogue,
  getProjectDirectory,
  IMAGE,
  isPlanModeRequest,
  MODELS,
  READ_BEFORE_WRITE,
  uninstallBundle,
  waitForIdle,
  waitUntil,
} from '../harness/index.ts'
import { startSharedHarness } from '../harness/shared.ts'
import {
  APPROVER,
  createAnimalTitle,
  createRetitledSession,
  createToolReply,
  getLastToolResult,
  getProjection,
  getRequestText,
} from './state-support.ts'
import { createAnsweredSession, parseDialogue, queueStalledReply, reinstallBundle } from './support.ts'

const STOP_HOOK = new URL('../harness/plugins/stop-hook.js', import.meta.url)
const timedQuestions = { id: 'timed-questions', name: '@deepseek-ai/dsh-tool-ask-user', config: { mode: 'timed' } }
const harness = await startSharedHarness({
  plugins: [APPROVER, STOP_HOOK, FAULT_INJECTOR, DIRECTORY_TOOL],
  patch: [READ_BEFORE_WRITE, { insert: [timedQuestions] }],
})
const { home, host, provider } = harness

const resolveProjectPath = (name) => path.join(getProjectDirectory(home), name)
const approvalReply = createToolReply('exit_plan_mode', { plan: '# The plan' })
const isPlanning = async (session) => (await getProjection(host, session, 'plan')).active

async function createPlanningSession(...replies) {
  const session = await host.createSession()
  await host.runCommand(session, '/plan')
  provider.queueReplies(approvalReply, ...replies)
  return session
}

test('regenerating an approved plan reenters plan mode, and restoring the take restores the approval', async () => {
  const session = await createPlanningSession({ text: 'Done' })
  await host.runPrompt(session, 'Q1')
  assert.equal(isPlanModeRequest(provider.requests.at(-1)), false)
  const first = provider.requests.at(-2)

  await host.runAction('regenerate', session, { turn: 1 })
  assert.equal(isPlanModeRequest(provider.requests.at(-1)), true)
  assert.deepEqual(getDialogue(provider.requests.at(-1)), getDialogue(first))
  assert.deepEqual(provider.requests.at(-1).system, first.system)
  await host.runAction('restore', session, { turn: 1 })
  assert.equal(await isPlanning(session), false)
  await host.runAction('undo', session)
  assert.equal(await isPlanning(session), true)
})

test('an approval stopped before the host logged it does not end plan mode for the next take', async () => {
  const session = await createPlanningSession()
  await armFault(host, session, 'stop', { at: 'tool/result' })
  await host.runPrompt(session, 'Q1')
  await host.runAction('regenerate', session, { turn: 1 })
  assert.equal(isPlanModeRequest(provider.requests.at(-1)), true)
  assert.equal(await isPlanning(session), true)
})

test('a mode that the user selected later takes precedence over that of the take', async () => {
  const session = await createPlanningSession({ text: 'Done' })
  await host.runPrompt(session, 'Q1')
  await host.runAction('discard', session, { turn: 1 })
  await host.runCommand(session, '/plan off')
  await host.runCommand(session, '/plan')
  await host.runAction('restore', session, { turn: 1 })
  assert.equal(await isPlanning(session), true)
})

test('a Regenerate stopped before its request does not change the mode', async () => {
  const session = await createPlanningSession({ text: 'Done' })
  await host.runPrompt(session, 'Q1')
  await armFault(host, session, 'stop', { at: 'after agent/pre-step' })
  await host.runTurn(session, () => host.callRoute('regenerate', { sessionId: session, turn: 1 }))
  assert.equal(await disarmFault(host), 'after agent/pre-step')
  await waitForIdle(host, session)
  assert.equal(await isPlanning(session), false)
})

test('the working directory is reverted for the new take, and restored with the old one', async () => {
  fs.mkdirSync(resolveProjectPath('deeper'))
  const session = await createAnsweredSession(harness, createToolReply('change_directory', { path: 'deeper' }), {
    text: 'A1',
  })
  await host.runAction('regenerate', session, { turn: 1 })
  assert.doesNotMatch(JSON.stringify(provider.requests.at(-1).messages), /deeper/)
  assert.equal(await getProjection(host, session, 'workingDirectory'), getProjectDirectory(home))
  await host.runAction('restore', session, { turn: 1 })
  assert.equal(await getProjection(host, session, 'workingDirectory'), resolveProjectPath('deeper'))
})

test('a file that only the replaced take read counts as unread until that take is restored', async () => {
  fs.writeFileSync(resolveProjectPath('notes.txt'), 'mine')
  const edit = createToolReply('edit', { file_path: 'notes.txt', old_string: 'mine', new_string: 'yours' })
  const session = await createAnsweredSession(harness, { tool: createReadCall('notes.txt') }, { text: 'A1' })
  provider.queueReplies({ tool: createWriteCall('notes.txt') }, edit, { text: 'Refused' })
  await host.runAction('regenerate', session, { turn: 1 })
  assert.equal(getRequestText(provider.requests.at(-1)).match(/has not been read/g).length, 2)
  assert.equal(fs.readFileSync(resolveProjectPath('notes.txt'), 'utf8'), 'mine')

  await host.runAction('restore', session, { turn: 1 })
  provider.queueReplies(edit, { text: 'Edited' })
  await host.runPrompt(session, 'Q2')
  assert.equal(fs.readFileSync(resolveProjectPath('notes.txt'), 'utf8'), 'yours')
})

test('a file read on the path stays writable, unless it has changed since that read', async () => {
  for (const name of ['same.txt', 'changed.txt']) fs.writeFileSync(resolveProjectPath(name), 'first')
  const readCalls = [createReadCall('same.txt'), createReadCall('changed.txt')]
  const session = await createAnsweredSession(harness, { tool: readCalls }, { text: 'A1' })
  fs.writeFileSync(resolveProjectPath('changed.txt'), 'the user wrote this')
  provider.queueReplies({ tool: readCalls }, { text: 'A2' })
  await host.runPrompt(session, 'Q2')
  provider.queueReplies(
    { tool: [createWriteCall('same.txt', 'new'), createWriteCall('changed.txt', 'new')] },
    { text: 'A2' },
  )
  await host.runAction('regenerate', session, { turn: 2 })
  assert.equal(fs.readFileSync(resolveProjectPath('same.txt'), 'utf8'), 'new')
  assert.equal(fs.readFileSync(resolveProjectPath('changed.txt'), 'utf8'), 'the user wrote this')
})

test('the to-do panel shows the list of the path', async () => {
  const todos = [{ content: 'Sweep', status: 'in_progress' }]
  const session = await createAnsweredSession(harness, { text: 'A1' })
  provider.queueReplies(createToolReply('todo_write', { todos }), { text: 'A2' })
  await host.runPrompt(session, 'Q2')
  await host.runAction('discard', session, { turn: 1 })
  assert.deepEqual(await getProjection(host, session, 'todos'), todos)
  await host.runAction('regenerate', session, { turn: 2 })
  assert.equal(await getProjection(host, session, 'todos'), null)
  await host.runAction('restore', session, { turn: 2 })
  assert.deepEqual(await getProjection(host, session, 'todos'), todos)
})

const getGoalSummary = async (session) => {
  const goal = (await getProjection(host, session, 'goal'))?.goal
  return goal && `${goal.objective}: ${goal.phase}`
}

test('a goal and its rounds are removed with the take that set it, and it is restored paused', async () => {
  const session = await host.createSession()
  provider.queueReplies(createToolReply('create_goal', { objective: 'Old goal' }), { text: 'Set' })
  const round = queueStalledReply(provider, { text: 'Round one' })
  await host.sendPrompt(session, 'Q1')
  await round
  await host.cancelTurn(session)
  await waitForIdle(host, session)

  provider.queueReplies(createToolReply('create_goal', { objective: 'New goal' }), { status: 400 })
  await host.runAction('regenerate', session, { turn: 1, text: 'Q1b' })
  await waitForIdle(host, session)
  assert.doesNotMatch(getRequestText(provider.requests.at(-1)), /Old goal|Round one/)
  assert.equal(await getGoalSummary(session), 'New goal: active')

  const requestCount = provider.requests.length
  await host.runAction('restore', session, { turn: 1 })
  await waitForIdle(host, session)
  assert.equal(await getGoalSummary(session), 'Old goal: paused')
  assert.equal(provider.requests.length, requestCount)
})

test("discarding the round that completed the user's goal removes its messages and reopens the goal", async () => {
  const session = await host.createSession()
  provider.queueReplies({ text: 'Round one' })
  provider.setFallbackReply(() => {
    const { id, revision } = host.readEvents(session, 'goal/change')[0].data.goal
    provider.setFallbackReply(() => ({ text: 'All done' }))
    return createToolReply('update_goal', { goal_id: id, revision, action: 'complete' })
  })
  await host.runCommand(session, '/goal Tidy up')
  await host.waitForTurnEnd(session, 2)
  assert.match(getRequestText(provider.requests.at(-1)), /<goal_complete>/)

  await host.runAction('discard', session, { turn: 2 })
  assert.equal(await getGoalSummary(session), 'Tidy up: paused')
  const lines = (await host.probeDialogue(session, 'Q')).map((line) => line.split('\n')[0])
  assert.deepEqual(lines, ['user: <goal_round>', 'assistant: Round one', 'user: Q'])
  await host.runAction('restore', session, { turn: 2 })
  assert.equal(await getGoalSummary(session), 'Tidy up: complete')
})

for (const [name, failingReplies] of [
  ['Continue', [{ text: 'Half', end: 'fatal' }]],
  ['Resume', [createToolReply('get_goal'), { status: 400 }]],
]) {
  test(`the model can set a goal in a ${name}`, async () => {
    const session = await createAnsweredSession(harness, ...failingReplies)
    provider.queueReplies(createToolReply('create_goal', { objective: 'Finish' }), { status: 400 })
    await host.runAction('continue', session, { turn: 1 })
    assert.match(getLastToolResult(provider), /"objective":"Finish"/)
    assert.deepEqual(provider.rejectionReasons, [])
  })
}

test('an automatic title follows the first question, and the title that the user set does not', async (t) => {
  t.mock.method(provider, 'createTitle', createAnimalTitle)
  const session = await createRetitledSession(host)

  const auxiliaryCount = provider.auxiliaryRequests.length
  await host.runAction('regenerate', session, { turn: 2 })
  await host.runAction('restore', session, { turn: 1 })
  assert.equal(await getProjection(host, session, 'title'), 'About cats')
  await host.callRpc('session/rename', { request: { sessionId: session, title: 'Mine' } })
  await host.runAction('regenerate', session, { turn: 1, text: 'Tell me of mice' })
  assert.equal(await getProjection(host, session, 'title'), 'Mine')
  assert.equal(provider.auxiliaryRequests.length, auxiliaryCount)
})

test('a blocking Stop hook causes no request during a Discard', async () => {
  const session = await createAnsweredSession(harness, { text: 'A1' })
  await host.runPrompt(session, 'Never stop')
  assert.equal(getDialogue(provider.requests.at(-1)).at(-1), 'user: Go on')
  const requestCount = provider.requests.length
  await host.runAction('discard', session, { turn: 1 })
  await waitForIdle(host, session)
  assert.equal(provider.requests.length, requestCount)
})

test('a reminder persists when its take is removed, and inspect lists it', async () => {
  const createReminderReply = (title) => ({ tool: createReminderCall(title, 3600) })
  const session = await createAnsweredSession(harness, createReminderReply('Stretch'), { text: 'A1' })
  provider.queueReplies(createReminderReply('Drink'), createToolReply('schedule_list'), { text: 'A2' })
  await host.runPrompt(session, 'Q2')
  const { state } = await host.callRoute('inspect', { sessionId: session, turn: 2, action: 'discard' })
  assert.deepEqual(state, { reminders: ['Drink'], running: [] })
  await host.runAction('discard', session, { turn: 2 })
  provider.queueReplies(createToolReply('schedule_list'), { text: 'A3' })
  await host.runPrompt(session, 'Q3')
  assert.match(getLastToolResult(provider), /Drink/)
})

test('an open user question closes when its take is removed, and reopens once when it is restored', async () => {
  const session = await host.createSession({ agentPreset: 'minimal' })
  const input = { questions: [{ id: 'colour', question: 'Which colour?' }], timeout: 1 }
  provider.queueReplies(createToolReply('ask_user_question', input), { text: 'A1' })
  await host.runPrompt(session, 'Q1')
  const countOpenQuestions = async () => (await getProjection(host, session, 'userQuestions')).active.length
  assert.equal(await countOpenQuestions(), 1)
  await host.runAction('discard', session, { turn: 1 })
  assert.equal(await countOpenQuestions(), 0)
  assert.deepEqual(await host.probeDialogue(session, 'Q2'), parseDialogue('Q2'))
  await host.runAction('restore', session, { turn: 1 })
  assert.equal(await countOpenQuestions(), 1)
})

test('only the sessions that the new text mentions are sent, once each', async () => {
  const createMention = async (label, secret) => {
    const id = await createAnsweredSession(harness, { text: secret })
    return `@[${label}](dsh-session:${Buffer.from(JSON.stringify(id)).toString('base64url')})`
  }
  const [one, two, three] = [
    await createMention('One', 'apple'),
    await createMention('One more', 'pear'),
    await createMention('X', 'fig'),
  ]
  const session = await host.createSession()
  const getSentSecrets = () => getRequestText(provider.requests.at(-1)).match(/apple|pear|fig/g) ?? []
  await host.runPrompt(session, `Compare ${one} with ${two}`)
  await host.runAction('regenerate', session, { turn: 1 })
  assert.deepEqual(getSentSecrets(), ['apple', 'pear'])
  await host.runAction('regenerate', session, { turn: 2, text: 'Only @One more, please' })
  assert.deepEqual(getSentSecrets(), ['pear'])
  assert.equal(getDialogue(provider.requests.at(-1))[0], 'user: Only @One more, please')
  await host.runAction('regenerate', session, { turn: 3, text: `@One more and ${three}` })
  assert.deepEqual(getSentSecrets(), ['pear', 'fig'])
  await host.runAction('regenerate', session, { turn: 4, text: 'Nothing' })
  assert.deepEqual(getDialogue(provider.requests.at(-1)), ['user: Nothing'])
})

test('Regenerate rejects a question with an image if the model does not accept images', async (t) => {
  const session = await host.createSession()
  await host.selectModel(session, MODELS.openai)
  t.after(() => host.selectModel(session, MODELS.deepseek))
  await host.runPrompt(session, ['Q1', IMAGE])
  await host.selectModel(session, { ...MODELS.deepseek, model: 'deepseek-v4-pro' })
  await assert.rejects(host.sendPrompt(session, ['Q2', IMAGE]), /does not support image/)
  await waitForIdle(host, session)
  const events = host.readEvents(session).length
  assert.equal((await host.callRoute('regenerate', { sessionId: session, turn: 1 })).code, 'no-images')
  await waitForIdle(host, session)
  assert.equal(host.readEvents(session).length, events)
  await host.runAction('regenerate', session, { turn: 1, attachments: [] })
  assert.deepEqual(getDialogue(provider.requests.at(-1))[0], 'user: Q1')
})

test('a file that was read before the plugin was enabled counts as unread too', async () => {
  fs.writeFileSync(resolveProjectPath('early.txt'), 'mine')
  await host.setEnabled(false)
  const session = await createAnsweredSession(harness, { tool: createReadCall('early.txt') }, { text: 'A1' })
  await host.setEnabled(true)
  await waitUntil(() => getProjection(host, session, 'retake'), 'the plugin')
  provider.queueReplies({ tool: createWriteCall('early.txt') }, { text: 'Refused' })
  await host.runAction('regenerate', session, { turn: 1 })
  assert.equal(fs.readFileSync(resolveProjectPath('early.txt'), 'utf8'), 'mine')
})

test('the stock host derives the same state from the log', async (t) => {
  const todos = [{ content: 'Sweep', status: 'pending' }]
  const toolReplies = [createToolReply('change_directory', { path: '..' }), createToolReply('todo_write', { todos })]
  const session = await createPlanningSession(...toolReplies, createToolReply('create_goal', { objective: 'Tidy' }), {
    status: 400,
  })
  await host.runPrompt(session, 'Q1')
  await host.runAction('regenerate', session, { turn: 1, text: 'Q1b' })
  await host.runAction('restore', session, { turn: 1 })
  const getState = async () => {
    const { plan, todos, workingDirectory } = await host.getProjections(session)
    return { planning: plan.active, todos, workingDirectory, goal: await getGoalSummary(session) }
  }
  const expected = { planning: false, todos, workingDirectory: home, goal: 'Tidy: paused' }
  assert.deepEqual(await getState(), expected)
  assert.doesNotMatch(host.getOutput(), /dsh-retake:/)

  t.after(() => reinstallBundle(harness))
  await host.stop()
  uninstallBundle(home)
  fs.rmSync(path.join(home, 'storages/session_projcache'), { recursive: true })
  await host.restart()
  await host.resumeSession(session)
  assert.deepEqual(await getState(), expected)
})
