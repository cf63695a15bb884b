/** DOM queries and scrolling that depend on the host's markup. `page.css` has the styles that depend on it. */

import type { Turn } from '../../generated/core.ts'
import { PLACEHOLDER_NODE } from './nodes.ts'

const FLOW = '[data-slot="conversation.chat.flow"]'
const SCROLLER = '[data-conversation-scroll]'
/** Longer than the host takes to adjust the scroll position after a height change. */
const PIN_DURATION_MS = 150

function getSessionSelector(sessionId: string): string {
  return `[data-conversation-session="${CSS.escape(sessionId)}"]`
}

function findConversation(sessionId: string): Element | null {
  return document.querySelector(getSessionSelector(sessionId))
}

/** The row of buttons under the user message in `root`. */
export function findQuestionActionRow(root: Element): Element | null {
  return root.querySelector('[data-clock="start"]')
}

/** The plugin's outlet in the button row, or else the row. Steering messages and DSH 0.2.1 have no slot for it. */
export function findQuestionActions(root: Element): Element | null {
  return root.querySelector('[data-retake-question-actions]') ?? findQuestionActionRow(root)
}

/**
 * Hides the rows of each turn for which `isHidden` is true, and shows all others. Removing a row instead would
 * recalculate the styles of every row, because the host's CSS uses sibling selectors.
 */
export function setHiddenRows(sessionId: string, isHidden: (turn: Turn) => boolean) {
  for (const row of findConversation(sessionId)?.querySelector(FLOW)?.children ?? []) {
    const turn = row.getAttribute('data-chat-turn')
    const isCollapsedRow = row.getAttribute('data-chat-flow-kind') === PLACEHOLDER_NODE
    row.toggleAttribute('data-retake-hidden', turn !== null && !isCollapsedRow && isHidden(Number(turn)))
  }
}

/** Lays out the content of hidden rows now. The browser would otherwise defer that until they are shown. */
export function forceHiddenRowLayout(sessionId: string) {
  const flow = findConversation(sessionId)?.querySelector(FLOW)
  flow?.toggleAttribute('data-retake-laying-out', true)
  flow?.getBoundingClientRect()
  flow?.toggleAttribute('data-retake-laying-out', false)
}

/**
 * CSS that shows the action bar of `turn`. The host does so only for the log's last turn, which may be a no-request
 * turn.
 */
export function createActionBarStyle(sessionId: string, turn: Turn): string {
  return `${getSessionSelector(sessionId)} [data-turn-tail="${turn}"] > [data-clock="end"] { opacity: 1 !important }`
}

/** Hides the last text of the turn whose tail contains `element`. Returns a function that shows it again. */
export function hideAnswerAbove(element: Element): () => void {
  let row = element.closest('[data-chat-turn]')
  const turn = row?.getAttribute('data-chat-turn')
  while (row && !row.matches(`[data-chat-turn="${turn}"][data-chat-group-part="response"]`))
    row = row.previousElementSibling
  row?.setAttribute('data-retake-replaced', '')
  return () => row?.removeAttribute('data-retake-replaced')
}

/** The id of the session that contains `element`, or else of the one in the main view. */
export function findSessionId(element: Element | null): string | undefined {
  const selector = '[data-conversation-session]'
  const ancestor = element?.closest<HTMLElement>(selector)
  const root = ancestor ?? [...document.querySelectorAll<HTMLElement>(selector)].find((root) => root.checkVisibility())
  return root?.dataset.conversationSession
}

/** Scrolls `element` to the viewport offset `top`, and pads `column` if the scroll range is too short. */
function scrollElementTo(element: Element, top: number, scroller: Element, column: HTMLElement) {
  const getOffset = () => element.getBoundingClientRect().top - top
  if (Math.abs(getOffset()) < 1) return
  column.style.paddingBlock = ''
  scroller.scrollBy({ top: getOffset(), behavior: 'instant' })
  const remainder = getOffset()
  if (remainder <= -1) column.style.paddingTop = `${-remainder}px`
  if (remainder < 1) return
  const maxPadding = remainder + scroller.clientHeight
  column.style.paddingBottom = `${maxPadding}px`
  scroller.scrollBy({ top: remainder, behavior: 'instant' })
  const unused = scroller.scrollHeight - scroller.clientHeight - scroller.scrollTop
  column.style.paddingBottom = `${maxPadding - unused}px`
}

let cancelPin = () => {}

/** Keeps `element` at `top` pixels from the top of the viewport, even while the chat auto-scrolls. */
export function pinScrollPosition(element: Element, top: number) {
  const scroller = element.closest(SCROLLER)
  const column = element.closest(FLOW)?.parentElement
  if (!scroller || !column) return
  cancelPin()
  scrollElementTo(element, top, scroller, column)
  const observer = new ResizeObserver(() => scrollElementTo(element, top, scroller, column))
  observer.observe(column)
  const timer = setTimeout(() => observer.disconnect(), PIN_DURATION_MS)
  cancelPin = () => {
    clearTimeout(timer)
    observer.disconnect()
  }
}

/** Removes the padding that {@link pinScrollPosition} added. */
export function clearScrollPadding(sessionId: string) {
  const column = findConversation(sessionId)?.querySelector(FLOW)?.parentElement
  if (column) column.style.paddingBlock = ''
}

/** Scrolls to the end of the chat, which turns on the host's auto-scroll. */
export function scrollToEnd(sessionId: string) {
  const scroller = findConversation(sessionId)?.querySelector(SCROLLER)
  // Only a scroll or a click hides "Back to bottom", and a chat shorter than the viewport cannot scroll.
  scroller?.querySelector<HTMLElement>('button[class$="_toBottom"]')?.click()
  scroller?.scrollTo({ top: scroller.scrollHeight, behavior: 'instant' })
}
