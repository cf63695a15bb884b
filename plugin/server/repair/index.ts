/** The routes for a session that the host can't load: `repair`, and `readable` to export an unrepairable one. */

import { createErrorResponse, createPostRoute } from '../api/routes.ts'
import { ActionError } from '../core.ts'
import { requireMembers } from '../host/evidence.ts'
import { type Context, findIncompatibility, SERVICES } from '../host/repair.ts'
import type { Plugin } from '../plugin.ts'
import { UnrepairableLogError } from './errors.ts'
import type { Job } from './job.ts'
import { runSessionJob } from './session.ts'

interface Body {
  sessionId: string
  write: boolean
}

const TASKS: Record<string, (body: Body) => Job['task']> = {
  repair: ({ write }) => (write ? 'write' : 'plan'),
  readable: () => 'readable',
}

async function readBody(request: Request): Promise<Body> {
  const body: unknown = await request.json().catch(() => undefined)
  if (typeof body !== 'object' || body === null) throw new ActionError('bad-request', 'The body must be a JSON object.')
  const { sessionId, write = false } = body as Partial<Record<keyof Body, unknown>>
  if (typeof sessionId !== 'string' || !sessionId) throw new ActionError('bad-request', 'sessionId must be a string.')
  if (typeof write !== 'boolean') throw new ActionError('bad-request', 'write must be true or false.')
  return { sessionId, write }
}

/**
 * If `incompatibility` is set, both routes return it as an error, so that the page can show why Repair is unavailable.
 */
function registerRoutes(ctx: Context, incompatibility: Error | undefined): void {
  const disposal = new AbortController()
  ctx.effect(() => () => disposal.abort())
  // Jobs are serialized: each may hold a long log in memory, and a repeated request must see the previous job's result.
  let queue: Promise<unknown> = Promise.resolve()

  async function handleRequest(request: Request, getTask: (body: Body) => Job['task']): Promise<Response> {
    try {
      const body = await readBody(request)
      if (incompatibility) throw new ActionError('unsupported', `Repair is off: ${incompatibility.message}.`)
      const job = queue.then(() => runSessionJob(ctx, body.sessionId, getTask(body), disposal.signal))
      queue = job.catch(() => {})
      const outcome = await job
      if ('refusal' in outcome) throw new UnrepairableLogError(outcome.refusal)
      if ('failure' in outcome) throw new Error(outcome.failure)
      return Response.json({ ok: true, ...outcome })
    } catch (error) {
      return createErrorResponse(error, error instanceof UnrepairableLogError ? { problem: error.problem } : {})
    }
  }

  for (const [route, getTask] of Object.entries(TASKS)) {
    ctx.connection.fetch.register(createPostRoute(route, (request) => handleRequest(request, getTask)))
  }
}

export function installRepair(plugin: Plugin): void {
  const root = plugin.ctx as Context
  plugin.features.setRequirement('repair', requireMembers(...SERVICES))
  root.inject(SERVICES, (ctx) => {
    try {
      const incompatibility = findIncompatibility(ctx)
      registerRoutes(ctx, incompatibility)
      if (incompatibility) throw incompatibility
      plugin.features.enable('repair')
    } catch (error) {
      plugin.features.disable('repair', error)
      plugin.warnOnce('repair is off', error)
    }
  })
}
