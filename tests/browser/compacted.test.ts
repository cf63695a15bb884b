// Regenerate of a compacted turn in a long session. Its plan appends a copy of every earlier message to the log.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { createHome } from '../harness/index.ts'
import { generateSession } from '../harness/log-generator.ts'
import { startApp, waitUntilEqual } from './chat.ts'

/** The host renders about 150 turns here, and again after a reconnect. On a loaded machine that takes over 20 s. */
const TIMEOUT_MS = 180_000

test('300 turns, compacted at 200: after turn 194 is regenerated, the turns before it are in view', async (t) => {
  const home = createHome()
  const { id } = generateSession(home, { turns: 300, compactEvery: 200 })
  const { host, provider, openChat } = await startApp(t, { home })
  await host.createSession({ sessionId: id })
  const chat = await openChat(t, id)
  const rail = chat.page.getByRole('navigation', { name: 'Turn navigation' })
  await rail
    .locator('> div')
    .first()
    .evaluate((marks) => marks.scrollTo({ top: (marks.scrollHeight * 194) / 300 - marks.clientHeight / 2 }))
  await rail.getByRole('button', { name: /ump to turn 194$/ }).click()
  // A query by role would take seconds in a page this large.
  await chat.page.locator('[data-turn-tail="194"] [aria-label="Regenerate"]').click({ timeout: TIMEOUT_MS })
  provider.queueReplies({ text: 'Again' })
  const confirm = chat.page.locator('[role="dialog"] [data-modal-autofocus]')
  await confirm.waitFor()
  const listTurns = () =>
    chat.page.evaluate(() => [...document.querySelectorAll('[data-turn-tail]')].map((row) => row.dataset.turnTail))
  // The page stays responsive because the removed turns are not rendered while the plan's events arrive.
  let lastTurnAtRequest
  await chat.page.route('**/session-retry/regenerate', async (route) => {
    lastTurnAtRequest = (await listTurns()).at(-1)
    await route.continue()
  })
  await confirm.click()
  await host.waitForTurnEnd(id, 301)
  assert.equal(lastTurnAtRequest, '194')
  await waitUntilEqual(async () => (await listTurns()).slice(-3), ['192', '193', '301'], TIMEOUT_MS)
  assert.ok(await chat.isInViewport(chat.rows.getByText('Again', { exact: true })))

  // The newest page of history now contains only copies.
  await chat.reload()
  await chat.page.locator('[data-turn-tail="192"]').waitFor({ timeout: TIMEOUT_MS })
})
