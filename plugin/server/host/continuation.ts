/** The host's own Continue button, which 0.2.1 lacks. */
import { readProjection } from './projections.ts'
import type { Agent, Context, Dispose, Session, SessionEvent } from './types.ts'

/** Returns `false` until a session is open, since the check reads a session's projection. */
export function hasHostContinue(ctx: Context, session = ctx.get('agents')?.list?.()[0]?.session): boolean {
  return session !== undefined && readProjection(ctx, session, 'conversationContinuation') !== undefined
}

/**
 * The host offers Continue only if a step's last settlement event is a failed attempt. This therefore appends an empty
 * attempt after the message `keptText`, in the same step. The core excludes it from the attempt count.
 */
export function preserveHostContinue(ctx: Context, session: Session, keptText: SessionEvent): void {
  if (!hasHostContinue(ctx, session)) return
  const { turn, step, retake } = keptText.data
  session.append('assistant/attempt', { turn, step, stream: [], retake }, {})
}

/** Calls `listener` when the button has started `turn`, before its `agent/pre-step`. It sends an empty message. */
export function listenForHostContinue(ctx: Context, listener: (agent: Agent, turn: number) => void): Dispose {
  return ctx.on('agent/inbox/claimed', ({ agent, message, turn }) => {
    if (message.source.kind === 'retry') listener(agent, turn)
  })
}
