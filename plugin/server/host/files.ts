/** What the files feature assumes of DSH. */
import { type Requirement, requireAll, requireHooks, requireIfPresent, requireMembers } from './evidence.ts'
import { importPackage } from './imports.ts'
import { type Agent, type Context, getFeatureContext, type Session, type SessionEvent } from './index.ts'
import { patchMethod } from './patch.ts'

/** A fork also has a parent session, but only a subagent has this `origin`. */
export const isSubagent = (session: Session): boolean => session.header.origin === 'subagent'

/** The same object is given to every hook of one call. */
export interface Execution {
  name: string
  arguments: unknown
  callId: string
  /** Set on a call that `run_code` made, together with the id of the model's own call. */
  parent?: unknown
  rootCallId?: string
  /** Set if the call runs on another machine. DSH 0.2.1 has no such calls. */
  host?: unknown
  agent?: Agent
  signal: AbortSignal
}

export interface ToolResult {
  isError?: boolean
  value?: { kind?: unknown } | null
}

/** Whether a shell's command is still running after its call. */
export const isInBackground = (result: ToolResult | undefined): boolean =>
  result?.value?.kind === 'background' || result?.value?.kind === 'promoted'

export const isApproved = (outcome: unknown): boolean => String(outcome).startsWith('allowed')

/** The arguments that describe a call best, in order. `code` is that of `run_code`. */
export const DESCRIPTIVE_ARGUMENTS = ['command', 'file_path', 'path', 'description', 'code']

/** The data of `tool/call` and `tool/result`. */
export interface CallData {
  step?: number
  callId?: string
  name?: string
  /** As JSON. */
  arguments?: string
  retakeCopy?: unknown
  message?: { id: string; toolCallId?: string; isError?: boolean }
}

/** A call, a result, or the record of a call that `run_code` made. */
export const isToolEvent = ({ type }: SessionEvent): boolean => type.startsWith('tool/')

type Waterfall<Arguments extends unknown[], Result> = (
  ...all: [...Arguments, next: () => Promise<Result>]
) => Promise<Result>

/** Each runs directly before a file tool writes. DSH 0.2.1 has no `fs/delete-intent`, and no tool that needs it. */
export const INTENT_HOOKS = ['fs/write-intent', 'fs/edit-intent', 'fs/delete-intent'] as const

/** The hooks that a successful call of `tool` must have fired. */
export const getExpectedHooks = (tool: string): string[] =>
  tool === 'write' || tool === 'edit' ? ['tools/execute', `fs/${tool}-intent`] : ['tools/execute']

type IntentEvents = Record<
  (typeof INTENT_HOOKS)[number],
  Waterfall<[target: unknown, call: Execution | undefined], unknown>
>

interface Events extends IntentEvents {
  /** Dispatched after the user has approved the call. */
  'tools/execute': Waterfall<[call: Execution], ToolResult>
  /** A shell tool dispatches this during its call, before it runs a command outside the sandbox. */
  'approval/request': Waterfall<[request: { agent?: Agent; callId?: string }], unknown>
  'agent/turn-stopping': (payload: { agent: Agent; signal: AbortSignal }) => Promise<unknown>
  /** DSH 0.2.1 cannot delete a session. */
  'workspace/session-deleted': (request: { sessionIds: readonly string[] }) => Promise<void>
}

interface Services {
  fs: {
    /** The real path, with every link resolved. */
    processPath(target: unknown): string
    /** Returns undefined or a different path if tools operate on another machine's files. */
    processPathFromHostPath?(path: string): string | undefined
  }
  workingDirectory: { get(session: Session): string; host?(session: Session): unknown }
  sandboxPolicy: { resolve?(request: { session: Session }): { additionalWritableRoots?: readonly string[] } }
  workspaceRegistry: { environments?: { get(id: string): { resources: readonly { path: string }[] } | undefined } }
  agents: { get(sessionId: string): Agent | undefined }
  sessionPersistence: {
    open(id: string, access: 'read'): ReturnType<Context['sessionPersistence']['open']>
    stat(id: string): Promise<object | undefined>
    /** The JSONL store only. */
    locate?(header: object): { path?: string }
    /** The id of the session store. DSH 0.2.1 has none. */
    persistenceId?: string
  }
}

export const getHost = getFeatureContext<Services, Events>

/** An agent's preset may give it a file system of its own. */
export const getFileSystem = (ctx: Context, agent: Agent): Services['fs'] | undefined =>
  getHost((agent as { ctx?: Context }).ctx ?? ctx).get('fs')

