//! Makes the turns that an Undo removes from the end of a take a separate take, so that the pager lists them.
//!
//! That take shares the earlier turns, as an edited one does. Redo merges it into the original take again.

use retake_log::Turn;

use super::types::{Cause, History};

/// Splits or merges the takes that a change with this `cause` affects.
pub(super) fn update_take_ids(history: &mut History, cause: Cause) {
    let (Cause::Undo(id) | Cause::Redo(id)) = cause else { return };
    let is_undo = cause == Cause::Undo(id);
    let linked_turns: Vec<(Turn, Turn)> =
        history.rows.range(id..).filter_map(|(&turn, row)| Some((turn, row.follows?))).collect();
    for (turn, previous_turn) in linked_turns {
        let take_id = history.get_take_id(previous_turn);
        let row = history.get_row_mut(turn);
        // A Keep turn is not split: without it the take offers the same text for keeping again.
        if is_undo && row.take.is_some() && take_id < id && row.role.is_request_turn() {
            (row.take, row.split_by) = (None, Some(id));
        } else if row.take.is_some() || (!is_undo && row.split_by == Some(id)) {
            (row.take, row.split_by) = (Some(take_id), None);
        }
    }
}
