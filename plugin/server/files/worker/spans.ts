/**
 * The time span and path of each call, for every host that uses this store. They are used to detect overlapping calls.
 */
import { randomUUID } from 'node:crypto'
import { isAnotherProcess } from '../processes.ts'
import type { Store } from './store.ts'

const HOST = randomUUID()

export function openSpan({ database }: Store, record: string, path: string, began: number): number {
  const sql = 'INSERT INTO spans (host, pid, record, path, began) VALUES (?, ?, ?, ?, ?)'
  return database.runStatement(sql, HOST, process.pid, record, path, began)
}

export function closeSpan({ database }: Store, span: number, ended: number): void {
  database.runStatement('UPDATE spans SET ended = ? WHERE id = ?', ended, span)
}

/**
 * Adds a span for one write to `path`. This host already has it as a known write, so its record is empty and only other
 * hosts count it.
 */
export function addWriteSpan(store: Store, path: string): void {
  const now = Date.now()
  closeSpan(store, openSpan(store, '', path, now), now)
}

/** The paths in which calls of records other than `record` have run after `since`. */
export function findContendedPaths({ database }: Store, record: string, since: number): string[] {
  const sql = `SELECT DISTINCT path, host, pid, ended IS NULL AS open FROM spans
    WHERE record != ? AND (record != '' OR host != ?) AND (ended IS NULL OR ended > ?)`
  const spans = database.selectRows<{ path: string; host: string; pid: number; open: number }>(sql, record, HOST, since)
  return spans.filter(({ open, host, pid }) => !open || host === HOST || isAnotherProcess(pid)).map(({ path }) => path)
}
