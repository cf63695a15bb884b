/**
 * The state of a path.
 */
export type State = { "kind": "absent" } | { "kind": "file", hash: string, mode: number, } | { "kind": "link", target: string, } | { "kind": "folder", mode: number, } | { "kind": "opaque", id: string, directory: boolean, } | { "kind": "unknown" };

/**
 * Attributes that are restored with a state, but are not compared.
 */
export type Metadata = { modifiedAt: number, uid: number, gid: number, };

/**
 * Who made a change.
 */
export type Author = "file-tool" | "command" | "action";

/**
 * Why a change may not have been made by the take.
 */
export type AttributionUncertainty = "overlap" | "timing" | "moved-in";

/**
 * Why some changes are not in a record.
 */
export type IncompleteReason = "too-large" | "too-slow" | "failed" | "interrupted" | "missing" | "background";

export type Change = { path: string, before: State, after: State, by: Author, doubt?: AttributionUncertainty, beforeMetadata?: Metadata, afterMetadata?: Metadata, 
/**
 * An ignore rule matches the path, and git does not track it.
 */
isIgnored?: boolean, 
/**
 * The file is restored with its recorded mtime, so that a build tool does not treat it as up to date.
 */
isBuildOutput?: boolean, };

/**
 * A call of a tool that may write anywhere.
 */
export type Command = { tool: string, 
/**
 * Its most descriptive argument, truncated.
 */
summary: string, };

export type Entry = { "kind": "began", call: string, command: Command, } | { "kind": "suspended", call: string, } | { "kind": "ended", call: string, } | { "kind": "change" } & Change | { "kind": "git" } & GitChange | { "kind": "index" } & IndexChange | { "kind": "unscanned", span: TimeSpan, paths: Array<UnscannedPath>, 
/**
 * The other workspaces of those commands, such as a worktree in an ignored directory. They have their own scans.
 */
workspaces?: Array<string>, } | { "kind": "head-moved", repository: string, } | { "kind": "gap", reason: IncompleteReason, };

/**
 * An entry as the store returns it.
 */
export type StoredEntry = { 
/**
 * Later entries have higher numbers, across all records.
 */
number: number, 
/**
 * The step of the record's turn. None in an action's record, and in an entry of format 1.
 */
step: number | null, 
/**
 * When it was stored, in milliseconds since 1970. None in an entry of format 1.
 */
time: number | null, entry: Entry, };

/**
 * A repository's state, apart from its index and working tree.
 */
export type GitState = { 
/**
 * The full name of the ref that `HEAD` points to, unless it is detached.
 */
branch: string | null, 
/**
 * None on an unborn branch.
 */
commit: string | null, 
/**
 * The git command that is in progress, such as `merge`.
 */
operation: string | null, 
/**
 * Changes whenever the list of stashes does.
 */
stash: string | null, };

export type Commit = { id: string, subject: string, };

/**
 * A change of a repository's state. With `before` equal to `after`, it is the state in which files were changed.
 */
export type GitChange = { 
/**
 * The root of the working tree.
 */
repository: string, 
/**
 * None if there was no repository.
 */
before: GitState | null, after: GitState | null, 
/**
 * Empty unless `HEAD` moved by these commits and nothing else.
 */
added: Array<Commit>, removed: Array<Commit>, };

/**
 * A change of one path's entries in git's index. Each is `<mode> <object id> <stage>`, as `git ls-files` prints it.
 */
export type IndexChange = { repository: string, path: string, before: Array<string>, after: Array<string>, };

/**
 * Where git finds the user's configuration.
 */
export type UserConfig = { home: string, 
/**
 * `$XDG_CONFIG_HOME`
 */
configHome?: string, 
/**
 * `$GIT_CONFIG_GLOBAL`
 */
globalConfig?: string, };

/**
 * A repository whose commits would change, or whose state keeps its files from being restored.
 */
export type RepositoryPlan = { 
/**
 * Relative to the workspace if it is inside it, and `.` for the workspace itself.
 */
path: string, 
/**
 * The takes' own commits that are removed from the branch. `added` has those that are reapplied.
 */
removed: Array<Commit>, added: Array<Commit>, 
/**
 * Why git's state and the repository's files are not restored.
 */
obstacle: GitObstacle | null, };

export type GitObstacle = { kind: GitObstacleKind, 
/**
 * Whether it happened after the take, and not by its commands.
 */
isLater: boolean, 
/**
 * The operation in progress, or the current branch.
 */
name: string | null, };

export type GitObstacleKind = "repository" | "operation-started" | "operation-ended" | "branch" | "head-moved" | "stash" | "pushed" | "git-failed" | "commits-kept";

