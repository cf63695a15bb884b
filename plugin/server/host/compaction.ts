/** Defers the host's compaction. It has no API for that, so this patches `tokenMeter.measure`. */
import { patchMethod } from './patch.ts'
import type { Context, Dispose, Events, Session } from './types.ts'

/**
 * The host compacts before a step opens, while the take to be removed is still in the context: it would request a
 * summary of that take, and write a pruned copy of each large result. Until the returned disposer runs, the meter
 * therefore reports 0 tokens for `session`, and any summary request throws. The host compacts at the next step, or on a
 * context overflow.
 */
export function deferCompaction(root: Context, session: Session): Dispose {
  const rejectSummary: Events['llm/stream'] = (options, next) => {
    if (options.sessionId !== session.id || options.purpose !== 'compaction') return next()
    throw new Error('dsh-retake: compaction is deferred until the replaced answer is removed from the context')
  }
  const stopRejecting = root.on('llm/stream', rejectSummary, { prepend: true })
  const meter = root.get('tokenMeter')
  if (meter && deferredSessions.size === 0) {
    unpatchMeter = patchMethod(meter, 'measure', (measure, measured, ...rest) => {
      const measurement = measure(measured, ...rest)
      return deferredSessions.has(measured) ? { ...measurement, totalTokens: 0 } : measurement
    })
  }
  deferredSessions.add(session)
  return () => {
    stopRejecting()
    deferredSessions.delete(session)
    if (deferredSessions.size === 0) unpatchMeter?.()
  }
}

/** All deferred sessions share one patch, because patches that are disposed out of order would remain on the meter. */
const deferredSessions = new Set<Session>()
let unpatchMeter: Dispose | undefined
