/** The store: records, and the contents that they reference. Several hosts may have it open. */
import { statfsSync, statSync } from 'node:fs'
import type { Entry, EntryUpdate, HistoryEntry, StepEntry, StoredEntry } from '../../../generated/files.ts'
import { addSessionReference, getDatabasePath } from '../layout.ts'
import { LIMITS } from '../limits.ts'
import type { FileQuery, RecordOwner } from '../protocol.ts'
import { BlobStore } from './blob-store.ts'
import { Database } from './database.ts'

export class Store {
  readonly directory: string
  readonly database: Database
  readonly contents: BlobStore
  readonly #referencedSessions = new Set<string>()

  constructor(directory: string) {
    this.directory = directory
    this.database = new Database(directory)
    this.contents = new BlobStore(this.database)
  }

  /** Runs `work` in one transaction. Every addition to the store must use this. */
  runTransaction<Result>(work: () => Result, options?: { durable: boolean }): Result {
    const runAndFlush = (): Result => {
      const result = work()
      this.contents.flushPack()
      return result
    }
    try {
      return this.database.runTransaction(runAndFlush, options)
    } finally {
      this.contents.resetBuffers()
    }
  }

  /**
   * Throws if adding `bytes` would leave less than `LIMITS.minFreeBytes` free. Each byte is written twice, since it
   * passes through the WAL.
   */
  requireSpace(bytes: number): void {
    const { bavail, bsize } = statfsSync(this.directory)
    const uncheckpointed = Math.max(0, this.getByteCount() - statSync(getDatabasePath(this.directory)).size)
    if (bavail * bsize - uncheckpointed - 2 * bytes < LIMITS.minFreeBytes) throw new Error('its disk is nearly full')
  }

  getByteCount(): number {
    const readPragma = (name: string): number => this.database.selectValue(`PRAGMA ${name}`) ?? 0
    return (readPragma('page_count') - readPragma('freelist_count')) * readPragma('page_size')
  }

  /** Appends `entries` with `owner.step`, and returns their numbers. */
  appendEntries(owner: RecordOwner, entries: Entry[]): number[] {
    return this.appendStepEntries(
      owner,
      entries.map((entry) => ({ step: owner.step ?? null, entry })),
    )
  }

  appendStepEntries(owner: RecordOwner, entries: StepEntry[]): number[] {
    if (entries.length === 0) return []
    if (!this.#referencedSessions.has(owner.sessionId)) addSessionReference(this.directory, owner)
    this.#referencedSessions.add(owner.sessionId)
    const time = Date.now()
    const upsert = `INSERT INTO records (name, conversation, time) VALUES (?, ?, ?)
      ON CONFLICT (name) DO UPDATE SET time = excluded.time RETURNING id`
    const [{ id }] = this.database.selectRows(upsert, owner.record, owner.conversation, time) as [{ id: number }]
    const insert = 'INSERT INTO entries (record, entry, step, time) VALUES (?, ?, ?, ?)'
    return entries.map(({ step, entry }) => this.database.runStatement(insert, id, JSON.stringify(entry), step, time))
  }

  #selectEntries(condition: string, ...values: string[]): { name: string; stored: StoredEntry }[] {
    const sql = `SELECT name, number, step, entries.time, entry FROM records CROSS JOIN entries ON id = record
      WHERE ${condition} ORDER BY number`
    const rows = this.database.selectRows<Omit<StoredEntry, 'entry'> & { name: string; entry: string }>(sql, ...values)
    return rows.map(({ name, entry, ...row }) => ({ name, stored: { ...row, entry: JSON.parse(entry) } }))
  }

  getEntries(record: string): StoredEntry[] {
    return this.#selectEntries('name = ?', record).map(({ stored }) => stored)
  }

  /** The entries for one path, from every record of a conversation. */
  getPathHistory({ conversation, path }: FileQuery): HistoryEntry[] {
    const collation = process.platform === 'linux' ? 'BINARY' : 'NOCASE'
    const condition = `conversation = ? AND entry ->> 'path' = ? COLLATE ${collation}`
    return this.#selectEntries(condition, conversation, path).map(({ name, stored }) => {
      const [kind, turn] = name.split(' ')
      return { turn: kind === 'turn' ? Number(turn) : undefined, stored }
    })
  }

  updateEntry({ number, entry }: EntryUpdate): void {
    this.database.runStatement('UPDATE entries SET entry = ? WHERE number = ?', JSON.stringify(entry), number)
  }

  removeEntry(number: number): void {
    this.database.runStatement('DELETE FROM entries WHERE number = ?', number)
  }

  /** Increases whenever any host deletes unreferenced blobs. */
  getCollectionCount(): number {
    return this.database.selectValue('SELECT max(rowid) FROM sweeps') ?? 0
  }
}