export type ToolCall = { tool: string, 
/**
 * Its most descriptive argument: `command` if it has one.
 */
argument: string, };

export type CallKind = { "kind": "non-writing" } | { "kind": "delegating" } | { "kind": "editing" } | { "kind": "command", command: Command, };

export type ScanOptions = { root: string, user: UserConfig, 
/**
 * No scan enters these.
 */
excludedDirectories: Array<string>, 
/**
 * Whether ignore patterns match in either case.
 */
foldCase: boolean, isWindows: boolean, maxPaths: number, maxWorkspaceBytes: number, maxFileBytes: number, maxIgnoredFileBytes: number, };

/**
 * A command that ran between two scans.
 */
export type RunningCall = { step?: number, summary: string, began: number, 
/**
 * None while the call is running.
 */
ended?: number, };

/**
 * The calls of one turn between two scans.
 */
export type Interval = { 
/**
 * When the second scan ended.
 */
until: number, 
/**
 * Sorted by `began`.
 */
calls: Array<RunningCall>, 
/**
 * The directories and files that other takes' calls were writing during the interval.
 */
contendedPaths: Array<string>, 
/**
 * The roots of the other workspaces in which the same calls are recorded.
 */
otherWorkspaces: Array<string>, };

export type StepEntry = { step: number | null, entry: Entry, };

/**
 * In milliseconds since 1970.
 */
export type TimeSpan = { began: number, ended: number, };

/**
 * What commands did inside an unscanned path, in ascending severity.
 */
export type CheckResult = "deferred" | "inconclusive" | "changed" | "overwritten";

/**
 * An ignored or generated directory, or a file in one that is entered only for its tracked files.
 */
export type UnscannedPath = { path: string, 
/**
 * Whether it holds only generated files, logs or build outputs.
 */
isDisposable: boolean, 
/**
 * Whether an entry that its top level gained or lost has a [`Change`] in the record.
 */
isListingRecorded: boolean, result: CheckResult, };

export type DeferredCheckRequest = { 
/**
 * The entries of all the records that an action removes.
 */
entries: Array<StoredEntry>, excludedDirectories: Array<string>, };

export type EntryUpdate = { number: number, entry: Entry, };

export type Operation = { 
/**
 * The turns that the operation removes from the path. `added` has those that it adds.
 */
removed: Array<number>, added: Array<number>, 
/**
 * For an Undo or a Redo, the turn of the operation that it reverses. A Redo reverses an Undo.
 */
undoes: number | null, 
/**
 * The logged data of each of these turns.
 */
turns: Array<LoggedTurn>, hasStore: boolean, };

export type LoggedTurn = { turn: number, record: string, 
/**
 * The record of what the turn's action restored.
 */
actionRecord?: string, hasWritingSubagent: boolean, calls: Array<LoggedCall>, };

export type LoggedCall = { 
/**
 * Its name in the record.
 */
name: string, call: ToolCall, succeeded: boolean, };

export type Direction = "leaving" | "entering";

/**
 * A call that ran according to the session's log, and so should have ended in the record.
 */
export type ExpectedCall = { call: string, 
/**
 * A file tool has none.
 */
command?: Command, };

export type RecordQuery = { record: string, direction: Direction, calls: Array<ExpectedCall>, };

export type PlanRequest = { workspace: string, records: Array<PlanRecord>, choice: Choice, withDiffs: boolean, 
/**
 * Whether the paths in `choice.leave` match in either case.
 */
foldCase: boolean, };

/**
 * The record of a turn, or of an action that is being undone.
 */
export type PlanRecord = { direction: Direction, calls: Array<ExpectedCall>, entries: Array<StoredEntry>, };

/**
 * The file options of an action's request. Each path is absolute, or relative to the workspace.
 */
export type Choice = { restore: boolean, 
/**
 * Files and directories to skip.
 */
leave: Array<string>, 
/**
 * Files and directories to restore although they are skipped by default.
 */
include: Array<string>, 
/**
 * If set, no other file is written.
 */
only?: Array<string>, restoreCommits?: boolean, };

/**
 * Whether any process has a file open.
 */
export type OpenState = "closed" | "reading" | "writing" | "unknown";

/**
 * A preview of an action's effects on files.
 */
export type FilesInspection = { 
/**
 * Every file that differs from its target state, sorted by path.
 */
files: Array<FilePlan>, 
/**
 * The removed takes' commands that may have written. Only their changes to files are undone.
 */
commands: Array<Command>, gaps: Array<IncompleteReason>, repositories?: Array<RepositoryPlan>, };

