import { useCallback, useEffect, useLayoutEffect, useMemo, useState } from 'react'
import type { Seq, Turn, View } from '../../../generated/core.ts'
import {
  ArrangedChat,
  type ChatViewProps,
  clearScrollPadding,
  type HostSession,
  isFeatureOn,
  requireChatProps,
  useIsFeatureOn,
  useLatestTurn,
  useTurnEndingAt,
  useView,
  type WrapperProps,
} from '../../host/index.ts'
import type { Actions } from '../../state/actions.ts'
import { getPrerenderedLines, includeVisibleLines } from '../../state/prerender.ts'
import { getLines, getRows, truncateAfter } from '../../state/screen.ts'
import { useStore } from '../../state/store.ts'
import { findEntryByTurn } from '../../state/takes.ts'
import { COMMAND_NAMES } from '../commands/index.ts'

const EMPTY_VIEW: View = { screen: [{ kind: 'turns', from: 0, to: null }], branches: {}, threads: {}, turns: {} }

/** The host's chat view, restricted to the visible turns of the core's view. */
export function Chat({ Stock, props, actions }: WrapperProps<ChatViewProps> & { actions: Actions }) {
  requireChatProps(props)
  const view = useView(props) ?? EMPTY_VIEW
  const { selectedTakes, expandedRows, prerenderRange, lastRenderedTurn, truncatedAfter } = useStore(
    actions.paging,
    (paging) => paging,
  )
  const newest = useLatestTurn(props)
  const latest = lastRenderedTurn ?? newest
  usePagingReset(actions, view, newest)
  useInitialViewRefresh(props, actions)

  const lines = useMemo(() => {
    const lines = getLines(getRows(view, selectedTakes), expandedRows, latest)
    return truncatedAfter === undefined ? lines : truncateAfter(view, lines, truncatedAfter)
  }, [view, selectedTakes, expandedRows, latest, truncatedAfter])
  const prerendered = useMemo(
    () => prerenderRange && getPrerenderedLines(view, prerenderRange, latest),
    [view, prerenderRange, latest],
  )
  const renderedLines = useMemo(
    () => (prerendered && truncatedAfter === undefined ? includeVisibleLines(prerendered, lines) : lines),
    [prerendered, lines, truncatedAfter],
  )
  const tail = useMemo(
    () => getLines(view.screen, [], latest).findLast((line) => typeof line === 'number'),
    [view, latest],
  )
  const hasNoTake = useCallback((turn: Turn) => findEntryByTurn(view, turn) === undefined, [view])
  const forkAt = useBranch(props, actions)
  const ownCommands = useOwnCommands(actions, view !== EMPTY_VIEW)
  return (
    <ArrangedChat
      Stock={Stock}
      props={{ ...props, forkAt }}
      session={actions.host}
      {...{ lines, renderedLines, tail, hasNoTake, ownCommands }}
    />
  )
}

/** Resets the paging state when the conversation changes, from this tab or any other. */
function usePagingReset({ paging, host, rewoundQuestion }: Actions, view: View, newest: Turn) {
  const path = useMemo(() => JSON.stringify(view.screen), [view])
  useLayoutEffect(() => {
    paging.reset()
    clearScrollPadding(host.id)
  }, [paging, host, path])
  useLayoutEffect(() => {
    if ((paging.state.lastRenderedTurn ?? paging.state.truncatedAfter) !== undefined) return
    paging.reset()
    clearScrollPadding(host.id)
  }, [paging, host, newest])
  useEffect(() => void (view !== EMPTY_VIEW && rewoundQuestion.removeIfRestored(view)), [rewoundQuestion, path])
  // The composer stays mounted without the chat, and must not send from a selected take that is no longer visible.
  useEffect(() => () => paging.reset(), [paging])
}

function useOwnCommands({ host }: Actions, hasView: boolean): readonly string[] {
  const [listed, setListed] = useState<HostSession>()
  const isOn = useIsFeatureOn('pageCommands')
  useEffect(() => {
    if (!isOn) return
    host.loadCommands().then(
      () => setListed(host),
      () => {},
    )
  }, [host, isOn])
  return useMemo(() => COMMAND_NAMES.filter((name) => host.handlesCommand(name)), [host, hasView, listed, isOn])
}

const refreshed = new WeakSet<Actions>()

function useInitialViewRefresh({ useSession }: ChatViewProps, actions: Actions) {
  const open = useSession(({ openState }) => openState === 'open')
  useEffect(() => {
    if (refreshed.has(actions)) return
    refreshed.add(actions)
    if (open) actions.host.refreshView().catch(() => {})
  }, [actions, open])
}

/** The host's Branch copies a prefix of the log, which matches the visible turns only if no action has run. */
function useBranch(props: ChatViewProps, actions: Actions) {
  const findTurnEndingAt = useTurnEndingAt(props)
  const { forkAt } = props
  return useCallback(
    (seq: Seq) => {
      const view = actions.host.getView()
      const turn = findTurnEndingAt(seq)
      const entry =
        view && view.screen.length > 1 && turn !== undefined && actions.paging.getScreen(view).getEntry(turn)
      if (entry && isFeatureOn('branch')) void actions.forkSession(entry, () => forkAt(seq))
      else forkAt(seq)
    },
    [actions, forkAt, findTurnEndingAt],
  )
}
