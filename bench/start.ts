// Measures host startup until the first session is created: stock, with the first release, and with this one.
import { createHome, FIRST_RELEASE, installRelease, startHost, startProvider } from '../tests/harness/index.ts'
import {
  formatDistribution,
  formatNumber,
  formatUpperBound,
  getMedian,
  printMachineInfo,
  printTable,
} from './report.ts'

const BOOTS = 15

printMachineInfo()
const provider = await startProvider()
const createSide = (name: string, home: string) => ({ name, home, samples: [] as number[] })
const [stock, released] = [createSide('Stock', createHome({ stock: true })), createSide('0.1.0', createHome())]
installRelease(released.home, FIRST_RELEASE)
const sides = [stock, released, createSide('Ours', createHome())]

for (let round = 0; round <= BOOTS; round++) {
  for (const { home, samples } of round % 2 ? sides.toReversed() : sides) {
    const started = performance.now()
    const host = await startHost(home, provider)
    await host.createSession()
    // Round 0 initializes the home, so it is not sampled.
    if (round > 0) samples.push(performance.now() - started)
    await host.kill()
  }
}
provider.close()

const rows = sides.map(({ name, samples }) => {
  const ratio = getMedian(samples) / getMedian(stock.samples)
  return [name, formatDistribution(samples), `${formatNumber(ratio)}x`, formatUpperBound(ratio, 1.05)]
})
printTable('From the start of the host to its first session', ['', 'ms', 'Ratio', 'Target'], rows)
