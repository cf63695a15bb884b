// The plugin's controls together with features of the host's page.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { skipOnHost021 } from '../../harness/versions.ts'
import { CONTINUED } from '../chat.ts'
import { app } from './app.ts'

const { provider, createSessionWithReplies, openChat } = app

const getHostContinue = (chat) =>
  chat.page.locator(':not([data-chat-turn] *)').and(chat.page.getByRole('button', { name: /^Continue/ }))

test('the composer’s Continue continues from kept text', skipOnHost021('Continue button'), async (t) => {
  const chat = await openChat(t, await createSessionWithReplies({ text: 'One, two', end: 'close' }))
  provider.queueReplies({ text: ', three' })
  await getHostContinue(chat).click()
  await chat.assertDialogue('user: Q1', 'assistant: One, two, three')
  assert.deepEqual(chat.getRequestDialogue(), ['user: Q1', 'assistant: One, two', CONTINUED])
})

test(
  'an answer that the composer’s Continue generated can be regenerated',
  skipOnHost021('Continue button'),
  async (t) => {
    const chat = await openChat(t, await createSessionWithReplies(Array(6).fill({ status: 500 })))
    provider.queueReplies({ text: 'A1' }, { text: 'B1' })
    await chat.runTurn(() => getHostContinue(chat).click())
    await chat.assertDialogue('user: Q1', 'assistant: A1')
    await chat.clickAndWaitForTurn('Regenerate')
    await chat.assertDialogue('user: Q1', 'assistant: B1')
    assert.deepEqual(chat.getRequestDialogue(), ['user: Q1'])
  },
)

test('in an unsupported language, the plugin’s controls are in English', skipOnHost021('Japanese'), async (t) => {
  const chat = await openChat(t, await createSessionWithReplies('A1'), { language: 'ja' })
  await chat.getButton('コピー').waitFor()
  await chat.clickAndWaitForTurn('Discard')
  assert.match(await chat.toast.innerText(), /^Discarded/)
})
