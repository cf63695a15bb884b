/** The handlers of the main thread's requests. */
import type {
  DeferredCheckRequest,
  Entry,
  EntryUpdate,
  FileVersion,
  IncompleteReason,
  PlanRequest,
  RecordQuery,
  StoredEntry,
} from '../../../generated/files.ts'
import { checkDeferredPaths, listVersions, RestorePlan } from '../../../generated/files-wasm.js'
import { LIMITS } from '../limits.ts'
import { getRealPath } from '../paths.ts'
import type { FileQuery, FileSnapshot, PlanQuery, RecordOwner, Requests, WorkerData } from '../protocol.ts'
import { ChangeTracker } from './change-tracker.ts'
import { getDamagedPath, getDatabaseInode, isDamageError, renameDamagedDatabase } from './database.ts'
import { Disk } from './disk.ts'
import { FileSystem } from './file-system.ts'
import { checkpointWal, collectGarbage, hasLargeWal } from './garbage-collection.ts'
import { runOrDefault } from './read.ts'

import { createFileWriter, executePlan } from './restore.ts'
import { Store } from './store.ts'

const COLLECTION_INTERVAL_MS = 10 * 60_000

export interface HostLink {
  getQueuedEdits(): FileSnapshot[][]
  reportWarning(cause: unknown): void
}

function usePlan<Result>(plan: RestorePlan, use: (plan: RestorePlan) => Result): Result {
  try {
    return use(plan)
  } finally {
    plan.free()
  }
}

