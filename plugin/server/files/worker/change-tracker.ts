/** Records what tools change. A workspace is scanned whenever a command in it begins or ends. */
import { join } from 'node:path'
import type { Change, IncompleteReason, State } from '../../../generated/files.ts'
import { attributeEdit } from '../../../generated/files-wasm.js'
import { getRealPath, isWithinDirectory } from '../paths.ts'
import type { FileSnapshot, RecordOwner, Requests } from '../protocol.ts'
import { FileSystem } from './file-system.ts'

import { hashBytes } from './read.ts'
import { ScanWorker } from './scan-worker.ts'
import { addWriteSpan, closeSpan, findContendedPaths, openSpan } from './spans.ts'
import type { Store } from './store.ts'
import { LimitError, Workspace } from './workspace.ts'

/** The delay before a workspace that exceeded a limit is scanned again. */
const BACKOFF_MS = 5 * 60_000
/**
 * A call reuses a concurrent scan, or one from `scanAhead`, unless that started more than this long before the request.
 */
const MAX_SCAN_AGE_MS = 100
/** Workspaces that stay in memory while no call runs in them. */
const MAX_IDLE_WORKSPACES = 3

type Body<Name extends keyof Requests> = Parameters<Requests[Name]>[0]

/** A running command in one workspace. */
interface Call {
  id: string
  /** The call's name in the record. */
  name: string
  summary: string
  owner: RecordOwner
  workspace: Workspace
  /** The roots of the command's other workspaces. */
  otherWorkspaces: string[]
  span: number
  began: number
  ended?: number
}

export interface Environment {
  dshHome: string
  /** The edits that have been announced and not yet handled, oldest first. */
  getQueuedEdits(): FileSnapshot[][]
  /** Appends a `gap` entry to the owner's record. Never throws. */
  markIncomplete(owner: RecordOwner, reason: IncompleteReason, cause?: unknown): void
}

const getState = ({ content }: FileSnapshot): State =>
  content.kind === 'file' ? { kind: 'file', hash: hashBytes(content.bytes), mode: content.mode } : content

export class ChangeTracker {
  readonly #store: Store
  readonly #environment: Environment
  /** DSH's home directory, followed by the plugin's directories. */
  readonly excludedDirectories: string[]
  readonly #scanWorker = new ScanWorker()
  /** The most recently used comes last. */
  readonly #workspaces = new Map<string, Workspace>()
  readonly #backoffs = new Map<string, { until: number; error: LimitError }>()
  readonly #calls = new Set<Call>()
  readonly #edits = new Map<string, FileSnapshot[]>()
  #collectionCount: number

  constructor(store: Store, environment: Environment) {
    this.#store = store
    this.#environment = environment
    this.#collectionCount = store.getCollectionCount()
    const { dshHome } = environment
    this.excludedDirectories = [dshHome, join(dshHome, 'retake'), store.directory].map(getRealPath)
  }

  /** Scans only a workspace that is already loaded, so that no file is stored until a command runs in it. */
  scanAhead(path: string): void {
    const workspace = this.#workspaces.get(getRealPath(path))
    if (!workspace) return
    this.#tryScanWorkspace(workspace)
    workspace.latestScan.isAhead = true
  }

