// The measurements that host.ts reports, for one session length.
import { ALTERNATING, type ColdMetric, type ColdRun, measureCold } from './cold-measure.ts'
import { createHomes, type Homes } from './long-session.ts'
import { measureBundleTime } from './profile.ts'
import { createSampleStore } from './report.ts'
import { getSideOrder, SIDES, type Side, type SideName } from './side.ts'

export interface Size extends Omit<ColdRun, 'method'> {
  forks: number
}

type Metric =
  | ColdMetric
  | `${SideName} warm`
  | 'regenerate'
  | `${'discard' | 'restore'}${'' | ' share'}`
  | 'stock beside regenerate'
  | 'turn share'
  | 'fork'

export type Samples = (metric: Metric) => number[]

const WARM_UP_ROUNDS = 5
const ROUNDS = 30

/** Repeatedly discards and restores `turn`, timing each action separately. */
async function measureNoRequestActions(side: Side, id: string, turn: number, { turns }: Size, getSamples: Samples) {
  const timeAction = async (route: 'discard' | 'restore') => {
    const started = performance.now()
    await side.callAction(route, id, turn)
    const ms = performance.now() - started
    await side.callMeter('waitForIdle', { sessionId: id })
    return ms
  }
  for (let round = 0; round < ROUNDS / 2; round++) {
    for (const route of ['discard', 'restore'] as const) getSamples(route).push(await timeAction(route))
  }
  for (let round = 0; round < ROUNDS / 3; round++) {
    for (const route of ['discard', 'restore'] as const) {
      getSamples(`${route} share`).push(await measureBundleTime(side, `${route}-${turns}`, () => timeAction(route)))
    }
    getSamples('turn share').push(await measureBundleTime(side, `turn-${turns}`, () => side.timePrompt(id)))
  }
}

async function measureWarm(homes: Homes, size: Size, getSamples: Samples) {
  const { id } = homes.ours
  for (const name of SIDES) homes[name].resetLog()
  const sides = { stock: await homes.stock.bootSide(), ours: await homes.ours.bootSide() }
  let forkAt = 0
  for (let round = -WARM_UP_ROUNDS; round < ROUNDS; round++) {
    for (const name of getSideOrder(round)) {
      const { ms, lastSeq } = await sides[name].timePrompt(id)
      if (round >= 0) getSamples(`${name} warm`).push(ms)
      if (name === 'stock' && round === ROUNDS - 2) forkAt = lastSeq
    }
  }
  let last = size.turns + WARM_UP_ROUNDS + ROUNDS
  // Both sides send the same conversation: ours submits a prompt and then regenerates it.
  for (let round = -WARM_UP_ROUNDS; round < ROUNDS; round++, last += 2) {
    await sides.ours.timePrompt(id)
    for (const name of getSideOrder(round)) {
      const { ms } = await (name === 'stock' ? sides.stock.timePrompt(id) : sides.ours.timeRegenerate(id, last + 1))
      if (round >= 0) getSamples(name === 'stock' ? 'stock beside regenerate' : 'regenerate').push(ms)
    }
  }
  await measureNoRequestActions(sides.ours, id, last, size, getSamples)
  await sides.ours.close()
  for (let round = 0; round < size.forks; round++)
    getSamples('fork').push((await sides.stock.timeForkAndPrompt(id, forkAt)).ms)
  await sides.stock.close()
}

export async function measureHosts(size: Size): Promise<Samples> {
  const getSamples = createSampleStore<Metric>()
  const homes = createHomes(size.turns)
  await measureCold(homes, { ...size, method: ALTERNATING }, getSamples)
  await measureWarm(homes, size, getSamples)
  return getSamples
}
