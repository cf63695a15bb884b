// Helpers to run the CLI and to write its input logs.
import { execFile } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { encodeFrame, type Json, ROOT, readLog } from '../harness/index.ts'

export const CLI = process.env.RETAKE_CLI ?? path.join(ROOT, 'target/release/dsh-retake')

/** Returns the rows of a synthetic session, header first, with nearly every event type that has validation rules. */
export const readSampleLog = (): Json[] =>
  structuredClone(readLog(path.join(ROOT, 'crates/retake-log/tests/sample/session.jsonl')))

export interface CliResult {
  status: number
  stdout: string
  stderr: string
}

/** Runs the CLI with `home` as DSH_HOME. The default is a directory that does not exist. */
export function runCli(args: string[], home = path.join(ROOT, 'target/no-home')): Promise<CliResult> {
  return new Promise((resolve, reject) => {
    execFile(CLI, args, { env: { ...process.env, DSH_HOME: home }, maxBuffer: 2 ** 30 }, (error, stdout, stderr) => {
      const status = error ? error.code : 0
      if (typeof status === 'number' && status <= 2) resolve({ status, stdout, stderr })
      else reject(error)
    })
  })
}

/** Runs the CLI with `--json`, and returns the parsed rows. */
export async function runCliJson(args: string[], home?: string): Promise<Json[]> {
  const { stdout } = await runCli([...args, '--json'], home)
  return stdout.split('\n').flatMap((line) => (line ? [JSON.parse(line)] : []))
}

export const encodeJsonl = (log: Json[]) => Buffer.from(log.map((row) => `${JSON.stringify(row)}\n`).join(''))

/** Encodes the header in one frame, then `rowsPerFrame` rows in each further frame. */
export function encodeFrames([header, ...events]: Json[], rowsPerFrame = 4): Buffer[] {
  const batches = Map.groupBy(events, (_, index) => Math.floor(index / rowsPerFrame))
  return [[header], ...batches.values()].map(encodeFrame)
}

export function writeLogFile(directory: string, name: string, bytes: Buffer | Buffer[]): string {
  const file = path.join(directory, name)
  fs.mkdirSync(path.dirname(file), { recursive: true })
  fs.writeFileSync(file, Buffer.concat([bytes].flat()))
  return file
}

const SEQ_REFERENCE_KEY = /^(seq|startSeq|endSeq|throughSeq|headerSeq|sourceEventSeq|attemptSeq)$|Seqs$|^shadowedRange$/

/** Sets each event's `seq` to its index, and remaps the seq references to match. */
export function renumberEvents([header, ...events]: Json[]): Json[] {
  const indexBySeq = new Map(events.map((event, index) => [event?.seq, index] as const).reverse())
  const remapSeqs = (value: Json, isReference: boolean): Json => {
    if (typeof value === 'number') return isReference ? (indexBySeq.get(value) ?? value) : value
    if (Array.isArray(value)) return value.map((item) => remapSeqs(item, isReference))
    if (typeof value !== 'object' || value === null) return value
    const entries = Object.entries(value).map(([key, item]) => [
      key,
      remapSeqs(item, isReference || SEQ_REFERENCE_KEY.test(key)),
    ])
    return Object.fromEntries(entries)
  }
  return [header, ...events.map((event, seq) => ({ ...remapSeqs(event, false), seq }))]
}

/** Converts a message to the reference loader's form: its text, with `[type]` for each non-text block. */
export const toTextMessage = ({ role, content }: Json) => ({
  role,
  text: content.map((block: Json) => (block?.type === 'text' ? block.text : `[${block?.type}]`)).join(''),
})

/** The event types that DSH added after 0.2.1. */
export const NEWER_EVENT_TYPES = ['action-cards/decision', 'environment/change', 'team/mode', 'workspace-root/change']

/**
 * Removes what DSH 0.2.1 rejects in a later release's log: newer origins, event types and catalog entries, and forks
 * with no parent. None of these contributes a message, so the context is unchanged.
 */
export function downgradeLog([{ origin, ...header }, ...events]: Json[]): Json[] {
  const isNewer = ({ type, data }: Json) =>
    NEWER_EVENT_TYPES.includes(type) || (type === 'subagent/catalog' && data.version > 2)
  return [
    { ...(header.isSeeded && { parentSession: 'parent' }), ...header, ...(origin === 'subagent' && { origin }) },
    ...events.map((event) => (isNewer(event) ? { ...event, type: 'plugin:newer', ignorable: true } : event)),
  ]
}

export function listLogs(directory: string): string[] {
  const names = fs.readdirSync(directory).filter((name) => name.endsWith('.zstd'))
  return names.sort().map((name) => path.join(directory, name))
}
