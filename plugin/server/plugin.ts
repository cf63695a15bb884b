/** The state that all modules of the server share. */
import type { Request } from '../generated/core.ts'
import { ActionError, type Plan } from './core.ts'
import { getErrorMessage } from './errors.ts'
import { appendAtOnce, appendInSlices } from './executor/append.ts'
import type { Participant, RequestFields } from './executor/participant.ts'
import { describeReason, type FeatureId, type Features } from './host/features.ts'
import type { Imports } from './host/imports.ts'
import { type Agent, type Context, getRootContext, type Session } from './host/index.ts'

/**
 * Returns the reply's fields, or a whole `Response`. `body` is the raw request, for fields that the core does not read.
 */
export type RouteHandler = (agent: Agent, request: Request, body: RequestFields) => object | Promise<object>

/** Is notified of tool calls while the model streams them. It must not throw. */
export interface ToolListener {
  onToolNamed(agent: Agent, tool: string): void
  /** The model's stream has ended. The host has not yet stored the message or started its calls. */
  onStreamFinished(agent: Agent): void
}

export interface Plugin {
  ctx: Context
  /** Listeners that are registered through this context stay after the plugin is unloaded. */
  root: Context
  features: Features
  journalDirectory: string
  /** Returns a path under `$DSH_HOME/retake`. */
  getHomePath(...segments: string[]): string
  participants: Participant[]
  toolListeners: ToolListener[]
  /** Keyed by the last segment of the route's path. */
  routes: ReadonlyMap<string, RouteHandler>
  addRoute(name: string, handler: RouteHandler): void
  /** Appends a whole plan in one batch. */
  appendPlan(session: Session, plan: Plan): void
  appendInSlices(session: Session, groups: Plan[]): Promise<void>
  warnOnce(summary: string, cause: unknown): void
}

/** The host's logger only writes to its diagnostics buffer, so this also writes to stderr. */
export function logWarning(ctx: Context, summary: string, cause: unknown): void {
  const message = `dsh-retake: ${summary}: ${getErrorMessage(cause)}`
  ctx.logger.warn('%s', message)
  process.stderr.write(`${message}\n`)
}

/** Throws `ActionError`, naming the cause, if the feature is off. */
export function requireFeature({ features }: Plugin, id: FeatureId, agent?: Agent): void {
  const reason = features.getDisabledReason(id, agent)
  if (reason) throw new ActionError('unsupported', `This is off: ${describeReason(reason)}.`)
}

export function createPlugin(ctx: Context, features: Features, { appendPluginRecord, dshHomePath }: Imports): Plugin {
  const warned = new Set<string>()
  const routes = new Map<string, RouteHandler>()
  return {
    routes,
    addRoute: (name, handler) => void routes.set(name, handler),
    ctx,
    root: getRootContext(ctx),
    features,
    journalDirectory: dshHomePath('retake', 'journal'),
    getHomePath: (...segments) => dshHomePath('retake', ...segments),
    participants: [],
    toolListeners: [],
    appendPlan: (session, plan) => appendAtOnce(appendPluginRecord, session, plan),
    appendInSlices: (session, groups) => appendInSlices(appendPluginRecord, session, groups),
    warnOnce(summary, cause) {
      if (!warned.has(summary)) logWarning(ctx, summary, cause)
      warned.add(summary)
    },
  }
}
