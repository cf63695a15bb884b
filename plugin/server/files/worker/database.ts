/** The store's database. docs/files.md describes its schema. */
import { closeSync, openSync, renameSync, rmSync, statSync } from 'node:fs'
import { DatabaseSync, type SQLInputValue, type StatementSync } from 'node:sqlite'
import { createPrivateDirectory } from '../../directories.ts'
import { getDatabasePath } from '../layout.ts'

const FORMAT_1 = `
  CREATE TABLE packs (id INTEGER PRIMARY KEY AUTOINCREMENT, length INTEGER NOT NULL, zstd BLOB NOT NULL);
  CREATE TABLE contents (
    hash BLOB PRIMARY KEY, pack INTEGER NOT NULL, start INTEGER NOT NULL, length INTEGER NOT NULL
  ) WITHOUT ROWID;
  CREATE TABLE records (
    id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, conversation TEXT NOT NULL, time INTEGER NOT NULL
  );
  CREATE TABLE entries (number INTEGER PRIMARY KEY AUTOINCREMENT, record INTEGER NOT NULL, entry TEXT NOT NULL);
  CREATE INDEX entries_by_record ON entries (record);
  CREATE TABLE workspaces (
    path TEXT NOT NULL, conversation TEXT NOT NULL, time INTEGER NOT NULL, PRIMARY KEY (path, conversation)
  ) WITHOUT ROWID;
  CREATE TABLE folders (workspace TEXT NOT NULL, path TEXT NOT NULL, files TEXT NOT NULL, UNIQUE (workspace, path));
  CREATE TABLE spans (
    id INTEGER PRIMARY KEY AUTOINCREMENT, host TEXT NOT NULL, pid INTEGER NOT NULL, record TEXT NOT NULL,
    path TEXT NOT NULL, began REAL NOT NULL, ended REAL
  );
  CREATE TABLE sweeps (time INTEGER NOT NULL);
`

const FORMAT_2 = `
  ALTER TABLE entries ADD COLUMN step INTEGER;
  ALTER TABLE entries ADD COLUMN time REAL;
`

/** Format 3 adds only the entry kind `unscanned`, which a reader of format 2 would reject. */
const FORMAT_3 = ''

/** `MIGRATIONS[n]` upgrades format `n` to `n + 1`. */
const MIGRATIONS = [FORMAT_1, FORMAT_2, FORMAT_3]
const VERSION = MIGRATIONS.length

/** SQLITE_CORRUPT and SQLITE_NOTADB. */
const DAMAGE_CODES = [11, 26]

export const isDamageError = (error: unknown): boolean => DAMAGE_CODES.includes(Object(error).errcode & 0xff)

export const getDatabaseInode = (directory: string): number | undefined =>
  statSync(getDatabasePath(directory), { throwIfNoEntry: false })?.ino

export const getDamagedPath = (directory: string): string => `${getDatabasePath(directory)}.damaged`

/** Renames the damaged database so that a new one can be created. This replaces an earlier damaged one. */
export function renameDamagedDatabase(directory: string): void {
  const path = getDatabasePath(directory)
  for (const suffix of ['-wal', '-shm']) rmSync(path + suffix, { force: true })
  renameSync(path, getDamagedPath(directory))
}

export class Database {
  readonly #sqlite: DatabaseSync
  readonly #statements = new Map<string, StatementSync>()
  /** Set once any statement has failed with a corruption error. */
  isDamaged = false

  constructor(directory: string) {
    createPrivateDirectory(directory)
    // SQLite gives its other files the mode of this one. Closing a file that exists would drop SQLite's locks on it.
    try {
      closeSync(openSync(getDatabasePath(directory), 'wx', 0o600))
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error
    }
    this.#sqlite = new DatabaseSync(getDatabasePath(directory))
    try {
      this.#initializeSchema()
    } catch (error) {
      this.#sqlite.close()
      throw error
    }
  }

  #initializeSchema(): void {
    const getVersion = () => this.selectValue<number>('PRAGMA user_version') ?? 0
    this.executeScript('PRAGMA busy_timeout = 5000')
    if (getVersion() > VERSION) throw new Error(`the store has format ${getVersion()}, which a newer dsh-retake wrote`)
    // A new store has no data and blocks the first command, so create it without syncing.
    if (getVersion() === 0) {
      this.executeScript('PRAGMA synchronous = OFF; PRAGMA page_size = 8192; PRAGMA auto_vacuum = INCREMENTAL')
      this.executeScript('PRAGMA journal_mode = WAL')
    }
    // Another host may be migrating it too, so the version is read again inside the transaction.
    const runMigrations = (): void =>
      this.executeScript(`${MIGRATIONS.slice(getVersion()).join('')} PRAGMA user_version = ${VERSION}`)
    if (getVersion() < VERSION) this.runTransaction(runMigrations)
    this.executeScript('PRAGMA synchronous = NORMAL; PRAGMA wal_autocheckpoint = 0; PRAGMA secure_delete = ON')
    this.executeScript('PRAGMA cache_size = -2048; PRAGMA temp_store = MEMORY')
  }

  #detectDamage<Result>(runStatement: () => Result): Result {
    try {
      return runStatement()
    } catch (error) {
      this.isDamaged ||= isDamageError(error)
      throw error
    }
  }

  #prepareStatement(sql: string): StatementSync {
    const statement = this.#statements.get(sql) ?? this.#sqlite.prepare(sql)
    this.#statements.set(sql, statement)
    return statement
  }

  executeScript(sql: string): void {
    this.#detectDamage(() => this.#sqlite.exec(sql))
  }

  /** Returns the rowid of the last inserted row. */
  runStatement(sql: string, ...values: SQLInputValue[]): number {
    return Number(this.#detectDamage(() => this.#prepareStatement(sql).run(...values)).lastInsertRowid)
  }

  selectRows<Row>(sql: string, ...values: SQLInputValue[]): Row[] {
    return this.#detectDamage(() => this.#prepareStatement(sql).all(...values)) as Row[]
  }

  /** The first column of the first row. */
  selectValue<Value>(sql: string, ...values: SQLInputValue[]): Value | undefined {
    const row = this.#detectDamage(() => this.#prepareStatement(sql).get(...values))
    return row && (Object.values(row)[0] as Value)
  }

  /**
   * Runs `work` in one transaction, which survives a process kill. With `durable`, it also survives a power failure.
   */
  runTransaction<Result>(work: () => Result, { durable = false } = {}): Result {
    if (durable) this.executeScript('PRAGMA synchronous = FULL')
    try {
      this.executeScript('BEGIN IMMEDIATE')
      const result = work()
      this.executeScript('COMMIT')
      return result
    } catch (error) {
      try {
        this.executeScript('ROLLBACK')
      } catch {
        // SQLite has already rolled back if the disk is full.
      }
      throw error
    } finally {
      if (durable) this.executeScript('PRAGMA synchronous = NORMAL')
    }
  }

  closeConnection(): void {
    this.#sqlite.close()
  }
}
