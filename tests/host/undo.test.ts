// Undo and Redo at any depth: the request, the workspace and the host's state, across restarts.
import assert from 'node:assert/strict'
import { after, test } from 'node:test'
import {
  createWriteCall,
  FAULT_INJECTOR,
  getDialogue,
  isPlanModeRequest,
  startHarness,
  waitForIdle,
  waitForStreamedText,
} from '../harness/index.ts'
import { createBashCall, Project } from './files-support.ts'
import { APPROVER, createToolReply } from './state-support.ts'
import { createSessionWithTurns, parseDialogue, queueStalledReply } from './support.ts'

const harness = await startHarness({ after }, { plugins: [APPROVER, FAULT_INJECTOR] })
const { host, provider } = harness

const createTodoReply = (content) => createToolReply('todo_write', { todos: [{ content, status: 'pending' }] })

/** The request is that of a question in a fork, which leaves the session unchanged. */
async function readState(project) {
  await waitForIdle(host, project.session)
  const { todos, plan } = await host.getProjections(project.session)
  await host.runPrompt(await host.forkSession(project.session), 'Q?')
  const request = provider.requests.at(-1)
  return {
    dialogue: getDialogue(request, { details: true }).filter((line) => /^(user|assistant): /.test(line)),
    isPlanning: [plan.active, isPlanModeRequest(request)],
    todos,
    files: project.readTree(),
  }
}

test('N Undos give the starting request, files and state, and N Redos the final ones, across restarts', async () => {
  const project = await Project.create(harness, { original: 'original' })
  const { session } = project
  await host.runCommand(session, '/plan')
  await project.runTake(createTodoReply('first'))
  async function ask(...replies) {
    provider.queueReplies(...replies)
    await host.runPrompt(session, 'Question')
  }
  function runAction(route, fields, ...steps) {
    if (steps.length > 0) project.queueSteps(...steps)
    return project.runAction(route, fields)
  }
  const approval = createToolReply('exit_plan_mode', { plan: '# Plan' })
  const operations = [
    ['question', () => project.runTake(approval, createWriteCall('a', 'one'), createTodoReply('second'))],
    ['question', () => ask({ tool: createBashCall('mv original moved') }, { text: 'Half', end: 'fatal' })],
    ['continue', () => runAction('continue', { turn: 3 }, createWriteCall('b', 'two'), createTodoReply('third'))],
    ['revise', () => runAction('revise', { turn: 3, text: 'Edited' })],
    ['edit', () => runAction('regenerate', { turn: 2, text: 'Other' }, createWriteCall('c', 'three'))],
    ['restore', () => runAction('restore', { turn: 2 })],
    ['discard', () => runAction('discard', { turn: 2, files: 'keep' })],
    ['rewind', () => runAction('discard', { turn: 1, later: 'drop' })],
    ['question', () => project.runTake(createBashCall('printf four > a'))],
  ] as const

  const states = [await readState(project)]
  const ids = []
  for (const [, runOperation] of operations) {
    ids.push(host.getLastEndedTurn(session) + 1)
    await runOperation()
    states.push(await readState(project))
  }
  assert.deepEqual(new Set(states.map(({ isPlanning }) => `${isPlanning}`)), new Set(['true,true', 'false,false']))

  async function assertStep(route, index, expected) {
    const { operation } = await host.runAction(route, session, { operation: ids[index] })
    assert.deepEqual([operation.id, operation.kind], [ids[index], operations[index][0]])
    assert.deepEqual(await readState(project), expected, `${route} of operation ${index}`)
    if (index === 4) await host.restart()
  }
  for (const index of [...ids.keys()].reverse()) await assertStep('undo', index, states[index])
  for (const index of ids.keys()) await assertStep('redo', index, states[index + 1])
  assert.equal((await host.callRoute('redo', { sessionId: session })).code, 'nothing-to-do')
  assert.deepEqual(provider.rejectionReasons, [])
})

test('undoing every question gives an empty conversation, with the time and the runtime context once', async () => {
  const listInjected = ({ messages }) =>
    JSON.stringify(messages)
      .match(/Time sampled|Current runtime context/g)
      .sort()
  const sessionId = await createSessionWithTurns(harness, 2)
  const expected = listInjected(provider.requests.at(-2))
  await host.runAction('undo', sessionId)
  await host.runAction('undo', sessionId)
  assert.equal((await host.callRoute('undo', { sessionId })).code, 'nothing-to-do')
  assert.deepEqual(await host.probeDialogue(sessionId, 'Q?'), parseDialogue('Q?'))
  assert.deepEqual(listInjected(provider.requests.at(-1)), expected)
})

test('an Undo or Redo of another operation than the expected one is rejected, and a question ends Redo', async () => {
  const sessionId = await createSessionWithTurns(harness, 2)
  const callRoute = (route, fields = {}) => host.callRoute(route, { sessionId, ...fields })
  const second = { id: 2, kind: 'question', turn: 2 }
  assert.deepEqual((await callRoute('inspect', { action: 'undo' })).operation, second)
  assert.equal((await callRoute('undo', { operation: 1 })).code, 'changed')
  await host.runAction('undo', sessionId, { operation: 2 })
  assert.deepEqual((await callRoute('inspect', { action: 'redo' })).operation, second)
  assert.equal((await callRoute('redo', { operation: 1 })).code, 'changed')

  assert.deepEqual(await host.probeDialogue(sessionId, 'Q3'), parseDialogue('Q1 A1 Q3'))
  assert.equal((await callRoute('redo')).code, 'nothing-to-do')
  await host.runAction('restore', sessionId, { turn: 2, later: 'drop' })
  assert.deepEqual(await host.probeDialogue(sessionId, 'Q4'), parseDialogue('Q1 A1 Q2 A2 Q4'))
})

test('Undo with `stop` rewinds the running question, and Redo returns its text', async () => {
  const sessionId = await createSessionWithTurns(harness, 1)
  const streaming = queueStalledReply(provider, { text: 'Half' })
  await host.sendPrompt(sessionId, 'Q2')
  await streaming
  await waitForStreamedText(host, 'Half')
  assert.equal((await host.callRoute('undo', { sessionId, stop: true })).operation.id, 2)
  await waitForIdle(host, sessionId)
  assert.deepEqual(await host.probeDialogue(await host.forkSession(sessionId), 'Q?'), parseDialogue('Q1 A1 Q?'))
  await host.runAction('redo', sessionId)
  assert.deepEqual(await host.probeDialogue(sessionId, 'Q?'), parseDialogue('Q1 A1 Q2 Half Q?'))
})
