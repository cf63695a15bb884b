/** Calls the routes for a session that does not load. */

import type { Note } from '../../server/repair/job.ts'
import { fetchRoute } from './index.ts'

export type { Note }

export interface Failure {
  ok: false
  /** `unreachable` if the plugin sent no response. `not-found` also covers a host without the route. */
  code: string
  message: string
  /** The problem that makes the log unrepairable, if that is the cause. */
  problem?: Note
}

async function callRepairRoute<Reply>(
  sessionId: string,
  route: string,
  body?: object,
): Promise<({ ok: true } & Reply) | Failure> {
  try {
    const response = await fetchRoute(sessionId, route, body)
    const reply = await response.json().catch(() => undefined)
    if (typeof reply?.ok === 'boolean') return reply
    return {
      ok: false,
      code: response.status === 404 ? 'not-found' : 'unreachable',
      message: `HTTP ${response.status}`,
    }
  } catch (error) {
    return { ok: false, code: 'unreachable', message: error instanceof Error ? error.message : String(error) }
  }
}

export const requestRepair = (sessionId: string, write: boolean) =>
  callRepairRoute<{ changes: Note[] }>(sessionId, 'repair', { write })

export const fetchMarkdown = (sessionId: string) => callRepairRoute<{ markdown: string }>(sessionId, 'readable')
