//! Reconciliation: the automatic plan that makes the context match the path after an action or a crash.

use retake_log::Turn;

use super::restore;
use crate::error::{ActionError, ErrorCode};
use crate::format::format2::Role;
use crate::history::{History, LastText};
use crate::planner::{self, Amendment, PlanRequest};
use crate::session::{Log, Purpose, Session};

/// Whether a reconciliation is needed. This is called around every action, so it rarely computes the path.
pub fn needs_reconciliation(log: &dyn Log, history: &History) -> bool {
    let since = history.last_change();
    !history.pending.is_empty()
        || (history.failures.range(since..).any(|(_, failure)| failure.text == LastText::Lost)
            && find_take_with_journal_text(&Session::new(log, history)).is_some())
}

pub(super) fn build_plan_request(session: &Session) -> Result<PlanRequest, ActionError> {
    let (pending, path) = (&session.history.pending, session.tree.path().to_vec());
    if pending.is_empty() {
        let last_turn = find_take_with_journal_text(session)
            .ok_or_else(|| ErrorCode::NothingToDo.with_message("Nothing needs mending."))?;
        return Ok(restore::build_keep_request(session, path, last_turn));
    }
    // If the journal has an answer to the instruction, the instruction is retained.
    let of = pending
        .unanswered
        .filter(|&turn| session.tree.is_active(turn) && session.read_uncommitted_text(turn).is_none());
    let last = of.and_then(|last_turn| {
        planner::list_take_messages(session, last_turn).into_iter().rfind(|node| node.purpose == Purpose::Instruction)
    });
    let id = last.filter(|instruction| Some(instruction.turn) == of).map(|instruction| instruction.id.clone());
    let amendment = Amendment { dropped_ids: id.iter().cloned().collect(), required_id: id, ..Amendment::default() };
    Ok(PlanRequest { path, role: Role::Reconcile, of, amendment, ..PlanRequest::default() })
}

/// Returns the path's last take if journal text was recorded for it after its turn ended. That text is kept
/// automatically, since appending it moves no other message.
fn find_take_with_journal_text(session: &Session) -> Option<Turn> {
    let last_turn = *session.tree.path().last()?;
    let is_new = session.history.last_change() <= last_turn;
    let uncommitted = (is_new && session.history.is_keepable(last_turn))
        .then(|| session.read_uncommitted_text(session.history.get_last_request_turn(last_turn)))??;
    uncommitted.attempt.is_none().then_some(last_turn)
}
