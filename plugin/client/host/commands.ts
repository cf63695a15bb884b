/**
 * Runs the plugin's slash commands in the page. The server's versions are English only, have no dialog, and add a row.
 *
 * `commandUi.register` is unsuitable: its commands take no argument, and may not share a name with a server command. So
 * a bare command is a decoration, and a trigger source claims a command with an argument. Two things have no public API
 * and are patched: the menu's labels, and `execute`, which receives a pasted line.
 */

import type { Icon } from '@deepseek-ai/dsh-client-ui-primitives'
import { failFeature, requireService, runWhileOn } from './features.ts'
import { COMMAND_DEFINITION_ID, HostSession } from './host-session.ts'
import { overrideMethod } from './override.ts'
import { findCommandSource } from './requirements.ts'
import type { Claim, MenuRow, PopupOption, PopupSpec, SubmitOutcome, TriggerSource } from './services.ts'
import type { Context, Dispose } from './types.ts'

/** A list to choose from, above the composer. */
export interface Picker {
  getLabels(): { placeholder: string; empty: string; noResults: string }
  loadOptions(sessionId: string): Promise<(PopupOption & { pick(): void })[]>
}

export interface Command {
  name: string
  icon: Icon
  getLabel(): string
  getDescription(): string
  /** The placeholder of the argument, if the command has one. */
  getPlaceholder?(): string
  getArgumentError(): string
  /** Opened instead of calling `run` if no argument is given. */
  picker?: Picker
  run(sessionId: string, text?: string): unknown
}

function createPopupSpec(picker: Picker): PopupSpec<PopupOption & { pick(): void }> {
  return {
    kind: 'popupSelect',
    searchLabels: picker.getLabels,
    options: ({ sessionId }) => picker.loadOptions(sessionId),
    // Deferred until the popup has closed and restored the focus.
    onSelect: ({ pick }) => void setTimeout(pick),
  }
}

export function openPicker(ctx: Context, sessionId: string, name: string, picker: Picker) {
  const scope = ctx.get('sessions')?.scope(sessionId)
  const popup = scope && ctx.get('commandUi')?.popupFor(scope)
  popup?.open(name, createPopupSpec(picker), { sessionId }, { via: 'enter', token: '' })
}

/** Localizes the plugin's commands in `rows`, and appends each one that `query` matches only by its label. */
function localizeRows(rows: readonly MenuRow[], commands: readonly Command[], query: string): MenuRow[] {
  const toMenuRow = ({ name, icon, getLabel, getDescription }: Command) => {
    return { name, icon, label: getLabel(), description: getDescription() }
  }
  const localized = rows.map((row) => {
    const command = commands.find(({ name }) => name === row.name)
    return command ? { ...toMenuRow(command), section: row.section } : row
  })
  const isAbsent = ({ name }: Command) => !rows.some((row) => row.name === name)
  const matchesLabel = ({ getLabel }: Command) => query !== '' && getLabel().toLowerCase().includes(query.toLowerCase())
  return [...localized, ...commands.filter(isAbsent).filter(matchesLabel).map(toMenuRow)]
}

export function installCommands(ctx: Context, commands: readonly Command[]) {
  const listOwnCommands = (sessionId: string) =>
    commands.filter(({ name }) => new HostSession(ctx, sessionId).handlesCommand(name))

  function parseLine(sessionId: string, line: string): { command?: Command; text: string } {
    const [, name, text = ''] = /^\/(\S+)(.*)$/s.exec(line.trim()) ?? []
    return { command: listOwnCommands(sessionId).find((command) => command.name === name), text: text.trim() }
  }

  async function submitCommand(sessionId: string, command: Command, text: string): Promise<SubmitOutcome> {
    const { name, getPlaceholder, picker, run } = command
    if (text && !getPlaceholder) return { kind: 'error', text: command.getArgumentError() }
    // Deferred until the composer has been cleared, so that a failed command can refill it.
    setTimeout(() => (picker && !text ? openPicker(ctx, sessionId, name, picker) : run(sessionId, text)))
    return { kind: 'success' }
  }

  function createClaim(sessionId: string, command: Command): Claim {
    const { name, getPlaceholder } = command
    return {
      name,
      token: `/${name} `,
      hint: getPlaceholder?.(),
      submit: (text) => submitCommand(sessionId, command, text.trim()),
    }
  }

  const decorations = new Map<string, Dispose>()
  let isRunning = false

  /** Decorating a name twice throws, so a name is decorated only once the host lists it with our `definitionId`. */
  function updateDecorations(sessionId: string) {
    if (!isRunning) return
    const commandUi = requireService(ctx, 'commandUi')
    for (const { name, picker, run } of commands) {
      const listed = commandUi.directory.resolve(sessionId, name)
      if (!listed) continue
      if (listed.definitionId !== COMMAND_DEFINITION_ID) {
        decorations.get(name)?.()
        decorations.delete(name)
      } else if (!decorations.has(name)) {
        const dispose = commandUi.decorate({
          name,
          available: ({ sessionId }) => new HostSession(ctx, sessionId).handlesCommand(name),
          ui: picker ? createPopupSpec(picker) : { kind: 'action', run: ({ sessionId }) => void run(sessionId) },
        })
        decorations.set(name, dispose)
      }
    }
  }

  const source: TriggerSource = {
    trigger: '/',
    name: 'retake',
    // Sorts before the host's source, whose placeholders are in English.
    order: -1,
    showGroupTitle: false,
    candidates: async () => [],
    onPick: () => undefined,
    warm({ sessionId }) {
      new HostSession(ctx, sessionId).loadCommands().then(
        () => runOrDisable(() => updateDecorations(sessionId)),
        () => {},
      )
    },
    matchSpace({ sessionId }, token) {
      const { command } = parseLine(sessionId, token)
      return command?.getPlaceholder && { claim: createClaim(sessionId, command) }
    },
    // The host would send `/discard text` to the model as a message.
    async matchEnter({ sessionId }, line) {
      const { command } = parseLine(sessionId, line)
      return command && { claim: createClaim(sessionId, command) }
    },
  }

  /** Disables `pageCommands` if `run` throws, so that the host's menu keeps working. */
  function runOrDisable<Result>(run: () => Result): Result | undefined {
    try {
      return run()
    } catch (error) {
      failFeature(ctx, 'pageCommands', error)
      return undefined
    }
  }

  const starts: (() => Dispose)[] = [
    () => {
      isRunning = true
      return () => {
        isRunning = false
        for (const dispose of decorations.values()) dispose()
        decorations.clear()
      }
    },
    () => requireService(ctx, 'inputTriggers').registerSource(source),
    () =>
      overrideMethod(requireService(ctx, 'commandUi'), 'execute', (execute) => (session, line, ...rest) => {
        const { command, text } = parseLine(session.sessionId, line)
        return command ? submitCommand(session.sessionId, command, text) : execute(session, line, ...rest)
      }),
    () => {
      const stockSource = findCommandSource(ctx.get('inputTriggers')) as TriggerSource
      return overrideMethod(stockSource, 'candidates', (stock) => async (session, request) => {
        const rows = await stock(session, request)
        const localized = runOrDisable(() => {
          updateDecorations(session.sessionId)
          return request.position === 'leading'
            ? localizeRows(rows, listOwnCommands(session.sessionId), request.query)
            : rows
        })
        return localized ?? rows
      })
    },
  ]
  for (const start of starts) runWhileOn(ctx, 'pageCommands', start)
}
