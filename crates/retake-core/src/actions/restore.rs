//! Use this answer, and Keep this text.

use retake_log::Turn;

use super::resolved_target::ResolvedTarget;
use crate::error::ActionError;
use crate::format::format2::Role;
use crate::history::LastText;
use crate::planner::{self, Amendment, PlanRequest};
use crate::session::{Purpose, Session};
use crate::view::Later;

pub(super) fn build_plan_request(
    session: &Session,
    resolved: &ResolvedTarget,
    later: Later,
) -> Result<PlanRequest, ActionError> {
    resolved.require_take(session)?;
    let (tree, last_turn) = (&session.tree, resolved.last_turn);
    let path = match later {
        Later::Keep => tree.insert_take(&resolved.screen, last_turn),
        Later::Drop => tree.switch_branch(&resolved.screen, last_turn),
    };
    // Restoring a take always keeps its lost text. A longer attempt replaces a stored one only on an explicit request.
    let has_lost_text = session.history.get_last_text(last_turn) == LastText::Lost;
    let is_explicit_keep = resolved.is_on_screen(session) && later == Later::Keep;
    if session.history.is_keepable(last_turn) && (has_lost_text || is_explicit_keep) {
        return Ok(PlanRequest { later, ..build_keep_request(session, path, last_turn) });
    }
    if path == tree.path() {
        return Err(resolved.create_no_op_error("is already in the context"));
    }
    Ok(PlanRequest { path, of: Some(last_turn), later, ..PlanRequest::default() })
}

/// Builds a request for `path` that appends the uncommitted text of the take `last_turn` to that take.
pub(super) fn build_keep_request(session: &Session, path: Vec<Turn>, last_turn: Turn) -> PlanRequest {
    let turn = session.history.get_last_request_turn(last_turn);
    let is_stored = session.history.get_last_text(last_turn) == LastText::Stored;
    let messages = planner::list_take_messages(session, last_turn);
    let shorter = messages.iter().rev().find(|node| node.purpose == Purpose::Answer).filter(|_| is_stored);
    let amendment = Amendment {
        required_id: shorter.map(|node| node.id.clone()),
        dropped_ids: shorter.iter().map(|node| node.id.clone()).collect(),
        keeps: session.read_uncommitted_text(turn),
        ..Amendment::default()
    };
    PlanRequest { path, role: Role::Keep, of: Some(last_turn), amendment, ..PlanRequest::default() }
}
