/** The hooks that record tool calls. An error in them never fails the call. */
import { randomUUID } from 'node:crypto'
import { SUBAGENTS_CALL } from '../../generated/files.ts'
import { type Execution, getFileSystem, getHost, INTENT_HOOKS, isSubagent, type ToolResult } from '../host/files.ts'
import type { Agent } from '../host/index.ts'
import { getCallName, isNonWritingTool, toToolCall } from './calls.ts'
import { waitWithTimeout } from './connection.ts'
import { type FilesContext, isEnabled, isRemote } from './context.ts'
import { watchHookEvidence } from './hook-evidence.ts'
import { LIMITS } from './limits.ts'
import { toPortablePath } from './paths.ts'
import { Recording } from './recording.ts'
import { appendFilesMark, findOrigin } from './records.ts'
import { classifyCall } from './rules.ts'

export function recordCalls(files: FilesContext): void {
  const { plugin } = files
  const host = getHost(plugin.ctx)
  const recordings = new Map<Execution, Recording>()
  /** The agents whose current turn has a recorded call. */
  const recordedAgents = new WeakSet<Agent>()
  /** For each subagent, the record whose turn has been marked. */
  const markedRecords = new WeakMap<Agent, string>()
  const markHookFired = watchHookEvidence(plugin)

  async function runWithErrorWarning(work: () => unknown): Promise<void> {
    try {
      await work()
    } catch (error) {
      plugin.warnOnce("a tool's changes to files were not recorded", error)
    }
  }

  async function beginRecording(call: Execution, agent: Agent): Promise<void> {
    if (!isEnabled(files, agent)) return
    const kind = classifyCall(toToolCall(call.name, call.arguments))
    if (kind.kind !== 'editing' && kind.kind !== 'command') return
    const isDelegated = isSubagent(agent.session)
    const isOn = files.isRecording() && call.host === undefined && !isRemote(files, agent)
    const origin = isOn || isDelegated ? findOrigin(plugin.ctx, agent.session) : undefined
    if (!origin) return
    const { owner, session, turn } = origin
    if (isDelegated && markedRecords.get(agent) !== owner.record) {
      markedRecords.set(agent, owner.record)
      appendFilesMark(plugin, session, { subagentsOf: turn })
      if (isOn) files.worker.notify('append', { owner, entries: [{ kind: 'ended', call: SUBAGENTS_CALL }] })
    }
    if (!isOn) return
    const name = call.parent === undefined && !isDelegated ? getCallName(owner.step, call.callId) : randomUUID()
    const recording = new Recording(files, call, agent, owner, name)
    recordings.set(call, recording)
    recordedAgents.add(agent)
    if (kind.kind === 'command') await recording.beginCommand(kind.command)
  }

  async function recordCall(call: Execution, agent: Agent, run: () => Promise<ToolResult>): Promise<ToolResult> {
    await runWithErrorWarning(() => beginRecording(call, agent))
    const recording = recordings.get(call)
    if (!recording) return run()
    const { promise: ended, resolve } = Promise.withResolvers<void>()
    const running = { record: recording.owner.record, ended }
    files.running.add(running)
    let result: ToolResult | undefined
    try {
      result = await run()
      return result
    } finally {
      recordings.delete(call)
      await runWithErrorWarning(() => recording.endRecording(result))
      files.running.delete(running)
      resolve()
    }
  }

  // Outermost, so that the wait for a scan is not counted against the tool's own timeout.
  host.on(
    'tools/execute',
    (call, next) => {
      markHookFired('tools/execute')
      return call.agent && !isNonWritingTool(call.name) ? recordCall(call, call.agent, next) : next()
    },
    { prepend: true },
  )

  for (const hook of INTENT_HOOKS) {
    host.on(
      hook,
      async (target, call, next) => {
        markHookFired(hook)
        const intent = await next()
        const recording = call && recordings.get(call)
        const fs = recording && call.agent && getFileSystem(plugin.ctx, call.agent)
        if (fs) await runWithErrorWarning(() => recording.beginEdit(toPortablePath(fs.processPath(target))))
        return intent
      },
      { prepend: true },
    )
  }

  host.on(
    'approval/request',
    ({ agent, callId }, next) => {
      const findRecording = (id: string | undefined) =>
        recordings.entries().find(([call]) => call.agent === agent && call.callId === id) ?? []
      const [call, own] = findRecording(callId)
      const [, outer] = call?.parent === undefined ? [] : findRecording(call.rootCallId)
      const requestApproval = (): Promise<unknown> => own?.suspendForApproval(next, true) ?? next()
      return outer?.suspendForApproval(requestApproval, false) ?? requestApproval()
    },
    { prepend: true },
  )

  // The scan after a command runs concurrently with the model's reply. Wait for it before the turn ends, so that the
  // user's next edits are not attributed to the command.
  host.on('agent/turn-stopping', async ({ agent, signal }) => {
    if (recordedAgents.delete(agent) && files.worker.isBusy)
      await waitWithTimeout(files.worker.notify('drain', null), LIMITS.commandWaitMs, signal)
  })
}
