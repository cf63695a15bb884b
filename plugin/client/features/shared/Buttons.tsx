/** A disabled button stays in the tab order, and shows its `disabledReason` on hover, focus and tap. */

import { Button, type Icon, Tooltip } from '@deepseek-ai/dsh-client-ui-primitives'
import type { MouseEvent, Ref } from 'react'
import { useSession } from '../../state/session.tsx'

interface ActionProps {
  label: string
  disabledReason?: string
  buttonRef?: Ref<HTMLButtonElement>
  onClick(event: MouseEvent<HTMLButtonElement>): void
}

function useAvailability({ disabledReason, buttonRef, onClick }: ActionProps) {
  const { actions } = useSession()
  // Ignore the second click of a double click, which could hit another button rendered at the same position.
  const onFirstClick = (event: MouseEvent<HTMLButtonElement>) => {
    if (event.detail > 1) return
    if (disabledReason === undefined) onClick(event)
    else actions.runner.showError(disabledReason)
  }
  if (disabledReason === undefined) return { ref: buttonRef, onClick: onFirstClick }
  return {
    ref: buttonRef,
    'aria-disabled': true,
    'aria-description': disabledReason,
    onClick: onFirstClick,
  }
}

/** Styled like the host's buttons under a message. Pass `expanded` if it opens a menu. */
export function IconButton({
  icon: IconComponent,
  expanded,
  ...action
}: ActionProps & { icon: Icon; expanded?: boolean }) {
  const menu = expanded === undefined ? {} : ({ 'aria-haspopup': 'menu', 'aria-expanded': expanded } as const)
  return (
    <Tooltip label={action.disabledReason ?? action.label} disabled={expanded} side="bottom">
      <button type="button" className="retake-action" aria-label={action.label} {...menu} {...useAvailability(action)}>
        <IconComponent />
      </button>
    </Tooltip>
  )
}

export function TextButton({
  icon: IconComponent,
  variant = 'outline',
  ...action
}: ActionProps & { icon?: Icon; variant?: 'ghost' | 'outline' | 'primary' }) {
  return (
    <Tooltip label={action.disabledReason ?? ''} disabled={action.disabledReason === undefined} side="bottom">
      <Button
        className="retake-button"
        size="sm"
        variant={variant}
        icon={IconComponent && <IconComponent size={14} />}
        {...useAvailability(action)}
      >
        {action.label}
      </Button>
    </Tooltip>
  )
}
