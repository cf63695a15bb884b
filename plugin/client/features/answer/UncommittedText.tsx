/** Text that streamed in a broken turn and is in no message that the host renders. */

import {
  IconCheckOutlineRegular,
  IconClockOutlineRegular,
  IconCopyOutlineRegular,
  IconRefreshOutlineRegular,
  IconThinkOutlineRegular,
  MarkdownText,
  writeClipboard,
} from '@deepseek-ai/dsh-client-ui-primitives'
import { type ReactNode, useEffect, useState } from 'react'
import type { Take, Turn, UncommittedOutput } from '../../../generated/core.ts'
import { useSession } from '../../state/session.tsx'
import { TextButton } from '../shared/Buttons.tsx'
import { type AnswerState, type AnswerStore, getTexts, isContinued, useAnswer } from './answers.ts'
import { Disclosure } from './Disclosure.tsx'
import { t } from './strings.ts'

const COPIED_MS = 1000

interface UncommittedTextProps {
  turn: Turn
  take: Take
  /** Rendered beside text that can be kept. */
  keepButton?: ReactNode
}

/** Rendered under a broken turn. For a continued turn, `Interruptions` shows this text instead. */
export function UncommittedText({ turn, take, keepButton }: UncommittedTextProps) {
  const { view } = useSession()
  const answerState = useAnswer(take)
  if (isContinued(view, take, turn)) return null
  return (
    <>
      <UnstoredText answerState={answerState} turn={turn} />
      <Attempts unsaid={answerState.answer?.unsaid.find((unsaid) => unsaid.turn === turn)} keepButton={keepButton} />
    </>
  )
}

/** Text that is in the model's context, but was kept too late to have a message in its own turn. */
export function UnstoredText({ answerState, turn }: { answerState: AnswerState; turn: Turn }) {
  const text = getTexts(answerState, { turn, step: null })?.join('\n\n')
  if (!text) return null
  return (
    <div className="retake-unstored">
      <Markdown text={text} />
      <div className="retake-buttons">
        <CopyButton text={text} />
      </div>
    </div>
  )
}

/** The text and reasoning of failed attempts, which are not in the model's context. */
export function Attempts({ unsaid, keepButton }: { unsaid: UncommittedOutput | undefined; keepButton?: ReactNode }) {
  if (!unsaid) return null
  const { lost, longer, looped, reasoning } = unsaid
  const createCountParams = (text: string) => ({ count: [...text].length.toLocaleString('en') })
  const renderBox = (text: string, body: ReactNode, button?: ReactNode) => (
    <div className="retake-unsaid">
      {body}
      <div className="retake-buttons">
        <CopyButton text={text} />
        {button}
      </div>
    </div>
  )
  return (
    <>
      {reasoning && (
        <Disclosure
          className="retake-reasoning"
          icon={IconThinkOutlineRegular}
          label={t('reasoning', createCountParams(reasoning))}
        >
          {renderBox(reasoning, <div className="retake-thoughts">{reasoning}</div>)}
        </Disclosure>
      )}
      {longer && (
        <Disclosure
          className="retake-longer"
          icon={IconClockOutlineRegular}
          label={t('longer', createCountParams(longer))}
        >
          {renderBox(longer, <Markdown text={longer} />, keepButton)}
        </Disclosure>
      )}
      {looped && (
        <Disclosure
          className="retake-looped"
          icon={IconRefreshOutlineRegular}
          label={t('looped', createCountParams(looped))}
        >
          {renderBox(looped, <div className="retake-thoughts">{looped}</div>)}
        </Disclosure>
      )}
      {lost && renderBox(lost, <Markdown text={lost} />, keepButton)}
    </>
  )
}

/** In a subagent's session the routes reject every request, so no retry is offered. */
export function LoadFailed({ store }: { store: AnswerStore }) {
  if (useSession().isReadOnly) return null
  return (
    <div className="retake-buttons">
      <span className="retake-cause">{t('loadFailed')}</span>
      <TextButton variant="ghost" label={t('reload')} onClick={() => store.reload()} />
    </div>
  )
}

function Markdown({ text }: { text: string }) {
  const toolbarLabels = {
    codeLabel: t('codeBlock.title'),
    wrapLabel: t('codeBlock.wrap'),
    unwrapLabel: t('codeBlock.unwrap'),
  }
  const code = { copyLabel: t('copy'), copiedLabel: t('copied'), toolbarLabels }
  return (
    <div className="retake-markdown">
      <MarkdownText text={text} labels={{ code, footnotes: t('markdown.footnotes') }} />
    </div>
  )
}

export function CopyButton({ text }: { text: string }) {
  const [copied, setCopied] = useState(false)
  useEffect(() => {
    if (!copied) return
    const timer = setTimeout(() => setCopied(false), COPIED_MS)
    return () => clearTimeout(timer)
  }, [copied])
  return (
    <TextButton
      icon={copied ? IconCheckOutlineRegular : IconCopyOutlineRegular}
      label={t(copied ? 'copied' : 'copy')}
      onClick={() => writeClipboard(text).then(setCopied)}
    />
  )
}
