/** The only code that changes the user's files. */
import fs from 'node:fs'
import { dirname } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import type { Change, State } from '../../../generated/files.ts'
import { getParentPath, joinPath, toPortablePath } from '../paths.ts'
import { getErrorCode, readState, runOrDefault, statPath } from './read.ts'

export type WriteFailure = 'conflict' | 'failed'

/** On Windows, a virus scanner or an indexer may lock a file briefly. */
const RETRY_DELAYS_MS = process.platform === 'win32' ? [10, 40, 150] : []
const LOCKED_CODES = ['EPERM', 'EBUSY', 'EACCES']
/** Error codes which mean that the path or its parent is not in the expected state. */
const CONFLICT_CODES = ['ENOENT', 'ENOTDIR', 'ENOTEMPTY', 'EEXIST']

/** Returns undefined if the blob is missing or damaged. */
type ReadBytes = (hash: string) => Uint8Array | undefined

export function sleepSync(milliseconds: number): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds)
}

function runWithRetries(write: () => WriteFailure | undefined): WriteFailure | undefined {
  for (let attempt = 0; ; attempt++) {
    try {
      return write()
    } catch (error) {
      const [code, delay] = [getErrorCode(error), RETRY_DELAYS_MS[attempt]]
      if (delay === undefined || !LOCKED_CODES.includes(code))
        return CONFLICT_CODES.includes(code) ? 'conflict' : 'failed'
      sleepSync(delay)
    }
  }
}

/** Returns undefined if the parent of `path` now resolves through a link, or has a different spelling on disk. */
function getVerifiedParent(path: string): string | undefined {
  const parent = getParentPath(path)
  if (parent === undefined) return undefined
  return joinPath(toPortablePath(fs.realpathSync.native(parent)), '') === joinPath(parent, '') ? parent : undefined
}

export class FileWriter {
  readonly #readBytes: ReadBytes
  readonly #temporaryName: string

  /** The temporary name is derived from `id`, so that crash recovery can find a leftover file. */
  constructor(readBytes: ReadBytes, id: string) {
    this.#readBytes = readBytes
    this.#temporaryName = `.retake-${id.slice(0, 12)}.tmp`
  }

  /** Applies `change` atomically, if the path's state equals `change.before`. */
  applyChange(change: Change): WriteFailure | undefined {
    return runWithRetries(() => this.#attemptWrite(change))
  }

  /** Renames `from` to `to`, unless `to` exists. */
  movePath(from: string, to: string): WriteFailure | undefined {
    return runWithRetries(() => {
      if (!getVerifiedParent(from) || !getVerifiedParent(to) || statPath(to) !== 'absent') return 'conflict'
      fs.renameSync(from, to)
      return undefined
    })
  }

  removeTemporaryBeside(path: string): void {
    try {
      const parent = getVerifiedParent(path)
      if (parent) fs.unlinkSync(joinPath(parent, this.#temporaryName))
    } catch {
      // No temporary file exists.
    }
  }

  #attemptWrite(change: Change): WriteFailure | undefined {
    const { path, before, after } = change
    const parent = getVerifiedParent(path)
    if (!parent) return 'conflict'
    const isUnchanged = (): boolean => isDeepStrictEqual(readState(path), before)

    if (after.kind === 'link' || (after.kind === 'file' && !(before.kind === 'file' && before.hash === after.hash))) {
      const temporary = joinPath(parent, this.#temporaryName)
      try {
        if (!this.#createTemporary(temporary, after, change)) return 'failed'
        if (!isUnchanged()) throw Object.assign(new Error(`${path} has changed`), { code: 'EEXIST' })
        replaceFile(temporary, path, before)
      } catch (error) {
        this.removeTemporaryBeside(path)
        throw error
      }
      return undefined
    }

    if (!isUnchanged()) return 'conflict'
    if (after.kind === 'file' || after.kind === 'folder') {
      if (before.kind === 'absent') {
        fs.mkdirSync(path, { mode: after.mode })
        setOwner(path, { ...change, path: parent })
      }
      fs.chmodSync(path, after.mode)
    } else if (before.kind === 'folder') {
      fs.rmdirSync(path)
    } else {
      fs.unlinkSync(path)
    }
    return undefined
  }

  /** Returns whether the store had the bytes. */
  #createTemporary(temporary: string, state: State & { kind: 'file' | 'link' }, change: Change): boolean {
    if (state.kind === 'link') {
      fs.symlinkSync(state.target, temporary)
      setOwner(temporary, change)
      return true
    }
    const bytes = this.#readBytes(state.hash)
    if (!bytes) return false
    const file = fs.openSync(temporary, 'wx', 0o600)
    try {
      fs.writeFileSync(file, bytes)
      setOwner(temporary, change)
      setMode(file, state.mode)
      const modifiedAt = change.isBuildOutput ? change.afterMetadata?.modifiedAt : undefined
      if (modifiedAt !== undefined) fs.futimesSync(file, new Date(), new Date(modifiedAt))
    } finally {
      fs.closeSync(file)
    }
    return true
  }
}

/** Windows does not replace a read-only file. */
function replaceFile(temporary: string, path: string, before: State): void {
  const isReadOnly = process.platform === 'win32' && before.kind === 'file' && (before.mode & 0o200) === 0
  if (isReadOnly) fs.chmodSync(path, before.mode | 0o200)
  try {
    fs.renameSync(temporary, path)
  } catch (error) {
    if (isReadOnly) fs.chmodSync(path, before.mode)
    throw error
  }
}

/** Gives `created` its recorded owner or, without one, the owner of what is at `path` or else of its directory. */
function setOwner(created: string, { path, afterMetadata }: Pick<Change, 'path' | 'afterMetadata'>): void {
  if (process.platform === 'win32') return
  const owner = afterMetadata ?? [path, dirname(path)].map(statPath).find((stats) => typeof stats !== 'string')
  // Only root can change a file's owner, so ignore a failure.
  if (owner) runOrDefault(undefined, () => fs.lchownSync(created, owner.uid, owner.gid))
}

function setMode(file: number, mode: number): void {
  try {
    fs.fchmodSync(file, mode)
  } catch (error) {
    // FAT and some network disks have no modes.
    if (!['ENOTSUP', 'ENOSYS', 'EPERM'].includes(getErrorCode(error))) throw error
  }
}
