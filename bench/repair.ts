// Measures the duration of a repair in the running host.
import fs from 'node:fs'
import { createHome, generateSession, sleep, startHost, startProvider } from '../tests/harness/index.ts'
import { formatNumber, printMachineInfo, printTable } from './report.ts'

const SIZES = [100, 1000, 10_000]

async function measureDuration(work: () => Promise<unknown>) {
  const started = performance.now()
  await work()
  return performance.now() - started
}

const provider = await startProvider()

async function benchmarkRepairs() {
  const home = createHome()
  const sessions = SIZES.map((turns) => generateSession(home, { turns, seed: turns }))
  const host = await startHost(home, provider)
  await sleep(3000)
  const rows = []
  for (const { turns, id, file } of sessions) {
    fs.appendFileSync(file, Buffer.alloc(512))
    const callRepair = async (write: boolean) => {
      const reply = await host.callRoute('repair', { sessionId: id, write })
      if (!reply.ok) throw new Error(`repair was refused: ${JSON.stringify(reply)}`)
    }
    const megabytes = fs.statSync(file).size / 1e6
    rows.push([
      formatNumber(turns),
      megabytes,
      await measureDuration(() => callRepair(false)),
      await measureDuration(() => callRepair(true)),
    ])
  }
  await host.kill()
  printTable('The repair route, in ms', ['Turns', 'Compressed MB', 'Plan', 'Write'], rows)
}

printMachineInfo()
await benchmarkRepairs()
provider.close()
