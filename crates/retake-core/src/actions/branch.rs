//! Branch: creates a fork whose path is the displayed one.
//!
//! The host forks a session by copying a prefix of its log, so a fork lacks later actions. The prefix ends after the
//! last turn that the path requires, and a plan in the fork then sets the path.

use retake_log::rules::Kind;
use retake_log::{Seq, Turn};
use serde::Serialize;

use super::resolved_target::ResolvedTarget;
use crate::error::{ActionError, ErrorCode};
use crate::planner::PlanRequest;
use crate::session::Session;
use crate::view::Later;

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Fork {
    /// The last event that the fork inherits.
    pub at_seq: Seq,
    /// The path to set in the fork.
    pub path: Vec<Turn>,
}

/// Plans a fork whose path ends with the take `resolved`.
pub fn plan_fork(session: &Session, resolved: &ResolvedTarget) -> Result<Fork, ActionError> {
    resolved.require_take(session)?;
    let mut path = session.tree.get_prefix(&resolved.screen, resolved.last_turn);
    path.push(resolved.last_turn);
    // Triggered takes are resolved here, because the fork's initial path may contain other triggering takes.
    let mut path = session.tree.apply_triggers(path, Some(resolved.last_turn));
    path.truncate(session.tree.find_index(&path, resolved.last_turn) + 1);
    let reports = session.history.deferred_reports.values();
    let reports = reports.filter(|report| session.tree.find_containing_take(&path, report.sender).is_some());
    // The sort key of a reordered question is the turn that moved it, which the fork needs to have the same order.
    let sort_keys = path.iter().map(|&take| session.tree.get_sort_key(take));
    let last = path.iter().copied().chain(sort_keys).chain(reports.map(|report| report.entered_in)).max();
    let span = last.and_then(|last| session.log.get_turn_span(last)).unwrap_or_default();
    let end = session.log.find_last(Kind::TurnEnd.as_str(), span.end).filter(|end| span.contains(end));
    Ok(Fork { at_seq: end.ok_or_else(|| ErrorCode::Busy.with_message("That turn is still running."))?, path })
}

/// Builds the request that sets `path`. `session` is the fork.
pub(super) fn build_plan_request(session: &Session, path: &[Turn]) -> Result<PlanRequest, ActionError> {
    let current_path = session.tree.path();
    if current_path == path {
        return Err(ErrorCode::NothingToDo.with_message("The fork already has that path."));
    }
    let later = if current_path.last() == path.last() { Later::Keep } else { Later::Drop };
    Ok(PlanRequest { path: path.to_vec(), is_exact: true, later, ..PlanRequest::default() })
}
