/** Parses the file options of an action's request. */
import { resolve } from 'node:path'
import type { Choice } from '../../generated/files.ts'
import { ActionError } from '../core.ts'
import type { RequestFields } from '../executor/participant.ts'
import { getRealLocation, getRealPath, toPortablePath } from './paths.ts'

export const isPath = (value: unknown): value is string =>
  typeof value === 'string' && value !== '' && value.isWellFormed() && !value.includes('\0')

function readPaths(fields: RequestFields, name: string): string[] | undefined {
  const paths = fields[name] ?? undefined
  if (paths === undefined || (Array.isArray(paths) && paths.every(isPath))) return paths?.map(toPortablePath)
  throw new ActionError('bad-request', `"${name}" must be a list of paths.`)
}

function readMode(fields: RequestFields, name: string, isReversal: boolean): 'keep' | 'restore' | undefined {
  const mode = fields[name] ?? (isReversal ? 'restore' : undefined)
  if (mode === undefined || mode === 'keep' || mode === 'restore') return mode
  throw new ActionError('bad-request', `"${name}" must be "keep" or "restore".`)
}

/**
 * Returns undefined if `fields` has no `files`. With `isReversal` (Undo or Redo), `files` and `commits` default to
 * `restore`.
 */
export function readChoice(fields: RequestFields, workspace: string, isReversal: boolean): Choice | undefined {
  const [files, commits] = [readMode(fields, 'files', isReversal), readMode(fields, 'commits', isReversal)]
  if (commits === 'restore' && files !== 'restore' && fields.commits) {
    throw new ActionError('bad-request', '"commits": "restore" needs "files": "restore".')
  }
  if (files === undefined) return undefined
  const resolvePaths = (name: string): string[] =>
    (readPaths(fields, name) ?? []).map((path) => resolve(workspace, path))
  return {
    restore: files === 'restore',
    // Records have real paths. Excluding a link also excludes its target, which a tool may have written through it.
    leave: [...new Set(resolvePaths('leaveFiles').flatMap((path) => [getRealLocation(path), getRealPath(path)]))],
    include: resolvePaths('includeFiles').map(getRealLocation),
    only: readPaths(fields, 'onlyFiles'),
    restoreCommits: commits === 'restore',
  }
}
