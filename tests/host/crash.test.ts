// What persists across kill -9. The cases share one kill, after which the host first starts with the plugin disabled.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { after } from 'node:test'
import { createRandom, createReadCall, findLogPath, sleep, startHarness } from '../harness/index.ts'
import { runOnEachRoute } from './routes.ts'
import { describeStages } from './stages.ts'
import {
  assertNextRequests,
  createSessionWithTurns,
  createStreamingSession,
  getJournalDirectory,
  getView,
  listJournals,
  parseDialogue,
  restartWithoutBundle,
  startRegenerateInPlace,
  waitForJournalText,
} from './support.ts'

const harness = await startHarness({ after })
const { home, host, provider } = harness

const assertRequests = (sessions) => assertNextRequests(harness, sessions)
const [EMPTY_JOURNAL, NEWER_JOURNAL] = ['empty', 'newer'].map((name) =>
  path.join(getJournalDirectory(home), `${name}.jsonl`),
)

const STAGES = {
  live() {},
  killed: () => host.kill(),
  disabled: () => host.restart({ patch: [{ id: 'dsh-retake', disabled: true }] }),
  enabled: () => host.restart({ patch: [] }),
  uninstalled: () => restartWithoutBundle(harness),
}

describeStages(STAGES, {
  // Listed first, so that its `enabled` step sees the journals after startup, before any case resumes a session.
  'torn, orphaned and newer-format journals do not break recovery': {
    async live() {
      const torn = await createStreamingSession(harness, 'before-the-tear')
      const tornFile = listJournals(home).find((file) => fs.readFileSync(file, 'utf8').includes(torn))
      return { torn, tornFile, deleted: await createStreamingSession(harness, 'gone') }
    },
    killed({ tornFile, deleted }) {
      fs.appendFileSync(tornFile, '[1,1,"cut sho\0\0\0')
      fs.rmSync(path.dirname(findLogPath(home, deleted)), { recursive: true })
      fs.writeFileSync(EMPTY_JOURNAL, '')
      fs.utimesSync(EMPTY_JOURNAL, 0, 0)
      fs.writeFileSync(NEWER_JOURNAL, '{"v":2}\n')
    },
    async enabled({ torn }) {
      assert.deepEqual(listJournals(home), [NEWER_JOURNAL])
      assert.match(host.getOutput(), /format version 2, from a newer dsh-retake/)
      assert.deepEqual(await host.probeDialogue(torn, 'Q2'), parseDialogue('Q1 before-the-tear Q2'))
    },
  },

  'text from a crash that the stock host resumed first is offered for keeping': {
    live: () => createStreamingSession(harness, 'passed-over'),
    async disabled(session) {
      provider.queueReplies({ text: 'A2' })
      assert.deepEqual(await host.probeDialogue(session, 'Q2'), parseDialogue('Q1 Q2'))
    },
    async enabled(session) {
      assert.equal((await host.callRoute('inspect', { sessionId: session, turn: 1 })).lostText, 'passed-over')
      await host.runAction('restore', session, { turn: 1 })
      assert.deepEqual(await host.probeDialogue(session, 'Q3'), parseDialogue('Q1 passed-over Q2 A2 Q3'))
    },
  },

  'the longest attempt is kept': {
    async live() {
      const earlier = await createStreamingSession(harness, 'short', { text: 'the-longest', end: 'overloaded' })
      const later = await createStreamingSession(harness, 'even-longer-one', { text: 'brief', end: 'overloaded' })
      const stepped = await createStreamingSession(harness, 'second', { text: 'first', tool: createReadCall('none') })
      return [
        [earlier, parseDialogue('Q1 the-longest')],
        [later, parseDialogue('Q1 even-longer-one')],
        [
          stepped,
          [...parseDialogue('Q1 first'), 'assistant: [tool_use]', 'user: [tool_result]', ...parseDialogue('second')],
        ],
      ]
    },
    async enabled(sessions) {
      for (const [session] of sessions)
        assert.equal(
          (await getView(host, session)).turns[1].broken.text,
          'kept',
          'the view shows kept text before the session is resumed',
        )
      await assertRequests(sessions)
    },
    uninstalled: assertRequests,
  },

  'a kill during "Only this turn" keeps the later turns': {
    live: () => runOnEachRoute(harness, (route) => startRegenerateInPlace(harness, `killed-${route}`)),
    async enabled(sessions) {
      for (const [sessionId] of sessions) await host.waitForTurnEnd(sessionId, 4)
    },
    uninstalled: assertRequests,
  },

  'a kill at a random point of a stream keeps a prefix of it': {
    async live() {
      const random = createRandom(7)
      const text = Array.from({ length: 20_000 }, (_, word) => `${word}好😀`).join(' ')
      // Several sessions stream concurrently, so that the kill interrupts each at a different offset.
      const streams = []
      await runOnEachRoute(harness, async () => {
        for (let count = 0; count < 5; count++) {
          const stream = { session: await host.createSession(), sent: '' }
          provider.queueReplies({
            text,
            chunkSize: 3,
            deltaDelayMs: 20,
            onText: (sent) => Object.assign(stream, { sent }),
          })
          await host.sendPrompt(stream.session, 'Q1')
          await waitForJournalText(home, stream.session)
          await sleep(random.nextFloat() * 200)
          streams.push(stream)
        }
      })
      return streams
    },
    async enabled(streams) {
      for (const { session, sent } of streams) {
        const [question, kept, ...rest] = await host.probeDialogue(session, 'Q2')
        assert.deepEqual([question, ...rest], parseDialogue('Q1 Q2'))
        assert.ok(`assistant: ${sent}`.startsWith(kept) && kept.length > 'assistant: '.length, kept)
        assert.equal(host.readEvents(session, 'turn/end')[0].data.reason.kind, 'interrupted')
      }
      assert.deepEqual(provider.rejectionReasons, [])
    },
  },

  // Listed last, so that the kill immediately follows the `discard` replies.
  'a restore persists without the plugin, and a discard is durable once it has replied': {
    async live() {
      const restored = await runOnEachRoute(harness, async () => {
        const session = await createSessionWithTurns(harness, 2)
        for (const action of ['discard', 'restore']) await host.runAction(action, session, { turn: 1 })
        return [session, parseDialogue('Q1 A1 Q2 A2')]
      })
      const discarded = await runOnEachRoute(harness, async () => [
        await createSessionWithTurns(harness, 2),
        parseDialogue('Q1 A1'),
      ])
      await Promise.all(discarded.map(([sessionId]) => host.callRoute('discard', { sessionId, turn: 2 })))
      return [...restored, ...discarded]
    },
    disabled: assertRequests,
    uninstalled: assertRequests,
  },
})
