/**
 * Executes a plan.
 *
 * First every write is recorded durably, with its `before` and `after` bytes. Then the writes are applied. Last, the
 * failed ones are removed from the record, and an `ended` entry is appended. So Undo replays the record in reverse, and
 * a record with no `ended` entry lists the writes that crash recovery must complete.
 */
import type { Entry, Execution, FilesReply, State, Write } from '../../../generated/files.ts'
import type { RestorePlan } from '../../../generated/files-wasm.js'
import { hashName } from '../layout.ts'
import type { RecordOwner } from '../protocol.ts'
import type { Disk } from './disk.ts'
import { moveHead, updateIndex } from './git.ts'
import { addWriteSpan } from './spans.ts'
import type { Store } from './store.ts'
import { FileWriter, type WriteFailure } from './write.ts'

export interface RestoreContext {
  store: Store
  owner: RecordOwner
  disk: Disk

  onWritten(path: string, state: State): void
  reportWarning(cause: unknown): void
}

export const createFileWriter = ({ store, owner }: RestoreContext): FileWriter =>
  new FileWriter((hash) => store.contents.readBlob(hash), hashName(owner.record))

/** Stores the bytes that `entries` reference. Returns the paths for which that failed. */
function saveContents({ store, disk }: RestoreContext, entries: Entry[]): Map<string, WriteFailure> {
  const { contents } = store
  const saveState = (state: State, isStored: (hash: string) => boolean): boolean => {
    if (state.kind !== 'file' || isStored(state.hash)) return true
    const bytes = disk.readContent(state.hash)
    if (bytes) contents.replaceBytes(bytes)
    return bytes !== undefined
  }
  const failures = new Map<string, WriteFailure>()
  for (const { path, before, after } of entries.filter((entry) => entry.kind === 'change')) {
    // Verify the stored copy of `before`, since it is about to become the only one.
    if (!saveState(before, (hash) => contents.isIntact(hash))) failures.set(path, 'conflict')
    else if (!saveState(after, (hash) => contents.hasBlob(hash))) failures.set(path, 'failed')
    addWriteSpan(store, path)
  }
  return failures
}

export function executePlan(context: RestoreContext, plan: RestorePlan): FilesReply {
  const { store, owner, reportWarning } = context
  const entries: Entry[] = JSON.parse(plan.getEntries())
  let saved: { failures: Map<string, WriteFailure>; numbers: number[] } | undefined
  try {
    const saveRecord = () => {
      for (const number of JSON.parse(plan.getReplacedEntries())) store.removeEntry(number)
      return { failures: saveContents(context, entries), numbers: store.appendEntries(owner, entries) }
    }
    saved = store.runTransaction(saveRecord, { durable: entries.length > 0 })
  } catch (error) {
    reportWarning(error)
  }

  const fileWriter = createFileWriter(context)
  function applyWrite(write: Write): WriteFailure | undefined {
    if (!saved) return 'failed'
    if (write.kind === 'move') return fileWriter.movePath(write.from, write.to)
    if (write.kind === 'file') return saved.failures.get(write.path) ?? fileWriter.applyChange(write)
    if (write.kind === 'index') updateIndex(write, store.directory)
    else moveHead(write)
    return undefined
  }
  function handleWrite(json: string): WriteFailure | undefined {
    try {
      const write: Write = JSON.parse(json)
      const failure = applyWrite(write)
      if (!failure && write.kind === 'file') context.onWritten(write.path, write.after)
      return failure
    } catch (error) {
      reportWarning(error)
      return 'failed'
    }
  }
  const execution: Execution = JSON.parse(plan.executeWrites({ write: handleWrite }))

  try {
    store.runTransaction(() => {
      if (!saved) return
      if (execution.entries) for (const number of saved.numbers) store.removeEntry(number)
      store.appendEntries(owner, [...(execution.entries ?? []), { kind: 'ended', call: owner.record }])
    })
  } catch (error) {
    // The record still lists the failed writes. Undo skips them, since their files are already in the target state.
    reportWarning(error)
  }
  return execution.reply
}
