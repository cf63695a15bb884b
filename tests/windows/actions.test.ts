// Every action, on the host's Windows build.
import assert from 'node:assert/strict'
import { after } from 'node:test'
import { getDialogue, startHarness } from '../harness/index.ts'
import { describeStages } from '../host/stages.ts'
import {
  assertNextRequests,
  createAnsweredSession,
  createSessionWithTurns,
  parseDialogue,
  queueStalledReply,
  restartWithoutBundle,
} from '../host/support.ts'

const harness = await startHarness({ after })
const { host, provider } = harness

/** Runs an action whose request is answered with `text`, and returns that request's dialogue. */
async function probeAction(route, session, fields, text) {
  const index = provider.requests.length
  provider.queueReplies({ text })
  await host.runAction(route, session, fields)
  return getDialogue(provider.requests[index])
}

const assertRequests = (sessions) => assertNextRequests(harness, sessions)

/** A case whose `run` returns `[session, dialogue]`. The session must send that dialogue in every stage. */
const createCase = (run) => ({
  async live() {
    const sessions = [await run()]
    await assertRequests(sessions)
    assert.doesNotMatch(host.getOutput(), /dsh-retake:/)
    return sessions
  },
  killed: assertRequests,
  restarted: assertRequests,
  uninstalled: assertRequests,
})

const STAGES = {
  live() {},
  killed: () => host.kill().then(() => host.restart()),
  restarted: () => host.restart(),
  uninstalled: () => restartWithoutBundle(harness),
}

describeStages(STAGES, {
  'Regenerate from here on, then Use this answer with the turns that followed it': createCase(async () => {
    const session = await createSessionWithTurns(harness, 3)
    assert.deepEqual(
      await probeAction('regenerate', session, { turn: 2, later: 'drop' }, 'B2'),
      parseDialogue('Q1 A1 Q2'),
    )
    await host.runAction('restore', session, { turn: 2, later: 'drop' })
    return [session, parseDialogue('Q1 A1 Q2 A2 Q3 A3')]
  }),

  'Edit of only this turn': createCase(async () => {
    const session = await createSessionWithTurns(harness, 3)
    assert.deepEqual(
      await probeAction('regenerate', session, { turn: 2, text: 'Q改' }, 'B2'),
      parseDialogue('Q1 A1 Q改'),
    )
    await host.waitForTurnEnd(session, 5)
    return [session, parseDialogue('Q1 A1 Q改 B2 Q3 A3')]
  }),

  'Regenerate with a hint, then Undo': createCase(async () => {
    const session = await createSessionWithTurns(harness, 1)
    assert.match(
      (await probeAction('regenerate', session, { turn: 1, hint: 'shorter' }, 'B1')).join('\n'),
      /Q1.*shorter/s,
    )
    await host.runAction('undo', session)
    return [session, parseDialogue('Q1 A1')]
  }),

  'Discard, Rewind to here and Edit answer': createCase(async () => {
    const session = await createSessionWithTurns(harness, 4)
    await host.runAction('discard', session, { turn: 2 })
    await host.runAction('discard', session, { turn: 4, later: 'drop' })
    await host.runAction('revise', session, { turn: 1, text: 'B1' })
    return [session, parseDialogue('Q1 B1 Q3 A3')]
  }),

  'Continue, then Retry': createCase(async () => {
    const session = await createAnsweredSession(harness, { text: 'half', end: 'fatal' })
    const [question, kept, instruction, ...rest] = await probeAction('continue', session, { turn: 1 }, 'rest')
    assert.deepEqual([question, kept, ...rest], parseDialogue('Q1 half'))
    assert.match(instruction, /^user: /)
    assert.deepEqual(await probeAction('regenerate', session, { turn: 1 }, 'whole'), parseDialogue('Q1'))
    return [session, parseDialogue('Q1 whole')]
  }),

  'Keep this text, for text that was lost while the plugin was off': createCase(async () => {
    await host.setEnabled(false)
    const session = await createAnsweredSession(harness, { text: 'lost', end: 'fatal' })
    await host.setEnabled(true)
    await host.runAction('restore', session, { turn: 1 })
    return [session, parseDialogue('Q1 lost')]
  }),

  'Stop and send': createCase(async () => {
    const session = await host.createSession()
    await Promise.all([queueStalledReply(provider, { text: 'going' }), host.sendPrompt(session, 'Q1')])
    provider.queueReplies({ text: 'B1' })
    assert.equal((await host.callRoute('regenerate', { sessionId: session, turn: 1, text: 'Q2', stop: true })).ok, true)
    await host.waitForTurnEnd(session, 2)
    return [session, parseDialogue('Q2 B1')]
  }),

  'Branch leaves out what was discarded later': createCase(async () => {
    const session = await createSessionWithTurns(harness, 3)
    await host.runAction('discard', session, { turn: 1 })
    return [(await host.callRoute('branch', { sessionId: session, turn: 2 })).sessionId, parseDialogue('Q2 A2')]
  }),
})
