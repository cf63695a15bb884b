// The collapsed rows and the composer's content after Discard and Rewind.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { IMAGE } from '../../harness/index.ts'
import { waitUntilEqual } from '../chat.ts'
import { app } from './app.ts'

const { host, createSessionWithReplies, openChat } = app

test('Rewind returns a question’s image and file to the composer, and Restore removes them unless it was edited', async (t) => {
  const session = await createSessionWithReplies('A1')
  await host.runPrompt(session, [IMAGE, await host.uploadFile(session, 'notes.txt', 'some notes'), 'Q2'])
  const getAttachments = () => {
    const { content } = host
      .readEvents(session, 'user/message')
      .findLast(({ data }) => data.source.kind === 'user').data
    return content.flatMap(({ attachment }) => (attachment ? [attachment] : []))
  }
  const original = getAttachments()
  const chat = await openChat(t, session)
  const draftFile = chat.page.locator(':not([data-chat-turn] *):text("notes")').first()
  await chat.clickAndWaitForTurn('Rewind to here', 2)
  await draftFile.waitFor()
  await chat.clickAndWaitForTurn('Restore')
  await draftFile.waitFor({ state: 'detached' })
  assert.equal(await chat.composer.textContent(), '')

  await chat.clickAndWaitForTurn('Rewind to here', 2)
  await draftFile.waitFor()
  await chat.typeText(' again')
  await chat.clickAndWaitForTurn('Restore')
  await waitUntilEqual(() => chat.collapsedRows.count(), 0)
  await chat.runTurn(() => chat.page.getByRole('button', { name: /^Send/ }).click())
  assert.ok(chat.getRequestDialogue().slice(-3).includes('user: Q2 again'), chat.getRequestDialogue().join())
  assert.deepEqual(getAttachments(), original)
})

test('a Discarded row masks a key and can hide its question, and the first toast says that the log keeps it', async (t) => {
  const session = await createSessionWithReplies()
  await host.runPrompt(session, 'Use sk-0123456789abcdef0123456789abcdef')
  await host.runPrompt(session, 'My password is hunter2')
  // A new browser profile, in which the notice has not been shown.
  const chat = await openChat(t, session, { isolated: true })
  await chat.clickAndWaitForTurn('Discard', 1)
  assert.match(await chat.toast.innerText(), /log still holds the text/)
  assert.match(await chat.collapsedRows.innerText(), /^Discarded\s+Use ••••\s+Show/)

  await chat.clickAndWaitForTurn('Discard', 2)
  assert.doesNotMatch(await chat.toast.innerText(), /log/)
  await chat.getButton('Hide the question in this row', 2).click()
  await chat.reload()
  await chat.getButton('Show the question in this row').waitFor()
  assert.doesNotMatch((await chat.collapsedRows.allInnerTexts()).join(), /hunter2|sk-/)
  await chat.getButton('Show the question in this row').click()
  await chat.collapsedRows.getByText('hunter2').waitFor()
})

test('a Rewind above four Discards leaves one row, which shows them', async (t) => {
  const session = await createSessionWithReplies('A1', 'A2', 'A3', 'A4', 'A5')
  for (const turn of [2, 3, 4, 5]) await host.runAction('discard', session, { turn })
  const chat = await openChat(t, session)
  await chat.clickAndWaitForTurn('Rewind to here', 1)
  await waitUntilEqual(() => chat.collapsedRows.count(), 1)
  await chat.getButton('Show').click()
  await waitUntilEqual(() => chat.collapsedRows.count(), 5)
  await chat.clickAndWaitForTurn('Restore', 3)
  await chat.assertDialogue('user: Q3', 'assistant: A3')
})
