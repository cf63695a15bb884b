/** Files in the page: the list in the dialog, and the sentence in the toast. */
import type { FilePlan } from '../../../generated/files.ts'
import type { ActionReply, Inspection } from '../../api/index.ts'
import { addStyles, type Context } from '../../host/index.ts'
import { describeObstacle } from './Repository.tsx'
import { DEFAULT_SELECTION, isIgnoredPath, toRequestFields } from './selection.ts'
import { installStrings, listNames, t } from './strings.ts'
import styles from './styles.css'

export { FileList } from './FileList.tsx'

export function installFiles(ctx: Context) {
  installStrings(ctx)
  addStyles(ctx, styles)
}

/** Whether the action needs the dialog. */
export function affectsFiles({ files: inspected }: Inspection): boolean {
  if (!inspected) return false
  const { files, commands, gaps, repositories = [], unrestored = [] } = inspected
  return [files, commands, gaps, repositories, unrestored].some(({ length }) => length > 0)
}

/** Whether every file can be restored exactly: none has changed since or is skipped, and no command ran. */
export function isPlainReversal({ files: inspected }: Inspection): boolean {
  if (!inspected) return true
  const { files, commands, gaps, repositories = [] } = inspected
  const isPlain = ({ effect, chosen }: FilePlan) => chosen && effect !== 'merge'
  return commands.length + gaps.length === 0 && files.every(isPlain) && repositories.every(({ obstacle }) => !obstacle)
}

/** The fields for an action that needs no dialog: it writes what the inspection found, and nothing else. */
export const getConfirmedFileFields = ({ files }: Inspection): object =>
  files ? toRequestFields(files, DEFAULT_SELECTION) : {}

/** Describes the files that an action did not restore, except deselected and ignored ones. */
export function describeFiles({
  files = [],
  filesKept = [],
  filesGaps = [],
  repositories = [],
}: ActionReply): string | undefined {
  const paths = [
    ...files.filter(({ outcome }) => outcome === 'conflict' || outcome === 'failed'),
    ...filesKept.filter(({ hold }) => hold !== null && !isIgnoredPath(hold)),
  ].map(({ path }) => path)
  const sentences = [
    paths.length > 0 && t(paths.length === 1 ? 'left.one' : 'left', { count: paths.length, names: listNames(paths) }),
    ...repositories.filter(({ obstacle }) => obstacle?.kind === 'git-failed').map(describeObstacle),
    filesGaps.some((gap) => gap !== 'background') && t('unrecorded'),
  ]
  return sentences.filter(Boolean).join(t('space')) || undefined
}
