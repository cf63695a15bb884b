// What persists across a graceful restart of the host, and then an uninstall of the plugin.
import assert from 'node:assert/strict'
import { after } from 'node:test'
import { FAULT_INJECTOR, getDialogue, startHarness, waitForIdle, waitForStreamedText } from '../harness/index.ts'
import { runOnEachRoute } from './routes.ts'
import { describeStages } from './stages.ts'
import { createAnimalTitle, waitForTitle } from './state-support.ts'
import {
  assertCompactionExcludes,
  assertNextRequests,
  createAnsweredSession,
  createCompactableSession,
  createSessionWithTurns,
  parseDialogue,
  queueStalledReply,
  repeatWord,
  restartWithoutBundle,
  truncateToFirstWord,
  waitForJournalDeletion,
} from './support.ts'

const harness = await startHarness({ after }, { plugins: [FAULT_INJECTOR] })
const { home, host, provider } = harness
provider.createTitle = createAnimalTitle

const assertRequests = (sessions) => assertNextRequests(harness, sessions)
const getMessageTokens = async (session) => (await host.getProjections(session)).contextBreakdown.messageTokens

/** Returns a case that asserts, in every stage, each `[session, dialogue]` that `createSessions` returns per route. */
const createPersistenceCase = (createSessions) => ({
  async live() {
    const sessions = (await runOnEachRoute(harness, createSessions)).flat()
    await assertRequests(sessions)
    return sessions
  },
  restarted: assertRequests,
  uninstalled: assertRequests,
})

/** Regenerates `turn`, and returns the dialogue that the provider received. */
async function regenerateTurn(session, turn, fields = {}) {
  provider.queueReplies({ text: `B${turn}` })
  await host.runAction('regenerate', session, { turn, ...fields })
  return getDialogue(provider.requests.at(-1))
}

async function askAboutAnimals(session, animals) {
  await host.runPrompt(session, `Tell me of ${animals}`)
  await waitForTitle(host, session, `About ${animals}`)
}

const STAGES = { live() {}, restarted: () => host.restart(), uninstalled: () => restartWithoutBundle(harness) }

describeStages(STAGES, {
  'the longest attempt stays kept': createPersistenceCase(async () => {
    const retried = ['five.', 'fifteen-letters'].map((text) => ({ text, end: 'overloaded' }))
    return [
      [
        await createAnsweredSession(harness, ...retried, { text: 'four', end: 'fatal' }),
        parseDialogue('Q1 fifteen-letters'),
      ],
    ]
  }),

  'three regenerates leave one question': createPersistenceCase(async () => {
    const [latest, older] = [await createSessionWithTurns(harness, 2), await createSessionWithTurns(harness, 2)]
    for (const turn of [2, 3, 4]) assert.deepEqual(await regenerateTurn(latest, turn), parseDialogue('Q1 A1 Q2'))
    for (const turn of [1, 3, 5]) assert.deepEqual(await regenerateTurn(older, turn), parseDialogue('Q1'))
    return [
      [latest, parseDialogue('Q1 A1 Q2 B4')],
      [older, parseDialogue('Q1 B5 Q2 A2')],
    ]
  }),

  'Regenerate resumes a cold session': {
    live: () => runOnEachRoute(harness, () => createSessionWithTurns(harness, 2)),
    async restarted(sessions) {
      for (const session of sessions) assert.deepEqual(await regenerateTurn(session, 2), parseDialogue('Q1 A1 Q2'))
    },
  },

  'a compacted turn is regenerated without its summary, and Undo restores the summary': {
    live: () =>
      runOnEachRoute(harness, async () => {
        const session = await createCompactableSession(harness)
        await host.runCommand(session, '/compact')
        await host.runPrompt(session, 'Q3')
        const compacted = provider.requests.at(-1).messages
        assert.deepEqual(
          truncateToFirstWord(await regenerateTurn(session, 2, { later: 'drop' })),
          parseDialogue('Q1 A1 Q2'),
        )
        await host.runAction('undo', session)
        return { session, compacted }
      }),
    async restarted(undone) {
      for (const { session, compacted } of undone) {
        await host.runAction('discard', session, { turn: 1 })
        assert.deepEqual(
          truncateToFirstWord(await host.probeDialogue(await host.forkSession(session), 'Q4')),
          parseDialogue('Q2 OLD Q3 ok Q4'),
        )
        await host.runAction('undo', session)
        await host.runPrompt(session, 'Q4')
        assert.deepEqual(provider.requests.at(-1).messages.slice(0, compacted.length - 1), compacted.slice(0, -1))
      }
    },
    async uninstalled(undone) {
      for (const { session } of undone)
        assert.deepEqual(
          truncateToFirstWord(await host.probeDialogue(session, 'Q5')).slice(-5),
          parseDialogue('Q3 ok Q4 ok Q5'),
        )
    },
  },

  'the token count drops by the size of a large turn, and the session loads after a compaction': {
    live: () =>
      runOnEachRoute(harness, async () => {
        const [session, controlSession] = [
          await createCompactableSession(harness),
          await createAnsweredSession(harness, { text: repeatWord('A1'), chunkSize: 1000 }),
        ]
        const before = await getMessageTokens(session)
        await regenerateTurn(session, 2)
        provider.queueReplies({ text: 'B2' })
        await host.runPrompt(controlSession, 'Q2')
        assert.equal(await getMessageTokens(session), await getMessageTokens(controlSession))
        assert.ok(before - (await getMessageTokens(session)) > 3900)
        await host.runAction('restore', session, { turn: 2 })
        assert.equal(await getMessageTokens(session), before)
        await host.runAction('restore', session, { turn: 3 })
        await assertCompactionExcludes(harness, session, 'OLD')
        return session
      }),
    async restarted(sessions) {
      for (const session of sessions) {
        assert.ok((await getMessageTokens(session)) > 0)
        assert.equal((await host.probeDialogue(session, 'Q4')).at(-1), 'user: Q4')
      }
    },
  },

  'the first question after a rewind to the start sets the title': {
    async live() {
      const session = await host.createSession()
      await host.runPrompt(session, 'Tell me of cats')
      await host.runAction('discard', session, { turn: 1, later: 'drop' })
      await askAboutAnimals(session, 'dogs')
      await host.runAction('discard', session, { turn: 3, later: 'drop' })
      return session
    },
    restarted: (session) => askAboutAnimals(session, 'mice'),
  },

  'a shutdown in the middle of a stream or of its retry keeps the text': {
    live: () =>
      runOnEachRoute(harness, async (route) => {
        const text = `seen-on-${route}`
        const streaming = await host.createSession()
        void queueStalledReply(provider, { text })
        await host.sendPrompt(streaming, 'Q1')
        await waitForStreamedText(host, text)
        const retrying = await host.createSession()
        provider.queueReplies({ text, end: 'overloaded' })
        const stalledRetry = queueStalledReply(provider, {})
        await host.sendPrompt(retrying, 'Q1')
        await stalledRetry
        return [streaming, retrying].map((sessionId) => ({ sessionId, text }))
      }),
    async restarted(sessions) {
      for (const { sessionId, text } of sessions.flat()) {
        await host.callRoute('context', { sessionId })
        await waitForIdle(host, sessionId)
        assert.deepEqual(await host.probeDialogue(sessionId, 'Q2'), parseDialogue(`Q1 ${text} Q2`))
      }
      await waitForJournalDeletion(home)
    },
  },
})
