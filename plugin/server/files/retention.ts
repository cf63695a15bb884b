/** Keeps a conversation's records while any of its sessions exists, and erases them afterwards. */
import { existsSync } from 'node:fs'
import { readFile, stat } from 'node:fs/promises'
import { basename, join, resolve } from 'node:path'
import { listNames } from '../directories.ts'
import { getHost, getPersistenceId, isSubagent, mayHaveSession } from '../host/files.ts'
import { type FilesContext, isEnabled } from './context.ts'
import { addSessionReference, getConversationsDirectory } from './layout.ts'
import { getSessionReference } from './records.ts'

const CHECK_INTERVAL_MS = 10 * 60_000

const isMissing = (path: string): Promise<boolean> =>
  stat(path).then(
    () => false,
    (error: NodeJS.ErrnoException) => error.code === 'ENOENT',
  )

/** Returns false for a session in another profile's store, which this host cannot query. */
async function isSessionDeleted({ plugin, store }: FilesContext, referencePath: string): Promise<boolean> {
  const location = await readFile(referencePath, 'utf8')
  if (location.startsWith('{')) {
    const { persistenceId, sessionId } = JSON.parse(location)
    const isInOurStore = persistenceId !== undefined && persistenceId === getPersistenceId(plugin.root)
    return isInOurStore && !(await mayHaveSession(plugin.root, sessionId))
  }
  // The session may have been migrated from its directory into another session store.
  const directory = resolve(store, location)
  return (await isMissing(directory)) && !(await mayHaveSession(plugin.root, basename(directory)))
}

async function isConversationDeleted(files: FilesContext, directory: string): Promise<boolean> {
  const references = listNames(directory)
  for (const reference of references) {
    if (!(await isSessionDeleted(files, join(directory, reference)).catch(() => false))) return false
  }
  return references.length > 0
}

async function eraseDeletedConversations(files: FilesContext): Promise<void> {
  const directory = getConversationsDirectory(files.store)
  const deleted: string[] = []
  for (const conversation of listNames(directory)) {
    if (await isConversationDeleted(files, join(directory, conversation))) deleted.push(conversation)
  }
  if (deleted.length > 0 && isEnabled(files)) await files.worker.notify('eraseConversations', deleted)
}

export function installRetention(files: FilesContext): void {
  const { plugin, store } = files
  // A fork keeps the records that it inherits, even if its parent is deleted.
  plugin.ctx.on('agent/created', async ({ agent: { session } }) => {
    try {
      const conversations = getConversationsDirectory(store)
      if (isSubagent(session) || !existsSync(conversations)) return
      const reference = getSessionReference(plugin.ctx, session)
      if (reference && existsSync(join(conversations, reference.conversation))) addSessionReference(store, reference)
    } catch (error) {
      plugin.warnOnce("a fork's record of files will be erased with its parent's", error)
    }
  })

  const tryEraseConversations = (): Promise<void> =>
    eraseDeletedConversations(files).catch((error) =>
      plugin.warnOnce("a deleted session's copies of files were not erased", error),
    )
  getHost(plugin.ctx).on('workspace/session-deleted', tryEraseConversations)
  plugin.ctx.effect(() => {
    const timer = setInterval(tryEraseConversations, CHECK_INTERVAL_MS).unref()
    return () => clearInterval(timer)
  })
  void tryEraseConversations()
}
