// A session that the first release wrote, opened with the current client.
import { test } from 'node:test'
import { FAULT_INJECTOR, FIRST_RELEASE, installBundle, waitForIdle } from '../harness/index.ts'
import { startApp } from './chat.ts'

test('a session of 0.1.0 shows in the order that the model has, and its answers can be paged to', async (t) => {
  const { home, host, provider, createSessionWithReplies, openChat } = await startApp(t, {
    release: FIRST_RELEASE,
    plugins: [FAULT_INJECTOR],
  })
  const session = await createSessionWithReplies('A1', 'A2', 'A3')
  provider.queueReplies({ text: 'B1' })
  for (const [route, turn] of [
    ['regenerate', 1],
    ['discard', 2],
    ['restore', 2],
  ] as const) {
    await host.runAction(route, session, { turn })
    await waitForIdle(host, session)
  }
  await host.stop()
  installBundle(home)
  await host.restart()

  const chat = await openChat(t, session)
  const above = ['user: Q3', 'assistant: A3', 'user: Q1']
  await chat.assertDialogue(...above, 'assistant: B1', 'user: Q2', 'assistant: A2')
  await chat.getButton('Previous answer').click()
  await chat.rows.getByText('A1', { exact: true }).waitFor()
  await chat.assertRequestMatchesScreen({ extraTurns: 1 })
})
