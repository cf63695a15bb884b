/** Wrappers of the host's header, failure and tail rows. For a continued turn, one summary line replaces them. */

import { useEffect } from 'react'
import type { Take, Turn } from '../../../generated/core.ts'
import { type HeaderProps, type TailProps, useHasActionBar, withData, withTexts } from '../../host/answer-rows.ts'
import type { NodeProps, WrapperProps } from '../../host/index.ts'
import { useSession } from '../../state/session.tsx'
import { getTexts, isContinued, useAnswer } from './answers.ts'
import { EvictedText, isEvicted } from './EvictedText.tsx'
import { Interruptions } from './Interruptions.tsx'
import { LoadFailed, UnstoredText } from './UncommittedText.tsx'

export type RowProps<Props> = WrapperProps<Props> & { take: Take; turn: Turn }

export function FailureRow({ Stock, props, take, turn }: RowProps<NodeProps>) {
  return isContinued(useSession().view, take, turn) ? null : <Stock {...props} />
}

/**
 * A continued turn keeps its header only if it hit the output limit and has collapsed steps. Other broken turns are
 * always expanded.
 */
export function HeaderRow({ Stock, props, take, turn }: RowProps<HeaderProps>) {
  const { view } = useSession()
  const isExpandable = view.turns[turn]?.broken?.ending === 'cut-off' && props.turnProcess?.hasContent
  return isContinued(view, take, turn) && !isExpandable ? null : <Stock {...props} />
}

/** Passes the joined text to the host's Copy, and renders only one action bar for a continued answer. */
export function TailRow({ Stock, props, take, turn }: RowProps<TailProps>) {
  const { view } = useSession()
  const answerState = useAnswer(take)
  const { data } = props.node
  const continuedTurns = take.turns.filter((turn) => isContinued(view, take, turn))
  const joinedTurns = continuedTurns.filter((turn) => !isEvicted(view.turns[turn]?.broken))
  const broken = view.turns[turn]?.broken
  const hasLaterActionBar = useHasActionBar(
    props,
    continuedTurns.includes(turn) ? take.turns.filter((later) => later > turn) : [],
  )

  // The view does not change when a turn completes, but this row mounts then, so it triggers the reload.
  const isStale = Boolean(answerState.answer?.awaited) && answerState.answer?.turns.at(-1) === turn
  useEffect(() => void (isStale && answerState.store.reload()), [isStale, answerState.store])

  const texts = data.closing && getTexts(answerState, data.closing)
  const closing =
    hasLaterActionBar || texts?.length === 0
      ? null
      : data.closing && texts
        ? withTexts(data.closing, texts)
        : data.closing
  return (
    <>
      {continuedTurns.includes(turn) && <UnstoredText answerState={answerState} turn={turn} />}
      {answerState.failed && turn === take.turns.at(-1) && <LoadFailed store={answerState.store} />}
      <Stock {...withData(props, closing === data.closing ? data : { ...data, closing })} />
      {continuedTurns.includes(turn) && isEvicted(broken) && (
        <EvictedText turn={turn} broken={broken} answer={answerState.answer} />
      )}
      {turn === joinedTurns.at(-1) && <Interruptions chat={props} turns={joinedTurns} answer={answerState.answer} />}
    </>
  )
}
