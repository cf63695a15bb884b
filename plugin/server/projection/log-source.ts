/** Implements the core's `LogSource` over a session's events. */

import type { LogSource } from '../core.ts'
import { getEventAt, type Services, type Session, type SessionEvent } from '../host/index.ts'
import { summarizeEvent, toJsonLines } from './event-summary.ts'

export function createLiveLog(session: Session, meter?: Services['tokenMeter']): LogSource {
  return {
    ...createLogReader(session.seq, (seq) => getEventAt(session, seq)),
    getEventJson(seq) {
      const event = getEventAt(session, seq)
      // Use the derived message, since the host may have offloaded its images after it was logged.
      const message =
        event && (event.type === 'user/message' || event.type === 'tool/result') && session.deriveEventMessage(event)
      if (!message) return serializeWithoutStream(event)
      return JSON.stringify({ ...event, data: event.type === 'user/message' ? message : { ...event.data, message } })
    },
    getSurface: () => new Uint32Array(session.surface.nodes),
    countTokens(node) {
      const event = getEventAt(session, node)
      const message = event && session.deriveEventMessage(event)
      return message && meter ? meter.estimateMessage(message) : 0
    },
  }
}

/** For a log that no agent has open. Its plans only append, so they need no surface. */
export function createStoredLog(events: readonly SessionEvent[]): LogSource {
  return {
    ...createLogReader(events.length, (seq) => events[seq]),
    getSurface: () => new Uint32Array(),
    countTokens: () => 0,
  }
}

function serializeWithoutStream(event: SessionEvent | undefined): string {
  if (event?.type !== 'assistant/message') return JSON.stringify(event ?? null)
  return JSON.stringify({ ...event, data: { ...event.data, stream: [] } })
}

function createLogReader(
  length: number,
  getEvent: (seq: number) => SessionEvent | undefined,
): Omit<LogSource, 'getSurface' | 'countTokens'> {
  function findLastEvent(before: number, isMatch: (event: SessionEvent) => boolean): SessionEvent | undefined {
    for (let seq = Math.min(before, length) - 1; seq >= 0; seq--) {
      const event = getEvent(seq)
      if (event && isMatch(event)) return event
    }
    return undefined
  }

  /** Binary search, since turn numbers increase in log order. */
  function findTurnStart(turn: number): number | undefined {
    for (let low = 0, high = length; low < high;) {
      const middle = (low + high) >>> 1
      const start = findLastEvent(middle + 1, ({ type, seq }) => type === 'turn/start' || seq === low)
      const turnAtMiddle = start?.type === 'turn/start' ? (start.data.turn ?? 0) : 0
      if (turnAtMiddle === turn && start?.type === 'turn/start') return start.seq
      if (turnAtMiddle > turn && start) high = start.seq
      else low = middle + 1
    }
    return undefined
  }

  return {
    getNextSeq: () => length,
    findTurnStart,
    summarizeEvents(from, to) {
      const summaries = []
      for (let seq = from; seq < to; seq++) {
        const event = getEvent(seq)
        const summary = event && summarizeEvent(event)
        if (summary) summaries.push(summary)
      }
      return toJsonLines(summaries)
    },
    getEventJson: (seq) => serializeWithoutStream(getEvent(seq)),
    findLast: (type, before) => findLastEvent(before, (event) => event.type === type)?.seq,
    findAnswer: (id) =>
      findLastEvent(length, ({ type, data }) => type === 'assistant/message' && data.message?.id === id)?.seq,
  }
}
