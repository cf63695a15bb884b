/** Hides the prerendered rows of the host's chat. */

import { useEffect, useLayoutEffect, useRef, useState } from 'react'
import { forceHiddenRowLayout, setHiddenRows } from './page.ts'
import type { Row } from './types.ts'

const DEBOUNCE_MS = 300

interface RowHiderProps {
  sessionId: string
  visibleLines: readonly unknown[]
  entries: readonly Row[]
}

/** Render it before the chat, so that the rows are hidden before the chat's own effects measure them. */
export function RowHider({ sessionId, visibleLines, entries }: RowHiderProps) {
  useLayoutEffect(() => {
    const visible = new Set(visibleLines)
    setHiddenRows(sessionId, (turn) => !visible.has(turn))
  })
  useLayoutEffect(() => forceHiddenRowLayout(sessionId), [sessionId, entries])
  useLayoutEffect(() => () => setHiddenRows(sessionId, () => false), [sessionId])
  return null
}

/** Returns `value`, debounced by `DEBOUNCE_MS` while `isEnabled` is true. */
export function useDebouncedValue<Value>(value: Value, isEnabled: boolean): Value {
  const debounced = useRef(value)
  const [, forceRender] = useState({})
  if (!isEnabled) debounced.current = value
  useEffect(() => {
    if (debounced.current === value) return
    const timer = setTimeout(() => {
      debounced.current = value
      forceRender({})
    }, DEBOUNCE_MS)
    return () => clearTimeout(timer)
  }, [value])
  return debounced.current
}
