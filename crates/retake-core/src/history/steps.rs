//! Step ranges: the unit that takes consist of.
//!
//! A take has one range for each of its turns. That is the whole turn, unless the take was created from the first steps
//! of another take. Steps have the host's numbers within their turn. A step includes the messages that follow its answer,
//! such as tool results and steering, and step 0 is the messages before the turn's first answer. So the range through
//! step N - 1 ends exactly where the request of step N did.

use std::collections::HashMap;

use retake_log::{Step, Turn};
use serde::{Deserialize, Serialize};

use super::types::History;

/// Consecutive steps of one turn, both ends included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct StepRange {
    pub turn: Turn,
    /// 0 if the range includes the messages before the turn's first answer.
    pub first: Step,
    /// `None` if the range extends to the end of the turn.
    pub last: Option<Step>,
}

impl StepRange {
    /// The range from the start of `turn` through the step `last`.
    pub fn from_start(turn: Turn, last: Option<Step>) -> Self {
        Self { turn, first: Step(0), last }
    }

    pub fn is_whole_turn(self) -> bool {
        self == Self::from_start(self.turn, None)
    }

    pub fn contains(self, step: Step) -> bool {
        self.first <= step && self.last.is_none_or(|last| step <= last)
    }
}

/// Returns the steps of `ranges` that are not in `others`. Both are ranges of takes, which start at step 0.
pub fn subtract_ranges(ranges: &[StepRange], others: &[StepRange]) -> Vec<StepRange> {
    let last_steps: HashMap<_, _> = others.iter().map(|other| (other.turn, other.last)).collect();
    let subtract = |&range: &StepRange| {
        let Some(&other_last) = last_steps.get(&range.turn) else { return Some(range) };
        let first = other_last?.next();
        range.contains(first).then_some(StepRange { first, ..range })
    };
    ranges.iter().filter_map(subtract).collect()
}

impl History {
    /// One range for each turn of the take that ends with `last_turn`, oldest first.
    pub fn list_step_ranges(&self, last_turn: Turn) -> Vec<StepRange> {
        let get_previous = |range: &StepRange| {
            let row = self.get_row(range.turn);
            row.follows.filter(|&turn| turn < range.turn).map(|turn| StepRange::from_start(turn, row.follows_step))
        };
        let mut ranges: Vec<_> =
            std::iter::successors(Some(StepRange::from_start(last_turn, None)), get_previous).collect();
        ranges.reverse();
        ranges
    }

    /// The ranges of that take's request turns.
    pub fn list_request_ranges(&self, last_turn: Turn) -> Vec<StepRange> {
        let mut ranges = self.list_step_ranges(last_turn);
        ranges.retain(|range| self.get_row(range.turn).role.is_request_turn());
        ranges
    }
}
