// Measures the one-time costs after a host starts, for host.ts and cold.ts.
import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import { sleep, waitUntil } from '../tests/harness/index.ts'
import { type Homes, STARTUP_DELAY_MS } from './long-session.ts'
import { getSideOrder, SIDES, type Side, type SideName } from './side.ts'

/** In the `regenerate` cases, the stock host is sent a prompt in the same state. */
export type ColdTime = 'uncached' | 'cached' | 'first regenerate' | 'cold regenerate'
export type ColdMetric = `${SideName} ${ColdTime | 'live' | 'peak'}`

export interface ColdRun {
  turns: number
  /** The number of boots sampled for each metric. */
  boots: number
  method: Method
}

type Step = (side: Side, name: SideName) => unknown

const pinToOneCore: Step = ({ host }) => execFileSync('taskset', ['--pid', '--cpu-list', '0', `${host.pid}`])

interface Method {
  clock: 'cpu' | 'wall'
  /** Returns the groups to run sequentially. The sides in one group run concurrently. */
  getGroups(round: number): (readonly SideName[])[]
  /** The steps that each host runs first. */
  setUp: Step[]
}

/** The sides run alternately, measured in wall-clock time. */
export const ALTERNATING: Method = {
  clock: 'wall',
  getGroups: (round) => getSideOrder(round).map((name) => [name]),
  setUp: [],
}
/** Both sides run concurrently on one core, measured in CPU time. */
export const CONCURRENT: Method = { clock: 'cpu', getGroups: (round) => [getSideOrder(round)], setUp: [pinToOneCore] }

export async function measureCold(
  homes: Homes,
  { turns, boots, method }: ColdRun,
  getSamples: (metric: ColdMetric) => number[],
) {
  const createPromptStep =
    (time: ColdTime): Step =>
    async (side, name) =>
      getSamples(`${name} ${time}`).push((await side.timePrompt(homes[name].id)).ms)
  const createRegenerateStep =
    (time: ColdTime): Step =>
    async (side, name) =>
      name === 'stock'
        ? createPromptStep(time)(side, name)
        : getSamples(`ours ${time}`).push((await side.timeRegenerate(homes.ours.id, turns + 2)).ms)
  const measureMemory: Step = async (side, name) => {
    const { live, peak } = await side.callMeter('measureMemory')
    getSamples(`${name} live`).push(live / 1e6)
    getSamples(`${name} peak`).push(peak / 1e6)
  }
  const closeSide: Step = async (side, name) => {
    await waitUntil(() => fs.existsSync(homes[name].cache), 'the projection cache')
    await side.close('SIGTERM')
  }

  /** Concurrent sides synchronize before each step. */
  async function runInNewHosts(round: number, steps: Step[]) {
    for (const names of method.getGroups(round)) {
      const bootSide = async (name: SideName) => ({
        name,
        side: await homes[name].bootSide({ clock: method.clock }),
      })
      const booted = await Promise.all(names.map(bootSide))
      for (const step of [...method.setUp, ...steps, closeSide])
        await Promise.all(booted.map(({ side, name }) => step(side, name)))
    }
  }

  for (let round = 0; round < boots; round++) {
    for (const name of SIDES) homes[name].resetLog()
    await runInNewHosts(round, [createPromptStep('uncached')])
    await runInNewHosts(round, [
      createPromptStep('cached'),
      () => sleep(STARTUP_DELAY_MS),
      createRegenerateStep('first regenerate'),
      measureMemory,
    ])
    await runInNewHosts(round, [createRegenerateStep('cold regenerate')])
  }
}
