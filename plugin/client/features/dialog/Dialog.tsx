/** The confirmation dialog: the choice of `later`, and the action's effects outside the conversation. */

import { Button, IconWarningOutlineRegular, Modal } from '@deepseek-ai/dsh-client-ui-primitives'
import { type KeyboardEvent, type ReactNode, useId, useRef, useState } from 'react'
import type { Later } from '../../../generated/core.ts'
import { type Confirmation, listIrreversibleEffects } from '../../state/overlays.ts'
import { affectsFiles, FileList } from '../files/index.tsx'
import { describeFeature, type Translate } from '../shared/strings/index.ts'

export function Dialog({ confirmation, t }: { confirmation: Confirmation; t: Translate }) {
  const { intent, isRetry, loadPreview, resolve: answer } = confirmation
  const [preview, setPreview] = useState(confirmation.preview)
  const [later, setLater] = useState(preview.later)
  const [failed, setFailed] = useState(false)
  const requestCount = useRef(0)
  const fields = useRef({})
  const { inspection } = preview
  // False while `preview` still describes the previous value of `later`.
  const isPreviewCurrent = later === preview.later

  async function selectLater(choice: Later) {
    const requestId = ++requestCount.current
    setLater(choice)
    setFailed(false)
    // `preview` already matches `choice`, so keep it and the user's file selection.
    if (choice === preview.later) return
    const next = await loadPreview?.(choice).catch(() => undefined)
    if (requestCount.current !== requestId) return
    if (next) {
      setPreview(next)
    } else {
      setFailed(true)
      setLater(preview.later)
    }
  }

  function confirmDecision() {
    if (isPreviewCurrent) answer({ ...preview, fields: fields.current })
  }

  const footer = (
    <>
      <Button variant="outline" onClick={() => answer()}>
        {t('cancel')}
      </Button>
      <Button
        variant="primary"
        data-modal-autofocus
        aria-disabled={!isPreviewCurrent || undefined}
        onClick={confirmDecision}
      >
        {t(intent === 'edit' || intent === 'switch' ? 'send' : `proceed.${intent}`)}
      </Button>
    </>
  )
  const effects = new Map(
    listIrreversibleEffects(intent, preview).map((effect) => [`${effect.tool} ${effect.target}`, effect]),
  )
  const count = inspection.later
  return (
    <Modal
      open
      className={affectsFiles(inspection) ? 'retake-dialog retake-dialog-wide' : 'retake-dialog'}
      title={t(`confirm.${intent}`)}
      closeLabel={t('close')}
      footer={footer}
      onClose={() => answer()}
    >
      <div className="retake-dialog-body">
        {isRetry && <Warning text={t('confirm.changed')} />}
        {failed && <Warning text={t('confirm.failed')} />}
        {loadPreview && count > 0 && (
          <LaterChoices
            {...{ t, later, count }}
            sendsRequest={intent !== 'use'}
            onChoose={selectLater}
            onEnter={confirmDecision}
          />
        )}
        {intent === 'rewind' && <p>{t('confirm.rewind.count', { count: count + 1 })}</p>}
        {(intent === 'undo' || intent === 'redo') && preview.description && (
          <p>{t(`confirm.${intent}.what`, { operation: preview.description })}</p>
        )}
        {intent === 'switch' && <p>{t('confirm.switch.why')}</p>}
        <WarningList
          text={t('confirm.displaced', { count: inspection.displaced.length })}
          items={inspection.displaced.map(({ question }) => question || t('rewind.noText'))}
        />
        {inspection.files && (
          <FileList
            inspected={inspection.files}
            onChange={(fileFields) => {
              fields.current = fileFields
            }}
          />
        )}
        <WarningList
          text={t('effects')}
          items={[...effects.values()].map(({ tool, target }) => (
            <>
              <span>{tool}</span> {target && <code>{target}</code>}
            </>
          ))}
        />
        <WarningList text={t('incomplete')} items={(inspection.incomplete ?? []).map((id) => describeFeature(t, id))} />
        <WarningList text={t('state.running')} items={inspection.state?.running ?? []} />
        <WarningList text={t('state.reminders')} items={inspection.state?.reminders ?? []} />
      </div>
    </Modal>
  )
}

interface LaterChoicesProps {
  t: Translate
  later: Later
  count: number
  /** True if the action regenerates, and false if it restores a take. */
  sendsRequest: boolean
  onChoose(later: Later): void
  onEnter(): void
}

function LaterChoices({ t, later, count, sendsRequest, onChoose, onEnter }: LaterChoicesProps) {
  const group = useId()
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key !== 'Enter') return
    event.preventDefault()
    onEnter()
  }
  return (
    <fieldset className="retake-choices" aria-label={t('later.label')}>
      {(['drop', 'keep'] as const).map((choice) => (
        <label key={choice}>
          <input
            type="radio"
            name={group}
            checked={later === choice}
            onChange={() => onChoose(choice)}
            onKeyDown={onKeyDown}
          />
          <span>{t(`later.${choice}`)}</span>
          <small>{t(`later.${choice}.${sendsRequest ? 'ask' : 'use'}`, { count })}</small>
        </label>
      ))}
    </fieldset>
  )
}

function Warning({ text }: { text: string }) {
  return (
    <p className="retake-warning">
      <IconWarningOutlineRegular size={16} />
      {text}
    </p>
  )
}

function WarningList({ text, items }: { text: string; items: readonly ReactNode[] }) {
  if (items.length === 0) return null
  return (
    <div className="retake-named">
      <Warning text={text} />
      <ul>
        {items.map((item, index) => (
          <li key={index}>{item}</li>
        ))}
      </ul>
    </div>
  )
}
