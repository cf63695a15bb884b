import assert from 'node:assert/strict'
import { test } from 'node:test'
import { submitInComposer } from '../../harness/browser.ts'
import { createReadCall, createWriteCall, MODELS, waitUntil } from '../../harness/index.ts'
import { createLongText } from '../../host/conversation/long-text.ts'
import { CONTINUED, waitUntilEqual } from '../chat.ts'
import { app } from './app.ts'

const { host, provider, createSessionWithReplies, openChat } = app

const readClipboard = (chat) => chat.page.evaluate(() => navigator.clipboard.readText())
const listRecoveryButtons = (chat, turn) =>
  chat.getTurn(turn).locator('.retake-tail > .retake-buttons > .retake-button').allInnerTexts()

test('the text of a failed turn is still there after a reload, and can be copied', async (t) => {
  const chat = await openChat(t, await createSessionWithReplies('A1'))
  provider.queueReplies({ text: 'Half an answer', end: 'fatal', inputTokens: 1234 })
  await chat.sendPrompt('Q2')
  await chat.assertDialogue('user: Q1', 'assistant: A1', 'user: Q2', 'assistant: Half an answer')

  await chat.reload()
  await chat.assertDialogue('user: Q1', 'assistant: A1', 'user: Q2', 'assistant: Half an answer')
  await chat.getTurn(2).getByText('Content Exists Risk').waitFor()
  await chat.getTurn(2).getByText('Kept 14 characters').waitFor()
  await chat.getButton('Copy', 2).click()
  assert.equal(await readClipboard(chat), 'Half an answer')

  provider.queueReplies({ text: 'A whole answer' })
  await chat.clickAndWaitForTurn('Regenerate', 2)
  await chat.assertDialogue('user: Q1', 'assistant: A1', 'user: Q2', 'assistant: A whole answer')
})

test('the notice gives the usage that the failed attempts reported', async (t) => {
  const session = await createSessionWithReplies()
  await host.selectModel(session, MODELS.openai)
  t.after(() => host.selectModel(session, MODELS.deepseek))
  provider.queueReplies({ text: 'Half', end: 'fatal', inputTokens: 1234 })
  await host.runPrompt(session, 'Q1')
  const chat = await openChat(t, session)
  assert.match(
    await chat.getTurn(1).locator('.retake-notice').innerText(),
    /Kept 4 characters · 1 attempt used 1,234 input/,
  )
})

test('Retry under a turn with no text asks again, and Continue is not offered', async (t) => {
  const chat = await openChat(t, await createSessionWithReplies({ reasoning: 'Only thinking', end: 'fatal' }))
  await waitUntilEqual(() => listRecoveryButtons(chat, 1), ['Retry', 'Discard'])
  provider.queueReplies({ text: 'A1' })
  await chat.clickAndWaitForTurn('Retry')
  await chat.assertDialogue('user: Q1', 'assistant: A1')
  assert.deepEqual(chat.getRequestDialogue(), ['user: Q1'])
})

for (const [ending, end] of [
  ['failed', 'fatal'],
  ['cut-off', 'max_tokens'],
  ['stopped', 'stall'],
]) {
  test(`Continue under a ${ending} turn continues from its text`, async (t) => {
    const chat = await openChat(t, await createSessionWithReplies('A1'))
    provider.queueReplies({ text: 'One, two', end }, { text: 'three' })
    await chat.runTurn(async () => {
      await submitInComposer(chat.page, 'Q2')
      if (end !== 'stall') return
      await chat.page.getByText('One, two').waitFor()
      await host.cancelTurn(chat.session)
    })
    await waitUntilEqual(() => listRecoveryButtons(chat, 2), ['Continue', 'Retry', 'Discard'])

    await chat.clickAndWaitForTurn('Continue')
    const sent = ['user: Q1', 'assistant: A1', 'user: Q2', 'assistant: One, two', CONTINUED]
    await chat.getTurn(3).getByText('three').waitFor()
    assert.deepEqual(chat.getRequestDialogue(), sent)
    assert.deepEqual(await listRecoveryButtons(chat, 2), [])
    await chat.assertSameAfterReload()
  })
}

test('regenerating a continued answer replaces all of it, and it can be restored completely', async (t) => {
  const chat = await openChat(t, await createSessionWithReplies({ text: 'One, two', end: 'fatal' }))
  provider.queueReplies({ text: 'three' }, { text: 'Anew' })
  await chat.clickAndWaitForTurn('Continue')
  await chat.clickAndWaitForTurn('Regenerate')
  await chat.assertDialogue('user: Q1', 'assistant: Anew')
  assert.deepEqual(chat.getRequestDialogue(), ['user: Q1'])

  await chat.getButton('Previous answer').click()
  await chat.clickAndWaitForTurn('Use this answer')
  await chat.rows.getByText('three').waitFor()
  await chat.assertSameAfterReload()
  await chat.sendPrompt('Q2')
  assert.deepEqual(chat.getRequestDialogue(), [
    'user: Q1',
    'assistant: One, two',
    CONTINUED,
    'assistant: three',
    'user: Q2',
  ])
})

