// Subagents and jobs belong to the take that started them.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { after, test } from 'node:test'
import {
  createLoadCheckList,
  createWriteCall,
  FAULT_INJECTOR,
  findLogPath,
  getDialogue,
  getProjectDirectory,
  IS_HOST_0_2_1,
  waitForIdle,
  waitUntil,
} from '../harness/index.ts'
import { startSharedHarness } from '../harness/shared.ts'
import { createBlockedReply, createToolReply, getRequestText } from './state-support.ts'
import { getView, parseDialogue } from './support.ts'

const { home, host, provider } = await startSharedHarness({ plugins: [FAULT_INJECTOR] })
const logsToLoad = createLoadCheckList({ after })

const isChild = (request) =>
  getDialogue(request).some((line) => /^user: (Agent \S+ sent a message:\s*)?TASK/.test(line))

function getInheritedLines(request) {
  const lines = getDialogue(request)
  return lines.slice(
    0,
    lines.findIndex((line) => /^user: (TASK|Agent \S+ sent a message)/.test(line)),
  )
}

/** The order of parent and child requests is nondeterministic, so each has its own reply queue. */
function scriptReplies(parent, child = []) {
  provider.setFallbackReply((request) => (isChild(request) ? child : parent).shift() ?? { text: 'unscripted' })
}

const createSubagentReply = (tool = 'subagent') => createToolReply(tool, { description: 'The helper', prompt: 'TASK' })
const createJobReply = (command) => createToolReply('bash', { command, description: 'A job', run_in_background: true })
const resolveProjectPath = (name) => path.join(getProjectDirectory(home), name)

function waitForReport(session) {
  const isReport = ({ data }) => data.inserted.some(({ source }) => source.kind === 'subagent-settled')
  return waitUntil(() => host.readEvents(session, 'agent/inbox/spliced').some(isReport), 'the report')
}

test('Discard stops a running subagent, which writes no more and never reports', async () => {
  const session = await host.createSession()
  const child = createBlockedReply({ tool: createWriteCall('late.txt') })
  scriptReplies([createSubagentReply(), { text: 'A1' }], [child.reply])
  await host.runPrompt(session, 'Q1')
  await child.sent
  const { state } = await host.callRoute('inspect', { sessionId: session, turn: 1, action: 'discard' })
  assert.deepEqual(state, { reminders: [], running: ['The helper'] })

  const requestCount = provider.requests.length
  await host.runAction('discard', session, { turn: 1 })
  child.release()
  await waitForIdle(host, session)
  const [{ data }] = host.readEvents(session, 'subagent/catalog')
  assert.equal(host.readEvents(data.childId, 'turn/end')[0].data.reason.kind, 'aborted')
  assert.equal(provider.requests.length, requestCount)
  assert.equal(host.getLastEndedTurn(session), 2)
  assert.deepEqual(await host.probeDialogue(session, 'Q2'), parseDialogue('Q2'))
  assert.equal(fs.existsSync(resolveProjectPath('late.txt')), false)
})

test('Regenerate stops the job of its take, and no other', async () => {
  const session = await host.createSession()
  scriptReplies([
    createJobReply('sleep 600'),
    { text: 'A1' },
    createJobReply('sleep 601'),
    { text: 'A2' },
    { text: 'A2b' },
  ])
  await host.runPrompt(session, 'Q1')
  await host.runPrompt(session, 'Q2')
  await host.runAction('regenerate', session, { turn: 2 })
  await waitForIdle(host, session)
  const listSettledJobs = () =>
    host.readEvents(session, 'job/settled').map(({ data }) => `${data.label}: ${data.status}`)
  assert.deepEqual(listSettledJobs(), ['sleep 601: killed'])
  assert.deepEqual((await host.probeDialogue(session, 'Q3')).slice(-3), parseDialogue('Q2 A2b Q3'))
  await host.runAction('discard', session, { turn: 1 })
  await waitUntil(() => listSettledJobs().length === 2, 'the first job to end')
})

test('a subagent report within the turn is removed with its take', async () => {
  const session = await host.createSession()
  const waiting = createBlockedReply(createToolReply('get_goal'))
  scriptReplies([createSubagentReply(), waiting.reply, { text: 'A1' }], [{ text: 'REPORT' }])
  await host.sendPrompt(session, 'Q1')
  await waitForReport(session)
  waiting.release()
  await host.waitForTurnEnd(session, 1)
  assert.match(getRequestText(provider.requests.at(-1)), /REPORT/)
  await host.runAction('regenerate', session, { turn: 1 })
  assert.deepEqual(getDialogue(provider.requests.at(-1)), parseDialogue('Q1'))
})

test('an unread report is removed with its failed turn, whether or not a later turn has consumed it', async () => {
  for (const asksAgain of [false, true]) {
    const session = await host.createSession()
    const failing = createBlockedReply({ text: 'Half', end: 'fatal' })
    const child = createBlockedReply({ text: 'REPORT' })
    scriptReplies([createSubagentReply(), failing.reply], [child.reply])
    await host.sendPrompt(session, 'Q1')
    await failing.sent
    child.release()
    await waitForReport(session)
    failing.release()
    await host.waitForTurnEnd(session, 1)
    if (asksAgain) assert.match((await host.probeDialogue(session, 'Q2')).join(), /REPORT/)
    await host.runAction('regenerate', session, { turn: 1, later: 'drop' })
    assert.deepEqual(getDialogue(provider.requests.at(-1)), parseDialogue('Q1'))
  }
})

