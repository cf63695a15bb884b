/** The HTTP API. The host authenticates each request before it reaches a handler. */
import type { ErrorCode } from '../../generated/core.ts'
import * as core from '../core.ts'
import { getErrorMessage } from '../errors.ts'
import type { Features } from '../host/features.ts'
import { getHostVersion } from '../host/imports.ts'
import type { Context, Dispose, FetchRoute } from '../host/index.ts'
import { resumeSession } from '../host/sessions.ts'
import type { Plugin, RouteHandler } from '../plugin.ts'

/** Several times the largest question that fits a model's context. */
const MAX_BODY_BYTES = 16 * 1024 * 1024

const HTTP_STATUSES: Record<ErrorCode, number> = {
  'bad-request': 400,
  'not-found': 404,
  busy: 409,
  changed: 409,
  compacted: 409,
  'no-images': 422,
  'no-question': 422,
  'nothing-to-do': 409,
  unsupported: 422,
}

export const createPostRoute = (name: string, fetch: FetchRoute['fetch']): FetchRoute => ({
  path: `/api/session-retry/${name}`,
  methods: ['POST'],
  requestBody: 'buffered',
  fetch,
})

/** An `ActionError` gets the status of its code, and any other error gets 500. */
export function createErrorResponse(error: unknown, fields?: object): Response {
  const [code, status] =
    error instanceof core.ActionError ? [error.code, HTTP_STATUSES[error.code]] : ['unsupported', 500]
  return Response.json({ ok: false, code, message: getErrorMessage(error), ...fields }, { status })
}

async function readBody(request: Request): Promise<string> {
  const bytes = await request.arrayBuffer()
  if (bytes.byteLength > MAX_BODY_BYTES) throw new core.ActionError('bad-request', 'The body is larger than 16 MiB.')
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes)
  } catch {
    throw new core.ActionError('bad-request', 'The body is not UTF-8.')
  }
}

async function handleRequest(ctx: Context, route: string, handler: RouteHandler, request: Request): Promise<Response> {
  try {
    const body = await readBody(request)
    const parsed = core.parseRequest(route, body)
    const reply = await handler(await resumeSession(ctx, parsed.sessionId), parsed, JSON.parse(body))
    return reply instanceof Response ? reply : Response.json({ ok: true, ...reply })
  } catch (error) {
    return createErrorResponse(error)
  }
}

/** Registers every route or, if another plugin has one of them, throws and registers none. */
export function registerRoutes(plugin: Plugin, ctx: Context): void {
  const registered: Dispose[] = []
  for (const [route, handler] of plugin.routes) {
    try {
      registered.push(
        ctx.connection.fetch.register(createPostRoute(route, (request) => handleRequest(ctx, route, handler, request))),
      )
    } catch (error) {
      for (const unregister of registered) unregister()
      throw new Error(`${getErrorMessage(error)}. If dsh-session-retry is installed, remove it`)
    }
  }
}

/**
 * Reports the host's version and each feature's status. It needs no session, and is registered even if every feature is
 * off.
 */
export function registerStatusRoute(ctx: Context, features: Features): void {
  const getStatus = async (): Promise<Response> =>
    Response.json({ ok: true, hostVersion: await getHostVersion(), features: features.listStatuses() })
  ctx.connection.fetch?.register?.(createPostRoute('status', getStatus))
}
