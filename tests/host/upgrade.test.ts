// Sessions and journals written by earlier releases, which are checked out from this repository's history.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { test } from 'node:test'
import {
  createReadCall,
  createWriteCall,
  FAULT_INJECTOR,
  FIRST_RELEASE,
  getDialogue,
  getProjectDirectory,
  HOST_VERSION,
  installBundle,
  SECOND_RELEASE,
  startHarness,
  waitForIdle,
} from '../harness/index.ts'
import { runOnEachRoute } from './routes.ts'
import {
  assertDialoguesPersist,
  createAnsweredSession,
  createSessionWithTurns,
  createStreamingSession,
  getView,
  parseDialogue,
  queueStalledReply,
  repeatWord,
  waitForJournalText,
} from './support.ts'

const CONTINUE_INSTRUCTION =
  'user: Continue exactly where you left off, in the same language, without repeating anything.'
const TOOL = ['assistant: [tool_use]', 'user: [tool_result]']

test(`what ${FIRST_RELEASE} stored loads completely`, async (t) => {
  const harness = await startHarness(t, { release: FIRST_RELEASE, plugins: [FAULT_INJECTOR] })
  const { home, host, provider } = harness
  async function runAction(session, name, turn, { replies = [], ...fields } = {}) {
    provider.queueReplies(...replies)
    await host.runAction(name, session, { turn, ...fields })
    await waitForIdle(host, session)
  }
  const getContext = async (session) => (await host.probeDialogue(await host.forkSession(session), 'Q?')).slice(0, -1)

  const stored = await runOnEachRoute(harness, async () => {
    const moved = await createSessionWithTurns(harness, 3)
    await runAction(moved, 'regenerate', 1, { replies: [{ tool: createReadCall('none') }, { text: 'B1' }] })
    await runAction(moved, 'discard', 2)
    await runAction(moved, 'restore', 2)

    const rewound = await createSessionWithTurns(harness, 3)
    await runAction(rewound, 'regenerate', 2, { later: 'drop', text: 'Qedited', replies: [{ text: 'B2' }] })

    await host.setEnabled(false)
    const continued = await createAnsweredSession(harness, { text: 'lost', end: 'fatal' })
    await host.setEnabled(true)
    provider.queueReplies({ text: 'A2' })
    await host.runPrompt(continued, 'Q2')
    await runAction(continued, 'continue', 1, { replies: [{ text: 'more', end: 'fatal' }] })

    const sessions = [moved, rewound, continued]
    const contexts = []
    for (const session of sessions) contexts.push(await getContext(session))
    assert.deepEqual(
      contexts[0],
      [...parseDialogue('Q3 A3 Q1'), ...TOOL, ...parseDialogue('B1 Q2 A2')],
      'that release moved questions',
    )
    return { sessions, contexts }
  })
  const copied = await createSessionWithTurns(harness, 1)
  await runAction(copied, 'discard', 1)
  await runAction(copied, 'restore', 1)
  const step = { tool: createReadCall('none') }
  const unanswered = await createAnsweredSession(harness, { text: 'look', ...step }, step, { status: 400 })
  await runAction(unanswered, 'continue', 1, { replies: [{ status: 400 }] })
  const superseded = await createSessionWithTurns(harness, 2)
  await runAction(superseded, 'regenerate', 2, { replies: [{ text: 'B2' }] })
  await runAction(superseded, 'regenerate', 1, { replies: [{ text: 'B1' }] })
  const killed = await runOnEachRoute(harness, async (route) => {
    const [session, text] = [await host.createSession(), `journalled-on-${route}`]
    void queueStalledReply(provider, { text })
    await host.sendPrompt(session, 'Q1')
    await waitForJournalText(home, text)
    return { session, text }
  })
  await host.kill()
  installBundle(home)
  await host.restart()

  for (const { session, text } of killed) {
    await host.resumeSession(session) // A fork lacks a crashed turn until its session has been resumed.
    assert.deepEqual(await getContext(session), parseDialogue(`Q1 ${text}`))
  }
  await runAction(copied, 'revise', 1, { text: 'A1b' })
  assert.deepEqual(
    await getContext(copied),
    parseDialogue('Q1 A1b'),
    'an answer that was restored as a copy can be edited',
  )
  await runAction(unanswered, 'revise', 1, { text: 'edited' })
  assert.deepEqual(
    await getContext(unanswered),
    [...parseDialogue('Q1 edited'), ...TOOL, ...TOOL],
    'an unanswered instruction is removed',
  )
  await runAction(unanswered, 'continue', 1)
  assert.deepEqual(
    getDialogue(provider.requests.at(-1)),
    [...parseDialogue('Q1 look'), ...TOOL, ...TOOL],
    'and a Resume lacks it',
  )
  await runAction(superseded, 'restore', 2, { later: 'drop' })
  assert.deepEqual(
    await getContext(superseded),
    parseDialogue('Q2 A2 Q1 A1'),
    'a question that was moved behind an answer returns with it',
  )
  const expected = []
  for (const { sessions, contexts } of stored) {
    const [moved, rewound, continued] = sessions
    for (const [index, session] of sessions.entries()) assert.deepEqual(await getContext(session), contexts[index])
    const renderedTurns = (await getView(host, moved)).screen.flatMap((row) => row.turns ?? (row.to ? [row.from] : []))
    assert.deepEqual(renderedTurns, [3, 4, 2], 'the page has the original turns, in the order that the model has')
    assert.equal((await host.callRoute('undo', { sessionId: moved })).code, 'nothing-to-do')

    await runAction(moved, 'restore', 1)
    assert.deepEqual(await getContext(moved), parseDialogue('Q3 A3 Q1 A1 Q2 A2'))
    await runAction(moved, 'discard', 3, { later: 'drop' })
    await runAction(moved, 'restore', 3, { later: 'drop' })
    await runAction(moved, 'restore', 4)

    await runAction(rewound, 'restore', 2, { later: 'drop' })
    assert.deepEqual(await getContext(rewound), parseDialogue('Q1 A1 Q2 A2 Q3 A3'))
    await runAction(rewound, 'restore', 4)

    await runAction(continued, 'regenerate', 1)
    assert.deepEqual(getDialogue(provider.requests.at(-1)), parseDialogue('Q2 A2 Q1'))
    await runAction(continued, 'restore', 1)
    await runAction(continued, 'continue', 1, { replies: [{ text: 'rest' }] })

    expected.push(
      [moved, contexts[0]],
      [rewound, parseDialogue('Q1 A1 Qedited B2 Q3 A3')],
      [continued, [...contexts[2], CONTINUE_INSTRUCTION, 'assistant: rest']],
    )
  }
  await assertDialoguesPersist(harness, ...expected)
})

