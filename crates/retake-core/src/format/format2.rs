//! Format 2. A plan records the change of the path, and identifies each take by its last turn.

use retake_log::Turn;
use serde::{Deserialize, Serialize};

use super::format4::{OperationMark, SharedMark};
use super::version::{Version, deserialize_known};
use crate::history::{Cause, History, Operation, OperationKind};

pub const BEGIN: &str = "plugin:dsh-retake/begin";
pub const PATH: &str = "plugin:dsh-retake/path";
pub const WITHDRAWN: &str = "plugin:dsh-retake/withdrawn";
/// The key of a [`CopyMark`] in a message's `source`, and in the data of a `tool/call`.
pub const COPY_KEY: &str = "retakeCopy";

/// Opens a plan. If no [`Path`] follows in the same turn, the write was torn and the plan has no effect.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Begin {
    pub v: Version<2>,
}

/// Closes a plan.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Path {
    pub v: Version<2>,
    pub role: Role,
    /// The takes removed from the path, in path order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[serde(rename = "leaving")]
    pub removed: Vec<RemovedTake>,
    /// The takes added to the path, in path order. Includes the plan's turn if that is part of a take.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[serde(rename = "entering")]
    pub added: Vec<Turn>,
    /// Takes that remain in the path, and are absent from the context until the next reconciliation.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[serde(rename = "parked")]
    pub suspended: Vec<Turn>,
    /// The last turn of the target take.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub of: Option<Turn>,
    /// Whether the plan appended the lost text of `of` to the context.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub keeps: bool,
    /// The hint of an `ask`, or the new text of a `revise`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    #[serde(default, deserialize_with = "deserialize_known", skip_serializing_if = "Option::is_none")]
    pub operation: Option<OperationMark>,
    #[serde(default, deserialize_with = "deserialize_known", skip_serializing_if = "Option::is_none")]
    pub shared: Option<SharedMark>,
}

impl Path {
    /// The record's entry in the operation log. `turn` is the turn that contains the record.
    pub(crate) fn get_cause(&self, history: &History, turn: Turn) -> Cause {
        self.operation.map_or_else(|| Cause::Operation(self.infer_operation(history, turn)), |mark| mark.to_cause(turn))
    }

    /// Release 0.2.0 wrote no `operation`. Its Undo has no `of`, and is read as an operation like any other.
    fn infer_operation(&self, history: &History, id: Turn) -> Operation {
        let removal = self.removed.iter().find(|removed| Some(removed.turn) == self.of);
        let kind = match (self.role, removal.map(|removed| removed.state)) {
            _ if self.of.is_none() => OperationKind::Action,
            (Role::Ask, _) => OperationKind::Regenerate,
            (Role::Continue | Role::Resume, _) => OperationKind::Continue,
            (Role::Revise, _) => OperationKind::Revise,
            (Role::Move, Some(State::Discarded)) => OperationKind::Discard,
            (Role::Move, Some(State::Rewound)) => OperationKind::Rewind,
            _ => OperationKind::Restore,
        };
        let target = self.of.or(self.added.first().copied()).or(self.removed.first().map(|removed| removed.turn));
        Operation { id, kind, turn: history.get_take_id(target.unwrap_or(id)) }
    }
}

/// The role of the plan's turn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    /// The turn belongs to no take.
    #[default]
    Move,
    /// The turn belongs to no take, and makes the context match the unchanged path.
    #[serde(rename = "mend")]
    Reconcile,
    /// A new take of the question of `of`.
    Ask,
    /// The turn continues `of` after an instruction.
    Continue,
    /// The turn continues `of` without an instruction.
    Resume,
    /// The turn appends kept text to `of`.
    Keep,
    /// A new take that equals `of` except for its last text.
    Revise,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RemovedTake {
    pub turn: Turn,
    pub state: State,
    /// Set for a take that gains a sibling, since no other record has the model of an ordinary turn.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum State {
    Replaced,
    Discarded,
    Rewound,
}

/// Marks a message that a plan appended for another turn.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CopyMark {
    pub v: Version<2>,
    /// The turn that the message belongs to. 0 for none.
    pub turn: Turn,
    /// The id of the original message.
    pub id: String,
    /// The `source.kind` of the original message.
    pub kind: String,
    /// Set if the content differs from the original. Messages with equal `id` and `variant` have equal content.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub variant: Option<String>,
}

/// The kept text of `turn` was evicted because the context exceeded the model's window.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Withdrawn {
    pub v: Version<2>,
    pub turn: Turn,
}
