/** Undo and Redo, from a toast or a slash command. */

import type { Operation } from '../../generated/core.ts'
import { fetchInspection, type Inspection, RouteError } from '../api/index.ts'
import { formatQuestionPreview } from '../features/shared/question-preview.ts'
import type { Translate } from '../features/shared/strings/index.ts'
import { type HostSession, scrollToEnd } from '../host/index.ts'
import type { ActionRunner } from './action-runner.ts'
import type { ToastButton } from './overlays.ts'
import type { ActionResult } from './perform-action.ts'
import type { RewoundQuestion } from './rewound-question.ts'
import { findEntryByTurn } from './takes.ts'

export type Direction = 'undo' | 'redo'

interface StepOptions {
  /** The id of the operation that a toast's button names. The step fails if another operation is next. */
  expectedId?: Operation['id']
  /** Whether the step reverses the change that the user has just made. See `ConfirmationRequest.isReversal`. */
  isReversal?: boolean
}

export class UndoRedo {
  readonly #host: HostSession
  readonly #runner: ActionRunner
  readonly #rewoundQuestion: RewoundQuestion
  readonly #t: Translate

  constructor(host: HostSession, runner: ActionRunner, rewoundQuestion: RewoundQuestion, t: Translate) {
    this.#host = host
    this.#runner = runner
    this.#rewoundQuestion = rewoundQuestion
    this.#t = t
  }

  /** The toast button that reverses `operation`. There is none if the action's response was lost. */
  createReversalButtons(direction: Direction, operation: Operation | null | undefined): ToastButton[] {
    if (!operation) return []
    const onClick = () => void this.runStep(direction, { expectedId: operation.id, isReversal: true })
    return [{ label: this.#t(direction), onClick }]
  }

  /** Undoes or redoes one operation, and stops a running turn first. */
  runStep(direction: Direction, options: StepOptions = {}) {
    return this.#runner.runExclusive(async () => {
      try {
        await this.#performStep(direction, options)
      } catch (error) {
        if (!(error instanceof RouteError) || (error.code !== 'changed' && error.code !== 'nothing-to-do')) throw error
        const isStale = error.code === 'changed' || options.expectedId !== undefined
        this.#runner.showError(this.#t(isStale ? `refused.stale-${direction}` : `refused.nothing-to-${direction}`))
      }
    })
  }

  async #performStep(direction: Direction, { expectedId, isReversal }: StepOptions) {
    let target: Inspection | undefined
    const describeAction = async ({ operation }: Inspection) => {
      if (!operation) return undefined
      target = await fetchInspection(this.#host.id, { turn: operation.turn })
      const question = formatQuestionPreview(target.question) || this.#t('rewind.noText')
      return this.#t(`operation.${operation.kind}`, { question })
    }
    const result = await this.#runner.performAction({
      intent: direction,
      action: direction,
      operation: expectedId,
      browsing: [],
      fields: { stop: true },
      isReversal,
      describeAction,
    })
    if (result) await this.#runner.trackProgress(this.#reportStep(direction, result, target))
  }

  /** `target` is the inspection of the take that the operation acted on. */
  async #reportStep(direction: Direction, result: ActionResult, target: Inspection | undefined) {
    const { description = '', inspection } = result.decision
    const { operation } = inspection
    const messages = [this.#t(`done.${direction}`, { operation: description })]
    // Both remove the question and everything after it, as Rewind does.
    const removesQuestion = operation?.kind === (direction === 'undo' ? 'question' : 'rewind')
    if (removesQuestion && target) {
      const view = this.#host.getView()
      const questionId = (view && findEntryByTurn(view, operation.turn)?.questionId) ?? operation.turn
      messages.push(...(await this.#rewoundQuestion.returnToComposer(questionId, target)))
    }
    if (operation?.kind === 'question' || operation?.kind === 'rewind') scrollToEnd(this.#host.id)
    if (removesQuestion || this.#runner.isKeyboardInitiated) this.#host.composer.focus()
    const buttons = [
      ...this.createReversalButtons(direction === 'undo' ? 'redo' : 'undo', operation),
      ...(await this.#createRepeatButtons(direction)),
    ]
    this.#runner.showResult(result, messages, buttons)
  }

  /**
   * The toast button for one more step in `direction`, if there is one. Without it the user would have to delete the
   * returned question from the composer to type the next command.
   */
  async #createRepeatButtons(direction: Direction): Promise<ToastButton[]> {
    const next = await fetchInspection(this.#host.id, { action: direction }).catch(() => undefined)
    const expectedId = next?.operation?.id
    if (expectedId === undefined) return []
    return [{ label: this.#t(`${direction}More`), onClick: () => void this.runStep(direction, { expectedId }) }]
  }
}
