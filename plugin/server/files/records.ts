/**
 * Finds a session's records, from its log.
 *
 * A record is named after a message id in its turn. A fork inherits that id, and so finds the same record, while the
 * later turns of a fork and its parent are distinguished although their numbers are equal.
 */
import type { LoggedTurn } from '../../generated/files.ts'
import { type CallData, getHost, isSubagent, isToolEvent, locateSession } from '../host/files.ts'
import { type Context, getEventAt, type Session, type SessionEvent } from '../host/index.ts'
import type { Plugin } from '../plugin.ts'
import { getCallName, isNonWritingTool, toToolCall } from './calls.ts'
import { hashName, type SessionReference } from './layout.ts'
import type { RecordOwner } from './protocol.ts'

/**
 * With `{v, id}`, it is in the turn of an action that restored files, and the id names the record of what that wrote.
 * With `{v, subagentsOf}`, it records that a subagent of that turn ran a tool that may write, which the log would not show.
 */
const MARK = 'plugin:dsh-retake/files'

function* iterateEvents(session: Session, seq: number, direction: 1 | -1): Generator<SessionEvent> {
  for (let current = seq; current >= 0 && current < session.seq; current += direction) {
    const event = getEventAt(session, current)
    if (event) yield event
  }
}

export const iterateNewestFirst = (session: Session): Generator<SessionEvent> =>
  iterateEvents(session, session.seq - 1, -1)

const isTurnStart = ({ type }: SessionEvent): boolean => type === 'turn/start'

function findFirstMessageId(events: Generator<SessionEvent>): string | undefined {
  const first = events.find(({ type }) => type === 'user/message' || type === 'assistant/message')
  return first?.data.id ?? first?.data.message?.id
}

function* iterateTurn(session: Session, start: SessionEvent): Generator<SessionEvent> {
  for (const event of iterateEvents(session, start.seq + 1, 1)) {
    if (isTurnStart(event)) return
    yield event
  }
}

/** Returns undefined for a session with no message. */
export function getSessionReference(ctx: Context, session: Session): SessionReference | undefined {
  const first = findFirstMessageId(iterateEvents(session, 0, 1))
  if (first === undefined) return undefined
  return { conversation: hashName(first), sessionId: session.id, ...locateSession(ctx, session) }
}

const getTurnRecord = (session: Session, start: SessionEvent): string =>
  `turn ${start.data.turn} ${findFirstMessageId(iterateTurn(session, start))}`

export const getActionRecord = (id: string): string => `action ${id}`

export function appendFilesMark(
  plugin: Plugin,
  session: Session,
  fields: { id: string } | { subagentsOf?: number },
): void {
  const data: object = { v: 1, ...fields }
  plugin.appendPlan(session, [{ type: MARK, seq: session.seq, time: Date.now(), data, ignorable: true }])
}

const getSubagentsTurn = ({ type, data }: SessionEvent): number | undefined =>
  type === MARK ? (data as { subagentsOf?: number }).subagentsOf : undefined

const getActionId = ({ type, data }: SessionEvent): string | undefined => (type === MARK ? data.id : undefined)

export const isCall = ({ type, data }: SessionEvent): boolean => type === 'tool/call' && !(data as CallData).retakeCopy

/** The call in `parent` that delegated to `child`: the latest that sent it a message, or the one that created it. */
function findDelegatingCall(parent: Session, child: Session): SessionEvent | undefined {
  const { createdAt = Number.POSITIVE_INFINITY } = child.header
  return iterateNewestFirst(parent).find((event) => {
    const { name, arguments: input }: CallData = event.data
    return isCall(event) && (event.time <= createdAt || (name === 'send_message' && input?.includes(child.id)))
  })
}

export interface Origin {
  owner: RecordOwner
  /** The user's session, and its turn that the call is part of. */
  session: Session
  turn: number | undefined
}

/** Which turn and step of the user's session the current call of `caller` belongs to. */
export function findOrigin(ctx: Context, caller: Session): Origin | undefined {
  let session = caller
  let call = iterateNewestFirst(session).find(isCall)
  while (isSubagent(session)) {
    const parent = getHost(ctx)
      .get('agents')
      ?.get(session.header.parentSession ?? '')?.session
    if (!parent) return undefined
    call = findDelegatingCall(parent, session)
    session = parent
  }
  const start = call && iterateEvents(session, call.seq, -1).find(isTurnStart)
  const reference = getSessionReference(ctx, session)
  if (!start || !reference) return undefined
  const owner = { ...reference, record: getTurnRecord(session, start), step: call?.data.step }
  return { owner, session, turn: start.data.turn }
}

function parseArguments(json: string | undefined): unknown {
  try {
    return JSON.parse(json ?? '')
  } catch {
    return undefined
  }
}

function readTurn(events: SessionEvent[]): Pick<LoggedTurn, 'calls' | 'actionRecord'> {
  const results = events.filter(({ type }) => type === 'tool/result').map(({ data }): CallData => data)
  const succeeded = new Set(
    results.flatMap(({ step, message }) => (message?.isError ? [] : [getCallName(step, message?.toolCallId)])),
  )
  const calls = events.filter(isCall).flatMap(({ data }) => {
    const { step, callId, name: tool = '', arguments: input }: CallData = data
    if (isNonWritingTool(tool)) return []
    const name = getCallName(step, callId)
    return [{ name, call: toToolCall(tool, parseArguments(input)), succeeded: succeeded.has(name) }]
  })
  const actionId = events.map(getActionId).find((id) => id !== undefined)
  return { calls, actionRecord: actionId && getActionRecord(actionId) }
}

/** Reads the turns with these `numbers` from the log, with their tool calls and results. */
export function readTurns(session: Session, numbers: number[]): { turns: LoggedTurn[]; toolEvents: SessionEvent[] } {
  const remaining = new Set(numbers)
  const turns: LoggedTurn[] = []
  const toolEvents: SessionEvent[][] = []
  const turnsWithSubagents = new Set<number | undefined>()
  for (const event of iterateNewestFirst(session)) {
    if (remaining.size === 0) break
    const { turn = 0 } = event.data
    turnsWithSubagents.add(getSubagentsTurn(event))
    if (!isTurnStart(event) || !remaining.delete(turn)) continue
    const events = [...iterateTurn(session, event)]
    const record = getTurnRecord(session, event)
    turns.push({ turn, record, hasWritingSubagent: turnsWithSubagents.has(turn), ...readTurn(events) })
    toolEvents.push(events.filter(isToolEvent))
  }
  return { turns, toolEvents: toolEvents.flat() }
}
