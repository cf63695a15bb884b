// The page's CPU time for opening a long session and for streaming an answer into it. Both sides open the same log.
import fs from 'node:fs'
import type { Browser } from 'playwright-core'
import { Chat } from '../tests/browser/chat.ts'
import { openPage, openSession, startBrowser, submitInComposer } from '../tests/harness/browser.ts'
import {
  createHome,
  createTempDirectory,
  type Host,
  ScriptScope,
  startHost,
  startProvider,
  uninstallBundle,
} from '../tests/harness/index.ts'
import { createCpuMeter, generateAnswer, generateProse } from './in-page.ts'
import {
  formatDistribution,
  formatNumber,
  formatUpperBound,
  getMedian,
  printMachineInfo,
  printTable,
} from './report.ts'
import { getSideOrder } from './side.ts'

const TURNS = 300
const REGENERATED_COUNTS = (process.env.BENCH_REDONE ?? '50,0').split(',').map(Number)
const ROUNDS = Number(process.env.BENCH_ROUNDS ?? 7)
const IDLE_DELAY_MS = 700
/** About 100 tokens a second. */
const STREAMED_REPLY = { text: generateAnswer(4), chunkSize: 8, deltaDelayMs: 20 }

const provider = await startProvider()
provider.setFallbackReply(() => ({ reasoning: generateProse(40), text: generateAnswer(2), chunkSize: 4000 }))

/** Creates a home with a session for each entry of `REGENERATED_COUNTS`. */
async function writeSessions() {
  const home = createHome()
  const host = await startHost(home, provider)
  const sessions = []
  for (const regeneratedCount of REGENERATED_COUNTS) {
    const id = await host.createSession()
    for (let turn = 1; turn <= TURNS; turn++) {
      if (turn % (TURNS / regeneratedCount) === 0) await host.runAction('regenerate', id, { turn: turn - 1 })
      else await host.runPrompt(id, generateProse(20))
      provider.requests.length = 0
    }
    sessions.push({ id, regeneratedCount })
  }
  await host.stop()
  return { home, sessions }
}

async function measurePage(browser: Browser, host: Host, session: string) {
  const page = await openPage(browser, host)
  await page.locator(`[data-row-key="session:${session}"]`).waitFor()
  await page.waitForTimeout(IDLE_DELAY_MS)
  const measureCpu = await createCpuMeter(page)
  const chat = new Chat(page, host, session)
  const opening = await measureCpu(async () => {
    await openSession(page, session)
    await page.mouse.move(0, 0)
    await chat.rows.first().waitFor({ state: 'attached' })
  }, IDLE_DELAY_MS)
  const loading = await measureCpu(() => chat.loadFullHistory(), IDLE_DELAY_MS)
  await page.evaluate(() => [...document.querySelectorAll('[data-chat-turn]')].at(-1)?.scrollIntoView())
  await chat.composer.click()
  await page.waitForTimeout(IDLE_DELAY_MS)
  provider.queueReplies(STREAMED_REPLY)
  const turn = host.getLastEndedTurn(session) + 1
  const streaming = await measureCpu(async () => {
    await submitInComposer(page, 'One more question, please.')
    await host.waitForTurnEnd(session, turn)
  }, IDLE_DELAY_MS)
  await page.context().close()
  return {
    'Opening it': opening,
    'Opening it and loading every turn': opening + loading,
    'Streaming an answer': streaming,
  }
}

printMachineInfo()
const { home, sessions } = await writeSessions()
const stockHome = createTempDirectory()
fs.cpSync(home, stockHome, { recursive: true })
uninstallBundle(stockHome)
const hosts = { stock: await startHost(stockHome, provider), ours: await startHost(home, provider) }
await using scope = new ScriptScope()
const browser = await startBrowser(scope)

const rows = []
for (const { id, regeneratedCount } of sessions) {
  const samples = { stock: [] as Record<string, number>[], ours: [] as Record<string, number>[] }
  for (let round = 0; round < ROUNDS; round++) {
    for (const name of getSideOrder(round)) samples[name].push(await measurePage(browser, hosts[name], id))
  }
  for (const metric of Object.keys(samples.stock[0] ?? {})) {
    const [stock = [], ours = []] = [samples.stock, samples.ours].map((side) =>
      side.map((sample) => sample[metric] ?? 0),
    )
    const ratio = getMedian(ours) / getMedian(stock)
    rows.push([
      metric,
      regeneratedCount,
      formatDistribution(stock),
      formatDistribution(ours),
      `${formatNumber(ratio)}x`,
      formatUpperBound(ratio, 1.05),
    ])
  }
}
printTable(`The page's CPU time with ${TURNS} turns, in ms`, ['', 'Redone', 'Stock', 'Ours', 'Ratio', 'Target'], rows)
for (const host of Object.values(hosts)) await host.kill()
provider.close()
