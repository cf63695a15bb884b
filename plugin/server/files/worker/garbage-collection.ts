/** Garbage collection: erases deleted conversations, and deletes the oldest records when the store is full. */
import { rmSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { getConversationsDirectory, getDatabasePath } from '../layout.ts'
import { getDamagedPath } from './database.ts'
import type { Store } from './store.ts'

const SPAN_RETENTION_MS = 24 * 60 * 60 * 1000
/** A full store is reduced to this fraction of its cap, so that it is not collected after every call. */
const TARGET_FRACTION = 0.75
const LARGE_WAL_BYTES = 4 * 1024 * 1024

export function collectGarbage(store: Store, capBytes: number, deletedConversations: string[] = []): void {
  const { database } = store
  store.runTransaction(() => {
    database.runStatement('DELETE FROM spans WHERE coalesce(ended, began) < ?', Date.now() - SPAN_RETENTION_MS)
    for (const conversation of deletedConversations) deleteRecords(store, 'conversation = ?', conversation)
    const isFull = store.getByteCount() > capBytes
    if (deletedConversations.length > 0 || isFull) deleteUnreferencedBlobs(store)
    while (isFull && store.getByteCount() > capBytes * TARGET_FRACTION && deleteOldestRecords(store))
      deleteUnreferencedBlobs(store)
  })
  for (const conversation of deletedConversations)
    rmSync(join(getConversationsDirectory(store.directory), conversation), { recursive: true, force: true })
  // One conversation cannot be erased from a damaged database, so delete the whole file.
  if (deletedConversations.length > 0) rmSync(getDamagedPath(store.directory), { force: true })
  database.executeScript('PRAGMA incremental_vacuum')
}

/**
 * Whether the WAL file is large enough to justify a checkpoint, after which the next write must wait for a disk sync.
 */
export function hasLargeWal({ directory }: Pick<Store, 'directory'>): boolean {
  return (statSync(`${getDatabasePath(directory)}-wal`, { throwIfNoEntry: false })?.size ?? 0) > LARGE_WAL_BYTES
}

/** Checkpoints and truncates the WAL, unless another host holds a lock. */
export function checkpointWal({ database }: Store): void {
  database.executeScript('PRAGMA busy_timeout = 0')
  try {
    database.executeScript('PRAGMA wal_checkpoint(TRUNCATE); PRAGMA shrink_memory')
  } finally {
    database.executeScript('PRAGMA busy_timeout = 5000')
  }
}

function deleteRecords({ database }: Store, condition: string, value: string | number): void {
  database.runStatement(
    `DELETE FROM spans WHERE ended NOT NULL AND record IN (SELECT name FROM records WHERE ${condition})`,
    value,
  )
  // The span of a single write has no record, but has the file's path.
  database.runStatement(
    `DELETE FROM spans WHERE record = '' AND path IN (
      SELECT entry ->> 'path' FROM entries WHERE record IN (SELECT id FROM records WHERE ${condition}))`,
    value,
  )
  database.runStatement(`DELETE FROM entries WHERE record IN (SELECT id FROM records WHERE ${condition})`, value)
  database.runStatement(`DELETE FROM records WHERE ${condition}`, value)
  database.runStatement(`DELETE FROM workspaces WHERE ${condition}`, value)
}

/** Drops the oldest eighth of the records and snapshots. Returns whether there were any. */
function deleteOldestRecords(store: Store): boolean {
  const sql = 'SELECT time FROM records UNION ALL SELECT time FROM workspaces ORDER BY time'
  const times = store.database.selectRows<{ time: number }>(sql)
  const newest = times[times.length >> 3]
  if (newest) deleteRecords(store, 'time <= ?', newest.time)
  return newest !== undefined
}

/** Deletes every blob that no record or snapshot references. */
function deleteUnreferencedBlobs({ database, contents }: Store): void {
  database.executeScript(`
    INSERT INTO sweeps VALUES (unixepoch() * 1000);
    DELETE FROM sweeps WHERE rowid < (SELECT max(rowid) FROM sweeps);
    DELETE FROM folders WHERE workspace NOT IN (SELECT path FROM workspaces);
    DELETE FROM contents WHERE hash NOT IN (
      SELECT hash FROM (
        SELECT unhex(entry ->> '$.before.hash') AS hash FROM entries
        UNION ALL SELECT unhex(entry ->> '$.after.hash') FROM entries
        UNION ALL SELECT unhex(file.value ->> '$[1]') FROM folders, json_each(files) AS file
      ) WHERE hash NOT NULL
    );
    DELETE FROM packs WHERE id NOT IN (SELECT pack FROM contents);
  `)
  const sparsePacks = database.selectRows<{ pack: number; slices: string }>(`
    SELECT pack, json_group_array(json_array(hex(hash), start, contents.length)) AS slices
    FROM contents JOIN packs ON id = pack GROUP BY pack HAVING sum(contents.length) < packs.length`)
  for (const { pack, slices } of sparsePacks) {
    const bytes = contents.readPack(pack)
    database.runStatement('DELETE FROM packs WHERE id = ?', pack)
    for (const [hash, start, length] of JSON.parse(slices) as [string, number, number][]) {
      database.runStatement('DELETE FROM contents WHERE hash = unhex(?)', hash)
      if (bytes) contents.putBytes(bytes.subarray(start, start + length))
    }
  }
  contents.flushPack()
}
