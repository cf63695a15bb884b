/** The slash commands and keyboard shortcuts. Each calls a button's handler with the latest visible take. */

import {
  IconPlayOutlineRegular,
  IconRefreshOutlineRegular,
  IconTrashOutlineRegular,
} from '@deepseek-ai/dsh-client-ui-primitives'
import { type Action, COMMANDS } from '../../../generated/core.ts'
import { callRoute, fetchInspection, RouteError } from '../../api/index.ts'
import type { Command, Picker, Shortcut } from '../../host/index.ts'
import type { Actions } from '../../state/actions.ts'
import type { Services } from '../../state/session.tsx'
import { getFirstTurn, getLastTurn, getTurnInfo, type TurnInfo } from '../../state/takes.ts'
import { IconRedo, IconRewind, IconUndo } from '../shared/Icons.tsx'

type CommandName = (typeof COMMANDS)[number]['name']

/** The page's part of a command in the core's table. */
type CommandHandler = Pick<Command, 'icon' | 'picker' | 'run'>

export const COMMAND_NAMES = COMMANDS.map(({ name }) => name)

/** Parses `input` with the core's grammar. Resolves to `undefined` if it is invalid. */
async function parseCommand(sessionId: string, name: CommandName, input: string): Promise<Action | undefined> {
  try {
    return (await callRoute<{ action: Action }>(sessionId, 'command', { name, input })).action
  } catch (error) {
    if (error instanceof RouteError && error.code === 'bad-request') return undefined
    throw error
  }
}

/** The visible takes, each with the info of its last turn. */
function listVisibleTakes({ host, paging }: Actions): TurnInfo[] {
  const view = host.getView()
  if (!view) return []
  const entries = paging.getScreen(view).listEntries(host.getLatestTurn())
  return entries.map((entry) => getTurnInfo(view, entry, getLastTurn(entry.take)))
}

function createPreviewLoader({ host }: Actions) {
  const [outlinePrompts, loadedPrompts] = [host.getOutlinePrompts(), host.getLoadedPrompts()]
  return async ({ questionId, take }: TurnInfo) => {
    const turn = getFirstTurn(take)
    if (turn === questionId) return outlinePrompts.get(turn)
    return loadedPrompts.get(turn) || (await fetchInspection(host.id, { turn })).question
  }
}

export function defineCommands({ t, getActions }: Services): { commands: Command[]; shortcuts: Shortcut[] } {
  function runOnLatestTake<Result>(sessionId: string, callback: (actions: Actions, turnInfo: TurnInfo) => Result) {
    const actions = getActions(sessionId)
    const turnInfo = listVisibleTakes(actions).at(-1)
    if (!turnInfo) return actions.runner.showError(t('refused.no-turn'))
    return actions.host.isRunning() ? actions.runner.showError(t('busy')) : callback(actions, turnInfo)
  }

  async function regenerateLatest(sessionId: string, input = '') {
    const { runner, host } = getActions(sessionId)
    const action = input
      ? await runner.runExclusive(() => parseCommand(sessionId, 'regenerate', input))
      : { hint: null }
    const wasSent =
      action &&
      (await runOnLatestTake(sessionId, (actions, turnInfo) =>
        actions.regenerateAnswer(turnInfo, { hint: action.hint ?? undefined }),
      ))
    if (!wasSent && input) host.composer.fillIfEmpty(`/regenerate ${input}`)
  }

  function discardLatest(sessionId: string) {
    runOnLatestTake(sessionId, (actions, turnInfo) => {
      const view = actions.host.getView()
      const isInUse = view && actions.paging.getScreen(view).getLocation(turnInfo.turn) === 'path'
      return isInUse ? actions.discardTake(turnInfo) : actions.runner.showError(t('refused.not-in-use'))
    })
  }

  function continueLatest(sessionId: string) {
    runOnLatestTake(sessionId, (actions, turnInfo) =>
      turnInfo.broken?.onward ? actions.continueAnswer(turnInfo) : actions.runner.showError(t('refused.whole')),
    )
  }

  function editLastQuestion(sessionId: string) {
    const actions = getActions(sessionId)
    const turnInfo = listVisibleTakes(actions).findLast(({ askable }) => askable)
    if (turnInfo) void actions.startQuestionEdit(turnInfo)
    else actions.runner.showError(t('refused.no-turn'))
  }

  async function rewindByCount(sessionId: string, input = '') {
    const parsed = await getActions(sessionId).runner.runExclusive(async () => ({
      target: (await parseCommand(sessionId, 'rewind', input))?.target,
    }))
    if (!parsed) return
    const { target } = parsed
    runOnLatestTake(sessionId, (actions) => {
      const takes = listVisibleTakes(actions)
      const turnInfo = target && 'fromEnd' in target ? takes.toReversed()[target.fromEnd] : undefined
      if (turnInfo) return actions.rewindToTake(turnInfo)
      return actions.runner.showError(t('refused.rewind-count', { count: takes.length }))
    })
  }

  const rewindPicker: Picker = {
    getLabels: () => ({ placeholder: t('rewind.search'), empty: t('refused.no-turn'), noResults: t('rewind.noMatch') }),
    loadOptions(sessionId) {
      const actions = getActions(sessionId)
      const loadPreview = createPreviewLoader(actions)
      const options = listVisibleTakes(actions)
        .toReversed()
        .map((turnInfo, index) => ({ turnInfo, count: index + 1 }))
        .filter(({ turnInfo }) => turnInfo.askable)
        .map(async ({ turnInfo, count }) => ({
          id: String(turnInfo.take.id),
          label: (await loadPreview(turnInfo)) || t('rewind.noText'),
          detail: t('rewind.count', { count }),
          pick: () => void actions.rewindToTake(turnInfo),
        }))
      return Promise.all(options)
    },
  }

  const handlers: Record<CommandName, CommandHandler> = {
    regenerate: { icon: IconRefreshOutlineRegular, run: regenerateLatest },
    continue: { icon: IconPlayOutlineRegular, run: continueLatest },
    discard: { icon: IconTrashOutlineRegular, run: discardLatest },
    rewind: { icon: IconRewind, picker: rewindPicker, run: rewindByCount },
    undo: { icon: IconUndo, run: (sessionId) => getActions(sessionId).undoRedo.runStep('undo') },
    redo: { icon: IconRedo, run: (sessionId) => getActions(sessionId).undoRedo.runStep('redo') },
  }
  const commands = COMMANDS.map(
    (command): Command => ({
      ...handlers[command.name],
      name: command.name,
      getLabel: () => t(`command.${command.name}`),
      getDescription: () => t(`command.${command.name}.description`),
      getPlaceholder: command.argumentHint === null ? undefined : () => t(`command.${command.name}.placeholder`),
      getArgumentError: () => t('refused.arguments', { name: command.name }),
    }),
  )
  const shortcuts: Shortcut[] = [
    { id: 'retake.edit', codes: ['KeyE'], label: () => t('shortcut.edit'), run: editLastQuestion },
    { id: 'retake.regenerate', codes: ['KeyG'], label: () => t('shortcut.regenerate'), run: regenerateLatest },
    { id: 'retake.rewind', codes: ['KeyU', 'KeyK'], label: () => t('shortcut.rewind'), run: rewindPicker },
  ]
  return { commands, shortcuts }
}
