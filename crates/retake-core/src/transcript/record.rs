//! The transcript's data types.

use serde::Serialize;

use crate::history::{Role, TakeState};
use retake_log::event::Ending;
use retake_log::{Seq, Turn};

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Entry {
    pub kind: EntryKind,
    /// A message's text, an attachment's type, or a tool call's arguments.
    pub text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tool: Option<String>,
    pub seq: Seq,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum EntryKind {
    Question,
    Hint,
    Attachment,
    Answer,
    /// The last text of an answer after a user edit.
    Edited,
    Kept,
    Lost,
    ToolCall,
    ToolResult,
    Summary,
}

#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct TurnRecord {
    pub turn: Turn,
    /// The start time in milliseconds since the Unix epoch.
    pub time: i64,
    pub role: Role,
    /// Set if an action has affected the turn's question.
    pub take: Option<TakePosition>,
    /// Set if the turn did not complete normally.
    pub ending: Option<Ending>,
    pub error: Option<String>,
    /// Whether the log ends inside the turn, because it is still running or the host crashed.
    pub open: bool,
    pub compacted: bool,
    /// Whether another plugin removed some of its messages from the context.
    pub removed: bool,
    /// Empty for a restored copy, whose messages are listed under the original take.
    pub entries: Vec<Entry>,
    /// Whether its last text cannot be continued by a later turn.
    #[serde(skip)]
    pub closes_text: bool,
    /// Whether it extended a take that was later reverted to an earlier state, as by Undo.
    #[serde(skip)]
    pub undone: bool,
}

/// The position of a take among the takes of its question.
#[derive(Clone, Debug, Serialize)]
pub struct TakePosition {
    /// The turn that first asked the question.
    #[serde(rename = "thread")]
    pub question_id: Turn,
    /// The first turn of this take.
    pub id: Turn,
    /// The 1-based take number.
    pub number: usize,
    #[serde(rename = "of")]
    pub take_count: usize,
    pub state: TakeState,
    pub model: Option<String>,
}

impl TurnRecord {
    /// Describes why the turn did not complete normally, with the provider's error message unescaped.
    pub fn describe_ending(&self) -> Option<String> {
        let description = match self.ending? {
            _ if self.open => "Unfinished: still running, or the host died",
            Ending::Failed => "Failed",
            Ending::Stopped => "Stopped",
            Ending::CutOff => "Cut off at the output limit",
            Ending::Interrupted => "Interrupted",
            Ending::Unanswered => "Ended with reasoning but no answer",
        };
        Some(self.error.as_ref().map_or(description.into(), |error| format!("{description}: {error}")))
    }

    /// Returns the entry for text that streamed in this turn but is in no message.
    pub fn find_lost_entry(&self) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.kind == EntryKind::Lost)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Transcript {
    pub title: Option<String>,
    /// The `time` of the last event.
    pub updated: Option<i64>,
    pub turns: Vec<TurnRecord>,
}
