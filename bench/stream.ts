// The host's CPU time for one answer of 30,000 chunks, stock and with the bundle, which journals the text.
import { type Reply, ROUTES } from '../tests/harness/index.ts'
import {
  formatDistribution,
  formatNumber,
  formatUpperBound,
  getMedian,
  printMachineInfo,
  printTable,
} from './report.ts'
import { createSideHome, getSideOrder, type Side, startSide } from './side.ts'

const CHUNKS = 30_000
/** How many pairs of hosts the samples are pooled from. */
const BOOTS = Number(process.env.BENCH_BOOTS ?? 3)
const WORDS = [' the', ' answer', '，', '模型', ' streams', '.\n', ' token', '上下文', ' 😀', ' by']
const text = Array.from({ length: CHUNKS }, (_, index) => WORDS[(index * 7 + (index >> 4)) % WORDS.length] ?? '')

/** A provider's chunks arrive over time, so the journal is written many times. A burst shows the cost per chunk. */
const PACES = {
  'in one burst': { reply: {}, rounds: 11 },
  'over about 3 s': { reply: { deltaDelayMs: 1, burstSize: 12 }, rounds: 5 },
}

async function measureAnswerCpu({ host, provider, callMeter }: Side, reply: Reply) {
  const sessionId = await host.createSession()
  await callMeter('measureMemory')
  const before = await callMeter('readCpuTime')
  provider.queueReplies({ text, ...reply })
  await host.sendPrompt(sessionId, 'A long answer, please.')
  await callMeter('waitForIdle', { sessionId })
  const after = await callMeter('readCpuTime')
  const [answer] = host.readEvents(sessionId, 'assistant/message')
  if (answer?.data.message.content[0].text !== text.join('')) throw new Error('the answer is incomplete')
  return after.ms - before.ms
}

printMachineInfo()
const rows = []
for (const route of ROUTES) {
  for (const [pace, { reply, rounds }] of Object.entries(PACES)) {
    if (!`${route} ${pace}`.includes(process.env.BENCH_CASE ?? '')) continue
    const samples = { stock: [] as number[], ours: [] as number[] }
    for (let boot = 0; boot < BOOTS; boot++) {
      const sides = {
        stock: await startSide(createSideHome('stock'), { route }),
        ours: await startSide(createSideHome('ours'), { route }),
      }
      for (const name of getSideOrder(boot)) await measureAnswerCpu(sides[name], {}) // warms the JIT
      for (let round = 0; round < rounds; round++) {
        for (const name of getSideOrder(round + boot)) samples[name].push(await measureAnswerCpu(sides[name], reply))
      }
      for (const side of Object.values(sides)) await side.close()
    }
    const ratio = getMedian(samples.ours) / getMedian(samples.stock)
    rows.push([
      route,
      pace,
      rounds * BOOTS,
      formatDistribution(samples.stock),
      formatDistribution(samples.ours),
      `${formatNumber(ratio)}x`,
      formatUpperBound(ratio, 1.05),
    ])
  }
}
const head = ['Route', 'Sent', 'Runs', 'Stock', 'Ours', 'Ratio', 'Target']
printTable('Host CPU for a 30,000-chunk answer, in ms: median (middle half)', head, rows)
