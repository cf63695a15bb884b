// Undo and Redo from the toast and the slash commands. RETAKE_SHOTS=DIRECTORY saves screenshots there.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { createWriteCall, getProjectDirectory, waitUntil } from '../../harness/index.ts'
import { Project } from '../../host/files-support.ts'
import { waitUntilEqual } from '../chat.ts'
import { app } from './app.ts'

const { host, provider, createSessionWithReplies, openChat } = app

const assertComposerText = (chat, text) => waitUntilEqual(() => chat.composer.textContent(), text)
const listToastButtons = (chat) => chat.toast.getByRole('button').allInnerTexts()
const getToastButton = (chat, name) => chat.toast.getByRole('button', { name, exact: true })

/** Clicks a button of the toast, and waits for the toast with `expectedText`. */
async function clickToastButton(chat, name, expectedText) {
  await chat.runTurn(() => getToastButton(chat, name).click())
  await chat.toast.getByText(expectedText).waitFor()
}

test('the toast undoes and redoes actions and questions at any depth, with no request', async (t) => {
  const chat = await openChat(t, await createSessionWithReplies('A1', 'A2'))
  provider.queueReplies({ text: 'B2' })
  await chat.clickAndWaitForTurn('Regenerate', 2)
  await chat.clickAndWaitForTurn('Discard', 1)
  const requestCount = provider.requests.length

  await clickToastButton(chat, 'Undo', 'Undid discarding “Q1”.')
  await chat.assertDialogue('user: Q1', 'assistant: A1', 'user: Q2', 'assistant: B2')
  assert.deepEqual(await listToastButtons(chat), ['Redo', 'Undo more'])
  await clickToastButton(chat, 'Undo more', 'Undid regenerating the answer to “Q2”.')
  await chat.assertDialogue('user: Q1', 'assistant: A1', 'user: Q2', 'assistant: A2')
  await clickToastButton(chat, 'Undo more', 'Undid asking “Q2”. Your question is in the message box.')
  await assertComposerText(chat, 'Q2')
  await clickToastButton(chat, 'Undo more', 'Undid asking “Q1”.')
  await assertComposerText(chat, 'Q1')
  await chat.assertDialogue()
  assert.deepEqual(await listToastButtons(chat), ['Redo'])

  await clickToastButton(chat, 'Redo', 'Redid asking “Q1”.')
  await assertComposerText(chat, '')
  for (const text of ['Redid asking “Q2”.', 'Redid regenerating', 'Redid discarding “Q1”.'])
    await clickToastButton(chat, 'Redo more', text)
  assert.deepEqual(await listToastButtons(chat), ['Undo'])
  await chat.assertDialogue('user: Q2', 'assistant: B2')
  assert.equal(provider.requests.length, requestCount)
  await chat.assertRequestMatchesScreen()
})

test('a toast’s Undo or Redo is rejected once its operation is not the next one', async (t) => {
  const chat = await openChat(t, await createSessionWithReplies('A1', 'A2', 'A3'))
  await chat.clickAndWaitForTurn('Discard', 1)
  await getToastButton(chat, 'Undo').waitFor()
  await host.runAction('discard', chat.session, { turn: 2 })
  await getToastButton(chat, 'Undo').click()
  await chat.toast.getByText('Nothing was undone: that is no longer the latest change').waitFor()
  await chat.assertDialogue('user: Q3', 'assistant: A3')

  await chat.runTurn(() => chat.enterCommand('/undo'))
  await getToastButton(chat, 'Redo').waitFor()
  await host.runAction('undo', chat.session, {})
  await getToastButton(chat, 'Redo').click()
  await chat.toast.getByText('Nothing was redone').waitFor()
  await chat.assertDialogue(...[1, 2, 3].flatMap((turn) => [`user: Q${turn}`, `assistant: A${turn}`]))
})

const LANGUAGES = {
  en: { theme: 'light', undo: 'Undo', redo: 'Redo', dialog: /This undoes asking “/, empty: 'There is nothing to redo' },
  zh: { theme: 'dark', undo: '撤销', redo: '重做', dialog: /将撤销：提问“/, empty: '没有可重做的操作' },
} as const

