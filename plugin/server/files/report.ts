/** Builds the note to the model and the summary for a slash command's reply. */
import { randomUUID } from 'node:crypto'
import type { FilesReply, Report, ReportRequest } from '../../generated/files.ts'
import type { Message, SessionEvent } from '../host/index.ts'
import { writeReport } from './rules.ts'

export function toReportRequest({ files, filesKept, filesGaps, repositories = [] }: FilesReply): ReportRequest {
  const isWritten = ({ outcome }: FilesReply['files'][number]): boolean => ['restored', 'merged'].includes(outcome)
  return {
    restored: files.filter(isWritten).map(({ path }) => path),
    unrestored: [...files.filter((file) => !isWritten(file)), ...filesKept].map(({ path }) => path),
    hasUnrecordedChanges: filesGaps.length > 0,
    hasUnrestoredGitState: repositories.some(({ obstacle }) => obstacle !== null),
  }
}

/** The text includes only file names that occur in `toolEvents`. */
export function createReport(request: ReportRequest, toolEvents: SessionEvent[]): Report {
  const hasNames = request.restored.length + request.unrestored.length > 0
  if (!hasNames && !request.hasUnrecordedChanges && !request.hasUnrestoredGitState) return { note: null, summary: null }
  // Replace each run of backslashes, which is a JSON-escaped Windows separator, with `/`.
  return writeReport(request, hasNames ? JSON.stringify(toolEvents.map(({ data }) => data)).replace(/\\+/g, '/') : '')
}

export const toNoteMessage = (text: string): Message & { role: 'user' } => ({
  id: randomUUID(),
  role: 'user',
  content: [{ type: 'text', text }],
  source: { kind: 'retake-files' },
})
