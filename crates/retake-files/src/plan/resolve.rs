//! Computes the target state of one path.

use super::api::{Effect, SkipReason};
use super::disk::Disk;
use super::history::Transition;
use crate::record::State;
use crate::text;

pub struct ResolvedState {
    pub state: State,
    /// Whether `state` is the result of a merge.
    is_merged: bool,
}

impl ResolvedState {
    pub fn get_effect(&self, current: &State) -> Effect {
        match (current, &self.state) {
            (_, State::Absent | State::Directory { .. }) => Effect::Delete,
            (State::Absent | State::Directory { .. }, _) => Effect::Create,
            (State::File { hash: now, .. }, State::File { hash: target, .. }) if now == target => Effect::Chmod,
            _ if self.is_merged => Effect::Merge,
            _ => Effect::Restore,
        }
    }
}

/// Applies every transition from `current`, or none.
pub fn resolve_transitions(
    transitions: &[Transition],
    current: &State,
    disk: &dyn Disk,
) -> Result<ResolvedState, SkipReason> {
    let mut resolved = ResolvedState { state: current.clone(), is_merged: false };
    let last = transitions.last().map(|transition| transition.to);
    for transition in transitions {
        match apply_transition(transition, &resolved, disk) {
            Ok(next) => resolved = next,
            // `current` already equals the final state, so the failed intermediate transition is irrelevant.
            Err(_) if last.is_some_and(|last| last.is_same_as(current)) => {
                return Ok(ResolvedState { state: current.clone(), is_merged: false });
            }
            Err(reason) => return Err(reason),
        }
    }
    // If the result equals the last recorded state, report it as restored and not as merged.
    resolved.is_merged &= last != Some(&resolved.state);
    match &resolved.state {
        State::File { hash, .. } if !disk.has_content(hash) => Err(SkipReason::NotStored),
        _ => Ok(resolved),
    }
}

fn apply_transition(
    transition: &Transition,
    current: &ResolvedState,
    disk: &dyn Disk,
) -> Result<ResolvedState, SkipReason> {
    let to_resolved = |state: State| Ok(ResolvedState { state, is_merged: current.is_merged });
    if current.state.is_same_as(transition.to) {
        return to_resolved(current.state.clone());
    }
    match (transition.from, transition.to, &current.state) {
        (State::Unknown | State::Opaque { .. }, _, _) | (_, State::Unknown | State::Opaque { .. }, _) => {
            Err(SkipReason::NotStored)
        }
        (_, _, State::Unknown) => Err(SkipReason::Unreadable),
        (from, to, now) if from == now => to_resolved(to.clone()),
        (
            State::File { hash: from, mode: from_mode },
            State::File { hash: to, mode: to_mode },
            State::File { hash: now, mode: now_mode },
        ) => {
            // Preserve a mode that the user set after the take.
            let mode = if now_mode == from_mode { *to_mode } else { *now_mode };
            if now == from {
                return to_resolved(State::File { hash: to.clone(), mode });
            }
            if from == to || now == to {
                return to_resolved(State::File { hash: now.clone(), mode });
            }
            let read_content = |hash: &str| disk.read_content(hash).ok_or(SkipReason::NotStored);
            let bytes = text::merge_text(&read_content(from)?, &read_content(to)?, &read_content(now)?)
                .ok_or(SkipReason::Conflict)?;
            Ok(ResolvedState { state: State::File { hash: disk.add_content(&bytes), mode }, is_merged: true })
        }
        _ => Err(SkipReason::Conflict),
    }
}
