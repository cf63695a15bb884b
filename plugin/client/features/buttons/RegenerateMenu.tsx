/** The menu beside Regenerate: a hint, another model, and Edit answer. */

import {
  IconCheckOutlineRegular,
  IconChevronDownOutlineRegular,
  IconEditOutlineRegular,
  IconSendOutlineRegular,
  Menu,
  MenuItemButton,
} from '@deepseek-ai/dsh-client-ui-primitives'
import { type KeyboardEvent, useEffect, useRef, useState } from 'react'
import type { Model, ModelGroup } from '../../host/index.ts'
import { useDisabledReason, useFocusRequest, useSession } from '../../state/session.tsx'
import { IconButton } from '../shared/Buttons.tsx'
import { useInputMethod } from '../shared/input-method.ts'
import type { TakeProps } from './ActionBar.tsx'

/** Not rendered for a broken take, which has the menu beside Retry. */
export function ActionBarMenu({ visibleTurn }: TakeProps) {
  return !visibleTurn.broken && <RegenerateMenu visibleTurn={visibleTurn} hasText />
}

export function RegenerateMenu({ visibleTurn, hasText }: TakeProps & { hasText: boolean }) {
  const { t, actions } = useSession()
  const disabledReason = useDisabledReason()
  const trigger = useFocusRequest(`edit:answer:${visibleTurn.take.id}`)
  const [side, setSide] = useState<'top' | 'bottom'>()
  // Stored outside the menu, so that it persists if the request fails or the menu closes.
  const [hint, setHint] = useState<string>()
  if (!visibleTurn.isActionable || !(visibleTurn.askable || hasText)) return null
  const open = side !== undefined
  const text = hint ?? visibleTurn.take.hint ?? ''

  function closeMenu() {
    setSide(undefined)
    trigger.current?.focus({ preventScroll: true })
  }

  function submitRegenerate(model?: Model) {
    closeMenu()
    void actions.regenerateAnswer(visibleTurn, { hint: text.trim() || undefined, model })
  }

  function editAnswer() {
    closeMenu()
    void actions.startAnswerEdit(visibleTurn)
  }

  const anchor = (
    <IconButton
      icon={IconChevronDownOutlineRegular}
      label={t('regenerateWith')}
      disabledReason={disabledReason}
      expanded={open}
      buttonRef={trigger}
      onClick={({ currentTarget }) => {
        const isInLowerHalf = currentTarget.getBoundingClientRect().top > innerHeight / 2
        setSide(open ? undefined : isInLowerHalf ? 'top' : 'bottom')
      }}
    />
  )
  return (
    <Menu
      {...{ open, side, anchor }}
      portal
      className="retake-menu-anchor"
      listClassName="retake-menu"
      onClose={() => setSide(undefined)}
    >
      {visibleTurn.askable && <p className="retake-menu-heading">{t('regenerateWith')}</p>}
      {visibleTurn.askable && <HintField text={text} onChange={setHint} onSubmit={() => submitRegenerate()} />}
      {visibleTurn.askable && <Models onSelectModel={submitRegenerate} />}
      {hasText && (
        <MenuItemButton icon={<IconEditOutlineRegular />} separatorBefore={visibleTurn.askable} onSelect={editAnswer}>
          {t('editAnswer')}
        </MenuItemButton>
      )}
    </Menu>
  )
}

function HintField({ text, onChange, onSubmit }: { text: string; onChange(text: string): void; onSubmit(): void }) {
  const { t } = useSession()
  const field = useRef<HTMLInputElement>(null)
  const inputMethod = useInputMethod()
  useEffect(() => {
    // The menu is hidden and not focusable until it has been measured.
    const frame = requestAnimationFrame(() => {
      field.current?.focus({ preventScroll: true })
      // Typing then replaces the previous hint.
      field.current?.select()
    })
    return () => cancelAnimationFrame(frame)
  }, [])

  function onKeyDown(event: KeyboardEvent) {
    // Otherwise the menu would move the focus to its first or last item.
    if (event.key === 'Home' || event.key === 'End') event.stopPropagation()
    if (event.key !== 'Enter' || inputMethod.isComposingKey(event)) return
    event.preventDefault()
    if (!event.repeat) onSubmit()
  }

  return (
    <div className="retake-menu-hint">
      <input
        ref={field}
        aria-label={t('hint')}
        placeholder={t('hint.placeholder')}
        value={text}
        onChange={({ target }) => onChange(target.value)}
        onCompositionEnd={inputMethod.onCompositionEnd}
        onKeyDown={onKeyDown}
      />
      <button type="button" className="retake-action" aria-label={t('hint.submit')} onClick={onSubmit}>
        <IconSendOutlineRegular />
      </button>
    </div>
  )
}

function Models({ onSelectModel }: { onSelectModel(model: Model): void }) {
  const { t, actions } = useSession()
  const [groups, setGroups] = useState<ModelGroup[] | 'failed'>([])
  useEffect(() => {
    actions.listModels().then(setGroups, () => setGroups('failed'))
  }, [actions])
  if (groups === 'failed') return <p className="retake-menu-heading">{t('models.failed')}</p>
  return (
    <div className="retake-menu-models">
      {groups.map(({ id, name, models }) => (
        <fieldset key={id} aria-label={name}>
          <p className="retake-menu-heading">{name}</p>
          {models.map((model) => (
            <MenuItemButton key={model.model} onSelect={() => onSelectModel(model)}>
              <span className="retake-menu-model" aria-current={model.current || undefined}>
                <span className="retake-name">{model.name}</span>
                {model.current && <IconCheckOutlineRegular size={14} />}
              </span>
            </MenuItemButton>
          ))}
        </fieldset>
      ))}
    </div>
  )
}
