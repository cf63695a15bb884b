//! The state of one executing operation.

use serde::{Deserialize, Serialize};

use super::protocol::{AbortReason, ExecutionId, OperationTraits};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Kind {
    Action,
    /// Makes the context equal to the path, after a turn with suspended takes or a torn plan.
    Reconciliation,
    /// Runs no turn of its own.
    Recovery {
        has_intent_file: bool,
    },
}

/// A phase whose name is a gerund has one awaited effect in flight, except `AwaitingStep`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Phase {
    /// Waits until no recovery or reconciliation is due.
    Queued,
    RecoveringText,
    Preparing,
    Claiming,
    AwaitingStep,
    Appending,
    StoppingWork,
    Flushing,
    RestoringFiles,
    /// Waits for the end of its turn.
    Committed,
    /// `Append` failed. Waits for the end of its turn, so that the rollback can't feed that turn's inbox.
    AppendFailed,
    Aborting(AbortReason),
    /// Flushes the log before the reply, or before the intent file is deleted.
    Saving {
        is_reply_due: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Operation {
    pub id: ExecutionId,
    pub kind: Kind,
    pub phase: Phase,
    pub traits: OperationTraits,
}

impl Operation {
    pub fn new(id: ExecutionId, kind: Kind, phase: Phase) -> Self {
        Self { id, kind, phase, traits: OperationTraits::default() }
    }

    /// Whether the plan is being appended or is in the log, after which only a failed append rolls it back.
    pub fn is_committing(&self) -> bool {
        use Phase::*;
        matches!(self.phase, Appending | StoppingWork | Flushing | RestoringFiles | Committed)
    }

    /// Whether a new action must be rejected while this operation exists.
    pub fn excludes_actions(&self) -> bool {
        self.kind == Kind::Action && !matches!(self.phase, Phase::Saving { .. })
    }

    /// Whether a queued operation must wait for this one.
    pub fn blocks_queue(&self) -> bool {
        self.kind != Kind::Action && !matches!(self.phase, Phase::Queued | Phase::Saving { .. })
    }

    /// Whether a kill could leave a log whose context, as the stock host derives it, is neither the old nor the new.
    pub fn needs_intent_file(&self) -> bool {
        self.traits.suspends_takes || self.traits.is_long
    }
}
