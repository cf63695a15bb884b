// Compares the stock host with ours on sessions of 100, 1,000 and 10,000 turns. BENCH_TURNS=1000 selects one length.
import { measureHosts, type Samples, type Size } from './host-measure.ts'
import { selectSizes } from './long-session.ts'
import {
  formatDistribution,
  formatLowerBound,
  formatNumber,
  formatUpperBound,
  getMedian,
  printMachineInfo,
  printTable,
} from './report.ts'

const SIZES: Size[] = [
  { turns: 100, boots: 5, forks: 7 },
  { turns: 1000, boots: 5, forks: 7 },
  { turns: 10_000, boots: 3, forks: 1 },
]

type Metric = Parameters<Samples>[0]

printMachineInfo()
const results: { turns: number; getSamples: Samples }[] = []
for (const size of selectSizes(SIZES)) results.push({ turns: size.turns, getSamples: await measureHosts(size) })

function printComparison(title: string, cases: [label: string, stock: Metric, ours: Metric, limit: number][]) {
  const rows = cases.flatMap(([label, stock, ours, limit]) =>
    results.map(({ turns, getSamples }) => {
      const ratio = getMedian(getSamples(ours)) / getMedian(getSamples(stock))
      return [
        label,
        turns,
        formatDistribution(getSamples(stock)),
        formatDistribution(getSamples(ours)),
        `${formatNumber(ratio)}x`,
        formatUpperBound(ratio, limit),
      ]
    }),
  )
  printTable(title, ['Case', 'Turns', 'Stock', 'Ours', 'Ratio', 'Target'], rows)
}

printComparison('Prompt to provider request, in ms: median (middle half)', [
  ['Warm', 'stock warm', 'ours warm', 1.05],
  ['Cold, with the projection cache', 'stock cached', 'ours cached', 1.05],
  ['Cold, without it', 'stock uncached', 'ours uncached', 1.05],
])

printComparison('Regenerate to provider request, against a stock prompt in the same state, in ms', [
  ['Warm', 'stock beside regenerate', 'regenerate', 1.1],
  ['The first since the host started', 'stock first regenerate', 'ours first regenerate', 1.1],
  ['In a cold session, against a cold prompt', 'stock cold regenerate', 'ours cold regenerate', 1.1],
])

printTable(
  'Regenerate against fork-and-ask, in ms',
  ['Turns', 'Fork and ask', 'Regenerate', 'Faster by', 'Target'],
  results.map(({ turns, getSamples }) => {
    const ratio = getMedian(getSamples('fork')) / getMedian(getSamples('regenerate'))
    const target = turns === 1000 ? formatLowerBound(ratio, 30) : ''
    return [
      turns,
      formatDistribution(getSamples('fork')),
      formatDistribution(getSamples('regenerate')),
      `${formatNumber(ratio)}x`,
      target,
    ]
  }),
)

const COSTS: [string, Metric][] = [
  ['Discard, whole call', 'discard'],
  ['Discard, our code', 'discard share'],
  ['Restore, whole call', 'restore'],
  ['Restore, our code', 'restore share'],
  ['An ordinary turn with its projection updates, our code', 'turn share'],
]
printTable(
  'Our share of the cost, in ms. Target: it does not grow with the session',
  ['Case', ...results.map(({ turns }) => `${formatNumber(turns)} turns`)],
  COSTS.map(([label, metric]) => [label, ...results.map(({ getSamples }) => formatDistribution(getSamples(metric)))]),
)

printComparison('Host memory with the session open, in MB', [
  ['Heap and buffers, wasm included, after a collection', 'stock live', 'ours live', 1.05],
  ['Peak resident size', 'stock peak', 'ours peak', 1.05],
])
