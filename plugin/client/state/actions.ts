/** The handlers behind the buttons, commands and shortcuts of one session. */

import type { Row, Turn, View } from '../../generated/core.ts'
import { callRoute, fetchInspection, fetchStatus, RouteError } from '../api/index.ts'
import type { Translate } from '../features/shared/strings/index.ts'
import { type HostSession, type Model, type ModelGroup, scrollToEnd } from '../host/index.ts'
import { ActionRunner } from './action-runner.ts'
import { createDraftStore, type Draft, type DraftKey, type Drafts } from './drafts.ts'
import type { Overlays } from './overlays.ts'
import { Paging } from './paging.ts'
import type { ActionResult, ActionSpec } from './perform-action.ts'
import { preferences } from './preferences.ts'
import { RewoundQuestion } from './rewound-question.ts'
import { type CollapsedRowData, getOldestTurn, getRows, getSelectionAbove, selectTake } from './screen.ts'
import { Store } from './store.ts'
import { getFirstTurn, type TakeEntry, type TurnInfo } from './takes.ts'
import { UndoRedo } from './undo-redo.ts'

/** Asks the control named `control` to take the focus when it mounts. */
export interface FocusRequest {
  control: string
  /** The viewport offset, in pixels, to pin the control at, so that it stays under the pointer. */
  top?: number
}

/** The options of a `regenerate` request. */
export interface RegenerateOptions {
  intent?: 'regenerate' | 'retry' | 'startOver'
  hint?: string
  model?: Model
}

/** `browsing` defaults to the takes that are selected in this tab. */
type PartialActionSpec = Omit<ActionSpec, 'browsing'> & Partial<Pick<ActionSpec, 'browsing'>>

/** The intents whose toast is one fixed sentence. */
type SimpleIntent = 'continue' | 'resume' | 'use' | 'restore' | 'keepText' | 'revise'

export class Actions {
  readonly ui = new Store<{
    focusRequest?: FocusRequest
    /** The first take of `questionId` with a turn later than `after` is scrolled into view. */
    scrollTarget?: { questionId: Turn; after: Turn }
  }>({})
  readonly paging = new Paging()
  readonly host: HostSession
  readonly runner: ActionRunner
  readonly drafts: Drafts
  readonly rewoundQuestion: RewoundQuestion
  readonly undoRedo: UndoRedo
  /** The names that the model menu shows, by model id. */
  readonly modelNames = new Store<Record<string, string | undefined>>({})
  #hasListedModels = false
  readonly #t: Translate

  constructor(host: HostSession, overlays: Overlays, t: Translate) {
    this.host = host
    this.#t = t
    this.runner = new ActionRunner(host, this.paging, overlays, t)
    this.drafts = createDraftStore(host.id)
    this.rewoundQuestion = new RewoundQuestion(host, t)
    this.undoRedo = new UndoRedo(host, this.runner, this.rewoundQuestion, t)
  }

  async listModels(): Promise<ModelGroup[]> {
    this.#hasListedModels = true
    const groups = await this.host.listModelGroups()
    // A take records no provider. Of several models with one id, the selected one is the likeliest.
    const models = groups.flatMap(({ models }) => models).toSorted((left, right) => +left.current - +right.current)
    this.modelNames.set(Object.fromEntries(models.map(({ model, name }) => [model, name])))
    return groups
  }

