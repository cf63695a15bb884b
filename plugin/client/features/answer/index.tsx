/** Renders a continued answer as one message, an edited answer with its new text, and uncommitted text. */

import type { ComponentType } from 'react'
import type { Turn } from '../../../generated/core.ts'
import { ROWS } from '../../host/answer-rows.ts'
import { addStyles, type Context, type NodeProps, SLOTS, type WrapperProps, wrapSlotEntry } from '../../host/index.ts'
import { type Services, SessionProvider, useVisibleTake } from '../../state/session.tsx'
import { MessageRow } from './MessageRow.tsx'
import { installStrings } from './strings.ts'
import styles from './styles.css'
import { FailureRow, HeaderRow, type RowProps, TailRow } from './TurnRows.tsx'

export { describeProgress } from './progress.ts'
export { UncommittedText } from './UncommittedText.tsx'

export function installAnswers(ctx: Context, services: Services) {
  installStrings(ctx)
  addStyles(ctx, styles)

  function wrapRow<Props extends NodeProps>(key: string, Row: ComponentType<RowProps<Props>>) {
    function InTake({ Stock, props, turn }: WrapperProps<Props> & { turn: Turn }) {
      const take = useVisibleTake(turn)
      return take ? <Row Stock={Stock} props={props} take={take} turn={turn} /> : <Stock {...props} />
    }
    wrapSlotEntry<Props>(ctx, 'joinedAnswers', SLOTS.node, { key }, ({ Stock, props }) => {
      const turn = props.node.location.turn?.turn ?? 0
      // Most turns are not in `view.turns`, and need only this check.
      const isListed = props.useProjection('retake', (view) => view?.turns[turn] !== undefined)
      if (!isListed) return <Stock {...props} />
      return (
        <SessionProvider services={services} props={props}>
          <InTake Stock={Stock} props={props} turn={turn} />
        </SessionProvider>
      )
    })
  }

  wrapRow(ROWS.message, MessageRow)
  wrapRow(ROWS.header, HeaderRow)
  wrapRow(ROWS.tail, TailRow)
  for (const key of ROWS.failures) wrapRow(key, FailureRow)
}
