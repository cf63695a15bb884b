import assert from 'node:assert/strict'
import { test } from 'node:test'
import { openSession, submitInComposer } from '../../harness/browser.ts'
import { IMAGE, waitUntil } from '../../harness/index.ts'
import { waitUntilEqual } from '../chat.ts'
import { app } from './app.ts'

const { host, provider, createSessionWithReplies, openChat } = app

async function fillEditor(chat, text, turn) {
  await chat.getButton('Edit', turn).click()
  await chat.editor.fill(text)
}

test('an edit makes one request with the new text, and the old question stays as the previous take', async (t) => {
  const chat = await openChat(t, await createSessionWithReplies('A1'))
  const requests = provider.requests.length
  await chat.getButton('Edit').click()
  assert.equal(await chat.editor.inputValue(), 'Q1')
  await chat.page.keyboard.type(' <b>more')
  await chat.page.keyboard.press('Shift+Enter')
  await chat.page.keyboard.type('and more')
  assert.equal(provider.requests.length, requests)

  provider.queueReplies({ text: 'A1 edited' })
  await chat.runTurn(() => chat.page.keyboard.press('Enter'))
  await chat.assertDialogue('user: Q1 <b>more\nand more', 'assistant: A1 edited')
  assert.deepEqual(chat.getRequestDialogue(), ['user: Q1 <b>more\nand more'])
  assert.equal(provider.requests.length, requests + 1)
  assert.equal(await chat.editor.count(), 0)
  await chat.assertSameAfterReload()

  await chat.getButton('Previous answer').click()
  await chat.assertDialogue('user: Q1', 'assistant: A1')
})

test('Escape closes the editor and returns the focus to Edit', async (t) => {
  const chat = await openChat(t, await createSessionWithReplies('A1'))
  await fillEditor(chat, 'Second thoughts')
  await chat.page.keyboard.press('Escape')
  await chat.assertDialogue('user: Q1', 'assistant: A1')
  assert.equal(await chat.getFocusedLabel(), 'Edit')
})

test('the editor ignores Enter and Escape during input method composition', async (t) => {
  const chat = await openChat(t, await createSessionWithReplies('A1'), { language: 'zh' })
  await chat.getButton('编辑').click()
  await chat.editor.fill('')
  const input = await chat.page.context().newCDPSession(chat.page)
  await input.send('Input.imeSetComposition', { text: 'ni hao', selectionStart: 6, selectionEnd: 6 })
  for (const key of ['Enter', 'Escape']) {
    await input.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', key, code: key })
  }
  await input.send('Input.insertText', { text: '你好' })
  // Safari reports the key that ended a composition afterwards.
  await input.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', key: 'Enter', windowsVirtualKeyCode: 229 })
  assert.equal(await chat.editor.inputValue(), '你好')

  await chat.page.keyboard.insertText('吗')
  await chat.clickAndWaitForTurn('发送')
  assert.deepEqual(chat.getRequestDialogue(), ['user: 你好吗'])
  assert.equal(host.getLastEndedTurn(chat.session), 2)
})

test('an image and a file are sent again, unless they are removed', async (t) => {
  const session = await createSessionWithReplies()
  await host.runPrompt(session, [IMAGE, await host.uploadFile(session, 'notes.txt', 'some notes'), 'Q1'])
  const chat = await openChat(t, session)
  const before = chat.getRequestDialogue()
  await fillEditor(chat, 'Look again')
  await chat.clickAndWaitForTurn('Send')
  assert.deepEqual(
    chat.getRequestDialogue().toSorted(),
    before.map((line) => line.replace('Q1', 'Look again')).toSorted(),
  )

  await fillEditor(chat, 'Only the file')
  await chat.rows.locator('.retake-attachments img').waitFor()
  await chat.getButton('Remove blue.png').click()
  await chat.clickAndWaitForTurn('Send')
  const rest = before.filter((line) => line !== 'user: [image]').map((line) => line.replace('Q1', 'Only the file'))
  assert.deepEqual(chat.getRequestDialogue().toSorted(), rest.toSorted())
  assert.ok(await chat.getTurn(3).getByText('notes.txt').isVisible())
})

test('a typo is fixed while its turn runs, with Stop and send', async (t) => {
  const chat = await openChat(t, await createSessionWithReplies('A1'))
  provider.queueReplies({ text: 'About teh', end: 'stall' }, { text: 'A2' })
  await submitInComposer(chat.page, 'teh')
  await chat.page.getByText('About teh').waitFor()
  await fillEditor(chat, 'the')
  await chat.clickAndWaitForTurn('Stop and send')
  await chat.assertDialogue('user: Q1', 'assistant: A1', 'user: the', 'assistant: A2')
  assert.deepEqual(chat.getRequestDialogue(), ['user: Q1', 'assistant: A1', 'user: the'])
})

