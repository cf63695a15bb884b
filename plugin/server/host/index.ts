/**
 * This directory holds every server-side assumption about DSH: its types, each difference between versions, each
 * patched method, and each feature's requirements. docs/development.md describes how to qualify a new release.
 */
import type { Context, FeatureContext, Session, SessionEvent, StreamOptions } from './types.ts'

export type * from './types.ts'

/**
 * An `end` frame directly follows an attempt's settlement event. Called from a listener for that event, this runs
 * `callback` after all listeners have received the frame and before the step closes. A page drops a message that precedes
 * the frame.
 */
export const runAfterEndFrame = (callback: () => void): void => queueMicrotask(callback)

/** Whether a model call is the request of a step of `session`, as opposed to a title or compaction request. */
export const isStepRequest = (session: Session, { sessionId, purpose }: StreamOptions): boolean =>
  sessionId === session.id && !purpose

export const getEventAt = (session: Session, seq: number): SessionEvent | undefined => session.eventAt(seq)

/** Returns `ctx`, typed with the services and events that one feature declares. */
export const getFeatureContext = <Services, Events>(ctx: Context): FeatureContext<Services, Events> =>
  ctx as unknown as FeatureContext<Services, Events>

const ROOT = Symbol.for('cordis.root')

/**
 * Registrations on the root context survive the plugin's disposal. On 0.2.1 it is `ctx.root`, which throws on later
 * hosts.
 */
export const getRootContext = (ctx: Context): Context => Reflect.get(ctx, ROOT) ?? Reflect.get(ctx, 'root')
