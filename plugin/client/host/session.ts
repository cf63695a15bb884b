/** React hooks over the host's session state. */

import { useCallback, useMemo, useRef } from 'react'
import type { Seq, Turn, View } from '../../generated/core.ts'
import type { ActionBarProps, Block, ChatSnapshot, LoadedTurn, QuestionProps, SessionProps } from './types.ts'

/**
 * The core's view of the session. The host clears its projections while it reconnects, so the last view is retained.
 * Without it, every hidden turn would be rendered until the next one arrives.
 */
export function useView({ sessionId, useProjection }: SessionProps): View | undefined {
  const view = useProjection('retake')
  const last = useRef({ sessionId, view })
  if (view !== undefined || last.current.sessionId !== sessionId) last.current = { sessionId, view }
  return last.current.view ?? undefined
}

/** Whether a turn is running or about to start. Messages in a paused queue do not count. */
export function useIsSessionBusy({ useSession }: SessionProps): boolean {
  return useSession(
    ({ running, pendingSubmissions }) => running || pendingSubmissions.some(({ placement }) => placement !== 'queued'),
  )
}

export function useIsSubagent({ useSession }: SessionProps): boolean {
  return useSession((session) => session.subagent !== null)
}

/** The outline and the events arrive on different streams, so either may be more recent. */
export function useLatestTurn({ useChat, useProjection }: SessionProps): Turn {
  const fromOutline = useProjection('turnOutline', (outline) => outline?.at(-1)?.turn ?? 0)
  return Math.max(
    fromOutline,
    useChat(({ timeline }) => timeline.turnOrder.at(-1) ?? 0),
  )
}

/** Returns a function that maps the seq of a `turn/end`, as passed to `forkAt`, to its turn. */
export function useTurnEndingAt({ useChat }: SessionProps): (seq: Seq) => Turn | undefined {
  const timeline = useRef<ChatSnapshot['timeline']>()
  timeline.current = useChat((chat) => chat.timeline)
  return useCallback(
    (seq) => [...(timeline.current?.turns.values() ?? [])].find(({ end }) => end?.seq === seq)?.turn,
    [],
  )
}

/** A prefix of the question of `turn`. Falls back to the outline, which is wrong if copies precede the question. */
export function usePromptPreview({ useChat, useProjection }: SessionProps, turn: Turn): string {
  const loaded = useChat(({ navigation }) => navigation.items().find((railItem) => railItem.turn === turn)?.prompt)
  const fromOutline = useProjection(
    'turnOutline',
    (outline) => outline?.findLast((entry) => entry.turn === turn)?.prompt,
  )
  return loaded || fromOutline || ''
}

function getActionBarMessageId(turn: LoadedTurn): string | undefined {
  return turn.data.get('turn-tail')?.closing?.finalNode.messageId
}

export function hasActionBar(turn: LoadedTurn): boolean {
  return getActionBarMessageId(turn) !== undefined
}

export function useTurnOfActionBar({ useChat, messageId }: ActionBarProps): Turn | undefined {
  // The selector runs for every streamed chunk, so the result is cached once found.
  const select = useMemo(() => {
    let found: Turn | undefined
    return ({ timeline }: ChatSnapshot) => {
      found ??= [...timeline.turns.values()].findLast((turn) => getActionBarMessageId(turn) === messageId)?.turn
      return found
    }
  }, [messageId])
  return useChat(select)
}

export const QUESTION_KINDS = ['user', 'steering']

/** The turn of `node`, if `node` is that turn's first user message. */
export function useTurnOfQuestion({ useChat, node }: QuestionProps): Turn | undefined {
  const turn = node.location.turn?.turn
  return useChat(({ locations, nodes }) => {
    if (turn === undefined) return undefined
    const first = locations.getTurn(turn).find((key) => QUESTION_KINDS.includes(nodes.get(key)?.kind ?? ''))
    return first === node.key ? turn : undefined
  })
}

export function getAttachmentName({ attachment }: Block): string | undefined {
  return (attachment as { name?: string } | undefined)?.name
}
