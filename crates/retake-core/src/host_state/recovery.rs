//! Reconciles host state after a crash between an action's path change and its state changes.

use retake_log::Turn;
use retake_log::event::{Body, Ending};
use retake_log::rules::Kind;
use serde::Serialize;

use super::authors::RECORD;
use super::path_change::PathChange;
use super::{StateChanges, TitleChange, events, plan_changes, plan_title_change};
use crate::history::{Role, TurnList};
use crate::session::{Log, Session};

/// Whether the last turn was interrupted before any model output, or the plugin has set state since that turn ended. It
/// runs for every opened session, so it reads only the end of the log.
pub fn may_need_recovery(log: &dyn Log) -> bool {
    let Some(end) = log.find_last(Kind::TurnEnd.as_str(), log.next_seq()) else { return false };
    let is_answered = || {
        log.read_turn_events(log.get_turn_at(end)).iter().any(|marked| match &marked.event.body {
            Body::Message(message) => {
                message.kind == Kind::Assistant && !message.is_empty && marked.marks.copy.is_none()
            }
            _ => false,
        })
    };
    let mut since = std::iter::successors(Some(end), |seq| Some(seq.next())).take_while(|&seq| seq < log.next_seq());
    since.any(|seq| events::is_type(log, seq, RECORD))
        || (matches!(log.read_event(end).event.body, Body::TurnEnd(Some(Ending::Interrupted))) && !is_answered())
}

/// The state changes to apply after a crash, when the host's state may belong to any path.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct StateRecovery {
    pub changes: StateChanges,
    pub title: Option<TitleChange>,
}

/// Computes the changes for the current path. `project` is the session's initial working directory.
pub fn plan_recovery(session: &Session, project: Option<String>) -> StateRecovery {
    let Session { log, history, ref tree, latest, .. } = *session;
    let list_request_turns = |path: &[Turn]| {
        let mut turns = TurnList::default();
        history.append_request_turns(path, &mut turns);
        turns
    };
    let to_path = PathChange {
        turn: latest,
        asks: matches!(history.get_row(latest).role, Role::Ask | Role::Unprompted),
        before: list_request_turns(tree.path()),
        after: list_request_turns(tree.path()),
        is_from_unknown: true,
        project,
        ..PathChange::default()
    };
    let last_move = (history.last_change() == latest)
        .then(|| PathChange { before: list_request_turns(&tree.get_path_before(latest)), ..to_path.clone() });
    StateRecovery {
        changes: plan_changes(log, &to_path),
        title: last_move.and_then(|change| plan_title_change(log, &change)),
    }
}
