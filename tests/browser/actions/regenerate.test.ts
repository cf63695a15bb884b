import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { test } from 'node:test'
import { submitInComposer } from '../../harness/browser.ts'
import { createReadCall, getProjectDirectory } from '../../harness/index.ts'
import { waitUntilEqual } from '../chat.ts'
import { app } from './app.ts'

const { home, host, provider, createSessionWithReplies, openChat } = app

test('Regenerate is between Copy and Branch, and replaces the answer', async (t) => {
  const chat = await openChat(t, await createSessionWithReplies('A1', 'A2'))
  const bar = await chat
    .getTurn(2)
    .locator('[data-turn-tail] button')
    .evaluateAll((buttons) => buttons.map((button) => button.ariaLabel))
  const [copy, regenerate, branch] = [/^Copy$/, /^Regenerate$/, /^Branch/].map((name) =>
    bar.findIndex((label) => name.test(label)),
  )
  assert.ok(copy >= 0 && copy < regenerate && regenerate < branch, bar.join())

  provider.queueReplies({ text: 'A2 again' })
  await chat.clickAndWaitForTurn('Regenerate', 2)
  await chat.assertDialogue('user: Q1', 'assistant: A1', 'user: Q2', 'assistant: A2 again')
  assert.deepEqual(chat.getRequestDialogue(), ['user: Q1', 'assistant: A1', 'user: Q2'])
  assert.match(await chat.toast.innerText(), /Answering again/)
})

test('after three regenerates there is one question, live and reloaded', async (t) => {
  const chat = await openChat(t, await createSessionWithReplies('first'))
  for (const text of ['second', 'third', 'fourth']) {
    provider.queueReplies({ text })
    await chat.clickAndWaitForTurn('Regenerate')
    await chat.assertDialogue('user: Q1', `assistant: ${text}`)
  }
  assert.deepEqual(chat.getRequestDialogue(), ['user: Q1'])
  await chat.page.getByRole('group', { name: 'Answer 4 of 4' }).waitFor()
  await chat.assertSameAfterReload()
})

test('a take with reasoning and tools is hidden completely, and reading a file needs no confirmation', async (t) => {
  fs.writeFileSync(path.join(getProjectDirectory(home), 'notes.txt'), 'notes')
  const steps = [
    { reasoning: 'Hmm', text: 'Looking', tool: createReadCall('notes.txt') },
    { reasoning: 'So', text: 'A1' },
  ]
  const chat = await openChat(t, await createSessionWithReplies(steps))
  provider.queueReplies({ text: 'A1 again' })
  await chat.clickAndWaitForTurn('Regenerate')
  await chat.assertDialogue('user: Q1', 'assistant: A1 again')
  assert.equal(await chat.getTurn(1).count(), 0)
})

test('cancelling the dialog writes nothing, and returns the focus', async (t) => {
  const chat = await openChat(t, await createSessionWithReplies('A1', 'A2'))
  const events = host.readEvents(chat.session).length
  await chat.getButton('Regenerate', 1).click()
  await chat.dialog.waitFor()
  await chat.page.keyboard.press('Escape')
  await waitUntilEqual(() => chat.getFocusedLabel(), 'Regenerate')
  assert.equal(host.readEvents(chat.session).length, events)
})

test('on an older turn the default is from here on, and Undo restores the later turns', async (t) => {
  const chat = await openChat(t, await createSessionWithReplies('A1', 'A2', 'A3'))
  provider.queueReplies({ text: 'A2 again' })
  await chat.getButton('Regenerate', 2).click()
  assert.ok(await chat.dialog.getByRole('radio', { name: /From here on/ }).isChecked())
  await chat.confirmDialog('Regenerate')
  await chat.assertDialogue('user: Q1', 'assistant: A1', 'user: Q2', 'assistant: A2 again')
  assert.deepEqual(chat.getRequestDialogue(), ['user: Q1', 'assistant: A1', 'user: Q2'])
  assert.equal(await chat.collapsedRows.count(), 0)

  await chat.clickUndo()
  await chat.assertDialogue('user: Q1', 'assistant: A1', 'user: Q2', 'assistant: A2', 'user: Q3', 'assistant: A3')
  await chat.assertRequestMatchesScreen()
})

