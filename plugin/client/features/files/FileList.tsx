/** The dialog's list of the file changes that an action will make. */
import { IconWarningOutlineRegular } from '@deepseek-ai/dsh-client-ui-primitives'
import { Fragment, useLayoutEffect, useState } from 'react'
import type { Command, FilePlan } from '../../../generated/files.ts'
import type { Inspected } from '../../../server/files/replies.ts'
import { FileRow } from './FileRow.tsx'
import { CommitsRow, describeObstacle } from './Repository.tsx'
import {
  DEFAULT_SELECTION,
  findRepository,
  hasMovableCommits,
  isIgnoredPath,
  isSelectable,
  isSelected,
  type Selection,
  selectFiles,
  toRequestFields,
} from './selection.ts'
import { listNames, t } from './strings.ts'

/** A group's rows are rendered this many at a time. */
const PAGE_SIZE = 200

interface Props {
  inspected: Inspected
  /** Receives the fields for the action's request, on mount and after each change. */
  onChange(fields: object): void
}

export function FileList({ inspected, onChange }: Props) {
  const { files, commands, gaps, off, repositories = [], unrestored } = inspected
  const [selection, setSelection] = useState(DEFAULT_SELECTION)
  useLayoutEffect(() => onChange(toRequestFields(inspected, selection)))

  const causes = new Set(files.map((file) => describeCause(inspected, file)))
  const warnings = [
    ...repositories.flatMap((repository) => describeObstacle(repository) ?? []).filter((text) => !causes.has(text)),
    ...gaps.map((gap) => t(gap === 'missing' && off ? `off.${off}` : `gap.${gap}`)),
    ...(unrestored ? [t('unrestored', { names: listNames(unrestored) })] : []),
  ]
  return (
    <div className="retake-files">
      {files.length > 0 && <Files inspected={inspected} selection={selection} onSelect={setSelection} />}
      {repositories.filter(hasMovableCommits).map((repository) => (
        <CommitsRow
          key={repository.path}
          repository={repository}
          isSelected={selection.restoresCommits}
          onToggle={() => setSelection({ ...selection, restoresCommits: !selection.restoresCommits })}
        />
      ))}
      {warnings.map((text) => (
        <Warning key={text} text={text} />
      ))}
      {commands.length > 0 && <Commands commands={commands} />}
    </div>
  )
}

function Warning({ text }: { text: string }) {
  return (
    <p className="retake-files-warning">
      <IconWarningOutlineRegular size={16} />
      {text}
    </p>
  )
}

/** Why `file` is skipped by default. Empty if it is not. */
function describeCause(inspected: Inspected, file: FilePlan): string {
  if (!file.hold) return ''
  const repository =
    file.hold === 'head-moved' || file.hold === 'git-state' ? findRepository(inspected, file) : undefined
  return (repository && describeObstacle(repository)) ?? t(`hold.${file.hold}`)
}

/** Skipped files sort first, except ignored ones, which sort last. */
const getRank = ({ hold }: FilePlan): number => (isIgnoredPath(hold) ? 2 : hold ? 0 : 1)

interface FilesProps {
  inspected: Inspected
  selection: Selection
  onSelect(selection: Selection): void
}

/** The files that share a cause are listed together, under one statement of it. */
function Files({ inspected, selection, onSelect }: FilesProps) {
  const { files } = inspected
  const [shownCount, setShownCount] = useState(PAGE_SIZE)
  const selectable = files.filter((file) => isSelectable(inspected, selection, file))
  const selectedCount = selectable.filter((file) => isSelected(inspected, selection, file)).length
  const groups = new Map<string, FilePlan[]>()
  for (const file of [...files].sort((one, other) => getRank(one) - getRank(other))) {
    const cause = describeCause(inspected, file)
    if (!groups.get(cause)?.push(file)) groups.set(cause, [file])
  }

  function toggleAll() {
    if (selectedCount > 0) return onSelect({ ...selectFiles(selection, files, false), restoresCommits: false })
    // Select skipped files only if no file is selected by default.
    onSelect(files.some(({ chosen }) => chosen) ? DEFAULT_SELECTION : selectFiles(selection, files, true))
  }

  function toggleFile(file: FilePlan) {
    const unit = file.database ? files.filter(({ database }) => database === file.database) : [file]
    onSelect(selectFiles(selection, unit, !isSelected(inspected, selection, file)))
  }

  return (
    <div>
      <label className="retake-files-all">
        <input
          type="checkbox"
          checked={selectedCount > 0}
          disabled={selectable.length === 0}
          ref={(input) => {
            if (input) input.indeterminate = selectedCount > 0 && selectedCount < selectable.length
          }}
          onChange={toggleAll}
        />
        {t('all')}
        <small>{t('count', { chosen: selectedCount, count: files.length })}</small>
      </label>
      <ul className="retake-files-list">
        {[...groups].map(([cause, group], index) => (
          <Fragment key={cause}>
            {(cause || index > 0) && (
              <li className="retake-files-cause">{cause ? <Warning text={cause} /> : t('others')}</li>
            )}
            {group.slice(0, shownCount).map((file) => (
              <FileRow
                key={file.path}
                file={file}
                isSelected={isSelected(inspected, selection, file)}
                isSelectable={isSelectable(inspected, selection, file)}
                onToggle={() => toggleFile(file)}
              />
            ))}
            {group.length > shownCount && (
              <li>
                <button
                  type="button"
                  className="retake-files-more"
                  onClick={() => setShownCount(shownCount + PAGE_SIZE)}
                >
                  {t('more', { count: group.length - shownCount })}
                </button>
              </li>
            )}
          </Fragment>
        ))}
      </ul>
    </div>
  )
}

function Commands({ commands }: { commands: Command[] }) {
  const distinct = new Map(commands.map((command) => [`${command.tool} ${command.summary}`, command]))
  return (
    <div className="retake-files-commands">
      <p>{t('commands')}</p>
      <ul className="retake-files-list">
        {[...distinct].map(([key, { tool, summary }]) => (
          <li key={key}>
            {tool} <code>{summary}</code>
          </li>
        ))}
      </ul>
    </div>
  )
}
