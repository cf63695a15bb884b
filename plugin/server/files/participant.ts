/** The participant that restores files in an action. */
import { randomUUID } from 'node:crypto'
import type { FilesReply, IncompleteReason, RecordQuery } from '../../generated/files.ts'
import type { Change, Participant, RequestFields, Transaction } from '../executor/participant.ts'
import { deferEditedFilesSnapshot } from '../host/files.ts'
import type { Agent, SessionEvent } from '../host/index.ts'
import { readChoice } from './choice.ts'
import { waitWithTimeout } from './connection.ts'
import { type FilesContext, getOffReason, getWorkspace, hasStore, isEnabled, isRemote } from './context.ts'
import { deleteIntentFile, writeIntentFile } from './pending.ts'
import { appendFilesMark, getActionRecord, getSessionReference, readTurns } from './records.ts'
import type { Inspected } from './replies.ts'
import { createReport, toNoteMessage, toReportRequest } from './report.ts'
import { selectRecords } from './rules.ts'

/** The timeout of an action's wait for the calls of a subagent that it has stopped. */
const STOP_TIMEOUT_MS = 3000

type PreparedRestore = Transaction & Required<Pick<Transaction, 'restoreFiles'>>

const createEmptyReply = (...filesGaps: IncompleteReason[]): FilesReply => ({ files: [], filesKept: [], filesGaps })

function findAffectedRecords(
  files: FilesContext,
  agent: Agent,
  change: Change,
): { records: RecordQuery[]; toolEvents: SessionEvent[] } {
  const { removed, added, undoes } = change
  const { turns, toolEvents } = readTurns(agent.session, [...removed, ...added, ...(undoes === null ? [] : [undoes])])
  // Skip loading the wasm if no tool of these turns may have written.
  const mayHaveRecords = turns.some(
    (turn) => turn.calls.length > 0 || turn.hasWritingSubagent || (turn.actionRecord && undoes !== null),
  )
  const records = mayHaveRecords ? selectRecords({ removed, added, undoes, turns, hasStore: hasStore(files) }) : []
  return { records, toolEvents }
}

const canPlan = (files: FilesContext, agent: Agent): boolean =>
  isEnabled(files, agent) && !isRemote(files, agent) && (files.worker.isStarted || hasStore(files))

async function inspectFiles(files: FilesContext, agent: Agent, change: Change): Promise<Inspected> {
  const { records } = findAffectedRecords(files, agent, change)
  const status = { off: getOffReason(files, agent), unrestored: files.unrestored.get(agent.session.id) }
  if (records.length === 0) return { files: [], commands: [], gaps: [], ...status }
  const commands = records.flatMap(({ direction, calls }) =>
    direction === 'leaving' ? calls.flatMap(({ command }) => command ?? []) : [],
  )
  if (!canPlan(files, agent)) return { files: [], commands, gaps: ['missing'], ...status }
  const choice = { restore: true, leave: [], include: [], restoreCommits: true }
  try {
    const workspace = getWorkspace(files, agent)
    return { ...(await files.worker.request('inspect', { workspace, records, choice })), ...status }
  } catch (error) {
    files.plugin.warnOnce('the record of files could not be read', error)
    return { files: [], commands, gaps: ['failed'], ...status }
  }
}

async function prepareRestore(
  files: FilesContext,
  agent: Agent,
  change: Change,
  fields: RequestFields,
): Promise<PreparedRestore | undefined> {
  const { plugin, worker } = files
  const { session } = agent
  const workspace = getWorkspace(files, agent)
  const choice = readChoice(fields, workspace, ['undo', 'redo'].includes(change.action))
  if (!choice) return undefined
  const { restore: isRestoring } = choice
  const { records, toolEvents } = findAffectedRecords(files, agent, change)

  /** Appends the note to the model, and returns the fields of the reply. */
  function reportResult(reply: FilesReply): object | undefined {
    const request = toReportRequest(reply)
    const { note, summary } = createReport(fields.summarizeFiles ? request : { ...request, restored: [] }, toolEvents)
    if (note && isEnabled(files, agent)) session.append('user/message', toNoteMessage(note), { surfaceOp: 'append' })
    return isRestoring ? { ...reply, ...(fields.summarizeFiles ? { filesSummary: summary } : {}) } : undefined
  }

  const reference = getSessionReference(plugin.ctx, session)
  if (records.length === 0 || !reference) return { restoreFiles: async () => reportResult(createEmptyReply()) }
  if (!canPlan(files, agent)) return { restoreFiles: async () => reportResult(createEmptyReply('missing')) }

  const id = randomUUID()
  const request = { workspace, records, choice, owner: { ...reference, record: getActionRecord(id) } }
  const reportWarning = (error: unknown): void => plugin.warnOnce('files could not be restored', error)
  if (isRestoring) await writeIntentFile(files, id, request).catch(reportWarning)

  async function requestRestore(isFlushed: boolean): Promise<FilesReply> {
    if (isRestoring && !isFlushed) return createEmptyReply('failed')
    try {
      const running = [...files.running].filter((call) => records.some(({ record }) => record === call.record))
      await waitWithTimeout(Promise.all(running.map(({ ended }) => ended)), STOP_TIMEOUT_MS)
      // If the worker exits during the restore, the retry starts a new one, which completes it.
      return await worker.request('restore', request).catch(() => worker.request('restore', request))
    } catch (error) {
      reportWarning(error)
      return createEmptyReply('failed')
    }
  }

  return {
    writesFiles: isRestoring,
    markTurn() {
      if (isRestoring) appendFilesMark(plugin, session, { id })
    },
    async restoreFiles(isFlushed) {
      const reply = await requestRestore(isFlushed)
      // Keep the intent file if a shutdown interrupted the restore, so that the next start completes it.
      if (!worker.isStopped || !reply.filesGaps.includes('failed')) await deleteIntentFile(files, id)
      return reportResult(reply)
    },
    abort: () => deleteIntentFile(files, id),
  }
}

export const createParticipant = (files: FilesContext): Participant => ({
  async inspect(agent, change) {
    const inspected = await inspectFiles(files, agent, change)
    const isIncomplete = inspected.gaps.length > 0 && !isEnabled(files, agent)
    return { files: inspected, ...(isIncomplete && { incomplete: ['files' as const] }) }
  },
  async prepare(agent, change, fields) {
    const preparedRestore = await prepareRestore(files, agent, change, fields)
    if (!preparedRestore) return undefined
    let endDeferral: ((shouldDeliver: boolean) => void) | undefined
    return {
      ...preparedRestore,
      begin() {
        if (isEnabled(files, agent)) endDeferral = deferEditedFilesSnapshot(files.plugin.root, agent.session)
      },
      restoreFiles: (isFlushed) =>
        preparedRestore.restoreFiles(isFlushed).finally(() => endDeferral?.(!change.isNoRequest)),
      abort() {
        endDeferral?.(!change.isNoRequest)
        return preparedRestore.abort?.()
      },
    }
  },
})
