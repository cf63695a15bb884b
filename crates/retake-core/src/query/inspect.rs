//! The reply to `inspect`: the data that a client displays before it runs an action.

use retake_log::Turn;
use serde::Serialize;
use serde_json::value::RawValue;

use super::effects::{self, Effect};
use crate::actions::ResolvedTarget;
use crate::answer;
use crate::planner::Question;
use crate::session::Session;

#[derive(Debug, Default, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Inspection {
    pub turn: Turn,
    /// An action that is sent with this value is rejected if the conversation has changed since.
    pub revision: Turn,
    /// The text of the take's question, as Regenerate would send it.
    pub question: String,
    /// The number of messages that were merged into that question.
    pub merged: usize,
    /// The number of attached images and files. `attached` has their blocks.
    pub attachments: usize,
    #[cfg_attr(feature = "ts", ts(type = "Array<{ type: string; [field: string]: unknown }>"))]
    pub attached: Vec<Box<RawValue>>,
    /// The take's last text, as Edit answer would replace it.
    pub answer: Option<String>,
    /// Text that streamed in the take's last step, and that `restore` would keep.
    pub lost_text: Option<String>,
    /// The effects of this question's take in the path, and of the `displaced` ones.
    pub effects: Vec<Effect>,
    /// The number of displayed takes after this one.
    pub later: usize,
    /// The effects of the later takes that are in the path.
    pub later_effects: Vec<Effect>,
    /// The takes of other questions that are in the path and not on screen. An action from that screen removes them.
    #[cfg_attr(feature = "ts", ts(inline))]
    pub displaced: Vec<DisplacedTake>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct DisplacedTake {
    pub turn: Turn,
    /// The start of its question's text. Empty if it has none.
    pub question: String,
}

fn describe_displaced(session: &Session, last_turn: Turn) -> DisplacedTake {
    let question =
        Question::read(session, last_turn).map_or_default(|question| effects::format_preview(&question.text()));
    DisplacedTake { turn: session.history.get_take_id(last_turn), question }
}

/// If `resolved` is `None`, as for Undo, only `revision` is set.
pub fn inspect_target(session: &Session, resolved: Option<&ResolvedTarget>) -> Inspection {
    let revision = session.revision();
    let Some(&ResolvedTarget { turn, last_turn, ref screen }) = resolved else {
        return Inspection { revision, ..Inspection::default() };
    };
    let question = Question::read(session, last_turn);
    let blocks = question.iter().flat_map(Question::attachments);
    let attached: Vec<_> = blocks.filter_map(|block| RawValue::from_string(block.into()).ok()).collect();
    let shown = session.tree.find_last_turn(screen, last_turn);
    let later = &screen[session.tree.find_index(screen, last_turn) + usize::from(shown.is_some())..];
    let tree = &session.tree;
    let active = tree.find_last_turn(tree.path(), last_turn);
    let is_displaced = |&other: &Turn| Some(other) != active && tree.find_last_turn(screen, other) != Some(other);
    let displaced: Vec<_> = tree.path().iter().copied().filter(is_displaced).collect();
    let get_effects = |&last_turn: &Turn| effects::list_effects(session, last_turn);
    let lost = session
        .history
        .is_keepable(last_turn)
        .then(|| session.read_uncommitted_text(session.history.get_last_request_turn(last_turn)));
    Inspection {
        turn,
        revision,
        question: question.as_ref().map_or_default(Question::text),
        merged: question.as_ref().map_or(0, |question| question.merged),
        attachments: attached.len(),
        attached,
        answer: answer::find_last_segment(session, last_turn).map(|segment| segment.text()),
        lost_text: lost.flatten().map(|uncommitted| uncommitted.text.join_blocks()),
        effects: active.iter().chain(&displaced).flat_map(get_effects).collect(),
        later: later.len(),
        later_effects: later.iter().filter(|&&last_turn| tree.is_active(last_turn)).flat_map(get_effects).collect(),
        displaced: displaced.iter().map(|&last_turn| describe_displaced(session, last_turn)).collect(),
    }
}
