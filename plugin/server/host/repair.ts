/** Repair's assumptions about DSH. If one does not hold, only Repair is disabled. */
import { rm } from 'node:fs/promises'
import { basename, dirname } from 'node:path'
import { MissingApiError, requireMembers } from './evidence.ts'
import { type Imports, importPackage } from './imports.ts'
import type { Context as BaseContext } from './types.ts'

export interface Lease {
  release(): Promise<void>
}

export interface Services {
  connection: BaseContext['connection']
  sessionQuery: {
    /**
     * Loads and projects a session as the page does, without resuming it. Rejects if the log fails the host's
     * validation.
     */
    observeSession(id: string): Promise<Disposable>
  }
  sessionPersistence: {
    /** `[kind, root]` as JSON. Absent on DSH 0.2.1, which has only the JSONL store. */
    persistenceId?: string
    /**
     * Private to the JSONL store, like `acquireLease`. The public `stat` and `open` parse the log, so they can neither
     * locate nor lock one that is damaged.
     */
    findLog(id: string): Promise<{ sourcePath: string; sourceVersion: number } | undefined>
    /** Takes the session's lock without reading its log, or rejects with `SessionAlreadyOwnedError`. */
    acquireLease(id: string, cwd: undefined, directory: string): Promise<Lease>
  }
}

interface StorageDomains {
  get(name: 'session_projcache'): { table(name: 'sessions'): { delete(id: string): Promise<boolean> } } | undefined
}

export const SERVICES: (keyof Services)[] = ['connection', 'sessionQuery', 'sessionPersistence']

export type Context = {
  get(name: 'storageDomain'): StorageDomains | undefined
  inject(names: (keyof Services)[], callback: (ctx: Context) => void): unknown
} & Services &
  BaseContext

export interface StoredLog {
  sessionId: string
  path: string
  formatVersion: number
}

const requireRepairMethods = requireMembers(
  'sessionQuery.observeSession',
  'sessionPersistence.findLog',
  'sessionPersistence.acquireLease',
)

/** Returns why Repair cannot run on this host, or `undefined` if it can. */
export function findIncompatibility(ctx: Context): Error | undefined {
  if (ctx.sessionPersistence.persistenceId?.startsWith('["sqlite"')) {
    return new Error('this DSH stores sessions in SQLite, and only JSONL logs can be repaired')
  }
  const missing = requireRepairMethods({ ctx, agent: undefined })
  return missing ? new MissingApiError(missing) : undefined
}

export async function canLoadSession(ctx: Context, sessionId: string): Promise<boolean> {
  const observation = await ctx.sessionQuery.observeSession(sessionId).catch(() => undefined)
  observation?.[Symbol.dispose]()
  return observation !== undefined
}

export async function findLog(ctx: Context, sessionId: string): Promise<StoredLog | undefined> {
  const found = await ctx.sessionPersistence.findLog(sessionId)
  return found && { sessionId, path: found.sourcePath, formatVersion: found.sourceVersion }
}

/** Acquires the session's write lock. Returns `undefined` if another writer holds it. */
export async function tryLockSession(ctx: Context, { sessionId, path }: StoredLog): Promise<Lease | undefined> {
  try {
    return await ctx.sessionPersistence.acquireLease(sessionId, undefined, dirname(path))
  } catch (error) {
    if ((error as Error).name === 'SessionAlreadyOwnedError') return undefined
    throw error
  }
}

export async function getKnownEventTypes(): Promise<string[]> {
  return [...(await importPackage<{ KNOWN_SESSION_EVENT_TYPES: Set<string> }>('dsh-session')).KNOWN_SESSION_EVENT_TYPES]
}

/** Deletes the host's in-memory record and then its file, which another host may have written since this one started. */
export async function deleteProjectionCache(ctx: Context, { sessionId, path }: StoredLog): Promise<void> {
  await ctx.get('storageDomain')?.get('session_projcache')?.table('sessions').delete(sessionId)
  const { dshHomePath } = await importPackage<Pick<Imports, 'dshHomePath'>>('dsh-home-paths')
  await rm(dshHomePath('storages', 'session_projcache', 'sessions', `${basename(dirname(path))}.json`), { force: true })
}
