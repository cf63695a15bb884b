// Continue and Resume after a failed or interrupted turn: the provider's request, and the take's displayed text.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { test } from 'node:test'
import {
  createReadCall,
  createWriteCall,
  getDialogue,
  getProjectDirectory,
  ROUTES,
  waitUntil,
} from '../../harness/index.ts'
import { describeEachRoute } from '../routes.ts'
import {
  createAnsweredSession,
  createSessionStoppedInRetry,
  getView,
  parseDialogue,
  queueStalledReply,
} from '../support.ts'
import { harness, MAX_RETRIES } from './harness.ts'

const INSTRUCTION = /^user: Continue exactly/
const UNAVAILABLE = Array(1 + MAX_RETRIES).fill({ status: 503 })

const { host, provider } = harness

describeEachRoute(harness, (route) => {
  const getTurnFailure = async (session, turn = 1) => (await getView(host, session)).turns[turn].broken
  const getAnswer = (sessionId, turn = 1) => host.callRoute('answer', { sessionId, turn })
  const getLastDialogue = (options?) => getDialogue(provider.requests.at(-1), options)
  const getNormalizedDialogue = () => getLastDialogue().map((line) => (INSTRUCTION.test(line) ? 'instruction' : line))

  async function stopTurn(session, turn = 1) {
    await host.cancelTurn(session)
    await host.waitForTurnEnd(session, turn)
  }

  /** Each function sends the prompt, and ends its turn in the third step. */
  const ENDINGS = {
    async 'an error'(session) {
      provider.queueReplies(...UNAVAILABLE)
      await host.runPrompt(session, 'Q1')
    },
    async 'Stop while a call is written'(session) {
      const streaming = queueStalledReply(provider, {
        partialTool: { name: 'write', json: '{"file_path":"hal' },
        deltaDelayMs: 30,
      })
      await host.sendPrompt(session, 'Q1')
      await streaming
      await stopTurn(session)
    },
    async 'kill -9'(session) {
      const streaming = queueStalledReply(provider, {})
      await host.sendPrompt(session, 'Q1')
      await streaming
      await waitUntil(() => host.readEvents(session, 'step/start').length === 3, 'the third step to be on disk')
      await host.kill()
      await host.restart({ port: host.port }) // a new port would be announced in the request
      await host.callRoute('context', { sessionId: session })
      await host.waitForTurnEnd(session, 1)
    },
  }

  /**
   * Runs two steps that each write a file, ends the turn with `endTurn`, and resumes it. The files are deleted before
   * Resume, to detect a repeated tool call.
   */
  async function runAndResumeTurn(endTurn) {
    const session = await host.createSession()
    const files = ['one', 'two'].map((name) => path.join(getProjectDirectory(harness.home), `${name}-${session}.txt`))
    provider.queueReplies(...files.map((file) => ({ tool: createWriteCall(path.basename(file)) })))
    await endTurn(session)
    const failed = provider.requests.at(-1)
    const { onward: continuation } = await getTurnFailure(session)
    for (const file of files) fs.rmSync(file)

    provider.queueReplies({ text: 'Done' })
    await host.runAction('continue', session, { turn: 1 })
    assert.notEqual(provider.requests.at(-1), failed)
    assert.deepEqual(files.filter(fs.existsSync), [])
    assert.deepEqual(
      host.readEvents(session, 'tool/call').filter(({ data }) => data.turn > 1),
      [],
    )
    return { session, onward: continuation, failed }
  }

  for (const [ending, endTurn] of Object.entries(ENDINGS)) {
    test(`after tool steps and ${ending}, Resume sends the request that failed again`, async () => {
      const { session, onward: continuation, failed } = await runAndResumeTurn(endTurn)
      assert.deepEqual(continuation, { kind: 'resume', step: 3 })
      const previousDialogue = getDialogue(failed, { details: true })
      assert.deepEqual(getLastDialogue({ details: true }), previousDialogue)
      assert.deepEqual(provider.requests.at(-1).messages.slice(0, failed.messages.length), failed.messages)
      await host.runPrompt(session, 'Q2')
      assert.deepEqual(getLastDialogue({ details: true }), [...previousDialogue, ...parseDialogue('Done Q2')])
    })
  }

  test('after Stop while a tool runs, Resume sends that call with its result, and runs nothing again', async () => {
    const { onward: continuation, failed } = await runAndResumeTurn(async (session) => {
      const outputLength = host.getOutput().length
      provider.queueReplies({ tool: createWriteCall('slow.txt') })
      await host.sendPrompt(session, 'Q1')
      await waitUntil(() => host.getOutput().includes('the slow tool runs', outputLength), 'the tool to run')
      await stopTurn(session)
    })
    assert.deepEqual(continuation, { kind: 'resume', step: 4, cause: 'interrupted-call' })
    assert.deepEqual(getLastDialogue(), [...getDialogue(failed), 'assistant: [tool_use]', 'user: [tool_result]'])
  })

  test('after the output limit truncates a tool call, Resume reports it and asks for smaller parts', async () => {
    const { onward: continuation, failed } = await runAndResumeTurn(async (session) => {
      provider.queueReplies({ partialTool: { name: 'write', json: '{"file_path":"hal' }, end: 'max_tokens' })
      await host.runPrompt(session, 'Q1')
    })
    assert.deepEqual(continuation, { kind: 'resume', step: 3, cause: 'dropped-call' })
    assert.deepEqual(getLastDialogue().slice(0, -1), getDialogue(failed))
    assert.match(getLastDialogue().at(-1), /^user: .*none of its tool calls ran.*smaller parts/)
  })

  test('a turn that ends with reasoning only, at the limit or after tool steps, is resumed with an instruction', async () => {
    for (const replies of [
      [{ reasoning: 'hm', end: 'max_tokens' }],
      [{ tool: createReadCall('none') }, { reasoning: 'hm' }],
    ]) {
      const session = await createAnsweredSession(harness, ...replies)
      assert.deepEqual((await getTurnFailure(session)).onward, {
        kind: 'resume',
        step: replies.length,
        cause: 'reasoning-only',
      })
      provider.queueReplies({ text: 'Done' })
      await host.runAction('continue', session, { turn: 1 })
      assert.match(getLastDialogue().at(-1), /^user: .*give the answer.*hm$/s)
      assert.deepEqual((await host.probeDialogue(session, 'Q2')).slice(-2), parseDialogue('Done Q2'))
    }
  })

  test('editing an answer that has tool calls changes only its text in the request', async () => {
    const step = { reasoning: 'hm', signature: 'signed', text: 'original', tool: createReadCall('none') }
    const session = await createAnsweredSession(harness, step, { status: 401 })
    const getAssistantJson = () =>
      JSON.stringify(provider.requests.at(-1).messages.find(({ role }) => role === 'assistant'))
    const original = getAssistantJson()
    assert.match(original, route === 'openai' ? /"reasoning_content":"hm"/ : /"signature":"signed"/)
    await host.runAction('revise', session, { turn: 1, text: 'edited' })
    await host.runPrompt(session, 'Q2')
    assert.equal(getAssistantJson(), original.replace('original', 'edited'))
  })

  test('a continued answer is shown as one, and sent as it was written', async () => {
    const session = await createAnsweredSession(harness, { text: '```js\nconst total = pri', end: 'fatal' })
    provider.queueReplies({ text: '```js\nconst total = price\n', end: 'max_tokens' }, { text: 'pay(total)\n```' })
    await host.runAction('continue', session, { turn: 1 })
    await host.runAction('continue', session, { turn: 1 })
    const parts = [1, 2, 3].map((turn) => ({ turn, step: 1 }))
    const passages = [{ parts, texts: ['```js\nconst total = price\npay(total)\n```'] }]
    assert.deepEqual((await getAnswer(session, 3)).passages, passages)
    await host.runPrompt(session, 'Q2')
    assert.deepEqual(getNormalizedDialogue(), [
      'user: Q1',
      'assistant: ```js\nconst total = pri',
      'instruction',
      'assistant: ```js\nconst total = price\n',
      'instruction',
      'assistant: pay(total)\n```',
      'user: Q2',
    ])
  })

  test('text that starts with an emoji is kept once, and can be continued', async () => {
    const failed = await createAnsweredSession(harness, { text: '😀 Half', end: 'fatal' })
    assert.deepEqual((await getTurnFailure(failed)).onward, { kind: 'continue' })

    const session = await createSessionStoppedInRetry(harness, { failed: '😀', retry: { text: '😀 Half' } })
    assert.equal(host.readEvents(session, 'assistant/message').length, 1)
    await host.runAction('continue', session, { turn: 1 })
    assert.deepEqual(getNormalizedDialogue(), ['user: Q1', 'assistant: 😀 Half', 'instruction'])
  })

  test('a continued answer can be edited twice, and the step before it stays', async () => {
    const session = await createAnsweredSession(
      harness,
      { text: 'look', tool: createReadCall('none') },
      { text: 'half', end: 'fatal' },
    )
    provider.queueReplies({ text: 'rest' })
    await host.runAction('continue', session, { turn: 1 })
    await host.runAction('revise', session, { turn: 2, text: 'once' })
    await host.runAction('revise', session, { turn: 3, text: 'twice' })
    const tool = ['assistant: [tool_use]', 'user: [tool_result]']
    assert.deepEqual(await host.probeDialogue(session, 'Q2'), [
      ...parseDialogue('Q1 look'),
      ...tool,
      ...parseDialogue('twice Q2'),
    ])
  })

  test('a long attempt can be read and kept after its retry was stopped at "Sure"', async () => {
    const session = await createSessionStoppedInRetry(harness, {
      failed: 'A long answer that was cu',
      retry: { text: 'Sure' },
    })
    assert.equal((await getTurnFailure(session)).keepable, true)
    assert.equal((await getAnswer(session)).unsaid[0].longer, 'A long answer that was cu')

    await host.runAction('restore', session, { turn: 1 })
    assert.deepEqual((await getAnswer(session)).passages[0].texts, ['A long answer that was cu'])
    provider.queueReplies({ text: 't short.' })
    await host.runAction('continue', session, { turn: 1 })
    assert.deepEqual(getNormalizedDialogue(), ['user: Q1', 'assistant: A long answer that was cu', 'instruction'])
    assert.deepEqual((await getAnswer(session)).passages[0].texts, ['A long answer that was cut short.'])
  })

  test('an instruction to continue that got no answer is not sent again', async () => {
    const session = await createAnsweredSession(harness, { text: 'Half', end: 'fatal' }, { status: 401 })
    await host.runAction('continue', session, { turn: 1 })
    await host.waitForTurnEnd(session, 3) // a no-request turn removes the instruction
    assert.deepEqual(await host.probeDialogue(session, 'Q2'), parseDialogue('Q1 Half Q2'))

    const secondSession = await createAnsweredSession(
      harness,
      { text: 'Hal', end: 'fatal' },
      { status: 401 },
      { text: 'f' },
    )
    await host.runAction('continue', secondSession, { turn: 1 })
    await host.waitForTurnEnd(secondSession, 3)
    await host.runAction('continue', secondSession, { turn: 1 })
    assert.deepEqual(getNormalizedDialogue(), [...parseDialogue('Q1 Hal'), 'instruction'])
    assert.deepEqual((await getAnswer(secondSession)).passages[0].texts, ['Half'])
  })

  test('reasoning from a failed stream is readable, and is never sent', async () => {
    const reasoning = 'Let me see. '.repeat(1400)
    const session = await createAnsweredSession(harness, { reasoning, chunkSize: 2000, end: 'fatal' })
    assert.equal((await getAnswer(session)).unsaid[0].reasoning, reasoning)
    assert.deepEqual(await host.probeDialogue(session, 'Q2'), parseDialogue('Q1 Q2'))
  })

  test('text before a call that never finished can be continued', async () => {
    const partialTool = { name: 'write', json: '{"file_pa' }
    const session = await createAnsweredSession(harness, { text: 'Writing.', partialTool, end: 'fatal' })
    const { ending, text, onward: continuation } = await getTurnFailure(session)
    assert.deepEqual([ending, text, continuation], ['failed', 'kept', { kind: 'continue' }])
  })

  if (route !== ROUTES[0]) return

  for (const ending of ['Stop', 'a kill']) {
    test(`${ending} during a command marks its step as interrupted`, async () => {
      const session = await host.createSession()
      const marker = path.join(getProjectDirectory(harness.home), `started-${session}`)
      const input = { command: `touch ${path.basename(marker)}; sleep 20`, description: 'Wait' }
      provider.queueReplies({ tool: createReadCall('none') }, { tool: { name: 'bash', input } })
      await host.sendPrompt(session, 'Q1')
      await waitUntil(
        () => fs.existsSync(marker) && host.readEvents(session, 'tool/call').length === 2,
        'the command to start',
      )
      if (ending === 'Stop') await host.cancelTurn(session)
      else {
        await host.kill()
        await host.restart({ port: host.port })
        await host.callRoute('context', { sessionId: session })
      }
      await host.waitForTurnEnd(session, 1)
      assert.deepEqual((await getTurnFailure(session)).onward, { kind: 'resume', step: 3, cause: 'interrupted-call' })
    })
  }

  test('after 27 steps with no text, Resume starts at step 28', async () => {
    const steps = Array.from({ length: 27 }, (_, step) => ({ tool: createReadCall(`missing-${step}.txt`) }))
    const session = await createAnsweredSession(harness, ...steps, ...UNAVAILABLE)
    const previousDialogue = getLastDialogue({ details: true })
    assert.deepEqual((await getTurnFailure(session)).onward, { kind: 'resume', step: 28 })
    await host.runAction('continue', session, { turn: 1 })
    assert.deepEqual(getLastDialogue({ details: true }), previousDialogue)
  })

  test('a turn that was compacted while it ran can be continued', async () => {
    const longText = 'word '.repeat(4000)
    const auxiliaryCount = provider.auxiliaryRequests.length
    const session = await createAnsweredSession(
      harness,
      { text: longText, chunkSize: 4000, tool: createReadCall('a.txt') },
      { text: longText, chunkSize: 4000, tool: createReadCall('b.txt') },
      { status: 400, message: "This model's maximum context length is 1000 tokens" },
      { text: 'Half', end: 'fatal' },
    )
    assert.ok(
      provider.auxiliaryRequests.length > auxiliaryCount &&
        getLastDialogue().join().includes('Summary of the conversation'),
    )
    const previousDialogue = getLastDialogue()
    await host.runAction('continue', session, { turn: 1 })
    assert.deepEqual(getNormalizedDialogue(), [...previousDialogue, 'assistant: Half', 'instruction'])
  })

  test('in a nearly full context, Continue compacts and then completes', async () => {
    const session = await createAnsweredSession(harness, { text: 'old '.repeat(200_000), chunkSize: 100_000 })
    provider.queueReplies({ text: 'new '.repeat(200_000), chunkSize: 100_000, end: 'max_tokens', inputTokens: 900_000 })
    await host.runPrompt(session, 'Q2')
    provider.queueReplies({ text: 'the end' })
    await host.runAction('continue', session, { turn: 2 })
    assert.equal(host.readEvents(session, 'compaction/summary').length, 1)
    assert.deepEqual(
      getNormalizedDialogue()
        .slice(-2)
        .map((line) => line.slice(0, 14)),
      ['assistant: new', 'instruction'],
    )
    assert.equal(host.readEvents(session, 'turn/end').at(-1).data.reason.kind, 'completed')
  })

  for (const action of ['continue', 'regenerate', 'discard']) {
    test(`${action} works while a message is queued behind the failed turn`, async () => {
      const session = await host.createSession()
      provider.queueReplies({ text: 'Half', end: 'fatal', onSent: () => host.sendPrompt(session, 'Queued') })
      await host.runPrompt(session, 'Q1')
      const countQueued = async () => (await host.getProjections(session)).inbox['next-turn'].length
      assert.equal(await countQueued(), 1)
      const first = provider.requests.length
      await host.runAction(action, session, { turn: 1 })
      if (action === 'discard') return assert.deepEqual([await countQueued(), provider.requests.length], [1, first])
      assert.match(getDialogue(provider.requests[first]).at(-1), action === 'continue' ? INSTRUCTION : /Q1/)
      await waitUntil(
        async () => (await countQueued()) === 0 && host.getLastEndedTurn(session) === 3,
        'the queued message to run',
      )
      assert.equal(getLastDialogue().at(-1), 'user: Queued')
    })
  }

  test('the answer and join routes name the cause of a bad request', async () => {
    const sessionId = await createAnsweredSession(harness, { text: 'A1' })
    assert.equal((await getAnswer(sessionId, 7)).code, 'not-found')
    assert.equal((await host.callRoute('answer', { sessionId })).code, 'bad-request')
    const errorReply = await host.callRoute('join', { sessionId, text: 1, more: '' })
    assert.deepEqual([errorReply.code, /text/.test(errorReply.message)], ['bad-request', true])
    assert.equal((await host.callRoute('join', { sessionId, text: 'o', more: 'k \ud83d' })).text, 'ok ')
  })
})
