//! The step of each message. A copy has the step of the plan that wrote it, so steps are read from the original turn.

use std::collections::HashMap;

use retake_log::event::Body;
use retake_log::rules::Kind;
use retake_log::{Seq, Step, Turn};

use super::{Log, Node, Session};
use crate::history::StepRange;

/// The step of each message that was first written in `turn`, by message id.
fn read_message_steps(log: &dyn Log, turn: Turn) -> HashMap<String, Step> {
    let (mut steps, mut step) = (HashMap::new(), Step(0));
    for marked in log.read_turn_events(turn).into_iter().filter(|marked| marked.marks.copy.is_none()) {
        let Body::Message(message) = marked.event.body else { continue };
        if message.kind == Kind::Assistant {
            step = message.step;
        }
        steps.entry(message.id).or_insert(step);
    }
    steps
}

impl Session<'_> {
    /// Whether `node` is a message of `range`. It reads the turn's events, once, only if `range` is part of a turn.
    pub fn is_in_range(&self, node: &Node, range: StepRange) -> bool {
        if node.turn != range.turn || range.is_whole_turn() {
            return node.turn == range.turn;
        }
        let mut steps_by_turn = self.message_steps.borrow_mut();
        let steps = steps_by_turn.entry(range.turn).or_insert_with(|| read_message_steps(self.log, range.turn));
        // Text that a later turn kept has no event in its own turn, and follows all of its steps.
        steps.get(&node.id).map_or(range.last.is_none(), |&step| range.contains(step))
    }

    /// The seq of the model's first output after `range` in its turn, whether a message or a failed attempt.
    pub fn find_output_after(&self, range: StepRange) -> Option<Seq> {
        let last = range.last?;
        let is_later_output = |body: &Body| match body {
            Body::Attempt(attempt) => attempt.step > last,
            Body::Message(message) => message.kind == Kind::Assistant && message.step > last,
            _ => false,
        };
        let mut events = self.log.read_turn_events(range.turn).into_iter();
        Some(events.find(|marked| marked.marks.copy.is_none() && is_later_output(&marked.event.body))?.event.seq)
    }
}
