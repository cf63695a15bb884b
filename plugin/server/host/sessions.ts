/** Opens and archives sessions. */
import type { ErrorCode } from '../../generated/core.ts'
import { ActionError } from '../core.ts'
import type { Agent, Context } from './types.ts'

/** Maps the host's resume error codes to ours. */
const RESUME_ERROR_CODES: Record<string, ErrorCode> = {
  'session/not-found': 'not-found',
  'session/writer-held': 'busy',
}

/** Returns the agent of `sessionId`, resuming the session first if it is not loaded. */
export async function resumeSession(ctx: Context, sessionId: string): Promise<Agent> {
  const result = await ctx.get('sessionController')?.resolveAgent(sessionId)
  if (!result) throw new ActionError('unsupported', "This profile can't resume a session.")
  if ('error' in result)
    throw new ActionError(RESUME_ERROR_CODES[result.error.code] ?? 'unsupported', result.error.message)
  return result.agent
}

/**
 * Removes a session that we created from the session list. The host can't delete a session that its web app has open.
 */
export async function archiveSession(ctx: Context, sessionId: string): Promise<void> {
  await ctx.get('workspaceRegistry')?.archiveSession(sessionId, { stopActivity: true })
}

/** The host runs no step in an archived session. */
export const isArchived = (ctx: Context, sessionId: string): boolean =>
  ctx.get('workspaceRegistry')?.archivedSessionIds.includes(sessionId) ?? false
