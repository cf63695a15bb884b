/** The client of the server's HTTP routes. */

import type {
  ActionErrorData,
  ActionKind,
  Inspection as CoreInspection,
  Later,
  Operation,
  Turn,
} from '../../generated/core.ts'
import type { FilesReply, Inspected } from '../../server/files/replies.ts'

/** An action, as its route and `inspect` both take it. */
export interface ActionRequest {
  action: ActionKind
  turn?: Turn
  later?: Later
  browsing: readonly Turn[]
  /** The edited answer. */
  text?: string
  /** For `undo` and `redo`, the id of the expected operation. */
  operation?: Operation['id']
}

export interface Inspection extends CoreInspection {
  /** Absent if the file restore feature failed to start. */
  files?: Inspected
  /** The names of reminders that stay, and of subagents and jobs that will be stopped. */
  state?: { reminders: string[]; running: string[] }
  /** The ids of the features that are off and that the action would have used. */
  incomplete?: string[]
  /** For `undo` and `redo`, the operation that they would act on. */
  operation?: Operation | null
}

export interface Status {
  hostVersion: string | null
  features: { id: string; enabled: boolean; missing?: string; error?: string }[]
}

export interface ActionReply extends Partial<FilesReply> {
  /** How many messages a question was merged from. */
  merged?: number
  /** False if the action took effect but is not on disk. */
  saved?: boolean
  /** The operation that the action created, undid or redid. */
  operation?: Operation | null
}

export class RouteError extends Error {
  readonly code: ActionErrorData['code']

  constructor({ code, message }: ActionErrorData) {
    super(message)
    this.code = code
  }
}

/** The host sent no response, so the request may or may not have run. */
export class NoReplyError extends Error {}

export function fetchRoute(sessionId: string | undefined, route: string, body: object = {}): Promise<Response> {
  // A relative URL, since the host may be served under a path.
  return fetch(`api/session-retry/${route}`, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ sessionId, ...body }),
  })
}

export async function callRoute<Reply>(sessionId: string | undefined, route: string, body: object): Promise<Reply> {
  const response = await fetchRoute(sessionId, route, body).catch((error: Error) => {
    throw new NoReplyError(error.message)
  })
  const reply = await response.json().catch(() => undefined)
  if (reply?.ok === true) return reply
  if (response.status < 500 && typeof reply?.code === 'string') throw new RouteError(reply)
  if (typeof reply?.message === 'string') throw new Error(reply.message)
  // The body was truncated, or a proxy timed out.
  const unanswered = response.ok || response.status >= 500
  throw new (unanswered ? NoReplyError : Error)(`HTTP ${response.status}`)
}

export function fetchInspection(sessionId: string, request: Partial<ActionRequest>): Promise<Inspection> {
  return callRoute(sessionId, 'inspect', request)
}

export function fetchStatus(): Promise<Status> {
  return callRoute(undefined, 'status', {})
}
