/** Reads the user's files and the store for one plan, caching each path's state. */
import { lstatSync, readdirSync } from 'node:fs'
import { basename } from 'node:path'
import type { State } from '../../../generated/files.ts'
import type { DiskSource } from '../../../generated/files-wasm.js'
import { getParentPath, joinPath } from '../paths.ts'
import { isAnyPushed } from './git.ts'
import { getOpenStates } from './open-files.ts'
import { ABSENT, hashBytes, readFile, readState, runOrDefault, UNKNOWN } from './read.ts'
import type { Store } from './store.ts'

/**
 * Whether `name` with its case swapped is absent from `directory`, which proves that lookups there are case-sensitive.
 */
function isCaseSensitive(directory: string, name: string): boolean {
  // Non-ASCII names can also differ by Unicode normalization.
  if (!/^\p{ASCII}+$/u.test(name)) return false
  const other = name === name.toUpperCase() ? name.toLowerCase() : name.toUpperCase()
  return runOrDefault(false, () => lstatSync(joinPath(directory, other), { throwIfNoEntry: false }) === undefined)
}

export class Disk implements DiskSource {
  readonly #store: Store
  readonly #states = new Map<string, State>()
  readonly #listings = new Map<string, Set<string> | undefined>()
  /** By hash: a file that has those bytes, and the results of merges. */
  readonly #observed = new Map<string, string>()
  readonly #merged = new Map<string, Uint8Array>()

  constructor(store: Store) {
    this.#store = store
  }

  getState(path: string): State {
    const state = this.#states.get(path) ?? runOrDefault(UNKNOWN, () => this.#readExactState(path))
    this.#states.set(path, state)
    if (state.kind === 'file') this.#observed.set(state.hash, path)
    return state
  }

  /**
   * On Windows and macOS, only a listing distinguishes `a.txt` from `A.txt`. Listing is slow, so it is skipped in a
   * case-sensitive directory.
   */
  #readExactState(path: string): State {
    const parent = getParentPath(path)
    if (parent === undefined) return readState(path)
    const { kind } = this.getState(parent)
    if (kind !== 'folder') return kind === 'unknown' ? UNKNOWN : ABSENT
    const name = basename(path)
    if (!this.#listings.has(parent) && isCaseSensitive(parent, name)) {
      const exact = readState(path)
      if (exact.kind !== 'absent') return exact
    }
    const isListed = this.#getListing(parent)?.has(name)
    if (isListed === false) return ABSENT
    const state = readState(path)
    return isListed && state.kind === 'absent' ? UNKNOWN : state
  }

  /** Returns undefined if `directory` cannot be listed. */
  #getListing(directory: string): Set<string> | undefined {
    const listing = this.#listings.get(directory) ?? runOrDefault(undefined, () => new Set(readdirSync(directory)))
    this.#listings.set(directory, listing)
    return listing
  }

  observe(path: string): string {
    return JSON.stringify(this.getState(path))
  }

  readContent(hash: string): Uint8Array | undefined {
    return runOrDefault(undefined, () => {
      const path = this.#observed.get(hash)
      const read = path === undefined ? 'absent' : readFile(path)
      if (typeof read !== 'string' && hashBytes(read.bytes) === hash) return Buffer.from(read.bytes)
      return this.#merged.get(hash) ?? this.#store.contents.readBlob(hash)
    })
  }

  hasContent(hash: string): boolean {
    return (
      this.#merged.has(hash) ||
      this.#observed.has(hash) ||
      runOrDefault(false, () => this.#store.contents.hasBlob(hash))
    )
  }

  addContent(bytes: Uint8Array): string {
    const hash = hashBytes(bytes)
    this.#merged.set(hash, bytes.slice())
    return hash
  }

  getOpenStates(paths: string): string {
    return runOrDefault('null', () => JSON.stringify(getOpenStates(JSON.parse(paths))))
  }

  isAnyPushed(gitDirectory: string, commits: string): boolean | undefined {
    return runOrDefault(undefined, () => isAnyPushed(gitDirectory, JSON.parse(commits)))
  }
}
