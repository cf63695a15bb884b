// Each method that the bundle relies on is hidden from it in turn, on the real host.
import assert from 'node:assert/strict'
import { afterEach, test } from 'node:test'
import {
  createReminderCall,
  FAULT_INJECTOR,
  HOST_VERSION,
  IS_HOST_0_2_1,
  waitForIdle,
  waitUntil,
} from '../harness/index.ts'
import { startSharedHarness } from '../harness/shared.ts'
import { createBlockedReply, createToolReply } from '../host/state-support.ts'
import { createAnsweredSession, parseDialogue, waitForGeneratedTitle } from '../host/support.ts'
import { assertFeaturesAreOff, getDisabledFeatures } from './missing-support.ts'

const harness = await startSharedHarness({
  plugins: [new URL('../harness/plugins/member-hider.js', import.meta.url), FAULT_INJECTOR],
})
const { host, provider } = harness
const anySession = await createAnsweredSession(harness, { text: 'A1' })

const hideMember = (path) => host.postJson('/api/hide-member', { sessionId: anySession, path })
afterEach(() => hideMember(undefined))

const listMembers = (owner, names) => names.split(' ').map((name) => `${owner}.${name}`)

async function reloadBundle() {
  await host.setEnabled(false)
  await host.setEnabled(true)
  await waitUntil(async () => (await host.postRequest('/api/session-retry/status', {})).ok, 'the status route')
}

test("every feature is on, and the status has the host's version", async () => {
  assert.deepEqual(await getDisabledFeatures(host), {})
  assert.equal((await host.callRoute('status', {})).hostVersion, HOST_VERSION)
})

const MAIN_CASES = [
  [listMembers('session', 'eventAt append deriveEventMessage surface.nodes'), 'keptText crashRecovery actions'],
  [['agents.get'], 'keptText crashRecovery actions'],
  [['agents.list', 'sessions.flush'], 'crashRecovery actions'],
  [['sessionPersistence.open'], 'crashRecovery'],
  [listMembers('agent', 'followup runMaintenance cancel whenIdle'), 'actions'],
  [listMembers('agent.inbox', 'nextTurn nextStep prepend remove'), 'actions'],
  [['session.requestHeader', 'tokenMeter.measure', 'tokenMeter.estimateMessage'], 'actions'],
  [IS_HOST_0_2_1 ? [] : listMembers('agent.model', 'current select'), 'actions'],
]

for (const [paths, features] of MAIN_CASES) {
  for (const path of paths) {
    test(`without ${path}, these features are disabled: ${features}`, async () => {
      await hideMember(path)
      await assertFeaturesAreOff(harness, path, features.split(' '))
    })
  }
}

const backgroundJob = createToolReply('bash', { command: 'sleep 600', description: 'A job', run_in_background: true })

/** By feature: the members that it requires, the replies of a take that uses it, and the event type that it writes. */
const STATE_CASES = {
  goal: {
    paths: ['agents.withInitiator', ...listMembers('goals', 'get create edit pause complete block clear')],
    replies: [createToolReply('create_goal', { objective: 'Tidy' }), { status: 401 }],
    eventType: 'goal/change',
  },
  planMode: { paths: listMembers('planMode', 'get set'), eventType: 'plan/mode' },
  title: {
    paths: listMembers('sessionTitle', 'get stateFor supersede appendFallback validateResult'),
    eventType: 'session/title',
  },
  backgroundWork: {
    paths: listMembers('jobs', 'list kill wait'),
    replies: [backgroundJob, { text: 'A1' }],
    eventType: 'job/settled',
  },
  reminders: { paths: ['schedule.catalog'], replies: [{ tool: createReminderCall('R', 3600) }, { text: 'A1' }] },
}

for (const [feature, { paths, replies = [{ text: 'A1' }], eventType }] of Object.entries(STATE_CASES)) {
  test(`without any one of its methods, ${feature} is disabled, and inspect reports it as incomplete`, async () => {
    const sessionId = await createAnsweredSession(harness, ...replies)
    await waitForGeneratedTitle(host, sessionId)
    const action = { sessionId, turn: 1, text: 'Q1b' }
    for (const path of paths) {
      await hideMember(path)
      assert.deepEqual(await getDisabledFeatures(host), { [feature]: path })
      assert.deepEqual((await host.callRoute('inspect', { ...action, action: 'regenerate' })).incomplete, [feature])
    }
    const events = eventType && host.readEvents(sessionId, eventType)
    provider.queueReplies({ text: 'B1' })
    await host.runAction('regenerate', sessionId, action)
    assert.deepEqual(eventType && host.readEvents(sessionId, eventType), events)
    assert.deepEqual(await host.probeDialogue(sessionId, 'Q2'), parseDialogue('Q1b B1 Q2'))
  })
}

test('without the method that stops a subagent, the subagent keeps running', async () => {
  const child = createBlockedReply({ text: 'REPORT' })
  const parentReplies = [createToolReply('subagent', { description: 'The helper', prompt: 'TASK' }), { text: 'A1' }]
  provider.setFallbackReply(({ messages }) =>
    JSON.stringify(messages).includes('Q1') ? parentReplies.shift() : child.reply,
  )
  const sessionId = await createAnsweredSession(harness)
  assert.equal(host.readEvents(sessionId, 'subagent/catalog').length, 1)
  await child.sent
  await hideMember(IS_HOST_0_2_1 ? 'subagents.drainChildren' : 'subagents.interrupt')
  assert.deepEqual(Object.keys(await getDisabledFeatures(host)), ['backgroundWork'])
  await host.runAction('discard', sessionId, { turn: 1 })
  await waitForIdle(host, sessionId)
  assert.deepEqual(host.readEvents(host.readEvents(sessionId, 'subagent/catalog')[0].data.childId, 'turn/end'), [])
})

test('without sessionController.fork, Branch is rejected', async () => {
  await hideMember('sessionController.fork')
  assert.deepEqual(await getDisabledFeatures(host), { branch: 'sessionController.fork' })
  assert.equal((await host.callRoute('branch', { sessionId: anySession, turn: 1 })).code, 'unsupported')
})

/** By member that the bundle uses at startup: the feature that requires it, and a predicate that the feature is off. */
const START_CASES = {
  'commands.register': ['slashCommands', async () => (await host.runCommand(anySession, '/discard')) === undefined],
  'sessionProjections.register': ['actions', async () => (await host.getProjections(anySession)).retake == null],
  'sessionController.resolveAgent': ['httpApi', async () => (await host.getProjections(anySession)).retake === null],
  [IS_HOST_0_2_1 ? 'agents.create' : 'sessionData.create']: [
    'forkedSubagents',
    async () => {
      const { incomplete } = await host.callRoute('inspect', { sessionId: anySession, turn: 1, action: 'regenerate' })
      return incomplete.includes('forkedSubagents')
    },
  ],
}

for (const [path, [feature, isOff]] of Object.entries(START_CASES)) {
  test(`started without ${path}, ${feature} is disabled, and text is still kept`, async (t) => {
    await hideMember(path)
    t.after(() => hideMember(undefined).then(reloadBundle))
    await reloadBundle()
    assert.equal((await getDisabledFeatures(host))[feature], path.replace('agents.create', 'sessionData.create'))
    assert.equal(await isOff(), true)
    assert.deepEqual(
      await host.probeDialogue(await createAnsweredSession(harness, { text: 'half', end: 'fatal' }), 'Q2'),
      parseDialogue('Q1 half Q2'),
    )
  })
}
