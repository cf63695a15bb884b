// The page and the model's context have the same turns in the same order, in every branch.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { submitInComposer } from '../../harness/browser.ts'
import { createWriteCall, waitUntil } from '../../harness/index.ts'
import { Chat, waitUntilEqual } from '../chat.ts'
import { app } from './app.ts'

const { host, provider, createSessionWithReplies, openChat } = app

/** Converts `'Q1 A1'` to the dialogue format of the page object and the provider. */
const parseDialogue = (words: string) =>
  words.split(' ').map((word) => `${word[0] === 'Q' ? 'user' : 'assistant'}: ${word}`)

async function regenerateTurn(session, turn, text, later = 'drop') {
  provider.queueReplies({ text })
  await host.runAction('regenerate', session, { turn, later })
}

async function askQuestion(session, question, text) {
  provider.queueReplies({ text })
  await host.runPrompt(session, question)
}

/** Creates a session with two answers to Q1, each followed by its own turn. */
async function createBranchedSession() {
  const session = await createSessionWithReplies('A1', 'A2')
  await regenerateTurn(session, 1, 'B1')
  await askQuestion(session, 'Q3', 'B3')
  return session
}

test('Use this answer restores an earlier answer with its own later turns, or alone', async (t) => {
  const chat = await openChat(t, await createBranchedSession())
  await chat.getButton('Previous answer').click()
  await chat.getButton('Use this answer').click()
  await chat.confirmDialog('Use this answer')
  await waitUntilEqual(() => chat.rows.getByText('Not in use').count(), 0)
  await chat.assertDialogue(...parseDialogue('Q1 A1 Q2 A2'))

  await chat.getButton('Next answer').click()
  await chat.assertDialogue(...parseDialogue('Q1 B1 Q3 B3'))
  await chat.getButton('Use this answer').click()
  await chat.confirmOnlyThisTurn('Use this answer', { extraTurns: 0 })
  await chat.assertDialogue(...parseDialogue('Q1 B1 Q2 A2'))
  await chat.assertSameAfterReload()
  await chat.assertRequestMatchesScreen()
})

test('a message sent from another answer continues from that answer', async (t) => {
  const chat = await openChat(t, await createBranchedSession())
  await chat.getButton('Previous answer').click()
  await chat.assertDialogue(...parseDialogue('Q1 A1 Q2 A2'))
  provider.queueReplies({ text: 'Shorter' })
  await chat.sendPrompt('Q4', { extraTurns: 1 })
  assert.deepEqual(chat.getRequestDialogue(), parseDialogue('Q1 A1 Q2 A2 Q4'))
  await chat.assertDialogue(...parseDialogue('Q1 A1 Q2 A2 Q4 Shorter'))
  assert.equal(await chat.rows.getByText('Not in use').count(), 0)
})

test('a message that /plan sends also continues from the visible answer', async (t) => {
  const chat = await openChat(t, await createBranchedSession())
  await chat.getButton('Previous answer').click()
  await chat.sendPrompt('/plan Q4', { extraTurns: 1 })
  assert.deepEqual(
    chat.getRequestDialogue().filter((line) => /: [QAB]\d$/.test(line)),
    parseDialogue('Q1 A1 Q2 A2 Q4'),
  )
})

test('/compact summarises what is on screen', async (t) => {
  const session = await createSessionWithReplies('A1 '.repeat(2000), 'A2')
  await regenerateTurn(session, 1, 'B1 '.repeat(2000))
  await askQuestion(session, 'Q3', 'B3')
  const chat = await openChat(t, session)
  await chat.getButton('Previous answer').click()
  await chat.sendPrompt('/compact')
  await waitUntil(() => host.readEvents(session, 'compaction/end').length > 0, 'the summary')
  const summarised = JSON.stringify(provider.auxiliaryRequests.at(-1).messages)
  assert.deepEqual([summarised.includes('A1 A1'), summarised.includes('B1 B1')], [true, false])
  await waitUntilEqual(() => chat.rows.getByText('Not in use').count(), 0)
  assert.equal((await chat.getVisibleDialogue()).at(-1), 'assistant: A2')
})

test('a message is sent with takes of two questions selected', async (t) => {
  const session = await createSessionWithReplies('A1', 'A2')
  await regenerateTurn(session, 2, 'B2')
  await regenerateTurn(session, 1, 'B1')
  const chat = await openChat(t, session)
  await chat.getButton('Previous answer').click()
  await chat.assertDialogue(...parseDialogue('Q1 A1 Q2 B2'))
  await chat.getButton('Previous answer', 3).click()
  await chat.assertDialogue(...parseDialogue('Q1 A1 Q2 A2'))
  await chat.assertRequestMatchesScreen({ extraTurns: 1 })
})

