/** The store's copy of a workspace's tree: one row for each directory. */
import type { CacheSource, WorkspaceTree } from '../../../generated/files-wasm.js'
import { runOrDefault } from './read.ts'
import type { Store } from './store.ts'

/**
 * Creates the cache over the rows of `workspace`. Each row is sorted on load, since format 1 did not sort its files.
 */
export function createCache(store: Store, workspace: string): CacheSource {
  const sql = `SELECT json_group_array(value ORDER BY value ->> 0) FROM folders, json_each(files)
    WHERE workspace = ? AND folders.path = ?`
  let hasRows: boolean | undefined
  return {
    load: (directory) =>
      runOrDefault('[]', () => {
        hasRows ??= store.database.selectValue('SELECT 1 FROM folders WHERE workspace = ?', workspace) === 1
        return (hasRows && store.database.selectValue<string>(sql, workspace, directory)) || '[]'
      }),
    hasContent: (hash) => runOrDefault(false, () => store.contents.hasBlob(hash)),
  }
}

/** Must be called inside a transaction. */
export function saveTree({ database }: Store, workspace: string, tree: WorkspaceTree): void {
  let failure: unknown
  const saveDirectory = (directory: string, files: string): void => {
    try {
      database.runStatement('INSERT OR REPLACE INTO folders VALUES (?, ?, ?)', workspace, directory, files)
    } catch (error) {
      failure ??= error
    }
  }
  const directories = tree.saveSnapshot({ save: saveDirectory })
  if (failure) throw failure
  const sql = 'DELETE FROM folders WHERE workspace = ? AND path NOT IN (SELECT value FROM json_each(?))'
  database.runStatement(sql, workspace, directories)
}
