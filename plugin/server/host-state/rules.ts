/** Typed wrappers over the core's host-state rules. */
import type { ForkSeed, StateChanges, StateRecovery, TitleChange, Turn, TurnList } from '../../generated/core.ts'
import * as wasm from '../../generated/core-wasm.js'
import { callCore, type Sources } from '../core.ts'
import type { Change } from '../executor/participant.ts'
import type { Message, Session } from '../host/index.ts'
import { createIndexedLog } from './log.ts'

const toJson = JSON.stringify

function serializeChange(session: Session, { turn, question, before, after, removed }: Change): string {
  return toJson({
    turn,
    asks: question !== null,
    before,
    after,
    removed,
    project: session.header.cwd,
    ownFrom: session.inheritedEventCount ?? 0,
  })
}

export const planStateChanges = (session: Session, change: Change): StateChanges =>
  callCore(() => wasm.planStateChanges(createIndexedLog(session), serializeChange(session, change)))

/** Returns `null` unless the host crashed during an action. */
export const planCrashRecovery = (sources: Sources, session: Session): StateRecovery | null =>
  callCore(() => wasm.planStateRecovery(...sources, session.header.cwd))

export const planTitleChange = (
  session: Session,
  { before, after }: Pick<Change, 'before' | 'after'>,
): TitleChange | null => callCore(() => wasm.planTitleChange(createIndexedLog(session), toJson({ before, after })))

export const findEmptyingTurn = (sources: Sources): Turn | null => callCore(() => wasm.findEmptyingTurn(...sources))

export const filterRemovedReminders = (session: Session, { removed }: Change, ids: string[]): string[] =>
  callCore(() => wasm.filterCreatedReminders(createIndexedLog(session), toJson(removed), toJson(ids)))

export const hasCreatedReminders = (session: Session, { removed }: Change): boolean =>
  callCore(() => wasm.hasCreatedReminders(createIndexedLog(session), toJson(removed)))

export const findStaleMessageIds = (inbox: readonly Message[], work: string[], isLastTurnRemoved: boolean): string[] =>
  callCore(() => wasm.listObsoleteMessages(toJson(inbox), toJson(work), isLastTurnRemoved))

export const selectCurrentReads = (files: number[][], path: TurnList): (number | null)[] =>
  callCore(() => wasm.findEffectiveReads(toJson(files), toJson(path)))

export const planForkSeed = (session: Session, inheritedCount: number): ForkSeed | null =>
  callCore(() => wasm.buildForkSeed(createIndexedLog(session), JSON.stringify(inheritedCount)))
