/** The footer of a turn: its failure or inactive status, and the recovery buttons. */

import {
  IconCheckOutlineRegular,
  IconPlayOutlineRegular,
  IconRefreshOutlineRegular,
  IconTrashOutlineRegular,
  Tag,
} from '@deepseek-ai/dsh-client-ui-primitives'
import { useLayoutEffect, useRef } from 'react'
import type { BrokenTurn, Usage } from '../../../generated/core.ts'
import {
  hasActionBar,
  hideAnswerAbove,
  type TurnTailProps,
  useIsAnswerReplaced,
  useIsFeatureOn,
} from '../../host/index.ts'
import type { Draft } from '../../state/drafts.ts'
import { useDisabledReason, useDiscardDisabledReason, useSession, useVisibleTurn } from '../../state/session.tsx'
import { useStore } from '../../state/store.ts'
import { describeProgress, UncommittedText } from '../answer/index.tsx'
import { Editor } from '../editing/Editor.tsx'
import { Pager } from '../paging/Pager.tsx'
import { TextButton } from '../shared/Buttons.tsx'
import type { Translate } from '../shared/strings/index.ts'
import { DiscardButton, RegenerateButton, type TakeProps } from './ActionBar.tsx'
import { RegenerateMenu } from './RegenerateMenu.tsx'

export function TurnTail(props: TurnTailProps) {
  const { t, actions } = useSession()
  return (
    <>
      {useIsAnswerReplaced(props, actions.host) && (
        <p className="retake-notice retake-replaced">
          <Tag tone="warning">{t('notInUse')}</Tag>
          {t('inactive.replaced')}
        </p>
      )}
      <TakeTail {...props} />
    </>
  )
}

function TakeTail({ turn }: TurnTailProps) {
  const { t, actions } = useSession()
  const visibleTurn = useVisibleTurn(turn.turn)
  const draft = useStore(
    actions.drafts,
    (drafts) => visibleTurn?.isActionable && drafts[`answer:${visibleTurn.take.id}`],
  )
  if (!visibleTurn?.isLastTurn) return null
  if (draft) return <AnswerEditor draft={draft} />
  const { take, takes, broken, location, isActionable } = visibleTurn
  const isInactive = location === 'branch' && takes.length > 1
  const needsOwnBar = location !== 'opened' && !hasActionBar(turn) && (takes.length > 1 || !broken)
  if (!broken && !isInactive && !needsOwnBar) return null
  const notice = broken && describeBrokenTurn(t, broken)
  return (
    <div className="retake-tail">
      {broken && (
        <UncommittedText
          turn={visibleTurn.turn}
          take={take}
          keepButton={broken.keepable && isActionable && <KeepText visibleTurn={visibleTurn} />}
        />
      )}
      {notice && <p className="retake-notice">{notice}</p>}
      {broken && isActionable && (
        <RecoveryButtons visibleTurn={visibleTurn} broken={broken} hasBar={hasActionBar(turn)} />
      )}
      {isInactive && <NotInUse visibleTurn={visibleTurn} />}
      {needsOwnBar && (
        <div className="retake-bar">
          <Pager visibleTurn={visibleTurn} />
          {!broken && <RegenerateButton visibleTurn={visibleTurn} />}
          {!broken && <RegenerateMenu visibleTurn={visibleTurn} hasText={false} />}
          <DiscardButton visibleTurn={visibleTurn} />
        </div>
      )}
    </div>
  )
}

function describeUsage(t: Translate, attempts: number, usage: Usage): string {
  const input = (usage.inputTokens + usage.cacheReadTokens + usage.cacheWriteTokens).toLocaleString('en')
  return t('usage', { count: attempts, input, output: usage.outputTokens.toLocaleString('en') })
}

function describeBrokenTurn(t: Translate, broken: BrokenTurn): string {
  const { attempts, usage } = broken
  return [describeProgress(broken), usage && describeUsage(t, attempts, usage)].filter(Boolean).join(' · ')
}

function KeepText({ visibleTurn }: TakeProps) {
  const { t, actions } = useSession()
  return (
    <TextButton
      icon={IconCheckOutlineRegular}
      label={t('keepText')}
      disabledReason={useDisabledReason()}
      onClick={() => actions.keepText(visibleTurn)}
    />
  )
}

function RecoveryButtons({
  visibleTurn,
  broken: { onward },
  hasBar,
}: TakeProps & { broken: BrokenTurn; hasBar: boolean }) {
  const { t, actions } = useSession()
  const disabledReason = useDisabledReason()
  const { fallback, hint } = visibleTurn.take
  const intent = onward?.kind === 'resume' ? 'startOver' : 'retry'
  return (
    <div className="retake-buttons">
      {onward && (
        <TextButton
          icon={IconPlayOutlineRegular}
          label={onward.kind === 'resume' ? t('resume', { step: onward.step }) : t('continue')}
          disabledReason={disabledReason}
          onClick={() => actions.continueAnswer(visibleTurn)}
        />
      )}
      <TextButton
        icon={IconRefreshOutlineRegular}
        label={t(intent)}
        disabledReason={useDisabledReason(visibleTurn)}
        onClick={() => actions.regenerateAnswer(visibleTurn, { intent, hint: hint ?? undefined })}
      />
      <RegenerateMenu visibleTurn={visibleTurn} hasText={hasBar} />
      <TextButton
        icon={IconTrashOutlineRegular}
        label={t('discard')}
        disabledReason={useDiscardDisabledReason(visibleTurn)}
        onClick={() => actions.discardTake(visibleTurn)}
      />
      {fallback !== null && visibleTurn.location === 'path' && (
        <TextButton
          icon={IconCheckOutlineRegular}
          label={t('useEarlier')}
          disabledReason={disabledReason}
          onClick={() => actions.activateEarlierTake(fallback)}
        />
      )}
    </div>
  )
}

function NotInUse({ visibleTurn }: TakeProps) {
  const { t, view, actions } = useSession()
  const disabledReason = useDisabledReason()
  const sendsFromHere = useIsFeatureOn('sendFromPaged') && visibleTurn.isActionable
  return (
    <div className="retake-inactive">
      <p>{t(sendsFromHere ? 'inactive' : 'inactive.readOnly')}</p>
      {visibleTurn.isActionable && (
        <TextButton
          variant="primary"
          label={t('use')}
          disabledReason={disabledReason}
          onClick={() => actions.activateTake(view, visibleTurn)}
        />
      )}
    </div>
  )
}

/** Rendered instead of the text that it edits. */
function AnswerEditor({ draft }: { draft: Draft }) {
  const { t, actions } = useSession()
  const root = useRef<HTMLDivElement>(null)
  useLayoutEffect(() => (root.current ? hideAnswerAbove(root.current) : undefined), [])
  return (
    <div ref={root} className="retake-tail">
      <Editor
        draftKey={`answer:${draft.take}`}
        draft={draft}
        label={t('editAnswer')}
        submitLabel={t('save')}
        disabledReason={useDisabledReason()}
        enterSubmits={false}
        onSubmit={() => actions.saveAnswerEdit(draft)}
      />
    </div>
  )
}
