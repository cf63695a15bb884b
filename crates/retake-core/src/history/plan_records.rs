//! Applies the closing record of a plan to a history.

use retake_log::Turn;

use super::evictions::update_evictions;
use super::types::{History, PathChange, PendingReconciliation, RemovedTake, Role, SuspendedTakes, TakeState};
use super::undone_turns::update_take_ids;
use crate::format::format2;

/// `path` is the record of the plan in `turn`.
pub(super) fn apply_record(history: &mut History, turn: Turn, path: &format2::Path) {
    let of = path.of.unwrap_or(turn);
    match path.role {
        format2::Role::Reconcile => {
            let first = history.pending.first_turn().unwrap_or(turn);
            history.unreconciled.extend((first.next().0..turn.0).map(Turn));
            history.pending = PendingReconciliation::default();
            history.get_row_mut(turn).role = Role::Hidden;
            return;
        }
        format2::Role::Move => {
            let take = path.of.filter(|of| path.added.contains(of)).map(|of| history.get_take_id(of));
            let row = history.get_row_mut(turn);
            (row.role, row.take) = (Role::Hidden, take);
        }
        format2::Role::Ask => {
            let question_id = history.get_question_id(of);
            let row = history.get_row_mut(turn);
            (row.question_id, row.hint) = (Some(question_id), path.text.clone());
        }
        format2::Role::Continue | format2::Role::Resume => history.link_turn(turn, Role::Continue, of),
        format2::Role::Keep => history.link_turn(turn, Role::Keep, of),
        format2::Role::Revise => history.link_turn(turn, Role::Revise, of),
    }
    let row = history.get_row_mut(turn);
    row.keeps = path.keeps;
    if let Some(shared) = path.shared {
        (row.take, row.follows_step) = (None, shared.last_step);
    }
    if !path.suspended.is_empty() {
        history.pending.suspended = Some(SuspendedTakes { by: turn, last_turns: path.suspended.clone() });
    }
    let removed = path.removed.iter().map(|removed| {
        history.set_model(removed.turn, removed.model.as_ref());
        let state = match removed.state {
            format2::State::Replaced => TakeState::Replaced,
            format2::State::Discarded => TakeState::Discarded,
            format2::State::Rewound => TakeState::Rewound,
        };
        RemovedTake { last_turn: removed.turn, state }
    });
    let removed = removed.collect();
    let cause = path.get_cause(history, turn);
    update_evictions(history, turn, cause);
    update_take_ids(history, cause);
    history.changes.push(PathChange { turn, cause, removed, added: path.added.clone() });
}
