/** The one wrapper over the wasm core. */
import { randomUUID } from 'node:crypto'
import { readFile } from 'node:fs/promises'
import type {
  ActionErrorData,
  Anchors,
  ErrorCode,
  ExecutorEffect,
  ExecutorEvent,
  Fork,
  Inspection,
  JournalHeader,
  Request,
  Start,
  Target,
  Task,
  Turn,
  View,
} from '../generated/core.ts'
import type { HistoryJson, LogSource } from '../generated/core-wasm.js'
import * as wasm from '../generated/core-wasm.js'
import type { Message, SessionEvent, StepPayload } from './host/index.ts'
import { toJsonLines } from './projection/event-summary.ts'

export type { LogSource }

/** The state of the core's fold over a session's events. */
export interface Fold {
  /** Its identity changes only when its content does. */
  history: HistoryJson
  /** JSON text. */
  progress: string
}
export const INITIAL_FOLD: Fold = { history: { takes: 'null', failures: 'null' }, progress: 'null' }

/** The arguments through which the core reads one session. */
export type Sources = [log: LogSource, history: HistoryJson]

/** Events that have passed the log's rules, numbered from the log's next seq. */
export type Plan = SessionEvent[]

export class ActionError extends Error {
  readonly code: ErrorCode

  constructor(code: ErrorCode, message: string) {
    super(message)
    this.code = code
  }
}

/** Wasm memory never shrinks, so an instance whose memory exceeds this after a call is replaced. */
const MAX_IDLE_BYTES = 8 * 1024 * 1024

let getInstance: () => wasm.InitOutput

export async function loadCore(file = new URL('core.wasm', import.meta.url)): Promise<void> {
  const module = new WebAssembly.Module(await readFile(file))
  // After the first call, this returns the current instance.
  getInstance = () => wasm.initSync({ module })
  getInstance()
}

/** Runs an export of the core, and reads the JSON that it returns. */
export const callCore = <Result>(run: () => string): Result => JSON.parse(callGuarded(run))

function callGuarded<Result>(run: () => Result): Result {
  let hasTrapped = false
  try {
    return run()
  } catch (thrown) {
    hasTrapped = typeof thrown !== 'string'
    if (typeof thrown !== 'string') throw thrown
    const { code, message }: ActionErrorData = JSON.parse(thrown)
    throw new ActionError(code, message)
  } finally {
    if (hasTrapped || getInstance().memory.buffer.byteLength > MAX_IDLE_BYTES) wasm.__wbg_reset_state()
  }
}

const toJson = JSON.stringify

/** `summaries` are JSON Lines. */
export function foldEvents(from: Fold, summaries: string): Fold {
  const [history, progress] = callGuarded(() => wasm.foldEvents(from.history, from.progress, summaries))
  return { history, progress }
}

/** The last result of `listBrokenTurns`, which an action seldom changes. */
let brokenCache: { failures: string; turns: View['turns'] } | undefined

export function getView({ history }: Fold): View {
  const { failures } = history
  if (brokenCache?.failures !== failures)
    brokenCache = { failures, turns: callCore(() => wasm.listBrokenTurns(history)) }
  const getView = callCore<View>(() => wasm.getTakesView(history))
  return { ...getView, turns: { ...brokenCache.turns, ...getView.turns } }
}

export const parseRequest = (route: string, body: string): Request => callCore(() => wasm.parseRequest(route, body))

export const listAnchors = (sources: Sources, busy: boolean): Anchors =>
  callCore(() => wasm.listAnchors(...sources, busy))

export const inspectTarget = (sources: Sources, target: Target | null, selectedTakes: Turn[]): Inspection =>
  callCore(() => wasm.inspectTarget(...sources, toJson(target), toJson(selectedTakes)))

export const planFork = (sources: Sources, target: Target, selectedTakes: Turn[]): Fork =>
  callCore(() => wasm.planFork(...sources, toJson(target), toJson(selectedTakes)))

export const needsReconciliation = (sources: Sources): boolean => callCore(() => wasm.needsReconciliation(...sources))

export const prepareTask = (sources: Sources, task: Task): Start =>
  callCore(() => wasm.prepareTask(...sources, toJson(task), randomUUID()))

/** Returns the JSON of a `Plan[]`, which can be megabytes. Other events may be appended between its groups. */
export const commitTask = (
  sources: Sources,
  task: Task,
  { turn, step }: Pick<StepPayload, 'turn' | 'step'>,
  admitted: Message[],
  kinds: string[],
): string =>
  callGuarded(() =>
    wasm.commitTask(
      ...sources,
      toJson(task),
      toJson({ turn, step }),
      toJsonLines(admitted),
      toJson(kinds),
      randomUUID(),
    ),
  )

/** Adds `offset` to each seq of `events`, their own or cited, that is at least `firstSeq`. */
export const shiftEvents = (events: Plan, firstSeq: number, offset: number): Plan =>
  callCore(() => wasm.shiftEvents(events.map((event) => toJson(event)).join('\n'), firstSeq, offset))

/** The serialized state of an executor with no operations. */
export const INITIAL_EXECUTOR: string = 'null'

export const handleEvent = (executor: string, event: ExecutorEvent): [executor: string, effects: ExecutorEffect[]] =>
  callCore(() => wasm.handleEvent(executor, toJson(event)))

export const isFileRestoreDue = (log: LogSource, markId: string): boolean =>
  callCore(() => wasm.isFileRestoreDue(log, markId))

export const evictKeptText = (sources: Sources, willRetry: boolean): Plan =>
  callCore(() => wasm.evictKeptText(...sources, willRetry, randomUUID()))

export const planKeptText = (log: LogSource): Plan => callCore(() => wasm.planKeptText(log, randomUUID()))

export const readJournalHeader = (journal: string): JournalHeader | null =>
  callCore(() => wasm.readJournalHeader(journal))

export const planRecovery = (log: LogSource, journal: string): Plan =>
  callCore(() => wasm.planRecovery(log, journal, randomUUID()))