  /** Until this succeeds, a model is displayed by its id. */
  loadModelNames() {
    if (this.#hasListedModels) return
    this.listModels().catch(() => {
      this.#hasListedModels = false
    })
  }

  /** Resolves to whether the request was sent. */
  regenerateAnswer(entry: TakeEntry, { intent = 'regenerate', hint, model }: RegenerateOptions = {}) {
    const prepare = model && (() => this.host.selectModel(model))
    const message = model ? this.#t('done.regenerateWith', { model: model.name }) : this.#t('done.regenerate')
    return this.runner.runExclusive(() => this.#requestNewTake(entry, { intent, fields: { hint }, prepare }, message))
  }

  startQuestionEdit({ take }: TakeEntry) {
    return this.runner.runExclusive(async () => {
      const key: DraftKey = `question:${take.id}`
      if (!this.drafts.state[key]) {
        const pendingRequests = Promise.all([
          fetchInspection(this.host.id, { turn: take.id }),
          this.host.loadTurn(getFirstTurn(take)),
        ])
        const [{ question, attached }] = await this.runner.trackProgress(pendingRequests)
        const attachments = attached.map((block, index) => ({ index, block }))
        this.drafts.set({ [key]: { take: take.id, text: question, attachments, hint: take.hint ?? undefined } })
      }
      this.ui.set({ focusRequest: { control: `editor:${key}` } })
    })
  }

  sendQuestionEdit(entry: TakeEntry, { take, text, attachments, hint }: Draft, { stop }: { stop: boolean }) {
    const fields = { text, hint, attachments: attachments.map(({ index }) => index), stop }
    return this.runner.runExclusive(async () => {
      const sent = await this.#requestNewTake(entry, { intent: 'edit', turn: take, fields }, this.#t('done.edit'))
      if (sent) this.drafts.set({ [`question:${take}`]: undefined })
    })
  }

  startAnswerEdit({ take }: TakeEntry) {
    return this.runner.runExclusive(async () => {
      const key: DraftKey = `answer:${take.id}`
      if (!this.drafts.state[key]) {
        const { answer } = await this.runner.trackProgress(fetchInspection(this.host.id, { turn: take.id }))
        if (!answer) return this.runner.showError(this.#t('refused.no-text'))
        this.drafts.set({ [key]: { take: take.id, text: answer, attachments: [] } })
      }
      this.ui.set({ focusRequest: { control: `editor:${key}` } })
    })
  }

  saveAnswerEdit({ take, text }: Draft) {
    return this.runner.runExclusive(async () => {
      try {
        const result = await this.#performAndReport({ intent: 'revise', action: 'revise', turn: take, text })
        if (result) this.drafts.set({ [`answer:${take}`]: undefined })
      } catch (error) {
        if (!(error instanceof RouteError && error.code === 'nothing-to-do')) throw error
        this.cancelEdit(`answer:${take}`)
      }
    })
  }

  changeDraft(key: DraftKey, changes: Partial<Draft>) {
    const draft = this.drafts.state[key]
    if (draft) this.drafts.set({ [key]: { ...draft, ...changes } })
  }

  cancelEdit(key: DraftKey) {
    this.drafts.set({ [key]: undefined })
    this.ui.set({ focusRequest: { control: `edit:${key}` } })
  }

  continueAnswer({ take, broken }: TurnInfo) {
    const intent = broken?.onward?.kind === 'resume' ? 'resume' : 'continue'
    return this.runner.runExclusive(async () => {
      const result = await this.#performAndReport({ intent, action: 'continue', turn: take.id })
      if (result?.decision.inspection.later === 0) scrollToEnd(this.host.id)
    })
  }

  /** Removes `take` alone from the path, and ignores the selected takes. */
  discardTake({ take }: TakeEntry) {
    return this.runner.runExclusive(async () => {
      const request = { intent: 'discard', action: 'discard', turn: take.id, later: 'keep', browsing: [] } as const
      const result = await this.#performAction(request)
      if (result) this.#reportResult(result, [this.#t('done.discard'), ...this.#consumeLogNotice()])
    })
  }

  rewindToTake({ questionId, take }: TakeEntry) {
    return this.runner.runExclusive(async () => {
      const result = await this.#performAction({ intent: 'rewind', action: 'discard', turn: take.id, later: 'drop' })
      if (!result) return
      const composerMessages = await this.runner.trackProgress(
        this.rewoundQuestion.returnToComposer(questionId, result.decision.inspection),
      )
      this.#reportResult(result, [this.#t('done.rewind'), ...composerMessages, ...this.#consumeLogNotice()])
      scrollToEnd(this.host.id)
      this.host.composer.focus()
    })
  }

  /** Handles "Use this answer". */
  activateTake(view: View, { questionId, take }: TakeEntry) {
    const { selectedTakes } = this.paging.state
    const above = getSelectionAbove(view, selectedTakes, questionId)
    // If a take is also selected below this one, restore `take` together with the visible turns under it.
    const request: PartialActionSpec & { intent: 'use' } =
      selectedTakes.length > above.length + 1 ||
      (selectedTakes.length > above.length && !selectedTakes.includes(take.id))
        ? { ...this.#createScreenRestore(), intent: 'use' }
        : { intent: 'use', action: 'restore', turn: take.id, later: 'drop', canChooseLater: true, browsing: above }
    return this.runner.runExclusive(() => this.#performAndReport(request))
  }

  activateEarlierTake(take: Turn) {
    const request = { intent: 'use', action: 'restore', turn: take, later: 'drop', canChooseLater: true } as const
    return this.runner.runExclusive(() => this.#performAndReport(request))
  }

  restoreTakes({ take, later }: CollapsedRowData) {
    return this.runner.runExclusive(() =>
      this.#performAndReport({ intent: 'restore', action: 'restore', turn: take, later }),
    )
  }

  keepText({ turn }: TurnInfo) {
    return this.runner.runExclusive(() => this.#performAndReport({ intent: 'keepText', action: 'restore', turn }))
  }

  /** Restores the visible takes to the model's context before a message is sent. False if it must not be sent. */
  async prepareToSend(): Promise<boolean> {
    this.runner.dismissToast()
    this.rewoundQuestion.clearRecord()
    if (this.paging.state.selectedTakes.length === 0) return true
    const switched = await this.runner.runExclusive(async () => {
      const result = await this.#performAction({ ...this.#createScreenRestore(), intent: 'switch' })
      if (!result) return false
      this.runner.showResult(result, [])
      this.paging.set({ lastRenderedTurn: undefined })
      await this.host.waitUntilIdle()
      return true
    })
    return switched === true
  }

  /** Opens a fork with the visible turns through `take`. Calls `stockBranch` instead if the `branch` feature is off. */
  forkSession({ take }: TakeEntry, stockBranch: () => void) {
    return this.runner.runExclusive(async () => {
      const status = await fetchStatus().catch(() => undefined)
      if (status?.features.some(({ id, enabled }) => id === 'branch' && !enabled)) return stockBranch()
      const request = { turn: take.id, browsing: this.paging.state.selectedTakes }
      const fork = await this.runner.trackProgress(callRoute<{ sessionId: string }>(this.host.id, 'branch', request))
      await this.host.openFork(fork.sessionId)
    })
  }

  /** Selects `entry` for its question, which also shows the turns that followed that take. */
  async showTake(view: View, entry: TakeEntry, focusRequest: FocusRequest) {
    const rows = getRows(view, selectTake(view, this.paging.state.selectedTakes, entry))
    const from = rows.findIndex((row) => row.kind === 'take' && row.take === entry.take.id)
    if (!(await this.#loadRows(rows.slice(from)))) return
    this.paging.selectTake(view, entry)
    this.ui.set({ focusRequest })
  }

  /** Expands or collapses the turns of a collapsed row. */
  async toggleCollapsedRow({ take, rows }: CollapsedRowData, focusRequest: FocusRequest) {
    if (!(await this.#loadRows(rows))) return
    this.paging.toggleExpanded(take)
    this.ui.set({ focusRequest })
  }

  async #loadRows(rows: readonly Row[]): Promise<boolean> {
    const loaded = await this.runner.trackProgress(this.host.loadTurn(getOldestTurn(rows)))
    if (!loaded) this.runner.showError(this.#t('failed.load'))
    return loaded
  }

  /** Returns the notice that the log keeps a removed turn's text, once per browser. */
  #consumeLogNotice(): string[] {
    if (preferences.state.wasToldAboutLog) return []
    preferences.set({ wasToldAboutLog: true })
    return [this.#t('done.staysInLog')]
  }

  #createScreenRestore(): Omit<ActionSpec, 'intent'> {
    const { selectedTakes } = this.paging.state
    return { action: 'restore', turn: selectedTakes.at(-1), later: 'drop', browsing: selectedTakes }
  }

  async #requestNewTake(
    { questionId, take }: TakeEntry,
    request: Omit<PartialActionSpec, 'action'>,
    message: string,
  ): Promise<boolean> {
    this.ui.set({ scrollTarget: { questionId, after: this.host.getLatestTurn() } })
    const defaults = { action: 'regenerate', turn: take.id, later: 'drop', canChooseLater: true } as const
    const result = await this.#performAction({ ...defaults, ...request })
    if (!result) return false
    const { later, inspection } = result.decision
    const count = result.reply.merged ?? 1
    this.#reportResult(result, count > 1 ? [message, this.#t('done.merged', { count })] : [message])
    if (later === 'drop' || inspection.later === 0) scrollToEnd(this.host.id)
    return true
  }

  #performAction(request: PartialActionSpec): Promise<ActionResult | undefined> {
    return this.runner.performAction({ browsing: this.paging.state.selectedTakes, ...request })
  }

  async #performAndReport(request: PartialActionSpec & { intent: SimpleIntent }): Promise<ActionResult | undefined> {
    const result = await this.#performAction(request)
    if (result) this.#reportResult(result, [this.#t(`done.${request.intent}`)])
    return result
  }

  /** Shows the toast. The control that started the action has unmounted, so keyboard focus moves to the composer. */
  #reportResult(result: ActionResult, messages: readonly string[]) {
    this.runner.showResult(result, messages, this.undoRedo.createReversalButtons('undo', result.reply.operation))
    if (this.runner.isKeyboardInitiated) this.host.composer.focus()
  }
}
