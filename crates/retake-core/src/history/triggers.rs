//! Assigns a turn that a take's subagent, job or goal triggered to that take.

use std::collections::BTreeMap;

use retake_log::Turn;
use serde::{Deserialize, Serialize};

use super::tree::Tree;
use super::types::{Cause, History, PathChange, RemovedTake, Role, TakeState};
use crate::work_event::WorkEvent;

/// The cause of a turn that has no user question.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) enum Trigger {
    /// Work that this turn started.
    WorkOf(Turn),
    Retry,
}

/// The turn that owns each subagent, job, goal or question card, by id.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct WorkOwners {
    turns: BTreeMap<String, Turn>,
    ids_by_name: BTreeMap<String, String>,
    /// The turn in which the model called the goal tool, until the goal is created.
    goal_caller: Option<Turn>,
}

impl WorkOwners {
    /// Records `event`, which is in `turn`. If it is a message that can trigger a turn, returns its origin.
    pub fn push(&mut self, turn: Turn, event: &WorkEvent) -> Option<Trigger> {
        match event {
            WorkEvent::Subagent { id, name } => {
                self.turns.insert(id.clone(), turn);
                self.ids_by_name.extend(name.clone().map(|name| (name, id.clone())));
            }
            WorkEvent::Task(addressee) => {
                self.turns.insert(self.ids_by_name.get(addressee).unwrap_or(addressee).clone(), turn);
            }
            WorkEvent::Job(id) | WorkEvent::Question(id) => {
                self.turns.insert(id.clone(), turn);
            }
            // Most commands are jobs that end in their own turn, and trigger none.
            WorkEvent::JobEnded(id) if self.turns.get(id) == Some(&turn) => {
                self.turns.remove(id);
            }
            WorkEvent::JobEnded(_) => {}
            WorkEvent::GoalCall => self.goal_caller = Some(turn),
            WorkEvent::Goal(id) => {
                self.turns.extend(self.goal_caller.take().filter(|&caller| caller == turn).map(|_| (id.clone(), turn)));
            }
            WorkEvent::Report(id) => return self.turns.get(id).copied().map(Trigger::WorkOf),
            WorkEvent::Retry => return Some(Trigger::Retry),
        }
        None
    }
}

/// Assigns the ended `turn` to its triggering take, if that take is in the path. Returns the turn's role.
///
/// If a later take exists, sets `triggered_by` instead of appending `turn` to the triggering take, which would reorder
/// the path.
pub(super) fn attach_turn(history: &mut History, turn: Turn, trigger: Trigger) -> Role {
    let tree = Tree::new(history, turn.previous());
    let Some(&last) = tree.path().last() else { return Role::Unprompted };
    let (role, joins, triggered_by) = match trigger {
        Trigger::Retry => (Role::Continue, true, None),
        Trigger::WorkOf(owner) => {
            let containing_take = tree.find_containing_take(tree.path(), owner);
            let take = containing_take.map(|_| history.get_take_id(owner));
            let has_same_trigger = take.is_some() && history.get_row(history.list_turns(last)[0]).triggered_by == take;
            (Role::Unprompted, containing_take == Some(last) || has_same_trigger, take)
        }
    };
    if joins {
        history.link_turn(turn, role, last);
        let removed = vec![RemovedTake { last_turn: last, state: TakeState::Replaced }];
        history.changes.push(PathChange { turn, cause: Cause::Triggered, removed, added: vec![turn] });
    } else {
        history.get_row_mut(turn).triggered_by = triggered_by;
    }
    role
}