test('Regenerate in a branch that is paged to asks in that branch, once it has named the turns in use', async (t) => {
  const chat = await openChat(t, await createBranchedSession())
  await chat.getButton('Previous answer').click()
  provider.queueReplies({ text: 'C2' })
  await chat.getButton('Regenerate', 2).click()
  assert.match(await chat.dialog.innerText(), /These 2 turns are in use now.*Q1\s+Q3/s)
  await chat.confirmDialog('Regenerate')
  assert.deepEqual(chat.getRequestDialogue(), parseDialogue('Q1 A1 Q2'))
  await chat.assertDialogue(...parseDialogue('Q1 A1 Q2 C2'))
  await chat.assertSameAfterReload()
})

test('from an old answer, Edit answer names the later turns in use, and Discard affects no other turn', async (t) => {
  const session = await createSessionWithReplies('A1', 'A2')
  await regenerateTurn(session, 2, 'B2')
  await askQuestion(session, 'Q3', 'A3')
  await askQuestion(session, 'Q4', 'A4')
  const chat = await openChat(t, session)
  await chat.getButton('Previous answer').click()
  await chat.assertDialogue(...parseDialogue('Q1 A1 Q2 A2'))
  await chat.getButton('Regenerate with…', 2).click()
  await chat.page.getByRole('menuitem', { name: 'Edit answer' }).click()
  await chat.editor.fill('C2')
  await chat.getButton('Save').click()
  assert.match(await chat.dialog.innerText(), /These 2 turns are in use now.*Q3\s+Q4/s)
  await chat.dialog.getByRole('button', { name: 'Cancel' }).click()
  await chat.getButton('Cancel').click()

  await chat.getButton('Discard', 2).click({ force: true })
  assert.match(await chat.toast.innerText(), /not in use/)
  await chat.enterCommand('/discard')
  await waitUntilEqual(() => chat.composer.textContent(), '')
  await chat.clickAndWaitForTurn('Discard', 1)
  await chat.assertDialogue(...parseDialogue('Q2 B2 Q3 A3 Q4 A4'))
  assert.deepEqual(await host.probeDialogue(session, 'Q5'), parseDialogue('Q2 B2 Q3 A3 Q4 A4 Q5'))
})

test('sending from another answer asks first if files would change, and Cancel keeps the message in the composer', async (t) => {
  const session = await createSessionWithReplies('A1')
  provider.queueReplies({ tool: createWriteCall('newer.md') })
  await regenerateTurn(session, 1, 'B1')
  const chat = await openChat(t, session)
  const turns = host.getLastEndedTurn(session)
  await chat.getButton('Previous answer').click()
  await submitInComposer(chat.page, 'Q2')
  assert.match(await chat.dialog.innerText(), /newer\.md/)
  await chat.dialog.getByRole('button', { name: 'Cancel' }).click()
  await waitUntilEqual(() => chat.composer.innerText(), 'Q2')
  assert.equal(host.readEvents(session, 'turn/start').length, turns)

  await chat.composer.press('Enter')
  await chat.confirmDialog('Send', { extraTurns: 1 })
  assert.deepEqual(chat.getRequestDialogue(), parseDialogue('Q1 A1 Q2'))
})

test('Rewind to here offers the question again and leaves one row, which restores all in one click', async (t) => {
  const chat = await openChat(t, await createSessionWithReplies('A1', 'A2', 'A3', 'A4'))
  const requests = provider.requests.length
  await chat.getButton('Rewind to here', 2).click()
  assert.match(await chat.dialog.innerText(), /3 turns leave/)
  await chat.confirmDialog('Rewind')
  await chat.assertDialogue(...parseDialogue('Q1 A1'))
  await waitUntilEqual(() => chat.composer.innerText(), 'Q2')
  assert.match(await chat.collapsedRows.innerText(), /^Rewound 3 turns\s*Q2\s*Show\s*Restore$/)
  await chat.assertSameAfterReload()

  await chat.getButton('Show').click()
  await chat.assertDialogue(...parseDialogue('Q1 A1 Q2 A2 Q3 A3 Q4 A4'))
  await chat.clickAndWaitForTurn('Restore')
  await waitUntilEqual(() => chat.collapsedRows.count(), 0)
  await chat.assertDialogue(...parseDialogue('Q1 A1 Q2 A2 Q3 A3 Q4 A4'))
  assert.equal(provider.requests.length, requests)
  await waitUntilEqual(() => chat.composer.textContent(), '')
  await chat.assertRequestMatchesScreen()
})

test('after a rewind from the top of a long chat, no scroll button covers Restore', async (t) => {
  const chat = await openChat(t, await createSessionWithReplies('A1\n\n'.repeat(40), 'A2'))
  const backToBottom = chat.page.getByRole('button', { name: 'Back to bottom' })
  await chat.page.mouse.move(700, 400)
  await chat.page.mouse.wheel(0, -10_000)
  await backToBottom.waitFor()
  await chat.getButton('Rewind to here', 1).click()
  await chat.confirmDialog('Rewind')
  await chat.collapsedRows.waitFor()
  await waitUntilEqual(() => backToBottom.count(), 0)
})

