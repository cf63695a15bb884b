/** The host projection that holds the core's fold, and pushes its view to every open page. */
import type { View } from '../../generated/core.ts'
import * as core from '../core.ts'
import { type Context, getEventAt, getRootContext, type Session } from '../host/index.ts'
import { registerProjectionUnit } from '../host/projections.ts'
import type { Plugin } from '../plugin.ts'
import { applyEvent, type BufferedFold, INITIAL_BUFFERED_FOLD } from './buffered-fold.ts'
import { createLiveLog } from './log-source.ts'

const PROJECTION_KEY = 'retake'

function parseState(cached: unknown): BufferedFold {
  const { folded, buffer } = cached as BufferedFold
  const jsonFields = [folded.history.takes, folded.history.failures, folded.progress]
  if (jsonFields.every((text) => typeof text === 'string') && Array.isArray(buffer)) return cached as BufferedFold
  throw new Error('the cached projection state is malformed')
}

/** Set while the projection is registered. */
let readProjectionState: ((session: Session) => BufferedFold | undefined) | undefined

/** A page renders no controls without the view, so the view is `null` while actions or routes are unavailable. */
export async function registerProjection({ ctx, features, warnOnce }: Plugin, isRouted: () => boolean): Promise<void> {
  // The host pushes a view to the pages only if its object identity changes.
  const views = new WeakMap<core.Fold['history'], View>()
  function getView({ folded }: BufferedFold): View | null {
    if (!isRouted() || !features.isEnabled('actions')) return null
    try {
      if (!views.has(folded.history)) views.set(folded.history, core.getView(folded))
    } catch (error) {
      warnOnce("a session's takes can't be shown", error)
    }
    return views.get(folded.history) ?? null
  }

  const readState = await registerProjectionUnit<BufferedFold, View | null>(ctx, {
    key: PROJECTION_KEY,
    // Increment on any change to `BufferedFold`, the core's `Fold` or `View`, the event rules, or the fold's logic.
    stateVersion: 12,
    stateSchema: { parse: parseState },
    init: () => INITIAL_BUFFERED_FOLD,
    apply(state, event) {
      try {
        return applyEvent(state, event)
      } catch (error) {
        warnOnce('an event could not be folded into the history', error)
        return state.buffer.length > 0 ? { ...state, buffer: [] } : state
      }
    },
    wire: { viewSchema: { parse: (view) => view as View }, view: getView, summary: false },
  })
  ctx.effect(() => {
    readProjectionState = readState
    return () => {
      if (readProjectionState === readState) readProjectionState = undefined
    }
  })
}

/** For an action that continues after the plugin is disabled, when the projection is no longer registered. */
function replayLog(session: Session): BufferedFold {
  let state = INITIAL_BUFFERED_FOLD
  for (let seq = 0; seq < session.seq; seq++) {
    const event = getEventAt(session, seq)
    if (event) state = applyEvent(state, event)
  }
  return state
}

export const getBufferedFold = (session: Session): BufferedFold => readProjectionState?.(session) ?? replayLog(session)

export function getCoreSources(ctx: Context, session: Session): core.Sources {
  return [createLiveLog(session, getRootContext(ctx).get('tokenMeter')), getBufferedFold(session).folded.history]
}
