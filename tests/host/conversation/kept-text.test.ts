import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import { createRandom, createReadCall, getDialogue, waitForStreamedText } from '../../harness/index.ts'
import { describeEachRoute, runOnEachRoute } from '../routes.ts'
import { createAnsweredSession, getView, parseDialogue } from '../support.ts'
import { harness } from './harness.ts'

const ATTEMPTS = [
  { text: 'five.', end: 'overloaded' },
  { text: 'fifteen-letters', end: 'overloaded' },
  { text: 'four', end: 'fatal' },
]

test('the longest attempt is kept, with no additional request or token usage', async () => {
  const { host, provider } = harness
  async function runFailingTurn() {
    const requestOffset = provider.requests.length
    const session = await createAnsweredSession(harness, ...ATTEMPTS.map((reply) => ({ ...reply, inputTokens: 700 })))
    const { tokenUsage, sessionStats } = await host.getProjections(session)
    const end = host.readEvents(session, 'turn/end')[0].data
    return { session, totals: [end, tokenUsage, sessionStats.steps, provider.requests.length - requestOffset] }
  }

  await runOnEachRoute(harness, async (route) => {
    await host.setEnabled(false)
    const lost = await runFailingTurn().finally(() => host.setEnabled(true))
    assert.deepEqual(await host.probeDialogue(lost.session, 'Q2'), parseDialogue('Q1 Q2'))
    const kept = await runFailingTurn()
    assert.deepEqual(kept.totals, lost.totals)
    assert.equal(kept.totals[0].reason.kind, 'error')

    const [message] = host.readEvents(kept.session, 'assistant/message')
    const attempts = host.readEvents(kept.session, 'assistant/attempt')
    assert.deepEqual(message.data.retake, { v: 1, attemptSeq: attempts[1].seq })
    const { text, chars, attempts: count, usage } = (await getView(host, kept.session)).turns[1].broken
    assert.deepEqual([text, chars, count], ['kept', 15, 3])
    assert.equal(usage?.inputTokens, route === 'openai' ? 700 : undefined, "DeepSeek's failures report no usage")
    assert.deepEqual(await host.probeDialogue(kept.session, 'Q2'), parseDialogue('Q1 fifteen-letters Q2'))
  })
})

describe('against a provider that rejects chosen content', () => {
  const { host, provider } = harness
  const hasBannedText = (request) => getDialogue(request).join().includes('BANNED')

  describeEachRoute(harness, () => {
    test('the text is removed from the context but stays in the log, and the request is resent once', async () => {
      const session = await createAnsweredSession(harness, { text: 'BANNED', end: 'fatal' })
      provider.setFallbackReply(() => ({ status: 400, message: 'Content Exists Risk' }))
      const requestOffset = provider.requests.length
      await host.runPrompt(session, 'Q2')
      await host.runPrompt(session, 'Q3')
      assert.deepEqual(
        provider.requests.slice(requestOffset).map((request) => getDialogue(request)),
        ['Q1 BANNED Q2', 'Q1 Q2', 'Q1 Q2 Q3'].map(parseDialogue),
      )
      assert.equal((await getView(host, session)).turns[1].broken.text, 'rejected')
      assert.deepEqual((await host.callRoute('answer', { sessionId: session, turn: 1 })).passages[0].texts, ['BANNED'])
    })
  })

  const REJECTIONS = [
    { status: 400, message: 'Content Exists Risk' },
    { status: 451, message: 'Unavailable' },
    { status: 403, message: 'Input was flagged by moderation' },
    { end: 'fatal' },
  ]
  const createReplies = (name) => [
    { text: `A${name}` },
    { text: `harmless${name}`, end: 'fatal' },
    { text: `BANNED${name}`, end: 'fatal' },
    { text: `BANNED${name}`, end: 'fatal' },
    { status: 401 },
  ]

  /** Runs five prompts with replies chosen by `seed`. Returns each turn's end reason and request counts. */
  async function runSession(seed) {
    const random = createRandom(seed)
    const session = await host.createSession()
    const turns = []
    for (let index = 0; index < 5; index++) {
      const reply = index === 4 ? { text: 'last' } : random.pickItem(createReplies(index))
      const rejection = random.pickItem(REJECTIONS)
      provider.setFallbackReply((request) => (hasBannedText(request) ? rejection : reply))
      const requestOffset = provider.requests.length
      await host.runPrompt(session, `Q${index}`)
      const requests = provider.requests.slice(requestOffset)
      const ending = host.readEvents(session, 'turn/end').at(-1).data.reason.kind
      // The host itself retries some rejections. Those requests are not counted against the plugin.
      const retryCount = host.readEvents(session, 'llm/retry').filter(({ data }) => data.turn === index + 1).length
      const acceptedCount = requests.length - requests.filter(hasBannedText).length
      turns.push({ ending, acceptedCount, requestCount: requests.length - retryCount })
    }
    return turns
  }

  test('every turn that succeeds on the stock host succeeds with the plugin, with at most one more request', async () => {
    const runSeeds = () =>
      runOnEachRoute(harness, (route) => Array.fromAsync([1, 2, 3], (seed) => runSession(seed * route.length)))
    await host.setEnabled(false)
    const stockTurns = (await runSeeds().finally(() => host.setEnabled(true))).flat(2)
    const ourTurns = (await runSeeds()).flat(2)
    const summarizeTurn = ({ ending, acceptedCount }) => [ending, acceptedCount]
    assert.deepEqual(ourTurns.map(summarizeTurn), stockTurns.map(summarizeTurn))
    const extraCounts = ourTurns.map(({ requestCount }, index) => requestCount - stockTurns[index].requestCount)
    assert.deepEqual([...new Set(extraCounts)].sort(), [0, 1])
  })
})

