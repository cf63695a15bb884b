/** The messages between the host's main thread and the repair worker. */

/**
 * One change that a repair makes, or the reason why repair is impossible. `line` is 1-based, in the damaged log's text.
 */
export interface Note {
  code: string
  message: string
  line?: number
}

export interface Job {
  task: 'plan' | 'write' | 'readable'
  path: string
  /** The event types that the running host knows. */
  eventTypes: string[]
}

export type Outcome =
  { changes: Note[]; backup: string | null } | { markdown: string } | { refusal: Note } | { failure: string }

/** An operation that only the host's main thread can perform. The worker blocks until it completes. */
export type MainThreadCall = 'lockSession' | 'deleteProjectionCache'

/** The values of `MainThreadRequest.status[0]`. */
export const CALL_STATUS = { pending: 0, done: 1, failed: 2 } as const

export interface MainThreadRequest {
  call: MainThreadCall
  status: Int32Array
}

export type WorkerMessage = MainThreadRequest | { outcome: Outcome }
