/**
 * The inline editor of a question or an answer. The host's `InlineEditor` is unsuitable: it closes on the Escape that
 * dismisses an input method's candidates.
 */

import { FileTypeIcon, IconCloseOutlineRegular } from '@deepseek-ai/dsh-client-ui-primitives'
import { type KeyboardEvent, useEffect, useLayoutEffect, useState } from 'react'
import { type Block, getAttachmentName } from '../../host/index.ts'
import type { Draft, DraftKey } from '../../state/drafts.ts'
import { useFocusRequest, useSession } from '../../state/session.tsx'
import { useStore } from '../../state/store.ts'
import { IconButton, TextButton } from '../shared/Buttons.tsx'
import { useInputMethod } from '../shared/input-method.ts'

interface EditorProps {
  draftKey: DraftKey
  draft: Draft
  label: string
  submitLabel: string
  disabledReason: string | undefined
  /** If false, as for an answer, Enter inserts a line break, and Ctrl+Enter or ⌘+Enter submits. */
  enterSubmits: boolean
  onSubmit(): void
}

export function Editor({ draftKey, draft, label, submitLabel, enterSubmits, onSubmit, ...props }: EditorProps) {
  const { t, actions } = useSession()
  const field = useFocusRequest<HTMLTextAreaElement>(`editor:${draftKey}`)
  const inputMethod = useInputMethod()
  const isPending = useStore(actions.runner, (runner) => runner.isPending)
  const isEmpty = draft.text.trim() === '' && draft.attachments.length === 0
  const disabledReason = props.disabledReason ?? (isEmpty ? t('refused.empty') : undefined)

  useLayoutEffect(() => {
    field.current?.setSelectionRange(field.current.value.length, field.current.value.length)
  }, [field])

  function onKeyDown(event: KeyboardEvent) {
    if (event.key !== 'Enter' && event.key !== 'Escape') return
    event.stopPropagation()
    if (inputMethod.isComposingKey(event)) return
    const isSubmitKey = event.ctrlKey || event.metaKey || (enterSubmits && !event.shiftKey && !event.altKey)
    if (event.key === 'Enter' && !isSubmitKey) return
    event.preventDefault()
    if (event.repeat) return
    if (event.key === 'Escape') actions.cancelEdit(draftKey)
    else if (disabledReason) actions.runner.showError(disabledReason)
    else onSubmit()
  }

  function removeAttachment(index: number) {
    actions.changeDraft(draftKey, { attachments: draft.attachments.filter((other) => other.index !== index) })
    field.current?.focus()
  }

  function removeHint() {
    actions.changeDraft(draftKey, { hint: undefined })
    field.current?.focus()
  }

  return (
    <div className="retake-editor">
      {draft.attachments.length > 0 && (
        <ul className="retake-attachments">
          {draft.attachments.map(({ index, block }) => (
            <Attachment key={index} block={block} onRemove={() => removeAttachment(index)} />
          ))}
        </ul>
      )}
      <div className="retake-editor-field" data-text={draft.text}>
        <textarea
          ref={field}
          rows={1}
          aria-label={label}
          value={draft.text}
          readOnly={isPending}
          onChange={({ target }) => actions.changeDraft(draftKey, { text: target.value })}
          onCompositionEnd={inputMethod.onCompositionEnd}
          onKeyDown={onKeyDown}
        />
      </div>
      {draft.hint && (
        <div className="retake-editor-hint">
          <p className="retake-hint">
            <b>{t('hint.before')}</b>
            {draft.hint}
          </p>
          <IconButton icon={IconCloseOutlineRegular} label={t('hint.remove')} onClick={removeHint} />
        </div>
      )}
      <div className="retake-buttons">
        <TextButton label={t('cancel')} onClick={() => actions.cancelEdit(draftKey)} />
        <TextButton variant="primary" label={submitLabel} disabledReason={disabledReason} onClick={onSubmit} />
      </div>
    </div>
  )
}

function Attachment({ block, onRemove }: { block: Block; onRemove(): void }) {
  const { t, actions } = useSession()
  const [url, setUrl] = useState<string>()
  const name = getAttachmentName(block) ?? t('editor.image')
  useEffect(() => {
    if (block.type === 'image') actions.host.getImageUrl(block).then(setUrl, () => {})
  }, [actions, block])
  return (
    <li>
      {url ? <img src={url} alt="" /> : <FileTypeIcon path={name} size={24} />}
      <span className="retake-name">{name}</span>
      <IconButton icon={IconCloseOutlineRegular} label={t('editor.remove', { name })} onClick={onRemove} />
    </li>
  )
}
