// Continued answers, edited answers and uncommitted text. RETAKE_SHOTS=DIRECTORY saves screenshots there.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { openSession } from '../../harness/browser.ts'
import { createWriteCall, type Reply, waitUntil } from '../../harness/index.ts'
import { type Chat, waitUntilEqual } from '../chat.ts'
import { app } from './app.ts'

const { host, provider, createSessionWithReplies, openChat } = app

const ANSWER = `An extraordinary cache needs three things:

1. A key for each file
2. A way to notice **changes** on disk

| Check | Cost | Catches |
|---|---|---|
| Size | Nothing | Most edits |
| Hash | One read | Every edit |

\`\`\`python
def is_fresh(entry, path):
    stat = os.stat(path)
    return entry.size == stat.st_size
\`\`\`

文件变化时就淘汰对应条目，先比较大小，再计算哈希。`

/** Splits `ANSWER` after each of `markers`. */
function splitAnswerAfter(...markers: string[]): string[] {
  const cuts = [0, ...markers.map((marker) => ANSWER.indexOf(marker) + marker.length), ANSWER.length]
  return cuts.slice(1).map((end, index) => ANSWER.slice(cuts[index], end))
}

function splitWithOverlap(marker: string, repeated: string): string[] {
  const [text, more] = splitAnswerAfter(marker)
  return [text, repeated + more]
}

const CUTS = {
  'a word': splitAnswerAfter('An extra'),
  'a list': splitAnswerAfter('notice **cha'),
  'a table': splitAnswerAfter('| Hash | One r'),
  'a fence': splitAnswerAfter('stat = os.s'),
  'a Chinese sentence': splitAnswerAfter('文件变化时就淘'),
  'a word and a list': splitAnswerAfter('An extra', '2. A w'),
  'a table twice': splitAnswerAfter('|---|--', '| Size | No'),
  'a fence twice': splitAnswerAfter('``', 'return en'),
  'a Chinese sentence twice': splitAnswerAfter('文件变', '先比'),
  'a fence that is opened again': splitWithOverlap('os.stat(path)\n', '```python\n'),
  'a line that is repeated': splitWithOverlap('os.stat(path)\n', '    stat = os.stat(path)\n'),
  'a table whose header is repeated': splitWithOverlap('| Ha', '\n\n| Check | Cost | Catches |\n|---|---|---|\n| Ha'),
}

/** Creates a session whose only answer is `parts`, with a Continue before each part after the first. */
async function createContinuedSession(parts: string[]) {
  const ends = ['fatal', 'max_tokens'] as const
  const replies = parts.map(
    (text, index): Reply => ({ text, chunkSize: 50, end: parts[index + 1] ? ends[index] : 'ok' }),
  )
  const session = await createSessionWithReplies(replies)
  for (const _ of parts.slice(1)) await host.runAction('continue', session, { turn: 1 })
  return session
}

const getResponseRows = (chat: Chat) => chat.rows.and(chat.page.locator('[data-chat-group-part="response"]')).visible()
const readMarkup = (chat: Chat) => getResponseRows(chat).evaluateAll((rows) => rows.map((row) => row.innerHTML))
const getActionBars = (chat: Chat) => chat.rows.locator('[data-clock="end"]')

async function clickCopy(chat: Chat, within = getActionBars(chat)) {
  await chat.page.evaluate(() => navigator.clipboard.writeText(''))
  await within.getByRole('button', { name: /^(Copy|复制)$/ }).click()
  return chat.page.evaluate(() => navigator.clipboard.readText())
}

/** Queues a reply that blocks after its text until the returned function is called. */
function queueBlockedReply(reply: Reply) {
  const { promise, resolve } = Promise.withResolvers<void>()
  provider.queueReplies({ ...reply, onSent: () => promise })
  return resolve
}

test('a continued answer looks and copies as the uncut one', async (t) => {
  const chat = await openChat(t, await createContinuedSession([ANSWER]))
  await getResponseRows(chat).locator('pre span[style]').first().waitFor()
  const [uncut, box] = [await readMarkup(chat), await getResponseRows(chat).boundingBox()]
  await chat.takeScreenshot('uncut')

  for (const [name, parts] of Object.entries(CUTS)) {
    await t.test(`cut inside ${name}`, async () => {
      await openSession(chat.page, await createContinuedSession(parts))
      await chat.page.mouse.move(0, 0)
      const line = parts.length > 2 ? 'Continued 2 times' : 'Continued after an error'
      await waitUntilEqual(() => chat.rows.locator('.retake-breaks').allInnerTexts(), [line])
      await waitUntilEqual(() => readMarkup(chat), uncut)
      const { width, height } = await getResponseRows(chat).boundingBox()
      assert.deepEqual([width, height], [box.width, box.height])
      await chat.takeScreenshot(name)
      assert.equal(await getActionBars(chat).count(), 1)
      assert.equal(await clickCopy(chat), ANSWER)
      assert.doesNotMatch((await chat.rows.allInnerTexts()).join(), /Stopped|Failed|Content Exists Risk|limit/)
    })
  }
})