test('turns triggered by a subagent and a job belong to the take of the question', async () => {
  const session = await host.createSession()
  const child = createBlockedReply({ text: 'REPORT' })
  const job = createJobReply('until [ -e go ]; do sleep 0.05; done')
  scriptReplies(
    [createSubagentReply(), job, { text: 'Waiting' }, { text: 'Half' }, { text: 'Final' }, { text: 'A1b' }],
    [child.reply],
  )
  await host.runPrompt(session, 'Q1')
  await host.runTurn(session, child.release)
  await host.runTurn(session, () => fs.writeFileSync(resolveProjectPath('go'), ''))
  assert.deepEqual((await getView(host, session)).threads[1].takes[0].turns, [1, 2, 3])
  const before = getDialogue(provider.requests.at(-1))

  await host.runAction('regenerate', session, { turn: 3 })
  assert.deepEqual(getDialogue(provider.requests.at(-1)), parseDialogue('Q1'))
  await host.runAction('restore', session, { turn: 1 })
  assert.deepEqual(await host.probeDialogue(session, 'Q2'), [...before, ...parseDialogue('Final Q2')])
})

test('a turn triggered after a later question keeps its position, and is removed and restored with its take', async () => {
  const session = await host.createSession()
  const child = createBlockedReply({ text: 'REPORT' })
  scriptReplies(
    [createSubagentReply(), { text: 'Waiting' }, { text: 'A2' }, { text: 'Final' }, { text: 'A1b' }],
    [child.reply],
  )
  await host.runPrompt(session, 'Q1')
  await host.runPrompt(session, 'Q2')
  await host.runTurn(session, child.release)
  const before = getDialogue(provider.requests.at(-1))

  await host.runAction('regenerate', session, { turn: 1, later: 'keep' })
  await waitForIdle(host, session)
  assert.deepEqual(await host.probeDialogue(session, 'Q3'), parseDialogue('Q1 A1b Q2 A2 Q3'))
  await host.runAction('restore', session, { turn: 1, later: 'keep' })
  assert.deepEqual((await host.probeDialogue(session, 'Q4')).slice(0, before.length + 2), [
    ...before,
    ...parseDialogue('Final Q3'),
  ])
})

for (const later of ['drop', 'keep']) {
  test(`a forked subagent of the new take inherits the path before it, with later: ${later}`, async () => {
    const session = await host.createSession()
    const child = createBlockedReply({ text: 'REPORT' })
    scriptReplies(
      [{ text: 'A1' }, { text: 'SECRET' }, { text: 'A3' }, createSubagentReply('subagent_fork')],
      [child.reply],
    )
    for (const question of ['Q1', 'Q2', 'Q3']) await host.runPrompt(session, question)
    await host.runAction('regenerate', session, { turn: 2, text: 'Q2b', later })
    await child.sent
    assert.deepEqual(getInheritedLines(provider.requests.findLast(isChild)), parseDialogue('Q1 A1'))
    await waitForIdle(host, session)
    await host.runTurn(session, child.release)
    assert.deepEqual(provider.rejectionReasons, [])
    assert.doesNotMatch(host.getOutput(), /dsh-retake:/)

    const [{ data }] = host.readEvents(session, 'subagent/catalog')
    logsToLoad.push(findLogPath(home, data.childId))
  })
}

test('a fork in a later step of "Only this turn" never gets the later turns', async () => {
  const session = await host.createSession()
  const child = createBlockedReply({ text: 'REPORT' })
  scriptReplies(
    [{ text: 'SECRET' }, { text: 'A2' }, createToolReply('get_goal'), createSubagentReply('subagent_fork')],
    [child.reply],
  )
  for (const question of ['Q1', 'Q2']) await host.runPrompt(session, question)
  await host.runAction('regenerate', session, { turn: 1, later: 'keep' })
  await child.sent
  const ownTurn = ['user: Q1', 'assistant: [tool_use]', 'user: [tool_result]']
  assert.deepEqual(getInheritedLines(provider.requests.findLast(isChild)), IS_HOST_0_2_1 ? [] : ownTurn)
  await waitForIdle(host, session)
  await host.runTurn(session, child.release)
  logsToLoad.push(findLogPath(home, host.readEvents(session, 'subagent/catalog')[0].data.childId))
})

test("an action in a branch leaves the parent's subagent running", async () => {
  const session = await host.createSession()
  const child = createBlockedReply({ text: 'REPORT' })
  scriptReplies([createSubagentReply(), { text: 'A1' }], [child.reply])
  await host.runPrompt(session, 'Q1')
  await child.sent
  const branch = await host.forkSession(session)
  assert.equal((await host.callRoute('inspect', { sessionId: branch, turn: 1, action: 'discard' })).state, undefined)
  await host.runAction('discard', branch, { turn: 1 })
  await host.runTurn(session, child.release)
  assert.match(getRequestText(provider.requests.at(-1)), /REPORT/)
  assert.doesNotMatch(host.getOutput(), /dsh-retake:/)
})
