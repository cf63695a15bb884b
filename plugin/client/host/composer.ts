/** Writes to a session's composer. */

import { isFeatureOn, requireService } from './features.ts'
import type { Context } from './types.ts'

/** The content that {@link Composer.fillIfEmpty} inserted. */
export interface ComposerContent {
  text: string
  attachmentIds: readonly string[]
}

export class Composer {
  readonly #ctx: Context
  readonly #sessionId: string

  constructor(ctx: Context, sessionId: string) {
    this.#ctx = ctx
    this.#sessionId = sessionId
  }

  /** Undefined once the host has released the session, as it does after a deletion. */
  get #input() {
    if (!isFeatureOn('questionToComposer')) return undefined
    const scope = requireService(this.#ctx, 'sessions').scope(this.#sessionId)
    return scope && requireService(this.#ctx, 'conversation').input.for(scope)
  }

  isEmpty(): boolean {
    const snapshot = this.#input?.snapshot
    return snapshot?.draft.trim() === '' && snapshot.attachmentIds.length === 0
  }

  /** Focuses and fills the composer if it is empty. The result lists only the `files` that it accepted. */
  fillIfEmpty(text: string, files: readonly File[] = []): ComposerContent | undefined {
    const input = this.#input
    if (!input || !this.isEmpty() || (!text && files.length === 0)) return undefined
    // Focusing afterwards would put the caret before the text on DSH 0.2.1.
    input.focus()
    input.setDraft(text)
    const conversation = requireService(this.#ctx, 'conversation')
    const attachmentIds = conversation.createDrafts(this.#sessionId, files, true).map(({ id }) => id)
    if (input.addAttachments(attachmentIds)) return { text, attachmentIds }
    for (const id of attachmentIds) conversation.releaseDraftAttachment(id)
    return { text, attachmentIds: [] }
  }

  /** Empties the composer, unless the user has changed the text or added an attachment since `offered`. */
  clearIfUnchanged(offered: ComposerContent) {
    const input = this.#input
    if (input?.snapshot.draft !== offered.text) return
    const { attachmentIds } = input.snapshot
    if (attachmentIds.some((id) => !offered.attachmentIds.includes(id))) return
    input.setDraft('')
    for (const id of attachmentIds) {
      if (input.removeAttachment(id)) requireService(this.#ctx, 'conversation').releaseDraftAttachment(id)
    }
  }

  focus() {
    this.#input?.focus()
  }
}
