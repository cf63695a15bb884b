/** The paging state of this tab. It does not affect the model's context. */

import type { Turn, View } from '../../generated/core.ts'
import { PRERENDER_RADIUS, type PrerenderRange } from './prerender.ts'
import { getSelectionAbove, Screen, type SelectedTakes, selectTake } from './screen.ts'
import { Store } from './store.ts'
import type { TakeEntry } from './takes.ts'

/** Lets the selected take be painted before more takes are prerendered. */
const PRERENDER_DELAY_MS = 50

interface State {
  selectedTakes: SelectedTakes
  /** The take ids of the collapsed rows that are expanded. */
  expandedRows: readonly Turn[]
  prerenderRange?: PrerenderRange
  /** Later turns are not rendered, because an action's turn arrives before the view that positions it. */
  lastRenderedTurn?: Turn
  /** The turns below this take are being removed, and are no longer rendered. */
  truncatedAfter?: Turn
}

const NONE: readonly Turn[] = []

export class Paging extends Store<State> {
  #cached?: { screen: Screen; selectedTakes: SelectedTakes; expandedRows: readonly Turn[] }

  constructor() {
    super({ selectedTakes: NONE, expandedRows: NONE })
  }

  getScreen(view: View): Screen {
    const { selectedTakes, expandedRows } = this.state
    const cached = this.#cached
    if (cached?.screen.view === view && cached.selectedTakes === selectedTakes && cached.expandedRows === expandedRows)
      return cached.screen
    this.#cached = { screen: new Screen(view, selectedTakes, expandedRows), selectedTakes, expandedRows }
    return this.#cached.screen
  }

  /** Called when the pager of `entry` is hovered or focused. */
  prerenderTakes(view: View, entry: TakeEntry) {
    if (this.state.prerenderRange?.questionId !== entry.questionId) this.#centerPrerenderRange(view, entry)
  }

  selectTake(view: View, entry: TakeEntry) {
    const distance = this.#getDistanceToRangeEnd(entry)
    if (distance < 0) this.#centerPrerenderRange(view, entry)
    const selectedTakes = selectTake(view, this.state.selectedTakes, entry)
    this.set({ selectedTakes })
    if (distance > 0) return
    setTimeout(() => {
      if (this.state.selectedTakes === selectedTakes) this.#centerPrerenderRange(view, entry)
    }, PRERENDER_DELAY_MS)
  }

  toggleExpanded(take: Turn) {
    const { expandedRows } = this.state
    this.set({
      expandedRows: expandedRows.includes(take)
        ? expandedRows.filter((other) => other !== take)
        : [...expandedRows, take],
    })
  }

  /** Clears the selection, so that the page shows the model's context. */
  reset() {
    const { selectedTakes, expandedRows, prerenderRange, lastRenderedTurn, truncatedAfter } = this.state
    const hasRenderOverride = (prerenderRange ?? lastRenderedTurn ?? truncatedAfter) !== undefined
    if (selectedTakes === NONE && expandedRows === NONE && !hasRenderOverride) return
    this.set({
      selectedTakes: NONE,
      expandedRows: NONE,
      prerenderRange: undefined,
      lastRenderedTurn: undefined,
      truncatedAfter: undefined,
    })
  }

  /** The number of prerendered takes between `take` and the nearer end of the range. Negative if it is outside. */
  #getDistanceToRangeEnd({ takes, take }: TakeEntry): number {
    const centerIndex = takes.findIndex(({ id }) => id === this.state.prerenderRange?.centerTake)
    return centerIndex < 0 ? -1 : PRERENDER_RADIUS - Math.abs(takes.indexOf(take) - centerIndex)
  }

  #centerPrerenderRange(view: View, { questionId, take }: TakeEntry) {
    const selectionAbove = getSelectionAbove(view, this.state.selectedTakes, questionId)
    this.set({ prerenderRange: { questionId, centerTake: take.id, selectionAbove } })
  }
}
