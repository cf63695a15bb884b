//! The events that the executor receives, and the effects that it returns.

use serde::{Deserialize, Serialize};

/// Names an operation while it executes. The caller chooses it, and it is never stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct ExecutionId(pub u32);

/// The properties of a prepared operation that its lifecycle depends on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct OperationTraits {
    pub makes_request: bool,
    /// Whether later takes are out of the context until a reconciliation after the operation's turn.
    pub suspends_takes: bool,
    /// Whether the plan is appended in slices, and so in several writes.
    pub is_long: bool,
    pub writes_files: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "ExecutorEvent"))]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Event {
    /// The user requested an action. `is_idle` is the agent's status.
    Requested {
        id: ExecutionId,
        is_idle: bool,
    },
    /// The host's own Continue button started a turn, which needs the instruction to continue.
    HostContinued {
        id: ExecutionId,
    },
    /// The session may have been left by a crash. `is_resumed` is false if it was open before the plugin was enabled.
    Recover {
        id: ExecutionId,
        is_resumed: bool,
        has_intent_file: bool,
    },
    /// Answers [`Effect::CheckContext`].
    ContextChecked {
        status: ContextStatus,
    },
    /// Answers [`Effect::Prepare`].
    Prepared {
        id: ExecutionId,
        traits: OperationTraits,
    },
    /// Answers any other awaited effect.
    Completed {
        id: ExecutionId,
    },
    /// Answers an awaited effect that threw.
    Failed {
        id: ExecutionId,
    },
    WakeFailed {
        id: ExecutionId,
    },
    /// The host is about to open the first step of the operation's turn. It waits for [`Effect::ResumeHook`].
    StepProposed {
        id: ExecutionId,
    },
    /// That step is open and has made no request. The host waits for [`Effect::ResumeHook`].
    StepOpened {
        id: ExecutionId,
    },
    TurnEnded {
        id: ExecutionId,
        outcome: TurnOutcome,
    },
    /// An action requires the running turn to be stopped first.
    StopRequested,
    /// The plugin is being unloaded. It waits for [`Effect::FinishDisabling`].
    Disabled,
}

/// Whether the model's context equals the path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum ContextStatus {
    Consistent,
    /// It differs, and the caller has planned a reconciliation with this id.
    Inconsistent(ExecutionId),
    /// It can't be reconciled now: another turn is running, actions are off, or planning failed.
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum TurnOutcome {
    /// It completed or failed.
    Finished,
    Stopped,
    /// The session is closing, and runs no more turns.
    Disposed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "ExecutorEffect"))]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Effect {
    /// Awaited, and answered synchronously. The agent must be idle unless `is_turn_ending`.
    CheckContext {
        is_turn_ending: bool,
    },
    /// Awaited. Plans the operation and prepares each participant. Nothing is written to the log.
    Prepare {
        id: ExecutionId,
        follows_reconciliation: bool,
    },
    /// Awaited, and answered synchronously. Fails if the agent is busy, or its context changed after `Prepare` began.
    CheckIdle {
        id: ExecutionId,
    },
    /// Makes the next start of the host open this session. It completes synchronously, as `DeleteIntentFile` does.
    WriteIntentFile,
    DeleteIntentFile,
    /// Assigns the agent's next turn to the operation.
    InstallHooks {
        id: ExecutionId,
    },
    RemoveHooks {
        id: ExecutionId,
    },
    /// Sets the host state that must precede the turn's first step.
    Begin {
        id: ExecutionId,
    },
    /// Starts the turn. With `waits_for_idle`, only if the agent becomes idle without having started one.
    Wake {
        id: ExecutionId,
        waits_for_idle: bool,
    },
    /// Awaited. Appends the participants' marks, the plan, and the host state that follows it.
    Append {
        id: ExecutionId,
    },
    /// Awaited. Waits until the subagents and jobs of removed takes have stopped.
    StopWork {
        id: ExecutionId,
    },
    /// Awaited. Writes the session's log to disk.
    Flush {
        id: ExecutionId,
    },
    /// Awaited. No file may be written unless `is_flushed`.
    RestoreFiles {
        id: ExecutionId,
        is_flushed: bool,
    },
    /// Awaited. Reverts `Prepare` and `Begin`.
    Abort {
        id: ExecutionId,
    },
    /// Returns from the hook that sent `StepProposed` or `StepOpened`, or throws there if `fails_turn`.
    ResumeHook {
        id: ExecutionId,
        fails_turn: bool,
    },
    CancelTurn {
        cause: CancelCause,
    },
    /// Updates the host state that, after a crash, may not match the path.
    RecoverHostState {
        id: ExecutionId,
    },
    /// Awaited. Appends the text of the session's journals, and removes the plugin's unclaimed messages from the inbox.
    RecoverText {
        id: ExecutionId,
    },
    /// Reports success. `is_saved` is false if the operation took effect but its flush failed.
    Resolve {
        id: ExecutionId,
        is_saved: bool,
    },
    Reject {
        id: ExecutionId,
        reason: AbortReason,
    },
    /// No later effect names the operation.
    Dispose {
        id: ExecutionId,
    },
    FinishDisabling,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum CancelCause {
    User,
    Disabled,
}

/// Why an operation did not commit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum AbortReason {
    Busy,
    Stopped,
    Disabled,
    /// The host ended the turn before its first step opened.
    TurnEnded,
    /// The caller has the error.
    EffectFailed,
}
