/** Makes the host's chat view render a given list of turns in a given order, in its rows and in its turn rail. */

import { useEffect, useMemo, useRef } from 'react'
import type { Seq, Turn } from '../../generated/core.ts'
import { MissingMemberError } from './features.ts'
import { RowHider, useDebouncedValue } from './hidden-rows.ts'
import type { HostSession } from './host-session.ts'
import { PLACEHOLDER_NODE } from './nodes.ts'
import { createActionBarStyle } from './page.ts'
import { WithRailInOrder } from './rail.tsx'
import { sleep } from './sleep.ts'
import type { WrapperProps } from './slots.tsx'
import type { ChatSnapshot, ChatViewProps, Grouping, OutlineEntry, Row } from './types.ts'

/** A turn's rows, or the collapsed row at a turn's position. */
export type Line = Turn | `collapsed:${Turn}`

const isTurn = (line: Line): line is Turn => typeof line === 'number'
const getLineTurn = (line: Line): Turn => (isTurn(line) ? line : Number(line.slice('collapsed:'.length)))

/** If the loaded history has fewer lines to render than this, more is loaded. */
const MIN_VISIBLE_LINES = 3
const MIN_RETRY_DELAY_MS = 250
const MAX_RETRY_DELAY_MS = 4000

const CHAT_PROPS = ['useChat', 'useConversation', 'useProjection', 'useSession', 'loadOlder', 'forkAt'] as const

/** Throws if the host's chat view lacks a prop that {@link ArrangedChat} replaces. */
export function requireChatProps(props: ChatViewProps) {
  const missing = CHAT_PROPS.find((name) => typeof props[name] !== 'function')
  if (missing) throw new MissingMemberError(`conversation.view[chat].${missing}`)
}

interface Rows {
  byTurn: Map<Turn, Row[]>
  /** Rows outside any turn, such as a command's, keyed by the preceding turn. The key is 0 before the first turn. */
  after: Map<Turn, Row[]>
}

function groupRowsByTurn(
  rows: readonly Row[],
  grouping: Grouping | undefined,
  nodes: ChatSnapshot['nodes'],
  ownCommands: readonly string[],
): Rows {
  const groups: Rows = { byTurn: new Map(), after: new Map() }
  let previous = 0
  for (const row of rows) {
    const node = row.kind === 'node' ? nodes.get(row.key) : undefined
    if (node?.kind === 'command' && ownCommands.includes((node.data as { name: string }).name)) continue
    const turn = node ? node.location.turn?.turn : grouping?.groupSource(row.key).getSnapshot()?.data.turn
    previous = turn ?? previous
    const map = turn === undefined ? groups.after : groups.byTurn
    if (!map.get(previous)?.push(row)) map.set(previous, [row])
  }
  return groups
}

/** True for a turn that belongs to no take. The rows that follow it stay visible even if it is not in `lines`. */
type TurnPredicate = (turn: Turn) => boolean

function positionRowsOutsideTurns(
  { after }: Rows,
  lines: readonly Line[],
  hasNoTake: TurnPredicate,
): Map<Line | undefined, Row[]> {
  const rowsByLine = new Map<Line | undefined, Row[]>()
  for (const [turn, rows] of after) {
    const isAlwaysVisible = turn === 0 || hasNoTake(turn)
    const line = isAlwaysVisible
      ? lines.findLast((line) => getLineTurn(line) <= turn)
      : lines.find((line) => line === turn)
    if (isAlwaysVisible || line !== undefined) rowsByLine.set(line, [...(rowsByLine.get(line) ?? []), ...rows])
  }
  return rowsByLine
}

/**
 * An outline entry for each turn in `lines`. Its `seq` is the earliest that is needed to render that turn and all
 * below.
 */
function createOutline(lines: readonly Line[], fullOutline: readonly OutlineEntry[]): OutlineEntry[] {
  const byTurn = new Map(fullOutline.map((entry) => [entry.turn, entry]))
  let seq: Seq = Number.POSITIVE_INFINITY
  const entries = lines.toReversed().flatMap((line) => {
    const entry = byTurn.get(getLineTurn(line))
    seq = Math.min(seq, entry?.seq ?? seq)
    return entry && isTurn(line) ? [{ ...entry, seq }] : []
  })
  return entries.reverse()
}

/** `base` with some members replaced. The host's snapshots hold class instances, which a spread would flatten. */
function overrideMembers<Base extends object>(base: Base, members: Partial<Base>): Base {
  return Object.create(base, Object.getOwnPropertyDescriptors(members))
}

