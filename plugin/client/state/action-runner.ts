/** Runs a session's actions one at a time, and shows each result in a toast. */

import { RouteError } from '../api/index.ts'
import { describeFiles } from '../features/files/index.tsx'
import { describeRouteError, type Translate } from '../features/shared/strings/index.ts'
import type { HostSession } from '../host/index.ts'
import type { Decision, Overlays, ToastButton } from './overlays.ts'
import type { Paging } from './paging.ts'
import { type ActionResult, type ActionSpec, performAction, UnknownOutcomeError } from './perform-action.ts'
import { Store } from './store.ts'

/** A request that completes within this delay shows no progress toast. */
const PROGRESS_TOAST_DELAY_MS = 600
/** The maximum delay between an action's response and the updated view. */
const VIEW_LAG_MS = 1500
/**
 * If an action removes more takes than this, they are unmounted when it is sent. Its plan can append thousands of
 * events, and the host's cost for each is proportional to the number of rendered rows.
 */
const MAX_RENDERED_REMOVED_TAKES = 10

export class ActionRunner extends Store<{ isPending: boolean }> {
  /** Whether the pending action was started from the keyboard. */
  isKeyboardInitiated = false
  /** Dismisses the toast of the latest action. */
  dismissToast = () => {}
  readonly #host: HostSession
  readonly #paging: Paging
  readonly #overlays: Overlays
  readonly #t: Translate

  constructor(host: HostSession, paging: Paging, overlays: Overlays, t: Translate) {
    super({ isPending: false })
    this.#host = host
    this.#paging = paging
    this.#overlays = overlays
    this.#t = t
  }

  /** Resolves to `undefined` if another action is pending or `action` throws. */
  async runExclusive<Result>(action: () => Promise<Result>): Promise<Result | undefined> {
    if (this.state.isPending) return undefined
    this.isKeyboardInitiated = document.activeElement?.matches(':focus-visible') ?? false
    this.set({ isPending: true })
    try {
      return await action()
    } catch (error) {
      this.showError(this.#describeError(error))
      return undefined
    } finally {
      this.set({ isPending: false })
    }
  }

  async performAction(spec: ActionSpec): Promise<ActionResult | undefined> {
    // The previous toast's buttons name an operation that is about to be superseded.
    this.dismissToast()
    const lastRenderedTurn = this.#host.getLatestTurn()
    const clearRenderLimit = () => {
      if (this.#paging.state.lastRenderedTurn === lastRenderedTurn) this.#paging.set({ lastRenderedTurn: undefined })
    }
    const onSend = ({ later, inspection }: Decision) => {
      const removesLater = later === 'drop' && (spec.action === 'regenerate' || spec.action === 'discard')
      const truncates = removesLater && inspection.later > MAX_RENDERED_REMOVED_TAKES
      this.#paging.set({ lastRenderedTurn, truncatedAfter: truncates ? spec.turn : undefined })
    }
    const trackProgress = <Value>(request: Promise<Value>) =>
      this.trackProgress(request).catch((error) => {
        clearRenderLimit()
        this.#paging.set({ truncatedAfter: undefined })
        throw error
      })
    const result = await performAction(
      { sessionId: this.#host.id, overlays: this.#overlays, trackProgress, onSend },
      spec,
    )
    setTimeout(clearRenderLimit, VIEW_LAG_MS)
    return result
  }

  async trackProgress<Value>(request: Promise<Value>): Promise<Value> {
    let dismissProgress = () => {}
    const timer = setTimeout(() => {
      dismissProgress = this.#overlays.showToast({ text: this.#t('working'), tone: 'working' })
    }, PROGRESS_TOAST_DELAY_MS)
    try {
      return await request
    } finally {
      clearTimeout(timer)
      dismissProgress()
    }
  }

  /** Shows `messages` in a toast, followed by any warnings from `reply`. */
  showResult({ reply }: ActionResult, messages: readonly string[], buttons?: readonly ToastButton[]) {
    const warnings = [describeFiles(reply), reply.saved === false && this.#t('done.unsaved')].filter(Boolean)
    const sentences = [...messages, ...warnings]
    if (sentences.length === 0) return
    const text = sentences.join(this.#t('betweenSentences'))
    this.dismissToast = this.#overlays.showToast({ text, tone: warnings.length > 0 ? 'failed' : 'done', buttons })
  }

  showError(reason: string) {
    this.#overlays.showToast({ text: reason, tone: 'failed' })
  }

  #describeError(error: unknown): string {
    if (error instanceof RouteError) return describeRouteError(this.#t, error)
    if (error instanceof UnknownOutcomeError) return this.#t('failed.unknown')
    return this.#t('failed.request', { message: error instanceof Error ? error.message : String(error) })
  }
}