export type FilePlan = { 
/**
 * Relative to the workspace, if it is inside it.
 */
path: string, effect: FileEffect, 
/**
 * Why the file is skipped: always if `effect` is `leave`, otherwise unless the user includes it.
 */
hold: SkipReason | null, 
/**
 * Whether it will be written.
 */
chosen: boolean, 
/**
 * From the current content to the new one, as the hunks of a unified diff.
 */
diff: string | null, 
/**
 * For a `move`, the current path.
 */
from?: string, 
/**
 * The main file of its database. The files of one database are restored together or not at all.
 */
database?: string, 
/**
 * The `path` of its repository, if that is among the inspection's.
 */
repository?: string, };

export type FileEffect = "create" | "delete" | "restore" | "chmod" | "merge" | "move" | "index" | "leave";

export type SkipReason = "conflict" | "not-stored" | "unreadable" | "git-folder" | "in-use" | "database" | "ignored" | "unchecked" | "only-copy" | "head-moved" | "git-state" | "overlap" | "timing" | "moved-in";

export type Write = { "kind": "file" } & Change | { "kind": "move", from: string, to: string, state: State, } | { "kind": "index", repository: string, gitDirectory: string, commonDirectory: string, changes: Array<IndexChange>, } | { "kind": "head", gitDirectory: string, commonDirectory: string, change: GitChange, };

export type Execution = { reply: FilesReply, 
/**
 * If any write was not made, the entries that replace those of [`Plan::get_entries`].
 */
entries: Array<Entry> | null, };

/**
 * What a restore adds to an action's reply.
 */
export type FilesReply = { files: Array<FileOutcome>, filesKept: Array<KeptFile>, filesGaps: Array<IncompleteReason>, repositories?: Array<RepositoryPlan>, };

export type FileOutcome = { path: string, outcome: Outcome, hold?: SkipReason, from?: string, };

export type Outcome = "restored" | "merged" | "conflict" | "failed";

export type KeptFile = { path: string, 
/**
 * None if the user excluded the file.
 */
hold: SkipReason | null, 
/**
 * For a `move`, the current path.
 */
from?: string, };

export type ReportRequest = { restored: Array<string>, 
/**
 * The paths that do not match the conversation.
 */
unrestored: Array<string>, hasUnrecordedChanges: boolean, 
/**
 * Whether commits or another change of git's state do not match the conversation.
 */
hasUnrestoredGitState: boolean, };

export type Report = { note: string | null, summary: string | null, };

/**
 * A change of the file, from any record of the conversation.
 */
export type HistoryEntry = { 
/**
 * None in an action's record.
 */
turn?: number, stored: StoredEntry, };

export type FileVersion = { 
/**
 * What `file-content` takes: the SHA-256 of the bytes, or `link:` and a link's target.
 */
version: string, 
/**
 * None if no recorded call wrote it: it is the user's, or another program's.
 */
by: Author | null, turn: number | null, 
/**
 * None unless `turn` is set, and in a record that was made before steps were recorded.
 */
step: number | null, 
/**
 * In milliseconds since 1970.
 */
time: number | null, 
/**
 * Who overwrote or deleted it, if that was recorded.
 */
replacedBy: Author | null, };

export const NON_WRITING_TOOLS: readonly string[] = ["ask_user_question", "cordis_inspect_list", "cordis_inspect_query", "get_goal", "glob", "grep", "job_list", "job_output", "list_agents", "list_mcp_resource_templates", "list_mcp_resources", "list_subagent_models", "present", "read", "read_image", "read_mcp_resource", "schedule_list", "session_event_read", "session_event_search", "session_event_trace", "session_search", "session_trace", "skill", "team_task_get", "team_task_list", "terminal_list", "terminal_read", "todo_write", "wait_agent", "web_fetch", "web_search", "change_host", "cordis_inspect", "create_goal", "enter_worktree", "exit_plan_mode", "exit_worktree", "im_history", "im_members", "im_read", "im_read_image", "interrupt_agent", "job_kill", "list_host", "list_session", "list_workspace", "lsp", "schedule_create", "schedule_delete", "schedule_edit", "schedule_update", "schedule_view", "structured_output", "team_task_create", "team_task_update", "update_goal", "user_terminal_list", "user_terminal_read", "working_directory"];

export const DELEGATING_TOOLS: readonly string[] = ["ralph", "send_message", "spawn_teammate", "subagent", "subagent_fork", "workflow"];

export const EDITING_TOOLS: readonly string[] = ["apply_patch", "edit", "str_replace_editor", "write"];

export const SUBAGENTS_CALL = "subagents";
