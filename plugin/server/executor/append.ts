/** Appends a plan's events to a live session. */
import { setImmediate } from 'node:timers/promises'
import { type Plan, shiftEvents } from '../core.ts'
import type { Imports } from '../host/imports.ts'
import type { Session } from '../host/index.ts'

/** The host's listeners may need as much time again after each slice. */
const SLICE_MS = 8

type AppendRecord = Imports['appendPluginRecord']

/** The host writes events that are appended with no `await` between them in one batch. */
export function appendAtOnce(appendRecord: AppendRecord, session: Session, plan: Plan): void {
  if (plan[0] && plan[0].seq !== session.seq) {
    throw new Error(`the plan starts at seq ${plan[0].seq}, but the log's next seq is ${session.seq}`)
  }
  for (const { type, data, ignorable, surfaceOp, sourceEventSeqs } of plan) {
    if (ignorable) appendRecord(session, type, data)
    else session.append(type, data, { surfaceOp, sourceEventSeqs })
  }
}

/**
 * Yields to the event loop between `groups`, for a plan that would block the host. The host must be waiting in
 * a hook of an open step, so that the context can't change. Other events, such as a queued message, may be appended.
 */
export async function appendInSlices(appendRecord: AppendRecord, session: Session, groups: Plan[]): Promise<void> {
  const firstSeq = groups[0]?.[0]?.seq ?? 0
  let sliceDeadline = 0
  for (const group of groups) {
    if (performance.now() > sliceDeadline) {
      await setImmediate()
      sliceDeadline = performance.now() + SLICE_MS
    }
    const offset = session.seq - (group[0]?.seq ?? session.seq)
    appendAtOnce(appendRecord, session, offset === 0 ? group : shiftEvents(group, firstSeq, offset))
  }
}
