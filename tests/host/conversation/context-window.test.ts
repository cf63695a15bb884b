// A provider that rejects requests larger than its context window, summary requests included.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { test } from 'node:test'
import { createReadCall, getDialogue, getProjectDirectory, MODELS, ROUTES } from '../../harness/index.ts'
import { IS_HOST_0_2_1 } from '../../harness/versions.ts'
import { describeEachRoute } from '../routes.ts'
import { createAnsweredSession, createSessionWithTurns, getView, parseDialogue } from '../support.ts'
import { harness } from './harness.ts'
import { createLongText } from './long-text.ts'

const { home, host, provider } = harness
const getEndReasons = (session) => host.readEvents(session, 'turn/end').map(({ data }) => data.reason.kind)

describeEachRoute(harness, (route) => {
  test('a turn that overflowed, and was compacted in part, can be retried, edited or discarded', async () => {
    const files = Array.from({ length: 20 }, (_, index) => `file-${index}.txt`)
    for (const file of files)
      fs.writeFileSync(path.join(getProjectDirectory(home), file), `a line of ${file}\n`.repeat(300))
    provider.contextWindows = { [MODELS[route].model]: 30_000 }
    const session = await createSessionWithTurns(harness, 1)
    provider.queueReplies({ tool: files.map(createReadCall) })
    await host.runPrompt(session, `Q2 ${'at some length '.repeat(200)}`)
    await host.runPrompt(session, 'Q3')
    // Later releases truncate a summary request that overflows, so they recover without an action.
    const ending = IS_HOST_0_2_1 ? 'error' : 'completed'
    assert.deepEqual(getEndReasons(session), ['completed', ending, ending])
    assert.ok(host.readEvents(session, 'compaction/summary').length > 0)

    for (const [action, fields] of [
      ['regenerate', {}],
      ['regenerate', { text: 'Qedited' }],
      ['discard', {}],
    ]) {
      const fork = await host.forkSession(session)
      await host.runAction(action, fork, { turn: 2, later: 'drop', ...fields })
      const context = (await host.probeDialogue(fork, 'Q4')).map((line) => /^\w+: \w+/.exec(line)[0])
      const redone = action === 'discard' ? '' : `${fields.text ?? 'Q2'} ok `
      assert.deepEqual(context, parseDialogue(`Q1 A1 ${redone}Q4`))
      assert.deepEqual(getEndReasons(fork).slice(3), [action === 'discard' ? 'blocked' : 'completed', 'completed'])
    }
    await host.runAction('discard', session, { turn: 2 })
    const context = (await host.probeDialogue(session, 'Q4')).map((line) => /^\w+: \w+/.exec(line)[0])
    assert.deepEqual(context, parseDialogue(IS_HOST_0_2_1 ? 'Q1 A1 Q3 Q4' : 'Q1 A1 Q3 ok Q4'))
  })

  test('kept text is evicted to fit a smaller context window, and stays in the log', async () => {
    const text = createLongText(104_000)
    const session = await createAnsweredSession(harness, { text, chunkSize: 50_000, end: 'fatal' })
    const smaller = MODELS[ROUTES.find((name) => name !== route)]
    provider.contextWindows[smaller.model] = 128_000
    await host.selectModel(session, smaller)
    await host.runPrompt(session, 'Q2')
    assert.equal(getEndReasons(session).at(-1), 'completed')
    assert.doesNotMatch(getDialogue(provider.requests.at(-1)).join(), /word/)
    // Later releases first compact the kept text, like any other message.
    assert.equal((await getView(host, session)).turns[1].broken.text, IS_HOST_0_2_1 ? 'withdrawn' : 'kept')
    assert.ok(host.readEvents(session, 'assistant/message')[0].data.message.content[0].text === text)
  })

  test('a Continue that overflows answers the question again, and reports that it restarted', async () => {
    const text = createLongText(104_000)
    const session = await createAnsweredSession(harness, { text, chunkSize: 50_000, end: 'fatal' })
    provider.contextWindows[MODELS[route].model] = 128_000
    await host.runAction('continue', session, { turn: 1 })
    assert.equal(getEndReasons(session).at(-1), 'completed')
    assert.deepEqual(getDialogue(provider.requests.at(-1)), parseDialogue('Q1'))
    const { restarted, passages } = await host.callRoute('answer', { sessionId: session, turn: 1 })
    assert.deepEqual(restarted, [1])
    assert.ok(passages[0].texts[0] === text)
  })
})