test('Rewind does not overwrite a typed message, and its Undo removes the question from the composer', async (t) => {
  const chat = await openChat(t, await createSessionWithReplies('A1', 'A2'))
  await chat.clickAndWaitForTurn('Rewind to here', 2)
  await waitUntilEqual(() => chat.composer.innerText(), 'Q2')
  await chat.clickUndo()
  await chat.assertDialogue(...parseDialogue('Q1 A1 Q2 A2'))
  await waitUntilEqual(async () => (await chat.composer.innerText()).trim(), '')

  await chat.composer.fill('Half a thought')
  await chat.clickAndWaitForTurn('Rewind to here', 2)
  await chat.assertDialogue(...parseDialogue('Q1 A1'))
  assert.equal(await chat.composer.innerText(), 'Half a thought')
})

test('turns that are only shown under their row are not sent', async (t) => {
  const chat = await openChat(t, await createSessionWithReplies('A1', 'A2'))
  await chat.clickAndWaitForTurn('Discard', 1)
  await chat.getButton('Show').click()
  await chat.assertDialogue(...parseDialogue('Q1 A1 Q2 A2'))
  await chat.sendPrompt('Q3')
  assert.deepEqual(chat.getRequestDialogue(), parseDialogue('Q2 A2 Q3'))
})

test('after a regenerate, a discard and a restore of the first turn, a rewind takes what is below it', async (t) => {
  const session = await createSessionWithReplies('A1', 'A2')
  await regenerateTurn(session, 1, 'B1', 'keep')
  await host.waitForTurnEnd(session, 4)
  const chat = await openChat(t, session)
  await chat.clickAndWaitForTurn('Discard', 3)
  await chat.assertDialogue(...parseDialogue('Q2 A2'))
  assert.match((await chat.getRowSnapshots())[0], /Discarded Q1/)
  await chat.clickAndWaitForTurn('Restore')
  await chat.assertDialogue(...parseDialogue('Q1 B1 Q2 A2'))
  await chat.getButton('Previous answer').click()
  await chat.assertDialogue(...parseDialogue('Q1 A1 Q2 A2'))
  await chat.getButton('Rewind to here', 1).click()
  assert.match(await chat.dialog.innerText(), /2 turns leave/)
  await chat.confirmDialog('Rewind')
  await chat.assertDialogue()
  await chat.clearComposer()
  await chat.assertRequestMatchesScreen()
})

test('a confirmation is rejected and reopened if another tab has changed the conversation', async (t) => {
  const chat = await openChat(t, await createSessionWithReplies('A1', 'A2'))
  await chat.getButton('Rewind to here', 1).click()
  await chat.dialog.getByText('2 turns leave').waitFor()
  await askQuestion(chat.session, 'Q3', 'A3')
  await chat.dialog.getByRole('button', { name: 'Rewind' }).click()
  await chat.dialog.getByText('changed meanwhile').waitFor()
  await chat.dialog.getByText('3 turns leave').waitFor()
  await chat.assertDialogue(...parseDialogue('Q1 A1 Q2 A2 Q3 A3'))
  await chat.confirmDialog('Rewind')
  await chat.assertDialogue()
})

/** Clicks Branch under `turn`, and returns the session that opens. */
async function clickBranch(chat: Chat, turn: number) {
  await chat
    .getTurn(turn)
    .getByRole('button', { name: /^Branch/ })
    .click()
  const visibleSession = chat.page.locator('[data-conversation-session]').first()
  const session = await waitUntil(async () => {
    const id = await visibleSession.getAttribute('data-conversation-session')
    return id !== chat.session && id
  }, 'the branch to open')
  return new Chat(chat.page, host, session)
}

test('Branch takes what is on screen, and not a secret that was edited out', async (t) => {
  const session = await createSessionWithReplies()
  await askQuestion(session, 'Q1-secret', 'A1')
  await askQuestion(session, 'Q2', 'A2')
  await askQuestion(session, 'Q3', 'A3')
  provider.queueReplies({ text: 'B1' })
  await host.runAction('regenerate', session, { turn: 1, text: 'Q1', later: 'keep' })
  await host.waitForTurnEnd(session, 5)
  const fork = await clickBranch(await openChat(t, session), 2)
  await fork.assertDialogue(...parseDialogue('Q1 B1 Q2 A2'))
  await fork.page.locator(`[data-row-key="session:${fork.session}"]`).getByText('(1)').waitFor()
  await fork.assertRequestMatchesScreen()
})

test('Branch from an answer that is paged to takes that answer, and leaves this session as it is', async (t) => {
  const chat = await openChat(t, await createBranchedSession())
  await chat.getButton('Previous answer').click()
  const fork = await clickBranch(chat, 2)
  await fork.assertDialogue(...parseDialogue('Q1 A1 Q2 A2'))
  await fork.assertRequestMatchesScreen()
  assert.deepEqual(await host.probeDialogue(chat.session, 'Q4'), parseDialogue('Q1 B1 Q3 B3 Q4'))
})
