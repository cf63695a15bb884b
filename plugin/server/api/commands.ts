/** Registers the core's slash commands with the host. The web app's page runs them itself, with dialogs. */
import { type Action, COMMANDS, type Operation, type OperationKind } from '../../generated/core.ts'
import * as wasm from '../../generated/core-wasm.js'
import { ActionError, callCore } from '../core.ts'
import { getErrorMessage } from '../errors.ts'
import type { Executor } from '../executor/index.ts'
import { registerLowPriorityCommands } from '../host/commands.ts'
import type { Command, Context } from '../host/index.ts'
import type { Plugin } from '../plugin.ts'

const OPERATION_NAMES: Record<OperationKind, string> = {
  question: 'question',
  'empty-turn': 'failed start',
  regenerate: 'regeneration',
  edit: 'edit',
  continue: 'continuation',
  discard: 'discard',
  rewind: 'rewind',
  restore: 'restore',
  revise: 'answer edit',
  action: 'action',
}

const parseCommand = (name: string, input: string): Action => callCore(() => wasm.parseCommand(name, input))

/** Names the operation of `/undo` and `/redo`. Empty for any other command, whose name already describes it. */
function describeOperation({ kind }: Action, operation: Operation | null): string {
  if (!operation || (kind !== 'undo' && kind !== 'redo')) return ''
  return ` the ${OPERATION_NAMES[operation.kind]} of turn ${operation.turn}`
}

/** Describes the effects on files and any write failure, since no dialog has shown them. */
function describeOutcome({ filesSummary, saved = true }: { filesSummary?: string | null; saved?: boolean }): string {
  const details = [filesSummary, !saved && 'not written to disk, so a restart may lose it'].filter(Boolean)
  return details.length > 0 ? ` (${details.join('; ')})` : ''
}

/** Adds the route through which the page parses a command's argument. */
export function addCommandRoute(plugin: Plugin): void {
  plugin.addRoute('command', (_agent, _request, { name, input = '' }) => {
    if (typeof name === 'string' && typeof input === 'string') return { action: parseCommand(name, input) }
    throw new ActionError('bad-request', '`name` and `input` must be strings.')
  })
}

export function registerCommands(plugin: Plugin, executor: Executor, ctx: Context): void {
  const definitions = COMMANDS.map(({ name, description, successText, argumentHint }): Command => {
    const handler: Command['handler'] = async ({ agent, rawInput }) => {
      try {
        const action = parseCommand(name, rawInput)
        const options = { files: 'restore', commits: 'restore', summarizeFiles: true }
        const { start, fields } = await executor.performTask(agent, { action }, options)
        return {
          kind: 'success',
          text: successText + describeOperation(action, start.operation) + describeOutcome(fields),
        }
      } catch (error) {
        return { kind: 'error', text: getErrorMessage(error) }
      }
    }
    return {
      name,
      description,
      handler,
      definitionId: 'dsh-retake',
      ...(argumentHint && { input: { hint: argumentHint } }),
    }
  })
  registerLowPriorityCommands(ctx, definitions, (name, error) => plugin.warnOnce(`/${name} is off`, error))
}
