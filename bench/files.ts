// `./x bench files`: recording and restoring on the real host, compared with snapshots in a second git directory.
//
// RETAKE_SIZES lists the numbers of files in the workspaces.
//
// RETAKE_SIZES lists the numbers of files in the workspaces.
import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { getDatabasePath, STORE_DIRECTORY } from '../plugin/server/files/layout.ts'
import { LIMITS } from '../plugin/server/files/limits.ts'
import { hasLargeWal } from '../plugin/server/files/worker/garbage-collection.ts'
import {
  createTempDirectory,
  createWriteCall,
  ScriptScope,
  sleep,
  startHarness,
  type ToolCall,
  waitUntil,
} from '../tests/harness/index.ts'
import { measureLongestBundleRun } from './profile.ts'
import { formatNumber, formatUpperBound, getMedian, printMachineInfo, printTable } from './report.ts'
import { createSourceTree } from './source-tree.ts'

const SIZES = (process.env.RETAKE_SIZES ?? '1000,20000,100000').split(',').map(Number)
const RUNS = 9
/** Each first snapshot takes a new host, and a new git directory. */
const FIRST_RUNS = 3
/** How long the scripted model takes to answer a tool's result. A real one takes longer. */
const MODEL_MS = 1000
/** How long it takes to write a tool call. */
const CALL_MS = 300
/** An idle host releases its startup memory within this time. */
const SETTLE_MS = 15_000
const MB = 1e6
const METERS = ['files-meter.js', 'meter.js'].map((name) => new URL(name, import.meta.url))

const getDiskUsage = (directory: string) =>
  Number.parseInt(execFileSync('du', ['-sk', directory], { encoding: 'utf8' }), 10) * 1024

/** Deletes `directory` and syncs the disk, so that the next sample does not wait for that I/O. */
function removeDirectory(directory: string) {
  fs.rmSync(directory, { recursive: true })
  execFileSync('sync')
}

function measureDuration(work: () => void): number {
  const begin = performance.now()
  work()
  return performance.now() - begin
}

/**
 * Takes snapshots in a second git directory, as opencode and Cline do. `takeSnapshot` returns its duration in
 * milliseconds.
 */
function startGit(tree: string) {
  const directory = createTempDirectory()
  const runGit = (...args: string[]) =>
    execFileSync('git', ['--git-dir', directory, '--work-tree', tree, ...args], { cwd: tree })
  const takeSnapshot = () => measureDuration(() => [runGit('add', '-A'), runGit('write-tree')])
  runGit('init', '--quiet')
  const first = takeSnapshot()
  const disk = getDiskUsage(directory)
  execFileSync('sync')
  return { directory, first, disk, takeSnapshot }
}

/** The time at which the store's only workspace finished the scan for its latest command. */
function getScanEndTime(store: string): number {
  using database = new DatabaseSync(getDatabasePath(store), { readOnly: true })
  return Number(database.prepare('SELECT time FROM workspaces').get()?.time)
}

const createBashCall = (command: string): ToolCall => ({
  name: 'bash',
  input: { command, description: 'Change files' },
})
/** It changes nothing, but is not known to be read-only, so the workspace is scanned. */
const NO_OP = ':'
const createAppendCall = (file: string | undefined) => createBashCall(`echo more >> '${file}'`)

/** Starts a host with a session in `tree`. `runTurn` returns the meters' readings since the previous call. */
async function startSession(tree: string) {
  const scope = new ScriptScope()
  const { home, host, provider } = await startHarness(
    scope,
    // The host's own "Edited files" card takes git snapshots.
    { plugins: METERS, patch: [{ id: 'workspace-changes', disabled: true }] },
  )
  const readMeters = () => host.postJson('/api/meter/read', {})
  const sessionId = await host.createSession({ cwd: tree })
  async function runTurn(tool: ToolCall | undefined, modelMs = MODEL_MS) {
    provider.queueReplies(
      ...(tool
        ? [{ tool, chunkSize: Math.ceil(JSON.stringify(tool.input).length / 4), deltaDelayMs: CALL_MS / 4 }]
        : []),
      { text: 'Done', onSent: () => sleep(modelMs) },
    )
    await host.runPrompt(sessionId, 'Go on')
    return readMeters()
  }
  /** Loads the bundle between two layers of timed hooks. */
  async function timeBundle<Result>(whileDisabled: () => Promise<Result>) {
    await host.setEnabled(false)
    await host.postJson('/api/meter/wrap', { sign: -1 })
    const result = await whileDisabled()
    await host.setEnabled(true)
    await host.postJson('/api/meter/wrap', { sign: 1 })
    return result
  }
  return { home, host, sessionId, readMeters, runTurn, timeBundle, stop: () => scope.disposeAsync() }
}

