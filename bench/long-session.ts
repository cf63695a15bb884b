// Creates a home for each side, with the same long session in both.
import fs from 'node:fs'
import { generateSession, getProjectionCachePath, sleep } from '../tests/harness/index.ts'
import { formatNumber } from './report.ts'
import { createSideHome, type SideName, type SideOptions, startSide } from './side.ts'

/** A host continues initializing after it prints its URL. */
export const STARTUP_DELAY_MS = 1000

/** Creates a home with one session of `turns` turns. `resetLog` restores the original log. */
function createLongSessionHome(name: SideName, turns: number) {
  const home = createSideHome(name)
  const { id, file } = generateSession(home, { turns })
  const bytes = fs.readFileSync(file)
  const cache = getProjectionCachePath(home, id)
  return {
    id,
    cache,
    resetLog() {
      fs.writeFileSync(file, bytes)
      fs.rmSync(cache, { force: true })
    },
    async bootSide(options?: SideOptions) {
      const side = await startSide(home, options)
      await side.timePrompt(await side.host.createSession()) // loads the host's lazy modules
      await sleep(STARTUP_DELAY_MS)
      return side
    },
  }
}

export type Homes = Record<SideName, ReturnType<typeof createLongSessionHome>>

export const createHomes = (turns: number): Homes => ({
  stock: createLongSessionHome('stock', turns),
  ours: createLongSessionHome('ours', turns),
})

/** Yields all of `sizes`, or the one that BENCH_TURNS selects. */
export function* selectSizes<Size extends { turns: number }>(sizes: Size[]): Generator<Size> {
  const selectedSizes = sizes.filter(({ turns }) => `${turns}` === (process.env.BENCH_TURNS ?? `${turns}`))
  if (selectedSizes.length === 0)
    throw new Error(`BENCH_TURNS must be one of ${sizes.map(({ turns }) => turns).join(', ')}`)
  for (const size of selectedSizes) {
    console.error(`Measuring ${formatNumber(size.turns)} turns...`)
    yield size
  }
}
