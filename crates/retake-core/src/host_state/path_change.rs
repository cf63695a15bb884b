//! The description of an action that the host state rules take as input.

use retake_log::{Seq, Turn};
use serde::Deserialize;

use crate::history::TurnList;

/// An action's effect on the path. Turns are original turns, not copies, in path order.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct PathChange {
    /// The action's own turn.
    pub turn: Turn,
    /// Whether that turn asks a question, and so starts a take.
    pub asks: bool,
    /// The turns in the model context before the action's batch. `after` holds those after it.
    pub before: TurnList,
    pub after: TurnList,
    /// The turns removed from the path. Excludes later turns that "Only this turn" suspends temporarily.
    pub removed: Vec<Turn>,
    /// Whether the host's state may differ from that of `before`, because an action was interrupted.
    pub is_from_unknown: bool,
    /// The session's initial working directory.
    pub project: Option<String>,
    /// In a fork, the seq of the first non-inherited event. Work started before it belongs to the parent.
    pub own_from: Seq,
}
