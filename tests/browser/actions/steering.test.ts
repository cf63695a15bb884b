// A hint, another model, an answer edited by hand, the slash commands and the shortcuts.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { submitInComposer } from '../../harness/browser.ts'
import { IMAGE, MODELS } from '../../harness/index.ts'
import { IS_HOST_0_2_1 } from '../../harness/versions.ts'
import { DEEPSEEK_MODEL_NAME, waitUntilEqual } from '../chat.ts'
import { app } from './app.ts'

const { host, provider, createSessionWithReplies, openChat } = app

test('a hint follows the question in its take alone, shows under it, and is replaced by typing', async (t) => {
  const chat = await openChat(t, await createSessionWithReplies('A long answer'))
  const { keyboard } = chat.page
  await chat.getButton('Regenerate with…').focus()
  await keyboard.press('Enter')
  await waitUntilEqual(() => chat.getFocusedLabel(), 'Hint')
  await keyboard.type('<b>shorter')
  await keyboard.press('Home')
  await keyboard.type('be ')
  provider.queueReplies({ status: 400 }, { text: 'Short' }, { text: 'Verse' }, { text: 'Plain' })
  await chat.runTurn(() => keyboard.press('Enter'))
  assert.deepEqual(chat.getRequestDialogue(), ['user: Q1', 'user: be <b>shorter'])

  await chat.clickAndWaitForTurn('Retry')
  assert.deepEqual(chat.getRequestDialogue(), ['user: Q1', 'user: be <b>shorter'])
  await chat.assertDialogue('user: Q1', 'assistant: Short')
  assert.equal(await chat.rows.locator('.retake-hint').innerText(), 'Hint: be <b>shorter')
  await chat.assertSameAfterReload()

  await chat.getButton('Regenerate with…').click()
  await waitUntilEqual(() => chat.getFocusedLabel(), 'Hint')
  await keyboard.type('in verse')
  await chat.runTurn(() => keyboard.press('Enter'))
  assert.deepEqual(chat.getRequestDialogue(), ['user: Q1', 'user: in verse'])
  await chat.assertDialogue('user: Q1', 'assistant: Verse')

  await chat.clickAndWaitForTurn('Regenerate')
  assert.deepEqual(chat.getRequestDialogue(), ['user: Q1'])
  await waitUntilEqual(() => chat.rows.locator('.retake-hint').count(), 0)
})

test('another model answers, with the hint, and is not selected if the dialog is cancelled', async (t) => {
  const chat = await openChat(t, await createSessionWithReplies('A1', 'A2'))
  t.after(() => host.selectModel(chat.session, MODELS.deepseek))
  async function selectRelayModel() {
    await chat.getButton('Regenerate with…', 1).click()
    await chat.page.getByRole('textbox', { name: 'Hint' }).fill('in French')
    await chat.page.getByRole('menuitem', { name: MODELS.openai.model }).click()
  }
  await selectRelayModel()
  await chat.dialog.getByRole('button', { name: 'Cancel' }).click()
  await chat.sendPrompt('Q3')
  assert.equal(provider.requests.at(-1).model, MODELS.deepseek.model)

  await selectRelayModel()
  await chat.confirmDialog('Regenerate')
  assert.equal(provider.requests.at(-1).model, MODELS.openai.model)
  assert.deepEqual(
    chat.getRequestDialogue().filter((line) => !line.includes('model changed')),
    ['user: Q1', 'user: in French'],
  )
  await waitUntilEqual(() => chat.rows.locator('.retake-model').innerText(), MODELS.openai.model)
})

test('a model without image input is rejected for a question with an image, and does not stay selected', async (t) => {
  const session = await createSessionWithReplies()
  await host.runPrompt(session, [IMAGE, 'Q1'])
  const chat = await openChat(t, session)
  await chat.getButton('Regenerate with…').click()
  await chat.page.getByRole('menuitem', { name: 'DeepSeek-V4-Pro' }).click()
  assert.match(await chat.toast.innerText(), /takes no images/)
  await chat.clickAndWaitForTurn('Regenerate')
  assert.equal(provider.requests.at(-1).model, MODELS.deepseek.model)
  assert.ok(chat.getRequestDialogue().includes('user: [image]'))
})

