/** The handlers of the HTTP API's routes. */
import type { Request } from '../../generated/core.ts'
import * as core from '../core.ts'
import type { Executor } from '../executor/index.ts'
import { describeChange, inspectParticipants } from '../executor/transactions.ts'
import { isFileBlock, readAttachedFile } from '../host/attachments.ts'
import type { Agent } from '../host/index.ts'
import { archiveSession, resumeSession } from '../host/sessions.ts'
import { type Plugin, type RouteHandler, requireFeature } from '../plugin.ts'
import { getCoreSources } from '../projection/index.ts'

const MAX_ATTACHMENT_BYTES = 64 * 1024 * 1024

export function addRoutes(plugin: Plugin, executor: Executor): void {
  const getSources = (agent: Agent): core.Sources => getCoreSources(plugin.ctx, agent.session)

  function requireRevision(agent: Agent, { revision }: Request): void {
    if (revision === null || revision === core.inspectTarget(getSources(agent), null, []).revision) return
    throw new core.ActionError('changed', 'The conversation has changed since this action was confirmed.')
  }

  const handleAction: RouteHandler = async (agent, request, fields) => {
    const { action } = request
    if (!action) throw new Error('the route names no action')
    requireFeature(plugin, 'actions', agent)
    requireRevision(agent, request)
    if (request.stop && agent.status !== 'idle') {
      // Validate first, so that a rejected action does not stop the running turn.
      core.prepareTask(getSources(agent), { action })
      await executor.stopTurn(agent)
    }
    const { start, fields: replyFields } = await executor.performTask(agent, { action }, fields)
    const { turn, operation, regenerated } = start
    return { turn, operation, ...(regenerated && { ...regenerated, deferred: true }), ...replyFields }
  }
  for (const route of ['regenerate', 'continue', 'discard', 'restore', 'revise', 'undo', 'redo'])
    plugin.addRoute(route, handleAction)

  plugin.addRoute('context', (agent, { sessionId }) => ({
    sessionId,
    ...core.listAnchors(getSources(agent), agent.status !== 'idle'),
  }))

  plugin.addRoute('inspect', async (agent, { target, selectedTakes, action }) => {
    const hasTarget = action?.kind !== 'undo' && action?.kind !== 'redo'
    const inspection = core.inspectTarget(getSources(agent), hasTarget ? target : null, selectedTakes)
    if (!action) return inspection
    // The effect of Edit answer on files and state does not depend on `text`, which only has to differ.
    const text = action.kind === 'revise' ? (action.text ?? `${inspection.answer ?? ''}…`) : action.text
    const task = { action: { ...action, text } }
    const start = core.prepareTask(getSources(agent), task)
    const participantFields = await inspectParticipants(plugin, agent, describeChange(task, start))
    return { ...inspection, operation: start.operation, ...participantFields }
  })

  plugin.addRoute('attachment', async (agent, { target }, { index }) => {
    const { attached } = core.inspectTarget(getSources(agent), target, [])
    const block = typeof index === 'number' ? attached[index] : undefined
    if (!isFileBlock(block))
      throw new core.ActionError('bad-request', 'index must name a file attached to the question.')
    if (block.attachment.bytes > MAX_ATTACHMENT_BYTES) {
      throw new core.ActionError('unsupported', 'The file is larger than 64 MiB.')
    }
    return { data: (await readAttachedFile(plugin.ctx, block)).toString('base64') }
  })

  plugin.addRoute('branch', async (agent, request, fields) => {
    requireFeature(plugin, 'branch', agent)
    requireRevision(agent, request)
    const { atSeq, path } = core.planFork(getSources(agent), request.target, request.selectedTakes)
    const forked = await plugin.ctx.get('sessionController')?.fork({ sessionId: agent.session.id, atSeq })
    if (!forked) throw new core.ActionError('unsupported', "This profile can't fork a session.")
    try {
      const result = await executor.performTask(
        await resumeSession(plugin.ctx, forked.sessionId),
        { setPath: path },
        fields,
      )
      return { sessionId: forked.sessionId, ...result.fields }
    } catch (error) {
      if (error instanceof core.ActionError && error.code === 'nothing-to-do') return { sessionId: forked.sessionId }
      // The fork still has turns that are not on the requested path.
      await archiveSession(plugin.ctx, forked.sessionId).catch((cause) =>
        plugin.warnOnce('an unfinished branch was left in the list of sessions', cause),
      )
      throw error
    }
  })
}
