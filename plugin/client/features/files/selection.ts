/** The user's file selection, and its conversion to request fields. */
import type { FilePlan, RepositoryPlan } from '../../../generated/files.ts'
import type { Inspected } from '../../../server/files/replies.ts'

/** The user's overrides of the default selection. They persist across inspections. */
export interface Selection {
  /** By path. */
  files: ReadonlyMap<string, boolean>
  restoresCommits: boolean
}

export const DEFAULT_SELECTION: Selection = { files: new Map(), restoresCommits: true }

export const hasMovableCommits = ({ obstacle, added, removed }: RepositoryPlan): boolean =>
  !obstacle && added.length + removed.length > 0

/** Whether a file is skipped only because its path is ignored, which is expected and not reported as a failure. */
export const isIgnoredPath = (hold: FilePlan['hold']): boolean => hold === 'ignored' || hold === 'unchecked'

export const findRepository = ({ repositories }: Inspected, file: FilePlan): RepositoryPlan | undefined =>
  repositories?.find(({ path }) => path === file.repository)

/** Whether the user has chosen to keep the commits of the file's repository. */
function keepsCommits(inspected: Inspected, selection: Selection, file: FilePlan): boolean {
  const repository = findRepository(inspected, file)
  return !selection.restoresCommits && repository !== undefined && hasMovableCommits(repository)
}

/** An index-only change cannot be selected if its repository's commits are kept. */
export const isSelectable = (inspected: Inspected, selection: Selection, file: FilePlan): boolean =>
  file.effect !== 'leave' && !(file.effect === 'index' && keepsCommits(inspected, selection, file))

export const isSelected = (inspected: Inspected, selection: Selection, file: FilePlan): boolean =>
  isSelectable(inspected, selection, file) && (selection.files.get(file.path) ?? file.chosen)

export function selectFiles(selection: Selection, files: FilePlan[], isOn: boolean): Selection {
  return { ...selection, files: new Map([...selection.files, ...files.map(({ path }) => [path, isOn] as const)]) }
}

export function toRequestFields(inspected: Inspected, selection: Selection): object {
  const selected = inspected.files.filter((file) => isSelected(inspected, selection, file))
  const included = selected.filter((file) => file.hold || keepsCommits(inspected, selection, file))
  return {
    files: 'restore',
    commits: selection.restoresCommits && inspected.repositories?.some(hasMovableCommits) ? 'restore' : 'keep',
    onlyFiles: selected.map(({ path }) => path),
    includeFiles: included.map(({ path }) => path),
  }
}
