/** The dialog's rows for an action's changes to a git repository. */
import type { Commit, RepositoryPlan } from '../../../generated/files.ts'
import { t } from './strings.ts'

const SHORT_ID_LENGTH = 7

const addLocation = (text: string, { path }: RepositoryPlan): string =>
  path === '.' ? text : t('git.in', { path, text })

/** Describes why git's state is not restored, or returns `undefined` if it is. */
export function describeObstacle(repository: RepositoryPlan): string | undefined {
  if (!repository.obstacle) return undefined
  const { kind, isLater, name } = repository.obstacle
  const cause = t(`git.${kind}`, { name: name ?? '' })
  return addLocation(t(isLater ? 'git.later' : 'git.take', { cause }), repository)
}

interface Props {
  repository: RepositoryPlan
  isSelected: boolean
  onToggle(): void
}

export function CommitsRow({ repository, isSelected, onToggle }: Props) {
  const { added, removed } = repository
  const label = addLocation(t('commits'), repository)
  const renderCommit = (effect: 'remove' | 'add') => (commit: Commit) => (
    <li key={commit.id}>
      <span>
        <code>{commit.id.slice(0, SHORT_ID_LENGTH)}</code> <bdi>{commit.subject}</bdi>
      </span>
      <span className="retake-file-effect" data-effect={isSelected ? effect : 'leave'}>
        {t(isSelected ? `commits.${effect}` : 'stays')}
      </span>
    </li>
  )
  return (
    <div data-retake-commits={repository.path}>
      <label className="retake-files-all">
        <input type="checkbox" checked={isSelected} onChange={onToggle} />
        {label}
      </label>
      <ul className="retake-files-list retake-files-commits">
        {removed.map(renderCommit('remove'))}
        {added.map(renderCommit('add'))}
      </ul>
    </div>
  )
}
