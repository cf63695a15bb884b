//! Converts plans of format 1, which are no longer written, into history entries.

use retake_log::Turn;
use serde::{Deserialize, Serialize};

use super::format1::{self, Done, Leave, TakeRef};
use crate::history::{Cause, History, LastText, PathChange, PendingReconciliation, RemovedTake, Role, TakeState};

#[derive(Clone, Debug)]
pub enum LegacyPlanRecord {
    Start(Leave),
    End(Done),
}

/// The changes of the plans that have started and not ended. The next plan that ends also completes any torn ones.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct LegacyPlanReader(Vec<PathChange>);

impl LegacyPlanReader {
    /// Applies a `record` of the open turn `turn`. Returns whether it ends the plan.
    pub fn apply_record(&mut self, history: &mut History, turn: Turn, record: &LegacyPlanRecord) -> bool {
        match record {
            LegacyPlanRecord::Start(leave) => {
                detach_triggered_turns(history);
                self.0.push(start_plan(history, turn, leave));
                false
            }
            LegacyPlanRecord::End(done) => {
                history.changes.append(&mut self.0);
                end_plan(history, turn, done);
                true
            }
        }
    }
}

/// Format 1 treated each triggered turn as a separate take, and its plans refer to it as one. Each keeps `triggered_by`.
fn detach_triggered_turns(history: &mut History) {
    let changes: Vec<_> = history.changes.extract_if(.., |change| change.cause == Cause::Triggered).collect();
    for change in changes {
        let row = history.get_row_mut(change.turn);
        (row.role, row.triggered_by, row.question_id, row.follows) = (Role::Unprompted, row.take.take(), None, None);
    }
}

/// In format 1 no turn was ever removed from a take, so its last turn is its latest. Also stores the take's model.
fn resolve_last_turn(history: &mut History, reference: &TakeRef) -> Turn {
    history.set_model(reference.take, reference.model.as_ref());
    let mut later = history.rows.range(reference.take..).rev();
    later.find(|(_, row)| row.take == Some(reference.take)).map_or(reference.take, |(&turn, _)| turn)
}

fn start_plan(history: &mut History, turn: Turn, leave: &Leave) -> PathChange {
    let removed = leave.takes.iter().map(|removed| {
        let state = match removed.state {
            format1::State::Replaced => TakeState::Replaced,
            format1::State::Discarded => TakeState::Discarded,
            format1::State::Rewound => TakeState::Rewound,
        };
        RemovedTake { last_turn: resolve_last_turn(history, &removed.of), state }
    });
    PathChange { turn, cause: Cause::Reordering, removed: removed.collect(), added: Vec::new() }
}

/// Completes the history's last change, which [`start_plan`] created.
fn end_plan(history: &mut History, turn: Turn, done: &Done) {
    history.pending = PendingReconciliation::default();
    let Some(reference) = done.of.as_ref().filter(|_| done.role != format1::Role::Hidden) else {
        history.get_row_mut(turn).role = Role::Hidden;
        return;
    };
    let mut continued = None;
    if done.role == format1::Role::Ask {
        history.get_row_mut(turn).question_id = Some(reference.question_id);
    } else {
        let last_turn = resolve_last_turn(history, reference);
        let is_copy = done.role == format1::Role::Copy;
        let had_lost_text = history.get_last_text(last_turn) == LastText::Lost;
        history.link_turn(turn, if is_copy { Role::Copy } else { Role::Continue }, last_turn);
        history.get_row_mut(turn).keeps = is_copy && had_lost_text;
        continued = (!is_copy).then_some(RemovedTake { last_turn, state: TakeState::Replaced });
    }
    if let Some(change) = history.changes.last_mut().filter(|change| change.turn == turn) {
        change.removed.extend(continued);
        change.added.push(turn);
    }
}