test('a continuation streams into the same message, and no frame shows the overlap', async (t) => {
  const [text, more] = splitAnswerAfter('stat = os.s')
  const chat = await openChat(t, await createSessionWithReplies({ text, end: 'fatal' }))
  await chat.page.getByText('Content Exists Risk').waitFor()
  assert.equal(await chat.page.getByText('Stopped').count(), 0)
  await chat.takeScreenshot('before')
  const watcher = await chat.page.evaluateHandle(() => {
    const counts = new Set()
    let frame
    const recordFrame = () => {
      const visibleText = document.querySelector('[data-slot="conversation.chat.flow"]').textContent
      counts.add(
        `${visibleText.split('extraordinary').length - 1} ${visibleText.split('stat = os').length - 1} ${visibleText.includes('```')}`,
      )
      frame = requestAnimationFrame(recordFrame)
    }
    recordFrame()
    return function stop() {
      cancelAnimationFrame(frame)
      return [...counts]
    }
  })

  // The first attempt is retried, which restarts the stream.
  const repeating = `\`\`\`python\n    stat = os.s${more}`
  provider.queueReplies({ text: repeating.slice(0, 70), deltaDelayMs: 30, end: 'overloaded' })
  const finish = queueBlockedReply({ reasoning: 'Where was I?', text: repeating, chunkSize: 4, deltaDelayMs: 20 })
  await chat.runTurn(async () => {
    await chat.getButton('Continue').click()
    await getResponseRows(chat).getByText('再计算哈希。').waitFor()
    assert.equal(await getResponseRows(chat).count(), 1)
    assert.match(await getResponseRows(chat).locator('pre').innerText(), /stat = os\.stat\(path\)\n\s+return/)
    await chat.takeScreenshot('streaming')
    finish()
  })
  await waitUntilEqual(() => clickCopy(chat), ANSWER)
  assert.deepEqual(await watcher.evaluate((stop) => stop()), ['1 1 false'])
  await chat.assertSameAfterReload()

  await chat.getButton('Continued after an error').click()
  await chat.page.getByText('Failed: Content Exists Risk').waitFor()
})

test('a Continue that fails leaves the text whole, with Copy and the latest error', async (t) => {
  const session = await createSessionWithReplies([
    { text: 'One, tw', end: 'fatal' },
    { text: 'o, thr', end: 'fatal' },
    { text: ' ', end: 'fatal', message: 'scripted failure' },
  ])
  for (const _ of [1, 2]) await host.runAction('continue', session, { turn: 1 })
  await host.waitForTurnEnd(session, 4) // a no-request turn removes the instruction
  const chat = await openChat(t, session)
  await waitUntilEqual(() => getResponseRows(chat).allInnerTexts(), ['One, two, thr'])
  await chat.page.getByText('scripted failure').waitFor()
  assert.equal(await clickCopy(chat), 'One, two, thr')
  await chat.takeScreenshot('failed again')
  provider.queueReplies({ text: 'ee.' })
  await chat.clickAndWaitForTurn('Continue')
  await waitUntilEqual(() => getResponseRows(chat).allInnerTexts(), ['One, two, three.'])
  assert.equal(await getActionBars(chat).count(), 1)
})

test('an older turn is continued in place, and text before a tool call is not joined to what follows it', async (t) => {
  const chat = await openChat(t, await createSessionWithReplies({ text: 'I will wri', end: 'max_tokens' }, 'A2'))
  provider.queueReplies({ text: 'te it.', tool: createWriteCall('older.txt') })
  const finish = queueBlockedReply({ text: 'Written.' })
  await chat.runTurn(
    async () => {
      await chat.getButton('Continue').click()
      await waitUntilEqual(() => getResponseRows(chat).allInnerTexts(), ['I will write it.', 'Written.', 'A2'])
      finish()
    },
    { extraTurns: 1 },
  )
  const work = ['assistant: I will write it.', 'assistant: [tool_use]', 'user: [tool_result]']
  await chat.assertDialogue('user: Q1', ...work, 'assistant: Written.', 'user: Q2', 'assistant: A2')
  assert.equal(await clickCopy(chat, getActionBars(chat).first()), 'Written.')
})

