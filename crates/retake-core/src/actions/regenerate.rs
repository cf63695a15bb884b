//! Regenerate, Retry and Edit: a new take of a question.

use retake_log::text::is_blank;

use super::request::Action;
use super::resolved_target::ResolvedTarget;
use crate::error::{ActionError, ErrorCode};
use crate::format::format2::Role;
use crate::planner::{IdGenerator, PlanRequest, Question};
use crate::session::Session;

pub(super) fn build_plan_request(
    session: &Session,
    resolved: &ResolvedTarget,
    action: &Action,
    ids: &mut IdGenerator,
) -> Result<PlanRequest, ActionError> {
    let mut question = Question::read(session, resolved.last_turn).ok_or_else(|| {
        ErrorCode::NoQuestion.with_message(format!("Turn {} has no question to ask again.", resolved.turn))
    })?;
    if let Some(indexes) = &action.attachments {
        question.keep_attachments(indexes)?;
    }
    if let Some(text) = &action.text {
        question.set_text(text);
    }
    let hint = action.hint.clone().filter(|hint| !is_blank(hint));
    Ok(PlanRequest {
        path: resolved.get_path_without_take(session, action.later),
        role: Role::Ask,
        of: Some(resolved.last_turn),
        later: action.later,
        initial_messages: Some(question.into_opening(hint.as_deref(), ids)?),
        text: hint,
        ..PlanRequest::default()
    })
}
