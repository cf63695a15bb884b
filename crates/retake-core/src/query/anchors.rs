//! The reply to `context`.

use std::collections::HashMap;

use retake_log::{Seq, Turn};
use serde::Serialize;

use crate::error::ErrorCode;
use crate::history::{Role, TakeState};
use crate::session::{Purpose, Session};

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Anchors {
    pub latest_turn: Option<Turn>,
    /// The takes of the path, in order, each identified by its first turn.
    pub path: Vec<Turn>,
    pub anchors: Vec<Anchor>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Anchor {
    pub turn: Turn,
    /// The last assistant message of the turn that has text.
    pub message_id: Option<String>,
    /// The first message of the take's question.
    pub prompt_seq: Option<Seq>,
    pub state: TakeState,
    /// The error that `regenerate` would return for the turn, if any.
    pub reason: Option<ErrorCode>,
}

/// Lists every turn that has visible content. `is_busy` is whether the host is running a turn.
pub fn list_anchors(session: &Session, is_busy: bool) -> Anchors {
    let history = session.history;
    let mut questions = HashMap::new();
    let turns = (1..=session.latest.0)
        .map(Turn)
        .filter(|&turn| !matches!(history.get_row(turn).role, Role::Hidden | Role::Keep));
    let anchors = turns.map(|turn| {
        let nodes = session.read_turn_messages(turn);
        questions.insert(turn, nodes.iter().find(|node| node.purpose == Purpose::Question).map(|node| node.seq));
        let prompt_seq = questions.get(&history.list_turns(turn)[0]).copied().flatten();
        let reason = match prompt_seq {
            None if !is_busy || turn != session.latest => Some(ErrorCode::NoQuestion),
            _ => is_busy.then_some(ErrorCode::Busy),
        };
        let answer = nodes.into_iter().rfind(|node| node.purpose == Purpose::Answer && node.message.has_text);
        Anchor { turn, message_id: answer.map(|node| node.id), prompt_seq, state: session.tree.get_state(turn), reason }
    });
    Anchors {
        anchors: anchors.collect(),
        latest_turn: Some(session.latest).filter(|latest| latest.0 > 0),
        path: session.tree.path().iter().map(|&last_turn| history.get_take_id(last_turn)).collect(),
    }
}
