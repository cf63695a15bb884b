/** Resolves the view's rows to the visible turns, in order, for this tab's selected takes and expanded rows. */

import type { Row, Turn, View } from '../../generated/core.ts'
import type { Line } from '../host/index.ts'
import { findEntryByTurn, findListedTake, type TakeEntry } from './takes.ts'

export type CollapsedRowData = Extract<Row, { kind: 'left' }>

/** The ids of the takes selected with a pager, from top to bottom. */
export type SelectedTakes = readonly Turn[]

/** Whether `rows` has a take of `questionId`, not counting those inside a collapsed row. */
export function hasQuestion(rows: readonly Row[], questionId: Turn): boolean {
  return rows.some((row) =>
    row.kind === 'turns'
      ? row.from <= questionId && questionId <= (row.to ?? questionId)
      : row.kind === 'take' && row.thread === questionId,
  )
}

/**
 * Traverses the view's rows. At a question with a selected take, it follows that take's link, which the core has
 * computed. `followed` lists those takes. The traversal stops before the row of `endQuestionId`.
 */
function followLinks(view: View, selectedTakes: SelectedTakes, endQuestionId?: Turn) {
  const entries = selectedTakes.flatMap((id) => findListedTake(view, id) ?? [])
  const takesByQuestion = new Map(entries.map(({ questionId, take }) => [questionId, take]))
  const rows: Row[] = []
  const followed: Turn[] = []
  let [source, index] = [view.screen, 0]
  for (let row = source[index]; row && !(row.kind === 'take' && row.thread === endQuestionId); row = source[index]) {
    const take = row.kind === 'take' ? takesByQuestion.get(row.thread) : undefined
    if (row.kind === 'take' && take && take.id !== row.take && take.rowIndex !== null) {
      source = (take.branch === null ? view.screen : view.branches[take.branch]) ?? []
      index = take.rowIndex
      followed.push(take.id)
    } else {
      rows.push(row)
      index++
    }
  }
  return { rows, followed }
}

export function getRows(view: View, selectedTakes: SelectedTakes): readonly Row[] {
  return followLinks(view, selectedTakes).rows
}

export function getSelectionAbove(view: View, selectedTakes: SelectedTakes, questionId: Turn): SelectedTakes {
  return followLinks(view, selectedTakes, questionId).followed
}

/** The selection after paging to `take`. It omits `take` if that is shown by default. */
export function selectTake(view: View, selectedTakes: SelectedTakes, { questionId, take }: TakeEntry): SelectedTakes {
  return followLinks(view, [...getSelectionAbove(view, selectedTakes, questionId), take.id]).followed
}

function getRowTurns(row: Row, latest: Turn): Turn[] {
  if (row.kind === 'left') return []
  if (row.kind === 'take') return row.turns
  return Array.from({ length: (row.to ?? latest) - row.from + 1 }, (_, index) => row.from + index)
}

/** The oldest turn that must be loaded to render `rows`. */
export function getOldestTurn(rows: readonly Row[]): Turn {
  const getOldestRowTurn = (row: Row) => (row.kind === 'turns' ? row.from : Math.min(row.take, ...getRowTurns(row, 0)))
  return rows.reduce((minimum, row) => Math.min(minimum, getOldestRowTurn(row)), Number.POSITIVE_INFINITY)
}

/** The lines to render for `rows`. `expandedRows` has the take ids of the expanded rows. */
export function getLines(rows: readonly Row[], expandedRows: readonly Turn[], latest: Turn): Line[] {
  return rows.flatMap((row): Line[] => {
    if (row.kind !== 'left') return getRowTurns(row, latest)
    return [
      `collapsed:${row.take}`,
      ...(expandedRows.includes(row.take) ? getLines(row.rows, expandedRows, latest) : []),
    ]
  })
}

/** `lines` through the last turn of the take `id`. */
export function truncateAfter(view: View, lines: readonly Line[], id: Turn): readonly Line[] {
  const index = lines.indexOf(findListedTake(view, id)?.take.turns.at(-1) ?? id)
  return index < 0 ? lines : lines.slice(0, index + 1)
}

/** Where a turn is rendered: in the path, in a selected branch, or inside an expanded row. */
export type TurnLocation = 'path' | 'branch' | 'opened'

/** An index of the visible rows by turn. Every row queries it, so it is built once for each change. */
export class Screen {
  readonly view: View
  readonly rows: readonly Row[]
  readonly #entriesByTurn = new Map<Turn, TakeEntry>()
  readonly #collapsedRows = new Map<Turn, CollapsedRowData>()
  readonly #expandedTurns = new Set<Turn>()

  constructor(view: View, selectedTakes: SelectedTakes, expandedRows: readonly Turn[]) {
    this.view = view
    this.rows = getRows(view, selectedTakes)
    this.#indexRows(this.rows, expandedRows, false)
  }

  #indexRows(rows: readonly Row[], expandedRows: readonly Turn[], isExpanded: boolean) {
    for (const row of rows) {
      if (isExpanded) for (const turn of getRowTurns(row, 0)) this.#expandedTurns.add(turn)
      if (row.kind === 'left') {
        this.#collapsedRows.set(row.take, row)
        if (expandedRows.includes(row.take)) this.#indexRows(row.rows, expandedRows, true)
      } else if (row.kind === 'take') {
        const entry = findListedTake(this.view, row.take)
        if (entry) for (const turn of row.turns) this.#entriesByTurn.set(turn, entry)
      }
    }
  }

  /** The take that `turn` is rendered in, or its default take if it is not visible. */
  getEntry(turn: Turn): TakeEntry | undefined {
    return this.#entriesByTurn.get(turn) ?? findEntryByTurn(this.view, turn)
  }

  getCollapsedRow(take: Turn): CollapsedRowData | undefined {
    return this.#collapsedRows.get(take)
  }

  getLocation(turn: Turn): TurnLocation {
    if (this.#expandedTurns.has(turn)) return 'opened'
    const take = this.getEntry(turn)?.take
    const isInPath =
      take && findListedTake(this.view, take.id) ? take.state === 'active' : hasQuestion(this.view.screen, turn)
    return isInPath ? 'path' : 'branch'
  }

  /** The visible takes, excluding those inside collapsed rows. */
  listEntries(latest: Turn): TakeEntry[] {
    const turns = this.rows.flatMap((row) => getRowTurns(row, latest))
    return [...new Set(turns.flatMap((turn) => this.getEntry(turn) ?? []))]
  }
}
