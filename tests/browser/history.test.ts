// The page loads the turns to show even if a request for history fails or overlaps a reconnect.
import assert from 'node:assert/strict'
import { after, test } from 'node:test'
import { HISTORY_ROUTE, waitUntil } from '../harness/index.ts'
import { startApp, waitUntilEqual } from './chat.ts'

const { host, provider, createSessionWithReplies, openChat } = await startApp({ after })

/** Opens a session whose newest page of history contains only takes of turn 6. */
async function openSessionWithManyTakes(t) {
  const session = await createSessionWithReplies('A1', 'A2', 'A3', 'A4', 'A5', 'A6')
  await appendTakes(session, 30)
  return openChat(t, session, { isolated: true })
}

async function appendTakes(session, count) {
  provider.setFallbackReply(() => ({ text: 'Again' }))
  for (let index = 0; index < count; index++) await host.runAction('regenerate', session, { turn: 6 })
}

const listLastTurns = (chat) =>
  chat.page.evaluate(() =>
    [...document.querySelectorAll('[data-turn-tail]')].slice(-3).map((row) => Number(row.dataset.turnTail)),
  )

test('a failed request for history is retried', async (t) => {
  const chat = await openSessionWithManyTakes(t)
  let requestCount = 0
  await chat.page.route(HISTORY_ROUTE, (route) => (++requestCount <= 2 ? route.abort() : route.continue()))
  await chat.reload()
  await waitUntilEqual(() => listLastTurns(chat), [4, 5, 36])
  assert.ok(requestCount > 2)
})

test('history is loaded again if the page reconnects while a request for it is in flight', async (t) => {
  const chat = await openSessionWithManyTakes(t)
  const sockets = []
  await chat.page.routeWebSocket(/./, (socket) => void sockets.push([socket, socket.connectToServer()]))
  const pendingRoutes = []
  await chat.page.route(HISTORY_ROUTE, (route) => void pendingRoutes.push(route), { times: 1 })
  await chat.reload()
  await waitUntil(() => pendingRoutes.length > 0, 'the request for history')

  // The newest page then starts at a later seq, so the pending page does not adjoin it.
  await appendTakes(chat.session, 3)
  await waitUntilEqual(async () => (await listLastTurns(chat)).at(-1), 39)
  const [closed, socketCount] = [sockets.at(-1), sockets.length]
  await Promise.all(closed.map((side) => side.close()))
  await waitUntil(() => sockets.length > socketCount, 'the reconnect')
  await appendTakes(chat.session, 1)
  await waitUntilEqual(async () => (await listLastTurns(chat)).at(-1), 40)

  await pendingRoutes[0].continue()
  await waitUntilEqual(() => listLastTurns(chat), [4, 5, 40])
})
