//! Updates an automatic title, which derives from the first question, when an action changes that question.

use retake_log::{Seq, Turn};
use serde::Serialize;

use super::events;
use super::path_change::PathChange;
use super::settings::Setting;
use crate::session::{Log, Session};

const TITLE: &str = "session/title";

#[derive(Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub enum TitleChange {
    /// Reuse the title that this question had earlier.
    #[serde(rename = "again")]
    Reuse(Setting),
    /// The host must generate a title from this message.
    #[serde(rename = "from")]
    Generate { seq: Seq, text: String },
}

fn read_question(log: &dyn Log, seq: Seq) -> Option<String> {
    let text = events::read_data(log, seq, |message| {
        (message.get("source").get("kind").is("user") && events::is_original(message))
            .then(|| events::extract_text(message))
    });
    text.filter(|text| !text.trim().is_empty())
}

fn find_question(log: &dyn Log, turn: Turn) -> Option<(Seq, String)> {
    log.list_within("user/message", log.get_turn_span(turn)?)
        .filter_map(|seq| Some((seq, read_question(log, seq)?)))
        .last()
}

/// Returns the single question that the title at `title` was generated from. `None` for a user-written title.
fn read_title_question(log: &dyn Log, title: Seq) -> Option<String> {
    read_question(log, events::read_data(log, title, |data| data.get("messageSeqs").single_item().index().map(Seq))?)
}

/// Returns the turn that emptied the path, if it is still empty. The next question is then the first one.
pub fn find_emptying_turn(session: &Session) -> Option<Turn> {
    (session.tree.path().is_empty() && !session.history.changes.is_empty()).then_some(session.latest)
}

/// Plans the title update for `change`. Call it after the action's batch has been appended.
pub fn plan_title_change(log: &dyn Log, change: &PathChange) -> Option<TitleChange> {
    let (first, (seq, text)) = change.after.iter().find_map(|turn| Some((turn, find_question(log, turn)?)))?;
    if change.before.contains(first) || read_title_question(log, log.list_all(TITLE).next()?)? == text {
        return None;
    }
    match log.list_all(TITLE).find(|&title| read_title_question(log, title).as_ref() == Some(&text)) {
        Some(title) => Setting::from_event(log, TITLE, title).map(TitleChange::Reuse),
        None => Some(TitleChange::Generate { seq, text }),
    }
}
