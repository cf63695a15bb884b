/** Detects the last point at which a failing step is still open, and appends its kept text there. */
import * as core from '../core.ts'
import { preserveHostContinue } from '../host/continuation.ts'
import { type Dispose, runAfterEndFrame, type Session, type SessionEvent, type StepPayload } from '../host/index.ts'
import { listenForVerdict, type VerdictListener, wasInterruptedBeforeFinish } from '../host/verdicts.ts'
import type { Plugin } from '../plugin.ts'
import { getCoreSources } from '../projection/index.ts'
import { createLiveLog } from '../projection/log-source.ts'

/** The callbacks that the stream tap must invoke for each attempt. */
interface AttemptCallbacks {
  onAttemptStart(at: StepPayload): void
  /** An exception was thrown before the attempt's stream started. */
  onStartFailure(session: Session): void
}

/** The latest attempt of an open step. */
interface Attempt {
  /** Absent if the attempt began before the plugin was enabled. */
  signal?: AbortSignal
  stopListening?: Dispose
  /** Whether the host has requested a verdict on this attempt. */
  isVerdictRequested?: boolean
  /** Whether a verdict listener threw for an attempt that had not failed. */
  hasVerdictError?: boolean
}

export function watchEndings(plugin: Plugin): AttemptCallbacks {
  const { ctx, features } = plugin
  const attempts = new WeakMap<Session, Attempt>()
  /** Maps each session between a retry verdict and the retry's stream to the disposer of its abort listener. */
  const pendingRetries = new WeakMap<Session, Dispose>()

  function clearPendingRetry(session: Session): void {
    pendingRetries.get(session)?.()
    pendingRetries.delete(session)
  }

  const isEnabled = (session: Session): boolean => features.isEnabled('keptText', ctx.get('agents')?.get?.(session.id))

  /** Call only if the step is known to be ending: text that is kept before a retry stays in the context permanently. */
  function appendKeptText(session: Session, { isFailure = false } = {}): void {
    clearPendingRetry(session)
    try {
      const plan = core.planKeptText(createLiveLog(session))
      plugin.appendPlan(session, plan)
      const keptText = plan.find(({ type }) => type === 'assistant/message')
      if (keptText && isFailure && features.isEnabled('hostContinue')) preserveHostContinue(ctx, session, keptText)
    } catch (error) {
      plugin.warnOnce('the text of a failed answer was not kept', error)
    }
  }

  /** Evicts kept text if it can have caused the latest attempt's failure. Returns a retry verdict if it did. */
  function evictKeptText(session: Session, willRetry: boolean): { kind: 'retry' } | undefined {
    try {
      const plan = core.evictKeptText(getCoreSources(ctx, session), willRetry)
      plugin.appendPlan(session, plan)
      return plan.length > 0 ? { kind: 'retry' } : undefined
    } catch (error) {
      plugin.warnOnce('kept text was not evicted from a request that failed', error)
      return undefined
    }
  }

  function watchPendingRetry(session: Session, signal: AbortSignal): void {
    // The Stop may originate in a listener, where the host forbids appending.
    const handleAbort = (): void => queueMicrotask(() => appendKeptText(session))
    const addAbortListener = (): Dispose => {
      signal.addEventListener('abort', handleAbort)
      return () => signal.removeEventListener('abort', handleAbort)
    }
    try {
      pendingRetries.set(session, ctx.effect(addAbortListener))
    } catch {
      // The plugin was disabled during the wait.
    }
  }

  /**
   * Registers the listener again on each call, so that it is outermost and receives the verdict of every retry plugin.
   */
  function registerVerdictListener(session: Session, attempt: Attempt): void {
    const listener: VerdictListener = async (result, next) => {
      if (result.agent.session !== session) return next()
      const { failure, signal } = result
      attempt.stopListening?.()
      attempt.isVerdictRequested = true
      let willRetry = false
      try {
        const hostVerdict = await next()
        const evictionVerdict =
          failure && !signal.aborted ? evictKeptText(session, hostVerdict?.kind === 'retry') : undefined
        const verdict = hostVerdict ?? evictionVerdict
        willRetry = verdict?.kind === 'retry' && !signal.aborted
        return verdict
      } catch (error) {
        attempt.hasVerdictError = !failure
        throw error
      } finally {
        if (willRetry) watchPendingRetry(session, signal)
        else if (failure) appendKeptText(session, { isFailure: !signal.aborted })
      }
    }
    attempt.stopListening?.()
    attempt.stopListening = listenForVerdict(ctx, listener)
  }

  /**
   * Without a verdict, text is kept only on evidence that the step is ending: an interrupted stream, a Stop or an
   * exception.
   */
  function handleAttemptEvent(session: Session, event: SessionEvent): void {
    const attempt = attempts.get(session) ?? {}
    attempts.delete(session)
    if (!attempt.isVerdictRequested) registerVerdictListener(session, attempt)
    runAfterEndFrame(() => {
      attempt.stopListening?.()
      const wasInterrupted =
        !attempt.isVerdictRequested && (wasInterruptedBeforeFinish(event) || attempt.signal?.aborted)
      if (wasInterrupted || attempt.hasVerdictError) appendKeptText(session)
    })
  }

  function clearAttempt(session: Session): void {
    attempts.get(session)?.stopListening?.()
    attempts.delete(session)
  }

  ctx.on('session/event', (session, event) => {
    const { type, data } = event
    if (type === 'step/end') clearAttempt(session)
    const isInterrupted = type === 'assistant/message' && data.interrupted
    if (!(isInterrupted || type === 'assistant/attempt') || data.retake || !isEnabled(session)) return
    if (isInterrupted) runAfterEndFrame(() => appendKeptText(session))
    else handleAttemptEvent(session, event)
  })

  function onAttemptStart({ agent: { session }, signal }: StepPayload): void {
    clearPendingRetry(session)
    clearAttempt(session)
    if (!isEnabled(session)) return
    // A plugin may discard a successful attempt. That verdict precedes the attempt's event.
    const attempt = { signal }
    attempts.set(session, attempt)
    registerVerdictListener(session, attempt)
  }

  return {
    onAttemptStart,
    onStartFailure: (session) => void (pendingRetries.has(session) && appendKeptText(session)),
  }
}