test('a repetition loop stays readable and is not sent', async () => {
  const text = `Intro\n${'Let me check.\n'.repeat(6000)}`
  const session = await createAnsweredSession(harness, { text, chunkSize: 10_000, end: 'fatal' })
  assert.deepEqual(await harness.host.probeDialogue(session, 'Q2'), [
    'user: Q1',
    'assistant: Intro\nLet me check.\n',
    'user: Q2',
  ])
  assert.equal((await getView(harness.host, session)).turns[1].broken.unsaid, true)
  assert.ok((await harness.host.callRoute('answer', { sessionId: session, turn: 1 })).unsaid[0].looped === text)
})

describe('the next request', () => {
  const createFailedReply = (text) => ({ text, end: 'overloaded' })
  const cases = {
    'has the earliest of two equal attempts': [
      [createFailedReply('aaa'), createFailedReply('bbb'), createFailedReply('c')],
      ['aaa'],
    ],
    'has the attempt with most characters, not bytes': [
      [createFailedReply('😀你好'), createFailedReply('abcd'), createFailedReply('')],
      ['abcd'],
    ],
    'has the text exactly as it streamed': [[{ text: ' a\r\n\t"好" \\ ', end: 'fatal' }], [' a\r\n\t"好" \\ ']],
    'has the text of a cut connection': [
      [{ text: 'cut', end: 'reset', onSent: () => waitForStreamedText(harness.host, 'cut') }, { status: 400 }],
      ['cut'],
    ],
    'has only the answer when a retry succeeds': [[createFailedReply('a long failure'), { text: 'ok' }], ['ok']],
    'has the text without its reasoning': [[{ reasoning: 'hm', text: 'so', end: 'fatal' }], ['so']],
    'has nothing when only reasoning had streamed': [[{ reasoning: 'hm', end: 'fatal' }], []],
    'has nothing when the text was blank': [[{ text: ' \n ', end: 'fatal' }], []],
    'has no unfinished tool call': [
      [{ text: 'so', partialTool: { name: 'read', json: '{"file_' }, end: 'fatal' }],
      ['so'],
    ],
    'has no half of an emoji': [[{ text: ['a\ud83d', '\ude00b\ud83d'], end: 'fatal' }], ['a😀b']],
  }

  describeEachRoute(harness, () => {
    for (const [name, [replies, texts]] of Object.entries(cases)) {
      test(name, async () => {
        const session = await createAnsweredSession(harness, ...replies)
        const expected = ['user: Q1', ...texts.map((text) => `assistant: ${text}`), 'user: Q2']
        assert.deepEqual(await harness.host.probeDialogue(session, 'Q2'), expected)
        assert.deepEqual(harness.provider.rejectionReasons, [])
      })
    }

    test('has the text of the last step alone', async () => {
      const steps = [
        createFailedReply('a longer first try'),
        { text: 'look', tool: createReadCall('none') },
        { text: 'so', end: 'fatal' },
      ]
      const session = await createAnsweredSession(harness, ...steps)
      const tool = ['assistant: [tool_use]', 'user: [tool_result]']
      assert.deepEqual(await harness.host.probeDialogue(session, 'Q2'), [
        ...parseDialogue('Q1 look'),
        ...tool,
        ...parseDialogue('so Q2'),
      ])
    })
  })
})
