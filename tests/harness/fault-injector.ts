// Fault injection at an exact point of a turn. The host must be started with `plugins: [FAULT_INJECTOR]`.
import type { Host } from './host.ts'
import type { Json } from './log.ts'
import { waitUntil } from './wait.ts'

export const FAULT_INJECTOR = new URL('plugins/fault-injector.js', import.meta.url)

/** A text delta at which stream middleware throws. */
export const THROWING_DELTA = '<throw>'

/** The injection points are each appended session event, and before and after `agent/pre-step` and `agent/request`. */
type Point = { at: string } | { skip: number }

/**
 * Arms a fault for the point named `at`, or for the one after `skip` points. `action` cancels the turn, queues a
 * message, kills the host, or pauses the hook until {@link disarmFault}.
 */
export async function armFault(
  host: Host,
  sessionId: string,
  action: 'stop' | 'queue' | 'kill' | 'pause',
  point: Point,
) {
  await host.postJson('/api/fault-injector/arm', { sessionId, action, ...point })
}

/** Disarms the fault and resumes a paused hook. Returns the point at which the fault fired, if it did. */
export async function disarmFault(host: Host): Promise<string | undefined> {
  return (await host.postJson('/api/fault-injector/arm', {})).firedAt
}

export async function waitForFault(host: Host) {
  await waitUntil(async () => (await host.postJson('/api/fault-injector/state', {})).firedAt, 'the fault to fire')
}

/** Waits until the text that the host has received in its latest attempt equals `text`. */
export async function waitForStreamedText(host: Host, text: string) {
  await waitUntil(
    async () => (await host.postJson('/api/fault-injector/state', {})).streamed === text,
    `"${text}" to stream`,
  )
}

/** Waits until the session has no running turn and its events are flushed to disk. */
export async function waitForIdle(host: Host, sessionId: string) {
  await host.postJson('/api/fault-injector/idle', { sessionId })
}

/** Returns the messages that the host derives for the next request of an open session. */
export async function getDerivedMessages(host: Host, sessionId: string): Promise<Json[]> {
  return (await host.postJson('/api/fault-injector/derive', { sessionId })).messages
}