  beginCommand({ id, call: name, summary, owner, directories, at, entries }: Body<'beginCommand'>): void {
    const store = this.#store
    try {
      store.runTransaction(() => store.appendEntries(owner, entries))
      const workspaces: Workspace[] = []
      for (const path of [...new Set(directories)].map(getRealPath)) {
        const isCovered = workspaces.some(
          (other) => other.isScannedDirectory(path) || isWithinDirectory(other.path, path),
        )
        if (!isCovered) workspaces.push(this.#getScannedWorkspace(path, at))
      }
      const began = Date.now()
      const calls = store.runTransaction(() =>
        workspaces.map((workspace) => {
          const sql = 'INSERT OR REPLACE INTO workspaces VALUES (?, ?, ?)'
          store.database.runStatement(sql, workspace.path, owner.conversation, began)
          const otherWorkspaces = workspaces.filter((other) => other !== workspace).map(({ path }) => path)
          const span = openSpan(store, owner.record, workspace.path, began)
          return { id, name, summary, owner, workspace, otherWorkspaces, span }
        }),
      )
      for (const call of calls) this.#calls.add({ ...call, began: Date.now() })
    } catch (error) {
      this.#markFailed(owner, error)
    }
  }

  /** Returns whether the command was being tracked. */
  endCommand({ id, at }: Body<'endCommand'>): boolean {
    const calls = [...this.#calls].filter((call) => call.id === id)
    for (const call of calls) {
      call.ended = at + 1
      this.#tryScanWorkspace(call.workspace)
      this.#removeCall(call, at)
    }
    return calls.length > 0
  }

  beginEdit({ id, snapshots }: Body<'beginEdit'>): void {
    this.#edits.set(id, snapshots)
    for (const workspace of this.#getBusyWorkspaces()) {
      if (!snapshots.every((snapshot) => workspace.isExpectedState(snapshot.path, getState(snapshot))))
        this.#tryScanWorkspace(workspace)
    }
  }

  endEdit({ id, owner, snapshots, hasFailed }: Body<'endEdit'>): void {
    const store = this.#store
    const earlier = this.#edits.get(id)
    this.#edits.delete(id)
    if (!earlier) throw new Error('the start of an edit was lost')
    const changes = snapshots.flatMap((after): Change[] => {
      const before = earlier.find(({ path }) => path === after.path)
      const metadata = { beforeMetadata: before?.metadata, afterMetadata: after.metadata }
      return before
        ? [{ path: after.path, before: getState(before), after: getState(after), by: 'file-tool', ...metadata }]
        : []
    })
    for (const { path, after } of changes) this.addKnownWrite(path, after)
    const entries = JSON.parse(attributeEdit(new FileSystem(), JSON.stringify(changes), hasFailed))
    if (!entries.some(({ kind }: { kind: string }) => kind === 'change')) return
    const contents = [...earlier, ...snapshots].flatMap(({ content }) => ('bytes' in content ? [content.bytes] : []))
    store.requireSpace(contents.reduce((sum, { length }) => sum + length, 0))
    store.runTransaction(() => {
      for (const bytes of contents) store.contents.putBytes(bytes)
      for (const { path } of changes) addWriteSpan(store, path)
      store.appendEntries(owner, entries)
    })
  }

  /** Reports a write by a file tool or an action, so that it is not attributed to a command. */
  addKnownWrite(path: string, state: State): void {
    for (const workspace of this.#workspaces.values()) workspace.addKnownWrite(path, state)
  }

  /** Records what the calls that still run have changed so far. */
  scanBusyWorkspaces(): void {
    for (const workspace of this.#getBusyWorkspaces()) this.#tryScanWorkspace(workspace)
  }

  getRunningCalls(record: string): string[] {
    return [...this.#calls].filter(({ owner }) => owner.record === record).map(({ name }) => name)
  }

  /** Writes the trees to the store, and evicts the least recently used. */
  saveWorkspaces(): void {
    for (const workspace of this.#workspaces.values()) workspace.saveSnapshot()
    const busy = this.#getBusyWorkspaces()
    const idle = [...this.#workspaces.values()].filter((workspace) => !busy.has(workspace))
    for (const workspace of idle.slice(0, -MAX_IDLE_WORKSPACES)) this.#evictWorkspace(workspace)
    if (this.#workspaces.values().some(({ needsScanWorker }) => needsScanWorker)) this.#scanWorker.startThread()
    else if (this.#workspaces.size > 0) this.#scanWorker.stopThread()
  }

  releaseResources(): void {
    for (const workspace of this.#workspaces.values()) this.#evictWorkspace(workspace)
    this.#scanWorker.stopThread()
  }

  #createWorkspace(path: string): Workspace {
    return new Workspace(path, this.#store, this.#scanWorker, this.excludedDirectories)
  }

  #getBusyWorkspaces(): Set<Workspace> {
    return new Set(this.#calls.values().map(({ workspace }) => workspace))
  }

  #getScannedWorkspace(path: string, requestedAt: number): Workspace {
    const [dshHome, ...pluginDirectories] = this.excludedDirectories
    if (path === dshHome || pluginDirectories.some((directory) => isWithinDirectory(path, directory))) {
      throw new Error("the workspace is DSH's own directory")
    }
    const backoff = this.#backoffs.get(path)
    if (backoff && Date.now() < backoff.until) throw backoff.error
    this.#evictCollectedWorkspaces()

    const workspace = this.#workspaces.get(path) ?? this.#createWorkspace(path)
    this.#workspaces.delete(path)
    this.#workspaces.set(path, workspace)
    const { from, to, isAhead } = workspace.latestScan
    const isFresh = (isAhead || requestedAt < to) && requestedAt - from < MAX_SCAN_AGE_MS
    if (!isFresh) this.#scanWorkspace(workspace)
    return workspace
  }

  /** After a garbage collection, a tree may reference deleted blobs. */
  #evictCollectedWorkspaces(): void {
    const collectionCount = this.#store.getCollectionCount()
    if (collectionCount === this.#collectionCount) return
    const busy = this.#getBusyWorkspaces()
    for (const workspace of this.#workspaces.values()) if (!busy.has(workspace)) this.#evictWorkspace(workspace)
    if (busy.size === 0) this.#collectionCount = collectionCount
  }

  #tryScanWorkspace(workspace: Workspace): void {
    try {
      this.#scanWorkspace(workspace)
    } catch (error) {
      // The scan has already marked the record of every call in `workspace` as incomplete.
      if (error instanceof WebAssembly.RuntimeError) throw error
    }
  }

  /** Scans, and attributes what changed to the calls that ran meanwhile. */
  #scanWorkspace(workspace: Workspace): void {
    const store = this.#store
    const calls = [...this.#calls].filter((call) => call.workspace === workspace)
    try {
      const since = workspace.latestScan.from
      workspace.scanTree(calls.length > 0, () => this.#getPendingEdits())
      for (const recordCalls of Map.groupBy(calls, ({ owner }) => owner.record).values()) {
        const [{ owner, began }] = recordCalls as [Call]
        const entries = workspace.attributeChanges({
          until: Date.now() + 1,
          calls: recordCalls.map(({ owner: { step }, summary, began, ended }) => ({ step, summary, began, ended })),
          contendedPaths: findContendedPaths(store, owner.record, Math.max(since, began)),
          otherWorkspaces: [...new Set(recordCalls.flatMap((call) => call.otherWorkspaces))],
        })
        if (entries.length > 0) store.runTransaction(() => store.appendStepEntries(owner, entries))
      }
    } catch (error) {
      if (error instanceof WebAssembly.RuntimeError) throw error
      this.#evictWorkspace(workspace)
      if (error instanceof LimitError) this.#backoffs.set(workspace.path, { until: Date.now() + BACKOFF_MS, error })
      for (const call of calls) {
        this.#markFailed(call.owner, error)
        this.#removeCall(call, Date.now())
      }
      throw error
    }
  }

  /** For each path of an edit in progress, its state before the edit. */
  #getPendingEdits(): Map<string, State> {
    const snapshots = [...this.#edits.values(), ...this.#environment.getQueuedEdits()].flat()
    return new Map(snapshots.toReversed().map((snapshot) => [snapshot.path, getState(snapshot)]))
  }

  #removeCall(call: Call, endedAt: number): void {
    try {
      if (this.#calls.delete(call)) closeSpan(this.#store, call.span, endedAt)
    } catch {
      // While the span stays open, other takes' changes there count as overlapping.
    }
  }

  #evictWorkspace(workspace: Workspace): void {
    if (this.#workspaces.delete(workspace.path)) workspace.freeTree()
  }

  #markFailed(owner: RecordOwner, error: unknown): void {
    if (error instanceof WebAssembly.RuntimeError) throw error
    if (error instanceof LimitError) this.#environment.markIncomplete(owner, error.reason)
    else this.#environment.markIncomplete(owner, 'failed', error)
  }
}