/**
 * History is loaded from the end of the log, whose order differs from that of `lines`. Only the lines below the last
 * unloaded one are rendered, and `loadOlder` loads back to that line.
 */
function useLoadedRange(props: ChatViewProps, session: HostSession, lines: readonly Line[]) {
  const timeline = props.useChat((chat) => chat.timeline)
  const isFolded = props.useConversation(({ inheritedHistoryFolded }) => inheritedHistoryFolded === true)
  const isOpen = props.useSession(({ openState }) => openState === 'open')
  const firstTurn = props.useProjection('turnOutline', (outline) => outline?.[0]?.turn)
  const firstLoadedTurn = timeline.turnOrder[0] ?? 0
  // After a reconnect `hasMore` can be false although earlier turns exist. See `HostSession.loadThrough`.
  const hasMore = props.useSession(({ hasMore }) => hasMore) || (firstTurn ?? firstLoadedTurn) < firstLoadedTurn
  const oldest = isOpen && hasMore && !isFolded ? firstLoadedTurn : 0
  const isOldestComplete = timeline.turns.get(oldest)?.start !== undefined
  const lastMissingIndex = lines.findLastIndex(
    (line) => getLineTurn(line) < oldest || (line === oldest && !isOldestComplete),
  )
  const firstVisibleIndex = lines[lastMissingIndex] === oldest ? lastMissingIndex : lastMissingIndex + 1
  const createSeqSelector = (lines: readonly Line[]) => (outline: readonly OutlineEntry[] | undefined) => {
    if (lines.length === 0) return undefined
    const turn = Math.min(...lines.map(getLineTurn))
    return outline?.findLast((entry) => entry.turn === turn)?.seq
  }
  const linesToLoad = lines.slice(Math.max(0, lastMissingIndex + 1 - MIN_VISIBLE_LINES), lastMissingIndex + 1)
  const nextSeq = props.useProjection('turnOutline', createSeqSelector(linesToLoad))
  // If `lines` is in log order here, the host's own page of history is sufficient, however few turns it has.
  const isInLogOrder = getLineTurn(lines[firstVisibleIndex - 1] ?? oldest) === oldest - 1
  const needsMoreHistory =
    lines.length - firstVisibleIndex <
    (isInLogOrder ? Math.min(MIN_VISIBLE_LINES, timeline.turnOrder.length) : MIN_VISIBLE_LINES)

  useHistoryThrough(session, needsMoreHistory ? nextSeq : undefined)

  // A host with `consumeOlder` loads one page at a time for as long as the chat is scrolled to the top.
  const isAdjacent = 'consumeOlder' in props || getLineTurn(lines[lastMissingIndex] ?? oldest) >= oldest - 1
  const loadOlder = () => (isAdjacent || nextSeq === undefined ? props.loadOlder() : void session.loadThrough(nextSeq))
  return { firstVisibleIndex, loadOlder, hasEarlier: lastMissingIndex >= 0 || timeline.turnOrder.length === 0 }
}

/** Loads history back to `seq`, and retries with exponential backoff, since the host reports no failure. */
function useHistoryThrough(session: HostSession, seq: Seq | undefined) {
  useEffect(() => {
    if (seq === undefined) return
    let isCancelled = false
    async function loadUntilCancelled(seq: Seq) {
      // Success does not end the loop: a reconnect can replace the loaded events before they are rendered.
      for (let delay = MIN_RETRY_DELAY_MS; !isCancelled; delay = Math.min(delay * 2, MAX_RETRY_DELAY_MS)) {
        await session.loadThrough(seq)
        await sleep(delay)
      }
    }
    void loadUntilCancelled(seq)
    return () => {
      isCancelled = true
    }
  }, [session, seq])
}

interface Arrangement {
  session: HostSession
  lines: readonly Line[]
  /** `lines`, plus the lines that are prerendered and hidden. */
  renderedLines: readonly Line[]
  /** The last turn of the model's context. The chat auto-scrolls while it streams. */
  tail: Turn | undefined
  hasNoTake: TurnPredicate
  /** The commands whose rows are hidden. Such rows exist if another front end ran the command. */
  ownCommands: readonly string[]
}

