/**
 * The 0-based index of an event in its log.
 */
export type Seq = number;

/**
 * The host's 1-based turn number.
 */
export type Turn = number;

/**
 * The 1-based number of a step within its turn.
 */
export type Step = number;

/**
 * The maps are sparse: a turn that is in neither has a question, completed, and is the only take of that question.
 */
export type View = { 
/**
 * The visible rows, from top to bottom.
 */
screen: Array<Row>, 
/**
 * By [`Take::branch`], the last rows of the conversation before that change. See [`Take::row_index`].
 */
branches: { [key in Turn]: Array<Row> }, 
/**
 * The takes of each question, keyed by the turn that first asked it.
 */
threads: { [key in Turn]: QuestionTakes }, turns: { [key in Turn]: TurnView }, };

export type Row = { "kind": "turns", from: Turn, to: Turn | null, } | { "kind": "take", thread: Turn, take: Turn, turns: Array<Turn>, } | { "kind": "left", take: Turn, state: "discarded" | "rewound", count: number, rows: Array<Row>, later: Later, };

export type TurnView = { role: "ask" | "unasked" | "continue" | "silent" | "empty", 
/**
 * Its key in [`View::threads`], if it has one.
 */
thread: Turn | null, 
/**
 * Whether its take has a question to regenerate from.
 */
askable: boolean, broken: BrokenTurn | null, };

/**
 * Every take of one question, oldest first. At most one is active.
 */
export type QuestionTakes = { takes: Array<Take>, };

export type Take = { 
/**
 * The turn that began this take. It never changes.
 */
id: Turn, 
/**
 * The turns to render. Never empty.
 */
turns: Array<Turn>, model: string | null, state: TakeState, 
/**
 * Its key in [`View::branches`], unless it is active.
 */
branch: Turn | null, 
/**
 * The index of its row in that branch, or in [`View::screen`] if it is active. Paging to the take replaces its
 * question's row, and all below, with the rows from this index on. `None` if it cannot be paged to.
 */
rowIndex: number | null, hint: string | null, 
/**
 * Whether the user changed its last text. It then shares turns with the take that it was made from.
 */
edited: boolean, 
/**
 * For a broken take, the id of the take to offer instead.
 */
fallback: Turn | null, };

export type TakeState = "active" | "replaced" | "discarded" | "rewound";

/**
 * How a turn failed, and which of its output remains.
 */
export type BrokenTurn = { ending: Ending, text: LastText, 
/**
 * The length of the text in characters, if it is incomplete.
 */
chars: number, 
/**
 * Whether `restore` would keep lost text, or replace the stored attempt with a longer one.
 */
keepable: boolean, 
/**
 * Whether the turn has uncommitted text or reasoning, which streamed but is in no message.
 */
unsaid: boolean, 
/**
 * What `continue` would do. Only a take's last turn has it.
 */
onward: ContinuationKind | null, 
/**
 * How many attempts of the last step failed.
 */
attempts: number, 
/**
 * The total usage of those attempts, if any reported it.
 */
usage: Usage | null, };

/**
 * The reason why a turn did not complete normally.
 */
export type Ending = "failed" | "stopped" | "cut-off" | "interrupted" | "unanswered";

/**
 * The state of the visible text of a failed turn's last step.
 */
export type LastText = "none" | "stored" | "kept" | "lost" | "kept-later" | "withdrawn" | "rejected";

export type ContinuationKind = { "kind": "continue" } | { "kind": "resume", step: number, cause?: ResumeCause, };

/**
 * Why a take's last step is unfinished although the model's message for it is stored.
 */
export type ResumeCause = "dropped-call" | "reasoning-only" | "interrupted-call";

/**
 * Token counts as a provider reports them.
 */
export type Usage = { inputTokens: number, outputTokens: number, cacheReadTokens: number, cacheWriteTokens: number, };

export type ExecutorEvent = { "type": "requested", id: ExecutionId, isIdle: boolean, } | { "type": "hostContinued", id: ExecutionId, } | { "type": "recover", id: ExecutionId, isResumed: boolean, hasIntentFile: boolean, } | { "type": "contextChecked", status: ContextStatus, } | { "type": "prepared", id: ExecutionId, traits: OperationTraits, } | { "type": "completed", id: ExecutionId, } | { "type": "failed", id: ExecutionId, } | { "type": "wakeFailed", id: ExecutionId, } | { "type": "stepProposed", id: ExecutionId, } | { "type": "stepOpened", id: ExecutionId, } | { "type": "turnEnded", id: ExecutionId, outcome: TurnOutcome, } | { "type": "stopRequested" } | { "type": "disabled" };

