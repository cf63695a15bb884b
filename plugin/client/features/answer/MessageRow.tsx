/** The host's message row, with its text replaced by the take's joined or edited text. */

import { useLayoutEffect, useMemo } from 'react'
import type { Part, Take, TextSegment } from '../../../generated/core.ts'
import {
  getFirstText,
  getRemainingTexts,
  hasContent,
  type MessageProps,
  withData,
  withTexts,
} from '../../host/answer-rows.ts'
import type { WrapperProps } from '../../host/index.ts'
import { useSession } from '../../state/session.tsx'
import { type AnswerStore, getTexts, isContinued, useAnswer } from './answers.ts'
import { useLiveJoin } from './live-join.ts'

type RowProps = WrapperProps<MessageProps> & { take: Take }

/** A continued text is rendered in full by its last part, so that it ends at the stream and the action bar. */
export function MessageRow(row: RowProps) {
  const { view } = useSession()
  const { take, props } = row
  const message = props.node.data
  const answerState = useAnswer(take)
  if (props.groupPart === 'reasoning') return <MessageWithTexts {...row} />

  const firstText =
    message.step === 1 && view.turns[message.turn]?.role === 'continue' ? getFirstText(message) : undefined
  const awaited = answerState.answer?.turns.at(-1) === message.turn ? answerState.answer.awaited : null
  if (firstText !== undefined && awaited) {
    return <Continuation {...row} store={answerState.store} before={awaited} firstText={firstText} />
  }
  // Render no text until the answer has loaded, since the stored text would be wrong.
  const isTextPending =
    answerState.loading && (take.edited || (firstText !== undefined && message.status === 'running'))
  return <MessageWithTexts {...row} texts={isTextPending ? NO_TEXTS : getTexts(answerState, message)} />
}

const NO_TEXTS: readonly string[] = []

interface ContinuationProps extends RowProps {
  store: AnswerStore
  before: TextSegment<Part>
  firstText: string
}

function Continuation({ store, before, firstText, ...row }: ContinuationProps) {
  const { sessionId, node } = row.props
  const later = getRemainingTexts(node.data)
  const ended = node.data.status !== 'running' || later.length > 0
  const joined = useLiveJoin(sessionId, before.texts.at(-1) ?? '', firstText, ended)
  // A layout effect, so that no frame shows the earlier text twice or omits it.
  useLayoutEffect(() => {
    store.set({ streaming: true })
    return () => store.set({ streaming: false })
  }, [store])
  return <MessageWithTexts {...row} texts={[...before.texts.slice(0, -1), joined, ...later]} />
}

function MessageWithTexts({ Stock, props, take, texts }: RowProps & { texts?: readonly string[] }) {
  const { view } = useSession()
  const stored = props.node.data
  const ending = view.turns[stored.turn]?.broken?.ending
  // The host labels every interrupted message "Stopped", including kept text.
  const hidesStoppedLabel = ending === 'failed' || take.edited || isContinued(view, take, stored.turn)
  const message = useMemo(() => {
    const message = texts ? withTexts(stored, texts) : stored
    return hidesStoppedLabel && message.status === 'interrupted' ? { ...message, status: 'settled' as const } : message
  }, [stored, texts, hidesStoppedLabel])
  if (message !== stored && !hasContent(message, props.groupPart)) return null
  return <Stock {...withData(props, message)} />
}
