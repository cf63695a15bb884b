// Measures the stream lost when a host is killed: the time from the first delta that was not recovered to the kill.
import { createRandom, ScriptScope, sleep, startHarness, waitUntil } from '../tests/harness/index.ts'
import { formatDistribution, formatNumber, printMachineInfo, printTable } from './report.ts'

const KILLS = 12
const LIMIT_MS = 250

printMachineInfo()
await using scope = new ScriptScope()
const { host, provider } = await startHarness(scope)
const random = createRandom(1)
const lost: number[] = []
for (let kill = 0; kill < KILLS; kill++) {
  const session = await host.createSession()
  const sentAt: number[] = []
  provider.queueReplies({
    text: '字'.repeat(5000),
    chunkSize: 1,
    deltaDelayMs: 2,
    onText: () => sentAt.push(performance.now()),
  })
  await host.sendPrompt(session, 'A long answer, please.')
  await waitUntil(() => sentAt.length, 'the stream to start')
  await sleep(300 + random.nextFloat() * 1000)
  const killedAt = performance.now()
  await host.kill()
  await host.restart()
  const kept: string = host.readEvents(session, 'assistant/message')[0]?.data.message.content[0].text ?? ''
  lost.push(Math.max(0, killedAt - (sentAt[kept.length] ?? killedAt)))
}
const worst = Math.max(...lost)
const verdict = `≤ ${LIMIT_MS} ms: ${worst <= LIMIT_MS ? 'met' : '**missed**'}`
printTable(
  'Stream lost to kill -9, in ms',
  ['Kills', 'Median', 'Worst', 'Target'],
  [[KILLS, formatDistribution(lost), formatNumber(worst), verdict]],
)