export function createService({ store: directory, dshHome }: WorkerData, { getQueuedEdits, reportWarning }: HostLink) {
  let opened: { store: Store; tracker: ChangeTracker; inode: number | undefined } | undefined
  /** By record name, the `gap` entries that could not be stored, for example on a full disk. */
  const unwrittenReasons = new Map<string, { owner: RecordOwner; reason: IncompleteReason }>()
  let collectedAt = 0

  /**
   * Whether the open database is still the file on disk. The user may delete the store at any time, and another host
   * may rename a damaged one.
   */
  const isCurrent = (): boolean =>
    opened !== undefined && opened.inode === runOrDefault(undefined, () => getDatabaseInode(directory))

  function replaceDamagedStore(): void {
    renameDamagedDatabase(directory)
    reportWarning(`the store was damaged, so it was moved to ${getDamagedPath(directory)} and a new one was started`)
  }

  function openStore(): { store: Store; tracker: ChangeTracker } {
    const wasCurrent = isCurrent()
    if (opened && wasCurrent && !opened.store.database.isDamaged) return opened
    closeStore()
    if (wasCurrent) replaceDamagedStore()
    let store: Store
    try {
      store = new Store(directory)
    } catch (error) {
      if (!isDamageError(error)) throw error
      replaceDamagedStore()
      store = new Store(directory)
    }
    const tracker = new ChangeTracker(store, { dshHome, getQueuedEdits, markIncomplete })
    opened = { store, tracker, inode: getDatabaseInode(directory) }
    return opened
  }

  function closeStore(): void {
    const closing = opened
    opened = undefined
    closing?.tracker.releaseResources()
    closing?.store.database.closeConnection()
  }

  function appendEntries(owner: RecordOwner, entries: Entry[]): void {
    const { store } = openStore()
    if (entries.length > 0) store.runTransaction(() => store.appendEntries(owner, entries))
  }

  /** Called during a scan, so it must not reopen the store. */
  function markIncomplete(owner: RecordOwner, reason: IncompleteReason, cause?: unknown): void {
    if (cause) reportWarning(cause)
    unwrittenReasons.set(owner.record, { owner, reason })
    try {
      const { store } = opened ?? openStore()
      store.runTransaction(() => store.appendEntries(owner, [{ kind: 'gap', reason }]))
      unwrittenReasons.delete(owner.record)
    } catch {
      // `runIdleTasks` retries it.
    }
  }

  const markFailures =
    <Body extends { owner: RecordOwner }>(record: (body: Body) => void) =>
    (body: Body): void => {
      try {
        record(body)
      } catch (error) {
        markIncomplete(body.owner, 'failed', error)
        if (error instanceof WebAssembly.RuntimeError) throw error
      }
    }

  function getEntries(record: string): StoredEntry[] {
    const { store, tracker } = openStore()
    const reason = unwrittenReasons.get(record)?.reason
    const unwritten: Entry[] = tracker.getRunningCalls(record).map((call) => ({ kind: 'ended', call }))
    if (reason) unwritten.push({ kind: 'gap', reason })
    return [...store.getEntries(record), ...unwritten.map((entry) => ({ number: 0, step: null, time: null, entry }))]
  }

  /** If storing the results fails, the plan lists the deferred directories as `unchecked`. */
  function checkUnscannedPaths(records: RecordQuery[]): void {
    const { store, tracker } = openStore()
    const entries = records.flatMap(({ record, direction }) =>
      direction === 'leaving' ? store.getEntries(record) : [],
    )
    if (!entries.some(({ entry }) => entry.kind === 'unscanned')) return
    const request: DeferredCheckRequest = { entries, excludedDirectories: tracker.excludedDirectories }
    const updates: EntryUpdate[] = JSON.parse(checkDeferredPaths(new FileSystem(), JSON.stringify(request)))
    try {
      if (updates.length > 0) store.runTransaction(() => updates.map((update) => store.updateEntry(update)))
    } catch (error) {
      reportWarning(error)
    }
  }

  function createPlan(query: PlanQuery, disk: Disk, withDiffs: boolean): RestorePlan {
    openStore().tracker.scanBusyWorkspaces()
    checkUnscannedPaths(query.records)
    const request: PlanRequest = {
      workspace: getRealPath(query.workspace),
      records: query.records.map(({ record, ...rest }) => ({ ...rest, entries: getEntries(record) })),
      choice: query.choice,
      withDiffs,
      foldCase: process.platform !== 'linux',
    }
    return RestorePlan.fromRequest(JSON.stringify(request), disk, new FileSystem())
  }

  const getVersions = (query: FileQuery): FileVersion[] =>
    JSON.parse(listVersions(JSON.stringify(openStore().store.getPathHistory(query))))

  /** Runs the maintenance that no request depends on. */
  function runIdleTasks(): void {
    if (!isCurrent()) return
    try {
      const { store, tracker } = openStore()
      for (const { owner, reason } of [...unwrittenReasons.values()]) markIncomplete(owner, reason)
      tracker.saveWorkspaces()
      const isDue = Date.now() - collectedAt > COLLECTION_INTERVAL_MS || store.getByteCount() > LIMITS.storeBytes
      if (isDue) {
        collectedAt = Date.now()
        collectGarbage(store, LIMITS.storeBytes)
      }
      if (isDue || hasLargeWal(store)) checkpointWal(store)
    } catch (error) {
      reportWarning(error)
    }
  }

  const requests: Requests = {
    prepare: () => void openStore(),
    scanAhead: (workspace) => openStore().tracker.scanAhead(workspace),
    beginCommand: markFailures((body) => openStore().tracker.beginCommand(body)),
    endCommand: markFailures((body) => {
      const { owner, entries } = body
      const isMarked = (): boolean =>
        getEntries(owner.record).some(({ entry }) => entry.kind === 'gap' && entry.reason !== 'background')
      if (!openStore().tracker.endCommand(body) && !isMarked()) markIncomplete(owner, 'failed')
      appendEntries(owner, entries)
    }),
    append: markFailures(({ owner, entries }) => appendEntries(owner, entries)),
    beginEdit: (body) => openStore().tracker.beginEdit(body),
    endEdit: markFailures((body) => openStore().tracker.endEdit(body)),
    inspect: (query) =>
      usePlan(createPlan(query, new Disk(openStore().store), true), (plan) => JSON.parse(plan.getInspection())),

    restore(query) {
      const { store, tracker } = openStore()
      const { owner, choice, workspace } = query
      const disk = new Disk(store)
      const context = { store, owner, disk, onWritten: tracker.addKnownWrite.bind(tracker), reportWarning }
      const planned = store.getEntries(owner.record)
      if (planned.some(({ entry }) => entry.kind === 'ended')) return { files: [], filesKept: [], filesGaps: [] }
      if (!choice.restore) {
        return usePlan(
          createPlan(query, disk, false),
          (plan) => JSON.parse(plan.executeWrites({ write: () => 'failed' })).reply,
        )
      }
      const writer = createFileWriter(context)
      for (const { entry } of planned) if (entry.kind === 'change') writer.removeTemporaryBeside(entry.path)
      const plan =
        planned.length > 0
          ? RestorePlan.fromInterruptedRecord(getRealPath(workspace), JSON.stringify(planned), disk, new FileSystem())
          : createPlan(query, disk, false)
      return usePlan(plan, (plan) => executePlan(context, plan))
    },
    listVersions: getVersions,
    readVersion({ version, ...query }) {
      if (!getVersions(query).some((listed) => listed.version === version)) return undefined
      const target = /^link:(.*)/s.exec(version)?.[1]
      return target === undefined ? openStore().store.contents.readBlob(version) : Buffer.from(target)
    },
    eraseConversations(conversations) {
      const { store, tracker } = openStore()
      // Save the trees first: a later save would write the erased file names again.
      tracker.saveWorkspaces()
      collectGarbage(store, LIMITS.storeBytes, conversations)
      checkpointWal(store)
    },
    drain() {},
    stop() {
      runIdleTasks()
      closeStore()
    },
  }
  return { requests, runIdleTasks }
}
