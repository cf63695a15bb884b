//! The operation log, which Undo and Redo traverse. It is derived from the history, and so from the session log.
//!
//! An operation is identified by the turn in which it ran. An Undo or a Redo is no operation: its record has the id of
//! the operation that it applies to, so repeated Undos move further back.

use retake_log::Turn;
use serde::{Deserialize, Serialize};

use super::types::{Cause, History, Role};

/// One change that the user can undo.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Operation {
    /// The turn in which it first ran. Undo and Redo do not change it.
    pub id: Turn,
    pub kind: OperationKind,
    /// The take that it acted on. For a question, the take that it created.
    pub turn: Turn,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum OperationKind {
    /// A turn that the user started, or a source such as a schedule that belongs to no take.
    Question,
    /// A turn that failed or was stopped before it added a message. Undo only hides its row.
    EmptyTurn,
    Regenerate,
    Edit,
    Continue,
    Discard,
    Rewind,
    Restore,
    Revise,
    /// An action whose record does not give its kind.
    Action,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct UndoneOperation {
    pub operation: Operation,
    /// The turn of the Undo.
    pub undone_in: Turn,
}

/// Two stacks, each with its top at the end.
#[derive(Debug, Default)]
pub struct OperationLog {
    applied: Vec<Operation>,
    undone: Vec<UndoneOperation>,
}

impl OperationLog {
    /// Replays `history` through the turn `latest`.
    pub fn new(history: &History, latest: Turn) -> Self {
        let mut log = Self::default();
        let mut changes = history.changes.iter().peekable();
        for turn in (1..=latest.0).map(Turn) {
            let row = history.get_row(turn);
            let cause = match (changes.next_if(|change| change.turn == turn), row.role) {
                (Some(change), _) => change.cause,
                (None, Role::Unprompted) if row.triggered_by.is_some() => Cause::Triggered,
                (None, Role::Ask | Role::Unprompted) => {
                    Cause::Operation(Operation { id: turn, kind: OperationKind::Question, turn })
                }
                // It does not end Redo, since it changes neither the path nor the context.
                (None, Role::Empty) => {
                    log.applied.push(Operation { id: turn, kind: OperationKind::EmptyTurn, turn });
                    continue;
                }
                (None, _) => continue,
            };
            log.push_change(turn, cause);
        }
        log
    }

    fn push_change(&mut self, turn: Turn, cause: Cause) {
        match cause {
            Cause::Operation(operation) => {
                self.applied.push(operation);
                self.undone.clear();
            }
            Cause::Undo(id) => {
                let operation = self.applied.pop_if(|operation| operation.id == id);
                self.undone.extend(operation.map(|operation| UndoneOperation { operation, undone_in: turn }));
            }
            Cause::Redo(id) => {
                let undone = self.undone.pop_if(|undone| undone.operation.id == id);
                self.applied.extend(undone.map(|undone| undone.operation));
            }
            // The turn is undone with the latest operation. It ends Redo, which would remove it from the path.
            Cause::Automatic | Cause::Triggered => self.undone.clear(),
            Cause::Reordering => *self = Self::default(),
        }
    }

    /// The empty turns that are displayed, latest first: those that are not undone and that no action follows.
    pub fn list_visible_empty_turns(&self) -> impl Iterator<Item = Turn> {
        let is_turn =
            |operation: &&Operation| matches!(operation.kind, OperationKind::Question | OperationKind::EmptyTurn);
        let since_last_action = self.applied.iter().rev().take_while(is_turn);
        since_last_action.filter(|operation| operation.kind == OperationKind::EmptyTurn).map(|operation| operation.id)
    }

    /// The operation that Undo would reverse.
    pub fn get_undoable(&self) -> Option<Operation> {
        self.applied.last().copied()
    }

    /// The operation that Redo would apply again.
    pub fn get_redoable(&self) -> Option<UndoneOperation> {
        self.undone.last().copied()
    }
}
