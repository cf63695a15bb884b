//! Format 4 adds fields to the `path` record of format 2. Each has a `v` of its own.

use retake_log::{Step, Turn};
use serde::{Deserialize, Serialize};

use super::version::Version;
use crate::history::{Cause, Operation, OperationKind};

/// The `shared` field: the plan's turn starts a new take that shares the steps of the take which ended with `of`.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SharedMark {
    pub v: Version<4>,
    /// The last shared step of the turn `of`, if the whole turn is not shared.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub last_step: Option<Step>,
}

/// The `operation` field: the plan's entry in the operation log.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct OperationMark {
    v: Version<4>,
    #[serde(flatten)]
    entry: Entry,
}

/// `turn` is the take that was acted on, and `id` the operation that was undone or redone.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
enum Entry {
    Regenerate { turn: Turn },
    Edit { turn: Turn },
    Continue { turn: Turn },
    Discard { turn: Turn },
    Rewind { turn: Turn },
    Restore { turn: Turn },
    Revise { turn: Turn },
    Undo { id: Turn },
    Redo { id: Turn },
    Automatic,
}

impl OperationMark {
    /// Returns `None` for a `cause` that no plan has.
    pub fn from_cause(cause: Cause) -> Option<Self> {
        let entry = match cause {
            Cause::Operation(Operation { kind, turn, .. }) => match kind {
                OperationKind::Regenerate => Entry::Regenerate { turn },
                OperationKind::Edit => Entry::Edit { turn },
                OperationKind::Continue => Entry::Continue { turn },
                OperationKind::Discard => Entry::Discard { turn },
                OperationKind::Rewind => Entry::Rewind { turn },
                OperationKind::Restore => Entry::Restore { turn },
                OperationKind::Revise => Entry::Revise { turn },
                OperationKind::Question | OperationKind::EmptyTurn | OperationKind::Action => return None,
            },
            Cause::Undo(id) => Entry::Undo { id },
            Cause::Redo(id) => Entry::Redo { id },
            Cause::Automatic => Entry::Automatic,
            Cause::Triggered | Cause::Reordering => return None,
        };
        Some(Self { v: Version, entry })
    }

    /// `plan_turn` is the turn that contains the record.
    pub fn to_cause(self, plan_turn: Turn) -> Cause {
        let (kind, turn) = match self.entry {
            Entry::Regenerate { turn } => (OperationKind::Regenerate, turn),
            Entry::Edit { turn } => (OperationKind::Edit, turn),
            Entry::Continue { turn } => (OperationKind::Continue, turn),
            Entry::Discard { turn } => (OperationKind::Discard, turn),
            Entry::Rewind { turn } => (OperationKind::Rewind, turn),
            Entry::Restore { turn } => (OperationKind::Restore, turn),
            Entry::Revise { turn } => (OperationKind::Revise, turn),
            Entry::Undo { id } => return Cause::Undo(id),
            Entry::Redo { id } => return Cause::Redo(id),
            Entry::Automatic => return Cause::Automatic,
        };
        Cause::Operation(Operation { id: plan_turn, kind, turn })
    }
}
