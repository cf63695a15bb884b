/** Evidence of `fs/observed`, the hook by which the host marks a file as read. */
import { MissingApiError } from './evidence.ts'
import type { Features } from './features.ts'
import type { CallData } from './files.ts'
import { getStateContext } from './state.ts'
import type { Context, Session } from './types.ts'

/** Disables `readMarks` when a `read` tool call succeeds without `fs/observed`, and enables it when that hook fires. */
export function checkReadsAreObserved(ctx: Context, features: Features): void {
  const unobservedCallIds = new WeakMap<Session, string | undefined>()
  let hasFired = false
  getStateContext(ctx).on('fs/observed', () => {
    hasFired = true
    features.enable('readMarks')
  })
  ctx.on('session/event', (session, event) => {
    if (hasFired) return
    const { name, callId, retakeCopy, message } = event.data as CallData
    if (event.type === 'tool/call' && name === 'read' && !retakeCopy) unobservedCallIds.set(session, callId)
    const isResult = event.type === 'tool/result' && message?.toolCallId === unobservedCallIds.get(session)
    if (isResult && !message?.isError) features.disable('readMarks', new MissingApiError('fs/observed'))
  })
}
