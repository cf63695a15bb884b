// What the tests must do differently on each version of the host.
import { execFileSync } from 'node:child_process'
import { DSH } from './home.ts'
import type { ToolCall } from './provider.ts'

/** `./x` sets RIG_DSH_VERSION, so that each test file need not run `dsh --version`. */
export const HOST_VERSION = process.env.RIG_DSH_VERSION ?? execFileSync(DSH, ['--version']).toString().trim()

/** Whether the host is the release that CI installs. */
export const IS_HOST_0_2_1 = HOST_VERSION.startsWith('0.2.1')

/** Returns test options that skip the test on 0.2.1, which lacks `feature`. */
export const skipOnHost021 = (feature: string) => ({ skip: IS_HOST_0_2_1 && `DSH 0.2.1 has no ${feature}` })

/** A patch entry that makes the host refuse to change an unread file. Only 0.2.1 does so by default. */
export const READ_BEFORE_WRITE = { id: 'fs-observation-policy', disabled: false }

/** A plugin with the tool `change_directory`. Of the host's own tools, only that of 0.2.1 can enter any directory. */
export const DIRECTORY_TOOL = new URL('plugins/directory-tool.js', import.meta.url)

/** Returns a tool call that schedules a one-time reminder in the calling session, due after `delaySeconds`. */
export function createReminderCall(title: string, delaySeconds: number, prompt = 'Now'): ToolCall {
  const dueAt = new Date(Date.now() + delaySeconds * 1000).toISOString().replace(/[-:]|\.\d+/g, '')
  const timing = IS_HOST_0_2_1
    ? { after_seconds: delaySeconds }
    : { rrule: `DTSTART:${dueAt}\nRRULE:FREQ=DAILY;COUNT=1`, target: 'this_session' }
  return { name: 'schedule_create', input: { title, prompt, ...timing } }
}

/** For a plugin's source: the hook in which plugins decide on a retry, and the failure in its `payload`, if any. */
export const RETRY_DECISION_HOOK = IS_HOST_0_2_1 ? 'agent/request-error' : 'agent/request-finish'
export const FAILURE_IN_PAYLOAD = IS_HOST_0_2_1 ? 'payload.failure' : 'payload.reason.failure'

/** The URL pattern of the page's request for older events. */
export const HISTORY_ROUTE = IS_HOST_0_2_1 ? '**/api/session/page' : '**/api/session/events'
