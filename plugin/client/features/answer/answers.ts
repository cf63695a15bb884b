/** Fetches a take's display text from the core, once for all rows of that take. */

import { useEffect } from 'react'
import type { Answer, Part, Take, Turn, View } from '../../../generated/core.ts'
import { callRoute } from '../../api/index.ts'
import { useSession } from '../../state/session.tsx'
import { Store, useStore } from '../../state/store.ts'

interface State {
  /** The most recent response. It stays rendered while a newer one is fetched. */
  answer?: Answer
  failed: boolean
  /** Whether the row of a running continuation renders the text of `answer.awaited`. */
  streaming: boolean
}

export class AnswerStore extends Store<State> {
  readonly #fetch: () => Promise<Answer>
  #version: string | undefined
  #requestCount = 0

  constructor(fetch: () => Promise<Answer>) {
    super({ failed: false, streaming: false })
    this.#fetch = fetch
  }

  ensureVersion(version: string) {
    if (version !== this.#version) this.reload()
    this.#version = version
  }

  reload() {
    const request = ++this.#requestCount
    this.#fetch().then(
      (answer) => request === this.#requestCount && this.set({ answer, failed: false }),
      () => request === this.#requestCount && this.set({ failed: true }),
    )
  }
}

/** The size of the LRU cache, which lets a previously shown take render without a request. */
const MAX_CACHED_ANSWERS = 200
const stores = new Map<string, AnswerStore>()

function getAnswerStore(sessionId: string, take: Take): AnswerStore {
  const key = `${sessionId} ${take.id}`
  const store = stores.get(key) ?? new AnswerStore(() => callRoute<Answer>(sessionId, 'answer', { turn: take.id }))
  stores.delete(key)
  stores.set(key, store)
  for (const oldest of stores.keys()) {
    if (stores.size <= MAX_CACHED_ANSWERS) break
    stores.delete(oldest)
  }
  return store
}

/** Whether the host's rows would omit some of the text of `take`, or render it incorrectly. */
function needsAnswer(view: View, take: Take): boolean {
  const differsFromStock = (turn: Turn) => {
    const { role, broken } = view.turns[turn] ?? {}
    return role === 'continue' || broken?.unsaid || broken?.text === 'lost' || broken?.text === 'kept-later'
  }
  return take.edited || take.turns.some(differsFromStock)
}

export interface AnswerState extends State {
  store: AnswerStore
  /** Whether `answer` is missing, or older than the take's last turn. */
  loading: boolean
}

/** `answer` is `undefined` for a take that the host renders correctly. */
export function useAnswer(take: Take): AnswerState {
  const { sessionId, view } = useSession()
  const store = getAnswerStore(sessionId, take)
  const isNeeded = needsAnswer(view, take)
  const state = useStore(store, (state) => state)
  const version = JSON.stringify(take.turns.map((turn) => [turn, view.turns[turn]]))
  useEffect(() => void (isNeeded && store.ensureVersion(version)), [store, isNeeded, version])
  if (!isNeeded) return { store, failed: false, streaming: false, loading: false }
  return { ...state, store, loading: !state.failed && state.answer?.turns.length !== take.turns.length }
}

/** The texts to render for a step: empty if a later part renders them, and `undefined` to use the message's own. */
export function getTexts({ answer, streaming }: State, { turn, step }: Part): readonly string[] | undefined {
  const isStep = (part?: Part) => part?.turn === turn && part.step === step
  if (streaming && answer?.awaited?.parts.some(isStep)) return []
  const passage = answer?.passages.find(({ parts }) => parts.some(isStep))
  return passage && (isStep(passage.parts.at(-1)) ? passage.texts : [])
}

/** Whether `turn` is broken and the next turn of `take` continues or resumes it. */
export function isContinued(view: View, take: Take, turn: Turn): boolean {
  const next = take.turns.find((other) => other > turn)
  return Boolean(view.turns[turn]?.broken) && next !== undefined && view.turns[next]?.role === 'continue'
}