test('an answer edited by hand is a new take in its place, with no request', async (t) => {
  const chat = await openChat(t, await createSessionWithReplies('Paris is in **Spain**', 'A2'))
  const requests = provider.requests.length
  await chat.getButton('Regenerate with…', 1).click()
  await chat.page.getByRole('menuitem', { name: 'Edit answer' }).click()
  assert.equal(await chat.editor.inputValue(), 'Paris is in **Spain**')
  assert.equal(await chat.getTurn(1).locator('strong').isVisible(), false)
  await chat.page.keyboard.press('Escape')
  await waitUntilEqual(() => chat.getFocusedLabel(), 'Regenerate with…')

  const eventCount = host.readEvents(chat.session).length
  await chat.page.keyboard.press('Enter')
  await chat.page.getByRole('menuitem', { name: 'Edit answer' }).click()
  await chat.getButton('Save').click()
  await waitUntilEqual(() => chat.getFocusedLabel(), 'Regenerate with…')
  assert.equal(host.readEvents(chat.session).length, eventCount, 'saving the same text changes nothing')

  await chat.page.keyboard.press('Enter')
  await waitUntilEqual(() => chat.getFocusedLabel(), 'Hint')
  await chat.page.keyboard.press('ArrowUp')
  await chat.page.keyboard.press('Enter')
  await chat.editor.fill('Paris is in France')
  await chat.runTurn(() => chat.page.keyboard.press('Control+Enter'))
  await chat.assertDialogue('user: Q1', 'assistant: Paris is in France', 'user: Q2', 'assistant: A2')
  await waitUntilEqual(() => chat.getTurn(1).locator('.retake-model').textContent(), `${DEEPSEEK_MODEL_NAME}Edited`)
  assert.equal(provider.requests.length, requests)
  await chat.assertSameAfterReload()

  await chat.getButton('Previous answer').click()
  await chat.assertDialogue('user: Q1', 'assistant: Paris is in Spain', 'user: Q2', 'assistant: A2')
  await chat.getButton('Next answer').click()
  await chat.assertDialogue('user: Q1', 'assistant: Paris is in France', 'user: Q2', 'assistant: A2')
  await chat.assertRequestMatchesScreen()
})

test('/regenerate takes a hint, typed or pasted, and no command leaves a row', async (t) => {
  const chat = await openChat(t, await createSessionWithReplies('A1'))
  await chat.runTurn(() => chat.enterCommand('/regenerate be shorter'))
  assert.deepEqual(chat.getRequestDialogue(), ['user: Q1', 'user: be shorter'])
  await chat.sendPrompt('/regenerate be longer')
  assert.deepEqual(chat.getRequestDialogue(), ['user: Q1', 'user: be longer'])

  provider.queueReplies({ text: 'One, two', end: 'fatal' })
  await chat.runTurn(() => chat.enterCommand('/regenerate'))
  assert.deepEqual(chat.getRequestDialogue(), ['user: Q1'])
  await chat.runTurn(() => chat.enterCommand('/continue'))
  assert.equal(chat.getRequestDialogue()[1], 'assistant: One, two')
  await chat.runTurn(() => chat.enterCommand('/discard'))
  await chat.assertDialogue()
  await chat.runTurn(() => chat.enterCommand('/undo'))
  await waitUntilEqual(async () => (await chat.getVisibleDialogue())[0], 'user: Q1')
  assert.equal((await chat.composer.innerText()).trim(), '')

  // Runs the server's command, as another front end would.
  await host.runTurn(chat.session, () => host.runCommand(chat.session, '/discard'))
  await chat.assertDialogue()
  assert.equal(await chat.commandRows.count(), 0)
})