type Session = Awaited<ReturnType<typeof startSession>>

async function repeatRuns(run: (index: number) => ReturnType<Session['readMeters']>) {
  const all = []
  for (let index = 0; index < RUNS; index++) all.push(await run(index))
  return { waited: getMedian(all.map(({ waited }) => waited)), all }
}

async function measureFirstSnapshot({ home, host, sessionId, runTurn }: Session, files: string[]) {
  const directory = path.join(home, 'retake', ...STORE_DIRECTORY)
  const metrics = await runTurn(createAppendCall(files[0]), 4 * MODEL_MS)
  // Until the WAL is checkpointed, both it and the database hold the snapshot.
  await sleep(3000)
  await waitUntil(() => !hasLargeWal({ directory }), "the store's checkpoint")
  // The command's wait is capped at the timeout, so read the scan's full duration from the store.
  if (metrics.waited >= LIMITS.commandWaitMs)
    metrics.waited = getScanEndTime(directory) - (host.readEvents(sessionId, 'tool/call').at(-1)?.time ?? Number.NaN)
  return { ...metrics, disk: getDiskUsage(directory) }
}

async function measureFirstSnapshots(tree: string, files: string[]) {
  const samples = []
  for (let run = 0; run < FIRST_RUNS; run++) {
    const git = startGit(tree)
    removeDirectory(git.directory)
    const session = await startSession(tree)
    await session.timeBundle(() => session.runTurn(createBashCall(NO_OP), 0))
    await session.runTurn(undefined, 0)
    samples.push({ git, ours: await measureFirstSnapshot(session, files) })
    await session.stop()
    removeDirectory(session.home)
  }
  return samples
}

async function measureRetake(tree: string, files: string[], takeGitSnapshot: () => number) {
  const session = await startSession(tree)
  const { host, sessionId, readMeters, runTurn, timeBundle } = session
  const stock = await timeBundle(async () => {
    await runTurn(createBashCall(NO_OP), 0)
    await runTurn(createWriteCall('warm-up.txt'), 0)
    return repeatRuns(() => runTurn(createBashCall(NO_OP), 0))
  })
  await runTurn(undefined, 0)
  const reading = await repeatRuns(() => runTurn({ name: 'read', input: { file_path: files[0] } }, 0))
  await sleep(SETTLE_MS)
  const { memory } = await readMeters()

  const first = await measureFirstSnapshot(session, files)
  const edit = createAppendCall(files[0])
  // Interleave the two measurements, since a shared machine's speed drifts.
  const gitTimes: number[] = []
  const later = await repeatRuns(async () => {
    const metrics = await runTurn(edit)
    await sleep(MODEL_MS)
    gitTimes.push(takeGitSnapshot())
    return metrics
  })
  const fileTool = await repeatRuns((index) => runTurn(createWriteCall(`new-${index}.txt`, 'text\n'.repeat(2000)), 0))

  const pickFiles = (run: number) => files.filter((_, at) => at % Math.floor(files.length / 100) === run).slice(0, 100)
  /** Returns the milliseconds until the Discard's turn has ended and is on disk. */
  async function changeAndDiscard(run: number, { shouldRestore }: { shouldRestore: boolean }) {
    await runTurn(createBashCall(`sed -i '1i changed' '${pickFiles(run).join("' '")}'`))
    await sleep(1500)
    const request = { sessionId, turn: host.getLastEndedTurn(sessionId), files: shouldRestore ? 'restore' : undefined }
    return host.runTurn(sessionId, async () => {
      const begin = performance.now()
      const reply = await host.callRoute('discard', request)
      const durationMs = performance.now() - begin
      const restored = reply.files?.filter(({ outcome }: { outcome: string }) => outcome === 'restored')
      if (!reply.ok || (shouldRestore && !(restored?.length >= 95)))
        throw new Error(`it failed: ${JSON.stringify(reply)}`)
      return durationMs
    })
  }
  const keepTimes: number[] = []
  const restoreTimes: number[] = []
  const rest = await repeatRuns(async (run) => {
    keepTimes.push(await changeAndDiscard(run, { shouldRestore: false }))
    restoreTimes.push(await changeAndDiscard(run, { shouldRestore: true }))
    return readMeters()
  })

  await host.restart()
  await timeBundle(async () => {})
  const restarted = await runTurn(edit, 2 * MODEL_MS)

  // In a new host again, so that the threads' start and all first runs of code are in the profile.
  await host.restart()
  await runTurn(undefined, 0)
  const ownRun = await measureLongestBundleRun(host, `files-${files.length}`, async () => {
    await runTurn(createWriteCall('last.txt'), 0)
    await changeAndDiscard(RUNS, { shouldRestore: true })
  })
  await session.stop()

  const recording = [first, ...later.all, ...fileTool.all]
  const all = [...recording, ...rest.all]
  const getPeakGrowth = (turns: typeof all) => (Math.max(...turns.map(({ peak }) => peak)) - memory) / MB
  return {
    later: later.waited,
    gitLater: getMedian(gitTimes),
    restarted: restarted.waited as number,
    fileTool: fileTool.waited,
    reading: reading.waited,
    restoreTimes: getMedian(restoreTimes),
    keepTimes: getMedian(keepTimes),
    ownRun,
    blocked: Math.max(...all.map(({ blocked }) => blocked)),
    stockBlocked: Math.max(...stock.all.map(({ blocked }) => blocked)),
    grown: getPeakGrowth(recording),
    grownInAll: getPeakGrowth(all),
  }
}

