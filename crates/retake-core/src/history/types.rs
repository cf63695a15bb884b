//! The history of a session's takes. It is sparse, so that it stays small in a long session: a turn with no row asked a
//! new question and is its only take, and a turn with no failure completed.

use std::collections::BTreeMap;

use retake_log::event::Ending;
use retake_log::stream::Usage;
use retake_log::{Seq, Step, Turn};
use serde::{Deserialize, Serialize};

use super::continuation::ResumeCause;
use super::evictions::Eviction;
use super::operations::Operation;
use super::turn_list::{TurnList, TurnRange};

fn is_default<Value: Default + PartialEq>(value: &Value) -> bool {
    *value == Value::default()
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct History {
    pub rows: BTreeMap<Turn, TurnRow>,
    /// Separate from `rows`, so that failed turns add nothing to the cost of an action.
    pub failures: TurnFailures,
    /// Oldest first.
    pub changes: Vec<PathChange>,
    pub pending: PendingReconciliation,
    /// The turns that started while a reconciliation was pending, as when the plugin was disabled after a crash.
    pub unreconciled: TurnList,
    pub evictions: Vec<Eviction>,
    /// By message id.
    pub deferred_reports: BTreeMap<String, DeferredReport>,
}

pub type TurnFailures = BTreeMap<Turn, TurnFailure>;

/// A report that was queued, and was added to the context before another take's answer.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct DeferredReport {
    /// The turn whose work sent it.
    pub sender: Turn,
    pub entered_in: Turn,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct TurnRow {
    #[serde(skip_serializing_if = "is_default")]
    pub role: Role,
    /// The turn that first asked its question, if that is another turn.
    #[serde(skip_serializing_if = "is_default")]
    pub question_id: Option<Turn>,
    /// The turn that started its take, if that is another turn. For a hidden turn, the take that it restored.
    #[serde(skip_serializing_if = "is_default")]
    pub take: Option<Turn>,
    /// The operation whose Undo made it the first turn of a separate take.
    #[serde(skip_serializing_if = "is_default")]
    pub split_by: Option<Turn>,
    /// The previous turn of its take.
    #[serde(skip_serializing_if = "is_default")]
    pub follows: Option<Turn>,
    /// The last step of `follows` that is in its take, if that is not the whole turn.
    #[serde(skip_serializing_if = "is_default")]
    pub follows_step: Option<Step>,
    /// On a take's first turn: the take whose subagent, job or goal triggered it after a later question was asked.
    #[serde(skip_serializing_if = "is_default")]
    pub triggered_by: Option<Turn>,
    /// Whether it appended the lost text of the previous turn to the context.
    #[serde(skip_serializing_if = "is_default")]
    pub keeps: bool,
    /// Set on a take's first turn once the take has a sibling.
    #[serde(skip_serializing_if = "is_default")]
    pub model: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub hint: Option<String>,
}

/// The role of a turn in its take.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    /// It asks a question.
    #[default]
    Ask,
    /// The model answered something other than the user, such as a schedule.
    #[serde(rename = "unasked")]
    Unprompted,
    /// It continues the previous turn.
    Continue,
    /// It appends kept text to the previous turn.
    Keep,
    /// It creates a take from the previous turns, with their last text replaced.
    Revise,
    /// It contains unmarked copies of all messages of the previous turns. Current plans create no such turn.
    Copy,
    /// It belongs to no take, and is not displayed.
    #[serde(rename = "silent")]
    Hidden,
    /// It ended before its question was added to the context, so no action but Undo applies to it.
    Empty,
}

impl Role {
    /// Whether the turn made a model request. The page renders only such turns of a take.
    pub fn is_request_turn(self) -> bool {
        matches!(self, Self::Ask | Self::Unprompted | Self::Continue)
    }
}

/// The state of a turn that did not complete, as of its end.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TurnFailure {
    pub ending: Ending,
    pub text: LastText,
    /// The length of kept or lost text, in characters.
    pub chars: u32,
    /// The event that contains uncommitted text: lost text, or an attempt longer than the stored or kept one.
    pub source: Option<Seq>,
    /// Whether the last step's reasoning streamed and is in no message.
    pub lost_reasoning: bool,
    /// The number of steps that produced a complete message. `calls_tools` applies to the last step's message.
    pub steps: u32,
    pub calls_tools: bool,
    /// Why the last step is unfinished although it has a message.
    pub cause: Option<ResumeCause>,
    /// The number of failed attempts of the last step. `usage` is the sum of what they reported.
    pub attempts: u32,
    pub usage: Option<Usage>,
}

impl TurnFailure {
    /// Whether the model's next text starts a new segment, because the turn's last text was complete or was evicted.
    pub fn closes_text(&self) -> bool {
        self.text.is_evicted()
            || self.cause == Some(ResumeCause::DroppedCall)
            || (self.text == LastText::None && self.steps > 0)
    }
}

/// The state of the visible text of a failed turn's last step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum LastText {
    #[default]
    None,
    /// The host stored it as a message.
    Stored,
    /// The plugin stored it as a message.
    Kept,
    /// It streamed, but is in no message. `restore` keeps it.
    Lost,
    /// A later turn kept it, so it is in the context although this turn has no message for it.
    KeptLater,
    /// It was kept, and then evicted because the context exceeded the model's window.
    Withdrawn,
    /// It was kept, and then evicted because the provider rejected a request that contained it.
    Rejected,
}