test('Only this turn renders the answer in place and in the viewport, and the rail follows that order', async (t) => {
  const longAnswer = `A3\n\n${Array.from({ length: 60 }, (_, line) => `- line ${line}`).join('\n')}`
  const chat = await openChat(t, await createSessionWithReplies('A1', 'A2', longAnswer))
  provider.queueReplies({ text: 'A2 again' })
  await chat.getButton('Regenerate', 2).click()
  await chat.confirmOnlyThisTurn('Regenerate')
  await chat.assertDialogue('user: Q1', 'assistant: A1', 'user: Q2', 'assistant: A2 again', 'user: Q3', 'assistant: A3')
  assert.deepEqual(chat.getRequestDialogue(), ['user: Q1', 'assistant: A1', 'user: Q2'])
  assert.ok(await chat.isInViewport(chat.rows.getByText('A2 again')))
  await waitUntilEqual(() => chat.getRailTurns(), [1, 4, 3])
  await chat.assertSameAfterReload()
  await chat.sendPrompt('Q4')
  assert.deepEqual(chat.getRequestDialogue().slice(2), [
    'user: Q2',
    'assistant: A2 again',
    'user: Q3',
    `assistant: ${longAnswer}`,
    'user: Q4',
  ])
})

test('Undo stops an answer that is still streaming, and restores the old one', async (t) => {
  const chat = await openChat(t, await createSessionWithReplies('A1'))
  provider.queueReplies({ text: 'Slowly', end: 'stall' })
  await chat.getButton('Regenerate').click()
  await chat.assertDialogue('user: Q1', 'assistant: Slowly')
  await chat.clickUndo()
  await chat.assertDialogue('user: Q1', 'assistant: A1')
  await chat.assertRequestMatchesScreen()
})

test('a double click is one action, even if another turn’s button is under the second click', async (t) => {
  const chat = await openChat(t, await createSessionWithReplies('A1', 'A2'))
  await chat.getButton('Regenerate', 2).hover()
  const { mouse } = chat.page
  const clickRegenerate = async (clickCount) => {
    await mouse.down({ clickCount })
    await mouse.up({ clickCount })
  }
  await chat.runTurn(() => clickRegenerate(1))
  await chat.getButton('Regenerate', 1).hover()
  await clickRegenerate(2)
  await chat.sendPrompt('Q3')
  assert.equal(await chat.dialog.count(), 0)
  assert.equal(host.getLastEndedTurn(chat.session), 4)
})

test('a slow response shows a progress toast, and a lost response is not reported as a failure', async (t) => {
  const chat = await openChat(t, await createSessionWithReplies('A1', 'A2'))
  const dropResponse = async (route) => {
    await chat.page.getByText('Working…').waitFor()
    await route.fetch()
    await route.abort()
  }
  await chat.page.route('**/session-retry/discard', dropResponse, { times: 1 })
  await chat.clickAndWaitForTurn('Discard', 2)
  assert.match(await chat.toast.innerText(), /^Discarded/)

  await chat.page.route('**/session-retry/discard', async (route) => {
    await chat.page.route('**/session-retry/inspect', (check) => check.abort())
    await route.abort()
  })
  await chat.getButton('Discard', 1).click()
  await chat.toast.getByText('may or may not have been done').waitFor()
})

