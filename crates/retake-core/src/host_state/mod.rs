//! Computes the changes to the host's non-message state that a path change requires.
//!
//! Plan mode, the working directory and the goal are each set by events. `authors` determines who wrote each event and
//! which one is effective on a path. Nothing is saved when a take is removed: every value is derived from the log.

mod authors;
mod events;
mod fork;
mod goal;
mod mentions;
mod path_change;
mod reads;
mod recovery;
mod settings;
mod title;
mod work;

use serde::Serialize;

use crate::session::Log;
pub use fork::{ForkSeed, build_fork_seed};
pub use goal::GoalStep;
pub use mentions::expand_mentions;
pub use path_change::PathChange;
pub use reads::find_effective_reads;
pub use recovery::{StateRecovery, may_need_recovery, plan_recovery};
pub use settings::Setting;
pub use title::{TitleChange, find_emptying_turn, plan_title_change};
pub use work::{Work, filter_created_reminders, has_created_reminders, list_obsolete_messages, list_pending_questions};

/// The changes that make the host's state match the new path.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct StateChanges {
    /// The settings that affect the prompt. They must be applied before a request is assembled.
    pub settings: Vec<Setting>,
    /// The current values of those settings, for rolling back an aborted action.
    pub settings_before: Vec<Setting>,
    /// The to-do list to set after the action's turn starts, since `turn/start` clears the list.
    pub todos: Option<Setting>,
    /// The list to set just before the action's turn, so that the host's reminder omits the lists of removed turns.
    pub reminded_todos: Option<Setting>,
    pub goal: Vec<GoalStep>,
    /// The subagents and jobs of the removed turns, running or not.
    pub work: Vec<Work>,
    /// Whether the most recent turn is removed from the context. Its pending next-step messages are then dropped too.
    pub is_last_turn_removed: bool,
}

pub fn plan_changes(log: &dyn Log, change: &PathChange) -> StateChanges {
    let transitions =
        [settings::compute_plan_mode_transition(log, change), settings::compute_directory_transition(log, change)];
    let (settings_before, settings) =
        transitions.into_iter().flatten().map(|transition| (transition.from, transition.to)).unzip();
    StateChanges {
        settings,
        settings_before,
        todos: settings::plan_todos(log, change),
        reminded_todos: settings::plan_reminded_todos(log, change),
        goal: goal::plan_steps(log, change),
        work: work::list_started_work(log, &change.removed, change.own_from),
        is_last_turn_removed: change.before.newest().is_some_and(|last| !change.after.contains(last)),
    }
}
