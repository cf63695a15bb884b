// Measures the cost of a path change: on the last turn, compared with the first release, and for branches of several
// sizes.
import fs from 'node:fs'
import path from 'node:path'
import {
  createHome,
  createReadCall,
  FIRST_RELEASE,
  generateSession,
  getProjectDirectory,
  installRelease,
} from '../tests/harness/index.ts'
import { measureBundleTime, measureLongestBundleRun } from './profile.ts'
import { formatDistribution, formatNumber, getMedian, printMachineInfo, printTable } from './report.ts'
import { type Side, startSide } from './side.ts'

const LENGTHS = process.env.BENCH_TURNS ? [Number(process.env.BENCH_TURNS)] : [100, 10_000]
/** Branch lengths, in turns of about 10 KB. Each turn has two file reads and an answer. */
const BRANCHES = [1, 10, 100]
const WARM_UP_ROUNDS = 3
const ROUNDS = 15
const SWITCHES = 7
const MAX_BLOCKED_MS = 50

async function openLongSession(turns: number, release?: string) {
  const home = createHome()
  if (release) installRelease(home, release)
  const { id } = generateSession(home, { turns })
  const side = await startSide(home)
  await side.timePrompt(id)
  return { side, id, home }
}

async function runAction(side: Side, id: string, route: string, turn: number, fields = {}) {
  await side.callAction(route, id, turn, fields)
  await side.callMeter('waitForIdle', { sessionId: id })
}

const lastTurnRows: (string | number)[][] = []
async function measureLastTurn(turns: number, ours: Awaited<ReturnType<typeof openLongSession>>) {
  const hosts = [await openLongSession(turns, FIRST_RELEASE), ours]
  const routes = ['discard', 'restore', 'regenerate']
  const samples = routes.map(() => hosts.map(() => ({ whole: [] as number[], share: [] as number[] })))
  for (let round = -WARM_UP_ROUNDS; round < 2 * ROUNDS; round++) {
    for (const [index, { side, id }] of hosts.entries()) {
      for (const [routeIndex, route] of routes.entries()) {
        const started = performance.now()
        const timeAction = () => runAction(side, id, route, turns + 1).then(() => performance.now() - started)
        // Each round starts with the first take on the path.
        if (round % 2)
          samples[routeIndex]?.[index]?.share.push(
            await measureBundleTime(side, `${route}-${turns}-${index}`, timeAction),
          )
        else samples[routeIndex]?.[index]?.whole.push(await timeAction())
      }
      await runAction(side, id, 'restore', turns + 1)
    }
    if (round === -1) for (const { whole, share } of samples.flat()) whole.length = share.length = 0
  }
  await hosts[0]?.side.close()
  for (const [routeIndex, route] of routes.entries()) {
    const [released, current] = samples[routeIndex] ?? []
    if (!released || !current) continue
    const ratio = `${formatNumber(getMedian(current.whole) / getMedian(released.whole))}x`
    lastTurnRows.push([
      route,
      turns,
      formatDistribution(released.whole),
      formatDistribution(current.whole),
      ratio,
      formatDistribution(released.share),
      formatDistribution(current.share),
    ])
  }
}

const switchRows: (string | number)[][] = []
async function measureSwitch(
  turns: number,
  length: number,
  { side, id, home }: Awaited<ReturnType<typeof openLongSession>>,
) {
  const getLatestTurn = async (): Promise<number> =>
    (await side.host.callRoute('context', { sessionId: id })).latestTurn
  fs.writeFileSync(
    path.join(getProjectDirectory(home), 'source.txt'),
    'const value = compute(first, second) // 说明\n'.repeat(80),
  )
  const first = (await getLatestTurn()) + 1
  for (let turn = 0; turn < length; turn++) {
    const reply = { inputTokens: 1, chunkSize: 2000 }
    side.provider.queueReplies(
      { ...reply, tool: [createReadCall('source.txt'), createReadCall('source.txt')] },
      { ...reply, text: 'word '.repeat(400) },
    )
    await side.host.sendPrompt(id, 'One more question, please.')
    await side.callMeter('waitForIdle', { sessionId: id })
  }
  const drop = { later: 'drop' }
  await runAction(side, id, 'regenerate', first, drop)
  const blocked: number[] = []
  const shares: number[] = []
  const runs: number[] = []
  for (let round = 0; round < 3 * SWITCHES; round++) {
    const switchToBranch = () => runAction(side, id, 'restore', first, drop)
    if (round % 3 === 1) shares.push(await measureBundleTime(side, `switch-${turns}-${length}`, switchToBranch))
    else if (round % 3 === 2)
      runs.push(await measureLongestBundleRun(side.host, `run-${turns}-${length}`, switchToBranch))
    else {
      await side.callMeter('startDelayMonitor')
      await switchToBranch()
      blocked.push((await side.callMeter('stopDelayMonitor')).ms)
    }
    await runAction(side, id, 'restore', first + length, drop)
  }
  await side.callMeter('startDelayMonitor')
  await side.timePrompt(id)
  const ordinary = (await side.callMeter('stopDelayMonitor')).ms
  const verdict = getMedian(blocked) <= MAX_BLOCKED_MS ? 'met' : '**missed**'
  switchRows.push([
    turns,
    `${formatNumber(10 * length)} KB`,
    formatDistribution(shares),
    formatDistribution(runs),
    formatDistribution(blocked),
    Math.max(...blocked),
    ordinary,
    verdict,
  ])
}

printMachineInfo()
for (const turns of LENGTHS) {
  const ours = await openLongSession(turns)
  await measureLastTurn(turns, ours)
  for (const length of BRANCHES) await measureSwitch(turns, length, ours)
  await ours.side.close()
}
printTable(
  `On the last turn, until it has ended and is on disk, in ms: ${FIRST_RELEASE} and now`,
  ['Action', 'Turns', 'Whole, then', 'Whole, now', 'Ratio', 'Our share, then', 'Our share, now'],
  lastTurnRows,
)
printTable(
  `Switching to a branch, in ms. Target: the event loop is blocked for at most ${MAX_BLOCKED_MS}`,
  [
    'Turns before it',
    'Branch',
    'Our share',
    'Our longest run',
    'Longest block',
    'Worst',
    'An ordinary prompt blocks',
    'Target',
  ],
  switchRows,
)
