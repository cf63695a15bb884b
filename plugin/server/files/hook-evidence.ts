/** Turns the feature off if a tool call succeeds without the hooks that record it. */
import { MissingApiError } from '../host/evidence.ts'
import { type CallData, getExpectedHooks } from '../host/files.ts'
import type { Session } from '../host/index.ts'
import type { Plugin } from '../plugin.ts'
import { isCall } from './records.ts'

/** Returns the function with which each hook reports that it has fired. */
export function watchHookEvidence({ ctx, features }: Plugin): (hook: string) => void {
  const firedHooks = new Set<string>()
  const latestCalls = new WeakMap<Session, CallData>()
  let missingHook: string | undefined

  ctx.on('session/event', (session, event) => {
    if (isCall(event)) latestCalls.set(session, event.data)
    if (event.type !== 'tool/result') return
    const [call, { message }]: [CallData | undefined, CallData] = [latestCalls.get(session), event.data]
    if (!call || call.callId !== message?.toolCallId) return
    latestCalls.delete(session)
    if (message?.isError) return
    missingHook ??= getExpectedHooks(call.name ?? '').find((hook) => !firedHooks.has(hook))
    if (missingHook) features.disable('files', new MissingApiError(missingHook))
  })

  return (hook) => {
    firedHooks.add(hook)
    if (hook !== missingHook) return
    missingHook = undefined
    features.enable('files')
  }
}