impl LastText {
    pub fn is_evicted(self) -> bool {
        matches!(self, Self::Withdrawn | Self::Rejected)
    }
}

/// One turn's change to the path, other than appending a new take at the end.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PathChange {
    pub turn: Turn,
    pub cause: Cause,
    pub removed: Vec<RemovedTake>,
    pub added: Vec<Turn>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Cause {
    Operation(Operation),
    /// An Undo or a Redo of the operation with this id.
    Undo(Turn),
    Redo(Turn),
    /// A plan that the user did not request, such as one that keeps a journal's text.
    Automatic,
    /// The turn was appended to the take whose work triggered it.
    Triggered,
    /// An action that moved the added takes to the end of the path. Undo reaches neither it nor earlier operations.
    Reordering,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RemovedTake {
    pub last_turn: Turn,
    pub state: TakeState,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum TakeState {
    /// In the path.
    Active,
    /// Another take of the question replaced it.
    Replaced,
    Discarded,
    /// It was removed together with all takes after some turn.
    Rewound,
}

/// The differences between the context and the path. One reconciliation resolves all of them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PendingReconciliation {
    /// Turns whose plan was torn, oldest first.
    pub torn: Vec<Turn>,
    pub suspended: Option<SuspendedTakes>,
    /// A turn whose instruction to continue got no answer.
    pub unanswered: Option<Turn>,
}

/// Takes that are in the path, and are absent from the context while an earlier take is answered.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SuspendedTakes {
    pub by: Turn,
    pub last_turns: Vec<Turn>,
}

impl PendingReconciliation {
    pub fn is_empty(&self) -> bool {
        is_default(self)
    }

    /// The turn after which the context first differed from the path.
    pub(super) fn first_turn(&self) -> Option<Turn> {
        let suspended_in = self.suspended.as_ref().map(|suspended| suspended.by);
        self.torn.iter().copied().chain(suspended_in).chain(self.unanswered).min()
    }
}

static DEFAULT_ROW: TurnRow = TurnRow {
    role: Role::Ask,
    question_id: None,
    take: None,
    split_by: None,
    follows: None,
    follows_step: None,
    triggered_by: None,
    keeps: false,
    model: None,
    hint: None,
};

impl History {
    pub fn get_row(&self, turn: Turn) -> &TurnRow {
        self.rows.get(&turn).unwrap_or(&DEFAULT_ROW)
    }

    pub(crate) fn get_row_mut(&mut self, turn: Turn) -> &mut TurnRow {
        self.rows.entry(turn).or_default()
    }

    pub fn get_question_id(&self, turn: Turn) -> Turn {
        self.get_row(turn).question_id.unwrap_or(turn)
    }

    pub fn get_take_id(&self, turn: Turn) -> Turn {
        self.get_row(turn).take.unwrap_or(turn)
    }

    /// The turns of the take that ends with `last_turn`, oldest first.
    pub fn list_turns(&self, last_turn: Turn) -> Vec<Turn> {
        self.list_step_ranges(last_turn).into_iter().map(|range| range.turn).collect()
    }

    /// The request turns of the take that ends with `last_turn`.
    pub fn list_request_turns(&self, last_turn: Turn) -> Vec<Turn> {
        let mut turns = self.list_turns(last_turn);
        turns.retain(|&turn| self.get_row(turn).role.is_request_turn());
        turns
    }

    /// Appends the request turns of each take in `last_turns` to `turns`.
    pub fn append_request_turns(&self, last_turns: &[Turn], turns: &mut TurnList) {
        for range in TurnRange::split(last_turns, |from| self.find_next_row(from)) {
            match self.get_row(range.from).follows {
                Some(_) => turns.extend(self.list_request_turns(range.from)),
                None => turns.push(range),
            }
        }
    }

    /// The first turn at or after `from` that has a row.
    pub fn find_next_row(&self, from: Turn) -> Option<Turn> {
        self.rows.range(from..).next().map(|(&turn, _)| turn)
    }

    pub fn get_last_request_turn(&self, last_turn: Turn) -> Turn {
        self.list_request_turns(last_turn).pop().unwrap_or(last_turn)
    }

    /// Whether the take started with a user question, which Regenerate can send again.
    pub fn has_question_message(&self, last_turn: Turn) -> bool {
        self.get_row(self.list_turns(last_turn)[0]).role == Role::Ask
    }

    /// The last turn that changed the path, or 0 if there is none.
    pub fn last_change(&self) -> Turn {
        self.changes.last().map_or(Turn(0), |change| change.turn)
    }

    /// The last turn that has a row.
    pub fn last_recorded_turn(&self) -> Turn {
        self.rows.keys().next_back().copied().unwrap_or_default().max(self.last_change())
    }

    /// Stores `model` for the take of `turn`, unless that take already has one.
    pub(crate) fn set_model(&mut self, turn: Turn, model: Option<&String>) {
        if let Some(model) = model {
            self.get_row_mut(self.get_take_id(turn)).model.get_or_insert_with(|| model.clone());
        }
    }

    /// Appends `turn`, with this `role`, to the take that ends with `last_turn`.
    pub(crate) fn link_turn(&mut self, turn: Turn, role: Role, last_turn: Turn) {
        let (question_id, take) = (self.get_question_id(last_turn), self.get_take_id(last_turn));
        let row = self.get_row_mut(turn);
        (row.role, row.question_id, row.follows) = (role, Some(question_id), Some(last_turn));
        row.take = (role != Role::Revise).then_some(take);
    }
}
