//! Undo and Redo. Both restore the path and the context that an earlier turn started with.

use retake_log::Turn;

use crate::error::{ActionError, ErrorCode};
use crate::history::{Operation, UndoneOperation};
use crate::planner::{OperationIntent, PlanRequest};
use crate::session::Session;
use crate::view::Later;

/// `expected_id` is the operation that the caller expects to undo, if it names one.
pub(super) fn build_undo_request(session: &Session, expected_id: Option<Turn>) -> Result<PlanRequest, ActionError> {
    let operation = session.get_operation_log().get_undoable();
    let operation = operation.ok_or_else(|| ErrorCode::NothingToDo.with_message("There is nothing to undo."))?;
    require_expected(operation, expected_id, "undo")?;
    Ok(build_request(session, OperationIntent::Undo(operation), operation.id))
}

/// `expected_id` is the operation that the caller expects to redo, if it names one.
pub(super) fn build_redo_request(session: &Session, expected_id: Option<Turn>) -> Result<PlanRequest, ActionError> {
    let undone = session.get_operation_log().get_redoable();
    let UndoneOperation { operation, undone_in } =
        undone.ok_or_else(|| ErrorCode::NothingToDo.with_message("There is nothing to redo."))?;
    require_expected(operation, expected_id, "redo")?;
    Ok(build_request(session, OperationIntent::Redo(operation), undone_in))
}

fn require_expected(operation: Operation, expected_id: Option<Turn>, action_name: &str) -> Result<(), ActionError> {
    match expected_id {
        Some(id) if id != operation.id => Err(ErrorCode::Changed.with_message(format!(
            "The conversation has changed: the next operation to {action_name} is {}, not {id}.",
            operation.id
        ))),
        _ => Ok(()),
    }
}

fn build_request(session: &Session, intent: OperationIntent, reversed_turn: Turn) -> PlanRequest {
    PlanRequest {
        path: session.tree.get_path_before(reversed_turn),
        is_exact: true,
        intent,
        undoes: Some(reversed_turn),
        later: Later::Drop,
        ..PlanRequest::default()
    }
}
