/** The layout of the store's directory, `$DSH_HOME/retake/files/v1`. */
import { createHash } from 'node:crypto'
import { writeFileSync } from 'node:fs'
import { dirname, join, relative } from 'node:path'
import { createPrivateDirectory } from '../directories.ts'

export const STORE_DIRECTORY = ['files', 'v1']

export const getDatabasePath = (store: string): string => join(store, 'store.sqlite')
export const getConversationsDirectory = (store: string): string => join(store, 'conversations')
export const getPendingDirectory = (store: string): string => join(store, 'pending')
export const getUnrestoredDirectory = (store: string): string => join(store, 'unrestored')

export const hashName = (id: string): string => createHash('sha256').update(id).digest('hex').slice(0, 32)

/** A session that references a conversation's records: the one that created them, or a fork of it. */
export interface SessionReference {
  conversation: string
  sessionId: string
  /** The path of its log or, in a session store that has no log files, the name of that store. */
  log?: string
  persistenceId?: string
}

/** Writes the reference that retains the conversation's records while the session exists. */
export function addSessionReference(
  store: string,
  { conversation, sessionId, log, persistenceId }: SessionReference,
): void {
  const directory = join(getConversationsDirectory(store), conversation)
  createPrivateDirectory(directory)
  const location = log ? relative(store, dirname(log)) : JSON.stringify({ persistenceId, sessionId })
  writeFileSync(join(directory, hashName(sessionId)), location, { mode: 0o600 })
}
