// Loads session logs with the stock host, as the reference for what is valid.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { constants, zstdDecompressSync } from 'node:zlib'
import { createHome, getHostEnv, runDsh } from './home.ts'
import type { Scope } from './index.ts'
import { writePatch } from './launch.ts'
import { getFrameLength, type Json } from './log.ts'

export interface LoadResult {
  file: string
  /** How the host restores a session: from a `seed` array (DSH 0.2.1), or through its session `data` service. */
  loader: 'seed' | 'data'
  loads: boolean
  error: string | null
  /** The stage that failed. */
  stage?: 'open' | 'restore' | 'derive' | 'project'
  events: number | null
  /** The number of events that the host appends to close an interrupted turn. */
  closers?: number
  /** The model's context. A non-text block is rendered as `[type]`. */
  messages: { role: string; text: string }[] | null
  /** With `includeDerived`: the messages as the host derives them. */
  derived?: Json[]
  /** The time to open the log and derive its messages. */
  ms: number
  cpuMs?: number
  peakRssMb: number
}

/** The header only determines the copy's path, so an unreadable one gives `{}` and is left for the host to reject. */
function readHeader(file: string, compressed: boolean): Json {
  const start = fs.readFileSync(file).subarray(0, 1 << 18)
  try {
    // Decompress only the first frame: Node would continue into later frames, and throw if they are damaged.
    const firstFrame = start.subarray(0, getFrameLength(start) || start.length)
    const text = compressed ? zstdDecompressSync(firstFrame, { finishFlush: constants.ZSTD_e_flush }) : start
    return JSON.parse(text.toString().split('\n', 1).join()) ?? {}
  } catch {
    return {}
  }
}

function getStorageLocation(file: string) {
  const compressed = /\.zstd?$/.test(file)
  const header = readHeader(file, compressed)
  const version = Number.isInteger(header.version) ? header.version : 4
  const toNonEmptyString = (value: unknown) => (typeof value === 'string' && value ? value : undefined)
  return {
    id: toNonEmptyString(header.id) ?? 'unknown',
    cwd: toNonEmptyString(header.cwd),
    compression: compressed ? 'zstd' : 'none',
    fileName: `session${version ? `.v${version}` : ''}.jsonl${compressed ? '.zstd' : ''}`,
  }
}

/**
 * Loads a copy of each of `files` in one host process. For timings, set `startupDelayMs` so that startup finishes
 * first.
 */
export async function loadWithStockHost(
  files: string[],
  { includeDerived = false, startupDelayMs = 0 } = {},
): Promise<LoadResult[]> {
  const home = createHome({ stock: true })
  const [jobPath, outputPath] = [path.join(home, 'job.json'), path.join(home, 'verdicts.json')]
  const logs = files.map((file, index) => ({
    file,
    source: path.resolve(file),
    root: path.join(home, 'roots', `${index}`),
    ...getStorageLocation(file),
  }))
  fs.writeFileSync(jobPath, JSON.stringify({ logs, outputPath, includeDerived, startupDelayMs }))
  const plugins = [new URL('plugins/reference-loader.js', import.meta.url)]
  const patch = writePatch(home, { url: 'http://127.0.0.1:0' }, { plugins })
  await runDsh(home, ['web', '--patch', patch, '--no-open', '--port', '0'], {
    ...getHostEnv(home),
    LOADER_JOB: jobPath,
  })
  return JSON.parse(fs.readFileSync(outputPath, 'utf8'))
}

/** Returns an array for tests to push log paths to. When `scope` ends, asserts that the stock host loads them all. */
export function createLoadCheckList(scope: Scope): string[] {
  const files: string[] = []
  scope.after(async () => {
    for (const { file, error } of files.length ? await loadWithStockHost(files) : [])
      assert.equal(error, null, `${file}: ${error}`)
  })
  return files
}

if (import.meta.main)
  for (const loadResult of await loadWithStockHost(process.argv.slice(2))) console.log(JSON.stringify(loadResult))