const formatRatio = (ours: number, git: number, limit: number) =>
  `${formatNumber(ours)} / ${formatNumber(git)} = ${formatNumber(ours / git)}x, ${formatUpperBound(ours / git, limit)}`
const formatAgainstLimit = (value: number, limit: number) =>
  `${formatNumber(value)}, ≤ ${limit}: ${value <= limit ? 'met' : '**missed**'}`

printMachineInfo()
const columns: Record<string, string>[] = []
for (const size of SIZES) {
  const { tree, files, bytes } = createSourceTree(size)
  const firstSnapshots = await measureFirstSnapshots(tree, files)
  const getSampleMedian = (pick: (sample: (typeof firstSnapshots)[number]) => number) =>
    getMedian(firstSnapshots.map(pick))
  const git = startGit(tree)
  // Git reads a file again for as long as it is no older than the index.
  await sleep(1100)
  git.takeSnapshot()
  const ours = await measureRetake(tree, files, git.takeSnapshot)
  columns.push({
    Files: `${formatNumber(files.length)} (${formatNumber(bytes / MB)} MB)`,
    'First snapshot, ms, ours / git': formatRatio(
      getSampleMedian(({ ours }) => ours.waited),
      getSampleMedian(({ git }) => git.first),
      0.33,
    ),
    'Each sample': firstSnapshots
      .map(({ ours, git }) => `${formatNumber(ours.waited)} / ${formatNumber(git.first)}`)
      .join('; '),
    'Its disk, MB, ours / git': formatRatio(
      getSampleMedian(({ ours }) => ours.disk) / MB,
      getSampleMedian(({ git }) => git.disk) / MB,
      0.6,
    ),
    'Wait for a later shell call, ms, ours / one git snapshot': formatRatio(ours.later, ours.gitLater, 0.5),
    'Wait for the first shell call after a restart, ms': formatNumber(ours.restarted),
    'Wait for a file tool, ms': formatAgainstLimit(ours.fileTool, 2),
    'Wait in a turn that only reads, ms': formatNumber(ours.reading),
    'Discard that restores 100 files, ms': formatAgainstLimit(ours.restoreTimes, 200),
    'Discard that keeps them, ms': formatNumber(ours.keepTimes),
    'Restoring them: the difference, ms': formatAgainstLimit(ours.restoreTimes - ours.keepTimes, 200),
    'Longest run of our code on the event loop, ms': formatAgainstLimit(ours.ownRun, 50),
    'Longest block of the event loop by anything, ms': formatAgainstLimit(ours.blocked, 50),
    'The same, with the bundle disabled': formatNumber(ours.stockBlocked),
    "Peak growth of the host's memory while recording, MB": formatAgainstLimit(ours.grown, 100),
    'The same, through all the Discards too': formatAgainstLimit(ours.grownInAll, 100),
  })
  for (const directory of [tree, git.directory]) removeDirectory(directory)
}
const [head = [], ...rows] = Object.keys(columns[0] ?? {}).map((name) => [
  name,
  ...columns.map((column) => `${column[name]}`),
])
printTable('Files', head, rows)
