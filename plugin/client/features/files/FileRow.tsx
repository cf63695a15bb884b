import { IconChevronDownOutlineRegular, IconChevronRightOutlineRegular } from '@deepseek-ai/dsh-client-ui-primitives'
import { useState } from 'react'
import type { FilePlan } from '../../../generated/files.ts'
import { isIgnoredPath } from './selection.ts'
import { getNameStart, t } from './strings.ts'

const LINE_KINDS: Record<string, string> = { '+': 'added', '-': 'removed', ' ': 'same' }

interface Props {
  file: FilePlan
  isSelected: boolean
  isSelectable: boolean
  onToggle(): void
}

export function FileRow({ file, isSelected, isSelectable, onToggle }: Props) {
  const { path, effect, hold, diff, from } = file
  const [isOpen, setIsOpen] = useState(false)
  const nameStart = getNameStart(path)
  const Chevron = isOpen ? IconChevronDownOutlineRegular : IconChevronRightOutlineRegular
  const content = (
    <>
      <span className="retake-file-path">
        <bdi className="retake-file-name">{path.slice(nameStart)}</bdi>
        {nameStart > 1 && <bdi className="retake-file-directory">{path.slice(0, nameStart - 1)}</bdi>}
        {from && <bdi className="retake-file-directory">{t('from', { path: from })}</bdi>}
      </span>
      <span className="retake-file-effect" data-effect={isSelected ? effect : 'leave'}>
        {t(
          effect === 'leave' ? (isIgnoredPath(hold) ? 'stays' : 'blocked') : isSelected ? `effect.${effect}` : 'stays',
        )}
      </span>
    </>
  )
  return (
    <li className="retake-file" data-retake-file={path}>
      <label>
        <input type="checkbox" aria-label={path} checked={isSelected} disabled={!isSelectable} onChange={onToggle} />
      </label>
      {diff ? (
        <button
          type="button"
          className="retake-file-summary"
          aria-expanded={isOpen}
          title={t('diff', { path })}
          onClick={() => setIsOpen(!isOpen)}
        >
          {content}
          <Chevron size={14} />
        </button>
      ) : (
        <div className="retake-file-summary">{content}</div>
      )}
      {isOpen && diff && <Diff text={diff} />}
    </li>
  )
}

function Diff({ text }: { text: string }) {
  const lines = text.replace(/\n$/, '').split(/\r?\n/)
  return (
    <pre>
      {lines.map((line, index) => (
        <span key={index} data-line={LINE_KINDS[line[0] ?? ' '] ?? 'heading'}>
          {`${line}\n`}
        </span>
      ))}
    </pre>
  )
}
