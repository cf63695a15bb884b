/** Performs one action: inspects it, asks for confirmation if needed, sends it, and determines its result. */

import type { Later, Turn } from '../../generated/core.ts'
import {
  type ActionReply,
  type ActionRequest,
  callRoute,
  fetchInspection,
  type Inspection,
  NoReplyError,
  RouteError,
} from '../api/index.ts'
import { sleep } from '../host/sleep.ts'
import type { ActionPreview, Decision, Intent, Overlays } from './overlays.ts'

export interface ActionSpec extends ActionRequest {
  intent: Intent
  /** Whether the dialog offers the other value of `later`. */
  canChooseLater?: boolean
  isReversal?: boolean
  /** Computes `ActionPreview.description`. */
  describeAction?(inspection: Inspection): Promise<string | undefined>
  /** The rest of the request's body. */
  fields?: object
  /** Runs after confirmation. The function that it returns is called if the action then fails. */
  prepare?(): Promise<(() => unknown) | undefined>
}

export interface ActionResult {
  decision: Decision
  reply: ActionReply
}

export interface ActionContext {
  sessionId: string
  overlays: Overlays
  /** Shows a progress indicator while `request` is pending. */
  trackProgress<Value>(request: Promise<Value>): Promise<Value>
  onSend(decision: Decision): void
}

/** The host is unreachable, so it is unknown whether the action ran. */
export class UnknownOutcomeError extends Error {}

const MAX_REVISION_CHECKS = 4
const CHECK_INTERVAL_MS = 700

/** The server rejects an action unless the session is at `revision`, so a different revision means that it ran. */
async function didRevisionChange(sessionId: string, revision: Turn): Promise<boolean> {
  let isReachable = false
  for (let check = 0; check < MAX_REVISION_CHECKS; check++) {
    await sleep(CHECK_INTERVAL_MS)
    // Only `revision` is read, so the value of `turn` is irrelevant.
    const inspection = await fetchInspection(sessionId, { turn: 1 }).catch(() => undefined)
    if (inspection && inspection.revision !== revision) return true
    isReachable = inspection !== undefined
  }
  if (!isReachable) throw new UnknownOutcomeError()
  return false
}

async function sendAction(context: ActionContext, spec: ActionSpec, decision: Decision): Promise<ActionReply> {
  const { action, turn, browsing, text } = spec
  const { revision } = decision.inspection
  const operation = decision.inspection.operation?.id
  const later = spec.later && decision.later
  const body = {
    turn,
    browsing,
    text,
    later,
    revision,
    operation,
    files: 'restore',
    ...spec.fields,
    ...decision.fields,
  }
  const rollBack = await spec.prepare?.()
  context.onSend(decision)
  try {
    return await callRoute(context.sessionId, action, body)
  } catch (error) {
    if (error instanceof NoReplyError && (await didRevisionChange(context.sessionId, revision))) return {}
    await rollBack?.()
    throw error
  }
}

/** Resolves to `undefined` if the user cancels. */
export async function performAction(context: ActionContext, spec: ActionSpec): Promise<ActionResult | undefined> {
  const { intent, action, turn, browsing, text, operation, isReversal } = spec
  const inspectWithLater = async (later: Later): Promise<ActionPreview> => {
    const request = { action, turn, browsing, text, operation, later: spec.later && later }
    const inspection = await fetchInspection(context.sessionId, request)
    return { later, inspection, description: await spec.describeAction?.(inspection) }
  }
  const loadPreview = spec.canChooseLater ? inspectWithLater : undefined
  let later = spec.later ?? 'keep'
  for (let isRetry = false; ; isRetry = true) {
    const preview = await context.trackProgress(inspectWithLater(later))
    const decision = await context.overlays.confirmAction({ intent, preview, loadPreview, isRetry, isReversal })
    if (!decision) return undefined
    try {
      return { decision, reply: await context.trackProgress(sendAction(context, spec, decision)) }
    } catch (error) {
      // A retry of `undo` or `redo` would act on a different operation.
      if (!(error instanceof RouteError && error.code === 'changed') || action === 'undo' || action === 'redo')
        throw error
      later = decision.later
    }
  }
}
