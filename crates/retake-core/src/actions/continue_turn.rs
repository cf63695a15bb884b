//! Continue, and Resume.

use retake_log::Turn;
use retake_log::text::is_blank;

use super::resolved_target::ResolvedTarget;
use crate::error::ActionError;
use crate::format::format2::Role;
use crate::history::{ContinuationKind, LastText, ResumeCause};
use crate::planner::{self, Amendment, IdGenerator, InitialMessages, PlanRequest};
use crate::session::{Node, Purpose, Session};

const INSTRUCTION: &str = "Continue exactly where you left off, in the same language, without repeating anything.";
const DROPPED_CALL_INSTRUCTION: &str = "Your last reply reached the output limit inside a tool call, so none of its tool \
    calls ran. Make them again in smaller parts, one short call per reply: for example, write the start of a long file, \
    then add the rest with further calls.";
const REASONING_ONLY_INSTRUCTION: &str = "Your last reply ended after its reasoning, with no answer and no tool call. Do \
    not reason from the start again: give the answer, or make the next tool call, now.";
const MAX_QUOTED_REASONING_BYTES: usize = 8000;

/// Providers reject a message that has only reasoning, so that message is removed and the instruction quotes its end.
fn quote_reasoning(session: &Session, last_turn: Turn) -> Option<String> {
    let answer = session.read_take_messages(last_turn).into_iter().rfind(|node| node.purpose == Purpose::Answer)?;
    let reasoning = session.log.read_message(answer.seq, |message| {
        let blocks = message.get("content").items().filter(|block| block.get("type").is("reasoning"));
        blocks.last()?.get("text").well_formed_text().filter(|text| !is_blank(text))
    })?;
    let start = reasoning.ceil_char_boundary(reasoning.len().saturating_sub(MAX_QUOTED_REASONING_BYTES));
    Some(format!(" That reasoning ended with:\n\n{}", &reasoning[start..]))
}

/// Returns `None` if the context can be sent unchanged.
fn create_instruction(session: &Session, last_turn: Turn, continuation: ContinuationKind) -> Option<String> {
    let ContinuationKind::Resume { cause, .. } = continuation else { return Some(INSTRUCTION.into()) };
    match cause? {
        ResumeCause::DroppedCall => Some(DROPPED_CALL_INSTRUCTION.into()),
        ResumeCause::ReasoningOnly => {
            Some([REASONING_ONLY_INSTRUCTION, &quote_reasoning(session, last_turn).unwrap_or_default()].concat())
        }
        ResumeCause::InterruptedCall => None,
    }
}

pub(super) fn build_plan_request(
    session: &Session,
    resolved: &ResolvedTarget,
    ids: &mut IdGenerator,
) -> Result<PlanRequest, ActionError> {
    resolved.require_take(session)?;
    let (history, last_turn) = (session.history, resolved.last_turn);
    let continuation = history
        .get_continuation(last_turn)
        .ok_or_else(|| resolved.create_no_op_error("has nothing unfinished to continue"))?;
    let is_lost = history.get_last_text(last_turn) == LastText::Lost;
    let keeps = session.read_uncommitted_text(history.get_last_request_turn(last_turn)).filter(|_| is_lost);

    // The take must end with text or tool results, so trailing instructions and empty answers are removed.
    let is_trailing_without_progress = |node: &Node| match node.purpose {
        Purpose::Instruction => keeps.is_none(),
        Purpose::Answer => !node.message.has_text && node.message.calls.is_empty(),
        _ => false,
    };
    let mut messages = planner::list_take_messages(session, last_turn);
    messages.retain(|node| node.is_take_message());
    let dropped_ids = std::iter::from_fn(|| messages.pop_if(|node| is_trailing_without_progress(node)))
        .map(|node| node.id.clone())
        .collect();
    let required_id = messages.last().map(|node| node.id.clone());

    let message = create_instruction(session, last_turn, continuation)
        .map(|instruction| planner::create_plugin_message(ids, Some(&instruction)).to_string());
    let role = if message.is_some() { Role::Continue } else { Role::Resume };
    Ok(PlanRequest {
        path: session.tree.insert_take(&resolved.screen, last_turn),
        role,
        of: Some(last_turn),
        amendment: Amendment { required_id, dropped_ids, keeps, ..Amendment::default() },
        initial_messages: Some(InitialMessages { message, following: Vec::new() }),
        ..PlanRequest::default()
    })
}
