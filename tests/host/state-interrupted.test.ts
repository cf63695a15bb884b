// The host's state after an interrupted action. It must match the resulting path.
import assert from 'node:assert/strict'
import { after, test } from 'node:test'
import {
  armFault,
  disarmFault,
  FAULT_INJECTOR,
  getDialogue,
  rewriteLog,
  startHarness,
  waitForIdle,
} from '../harness/index.ts'
import { describeStages } from './stages.ts'
import { APPROVER, createAnimalTitle, createRetitledSession, createToolReply, getProjection } from './state-support.ts'
import { createAnsweredSession } from './support.ts'

const harness = await startHarness({ after }, { plugins: [APPROVER, FAULT_INJECTOR] })
const { home, host, provider } = harness

const createTodoList = (content: string) => [{ content, status: 'pending' }]
const createTodoReply = (content: string) => createToolReply('todo_write', { todos: createTodoList(content) })
const isPlanning = async (session) => (await getProjection(host, session, 'plan')).active

async function createApprovedPlanSession() {
  const session = await host.createSession()
  await host.runCommand(session, '/plan')
  provider.queueReplies(createToolReply('exit_plan_mode', { plan: '# The plan' }), { text: 'A1' })
  await host.runPrompt(session, 'Q1')
  return session
}

async function reopenSession(sessionId: string) {
  await host.callRoute('context', { sessionId })
  await waitForIdle(host, sessionId)
}

function truncateAfterPathRecord(sessionId: string) {
  const isPath = ({ type }) => type === 'plugin:dsh-retake/path'
  rewriteLog(home, sessionId, (events) => events.slice(0, events.findLastIndex(isPath) + 1))
}

test('an action stopped before it commits keeps the to-do list', async () => {
  const session = await createAnsweredSession(harness, createTodoReply('First'), { text: 'A1' })
  await armFault(host, session, 'stop', { at: 'after agent/pre-step' })
  assert.equal((await host.callRoute('regenerate', { sessionId: session, turn: 1 })).code, 'busy')
  await disarmFault(host)
  await waitForIdle(host, session)
  assert.deepEqual(await getProjection(host, session, 'todos'), createTodoList('First'))
})

const STAGES = { live() {}, killed: () => host.kill(), restarted: () => host.restart() }

describeStages(STAGES, {
  'a Discard whose log is truncated after its path record reverts the plan approval': {
    async live() {
      const session = await createApprovedPlanSession()
      await host.runAction('discard', session, { turn: 1 })
      return session
    },
    killed: truncateAfterPathRecord,
    async restarted(session) {
      await reopenSession(session)
      await host.runPrompt(session, 'Q2')
      assert.ok(!getDialogue(provider.requests.at(-1)).includes('assistant: A1'))
      assert.equal(await isPlanning(session), true)
    },
  },

  'an Undo whose log is truncated after its path record restores the title': {
    async live() {
      provider.createTitle = createAnimalTitle
      const session = await createRetitledSession(host)
      await host.runAction('undo', session)
      return session
    },
    killed: truncateAfterPathRecord,
    async restarted(session) {
      await reopenSession(session)
      assert.equal(await getProjection(host, session, 'title'), 'About cats')
    },
  },

  // Listed last, because its `live` step kills the host.
  'a Regenerate killed before it commits keeps the plan approved': {
    async live() {
      const session = await createApprovedPlanSession()
      await armFault(host, session, 'kill', { at: 'after agent/pre-step' })
      await assert.rejects(host.callRoute('regenerate', { sessionId: session, turn: 1 }))
      return session
    },
    async restarted(session) {
      await reopenSession(session)
      assert.ok((await host.probeDialogue(session, 'Q2')).includes('assistant: A1'))
      assert.equal(await isPlanning(session), false)
    },
  },
})
