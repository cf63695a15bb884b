/** A tracked workspace. The tree and its diff are in the wasm; this class performs their I/O. */
import { homedir } from 'node:os'
import type { Interval, ScanOptions, State, StepEntry } from '../../../generated/files.ts'
import { WorkspaceTree } from '../../../generated/files-wasm.js'
import { LIMITS } from '../limits.ts'
import { getRealPath, toPortablePath } from '../paths.ts'
import { createCache, saveTree } from './cache.ts'
import { FileSystem } from './file-system.ts'
import { FileIngester } from './ingester.ts'
import type { ScanWorker } from './scan-worker.ts'
import { StatTable } from './stat-table.ts'
import type { Store } from './store.ts'

export class LimitError extends Error {
  readonly reason: 'too-large' | 'too-slow'

  constructor(reason: LimitError['reason']) {
    super(`the workspace exceeds a limit: ${reason}`)
    this.reason = reason
  }
}

function getScanOptions(root: string, excludedDirectories: string[]): ScanOptions {
  const readPath = (name: string): string | undefined => toPortablePath(process.env[name] ?? '') || undefined
  return {
    root,
    user: {
      home: getRealPath(homedir()),
      configHome: readPath('XDG_CONFIG_HOME'),
      globalConfig: readPath('GIT_CONFIG_GLOBAL'),
    },
    excludedDirectories,
    foldCase: process.platform !== 'linux',
    isWindows: process.platform === 'win32',
    maxPaths: LIMITS.paths,
    maxWorkspaceBytes: LIMITS.workspaceBytes,
    maxFileBytes: LIMITS.fileBytes,
    maxIgnoredFileBytes: LIMITS.ignoredFileBytes,
  }
}

export class Workspace {
  readonly path: string
  /** When the latest scan started and ended, and whether it was made for a command that had yet to begin. */
  latestScan = { from: 0, to: 0, isAhead: false }
  readonly #store: Store
  readonly #scanWorker: ScanWorker
  readonly #tree: WorkspaceTree
  readonly #statTable = new StatTable()
  readonly #fileSystem = new FileSystem(this.#statTable)
  #isSaved = true

  constructor(path: string, store: Store, scanWorker: ScanWorker, excludedDirectories: string[]) {
    this.path = path
    this.#store = store
    this.#scanWorker = scanWorker
    this.#tree = new WorkspaceTree(JSON.stringify(getScanOptions(path, excludedDirectories)))
  }

  get needsScanWorker(): boolean {
    return this.#statTable.isInUse
  }

  isScannedDirectory(path: string): boolean {
    return this.#tree.isScannedDirectory(path)
  }

  /** Whether a scan would find nothing new at `path` if it has `state`. */
  isExpectedState(path: string, state: State): boolean {
    return this.#tree.isExpectedState(path, JSON.stringify(state))
  }

  addKnownWrite(path: string, state: State): void {
    this.#tree.addKnownWrite(path, JSON.stringify(state))
  }

  /** If this throws, the object must be discarded. `getPendingEdits` is called after the disk has been read. */
  scanTree(compare: boolean, getPendingEdits: () => Map<string, State>): void {
    const from = Date.now()
    const slots = this.#statTable.beginScan()
    if (slots) this.#scanWorker.requestStats(slots)
    const timeout = this.latestScan.from === 0 ? LIMITS.firstWalkMs : LIMITS.commandWaitMs
    const error = this.#tree.beginScan(this.#fileSystem, createCache(this.#store, this.path), compare, timeout)
    this.#fileSystem.throwIfFailed()
    if (error === 'too-large' || error === 'too-slow') throw new LimitError(error)
    if (error) throw new Error(`${this.path} is not a directory that can be listed`)
    new FileIngester(this.#store, this.#scanWorker, this.#tree).ingestFiles()
    this.latestScan = { from, to: Date.now(), isAhead: false }
    this.#isSaved = false
    this.#tree.finishScan(JSON.stringify([...getPendingEdits()]))
  }

  /** Converts the latest scan's diff into entries for a turn's record. */
  attributeChanges(interval: Interval): StepEntry[] {
    return JSON.parse(this.#tree.attributeChanges(JSON.stringify(interval)))
  }

  /** Saves the tree and rebuilds the stat table. Called when the worker is idle. */
  saveSnapshot(): void {
    if (this.#isSaved) return
    this.#store.runTransaction(() => saveTree(this.#store, this.path, this.#tree))
    this.#statTable.rebuildSlots()
    this.#isSaved = true
  }

  freeTree(): void {
    this.#tree.free()
  }
}
