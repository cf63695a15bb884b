/** The state of the toast and the dialog. The page has one of each. */

import type { Effect, Later } from '../../generated/core.ts'
import type { Inspection } from '../api/index.ts'
import { affectsFiles, getConfirmedFileFields, isPlainReversal } from '../features/files/index.tsx'
import { Store } from './store.ts'

/** The user's intent, which selects the strings of the dialog and the toast. */
export type Intent =
  | 'regenerate'
  | 'retry'
  | 'startOver'
  | 'edit'
  | 'continue'
  | 'resume'
  | 'discard'
  | 'rewind'
  | 'use'
  | 'restore'
  | 'switch'
  | 'keepText'
  | 'revise'
  | 'undo'
  | 'redo'

/** These intents remove no turn, or only apply the takes that are already selected. */
const INTENTS_WITHOUT_EFFECT_WARNING: readonly Intent[] = ['continue', 'resume', 'keepText', 'revise', 'switch']

/** The inspection of an action for one value of `later`. */
export interface ActionPreview {
  later: Later
  inspection: Inspection
  /** For `undo` and `redo`, a phrase that names the operation. */
  description?: string
}

export interface Decision extends ActionPreview {
  /** The request fields from the dialog's file list. */
  fields: object
}

export interface ConfirmationRequest {
  intent: Intent
  preview: ActionPreview
  /** Set if the user can choose `later`. Inspects the action with that value. */
  loadPreview?(later: Later): Promise<ActionPreview>
  /** Whether the previous attempt failed with `changed`. */
  isRetry: boolean
  /** If true, files need confirmation only if they cannot be restored exactly, since the user has just seen them. */
  isReversal?: boolean
}

export interface Confirmation extends ConfirmationRequest {
  id: number
  /** Called with no `decision` if the user cancels. */
  resolve(decision?: Decision): void
}

export interface ToastButton {
  label: string
  onClick(): void
}

export interface Toast {
  text: string
  tone: 'done' | 'failed' | 'working'
  buttons?: readonly ToastButton[]
}

/** The removed tool calls whose effects are not undone. Empty if `inspection.files` is set, which is more precise. */
export function listIrreversibleEffects(intent: Intent, { later, inspection }: ActionPreview): readonly Effect[] {
  if (INTENTS_WITHOUT_EFFECT_WARNING.includes(intent) || inspection.files !== undefined) return []
  return later === 'drop' ? [...inspection.effects, ...inspection.laterEffects] : inspection.effects
}

function needsConfirmation({ intent, preview, loadPreview, isRetry, isReversal }: ConfirmationRequest): boolean {
  const { inspection } = preview
  const { reminders = [], running = [] } = inspection.state ?? {}
  const involvesLaterTurns = inspection.later > 0 && (loadPreview !== undefined || intent === 'rewind')
  // For `switch`, the notice under the selected take has already described this effect.
  const displaced = intent === 'switch' ? [] : inspection.displaced
  const affectedItems = [
    ...listIrreversibleEffects(intent, preview),
    ...reminders,
    ...running,
    ...displaced,
    ...(inspection.incomplete ?? []),
  ]
  const involvesFiles = isReversal ? !isPlainReversal(inspection) : affectsFiles(inspection)
  return isRetry || involvesLaterTurns || involvesFiles || affectedItems.length > 0
}

export class Overlays extends Store<{ toast?: Toast & { id: number }; confirmation?: Confirmation }> {
  #nextId = 0

  constructor() {
    super({})
  }

  /** Returns a function that dismisses this toast. */
  showToast(toast: Toast): () => void {
    const id = this.#nextId++
    this.set({ toast: { id, ...toast } })
    return () => {
      if (this.state.toast?.id === id) this.set({ toast: undefined })
    }
  }

  /** Opens the dialog only if there is an option or a side effect to show. Resolves to `undefined` on cancel. */
  async confirmAction(request: ConfirmationRequest): Promise<Decision | undefined> {
    if (!needsConfirmation(request))
      return { ...request.preview, fields: getConfirmedFileFields(request.preview.inspection) }
    this.state.confirmation?.resolve()
    const id = this.#nextId++
    const decision = await new Promise<Decision | undefined>((resolve) => {
      this.set({ confirmation: { ...request, id, resolve } })
    })
    if (this.state.confirmation?.id === id) this.set({ confirmation: undefined })
    return decision
  }
}
