// Reads and writes session logs independently of our core, so that tests can verify the core against it.
import fs from 'node:fs'
import path from 'node:path'
import { constants, zstdCompressSync, zstdDecompressSync } from 'node:zlib'

// biome-ignore lint/suspicious/noExplicitAny: the host's JSON, whose shape is what the tests assert
export type Json = any

export interface StoredEvent {
  type: string
  seq: number
  time: number
  data: Json
  [field: string]: Json
}

export function findLogPath(home: string, sessionId: string): string | undefined {
  const root = path.join(home, 'sessions')
  return (fs.existsSync(root) ? fs.readdirSync(root) : [])
    .flatMap((project) =>
      ['.zstd', ''].map((extension) => path.join(root, project, sessionId, `session.v4.jsonl${extension}`)),
    )
    .find((file) => fs.existsSync(file))
}

/** Returns the length of the zstd frame at the start of `bytes`, or 0 if the frame is incomplete. */
export function getFrameLength(bytes: Buffer): number {
  if (bytes.length < 6 || bytes.readUInt32LE(0) !== 0xfd2fb528) return 0
  const flags = bytes.readUInt8(4)
  const singleSegment = (flags >> 5) & 1
  const contentSize = flags >> 6 ? 1 << (flags >> 6) : singleSegment
  const dictionary = (1 << (flags & 3)) >> 1
  let offset = 6 - singleSegment + dictionary + contentSize
  for (let isLastBlock = false; !isLastBlock;) {
    if (offset + 3 > bytes.length) return 0
    const block = bytes.readUIntLE(offset, 3)
    isLastBlock = (block & 1) === 1
    offset += 3 + (((block >> 1) & 3) === 1 ? 1 : block >> 3)
  }
  offset += flags & 4
  return offset <= bytes.length ? offset : 0
}

/** Returns the rows in the complete frames (or lines) at the start of `bytes`, and their total byte `length`. */
function decodeRows(bytes: Buffer, compressed: boolean) {
  let length = compressed ? 0 : bytes.lastIndexOf('\n') + 1
  let text = bytes.toString('utf8', 0, length)
  while (compressed) {
    const frame = bytes.subarray(length, length + getFrameLength(bytes.subarray(length)))
    if (frame.length === 0) break
    text += zstdDecompressSync(frame)
    length += frame.length
  }
  return { length, rows: text.split('\n').flatMap((line): Json[] => (line ? [JSON.parse(line)] : [])) }
}

const logCache = new Map<string, { bytes: Buffer; rows: Json[] }>()

/**
 * Returns the rows of a well-formed log, header first, ignoring a torn tail. A repeated call decodes only new bytes.
 */
export function readLog(file: string): Json[] {
  const bytes = fs.readFileSync(file)
  let cached = logCache.get(file)
  if (!cached?.bytes.equals(bytes.subarray(0, cached.bytes.length))) cached = { bytes: Buffer.alloc(0), rows: [] }
  const added = decodeRows(bytes.subarray(cached.bytes.length), file.endsWith('.zstd'))
  const rows = cached.rows.concat(added.rows)
  logCache.set(file, { bytes: bytes.subarray(0, cached.bytes.length + added.length), rows })
  return [...rows]
}

/** Returns the session's stored events, without the header. */
export function readStoredEvents(home: string, sessionId: string): StoredEvent[] {
  const file = findLogPath(home, sessionId)
  return file ? readLog(file).slice(1) : []
}

const FRAME_OPTIONS = { params: { [constants.ZSTD_c_checksumFlag]: 1, [constants.ZSTD_c_contentSizeFlag]: 0 } }

/** Encodes `rows` as one zstd frame, with the host's frame parameters. */
export const encodeFrame = (rows: object[]) =>
  zstdCompressSync(rows.map((row) => `${JSON.stringify(row)}\n`).join(''), FRAME_OPTIONS)

/** Returns the path of the host's projection cache for a session. */
export const getProjectionCachePath = (home: string, sessionId: string) =>
  path.join(home, 'storages/session_projcache/sessions', `${sessionId}.json`)

/**
 * Replaces the session's events with the result of `edit`, and deletes its projection cache. The host must be stopped.
 */
export function rewriteLog(home: string, sessionId: string, edit: (events: StoredEvent[]) => StoredEvent[]) {
  const file = findLogPath(home, sessionId)
  if (!file) throw new Error(`${sessionId} has no log`)
  const [header, ...events] = readLog(file)
  fs.writeFileSync(file, Buffer.concat([encodeFrame([header]), encodeFrame(edit(events))]))
  fs.rmSync(getProjectionCachePath(home, sessionId), { force: true })
}
