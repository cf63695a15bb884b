/** The plugin's buttons in the host's action bar under an answer. */

import { IconRefreshOutlineRegular, IconTrashOutlineRegular } from '@deepseek-ai/dsh-client-ui-primitives'
import type { ComponentType } from 'react'
import { type ActionBarProps, useTurnOfActionBar } from '../../host/index.ts'
import {
  useDisabledReason,
  useDiscardDisabledReason,
  useSession,
  useVisibleTurn,
  type VisibleTurn,
} from '../../state/session.tsx'
import { IconButton } from '../shared/Buttons.tsx'

export interface TakeProps {
  visibleTurn: VisibleTurn
}

/** Maps the `messageId` prop of an action bar entry to its turn, and renders `Control` under a take's last turn. */
export function withActionBarTurn(Control: ComponentType<TakeProps>) {
  return function BarEntry(props: ActionBarProps) {
    const visibleTurn = useVisibleTurn(useTurnOfActionBar(props))
    return visibleTurn?.isLastTurn && <Control visibleTurn={visibleTurn} />
  }
}

export function RegenerateButton({ visibleTurn }: TakeProps) {
  const { t, actions } = useSession()
  const disabledReason = useDisabledReason(visibleTurn)
  if (!visibleTurn.isActionable) return null
  return (
    <IconButton
      icon={IconRefreshOutlineRegular}
      label={t('regenerate')}
      disabledReason={disabledReason}
      onClick={() => actions.regenerateAnswer(visibleTurn)}
    />
  )
}

/** Not rendered for a broken take, which has a text button instead. */
export function DiscardButton({ visibleTurn }: TakeProps) {
  const { t, actions } = useSession()
  const disabledReason = useDiscardDisabledReason(visibleTurn)
  if (!visibleTurn.isActionable || visibleTurn.broken) return null
  return (
    <IconButton
      icon={IconTrashOutlineRegular}
      label={t('discard')}
      disabledReason={disabledReason}
      onClick={() => actions.discardTake(visibleTurn)}
    />
  )
}