test(`every take that ${SECOND_RELEASE} stored on DSH 0.2.1 can be restored with its files, and its actions undone`, async (t) => {
  const harness = await startHarness(t, { release: SECOND_RELEASE, plugins: [FAULT_INJECTOR] })
  const { home, host, provider } = harness
  async function runAction(session, name, turn, { replies = [], ...fields } = {}) {
    provider.queueReplies(...replies)
    await host.runAction(name, session, { turn, files: 'restore', later: 'drop', ...fields })
    await waitForIdle(host, session)
  }
  const getContext = async (session) => (await host.probeDialogue(await host.forkSession(session), 'Q?')).slice(0, -1)
  async function readState(session, file) {
    // The hosts differ in whether the OpenAI wire format joins the texts of one message.
    const text = (await getContext(session)).join('').replaceAll('user: ', '')
    return { text, content: fs.existsSync(file) && fs.readFileSync(file, 'utf8') }
  }

  const stored = await runOnEachRoute(harness, async (route) => {
    const file = path.join(getProjectDirectory(home), `${route}.txt`)
    const session = await createAnsweredSession(
      harness,
      { tool: createWriteCall(file, 'first') },
      { reasoning: 'hmm', text: repeatWord('A1'), chunkSize: 1000 },
    )
    /** The context and the file content with each take active, by the take's turn. */
    const expected = new Map()
    const saveState = async () => expected.set(host.getLastEndedTurn(session), await readState(session, file))
    provider.queueReplies({ text: 'A2' })
    await host.runPrompt(session, 'Q2')
    await host.runCommand(session, '/compact')
    await saveState()
    await runAction(session, 'regenerate', 2, { text: 'Q2b', replies: [{ text: 'Half', end: 'fatal' }] })
    await runAction(session, 'continue', 3, { replies: [{ text: 'Rest' }] })
    await saveState()
    await runAction(session, 'regenerate', 1, {
      hint: 'Shorter',
      replies: [{ tool: createWriteCall(file, 'second') }, { text: 'B1' }],
    })
    await saveState()
    await runAction(session, 'revise', host.getLastEndedTurn(session), { text: 'Edited' })
    await saveState()
    await runAction(session, 'discard', host.getLastEndedTurn(session))
    return { session, file, expected }
  })
  // That release's Undo toggled the last action.
  const toggledFile = path.join(getProjectDirectory(home), 'toggled.txt')
  const toggled = await createAnsweredSession(harness, { tool: createWriteCall(toggledFile, 'first') }, { text: 'A1' })
  const firstTake = await readState(toggled, toggledFile)
  await runAction(toggled, 'regenerate', 1, {
    replies: [{ tool: createWriteCall(toggledFile, 'second') }, { text: 'B1' }],
  })
  const secondTake = await readState(toggled, toggledFile)
  await runAction(toggled, 'undo', undefined)
  const killed = await createStreamingSession(harness, 'journalled')
  await host.kill()
  installBundle(home)
  await host.restart()

  assert.equal((await host.callRoute('status', {})).hostVersion, HOST_VERSION)
  for (const [route, kind, observation] of [
    ['undo', 'action', secondTake],
    ['undo', 'regenerate', firstTake],
    ['undo', 'question', { text: '', content: false }],
    ['redo', 'question', firstTake],
    ['redo', 'regenerate', secondTake],
  ] as const) {
    assert.equal((await host.runAction(route, toggled)).operation.kind, kind)
    assert.deepEqual(await readState(toggled, toggledFile), observation, `${route} of ${kind}`)
  }
  for (const { session, file, expected } of stored) {
    await runAction(session, 'undo', undefined)
    assert.deepEqual(await readState(session, file), [...expected.values()].at(-1), 'Undo of the Rewind')
    await runAction(session, 'redo', undefined)
    for (const [turn, observation] of expected) {
      await runAction(session, 'restore', turn, { browsing: turn < 5 ? [1] : [] })
      assert.deepEqual(await readState(session, file), observation, `the take of turn ${turn}`)
    }
  }
  const contexts = [[killed, parseDialogue('Q1 journalled')]]
  for (const { session } of stored) contexts.push([session, await getContext(session)])
  await assertDialoguesPersist(harness, ...contexts)
})