test('text that was lost is joined too, once Continue has kept it', async (t) => {
  await host.setEnabled(false)
  const session = await createSessionWithReplies({ text: '```sh\nmake te', end: 'fatal' })
  await host.setEnabled(true)
  const chat = await openChat(t, session)
  await chat.page.locator('.retake-unsaid').getByText('make te').waitFor()
  provider.queueReplies({ status: 401 })
  await chat.runTurn(() => chat.getButton('Continue').click(), { extraTurns: 1 })
  assert.equal(await clickCopy(chat, chat.page.locator('.retake-unstored > .retake-buttons')), '```sh\nmake te')
  await chat.takeScreenshot('kept later')

  provider.queueReplies({ text: 'st\n```' })
  await chat.clickAndWaitForTurn('Continue')
  await waitUntilEqual(() => chat.rows.locator('pre').allInnerTexts(), ['make test'])
  assert.equal(await clickCopy(chat), '```sh\nmake test\n```')
})

test('a resumed turn keeps its steps, and has one action bar', async (t) => {
  const session = await createSessionWithReplies([
    { text: 'First the file.', tool: createWriteCall('resumed.txt') },
    { status: 400 },
  ])
  const chat = await openChat(t, session)
  await chat.getButton('Resume from step 2').waitFor()
  assert.doesNotMatch((await chat.rows.allInnerTexts()).join(), /No text|Stopped/)
  await chat.takeScreenshot('resume')
  provider.queueReplies({ text: 'It is written.' })
  await chat.clickAndWaitForTurn('Resume from step 2')
  await waitUntilEqual(() => getResponseRows(chat).allInnerTexts(), ['First the file.', 'It is written.'])
  assert.equal(await clickCopy(chat), 'It is written.')
  assert.equal(await chat.page.getByText('scripted failure').count(), 0)
  await chat.takeScreenshot('resumed')
})

test('an edited answer shows and copies its new text, and the original is the previous take', async (t) => {
  const session = await createContinuedSession(['The capital is Syd', 'ney.'])
  const chat = await openChat(t, session)
  assert.equal((await host.callRoute('inspect', { sessionId: session, turn: 1 })).answer, 'The capital is Sydney.')
  await host.runAction('revise', session, { turn: 1, text: 'The capital is **Canberra**.' })
  await waitUntilEqual(() => getResponseRows(chat).allInnerTexts(), ['The capital is Canberra.'])
  assert.equal(await clickCopy(chat), 'The capital is **Canberra**.')
  await chat.takeScreenshot('edited')
  await chat.getButton('Previous answer').click()
  await waitUntilEqual(() => getResponseRows(chat).allInnerTexts(), ['The capital is Sydney.'])
  assert.deepEqual(await host.probeDialogue(session, 'Q2'), [
    'user: Q1',
    'assistant: The capital is **Canberra**.',
    'user: Q2',
  ])
})

/** Creates a session in which a long attempt fails, and its retry is stopped after "Sure". */
async function createStoppedRetrySession() {
  const session = await createSessionWithReplies()
  provider.queueReplies({
    reasoning: 'The user wants a cache. <b>Plan</b>:\n\nkeys first.',
    text: splitAnswerAfter('disk')[0],
    end: 'overloaded',
  })
  await host.runTurn(session, async () => {
    const streamed = new Promise((onSent) =>
      provider.queueReplies({ text: 'Sure', deltaDelayMs: 100, end: 'stall', onSent }),
    )
    await host.sendPrompt(session, 'Q1')
    await streamed
    await host.cancelTurn(session)
  })
  return session
}

test('a longer attempt and its reasoning can be read and copied, and the text kept', async (t) => {
  const chat = await openChat(t, await createStoppedRetrySession())
  const [reasoning, longer] = [chat.page.locator('.retake-reasoning'), chat.page.locator('.retake-longer')]
  await reasoning.getByRole('button').click()
  await reasoning.getByText('<b>Plan</b>').waitFor()
  assert.match(await clickCopy(chat, reasoning), /^The user wants.*first\.$/s)
  await longer.getByRole('button').click()
  const [text] = splitAnswerAfter('disk')
  assert.equal(await clickCopy(chat, longer), text)

  await chat.clickAndWaitForTurn('Keep this text')
  await getResponseRows(chat).getByText('An extraordinary cache').waitFor()
  assert.deepEqual([await longer.count(), await chat.page.getByText('Sure').count()], [0, 0])
  assert.equal(await clickCopy(chat), text)
  await chat.takeScreenshot('kept longer')
})

