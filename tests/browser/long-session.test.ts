// Actions and history loading in long sessions.
import assert from 'node:assert/strict'
import { after, test } from 'node:test'
import { createReadCall, IMAGE } from '../harness/index.ts'
import { startApp, waitUntilEqual } from './chat.ts'

const { host, provider, createSessionWithReplies, openChat } = await startApp({ after })

/** Creates 60 turns with reasoning, tool calls and an image, and regenerates turn 5 in place. */
async function createLongSession() {
  const session = await createSessionWithReplies()
  for (let turn = 1; turn <= 60; turn++) {
    if (turn % 5 === 0)
      provider.queueReplies({ reasoning: 'Plan', text: `Working on ${turn}`, tool: createReadCall('notes.md') })
    if (turn % 10 === 0) provider.queueReplies({ tool: createReadCall(`${turn}.md`) })
    provider.queueReplies({ reasoning: turn % 2 === 0 ? 'Hmm' : undefined, text: `A${turn}` })
    await host.runPrompt(session, turn === 5 ? [IMAGE, 'Q5'] : `Q${turn}`)
  }
  provider.queueReplies({ text: 'A5 again' })
  await host.runAction('regenerate', session, { turn: 5, later: 'keep' })
  await host.waitForTurnEnd(session, 62)
  return session
}

test('in 60 turns, the page opens on the last turns, matches the context after each action, and its rail works', async (t) => {
  const session = await createLongSession()
  const chat = await openChat(t, session, { viewport: { width: 1280, height: 1100 } })

  // The log ends with an early answer and copies.
  await waitUntilEqual(async () => (await chat.getVisibleDialogue()).at(-1), 'assistant: A60')
  const questions = (await chat.getVisibleDialogue()).filter((line) => line.startsWith('user: Q'))
  const withoutGap = questions.map((_, index) => `user: Q${61 - questions.length + index}`)
  assert.deepEqual(questions, withoutGap)

  await chat.loadFullHistory()
  await chat.getButton('Previous answer').click()
  await chat.getButton('Use this answer').click()
  await chat.confirmDialog('Use this answer')
  await chat.assertRequestMatchesScreen()

  await chat.clickAndWaitForTurn('Discard', 12)
  await chat.assertRequestMatchesScreen()

  await chat.getButton('Rewind to here', 48).click()
  await chat.confirmDialog('Rewind')
  await chat.clickAndWaitForTurn('Restore', 48)
  await chat.getButton('Rewind to here', 58).click()
  await chat.confirmDialog('Rewind')
  await chat.clearComposer()
  await chat.assertRequestMatchesScreen()
  await chat.assertSameAfterReload()

  // The rail lists only the visible turns, and jumps to them whether or not they are loaded.
  await chat.reload()
  assert.equal(await chat.getTurn(6).count(), 0)
  const rail = chat.page.getByRole('navigation', { name: 'Turn navigation' })
  const scrollRail = (top) =>
    rail
      .locator('> div')
      .first()
      .evaluate((marks, top) => marks.scrollTo({ top }), top)
  await scrollRail(0)
  await waitUntilEqual(async () => (await chat.getRailTurns()).slice(0, 12), [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 13])

  for (const turn of [6, 21, 13]) {
    await rail.getByRole('button', { name: new RegExp(`ump to turn ${turn}$`) }).click()
    const getOffsetFromTop = () =>
      chat.getTurn(turn).evaluateAll(([row]) => {
        const getTop = (element) => element?.getBoundingClientRect().top
        return Math.round(getTop(row) - getTop(row?.closest('[data-conversation-scroll]')))
      })
    await waitUntilEqual(getOffsetFromTop, 24)
  }
  await scrollRail(10_000)
  await waitUntilEqual(async () => (await chat.getRailTurns()).slice(-2), [57, host.getLastEndedTurn(session)])
})

test('the turns above a question with 40 takes are loaded', async (t) => {
  const other = await createSessionWithReplies('A1', 'A2')
  for (let take = 0; take < 40; take++) await host.runAction('regenerate', other, { turn: 2 })
  const page = await openChat(t, other)
  await waitUntilEqual(
    async () => (await page.getVisibleDialogue()).slice(0, 3),
    ['user: Q1', 'assistant: A1', 'user: Q2'],
  )
})
