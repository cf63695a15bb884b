// Compares `check` with the host's session load and with zstd, then times every command on one small log and on many.
import { spawnSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { CLI } from '../tests/cli/support.ts'
import {
  createHome,
  createTempDirectory,
  generateLog,
  generateSession,
  loadWithStockHost,
} from '../tests/harness/index.ts'
import {
  formatDistribution,
  formatLowerBound,
  formatNumber,
  formatUpperBound,
  getMedian,
  printMachineInfo,
  printTable,
} from './report.ts'

const TURNS = 10_000
const SESSIONS = 2000
const ROUNDS = 11
const COMMANDS = ['list', 'lost', 'show', 'context', 'check', 'repair']

/** Timed by a shell, because spawning from this large process takes longer than processing a small log. */
function timeCommand(program: string, args: string[], expectedStatus = 0) {
  const script = 'TIMEFORMAT=%3R; time "$@" >/dev/null'
  const options = { encoding: 'utf8', env: { ...process.env, LC_ALL: 'C' } } as const
  const { status, error, stderr } = spawnSync('bash', ['-c', script, 'bash', program, ...args], options)
  if (status !== expectedStatus)
    throw error ?? new Error(`${program} ${args.join(' ')} exited with ${status}: ${stderr}`)
  return Number(stderr.trim().split('\n').at(-1)) * 1000
}

const sampleCommand = (args: string[], expectedStatus = 0) =>
  Array.from({ length: 4 }, () => timeCommand(CLI, args, expectedStatus)).slice(1)

/** Uses `/usr/bin/time`, which reports kilobytes on Linux and bytes on macOS. */
function measurePeakMb(args: string[]) {
  const linux = process.platform === 'linux'
  const { stderr, error } = spawnSync('/usr/bin/time', [linux ? '-v' : '-l', CLI, ...args], {
    stdio: ['ignore', 'ignore', 'pipe'],
    encoding: 'utf8',
  })
  if (error) throw new Error('measuring memory needs /usr/bin/time (the package `time` on Debian)')
  const line = stderr.split('\n').find((line) => /maximum resident/i.test(line))
  return Number(line?.match(/\d+/)?.[0]) / (linux ? 1024 : 1024 ** 2)
}

const formatMegabytes = (files: string[]) =>
  formatNumber(files.reduce((sum, file) => sum + fs.statSync(file).size, 0) / 1e6)

async function benchmarkLongLog() {
  const { file } = generateLog(path.join(createTempDirectory(), 'long.jsonl.zstd'), { turns: TURNS })
  const [check, zstd, host, hostPeak]: [number[], number[], number[], number[]] = [[], [], [], []]
  for (let round = 0; round < ROUNDS; round++) {
    check.push(timeCommand(CLI, ['check', file]))
    zstd.push(timeCommand('zstd', ['-dc', '--no-asyncio', file]))
  }
  for (let round = 0; round < 3; round++) {
    const [verdict] = await loadWithStockHost([file], { startupDelayMs: 3000 })
    if (!verdict?.loads) throw new Error(`the host refused the log: ${verdict?.error}`)
    host.push(verdict.ms)
    hostPeak.push(verdict.peakRssMb)
  }
  const [faster, slower, peak] = [
    getMedian(host) / getMedian(check),
    getMedian(check) / getMedian(zstd),
    measurePeakMb(['check', file]),
  ]
  printTable(
    `check on ${formatNumber(TURNS)} turns (${formatMegabytes([file])} MB compressed)`,
    ['', 'ms', 'Peak MB', 'Ratio', 'Target'],
    [
      ['`dsh-retake check`', formatDistribution(check), peak, '', `< 64 MB: ${peak < 64 ? 'met' : '**missed**'}`],
      [
        "The host's open",
        formatDistribution(host),
        getMedian(hostPeak),
        `check is ${formatNumber(faster)}x as fast`,
        formatLowerBound(faster, 6),
      ],
      [
        '`zstd -dc --no-asyncio`',
        formatDistribution(zstd),
        '',
        `check takes ${formatNumber(slower)}x`,
        formatUpperBound(slower, 1.5),
      ],
    ],
  )
  return file
}

function benchmarkAllCommands(long: string) {
  const home = createHome({ stock: true })
  const { file: small } = generateLog(path.join(createTempDirectory(), 'small.jsonl.zstd'), { turns: 10 })
  const files = Array.from(
    { length: SESSIONS },
    (_, index) => generateSession(home, { turns: 1 + (index % 20), seed: index + 1 }).file,
  )
  const inputs = [small, home, long]
  const createRow = (command: string) => [
    `\`${command}\``,
    ...inputs.map((input) => formatDistribution(sampleCommand([command, input]))),
    measurePeakMb([command, long]),
  ]
  const rows = COMMANDS.map(createRow)
  for (const file of [small, ...files, long]) fs.appendFileSync(file, Buffer.alloc(512))
  const damaged = inputs.map((input) => formatDistribution(sampleCommand(['repair', input], 1)))
  const planningPeak = measurePeakMb(['repair', long])
  const sessionsLabel = `${formatNumber(SESSIONS)} sessions of 1 to 20 turns (${formatMegabytes(files)} MB)`
  printTable(
    'Every command, in ms',
    ['', 'One log of 10 turns', sessionsLabel, `One log of ${formatNumber(TURNS)} turns`, 'Its peak MB'],
    [
      ...rows,
      [
        '`repair`, planning for damaged logs',
        ...damaged,
        `${formatNumber(planningPeak)} (< 128: ${planningPeak < 128 ? 'met' : '**missed**'})`,
      ],
    ],
  )
}

printMachineInfo()
benchmarkAllCommands(await benchmarkLongLog())
