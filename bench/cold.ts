// The one-time costs after a host starts, controlled for machine load. Both sides run concurrently with their main
// threads on the same core, so load affects them equally. BENCH_TURNS=1000 selects one session length.
import { CONCURRENT, type ColdMetric, type ColdTime, measureCold } from './cold-measure.ts'
import { createHomes, selectSizes } from './long-session.ts'
import {
  createSampleStore,
  formatDistribution,
  formatNumber,
  formatUpperBound,
  getMedian,
  printMachineInfo,
  printTable,
} from './report.ts'
import { SIDES } from './side.ts'

const SIZES = [
  { turns: 100, boots: 9 },
  { turns: 1000, boots: 9 },
  { turns: 10_000, boots: 5 },
]

const CASES: { time: ColdTime; label: string; limit: number }[] = [
  { time: 'uncached', label: 'A cold prompt, without the projection cache', limit: 1.05 },
  { time: 'cached', label: 'A cold prompt, with it', limit: 1.05 },
  { time: 'first regenerate', label: 'The first Regenerate since the host started', limit: 1.1 },
  { time: 'cold regenerate', label: 'Regenerate in a cold session', limit: 1.1 },
]

printMachineInfo()
const rows = []
for (const { turns, boots } of selectSizes(SIZES)) {
  const getSamples = createSampleStore<ColdMetric>()
  await measureCold(createHomes(turns), { turns, boots, method: CONCURRENT }, getSamples)
  for (const { time, label, limit } of CASES) {
    const ratios = getSamples(`ours ${time}`).map(
      (ours, round) => ours / (getSamples(`stock ${time}`)[round] ?? Number.NaN),
    )
    const times = SIDES.map((name) => formatDistribution(getSamples(`${name} ${time}`)))
    const range = `${formatNumber(Math.min(...ratios))}–${formatNumber(Math.max(...ratios))}`
    rows.push([
      label,
      turns,
      ...times,
      `${formatNumber(getMedian(ratios))}x (${range})`,
      formatUpperBound(getMedian(ratios), limit),
    ])
  }
}
printTable(
  "The main thread's CPU time until the provider has the request, in ms",
  ['Case', 'Turns', 'Stock', 'Ours', 'Ratio of a pair: median (range)', 'Target'],
  rows,
)