for (const [language, strings] of Object.entries(LANGUAGES)) {
  test(`in ${language}, /undo and /redo of a question confirm its files, and Redo keeps edited composer text`, async (t) => {
    const session = await createSessionWithReplies('A1')
    const project = new Project(app, getProjectDirectory(app.home), session)
    const fileName = `changelog.${language}.md`
    const question = 'Write a changelog for sk-0123456789abcdef and the last three releases'
    provider.queueReplies({ tool: createWriteCall(fileName) }, { text: 'Written' })
    await host.runPrompt(session, question)
    const chat = await openChat(t, session, { language, theme: strings.theme })

    await chat.enterCommand('/redo')
    await chat.toast.getByText(strings.empty).waitFor()
    await chat.enterCommand('/undo')
    await chat.dialog.getByText(fileName).waitFor()
    assert.match(await chat.dialog.innerText(), strings.dialog)
    assert.match(await chat.dialog.innerText(), /Write a changelog for •••• and t…/)
    await chat.takeScreenshot(`undo-dialog-${language}`)
    await chat.confirmDialog(strings.undo)
    await chat.assertDialogue('user: Q1', 'assistant: A1')
    await assertComposerText(chat, question)
    assert.equal(project.readFile(fileName), undefined)
    await getToastButton(chat, strings.redo).waitFor()
    await chat.takeScreenshot(`undo-toast-${language}`, 'allow')

    await chat.clearComposer()
    await chat.enterCommand('/redo')
    await chat.dialog.getByText(fileName).waitFor()
    await chat.confirmDialog(strings.redo)
    assert.equal(project.readFile(fileName), 'text')

    // The toast's own Undo needs no dialog.
    await chat.runTurn(() => getToastButton(chat, strings.undo).click())
    await assertComposerText(chat, question)
    await getToastButton(chat, strings.redo).waitFor()
    await chat.page.keyboard.insertText(', briefly')
    await chat.runTurn(() => getToastButton(chat, strings.redo).click())
    await chat.rows.getByText('Written').waitFor()
    await assertComposerText(chat, `${question}, briefly`)
  })
}

test('an undone Continue is another answer in the pager, and can be used after a second Continue', async (t) => {
  const chat = await openChat(t, await createSessionWithReplies({ text: 'Half', end: 'fatal' }))
  provider.queueReplies({ text: ' first ending' }, { text: ' second ending' })
  await chat.clickAndWaitForTurn('Continue')
  await chat.clickUndo()
  await chat.page.getByRole('group', { name: 'Answer 1 of 2' }).waitFor()
  await chat.clickAndWaitForTurn('Continue')
  await chat.page.getByText('Half second ending').waitFor()

  await chat.getButton('Next answer').click()
  await chat.page.getByText('Half first ending').waitFor()
  await chat.takeScreenshot('undone-continue', 'allow')
  await chat.clickAndWaitForTurn('Use this answer')
  await chat.assertDialogue('user: Q1', 'assistant: Half first ending')
  assert.match((await host.probeDialogue(chat.session, 'Q?')).at(-2), /first ending/)
})

test('Undo of a turn that was stopped before its question was sent leaves the previous turn', async (t) => {
  const chat = await openChat(t, await createSessionWithReplies('A1'))
  await host.sendPrompt(chat.session, 'Please stall')
  await waitUntil(() => host.readEvents(chat.session, 'turn/start').length === 2, 'the turn to start')
  await chat.runTurn(() => host.cancelTurn(chat.session), { hasStarted: true })
  await chat.takeScreenshot('empty-turn', 'allow')
  await chat.runTurn(() => chat.enterCommand('/undo'))
  await chat.toast.getByText('Undid a turn that ended before anything was sent.').waitFor()
  await chat.assertDialogue('user: Q1', 'assistant: A1')
  await assertComposerText(chat, '')
  await chat.takeScreenshot('empty-turn-undone', 'allow')
})
