/** Look-ups of turns and takes in the core's view of a session. */

import type { BrokenTurn, Take, Turn, View } from '../../generated/core.ts'

/** A take, with its question's id and all takes of that question. */
export interface TakeEntry {
  questionId: Turn
  takes: readonly Take[]
  take: Take
}

/** A turn's state and its position in its take. */
export interface TurnInfo extends TakeEntry {
  turn: Turn
  broken: BrokenTurn | null
  /** Whether the take has a question to regenerate from. */
  askable: boolean
  /** Whether the take ends with this turn. */
  isLastTurn: boolean
}

export function getFirstTurn(take: Take): Turn {
  return take.turns[0] ?? take.id
}

export function getLastTurn(take: Take): Turn {
  return take.turns.at(-1) ?? take.id
}

interface Index {
  byId: Map<Turn, TakeEntry>
  /** An edited take shares turns with its original. Such a turn maps to the active take, or else to the oldest. */
  byTurn: Map<Turn, TakeEntry>
}

const indexes = new WeakMap<View, Index>()

function getIndex(view: View): Index {
  const cached = indexes.get(view)
  if (cached) return cached
  const index: Index = { byId: new Map(), byTurn: new Map() }
  for (const [key, question] of Object.entries(view.threads)) {
    for (const take of question.takes) {
      const entry = { questionId: Number(key), takes: question.takes, take }
      index.byId.set(take.id, entry)
      for (const turn of take.turns) {
        if (take.state === 'active' || !index.byTurn.has(turn)) index.byTurn.set(turn, entry)
      }
    }
  }
  indexes.set(view, index)
  return index
}

/** `undefined` for the only take of a question, which the view omits. */
export function findListedTake(view: View, id: Turn): TakeEntry | undefined {
  return getIndex(view).byId.get(id)
}

const implicitEntries = new Map<Turn, TakeEntry>()

/** The entry of a turn that the view omits. Its `state` is a placeholder: the view's rows determine it. */
function getImplicitEntry(turn: Turn): TakeEntry {
  const cached = implicitEntries.get(turn)
  if (cached) return cached
  const take: Take = {
    id: turn,
    turns: [turn],
    model: null,
    state: 'active',
    branch: null,
    rowIndex: null,
    hint: null,
    edited: false,
    fallback: null,
  }
  const entry = { questionId: turn, takes: [take], take }
  implicitEntries.set(turn, entry)
  return entry
}

/** `undefined` if `turn` belongs to no take. */
export function findEntryByTurn(view: View, turn: Turn): TakeEntry | undefined {
  const role = view.turns[turn]?.role
  return getIndex(view).byTurn.get(turn) ?? (role === 'silent' || role === 'empty' ? undefined : getImplicitEntry(turn))
}

export function getTurnInfo(view: View, entry: TakeEntry, turn: Turn): TurnInfo {
  const broken = view.turns[turn]?.broken ?? null
  const askable = view.turns[getFirstTurn(entry.take)]?.askable ?? true
  return { ...entry, turn, broken, askable, isLastTurn: getLastTurn(entry.take) === turn }
}
