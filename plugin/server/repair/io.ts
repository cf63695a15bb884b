/**
 * The imports of the repair wasm, which run in the worker. crates/retake-wasm-repair/src/node.rs declares each
 * function.
 */
import { randomUUID } from 'node:crypto'
import fs from 'node:fs'
import { dirname, join } from 'node:path'
import { parentPort } from 'node:worker_threads'
import { constants, zstdCompressSync, zstdDecompressSync } from 'node:zlib'
import { CALL_STATUS, type MainThreadCall, type MainThreadRequest } from './job.ts'

export { getErrorMessage } from '../errors.ts'

/** Node decodes a whole frame into memory. The host writes one batch per frame, far below this limit. */
const MAX_FRAME_BYTES = 512 * 1024 * 1024

/**
 * Returns the decoded bytes of a complete or truncated `frame`, or `undefined` if it is corrupt. Any other error fails
 * the job.
 */
export function decompressFrame(frame: Uint8Array): Uint8Array | undefined {
  try {
    return zstdDecompressSync(frame, { finishFlush: constants.ZSTD_e_flush, maxOutputLength: MAX_FRAME_BYTES })
  } catch (error) {
    const { code = '' } = error as NodeJS.ErrnoException
    if (code.startsWith('ZSTD_error_') && code !== 'ZSTD_error_memory_allocation') return undefined
    throw code === 'ERR_BUFFER_TOO_LARGE' ? new Error('one frame of the log holds more than 512 MiB') : error
  }
}

export const compressFrame = (text: Uint8Array): Uint8Array =>
  zstdCompressSync(text, { params: { [constants.ZSTD_c_checksumFlag]: 1 } })

export const openForReading = (path: string): number => fs.openSync(path, 'r')

export function createWithSameMode(path: string, templatePath: string): number {
  const { mode, uid, gid } = fs.statSync(templatePath)
  const descriptor = fs.openSync(path, 'wx', 0o600)
  if (process.platform === 'win32') return descriptor
  // When the host runs as root, preserve `uid` and `gid` so that the owner can still write the file.
  if (process.getuid?.() === 0) fs.fchownSync(descriptor, uid, gid)
  fs.fchmodSync(descriptor, mode)
  return descriptor
}

export const getFileSize = (descriptor: number): number => fs.fstatSync(descriptor).size
export const readBytes = (descriptor: number, buffer: Uint8Array): number => fs.readSync(descriptor, buffer)
export const writeBytes = (descriptor: number, bytes: Uint8Array): number => fs.writeSync(descriptor, bytes)
export const syncFile = (descriptor: number): void => fs.fsyncSync(descriptor)
export const closeFile = (descriptor: number): void => fs.closeSync(descriptor)

export const createTempPath = (path: string): string => join(dirname(path), `dsh-retake-${randomUUID()}.tmp`)
export const pathExists = (path: string): boolean => fs.lstatSync(path, { throwIfNoEntry: false }) !== undefined
export const removeFile = (path: string): void => fs.rmSync(path, { force: true })

export function renameDurably(from: string, to: string): void {
  fs.renameSync(from, to)
  // Windows cannot open a directory for fsync.
  if (process.platform === 'win32') return
  const directory = fs.openSync(dirname(to), 'r')
  try {
    fs.fsyncSync(directory)
  } finally {
    fs.closeSync(directory)
  }
}

function callMainThread(call: MainThreadCall): void {
  const request: MainThreadRequest = { call, status: new Int32Array(new SharedArrayBuffer(4)) }
  parentPort?.postMessage(request)
  Atomics.wait(request.status, 0, CALL_STATUS.pending)
  if (Atomics.load(request.status, 0) !== CALL_STATUS.done) throw new Error(`the main-thread call ${call} failed`)
}

export const lockSession = (): void => callMainThread('lockSession')
export const deleteProjectionCache = (): void => callMainThread('deleteProjectionCache')
