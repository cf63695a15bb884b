/**
 * Computes the lines of the takes adjacent to a pager, which are rendered hidden. Paging to one then only toggles an
 * attribute. Adding a row makes the browser recalculate the styles of every row: about 300 ms of CPU with 40 turns.
 */

import type { Turn, View } from '../../generated/core.ts'
import type { Line } from '../host/index.ts'
import { getLines, getRows, type SelectedTakes } from './screen.ts'
import { findListedTake } from './takes.ts'

/** The number of prerendered takes on each side of the visible one. */
export const PRERENDER_RADIUS = 4
/** A branch with more lines is rendered only when selected, since rendering it on hover would block the page. */
const MAX_PRERENDERED_LINES = 24

export interface PrerenderRange {
  questionId: Turn
  centerTake: Turn
  /** The takes that are selected above `questionId`. */
  selectionAbove: SelectedTakes
}

/** Inserts each line of `other` that `lines` lacks before the line that follows it in `other`. */
function mergeLines(lines: readonly Line[], other: readonly Line[]): readonly Line[] {
  const existing = new Set(lines)
  const insertions = new Map<Line, Line[]>()
  let added: Line[] = []
  for (const line of other) {
    if (!existing.has(line)) added.push(line)
    else if (added.length > 0) {
      insertions.set(line, added)
      added = []
    }
  }
  return [...lines.flatMap((line) => [...(insertions.get(line) ?? []), line]), ...added]
}

/** The lines for `selectionAbove`, merged with the branch of each take within `PRERENDER_RADIUS` of `centerTake`. */
export function getPrerenderedLines(view: View, { centerTake, selectionAbove }: PrerenderRange, latest: Turn) {
  const baseLines = getLines(getRows(view, selectionAbove), [], latest)
  const entry = findListedTake(view, centerTake)
  if (!entry) return baseLines
  const existing = new Set(baseLines)
  const index = entry.takes.indexOf(entry.take)
  return entry.takes
    .slice(Math.max(0, index - PRERENDER_RADIUS), index + PRERENDER_RADIUS + 1)
    .map(({ id }): readonly Line[] => getLines(getRows(view, [...selectionAbove, id]), [], latest))
    .filter((lines) => lines.filter((line) => !existing.has(line)).length <= MAX_PRERENDERED_LINES)
    .reduce(mergeLines, baseLines)
}

/** Returns `prerendered` itself if `visible` is a subsequence of it, so that no row has to move. */
export function includeVisibleLines(prerendered: readonly Line[], visible: readonly Line[]): readonly Line[] {
  let matchCount = 0
  for (const line of prerendered) if (line === visible[matchCount]) matchCount++
  return matchCount === visible.length ? prerendered : mergeLines(visible, prerendered)
}
