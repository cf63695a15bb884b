/** Returns a rewound question to the composer, and removes it from there when its turn is restored. */

import type { Turn, View } from '../../generated/core.ts'
import { callRoute, type Inspection } from '../api/index.ts'
import type { Translate } from '../features/shared/strings/index.ts'
import { type Block, type ComposerContent, getAttachmentName, type HostSession } from '../host/index.ts'
import { hasQuestion } from './screen.ts'
import { createPersistedStore, type Store } from './store.ts'

interface ComposerQuestion extends ComposerContent {
  questionId: Turn
  /** Whether a view without the question has arrived. The view can arrive after the action's response. */
  wasRemoved?: boolean
}

export class RewoundQuestion {
  readonly #host: HostSession
  readonly #t: Translate
  /** Persisted, since the host keeps the composer's text across a reload. */
  readonly #store: Store<{ offered?: ComposerQuestion }>

  constructor(host: HostSession, t: Translate) {
    this.#t = t
    this.#host = host
    this.#store = createPersistedStore(() => sessionStorage, `dsh-retake.rewound.${host.id}`)
  }

  /**
   * Fills the composer with the question, unless the user has typed in it, and returns the toast's sentences about
   * that. An unmodified question from an earlier call is replaced.
   */
  async returnToComposer(questionId: Turn, { turn, question, attached }: Inspection): Promise<string[]> {
    const { composer } = this.#host
    const previous = this.#store.state.offered
    if (previous) composer.clearIfUnchanged(previous)
    if (!composer.isEmpty()) return []
    const results = await Promise.allSettled(attached.map((block, index) => this.#readAttachment(turn, block, index)))
    const files = results.flatMap((result) => (result.status === 'fulfilled' ? [result.value] : []))
    const content = composer.fillIfEmpty(question, files)
    if (!content) return []
    this.#store.set({ offered: { ...content, questionId } })
    const view = this.#host.getView()
    if (view) this.removeIfRestored(view)
    const count = attached.length - content.attachmentIds.length
    return [count > 0 ? this.#t('done.rewind.partial', { count }) : this.#t('done.rewind.offered')]
  }

  /** Empties the composer if the question is back in the path and the user has not changed it. */
  removeIfRestored(view: View) {
    const { offered } = this.#store.state
    if (!offered) return
    if (!hasQuestion(view.screen, offered.questionId))
      return this.#store.set({ offered: { ...offered, wasRemoved: true } })
    if (!offered.wasRemoved) return
    this.#host.composer.clearIfUnchanged(offered)
    this.clearRecord()
  }

  clearRecord() {
    this.#store.set({ offered: undefined })
  }

  async #readAttachment(turn: Turn, block: Block, index: number): Promise<File> {
    const name = getAttachmentName(block) ?? ''
    if (block.type === 'image') {
      const image = await (await fetch(await this.#host.getImageUrl(block))).blob()
      return new File([image], name, { type: image.type })
    }
    const { data } = await callRoute<{ data: string }>(this.#host.id, 'attachment', { turn, index })
    return new File([await (await fetch(`data:;base64,${data}`)).blob()], name)
  }
}
