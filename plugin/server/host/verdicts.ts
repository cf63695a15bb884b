/** The hook through which plugins decide whether an attempt is retried. */
import type { Context, Dispose, Failure, SessionEvent, StepPayload, Verdict } from './types.ts'

/** `failure` is absent if the attempt did not fail, which 0.2.1 never reports. */
export type AttemptResult = StepPayload & { failure: Failure | undefined }

export type VerdictListener = (
  attempt: AttemptResult,
  next: () => Promise<Verdict | undefined>,
) => Promise<Verdict | undefined>

/** `listener` is outermost until another is prepended. Each host dispatches one of the two hooks. */
export function listenForVerdict(ctx: Context, listener: VerdictListener): Dispose {
  const disposers = [
    ctx.on('agent/request-finish', (payload, next) => listener({ ...payload, failure: payload.reason.failure }, next), {
      prepend: true,
    }),
    ctx.on('agent/request-error', listener, { prepend: true }),
  ]
  return () => {
    for (const dispose of disposers) dispose()
  }
}

/**
 * Whether a Stop or an exception interrupted an `assistant/attempt`. The host then closes the step without requesting a
 * verdict.
 */
export const wasInterruptedBeforeFinish = ({ data }: SessionEvent): boolean =>
  !data.stream?.some(({ chunk }) => chunk?.type === 'finish')
