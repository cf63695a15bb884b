//! Determines who wrote each state event, and which event is effective on a path.

use retake_log::{Seq, Turn};

use super::events;
use super::path_change::PathChange;
use crate::history::TurnList;
use crate::session::Log;

/// The record that directly precedes each state event that this plugin appends.
pub(super) const RECORD: &str = "plugin:dsh-retake/state";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Author {
    /// The user, or the host on the user's behalf. The event overrides all earlier ones on every path.
    User,
    /// A tool call in this turn. The event applies only on paths that contain the turn.
    Take(Turn),
}

/// The effective value before and after an action. A seq of `None` means the session's initial value.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Transition<Value = Option<Seq>> {
    pub from: Value,
    pub to: Value,
}

/// Returns the effective event among `kinds` before and after `change`, or `None` if it is unchanged. `get_author`
/// returns `None` for an event that is only a consequence of another.
pub(super) fn find_transition(
    log: &dyn Log,
    change: &PathChange,
    kinds: &[&str],
    get_author: &dyn Fn(Seq) -> Option<Author>,
) -> Option<Transition> {
    let mut by_takes = Vec::new();
    let mut by_user = None;
    let mut before = log.next_seq();
    while let Some(seq) = find_latest(log, kinds, before) {
        before = seq;
        match get_author(seq).filter(|_| !is_plugin_event(log, seq)) {
            Some(Author::Take(turn)) => by_takes.push((turn, seq)),
            Some(Author::User) => {
                by_user = Some(seq);
                break;
            }
            None => {}
        }
    }
    let find_effective = |path: &TurnList| {
        let last = by_takes.iter().filter_map(|&(turn, seq)| Some((path.rank(turn)?, seq))).max();
        last.map(|(_, seq)| seq).or(by_user)
    };
    let transition = Transition { from: find_effective(&change.before), to: find_effective(&change.after) };
    (change.is_from_unknown || transition.from != transition.to).then_some(transition)
}

pub(super) fn find_latest(log: &dyn Log, kinds: &[&str], before: Seq) -> Option<Seq> {
    kinds.iter().filter_map(|kind| log.find_last(kind, before)).max()
}

pub(super) fn is_plugin_event(log: &dyn Log, seq: Seq) -> bool {
    seq.0 > 0 && events::is_type(log, seq.previous(), RECORD)
}