export type ExecutorEffect = { "type": "checkContext", isTurnEnding: boolean, } | { "type": "prepare", id: ExecutionId, followsReconciliation: boolean, } | { "type": "checkIdle", id: ExecutionId, } | { "type": "writeIntentFile" } | { "type": "deleteIntentFile" } | { "type": "installHooks", id: ExecutionId, } | { "type": "removeHooks", id: ExecutionId, } | { "type": "begin", id: ExecutionId, } | { "type": "wake", id: ExecutionId, waitsForIdle: boolean, } | { "type": "append", id: ExecutionId, } | { "type": "stopWork", id: ExecutionId, } | { "type": "flush", id: ExecutionId, } | { "type": "restoreFiles", id: ExecutionId, isFlushed: boolean, } | { "type": "abort", id: ExecutionId, } | { "type": "resumeHook", id: ExecutionId, failsTurn: boolean, } | { "type": "cancelTurn", cause: CancelCause, } | { "type": "recoverHostState", id: ExecutionId, } | { "type": "recoverText", id: ExecutionId, } | { "type": "resolve", id: ExecutionId, isSaved: boolean, } | { "type": "reject", id: ExecutionId, reason: AbortReason, } | { "type": "dispose", id: ExecutionId, } | { "type": "finishDisabling" };

/**
 * Names an operation while it executes. The caller chooses it, and it is never stored.
 */
export type ExecutionId = number;

/**
 * The properties of a prepared operation that its lifecycle depends on.
 */
export type OperationTraits = { makesRequest: boolean, 
/**
 * Whether later takes are out of the context until a reconciliation after the operation's turn.
 */
suspendsTakes: boolean, 
/**
 * Whether the plan is appended in slices, and so in several writes.
 */
isLong: boolean, writesFiles: boolean, };

/**
 * Whether the model's context equals the path.
 */
export type ContextStatus = "consistent" | { "inconsistent": ExecutionId } | "unknown";

export type TurnOutcome = "finished" | "stopped" | "disposed";

export type CancelCause = "user" | "disabled";

/**
 * Why an operation did not commit.
 */
export type AbortReason = "busy" | "stopped" | "disabled" | "turnEnded" | "effectFailed";

export type Answer = { 
/**
 * The take's request turns.
 */
turns: Array<Turn>, 
/**
 * The segments that were continued, edited, evicted, or kept after their turn. Other messages are shown as stored.
 */
passages: Array<TextSegment<Part>>, 
/**
 * The segment that the running turn continues, until that turn has its own message.
 */
awaited: TextSegment<Part> | null, unsaid: Array<UncommittedOutput>, 
/**
 * The turns whose kept text was evicted by the following Continue turn, which then answered without it.
 */
restarted: Array<Turn>, };

/**
 * The text of one message, or of consecutive messages in which each continues the truncated previous one.
 */
export type TextSegment<Location> = { 
/**
 * The location of each part.
 */
parts: Array<Location>, 
/**
 * The text blocks. There is usually exactly one.
 */
texts: Array<string>, };

/**
 * The turn and step that produced one part of a segment.
 */
export type Part = { turn: Turn, 
/**
 * The step of the message. May be `None` for text that was kept after its turn ended.
 */
step: Step | null, };

/**
 * Output streamed in the last step of a failed turn that is not in the model context.
 */
export type UncommittedOutput = { turn: Turn, 
/**
 * The step's text, if the step has no message.
 */
lost: string | null, 
/**
 * The text of an attempt that is longer than the step's message.
 */
longer: string | null, 
/**
 * The untrimmed text, if it was kept without its repetition loop.
 */
looped: string | null, 
/**
 * The longest reasoning among the failed attempts.
 */
reasoning: string | null, };

/**
 * A rejected action appends no events.
 */
export type ActionErrorData = { code: ErrorCode, message: string, };

export type ErrorCode = "bad-request" | "not-found" | "busy" | "changed" | "compacted" | "no-images" | "no-question" | "nothing-to-do" | "unsupported";

/**
 * Whether an action keeps or removes the takes after its target.
 */
export type Later = "keep" | "drop";

export type Anchors = { latestTurn: Turn | null, 
/**
 * The takes of the path, in order, each identified by its first turn.
 */
path: Array<Turn>, anchors: Array<Anchor>, };

export type Anchor = { turn: Turn, 
/**
 * The last assistant message of the turn that has text.
 */
messageId: string | null, 
/**
 * The first message of the take's question.
 */
promptSeq: Seq | null, state: TakeState, 
/**
 * The error that `regenerate` would return for the turn, if any.
 */
reason: ErrorCode | null, };

