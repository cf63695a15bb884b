//! The planner's input.

use retake_log::Turn;

use crate::format::format2::Role;
use crate::history::{Cause, Operation, StepRange};
use crate::session::UncommittedText;
use crate::view::Later;

#[derive(Debug, Default)]
pub struct PlanRequest {
    /// The target path, without the action's turn. If that turn continues a take, the path has that take. If it asks a
    /// question again, the path has no take of the question.
    pub path: Vec<Turn>,
    /// If false, triggered takes are removed from `path` or added to it together with their triggering takes.
    pub is_exact: bool,
    /// The role of the action's turn.
    pub role: Role,
    /// The last turn of the target take.
    pub of: Option<Turn>,
    /// With [`Later::Keep`], a take that is removed with no replacement is discarded. Otherwise it is rewound.
    pub later: Later,
    /// The changes within the take `of`.
    pub amendment: Amendment,
    /// Set if the turn makes a request.
    pub initial_messages: Option<InitialMessages>,
    /// The text to record: a hint, or an edited answer.
    pub text: Option<String>,
    /// The turn that this reverses. The context is restored to its state at the start of that turn.
    pub undoes: Option<Turn>,
    pub intent: OperationIntent,
}

/// The effect of a plan on the operation log.
#[derive(Clone, Copy, Debug, Default)]
pub enum OperationIntent {
    /// The plan is part of the latest operation.
    #[default]
    Automatic,
    Create(Operation),
    Undo(Operation),
    Redo(Operation),
}

impl OperationIntent {
    pub fn operation(self) -> Option<Operation> {
        match self {
            Self::Automatic => None,
            Self::Create(operation) | Self::Undo(operation) | Self::Redo(operation) => Some(operation),
        }
    }

    pub(super) fn to_cause(self) -> Cause {
        match self {
            Self::Automatic => Cause::Automatic,
            Self::Create(operation) => Cause::Operation(operation),
            Self::Undo(operation) => Cause::Undo(operation.id),
            Self::Redo(operation) => Cause::Redo(operation.id),
        }
    }
}

/// Changes within one take. Messages are identified by their original ids.
#[derive(Debug, Default)]
pub struct Amendment {
    /// The earliest message of the take that must be in the context verbatim, not only in a summary.
    pub required_id: Option<String>,
    pub dropped_ids: Vec<String>,
    pub rewrite: Option<Rewrite>,
    /// Text to append to the take.
    pub keeps: Option<UncommittedText>,
    /// If set, the plan's turn starts a new take that shares the take of `of` through this range, whose turn is `of`.
    /// For a step in an earlier turn of a take, `of` and the path name the take as it was with that turn as its last.
    pub shared_steps: Option<StepRange>,
}

#[derive(Debug)]
pub struct Rewrite {
    pub id: String,
    pub text: String,
}

/// The messages that a request turn starts with, as JSON.
#[derive(Debug, Default)]
pub struct InitialMessages {
    /// The message that starts the turn and passes through the host's hooks. If `None`, the context is sent unchanged.
    pub message: Option<String>,
    /// The messages after `message`.
    pub following: Vec<String>,
}