test('when the joined text does not load, the parts stay, and it can be loaded again', async (t) => {
  const chat = await openChat(t, await createSessionWithReplies({ text: 'One, tw', end: 'fatal' }))
  await chat.page.route('**/session-retry/answer', (route) => route.abort())
  provider.queueReplies({ text: 'o.' })
  await chat.clickAndWaitForTurn('Continue')
  await waitUntilEqual(() => getResponseRows(chat).allInnerTexts(), ['One, tw', 'o.'])
  await chat.page.unrouteAll()
  await chat.getButton('Try again').click()
  await waitUntilEqual(() => getResponseRows(chat).allInnerTexts(), ['One, two.'])
})

test('the notices of continued and uncommitted text are translated to Chinese', async (t) => {
  const pageOptions = { language: 'zh', theme: 'dark' } as const
  const [twice, stopped] = [await createContinuedSession(CUTS['a fence twice']), await createStoppedRetrySession()]
  const chat = await openChat(t, twice, pageOptions)
  await chat.getButton('已继续 2 次').click()
  await waitUntilEqual(
    () => chat.page.locator('.retake-cause').allInnerTexts(),
    ['出错：Content Exists Risk', '达到输出上限'],
  )
  await chat.takeScreenshot('zh continued')
  await openSession(chat.page, stopped)
  for (const name of [/^未保留的思考/, /^之前的一次尝试/]) await chat.page.getByRole('button', { name }).click()
  await chat.getButton('保留这段文字').waitFor()
  await chat.takeScreenshot('zh unsaid')
})

test('a Continue that is answered without the kept text says so, and that text can be copied', async (t) => {
  const chat = await openChat(t, await createSessionWithReplies({ text: 'The first half', end: 'fatal' }))
  provider.queueReplies({ status: 400, message: 'Content Exists Risk' }, { text: 'A new answer' })
  await chat.clickAndWaitForTurn('Continue')
  assert.deepEqual(chat.getRequestDialogue(), ['user: Q1'])
  await waitUntilEqual(() => getResponseRows(chat).allInnerTexts(), ['The first half', 'A new answer'])
  const notice = chat.page.locator('.retake-evicted')
  await notice.getByText(/rejected a request with this text.*starts again without it/).waitFor()
  assert.equal(await chat.page.locator('.retake-breaks').count(), 0)
  assert.equal(await clickCopy(chat, notice), 'The first half')
  assert.equal(await clickCopy(chat), 'A new answer')
  await chat.takeScreenshot('restarted')
})

test('the notice names a loop, a dropped call, a missing answer and an interrupted step', async (t) => {
  const looped = `Intro.\n\n${'Let me check.\n'.repeat(300)}`
  const session = await createSessionWithReplies(
    { text: looped, chunkSize: 2000, end: 'fatal' },
    { text: 'Writing.', partialTool: { name: 'write', json: '{"file_pa' }, end: 'max_tokens' },
  )
  const input = { command: 'sleep 20', description: 'Wait' }
  provider.queueReplies({ tool: createWriteCall('before-command.txt') }, { tool: { name: 'bash', input } })
  await host.sendPrompt(session, 'Q3')
  await waitUntil(() => host.readEvents(session, 'tool/call').at(-1)?.data.name === 'bash', 'the command to start')
  await host.cancelTurn(session)
  await host.waitForTurnEnd(session, 3)
  provider.queueReplies({ tool: createWriteCall('before-reasoning.txt') }, { reasoning: 'hm' })
  await host.runPrompt(session, 'Q4')

  const chat = await openChat(t, session)
  const getNotice = (turn) => chat.getTurn(turn).locator('.retake-notice').innerText()
  assert.match(await getNotice(2), /^The output limit cut a tool call, so it did not run/)
  assert.match(await getNotice(4), /^Kept the step that finished · The model stopped after its reasoning/)
  assert.match(await getNotice(3), /^Kept the step that finished · Step 2 was interrupted/)
  await chat.takeScreenshot('notices')
  await chat.page.getByRole('button', { name: /The model repeated itself/ }).click()
  assert.equal(await clickCopy(chat, chat.page.locator('.retake-looped')), looped)
  await chat.takeScreenshot('looped')
})
