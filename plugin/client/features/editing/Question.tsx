/** A user message with Edit and Rewind buttons, its hint, and a tag if it is not in the model's context. */

import { IconEditOutlineRegular, Tag } from '@deepseek-ai/dsh-client-ui-primitives'
import { useEffect, useRef } from 'react'
import {
  findQuestionActionRow,
  findQuestionActions,
  type QuestionProps,
  useTurnOfQuestion,
  type WrapperProps,
} from '../../host/index.ts'
import type { Draft, DraftKey } from '../../state/drafts.ts'
import {
  useDisabledReason,
  useFocusRequest,
  useIsBusy,
  useOptionalSession,
  useSession,
  useVisibleTurn,
} from '../../state/session.tsx'
import { useStore } from '../../state/store.ts'
import { getFirstTurn } from '../../state/takes.ts'
import type { TakeProps } from '../buttons/ActionBar.tsx'
import { IconButton } from '../shared/Buttons.tsx'
import { IconRewind } from '../shared/Icons.tsx'
import { Editor } from './Editor.tsx'
import { Portal } from './Portal.tsx'

export function Question({ Stock, props }: WrapperProps<QuestionProps>) {
  return useOptionalSession() ? <QuestionInSession Stock={Stock} props={props} /> : <Stock {...props} />
}

function QuestionInSession({ Stock, props }: WrapperProps<QuestionProps>) {
  const visibleTurn = useVisibleTurn(useTurnOfQuestion(props))
  if (!visibleTurn || getFirstTurn(visibleTurn.take) !== visibleTurn.turn) return <Stock {...props} />
  return <TakeQuestion Stock={Stock} props={props} visibleTurn={visibleTurn} />
}

function TakeQuestion({ Stock, props, visibleTurn }: WrapperProps<QuestionProps> & TakeProps) {
  const { t, actions } = useSession()
  const { questionId, take, turn, location, isActionable } = visibleTurn
  const root = useRef<HTMLDivElement>(null)
  const draftKey: DraftKey = `question:${take.id}`
  const draft = useStore(actions.drafts, (drafts) => (isActionable ? drafts[draftKey] : undefined))
  const findActionRow = () => root.current && findQuestionActionRow(root.current)

  useEffect(() => {
    const { scrollTarget } = actions.ui.state
    if (scrollTarget?.questionId !== questionId || turn <= scrollTarget.after) return
    actions.ui.set({ scrollTarget: undefined })
    root.current?.scrollIntoView({ block: 'nearest' })
  }, [actions, questionId, turn])

  return (
    <>
      <div ref={root} className="retake-question">
        {location !== 'path' && <Tag tone="warning">{t('notInUse')}</Tag>}
        {draft ? <QuestionEditor visibleTurn={visibleTurn} draftKey={draftKey} draft={draft} /> : <Stock {...props} />}
      </div>
      {!draft && take.hint && (
        <Portal findParent={() => findActionRow()?.parentElement}>
          <p className="retake-hint">
            <b>{t('hint.before')}</b>
            {take.hint}
          </p>
        </Portal>
      )}
      {!draft && isActionable && (
        <Portal findParent={() => root.current && findQuestionActions(root.current)}>
          <Buttons visibleTurn={visibleTurn} />
        </Portal>
      )}
    </>
  )
}

function QuestionEditor({ visibleTurn, draftKey, draft }: TakeProps & { draftKey: DraftKey; draft: Draft }) {
  const { t, actions } = useSession()
  const busy = useIsBusy()
  return (
    <Editor
      {...{ draftKey, draft }}
      label={t('editor.question')}
      submitLabel={t(busy ? 'stopAndSend' : 'send')}
      disabledReason={undefined}
      enterSubmits
      onSubmit={() => actions.sendQuestionEdit(visibleTurn, draft, { stop: busy })}
    />
  )
}

function Buttons({ visibleTurn }: TakeProps) {
  const { t, actions } = useSession()
  return (
    <>
      <IconButton
        icon={IconEditOutlineRegular}
        label={t('edit')}
        disabledReason={visibleTurn.askable ? undefined : t('refused.no-question')}
        buttonRef={useFocusRequest(`edit:question:${visibleTurn.take.id}`)}
        onClick={() => actions.startQuestionEdit(visibleTurn)}
      />
      <IconButton
        icon={IconRewind}
        label={t('rewind')}
        disabledReason={useDisabledReason()}
        onClick={() => actions.rewindToTake(visibleTurn)}
      />
    </>
  )
}