test('Discard leaves a collapsed row, calls no model, and can be restored', async (t) => {
  const chat = await openChat(t, await createSessionWithReplies('A1', { text: 'Poison', end: 'fatal' }))
  const requests = provider.requests.length
  await chat.clickAndWaitForTurn('Discard', 2)
  await chat.assertDialogue('user: Q1', 'assistant: A1')
  assert.match(await chat.getTurn(2).innerText(), /^Discarded\s*Q2\s*Show\s*Restore$/)
  assert.equal(await chat.getTurn(3).count(), 0)
  await chat.assertSameAfterReload()

  await chat.getButton('Show').click()
  await chat.assertDialogue('user: Q1', 'assistant: A1', 'user: Q2', 'assistant: Poison')
  await chat.getTurn(2).getByText('Not in use').waitFor()
  assert.deepEqual(await listRecoveryButtons(chat, 2), [])
  await chat.getButton('Hide').click()
  await chat.assertDialogue('user: Q1', 'assistant: A1')

  await chat.clickAndWaitForTurn('Restore')
  await chat.assertDialogue('user: Q1', 'assistant: A1', 'user: Q2', 'assistant: Poison')
  await waitUntilEqual(() => listRecoveryButtons(chat, 2), ['Continue', 'Retry', 'Discard'])
  assert.equal(provider.requests.length, requests)
})

test('a turn whose tool result the provider rejects can be discarded, and the next request succeeds', async (t) => {
  const chat = await openChat(
    t,
    await createSessionWithReplies('A1', [{ tool: createWriteCall('poison.md') }, { status: 400 }]),
  )
  await chat.getButton('Discard', 2).click()
  assert.match(await chat.dialog.innerText(), /poison\.md/)
  await chat.confirmDialog('Discard')
  await chat.sendPrompt('Q3')
  assert.deepEqual(chat.getRequestDialogue(), ['user: Q1', 'assistant: A1', 'user: Q3'])
})

test('a completed turn can be discarded from its action bar', async (t) => {
  const chat = await openChat(t, await createSessionWithReplies('A1', 'A2'))
  await chat.clickAndWaitForTurn('Discard', 1)
  await chat.assertDialogue('user: Q2', 'assistant: A2')
  await chat.page.mouse.move(0, 0)
  const lastBar = chat.getTurn(2).locator('[data-clock="end"]')
  await waitUntilEqual(() => lastBar.evaluate((bar) => getComputedStyle(bar).opacity), '1')
  await chat.sendPrompt('Q3')
  assert.deepEqual(chat.getRequestDialogue(), ['user: Q2', 'assistant: A2', 'user: Q3'])
})

test('after regenerates that fail or are stopped, one click restores the earlier answer', async (t) => {
  const chat = await openChat(t, await createSessionWithReplies('A good answer'))
  provider.queueReplies({ status: 400 }, { text: 'Never mind', end: 'stall' })
  await chat.clickAndWaitForTurn('Regenerate')
  await chat.assertDialogue('user: Q1')
  await chat.page.getByRole('group', { name: 'Answer 2 of 2' }).waitFor()
  await chat.runTurn(async () => {
    await chat.getButton('Retry').click()
    await chat.page.getByText('Never mind').waitFor()
    await host.cancelTurn(chat.session)
  })

  await chat.clickAndWaitForTurn('Use the earlier answer')
  await chat.assertDialogue('user: Q1', 'assistant: A good answer')
  await chat.sendPrompt('Q2')
  assert.deepEqual(chat.getRequestDialogue(), ['user: Q1', 'assistant: A good answer', 'user: Q2'])
})

test('Keep this text, on an older failure from a time without the plugin, keeps it in place', async (t) => {
  await host.setEnabled(false)
  const session = await createSessionWithReplies({ text: 'Lost **for** months', end: 'fatal' }, 'A2')
  await host.setEnabled(true)

  const chat = await openChat(t, session)
  await chat.clickAndWaitForTurn('Keep this text')
  await waitUntilEqual(() => chat.getButtons('Keep this text').count(), 0)
  await chat.getTurn(1).getByText('Lost for months').waitFor()
  await waitUntilEqual(() => chat.getRailTurns(), [1, 2])
  assert.equal(await chat.getButtons('Previous answer').count(), 0)
  await chat.sendPrompt('Q3')
  assert.deepEqual(chat.getRequestDialogue(), [
    'user: Q1',
    'assistant: Lost **for** months',
    'user: Q2',
    'assistant: A2',
    'user: Q3',
  ])
})