/**
 * The reply to `regenerate`.
 */
export type Regenerated = { promptSeq: Seq, 
/**
 * The spans of the surface to replace.
 */
runs: Array<Run>, 
/**
 * The number of messages that are removed from the context.
 */
shadowed: number, 
/**
 * The number of messages of the same turns that remain, which are their injected context.
 */
kept: number, eventSeqs: Array<Seq>, 
/**
 * The number of messages that were merged into the question.
 */
merged: number, };

/**
 * A contiguous range of the surface, identified by its first and last nodes. Seqs within it need not be ascending.
 */
export type Run = { startSeq: Seq, endSeq: Seq, };

export type Inspection = { turn: Turn, 
/**
 * An action that is sent with this value is rejected if the conversation has changed since.
 */
revision: Turn, 
/**
 * The text of the take's question, as Regenerate would send it.
 */
question: string, 
/**
 * The number of messages that were merged into that question.
 */
merged: number, 
/**
 * The number of attached images and files. `attached` has their blocks.
 */
attachments: number, attached: Array<{ type: string; [field: string]: unknown }>, 
/**
 * The take's last text, as Edit answer would replace it.
 */
answer: string | null, 
/**
 * Text that streamed in the take's last step, and that `restore` would keep.
 */
lostText: string | null, 
/**
 * The effects of this question's take in the path, and of the `displaced` ones.
 */
effects: Array<Effect>, 
/**
 * The number of displayed takes after this one.
 */
later: number, 
/**
 * The effects of the later takes that are in the path.
 */
laterEffects: Array<Effect>, 
/**
 * The takes of other questions that are in the path and not on screen. An action from that screen removes them.
 */
displaced: Array<{ turn: Turn, 
/**
 * The start of its question's text. Empty if it has none.
 */
question: string, }>, };

/**
 * A tool call that may have had side effects.
 */
export type Effect = { tool: string, 
/**
 * Its command or path argument, truncated.
 */
target: string | null, };

/**
 * One change that the user can undo.
 */
export type Operation = { 
/**
 * The turn in which it first ran. Undo and Redo do not change it.
 */
id: Turn, kind: OperationKind, 
/**
 * The take that it acted on. For a question, the take that it created.
 */
turn: Turn, };

export type OperationKind = "question" | "empty-turn" | "regenerate" | "edit" | "continue" | "discard" | "rewind" | "restore" | "revise" | "action";

/**
 * The changes that make the host's state match the new path.
 */
export type StateChanges = { 
/**
 * The settings that affect the prompt. They must be applied before a request is assembled.
 */
settings: Array<Setting>, 
/**
 * The current values of those settings, for rolling back an aborted action.
 */
settingsBefore: Array<Setting>, 
/**
 * The to-do list to set after the action's turn starts, since `turn/start` clears the list.
 */
todos: Setting | null, 
/**
 * The list to set just before the action's turn, so that the host's reminder omits the lists of removed turns.
 */
remindedTodos: Setting | null, goal: Array<GoalStep>, 
/**
 * The subagents and jobs of the removed turns, running or not.
 */
work: Array<Work>, 
/**
 * Whether the most recent turn is removed from the context. Its pending next-step messages are then dropped too.
 */
isLastTurnRemoved: boolean, };

/**
 * The state changes to apply after a crash, when the host's state may belong to any path.
 */
export type StateRecovery = { changes: StateChanges, title: TitleChange | null, };

/**
 * An event to append.
 */
export type Setting = { kind: string, 
/**
 * The event's `data`, serialized as JSON.
 */
data: string, };

/**
 * One call to the host's goal service.
 */
export type GoalStep = { "operation": "clear" } | { "operation": "create", objective: string, maxGoalRounds: number, } | { "operation": "edit", objective: string, maxGoalRounds: number, } | { "operation": "pause" } | { "operation": "complete" } | { "operation": "block", code: string, message: string, };

/**
 * A subagent or a job.
 */
export type Work = { id: string, label: string, subagent: boolean, };

export type TitleChange = { "again": Setting } | { "from": { seq: Seq, text: string, } };

export type ForkSeed = { 
/**
 * The seed contains the parent's events before this seq.
 */
before: Seq, 
/**
 * Events to append after those, which close the open turn.
 */
closers: Array<{ type: string; data: object; ignorable?: true }>, };

/**
 * The fields that the bodies of all routes share.
 */
export type Request = { sessionId: string, target: Target, selectedTakes: Array<Turn>, 
/**
 * The action that the route runs, or the one that `inspect` previews.
 */
action: Action | null, 
/**
 * The revision that the user confirmed the action at.
 */
revision: Turn | null, 
/**
 * Whether to stop a running turn first.
 */
stop: boolean, };

