// Reads a session's workspace on disk, and the data that the bundle has stored for a running turn.
import fs from 'node:fs'
import path from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { createTempDirectory } from '../harness/index.ts'
import { getStoreDirectory } from '../host/files-support.ts'
import { listJournals } from '../host/support.ts'

export function readFiles(directory: string): Record<string, string> {
  const readEntry = (name: string) => [name, fs.readFileSync(path.join(directory, name), 'utf8')]
  return Object.fromEntries(fs.readdirSync(directory).map(readEntry))
}

/** Returns a function that restores the current contents of `directory`, including modes. */
export function snapshotDirectory(directory: string): () => void {
  const copy = createTempDirectory()
  fs.cpSync(directory, copy, { recursive: true })
  return () => {
    for (const name of fs.readdirSync(directory)) fs.rmSync(path.join(directory, name))
    fs.cpSync(copy, directory, { recursive: true })
  }
}

export function isInJournal(home: string, text: string): boolean {
  return listJournals(home).some((file) => fs.readFileSync(file, 'utf8').includes(JSON.stringify(text).slice(1, -1)))
}

/** Whether the file store has an `ended` entry for every `began` entry. */
export function areCommandsRecorded(home: string): boolean {
  const file = path.join(getStoreDirectory(home), 'store.sqlite')
  if (!fs.existsSync(file)) return true
  const store = new DatabaseSync(file, { readOnly: true, timeout: 10_000 })
  const buildCallQuery = (kind: string) => `SELECT entry ->> 'call' FROM entries WHERE entry ->> 'kind' = '${kind}'`
  try {
    return store.prepare(`${buildCallQuery('began')} EXCEPT ${buildCallQuery('ended')}`).all().length === 0
  } finally {
    store.close()
  }
}