test('Continue on an older turn continues it in place', async (t) => {
  const chat = await openChat(t, await createSessionWithReplies({ text: 'One, two', end: 'fatal' }, 'A2'))
  provider.queueReplies({ text: ' three' })
  await chat.runTurn(() => chat.getButton('Continue').click(), { extraTurns: 1 })
  assert.deepEqual(chat.getRequestDialogue(), ['user: Q1', 'assistant: One, two', CONTINUED])
  await waitUntilEqual(
    async () => /^user: Q1,.*three,user: Q2,assistant: A2$/.test(String(await chat.getVisibleDialogue())),
    true,
  )
})

test('a turn that failed after its tool steps offers Resume first, with the correct step count', async (t) => {
  const steps = [{ text: 'Looking', tool: createReadCall('a.md') }, { tool: createReadCall('b.md') }, { status: 400 }]
  const chat = await openChat(t, await createSessionWithReplies(steps, 'A2'))
  await waitUntilEqual(() => listRecoveryButtons(chat, 1), ['Resume from step 3', 'Start over', 'Discard'])
  assert.match(await chat.getTurn(1).locator('.retake-notice').innerText(), /^Kept the 2 steps that finished/)
  await chat.getButton('Start over').click()
  await chat.dialog.getByRole('heading', { name: 'Start this turn over?' }).waitFor()
  await chat.page.keyboard.press('Escape')

  await chat.runTurn(() => chat.getButton('Resume from step 3').click(), { extraTurns: 1 })
  const step = ['assistant: [tool_use]', 'user: [tool_result]']
  assert.deepEqual(chat.getRequestDialogue(), ['user: Q1', 'assistant: Looking', ...step, ...step])
})

test('a message that was queued when the turn failed disables no button, and stays queued after Discard', async (t) => {
  const chat = await openChat(t, await createSessionWithReplies('A1'))
  provider.queueReplies({ text: 'Half', end: 'fatal', onSent: () => host.sendPrompt(chat.session, 'Queued') })
  await chat.sendPrompt('Q2')
  const requests = provider.requests.length
  for (const name of ['Continue', 'Retry', 'Discard']) assert.ok(await chat.getButton(name, 2).isEnabled(), name)
  await chat.clickAndWaitForTurn('Discard', 2)
  await chat.assertDialogue('user: Q1', 'assistant: A1')
  await chat.page.getByText('Queued', { exact: true }).waitFor()
  assert.equal(provider.requests.length, requests)
})

test('kept text that was evicted for a smaller context window has a notice that the model does not see it', async (t) => {
  const session = await createSessionWithReplies({ text: createLongText(104_000), chunkSize: 50_000, end: 'fatal' })
  provider.contextWindows[provider.requests.at(-1).model] = 128_000
  await host.runAction('continue', session, { turn: 1 })
  const chat = await openChat(t, session)
  await chat.getTurn(1).getByText('This text did not fit the model’s window').waitFor()
  assert.doesNotMatch(chat.getRequestDialogue().join(), /word word/)
})

test('a Discard on a full disk shows its effect, and says that it was not saved', {
  skip: process.platform !== 'linux',
}, async (t) => {
  const chat = await openChat(t, await createSessionWithReplies('A1', { text: 'Half', end: 'fatal' }))
  t.after(() => host.setFileSizeLimit('unlimited'))
  host.setFileSizeLimit(1)
  await chat.getButton('Discard', 2).click()
  await chat.page.getByText('It could not be written to disk').waitFor()
  await chat.assertDialogue('user: Q1', 'assistant: A1')
})

test('after the host is killed mid-answer, the open page shows the text and Continue works', async (t) => {
  const chat = await openChat(t, await createSessionWithReplies('A1'))
  const words = Array.from({ length: 400 }, (_, index) => `w${index} `)
  let streamed = ''
  provider.queueReplies({ text: words, deltaDelayMs: 25, onText: (sent) => (streamed = sent) })
  await submitInComposer(chat.page, 'Q2')
  await waitUntil(() => streamed.includes('w80'), 'two seconds of text')
  await host.kill()
  await host.restart({ port: host.port })

  await chat
    .getTurn(2)
    .getByText(/Kept \d+ characters/)
    .waitFor({ timeout: 60_000 })
  const kept = (await chat.getVisibleDialogue()).at(-1).replace('assistant: ', '')
  assert.ok(kept.length > 0 && streamed.startsWith(kept), kept)
  await chat.clickAndWaitForTurn('Continue')
  assert.deepEqual(
    chat
      .getRequestDialogue()
      .slice(-2)
      .map((line) => line.trim()),
    [`assistant: ${kept}`, CONTINUED],
  )
})
