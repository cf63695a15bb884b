/** The recording of one tool call. Every wait here has a timeout. */
import { randomUUID } from 'node:crypto'
import type { Command, Entry } from '../../generated/files.ts'
import {
  type Execution,
  getEnvironmentDirectories,
  getWorkingDirectory,
  isApproved,
  isInBackground,
  type ToolResult,
} from '../host/files.ts'
import type { Agent } from '../host/index.ts'
import { waitWithTimeout } from './connection.ts'
import { type FilesContext, getWorkspace } from './context.ts'
import { LIMITS } from './limits.ts'
import type { FileSnapshot, RecordOwner } from './protocol.ts'
import { iterateNewestFirst } from './records.ts'
import { readAfterEdit, readBeforeEdit } from './snapshot.ts'

/** If `reading` times out, each of `paths` gets the state `unknown`. */
async function awaitSnapshots(reading: Promise<FileSnapshot[]>, paths: string[]): Promise<FileSnapshot[]> {
  const isRead = await waitWithTimeout(reading, LIMITS.fileToolWaitMs)
  return isRead ? reading : paths.map((path) => ({ path, content: { kind: 'unknown' } }))
}

export class Recording {
  readonly #files: FilesContext
  readonly #call: Execution
  readonly #agent: Agent
  readonly owner: RecordOwner
  /** The call's name in the record. */
  readonly #name: string
  /** The worker's id for the comparison of the workspace, while one is open. */
  #comparisonId: string | undefined
  #command: Command | undefined
  #hasEnded = false
  readonly #edits = new Map<string, FileSnapshot[]>()

  constructor(files: FilesContext, call: Execution, agent: Agent, owner: RecordOwner, name: string) {
    this.#files = files
    this.#call = call
    this.#agent = agent
    this.owner = owner
    this.#name = name
  }

  async beginCommand(command: Command): Promise<void> {
    this.#command = command
    await this.#beginComparison([{ kind: 'began', call: this.#name, command }])
  }

  async #beginComparison(entries: Entry[]): Promise<void> {
    const files = this.#files
    const [{ root }, { session }] = [files.plugin, this.#agent]
    const directories = [
      getWorkspace(files, this.#agent),
      getWorkingDirectory(root, session),
      ...getEnvironmentDirectories(root, session, () => iterateNewestFirst(session)),
    ]
    const [id, summary] = [randomUUID(), this.#command?.summary ?? '']
    const request = { id, call: this.#name, summary, owner: this.owner, directories, at: Date.now(), entries }
    this.#comparisonId = id
    const { signal } = this.#call
    const isScanned = await waitWithTimeout(files.worker.notify('beginCommand', request), LIMITS.commandWaitMs, signal)
    // The host does not run a call that has been aborted.
    if (!isScanned && !signal.aborted) this.#appendEntries([{ kind: 'gap', reason: 'too-slow' }])
  }

  #endComparison(entries: Entry[]): void {
    const id = this.#comparisonId
    this.#comparisonId = undefined
    if (id) this.#files.worker.notify('endCommand', { id, owner: this.owner, at: Date.now(), entries })
    else this.#appendEntries(entries)
  }

  #appendEntries(entries: Entry[]): void {
    if (entries.length > 0) this.#files.worker.notify('append', { owner: this.owner, entries })
  }

  /**
   * Suspends attribution while `requestApproval` is pending, so that the user's edits are not attributed to the call.
   * `isOwn` is true if the approval is for the call itself, which has not run yet, and false if it is for a nested
   * call.
   */
  async suspendForApproval<Outcome>(requestApproval: () => Promise<Outcome>, isOwn: boolean): Promise<Outcome> {
    const [command, call] = [this.#command, this.#name]
    if (!command || !this.#comparisonId) return requestApproval()
    this.#endComparison([{ kind: isOwn ? 'suspended' : 'ended', call }])
    let outcome: Outcome | undefined
    try {
      outcome = await requestApproval()
      return outcome
    } finally {
      if (!this.#hasEnded && (!isOwn || isApproved(outcome))) await this.beginCommand(command)
    }
  }

  async beginEdit(path: string): Promise<void> {
    if (this.#edits.values().some(([file]) => file?.path === path)) return
    const [id, snapshots] = [randomUUID(), await awaitSnapshots(readBeforeEdit(path), [path])]
    this.#edits.set(id, snapshots)
    this.#files.worker.notify('beginEdit', { id, snapshots })
  }

  /** Ends the recording. It does not await the scan that follows a command. */
  async endRecording(result: ToolResult | undefined): Promise<void> {
    this.#hasEnded = true
    const hasFailed = !result || result.isError === true
    for (const [id, before] of this.#edits) {
      const paths = before.map(({ path }) => path)
      const snapshots = await awaitSnapshots(readAfterEdit(paths), paths)
      this.#files.worker.notify('endEdit', { id, owner: this.owner, snapshots, hasFailed })
    }
    const entries: Entry[] = isInBackground(result) ? [{ kind: 'gap', reason: 'background' }] : []
    if (this.#command || this.#edits.size > 0) entries.push({ kind: 'ended', call: this.#name })
    this.#endComparison(entries)
  }
}
