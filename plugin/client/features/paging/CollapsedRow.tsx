/** The collapsed row that is rendered at the position of removed takes. */

import { IconTrashOutlineRegular } from '@deepseek-ai/dsh-client-ui-primitives'
import type { MouseEvent } from 'react'
import type { Turn } from '../../../generated/core.ts'
import { type NodeProps, usePromptPreview } from '../../host/index.ts'
import { preferences } from '../../state/preferences.ts'
import type { CollapsedRowData } from '../../state/screen.ts'
import { useDisabledReason, useFocusRequest, useScreen, useSession } from '../../state/session.tsx'
import { useStore } from '../../state/store.ts'
import { findListedTake, getFirstTurn } from '../../state/takes.ts'
import { IconButton, TextButton } from '../shared/Buttons.tsx'
import { IconEye, IconEyeOff, IconRewind } from '../shared/Icons.tsx'
import { maskCredentials } from '../shared/question-preview.ts'

export function CollapsedRow(props: NodeProps) {
  const { view } = useSession()
  const id = props.node.location.turn?.turn ?? 0
  const row = useScreen((screen) => screen.getCollapsedRow(id))
  const take = findListedTake(view, id)?.take
  const question = usePromptPreview(props, take ? getFirstTurn(take) : id)
  return row && <CollapsedRowContent row={row} question={question} />
}

/** The user can hide a question that holds a secret of any other form. */
function QuestionPreview({ take, question }: { take: Turn; question: string }) {
  const { t, sessionId } = useSession()
  const key = `${sessionId}:${take}`
  const isHidden = useStore(preferences, ({ hiddenQuestions }) => hiddenQuestions?.includes(key) ?? false)

  function toggleHidden() {
    const others = preferences.state.hiddenQuestions?.filter((other) => other !== key) ?? []
    preferences.set({ hiddenQuestions: isHidden ? others : [...others, key] })
  }

  return (
    <span className="retake-row-preview">
      {!isHidden && <span className="retake-row-question">{maskCredentials(question)}</span>}
      <IconButton
        icon={isHidden ? IconEyeOff : IconEye}
        label={t(isHidden ? 'left.showQuestion' : 'left.hideQuestion')}
        onClick={toggleHidden}
      />
    </span>
  )
}

function CollapsedRowContent({ row, question }: { row: CollapsedRowData; question: string }) {
  const { t, actions, isReadOnly } = useSession()
  const { take, state, count } = row
  const disabledReason = useDisabledReason()
  const control = `show:${take}`
  const isExpanded = useStore(actions.paging, (paging) => paging.expandedRows.includes(take))

  function toggleExpanded({ currentTarget }: MouseEvent<HTMLButtonElement>) {
    const { top } = currentTarget.getBoundingClientRect()
    // A row in the lower half of the viewport scrolls up, so that its expanded content is visible.
    void actions.toggleCollapsedRow(row, { control, top: isExpanded ? top : Math.min(top, innerHeight / 2) })
  }

  return (
    <div className="retake-row">
      {state === 'rewound' ? <IconRewind size={14} /> : <IconTrashOutlineRegular size={14} />}
      <span>{t(`left.${state}`, { count })}</span>
      {question !== '' && <QuestionPreview take={take} question={question} />}
      <div className="retake-row-buttons">
        <TextButton
          variant="ghost"
          label={t(isExpanded ? 'hide' : 'show')}
          buttonRef={useFocusRequest(control)}
          onClick={toggleExpanded}
        />
        {!isReadOnly && (
          <TextButton
            variant="ghost"
            label={t('restore')}
            disabledReason={disabledReason}
            onClick={() => actions.restoreTakes(row)}
          />
        )}
      </div>
    </div>
  )
}
