/** The repair card: the planned changes and a Repair button, or the reason that the log is unrepairable. */

import { Button } from '@deepseek-ai/dsh-client-ui-primitives'
import { type ReactNode, useEffect, useState } from 'react'
import { type Failure, fetchMarkdown, type Note, requestRepair } from '../../api/repair.ts'
import { getChangeKey, getErrorKey, type Translate } from './strings.ts'

/** Limits the details, since a log can need a change on every line. */
const MAX_DETAIL_COUNT = 100

interface Props {
  sessionId: string
  t: Translate
  reopen(): Promise<void>
}

export function Card({ sessionId, t, reopen }: Props) {
  const [plan, setPlan] = useState<Awaited<ReturnType<typeof requestRepair>>>()
  const [isPending, setIsPending] = useState(false)
  const [errorMessage, setErrorMessage] = useState<string>()

  useEffect(() => {
    if (!plan) requestRepair(sessionId, false).then(setPlan)
  }, [sessionId, plan])

  const describeFailure = ({ code, message }: Failure) => (code === 'busy' ? t('busy') : t('failed', { message }))

  /** `task` resolves to an error message, or to `undefined` on success. */
  const renderButton = (label: string, task: () => Promise<string | undefined>) => (
    <Button
      variant="primary"
      size="sm"
      disabled={isPending}
      onClick={async () => {
        setIsPending(true)
        setErrorMessage(await task().catch((error) => t('failed', { message: String(error) })))
        setIsPending(false)
      }}
    >
      {label}
    </Button>
  )

  async function applyRepair() {
    const reply = await requestRepair(sessionId, true)
    // `nothing-to-do` means that another tab has just repaired the log.
    if (reply.ok || reply.code === 'nothing-to-do') await reopen()
    else if (reply.problem) setPlan(reply)
    else return describeFailure(reply)
  }

  async function saveMarkdown() {
    const reply = await fetchMarkdown(sessionId)
    if (!reply.ok) return describeFailure(reply)
    if (!reply.markdown) return t('empty')
    downloadFile(`${sessionId}.md`, reply.markdown)
  }

  if (!plan) return <Frame title={t('checking')} />
  if (plan.ok) {
    const messageKeys = new Set(plan.changes.map(({ code }) => getChangeKey(code)))
    return (
      <Frame
        title={t('repairable')}
        action={renderButton(t(isPending ? 'repairing' : 'repair'), applyRepair)}
        errorMessage={errorMessage}
      >
        <p>{t('promise')}</p>
        <ul>
          {[...messageKeys].map((key) => (
            <li key={key}>{t(key)}</li>
          ))}
        </ul>
        {/* Repair marks each unknown event type as ignorable, so the user must see the type names first. */}
        <Details notes={plan.changes} t={t} open={messageKeys.has('change.unknown')} />
      </Frame>
    )
  }
  if (plan.problem) {
    return (
      <Frame title={t('hopeless')} action={renderButton(t('save'), saveMarkdown)} errorMessage={errorMessage}>
        <p>
          {t(getErrorKey(plan.problem.code))} {t('untouched')}
        </p>
        <Details notes={[plan.problem]} t={t} />
      </Frame>
    )
  }
  if (plan.code === 'nothing-to-do') {
    return <Frame title={t('sound')} action={renderButton(t('retry'), async () => void (await reopen()))} />
  }
  // The session has no log, or Repair is off.
  if (plan.code === 'not-found') return null
  const retryButton = renderButton(t('retry'), async () => void setPlan(undefined))
  return <Frame title={t('unchecked')} action={retryButton} errorMessage={describeFailure(plan)} />
}

function Frame(props: { title: string; action?: ReactNode; errorMessage?: string; children?: ReactNode }) {
  return (
    <section className="retake-repair" aria-label={props.title}>
      <header>
        <h3 aria-live="polite">{props.title}</h3>
        {props.action}
      </header>
      {props.children}
      {props.errorMessage && <p role="alert">{props.errorMessage}</p>}
    </section>
  )
}

function Details({ notes, t, open }: { notes: Note[]; t: Translate; open?: boolean }) {
  const lines = notes
    .slice(0, MAX_DETAIL_COUNT)
    .map(({ line, message }) => (line ? t('line', { line, message }) : message))
  if (notes.length > MAX_DETAIL_COUNT) lines.push(t('more', { count: notes.length - MAX_DETAIL_COUNT }))
  return (
    <details open={open}>
      <summary>{t('details')}</summary>
      <pre>{lines.join('\n')}</pre>
    </details>
  )
}

function downloadFile(name: string, text: string) {
  const link = document.createElement('a')
  link.href = URL.createObjectURL(new Blob([text], { type: 'text/markdown;charset=utf-8' }))
  link.download = name
  link.click()
  // A Save dialog may stay open for a while before the blob is read.
  setTimeout(() => URL.revokeObjectURL(link.href), 10 * 60_000)
}
