/** Reduces an event to the fields that the core reads, which limits what is serialized into wasm. */
import { selectSummaryFields } from '../../generated/event-rules.ts'
import type { SessionEvent } from '../host/index.ts'

/** Plain JSON with no `undefined` field: the host caches summaries as part of our projection's state. */
export type EventSummary = Pick<SessionEvent, 'type' | 'seq' | 'data'>

/** Returns `undefined` for an event that the core does not read. */
export const summarizeEvent = (event: SessionEvent): EventSummary | undefined =>
  selectSummaryFields(event) as EventSummary | undefined

export const toJsonLines = (values: readonly object[]): string =>
  values.map((value) => JSON.stringify(value)).join('\n')