export function ArrangedChat({
  Stock,
  props,
  session,
  lines,
  renderedLines,
  tail,
  hasNoTake,
  ownCommands,
}: WrapperProps<ChatViewProps> & Arrangement) {
  const grouping = props.useConversation(({ views }) => views.grouped('chat'))
  const allRows = props.useConversation(({ views }) => views.grouped('chat')?.entries)
  const nodes = props.useChat((chat) => chat.nodes)
  const timeline = props.useChat((chat) => chat.timeline)
  const allKeys = props.useChat((chat) => chat.order)
  const allRailItems = props.useChat((chat) => chat.navigation.items())
  const fullOutline = props.useProjection('turnOutline')
  const { firstVisibleIndex, loadOlder, hasEarlier } = useLoadedRange(props, session, lines)
  const hasHiddenLines = renderedLines.length > lines.length
  const visible = useMemo(() => lines.slice(firstVisibleIndex), [lines, firstVisibleIndex])

  const rows = useMemo(
    () => groupRowsByTurn(allRows ?? [], grouping, nodes, ownCommands),
    [grouping, allRows, nodes, ownCommands],
  )
  const arranged = useMemo(() => {
    const rowsOutsideTurns = positionRowsOutsideTurns(rows, visible, hasNoTake)
    const getLineRows = (line: Line): Row[] => {
      if (isTurn(line)) return rows.byTurn.get(line) ?? []
      const key = timeline.turns.get(getLineTurn(line))?.data.get(PLACEHOLDER_NODE)
      return key === undefined ? [] : [{ kind: 'node', key }]
    }
    const unloadedLines = new Set(lines.slice(0, firstVisibleIndex))
    const uniqueLines = [...new Set(renderedLines)].filter((line) => !unloadedLines.has(line))
    return [
      ...(rowsOutsideTurns.get(undefined) ?? []),
      ...uniqueLines.flatMap((line) => [...getLineRows(line), ...(rowsOutsideTurns.get(line) ?? [])]),
    ]
  }, [rows, lines, renderedLines, firstVisibleIndex, visible, timeline, hasNoTake])
  const entries = useStableList(
    arranged,
    (left, right) => left === right || (left.key === right.key && left.groupPart === right.groupPart),
  )

  // The chat scrolls to its end when the last key in `order` is a new question, so `order` must end with a node of
  // `tail`.
  const order = useMemo(() => {
    const lastKey = rows.byTurn.get(tail ?? 0)?.findLast(({ kind }) => kind === 'node')?.key
    return lastKey === undefined || tail === timeline.turnOrder.at(-1) ? allKeys : [...allKeys, lastKey]
  }, [allKeys, rows, tail, timeline])

  // Adding or removing a rail item recalculates the styles of every row, so the rail is debounced during paging.
  const currentRail = useMemo(() => ({ lines, visible }), [lines, visible])
  const rail = useDebouncedValue(currentRail, hasHiddenLines)
  const outline: readonly OutlineEntry[] = useMemo(
    () => createOutline(rail.lines, fullOutline ?? []),
    [rail.lines, fullOutline],
  )
  const railItems = useMemo(() => {
    const byTurn = new Map(allRailItems.map((railItem) => [railItem.turn, railItem]))
    return rail.visible.filter(isTurn).flatMap((turn) => byTurn.get(turn) ?? [])
  }, [allRailItems, rail.visible])

  const arrangedProps: ChatViewProps = {
    ...props,
    loadOlder,
    useSession: (select) =>
      props.useSession((session) => select(hasEarlier ? session : { ...session, hasMore: false })),
    useChat: (select) =>
      props.useChat((chat) => select(overrideMembers(chat, { order, navigation: { items: () => railItems } }))),
    useConversation: (select) =>
      props.useConversation((conversation) => {
        const { views } = conversation
        const grouped = (target: string) =>
          target === 'chat' && grouping ? overrideMembers(grouping, { entries }) : views.grouped(target)
        return select(overrideMembers(conversation, { views: overrideMembers(views, { grouped }) }))
      }),
    useProjection: (key, select = (value) => value as never) =>
      props.useProjection(key, (value) => select(key === 'turnOutline' ? (outline as typeof value) : value)),
  }
  return (
    <>
      {hasHiddenLines && <RowHider sessionId={props.sessionId} visibleLines={lines} entries={entries} />}
      {tail !== undefined && tail !== timeline.turnOrder.at(-1) && (
        <style>{createActionBarStyle(props.sessionId, tail)}</style>
      )}
      <WithRailInOrder Stock={Stock} props={arrangedProps} order={rail.lines} />
    </>
  )
}

/** Returns the previous array while its items are equal, since a new array rerenders every row of the chat. */
function useStableList<Item>(list: Item[], isEqual: (left: Item, right: Item) => boolean): Item[] {
  const previousList = useRef(list)
  const isUnchanged =
    previousList.current.length === list.length &&
    list.every((item, index) => isEqual(item, previousList.current[index] as Item))
  if (!isUnchanged) previousList.current = list
  return previousList.current
}