test('an editor stays with the answer that it opened on', async (t) => {
  const session = await createSessionWithReplies('A1')
  provider.queueReplies({ text: 'B1' })
  await host.runAction('regenerate', session, { turn: 1, text: 'Q1 reworded' })
  const chat = await openChat(t, session)
  await fillEditor(chat, 'Q1 once more')
  await chat.getButton('Previous answer').click()
  await chat.assertDialogue('user: Q1', 'assistant: A1')
  assert.equal(await chat.editor.count(), 0)
  await chat.getButton('Next answer').click()
  await chat.assertDialogue('assistant: B1')

  await host.runAction('regenerate', session, { turn: 1, text: 'From another tab' })
  await chat.page.getByRole('group', { name: 'Answer 3 of 3' }).waitFor()
  assert.equal(await chat.editor.count(), 0)
  await chat.getButton('Previous answer').click()
  await chat.clickAndWaitForTurn('Send')
  assert.deepEqual(chat.getRequestDialogue(), ['user: Q1 once more'])
})

test('the editor shows a question’s hint, and sends it unless it is removed', async (t) => {
  const session = await createSessionWithReplies('A1')
  await host.runAction('regenerate', session, { turn: 1, hint: 'be brief' })
  const chat = await openChat(t, session)
  await fillEditor(chat, 'Q1 reworded')
  await chat.rows.locator('.retake-editor').getByText('Hint: be brief').waitFor()
  await chat.clickAndWaitForTurn('Send')
  assert.deepEqual(chat.getRequestDialogue(), ['user: Q1 reworded', 'user: be brief'])

  await chat.getButton('Edit', 3).click()
  await chat.getButton('Remove the hint').click()
  await chat.clickAndWaitForTurn('Send')
  assert.deepEqual(chat.getRequestDialogue(), ['user: Q1 reworded'])
})

test('an empty edit is not sent', async (t) => {
  const chat = await openChat(t, await createSessionWithReplies('A1'))
  await fillEditor(chat, '  ')
  await chat.page.keyboard.press('Enter')
  assert.match(await chat.toast.innerText(), /Type some text/)
  assert.ok(await chat.getButton('Send').isDisabled())
})

test('editing an older turn asks about the later ones, and cancelling that keeps the text', async (t) => {
  const chat = await openChat(t, await createSessionWithReplies('A1', 'A2'))
  await fillEditor(chat, 'Q1 reworded', 1)
  await chat.page.keyboard.press('Enter')
  await chat.dialog.getByRole('button', { name: 'Cancel' }).click()
  assert.equal(await chat.editor.inputValue(), 'Q1 reworded')

  await chat.getButton('Send').click()
  await chat.confirmDialog('Send')
  assert.deepEqual(chat.getRequestDialogue(), ['user: Q1 reworded'])
})

test('a draft persists across a rejected request, a network error, a session switch and a reload', async (t) => {
  const other = await createSessionWithReplies('Elsewhere')
  const chat = await openChat(t, await createSessionWithReplies('A1'))
  await fillEditor(chat, 'Hard-won words')

  const route = '**/session-retry/regenerate'
  provider.queueReplies({ text: 'Busy', end: 'stall' })
  await chat.page.route(route, (request) => host.sendPrompt(chat.session, 'Q2').then(() => request.continue()), {
    times: 1,
  })
  await chat.getButton('Send').click()
  await chat.toast
    .or(chat.dialog)
    .getByText(/a turn was running|changed meanwhile/)
    .waitFor()
  for (const cancel of await chat.dialog.getByRole('button', { name: 'Cancel' }).all()) await cancel.click()
  await chat.page.getByText('Busy').waitFor()
  await chat.runTurn(() => host.cancelTurn(chat.session), { hasStarted: true })
  assert.equal(await chat.editor.inputValue(), 'Hard-won words')

  await chat.page.route(route, (request) => request.abort(), { times: 1 })
  await chat.getButton('Send').click()
  await chat.dialog.getByRole('button', { name: 'Send' }).click()
  await chat.toast.getByText('The request failed').waitFor()

  await openSession(chat.page, other)
  assert.equal(await chat.editor.count(), 0)
  await openSession(chat.page, chat.session)
  assert.equal(await chat.editor.inputValue(), 'Hard-won words')
  await chat.reload()
  assert.equal(await chat.editor.inputValue(), 'Hard-won words')
})

test('a draft persists if the turn is stopped before its request is sent', async (t) => {
  const chat = await openChat(t, await createSessionWithReplies('A1'))
  await fillEditor(chat, 'Please stall')
  await chat.getButton('Send').click()
  await waitUntil(() => host.readEvents(chat.session, 'turn/start').length === 2, 'the turn to start')
  await host.cancelTurn(chat.session)
  await waitUntil(() => host.getLastEndedTurn(chat.session) === 2, 'the turn to stop')
  await waitUntilEqual(() => chat.editor.isEditable(), true)
  assert.equal(await chat.editor.inputValue(), 'Please stall')

  await chat.editor.fill('Please answer')
  await chat.clickAndWaitForTurn('Send')
  assert.deepEqual(chat.getRequestDialogue(), ['user: Please answer'])
  await waitUntilEqual(() => chat.editor.count(), 0)
})
