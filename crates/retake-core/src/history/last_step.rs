//! Tracks the stored and the uncommitted text of a turn's last step.

use retake_log::event::{Body, Ending, Message};
use retake_log::rules::Kind;
use retake_log::stream::{Usage, VisibleText};
use retake_log::{Seq, Step};
use serde::{Deserialize, Serialize};

use super::continuation::ResumeCause;
use super::types::{LastText, TurnFailure};
use crate::answer::trim_loops;
use crate::marked_event::MarkedEvent;

/// Accumulates the attempts and messages of the latest step of a turn.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct LastStep {
    pub step: Step,
    pub attempts: u32,
    usage: Option<Usage>,
    lost_reasoning: bool,
    answer: Option<StepMessage>,
    longest: Option<Candidate>,
    has_interrupted_call: bool,
    has_failed_result: bool,
}

/// The message that a step ended with.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct StepMessage {
    text: LastText,
    /// Its length in characters, if it was interrupted.
    interrupted_at: Option<u32>,
    calls_tools: bool,
    has_dropped_call: bool,
    is_reasoning_only: bool,
}

/// The text of one attempt.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Candidate {
    /// The event that contains it. `None` for text from the journal.
    pub seq: Option<Seq>,
    pub chars: u32,
    /// Its length without repetition loops, which is what would be kept.
    trimmed_chars: u32,
    /// Not serialized, since it can be read from the event at `seq`.
    #[serde(skip)]
    pub text: VisibleText,
}

impl LastStep {
    pub fn push(&mut self, MarkedEvent { event, marks, .. }: &MarkedEvent) {
        match &event.body {
            _ if marks.copy.is_some() => {}
            // The empty attempt after kept text only preserves the host's own Continue button.
            Body::Attempt(attempt) if attempt.step == self.step && self.has_kept_text() => {}
            Body::Attempt(attempt) => {
                self.advance_to(attempt.step);
                self.attempts += 1;
                self.lost_reasoning |= attempt.has_reasoning;
                if let Some(usage) = attempt.usage {
                    self.usage = Some(self.usage.unwrap_or_default().saturating_add(usage));
                }
                self.offer_text(Some(event.seq), attempt.text.clone());
            }
            Body::Message(message) if message.kind == Kind::Assistant => {
                self.advance_to(message.step);
                self.answer = read_step_message(message, marks.is_kept_text).or(self.answer);
            }
            Body::Message(message) if message.kind == Kind::ToolResult && message.replaces.is_none() => {
                self.has_interrupted_call |= message.is_interrupted_result;
                self.has_failed_result |= message.is_error;
            }
            // It opens the next step, though the host may die before that has an attempt.
            Body::Message(message)
                if message.source == "user" && message.replaces.is_none() && self.answer.is_some() =>
            {
                self.advance_to(self.step.next());
            }
            _ => {}
        }
    }

    fn has_kept_text(&self) -> bool {
        self.answer.is_some_and(|answer| answer.text == LastText::Kept)
    }

    /// Whether the step ended normally with a message that has neither text nor a tool call.
    pub(super) fn is_reasoning_only(&self) -> bool {
        self.answer.is_some_and(|answer| answer.is_reasoning_only)
    }

    /// Resets the state for `step`, if that is a later step.
    pub fn advance_to(&mut self, step: Step) {
        if step > self.step {
            *self = Self { step, ..Self::default() };
        }
    }

    /// Stores `text` if it is longer, without repetition loops, than every earlier candidate.
    pub fn offer_text(&mut self, seq: Option<Seq>, text: VisibleText) {
        let trimmed_chars = trim_loops(&text).count_chars();
        if trimmed_chars > self.longest.as_ref().map_or(0, |longest| longest.trimmed_chars) {
            self.longest = Some(Candidate { seq, chars: text.count_chars(), trimmed_chars, text });
        }
    }

    /// The text to keep, if the step ends now.
    pub fn lost_text(&self) -> Option<&Candidate> {
        self.longest.as_ref().filter(|_| self.answer.is_none())
    }

    /// Returns lost text, the untrimmed form of a text that was kept without its loop, or the text of an attempt that
    /// is longer than the one which the user stopped.
    pub fn uncommitted_text(&self) -> Option<&Candidate> {
        let Some(answer) = self.answer else { return self.lost_text() };
        if answer.text == LastText::Kept {
            return self.longest.as_ref().filter(|longest| Some(longest.chars) > answer.interrupted_at);
        }
        let stored = answer.interrupted_at.filter(|_| answer.text == LastText::Stored && !answer.calls_tools)?;
        self.longest.as_ref().filter(|longest| longest.trimmed_chars > stored)
    }

    /// The failure of a turn that ends now. `steps` is the number of its steps that produced a complete message.
    pub(super) fn to_failure(&self, ending: Ending, steps: u32) -> TurnFailure {
        let (text, chars) = match (self.answer, self.lost_text()) {
            (Some(answer), _) => (answer.text, answer.interrupted_at.unwrap_or(0)),
            (None, Some(lost)) => (LastText::Lost, lost.chars),
            (None, None) => (LastText::None, 0),
        };
        let cause = match self.answer {
            Some(answer) if answer.has_dropped_call && ending == Ending::CutOff => Some(ResumeCause::DroppedCall),
            Some(answer) if answer.is_reasoning_only => Some(ResumeCause::ReasoningOnly),
            _ if self.has_failed_result && ending == Ending::Stopped => Some(ResumeCause::InterruptedCall),
            _ => self.has_interrupted_call.then_some(ResumeCause::InterruptedCall),
        };
        // A step whose calls were dropped was counted as complete if it has text, but it must be repeated.
        let is_overcounted = cause == Some(ResumeCause::DroppedCall) && text != LastText::None;
        TurnFailure {
            ending,
            cause,
            text,
            chars,
            source: self.uncommitted_text().and_then(|has_uncommitted_text| has_uncommitted_text.seq),
            lost_reasoning: self.lost_reasoning,
            steps: steps.saturating_sub(is_overcounted.into()),
            calls_tools: self.answer.is_some_and(|answer| answer.calls_tools),
            attempts: self.attempts,
            usage: self.usage,
        }
    }
}

/// Returns `None` for a message that was interrupted before it had text, which does not end its step.
fn read_step_message(message: &Message, is_kept_text: bool) -> Option<StepMessage> {
    let text = match message.has_text {
        true if is_kept_text => LastText::Kept,
        true => LastText::Stored,
        false if message.interrupted_at.is_some() => return None,
        false => LastText::None,
    };
    let calls_tools = !message.calls.is_empty();
    Some(StepMessage {
        text,
        interrupted_at: message.interrupted_at,
        calls_tools,
        has_dropped_call: message.has_dropped_call,
        is_reasoning_only: !message.is_empty && !message.has_text && !calls_tools,
    })
}
