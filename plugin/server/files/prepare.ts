/** Starts the worker and the scan while the model streams a command, which shortens the command's wait. */
import type { Agent } from '../host/index.ts'
import { mayBeCommand } from './calls.ts'
import { type FilesContext, getOffReason, getWorkspace, isEnabled } from './context.ts'

export function prepareForCommands(files: FilesContext): void {
  let isPrepared = false
  /** The agents whose model has named a command in its current stream. */
  const agentsWithCommand = new WeakSet<Agent>()

  /** Returns whether `request` was sent. */
  function notifyIfRecorded(agent: Agent, request: 'prepare' | 'scanAhead'): boolean {
    try {
      if (!isEnabled(files, agent) || getOffReason(files, agent)) return false
      files.worker.notify(request, getWorkspace(files, agent))
      return true
    } catch {
      // The call's own recording raises the same error and reports it.
      return false
    }
  }

  files.plugin.toolListeners.push({
    onToolNamed(agent, tool) {
      if (!mayBeCommand(tool)) return
      agentsWithCommand.add(agent)
      if (!isPrepared) isPrepared = notifyIfRecorded(agent, 'prepare')
    },
    onStreamFinished(agent) {
      if (agentsWithCommand.delete(agent)) notifyIfRecorded(agent, 'scanAhead')
    },
  })
}