/** `tools/execute` and the intent hooks are dispatched from code that cannot be inspected, so their evidence is that they fire. */
export const FILES_REQUIREMENT: Requirement = requireAll(
  requireMembers('agents.get', 'sessions.flush', 'sessionPersistence.open', 'sessionPersistence.stat'),
  requireMembers('session.eventAt'),
  requireHooks('agent', 'agent/turn-stopping'),
  requireIfPresent('fs', requireMembers('fs.processPath', 'fs.processPathFromHostPath')),
  requireIfPresent('workingDirectory', requireMembers('workingDirectory.get')),
  requireIfPresent('approval', requireHooks('approval', 'approval/request')),
)

/** The session's current workspace root, which changes when it enters a worktree. */
export const getWorkingDirectory = (ctx: Context, session: Session): string =>
  getHost(ctx).get('workingDirectory')?.get(session) ?? session.header.cwd ?? process.cwd()

export const isOnOtherMachine = (ctx: Context, session: Session): boolean =>
  getHost(ctx).get('workingDirectory')?.host?.(session) !== undefined

/** The additional directories of the session's environment. `iterateNewestFirst` iterates the session's events. */
export function getEnvironmentDirectories(
  ctx: Context,
  session: Session,
  iterateNewestFirst: () => IteratorObject<SessionEvent>,
): string[] {
  const host = getHost(ctx)
  const environments = host.get('workspaceRegistry')?.environments
  // The host lists each of them as a writable root, so skip the log search if there is none.
  if (!environments || !host.get('sandboxPolicy')?.resolve?.({ session }).additionalWritableRoots?.length) return []
  const id = iterateNewestFirst().find(({ type }) => type === 'environment/change')?.data.id
  return (id ? (environments.get(id)?.resources ?? []) : []).slice(1).map(({ path }) => path)
}

/** Where a session is stored: the path of its log, or else the name of the store. */
export function locateSession(ctx: Context, session: Session): { log?: string; persistenceId?: string } {
  const persistence = getHost(ctx).get('sessionPersistence')
  const log = persistence?.locate?.(session.header).path
  return log === undefined ? { persistenceId: persistence?.persistenceId } : { log }
}

export const getPersistenceId = (ctx: Context): string | undefined =>
  getHost(ctx).get('sessionPersistence')?.persistenceId

/** Returns false only if both the agents and the session store report no session with `sessionId`. */
export async function mayHaveSession(ctx: Context, sessionId: string): Promise<boolean> {
  try {
    const [agents, persistence] = [getHost(ctx).get('agents'), getHost(ctx).get('sessionPersistence')]
    return !persistence || agents?.get(sessionId) !== undefined || (await persistence.stat(sessionId)) !== undefined
  } catch {
    return true
  }
}

/** Returns undefined if the session does not exist. */
export async function readStoredEvents(ctx: Context, sessionId: string): Promise<readonly SessionEvent[] | undefined> {
  const opening = getHost(ctx).get('sessionPersistence')?.open(sessionId, 'read')
  const stored = await opening?.catch((error: Error) => {
    if (error.name !== 'SessionPersistenceNotFoundError') throw error
  })
  try {
    return (await stored?.read())?.events
  } finally {
    await stored?.close()
  }
}

interface EventListener {
  ctx: { fiber?: { name?: string } }
  callback(session: Session, event: SessionEvent): void
}

/**
 * The host's "Edited files" card compares with a git snapshot that it takes at `turn/start`, which precedes our
 * restore. On DSH 0.2.1 that snapshot also runs the repository's hooks and filters. The host has no API for this, so
 * the session's next `turn/start` is withheld from that one listener. The returned function ends this, and delivers
 * the event if `shouldDeliver`.
 */
export function deferEditedFilesSnapshot(root: Context, session: Session): (shouldDeliver: boolean) => void {
  const { events } = root as { events?: { _hooks?: Record<string, EventListener[] | undefined> } }
  const listener = events?._hooks?.['session/event']?.find(({ ctx }) => ctx.fiber?.name === 'workspace-changes')
  if (!listener) return () => {}
  let turnStart: SessionEvent | undefined
  const removePatch = patchMethod(listener, 'callback', (original, source, event) => {
    if (!turnStart && source === session && event.type === 'turn/start') turnStart = event
    else original(source, event)
  })
  return (shouldDeliver) => {
    removePatch()
    if (shouldDeliver && turnStart) listener.callback(session, turnStart)
  }
}

interface Field {
  default(value: boolean): Field
  description(text: string): Field
  /** Marks the field as editable in the page, with immediate effect. */
  volatile(): Field
}

export interface Schemastery {
  object(fields: Record<string, Field>): unknown
  boolean(): Field
}

export async function importSchemastery(): Promise<Schemastery> {
  return (await importPackage<{ default: Schemastery }>('schemastery')).default
}

export interface Settings {
  recordFiles?: boolean | { get(): boolean }
}
