//! The current state of a failed take, and how it can be continued.

use retake_log::{Step, Turn};
use serde::{Deserialize, Serialize};

use super::steps::StepRange;
use super::types::{History, LastText, Role, TurnFailure};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum ContinuationKind {
    /// The take ends in text, so the model gets an instruction to continue it.
    Continue,
    /// The take has no text to continue, so `step` is requested. Without a `cause`, that repeats the failed request.
    Resume {
        step: u32,
        #[serde(skip_serializing_if = "Option::is_none")]
        #[cfg_attr(feature = "ts", ts(optional))]
        cause: Option<ResumeCause>,
    },
}

/// Why a take's last step is unfinished although the model's message for it is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum ResumeCause {
    /// The output limit cut a tool call, so the host dropped all of the step's calls. `step` repeats that step.
    DroppedCall,
    /// The message has neither text nor a tool call. `step` repeats that step.
    ReasoningOnly,
    /// A tool call was interrupted. `step` follows that step.
    InterruptedCall,
}

impl History {
    /// The failure of the last request turn of the take that ends with `last_turn`, if it failed.
    pub fn get_failure(&self, last_turn: Turn) -> Option<TurnFailure> {
        self.get_turn_failure(last_turn, self.get_last_request_turn(last_turn))
    }

    /// The state of the text of that failure.
    pub fn get_last_text(&self, last_turn: Turn) -> LastText {
        self.get_failure(last_turn).map_or(LastText::None, |failure| failure.text)
    }

    /// The failure of `turn`, adjusted for the later turns of the take that ends with `last_turn`.
    pub fn get_turn_failure(&self, last_turn: Turn, turn: Turn) -> Option<TurnFailure> {
        let mut failure = self.failures.get(&turn)?.clone();
        failure.text = self.find_undone_eviction(last_turn, turn).unwrap_or(failure.text);
        let ranges = self.list_step_ranges(last_turn);
        // The failure is in the turn's last step, which a partial range does not have.
        if ranges.iter().any(|range| range.turn == turn && !range.is_whole_turn()) {
            return None;
        }
        let later: Vec<_> =
            ranges.iter().filter(|range| range.turn > turn).map(|range| self.get_row(range.turn)).collect();
        let until_next_request =
            later.iter().position(|row| row.role.is_request_turn()).map_or(later.len(), |at| at + 1);

        if !failure.text.is_evicted() && later[..until_next_request].iter().any(|row| row.keeps) {
            failure.text = LastText::KeptLater;
        } else if later[..until_next_request].iter().any(|row| row.role == Role::Revise) {
            // In an edited take, the context has only the user's replacement for the text.
            failure.source = None;
            failure.cause.take_if(|cause| *cause == ResumeCause::DroppedCall);
            failure.text = if failure.text == LastText::Lost { LastText::None } else { failure.text };
        }
        Some(failure)
    }

    /// Whether the take has uncommitted text that Keep this text would append.
    pub fn is_keepable(&self, last_turn: Turn) -> bool {
        let has_uncommitted_text = |failure: TurnFailure| {
            failure.source.is_some() && matches!(failure.text, LastText::Lost | LastText::Stored)
        };
        self.get_failure(last_turn).is_some_and(has_uncommitted_text)
    }

    /// Returns `None` if the take is complete or made no progress.
    pub fn get_continuation(&self, last_turn: Turn) -> Option<ContinuationKind> {
        let ranges = self.list_request_ranges(last_turn);
        let count_steps =
            |range: &StepRange| range.last.map(|last| last.0).or_else(|| Some(self.failures.get(&range.turn)?.steps));
        let steps: u32 = ranges.iter().filter_map(count_steps).sum();
        let mut is_stalled = false;
        // If a Continue made no progress, the previous turn determines the result.
        for (index, range) in ranges.iter().enumerate().rev().filter(|(_, range)| range.last != Some(Step(0))) {
            let Some(failure) = self.get_turn_failure(last_turn, range.turn) else {
                let is_unfinished = index + 1 < ranges.len() || !range.is_whole_turn();
                return is_unfinished.then_some(ContinuationKind::Resume { step: steps + 1, cause: None });
            };
            let TurnFailure { text, cause, .. } = failure;
            if !failure.calls_tools && text != LastText::None && !text.is_evicted() && cause.is_none() {
                return Some(ContinuationKind::Continue);
            }
            // A reasoning-only turn is no progress, so the previous turn still determines the result.
            is_stalled |= cause == Some(ResumeCause::ReasoningOnly);
            if failure.steps > 0 || cause == Some(ResumeCause::DroppedCall) {
                let cause = cause.or(is_stalled.then_some(ResumeCause::ReasoningOnly));
                return Some(ContinuationKind::Resume { step: steps + 1, cause });
            }
        }
        is_stalled.then_some(ContinuationKind::Resume { step: steps + 1, cause: Some(ResumeCause::ReasoningOnly) })
    }
}
