/** Reading the user's files, without following a link or blocking on a pipe. */
import { isUtf8 } from 'node:buffer'
import { hash } from 'node:crypto'
import { closeSync, constants, fstatSync, lstatSync, openSync, readlinkSync, readSync, type Stats } from 'node:fs'
import type { State } from '../../../generated/files.ts'
import { LIMITS } from '../limits.ts'

export const ABSENT: State = { kind: 'absent' }
export const UNKNOWN: State = { kind: 'unknown' }

export type ReadError = 'absent' | 'unreadable'

/** Errors that concern one path. Any other, such as EIO, fails the whole scan. */
const READ_ERRORS: Record<string, ReadError> = {
  ENOENT: 'absent',
  ENOTDIR: 'absent',
  EACCES: 'unreadable',
  EBUSY: 'unreadable',
  EINVAL: 'unreadable',
  EISDIR: 'unreadable',
  ELOOP: 'unreadable',
  ENAMETOOLONG: 'unreadable',
  EPERM: 'unreadable',
  UNKNOWN: 'unreadable',
}

export const getErrorCode = (error: unknown): string => (error as NodeJS.ErrnoException).code ?? ''

export function toReadError(error: unknown): ReadError {
  const reason = READ_ERRORS[getErrorCode(error)]
  if (!reason) throw error
  return reason
}

export function runOrDefault<Value>(fallback: Value, run: () => Value): Value {
  try {
    return run()
  } catch {
    return fallback
  }
}

export const hashBytes = (bytes: Uint8Array): string => hash('sha256', bytes)

const NO_THROW = { throwIfNoEntry: false } as const

export function statPath(path: string | Buffer): Stats | ReadError {
  try {
    return lstatSync(path, NO_THROW) ?? 'absent'
  } catch (error) {
    return toReadError(error)
  }
}

/** Reading a placeholder of OneDrive or iCloud would download it. */
const isPlaceholder = ({ blocks, size }: Stats): boolean => process.platform !== 'linux' && blocks === 0 && size > 4096

const canBeStored = (stats: Stats): boolean => stats.isFile() && stats.size <= LIMITS.fileBytes && !isPlaceholder(stats)

export const STAT_FIELD_COUNT = 9

/** Writes `stats` as `parse_stat` in retake-wasm-files reads it. */
export function encodeStat(stats: Stats | ReadError, target: Float64Array, offset: number): void {
  if (typeof stats === 'string') {
    target[offset] = stats === 'absent' ? 0 : -1
    return
  }
  target[offset] = stats.mode
  target[offset + 1] = stats.ctimeMs
  target[offset + 2] = stats.mtimeMs
  target[offset + 3] = stats.birthtimeMs
  target[offset + 4] = stats.size
  target[offset + 5] = stats.ino
  target[offset + 6] = stats.uid
  target[offset + 7] = stats.gid
  target[offset + 8] = isPlaceholder(stats) ? 0 : 1
}

const FLAGS = constants.O_RDONLY | (constants.O_NOFOLLOW ?? 0) | (constants.O_NONBLOCK ?? 0)
const MAX_ATTEMPTS = 3
let scratch: Buffer | undefined

/** Reads a consistent snapshot of the file. The returned bytes are valid only until the next call. */
export function readFile(path: string): { bytes: Buffer; stats: Stats } | ReadError {
  scratch ??= Buffer.allocUnsafeSlow(LIMITS.fileBytes + 1)
  let file: number | undefined
  try {
    file = openSync(path, FLAGS)
    for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
      const stats = fstatSync(file)
      if (!canBeStored(stats)) break
      const length = readSync(file, scratch, 0, stats.size + 1, 0)
      if (length === stats.size && isUnchangedSince(stats, file)) return { bytes: scratch.subarray(0, length), stats }
    }
    return 'unreadable'
  } catch (error) {
    return toReadError(error)
  } finally {
    if (file !== undefined) closeSync(file)
  }
}

/** Whether the ctime of `file` still equals that in `stats`. It is checked only if that is under a second old. */
function isUnchangedSince(stats: Stats, file: number): boolean {
  return Date.now() - stats.ctimeMs > 1000 || fstatSync(file).ctimeMs === stats.ctimeMs
}

/** Reads a file, encodes its stat or the error, and returns the hash that `putBytes` returns for its bytes. */
export function digestFile(
  path: string,
  putBytes: (bytes: Uint8Array) => string,
  stats: Float64Array,
  offset = 0,
): string {
  const read = readFile(path)
  encodeStat(typeof read === 'string' ? read : read.stats, stats, offset)
  return typeof read === 'string' ? '' : putBytes(read.bytes)
}

/** Returns undefined if the link cannot be read or its target is not UTF-8. */
export function readLinkTarget(path: string): string | undefined {
  const target = runOrDefault(undefined, () => readlinkSync(path, 'buffer'))
  return target && isUtf8(target) ? target.toString() : undefined
}

export function readState(path: string): State {
  const stats = statPath(path)
  if (typeof stats === 'string') return stats === 'absent' ? ABSENT : UNKNOWN
  if (stats.isDirectory()) return { kind: 'folder', mode: stats.mode & 0o7777 }
  if (stats.isSymbolicLink()) {
    const target = readLinkTarget(path)
    return target === undefined ? UNKNOWN : { kind: 'link', target }
  }
  const read = canBeStored(stats) ? readFile(path) : 'unreadable'
  if (typeof read === 'string') return read === 'absent' ? ABSENT : UNKNOWN
  return { kind: 'file', hash: hashBytes(read.bytes), mode: read.stats.mode & 0o7777 }
}
