//! Edit answer: creates a take from an existing one, with its last text replaced by the user's.

use std::rc::Rc;

use retake_log::Turn;
use retake_log::text::is_blank;

use super::resolved_target::ResolvedTarget;
use crate::answer;
use crate::error::{ActionError, ErrorCode};
use crate::format::format2::Role;
use crate::history;
use crate::planner::{self, Amendment, PlanRequest, Rewrite};
use crate::session::{Node, Purpose, Session};

pub(super) fn build_plan_request(
    session: &Session,
    resolved: &ResolvedTarget,
    text: Option<&str>,
) -> Result<PlanRequest, ActionError> {
    let text = text
        .filter(|text| !is_blank(text))
        .ok_or_else(|| ErrorCode::BadRequest.with_message("`text` is missing or blank."))?;
    resolved.require_take(session)?;
    let parts = list_last_segment_messages(session, resolved.last_turn);
    let last = parts.iter().rfind(|node| node.purpose == Purpose::Answer);
    let last = last.ok_or_else(|| resolved.create_no_op_error("has no text to edit"))?;
    if answer::find_last_segment(session, resolved.last_turn).is_some_and(|segment| is_same_text(&segment.text(), text))
    {
        return Err(resolved.create_no_op_error("already has that text"));
    }
    Ok(PlanRequest {
        path: session.tree.insert_take(&resolved.screen, resolved.last_turn),
        role: Role::Revise,
        of: Some(resolved.last_turn),
        amendment: Amendment {
            required_id: Some(parts[0].id.clone()),
            dropped_ids: parts.iter().map(|node| node.id.clone()).filter(|id| *id != last.id).collect(),
            rewrite: Some(Rewrite { id: last.id.clone(), text: text.into() }),
            ..Amendment::default()
        },
        text: Some(text.into()),
        ..PlanRequest::default()
    })
}

/// Ignores line endings and trailing whitespace, which an editor can change with no edit by the user.
fn is_same_text(old_text: &str, new_text: &str) -> bool {
    old_text.trim_end().lines().eq(new_text.trim_end().lines())
}

/// Returns the messages of the take's last text segment, the instructions between them, and any trailing instructions
/// that got no answer.
fn list_last_segment_messages(session: &Session, last_turn: Turn) -> Vec<Rc<Node>> {
    let mut messages = planner::list_take_messages(session, last_turn);
    messages.retain(|node| matches!(node.purpose, Purpose::Answer | Purpose::Instruction));
    let parts = answer::list_last_segment_parts(session, last_turn);
    let is_text = |node: &Node| node.purpose == Purpose::Answer && node.message.has_text;
    let mut indexes = Vec::<usize>::new();
    for part in parts.iter().rev() {
        let end = indexes.last().copied().unwrap_or(messages.len());
        // The messages of a `Role::Copy` turn do not record their original turn, so only an instruction links two parts
        // there.
        let is_copied_part = |index: usize| {
            let is_joined = index + 2 == end && messages[index + 1].purpose == Purpose::Instruction;
            session.history.get_row(messages[index].turn).role == history::Role::Copy
                && (indexes.is_empty() || is_joined)
        };
        let is_part =
            |&index: &usize| is_text(&messages[index]) && (messages[index].turn == part.turn || is_copied_part(index));
        let part_index = (0..end).rfind(is_part);
        indexes.extend(part_index);
    }
    let (Some(&last), Some(&first)) = (indexes.first(), indexes.last()) else { return Vec::new() };
    let unanswered = messages.iter().rev().take_while(|node| node.purpose == Purpose::Instruction).count();
    [&messages[first..=last], &messages[messages.len() - unanswered..]].concat()
}
