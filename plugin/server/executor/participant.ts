/** The interface of what must match the path besides the messages: the user's files, and the host's state. */
import type { ActionKind, PathDifference, Start } from '../../generated/core.ts'
import type { FeatureId } from '../host/features.ts'
import type { Agent } from '../host/index.ts'

/** What an operation does to the path. `removed` and `added` cover the whole action, and are empty in a reconciliation. */
export interface Change extends PathDifference {
  /** `reconcile` makes the context equal to the path, and `branch` gives a new fork its path. */
  action: ActionKind | 'reconcile' | 'branch'
  /** Whether the turn makes no request. */
  isNoRequest: boolean
  /** The question that a Regenerate will send. */
  question: Start['message'] | null
}

/** The body of the HTTP request. Each participant reads its own fields from it. */
export type RequestFields = Readonly<Record<string, unknown>>

/**
 * A participant's part in one operation. The core's executor orders the stages, and no participant depends on its
 * position among the others. An error in a stage is reported, and the operation continues.
 */
export interface Transaction {
  writesFiles?: boolean
  /** Runs directly before the agent's turn is triggered. */
  begin?(): void
  /** Runs directly before the plan is appended, in its step. The plan may still fail or be torn. */
  markTurn?(): void
  /** Runs directly after the plan's closing record, in the same write to the log. */
  commit?(): void
  /** Resolves when the subagents and jobs of removed takes have stopped. */
  stopWork?(): Promise<void> | undefined
  /** Runs with the step open and no request made. It writes no file unless `isFlushed`. The result joins the reply. */
  restoreFiles?(isFlushed: boolean): Promise<object | undefined>
  /** Runs instead of `commit` and the later stages if the plan did not reach the log. */
  abort?(): Promise<void> | void
}

/** Fields of the reply to `inspect`. `incomplete` lists the features that the change needs and that are off. */
export type InspectionFields = object & { incomplete?: FeatureId[] }

export interface Participant {
  /** Describes what the change would do, with no side effect. */
  inspect(agent: Agent, change: Change): Promise<InspectionFields | undefined>
  /** Runs before the operation's step opens. For an action it may throw `ActionError`, and nothing is then written. */
  prepare(agent: Agent, change: Change, fields: RequestFields): Promise<Transaction | undefined>
  /** Completes what a crash interrupted, before the host resumes any session. */
  recoverAtStartup?(): Promise<void>
  /** Completes what a crash interrupted in a session that has just been resumed. */
  recoverSession?(agent: Agent): void
}