test('the commands are listed and refused in the page’s language, and a refused hint is kept', async (t) => {
  const chat = await openChat(t, await createSessionWithReplies('A1'), { language: 'zh' })
  const requests = provider.requests.length
  await chat.typeText('/')
  await chat.page.getByRole('option', { name: /回到之前的某个问题/ }).waitFor()
  await chat.page.keyboard.insertText('继续')
  await chat.page.getByRole('option', { name: /继续未完成的回答/, selected: true }).waitFor()
  await chat.page.keyboard.press('Enter')
  assert.equal(await chat.toast.innerText(), '最后一个回答没有可以继续的内容')

  await submitInComposer(chat.page, '/discard 全部')
  await chat.page.getByText('/discard 后面不能带文字').waitFor()
  assert.equal(provider.requests.length, requests)

  provider.queueReplies({ text: 'Slowly', end: 'stall' })
  await host.sendPrompt(chat.session, 'Q2')
  await chat.page.getByText('Slowly').waitFor()
  await chat.clearComposer()
  await submitInComposer(chat.page, '/regenerate 短一点')
  await chat.page.getByText('有轮次正在运行').waitFor()
  await waitUntilEqual(() => chat.composer.innerText(), '/regenerate 短一点')
  await chat.runTurn(() => host.cancelTurn(chat.session), { hasStarted: true })
})

test('/rewind picks an earlier question by keyboard, or by number', async (t) => {
  const chat = await openChat(t, await createSessionWithReplies('A1', 'A2', 'A3'))
  const { keyboard } = chat.page
  await chat.enterCommand('/rewind')
  const listOptions = async () =>
    (await chat.page.getByRole('option').allInnerTexts()).map((text) => text.split('\n')[0])
  await waitUntilEqual(listOptions, ['Q3', 'Q2', 'Q1'])
  await keyboard.press('ArrowDown')
  await keyboard.press('Enter')
  await chat.dialog.waitFor()
  await chat.runTurn(() => keyboard.press('Enter'))
  await waitUntilEqual(() => chat.composer.innerText(), 'Q2')
  await keyboard.type(' reworded')
  await chat.runTurn(() => keyboard.press('Enter'))
  assert.deepEqual(chat.getRequestDialogue(), ['user: Q1', 'assistant: A1', 'user: Q2 reworded'])

  await submitInComposer(chat.page, '/rewind 3')
  await chat.page.getByText('from 1 to 2').waitFor()
  await chat.enterCommand('/rewind 2')
  await chat.dialog.getByText('2 turns leave').waitFor()
  await chat.confirmDialog('Rewind')
  await chat.assertDialogue()
})

test('the shortcuts edit, regenerate and rewind, and are in the host’s list', async (t) => {
  const chat = await openChat(t, await createSessionWithReplies('A1', 'A2'))
  const { keyboard } = chat.page
  await chat.emulateWindows()
  // DSH 0.4.0 marks a session as unread with U.
  const rewindKey = IS_HOST_0_2_1 ? 'U' : 'K'
  await chat.assertShortcutList(
    new RegExp(`Edit the last question.*E.*Regenerate the last answer.*G.*Rewind to a question.*${rewindKey}`, 's'),
  )

  await chat.composer.focus()
  await keyboard.press('Control+Shift+E')
  await waitUntilEqual(() => chat.getFocusedLabel(), 'Edit your message')
  await keyboard.type(' reworded')
  await chat.runTurn(() => keyboard.press('Enter'))
  assert.deepEqual(chat.getRequestDialogue(), ['user: Q1', 'assistant: A1', 'user: Q2 reworded'])
  await chat.page.locator('[data-composer-input]:focus').waitFor()

  provider.queueReplies({ text: 'Once more' })
  await chat.runTurn(() => keyboard.press('Control+Shift+G'))
  await chat.assertDialogue('user: Q1', 'assistant: A1', 'user: Q2 reworded', 'assistant: Once more')
  assert.deepEqual(chat.getRequestDialogue(), ['user: Q1', 'assistant: A1', 'user: Q2 reworded'])

  await keyboard.press(`Control+Shift+${rewindKey}`)
  await chat.page.getByRole('option', { name: /Q2 reworded/ }).waitFor()
  await chat.runTurn(() => keyboard.press('Enter'))
  await waitUntilEqual(() => chat.composer.innerText(), 'Q2 reworded')
  await chat.runTurn(() => keyboard.press('Enter'))
  assert.deepEqual(chat.getRequestDialogue(), ['user: Q1', 'assistant: A1', 'user: Q2 reworded'])
})
