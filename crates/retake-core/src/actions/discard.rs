//! Discard, and Rewind to here.

use super::resolved_target::ResolvedTarget;
use crate::error::ActionError;
use crate::planner::PlanRequest;
use crate::session::Session;
use crate::view::Later;

pub(super) fn build_plan_request(
    session: &Session,
    resolved: &ResolvedTarget,
    later: Later,
) -> Result<PlanRequest, ActionError> {
    resolved.require_take(session)?;
    if !resolved.is_on_screen(session) {
        return Err(resolved.create_no_op_error("is already out of the context"));
    }
    Ok(PlanRequest {
        path: resolved.get_path_without_take(session, later),
        of: Some(resolved.last_turn),
        later,
        ..PlanRequest::default()
    })
}
