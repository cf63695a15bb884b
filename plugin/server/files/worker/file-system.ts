/** The implementation of the Rust `FileSystem` trait. */
import { isUtf8 } from 'node:buffer'
import { constants, readdirSync, readFileSync, statSync } from 'node:fs'
import type { FileSystemSource } from '../../../generated/files-wasm.js'
import { LIMITS } from '../limits.ts'
import { joinPath } from '../paths.ts'
import { encodeStat, type ReadError, readLinkTarget, STAT_FIELD_COUNT, statPath, toReadError } from './read.ts'
import type { StatTable } from './stat-table.ts'

export class FileSystem implements FileSystemSource {
  readonly #statTable: StatTable | undefined
  /** For names that are not UTF-8: maps the lossily decoded path to its raw bytes. */
  readonly #undecodablePaths = new Map<string, Buffer>()
  /** The wasm copies each result at once, so these are reused. */
  readonly #singleStat = new Float64Array(STAT_FIELD_COUNT)
  #stats = new Float64Array()
  #fatalError: unknown

  constructor(statTable?: StatTable) {
    this.#statTable = statTable
  }

  /** An exception must not unwind through the wasm, so an error such as EIO is thrown from here afterwards. */
  throwIfFailed(): void {
    if (this.#fatalError) throw this.#fatalError
  }

  #handleError(error: unknown): ReadError {
    try {
      return toReadError(error)
    } catch {
      this.#fatalError ??= error
      return 'unreadable'
    }
  }

  getTime(): number {
    return Date.now()
  }

  #encodeStat(path: string, target: Float64Array, offset: number): void {
    try {
      const rawPath = this.#undecodablePaths.size > 0 ? this.#undecodablePaths.get(path) : undefined
      const stats = statPath(rawPath ?? path)
      encodeStat(stats, target, offset)
      // Report a non-UTF-8 name as an unreadable file, of which only the stat is compared.
      if (rawPath && typeof stats !== 'string') {
        target[offset] = constants.S_IFREG
        target[offset + STAT_FIELD_COUNT - 1] = 0
      }
    } catch (error) {
      encodeStat(this.#handleError(error), target, offset)
    }
  }

  stat(path: string): Float64Array {
    this.#encodeStat(path, this.#singleStat, 0)
    return this.#singleStat
  }

  statAll(directory: string, joinedNames: string): Float64Array {
    const [prefix, names] = [joinPath(directory, ''), joinedNames.split('/')]
    const length = names.length * STAT_FIELD_COUNT
    if (this.#stats.length < length) this.#stats = new Float64Array(length)
    const stats = this.#stats.subarray(0, length)
    const firstSlot = this.#statTable?.findFirstSlot(directory, joinedNames, names.length)
    for (let index = 0; index < names.length; index++) {
      const offset = index * STAT_FIELD_COUNT
      if (firstSlot !== undefined && this.#statTable?.copyStat(firstSlot + index, stats, offset)) continue
      this.#encodeStat(prefix + names[index], stats, offset)
    }
    return stats
  }

  list(directory: string): string {
    try {
      let listing = ''
      for (const entry of readdirSync(directory, { withFileTypes: true })) {
        const isUndecodable = entry.name.includes('\uFFFD') && this.#addUndecodable(directory, entry.name)
        if (entry.isDirectory() && !isUndecodable) listing += `${entry.name}/\0`
        else if (entry.isFile() || entry.isSymbolicLink() || isUndecodable) listing += `${entry.name}\0`
      }
      return listing
    } catch (error) {
      return this.#handleError(error)
    }
  }

  /** Returns whether `name` was decoded from bytes that are not UTF-8. */
  #addUndecodable(directory: string, name: string): boolean {
    const path = joinPath(directory, name)
    if (this.#undecodablePaths.has(path)) return true
    for (const raw of readdirSync(directory, 'buffer').filter((raw) => !isUtf8(raw))) {
      const rawPath = Buffer.concat([Buffer.from(joinPath(directory, '')), raw])
      this.#undecodablePaths.set(joinPath(directory, raw.toString()), rawPath)
    }
    return this.#undecodablePaths.has(path)
  }

  read(path: string): Uint8Array | undefined {
    try {
      const stats = statSync(path, { throwIfNoEntry: false })
      return stats?.isFile() && stats.size <= LIMITS.metadataBytes ? readFileSync(path) : undefined
    } catch {
      return undefined
    }
  }

  readLink(path: string): string | undefined {
    return readLinkTarget(path)
  }
}
