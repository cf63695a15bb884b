// Markdown tables for the benchmarks.
import os from 'node:os'

export function getMedian(samples: number[]): number {
  const sorted = samples.toSorted((a, b) => a - b)
  const [low, high] = [sorted[(sorted.length - 1) >> 1], sorted[sorted.length >> 1]]
  if (low === undefined || high === undefined) throw new Error('no samples')
  return (low + high) / 2
}

export const formatNumber = (value: number) =>
  value.toLocaleString('en', { maximumFractionDigits: value < 10 ? 2 : value < 100 ? 1 : 0 })

/** Formats the median and the interquartile range of `samples`. */
export function formatDistribution(samples: number[]): string {
  if (samples.length < 4) return formatNumber(getMedian(samples))
  const sorted = samples.toSorted((a, b) => a - b)
  const half = samples.length >> 1
  return `${formatNumber(getMedian(sorted))} (${formatNumber(getMedian(sorted.slice(0, half)))}–${formatNumber(getMedian(sorted.slice(-half)))})`
}

export const formatUpperBound = (ratio: number, limit: number) =>
  `≤ ${limit}x: ${ratio <= limit ? 'met' : '**missed**'}`
export const formatLowerBound = (ratio: number, limit: number) =>
  `≥ ${limit}x: ${ratio >= limit ? 'met' : '**missed**'}`

export function printTable(title: string, head: string[], rows: (string | number)[][]) {
  const formatRow = (cells: (string | number)[]) =>
    `| ${cells.map((cell) => (typeof cell === 'number' ? formatNumber(cell) : cell)).join(' | ')} |`
  console.log(`\n### ${title}\n\n${[head, head.map(() => '---'), ...rows].map(formatRow).join('\n')}`)
}

/** Call before the run, so that the load average shows whether the machine was idle. */
export function printMachineInfo() {
  const cores = `${os.availableParallelism()} cores of ${os.cpus()[0]?.model}`
  console.log(`\n${os.type()} ${os.arch()}, ${cores}, load ${formatNumber(os.loadavg()[0] ?? 0)} at the start.`)
}

/** Returns a function that gives a metric's list of samples, which starts empty. */
export function createSampleStore<Metric>(): (metric: Metric) => number[] {
  const samplesByMetric = new Map<Metric, number[]>()
  return (metric) => samplesByMetric.getOrInsert(metric, [])
}