test('steering messages are asked again as one, and the toast says how many', async (t) => {
  const session = await createSessionWithReplies()
  provider.queueReplies(
    { text: 'A1', onSent: () => host.sendPrompt(session, 'and this', 'steer') },
    { text: 'A1 steered' },
  )
  await host.runPrompt(session, 'Q1')
  const chat = await openChat(t, session)
  assert.equal(await chat.getButtons('Edit').count(), 1)
  await chat.clickAndWaitForTurn('Regenerate')
  assert.match(await chat.toast.innerText(), /2 messages were merged/)
  await waitUntilEqual(async () => (await chat.getVisibleDialogue()).slice(0, -1), chat.getRequestDialogue())
})

test('while a turn runs, the buttons are disabled and show the reason', async (t) => {
  const chat = await openChat(t, await createSessionWithReplies('A1'))
  provider.queueReplies({ text: 'Slowly', end: 'stall' })
  await submitInComposer(chat.page, 'Q2')
  await chat.page.getByText('Slowly').waitFor()
  for (const name of ['Regenerate', 'Discard', 'Rewind to here'])
    assert.ok(await chat.getButton(name, 1).isDisabled(), name)
  await chat.getButton('Regenerate', 1).hover()
  await chat.page.getByRole('tooltip').getByText('no turn is running').waitFor()
  await chat.getButton('Regenerate', 1).click({ force: true })
  assert.match(await chat.toast.innerText(), /no turn is running/)

  await host.cancelTurn(chat.session)
  await waitUntilEqual(() => chat.getButton('Regenerate', 1).isEnabled(), true)
  assert.equal(host.readEvents(chat.session, 'turn/start').length, 2)
})

test('a compacted turn is answered again from the turns that the summary replaced', async (t) => {
  const [first, second] = ['A1 '.repeat(400).trim(), 'A2 '.repeat(400).trim()]
  fs.writeFileSync(path.join(getProjectDirectory(home), 'notes.txt'), 'notes')
  const session = await createSessionWithReplies([{ tool: createReadCall('notes.txt') }, { text: first }], second)
  assert.equal((await host.runCommand(session, '/compact')).kind, 'success')
  const chat = await openChat(t, session)
  const before = await chat.getVisibleDialogue()
  provider.queueReplies({ text: 'A2 again' })
  await chat.clickAndWaitForTurn('Regenerate', 2)
  assert.deepEqual(chat.getRequestDialogue(), before.slice(0, -1))
  // The new turn contains copies of turn 1, which are not rendered.
  await chat.assertDialogue(...before.slice(0, -1), 'assistant: A2 again')
  assert.equal(await chat.page.locator('[data-chat-flow-kind*="compaction"]').count(), 0)
  await chat.assertSameAfterReload()
})

test('when two tabs click at once, one answer runs, and nothing starts after Stop', async (t) => {
  const session = await createSessionWithReplies('A1')
  const tabs = [await openChat(t, session), await openChat(t, session)]
  // Both requests are blocked until both have been sent.
  const bothClicked = Promise.withResolvers()
  let clicks = 0
  for (const { page } of tabs) {
    await page.route('**/session-retry/regenerate', async (route) => {
      if (++clicks === 2) bothClicked.resolve()
      await bothClicked.promise
      await route.continue()
    })
  }
  const requests = provider.requests.length
  provider.queueReplies({ text: 'Running', end: 'stall' })
  await Promise.all(tabs.map((tab) => tab.getButton('Regenerate').click()))
  const messages = await Promise.all(tabs.map((tab) => tab.toast.or(tab.dialog).innerText()))
  assert.equal(messages.filter((text) => /a turn was running|changed meanwhile/.test(text)).length, 1)
  for (const { page } of tabs) await page.keyboard.press('Escape')
  for (const tab of tabs) await tab.assertDialogue('user: Q1', 'assistant: Running')

  await tabs[0].runTurn(() => host.cancelTurn(session), { hasStarted: true })
  await tabs[1].sendPrompt('Q2')
  assert.equal(provider.requests.length, requests + 2)
  assert.deepEqual(tabs[1].getRequestDialogue(), ['user: Q1', 'assistant: Running', 'user: Q2'])
})
