//! Evictions of kept text. Undo restores an earlier context, so it also reverses the evictions since then.

use retake_log::Turn;
use serde::{Deserialize, Serialize};

use super::types::{Cause, History, LastText};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Eviction {
    /// The failed turn whose text was evicted.
    turn: Turn,
    evicted_in: Turn,
    /// The Undo that has reversed the eviction.
    undo: Option<Undo>,
    /// The value to swap with the failure's `text` on the next Undo or Redo.
    other_text: LastText,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Undo {
    operation_id: Turn,
    turn: Turn,
}

impl History {
    /// The state of the text of `turn` in the take `last_turn`, if a turn of that take evicted it and was then undone.
    pub(super) fn find_undone_eviction(&self, last_turn: Turn, turn: Turn) -> Option<LastText> {
        let mut undone = self.evictions.iter().filter(|eviction| eviction.turn == turn && eviction.undo.is_some());
        let eviction = undone.find(|eviction| self.list_turns(last_turn).contains(&eviction.evicted_in))?;
        Some(eviction.other_text)
    }

    /// Whether the context at the start of `snapshot_turn` lacked text that an Undo has since returned to a take of
    /// `path`.
    pub fn lacks_restored_text(&self, snapshot_turn: Turn, path: &[Turn]) -> bool {
        self.evictions.iter().any(|eviction| {
            let has_text = |&last_turn: &Turn| {
                let turns = self.list_turns(last_turn);
                turns.contains(&eviction.turn) && !turns.contains(&eviction.evicted_in)
            };
            eviction.undo.is_some_and(|undo| eviction.evicted_in < snapshot_turn && snapshot_turn <= undo.turn)
                && path.iter().any(has_text)
        })
    }
}

/// Records that the turn `evicted_in` evicted the kept text of `turn`. `text` gives the reason.
pub(super) fn record_eviction(history: &mut History, turn: Turn, evicted_in: Turn, text: LastText) {
    let turn = history.get_last_request_turn(turn);
    if let Some(failure) = history.failures.get_mut(&turn) {
        let other_text = std::mem::replace(&mut failure.text, text);
        history.evictions.push(Eviction { turn, evicted_in, undo: None, other_text });
    }
}

/// Reverses or reapplies the evictions that the change in `turn`, with this `cause`, affects.
pub(super) fn update_evictions(history: &mut History, turn: Turn, cause: Cause) {
    for eviction in &mut history.evictions {
        eviction.undo = match (cause, eviction.undo) {
            (Cause::Undo(id), None)
                if eviction.turn < id && id <= eviction.evicted_in && !history.unreconciled.contains(id) =>
            {
                Some(Undo { operation_id: id, turn })
            }
            (Cause::Redo(id), Some(undo)) if id == undo.operation_id => None,
            _ => continue,
        };
        if let Some(failure) = history.failures.get_mut(&eviction.turn) {
            std::mem::swap(&mut failure.text, &mut eviction.other_text);
        }
    }
}
