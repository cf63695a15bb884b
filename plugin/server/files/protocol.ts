/** The requests from the main thread to the worker, which executes them sequentially, in order. */
import type {
  Choice,
  Entry,
  FilesInspection,
  FilesReply,
  FileVersion,
  Metadata,
  RecordQuery,
  State,
} from '../../generated/files.ts'
import type { SessionReference } from './layout.ts'

export interface WorkerData {
  store: string
  dshHome: string
}

/** The record that entries are appended to, and the step of that record's turn. */
export interface RecordOwner extends SessionReference {
  record: string
  step?: number
}

/** The state of a path, with a file's bytes instead of their hash. */
export interface FileSnapshot {
  path: string
  content: Exclude<State, { kind: 'file' }> | { kind: 'file'; bytes: Uint8Array; mode: number }
  metadata?: Metadata
}

export interface PlanQuery {
  workspace: string
  records: RecordQuery[]
  choice: Choice
}

export interface FileQuery {
  conversation: string
  /** Absolute. */
  path: string
}

export interface Requests {
  /** Starts the worker and opens the store. */
  prepare(workspace: string): void
  /** Scans `workspace` for a command that is about to begin. */
  scanAhead(workspace: string): void
  /** After the reply, changes in `directories` are attributed to `owner`. `at` is the time of the request. */
  beginCommand(request: {
    id: string
    call: string
    summary: string
    owner: RecordOwner
    /** The workspace comes first. */
    directories: string[]
    at: number
    entries: Entry[]
  }): void
  /** Ends the attribution that `beginCommand` started for `id`, at the time `at`. */
  endCommand(request: { id: string; owner: RecordOwner; at: number; entries: Entry[] }): void
  append(request: { owner: RecordOwner; entries: Entry[] }): void
  /** A file tool is about to write. The snapshots are of its file, and of the directories that it will create. */
  beginEdit(request: { id: string; snapshots: FileSnapshot[] }): void
  endEdit(request: { id: string; owner: RecordOwner; snapshots: FileSnapshot[]; hasFailed: boolean }): void
  inspect(query: PlanQuery): FilesInspection

  /** A repeated request for the same `owner` completes a restore that a crash interrupted. */
  restore(query: PlanQuery & { owner: RecordOwner }): FilesReply
  listVersions(query: FileQuery): FileVersion[]
  /** Returns undefined unless `version` belongs to that file in that conversation. */
  readVersion(query: FileQuery & { version: string }): Uint8Array | undefined
  eraseConversations(conversations: string[]): void
  /** Replies once every earlier request is done. */
  drain(request: null): void
  stop(request: null): void
}

export type Request = {
  [Name in keyof Requests]: { number: number; name: Name; body: Parameters<Requests[Name]>[0] }
}[keyof Requests]

export type Reply = { number: number; result: unknown } | { number: number; error: string } | { warning: string }