export type Action = { kind: ActionKind, target: Target, later: Later, 
/**
 * The edited question or answer.
 */
text: string | null, hint: string | null, 
/**
 * The indexes of the question's attachments to keep, if not all.
 */
attachments: Array<number> | null, 
/**
 * The takes that the user has selected by paging, in display order.
 */
selectedTakes: Array<Turn>, 
/**
 * For Undo and Redo, the id of the operation that the caller expects them to act on.
 */
operation?: Turn, };

export type ActionKind = "regenerate" | "continue" | "discard" | "restore" | "revise" | "undo" | "redo";

/**
 * The take to act on.
 */
export type Target = { "turn": Turn } | { "messageId": string } | { "fromEnd": number };

/**
 * The work of a turn that the plugin starts.
 */
export type Task = { "action": Action } | "reconcile" | { "setPath": Array<Turn> };

/**
 * The parameters with which the host starts a task.
 */
export type Start = { 
/**
 * The action's target turn. For Undo and Redo, the operation's id. Otherwise the latest turn.
 */
turn: Turn, 
/**
 * The operation that the task creates, undoes or redoes. A reconciliation has none.
 */
operation: Operation | null, 
/**
 * The message that starts the turn.
 */
message: { id: string; content: Array<{ type: string }>; source: { kind: string } }, 
/**
 * Whether `message` is added to the context.
 */
admitsMessage: boolean, 
/**
 * Whether the turn must make no request.
 */
isNoRequest: boolean, 
/**
 * Whether the plan removes messages. If so, the host must not compact before it is appended.
 */
removesMessages: boolean, 
/**
 * Whether later takes are suspended until the reconciliation that follows the turn.
 */
suspendsTakes: boolean, 
/**
 * Whether the plan appends more than `MAX_BATCH_MESSAGES` messages, and so is written in several batches.
 */
isLong: boolean, change: PathDifference, regenerated: Regenerated | null, };

/**
 * A plan's change to the path, for the participants of an operation. The lists have request turns, in path order.
 */
export type PathDifference = { 
/**
 * The turn in which the plan runs. The change is committed if, and only if, that turn has the closing record.
 */
turn: Turn, removed: Array<Turn>, 
/**
 * The restored turns. Never includes `turn`.
 */
added: Array<Turn>, 
/**
 * The rest of the difference: the ranges that are only part of a turn. Their turns are in neither list above.
 */
removedSteps: Array<StepRange>, addedSteps: Array<StepRange>, 
/**
 * The turn whose changes it reverses: for Undo that of the operation, and for Redo that of the Undo.
 */
undoes: Turn | null, 
/**
 * The turns in the context before the plan. `after` has those directly after it, without suspended takes.
 */
before: TurnList, after: TurnList, };

/**
 * Consecutive steps of one turn, both ends included.
 */
export type StepRange = { turn: Turn, 
/**
 * 0 if the range includes the messages before the turn's first answer.
 */
first: Step, 
/**
 * `None` if the range extends to the end of the turn.
 */
last: Step | null, };

export type TurnList = Array<TurnRange>;

/**
 * Consecutive turns, both ends included.
 */
export type TurnRange = { from: Turn, to: Turn, };

export type Fork = { 
/**
 * The last event that the fork inherits.
 */
atSeq: Seq, 
/**
 * The path to set in the fork.
 */
path: Array<Turn>, };

export type JournalHeader = { v: 1, sessionId: string, 
/**
 * The session's log path. Profiles that share a home may store sessions in different directories.
 */
log: string | null, turn: Turn, step: Step, };

export const COMMANDS = [
  {
    "argumentHint": "[hint]",
    "description": "Answer the last question again",
    "name": "regenerate",
    "successText": "Answering again"
  },
  {
    "argumentHint": null,
    "description": "Go on with an unfinished answer",
    "name": "continue",
    "successText": "Continuing"
  },
  {
    "argumentHint": null,
    "description": "Take the last turn out of the context",
    "name": "discard",
    "successText": "Discarded"
  },
  {
    "argumentHint": "[questions to go back]",
    "description": "Go back to before an earlier question",
    "name": "rewind",
    "successText": "Rewound"
  },
  {
    "argumentHint": null,
    "description": "Undo the last question or action; repeat to go further back",
    "name": "undo",
    "successText": "Undid"
  },
  {
    "argumentHint": null,
    "description": "Redo what was last undone",
    "name": "redo",
    "successText": "Redid"
  }
] as const;
