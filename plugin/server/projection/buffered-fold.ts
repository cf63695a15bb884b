/** Buffers a session's events for the core's fold. Few calls into wasm keep the replay of a long log fast. */
import { type FoldRole, getFoldRole } from '../../generated/event-rules.ts'
import * as core from '../core.ts'
import type { SessionEvent } from '../host/index.ts'
import { type EventSummary, summarizeEvent, toJsonLines } from './event-summary.ts'

interface BufferedEvent {
  role: FoldRole
  summary: EventSummary
}

export interface BufferedFold {
  folded: core.Fold
  /** Events that the core has not folded yet. */
  buffer: BufferedEvent[]
}

export const INITIAL_BUFFERED_FOLD: BufferedFold = { folded: core.INITIAL_FOLD, buffer: [] }

/** `FoldRole` defines a plain turn. */
function isPlainTurn(events: BufferedEvent[]): boolean {
  const hasRole = (role: FoldRole): boolean => events.some((event) => event.role === role)
  const listJobs = (role: FoldRole): Set<string> =>
    new Set(events.filter((event) => event.role === role).map(({ summary }) => JSON.stringify(summary.data)))
  if (!hasRole('turn-start') || !hasRole('question') || hasRole('significant')) return false
  return !hasRole('job-start') || listJobs('job-start').isSubsetOf(listJobs('job-end'))
}

/** tests/host/trimming.test.ts checks that the result equals a fold of the whole events. */
export function applyEvent(state: BufferedFold, event: SessionEvent): BufferedFold {
  const role = getFoldRole(event)
  if (!role) return state
  const { folded, buffer } = state
  if (role === 'complete' && isPlainTurn(buffer)) {
    return { folded, buffer: buffer.filter(({ role }) => role === 'retained').slice(-1) }
  }
  const summary = summarizeEvent(event)
  const extendedBuffer = summary ? buffer.concat({ role, summary }) : buffer
  if (role !== 'complete' && role !== 'flush') return { folded, buffer: extendedBuffer }
  return { folded: core.foldEvents(folded, toJsonLines(extendedBuffer.map(({ summary }) => summary))), buffer: [] }
}
