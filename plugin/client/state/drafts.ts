/** The open edits of a session. They persist across a failed request, a session switch and a reload of the tab. */

import type { Turn } from '../../generated/core.ts'
import type { Block } from '../host/index.ts'
import { createPersistedStore, type Store } from './store.ts'

export interface Draft {
  take: Turn
  text: string
  /** The images and files that have not been removed, each with its index among the question's. */
  attachments: readonly { index: number; block: Block }[]
  /** The take's hint, unless it has been removed. */
  hint?: string
}

/** By the id of the take that the editor opened on. */
export type DraftKey = `${'question' | 'answer'}:${Turn}`

export type Drafts = Store<Record<DraftKey, Draft | undefined>>

export function createDraftStore(sessionId: string): Drafts {
  return createPersistedStore(() => sessionStorage, `dsh-retake.edits.${sessionId}`)
}
