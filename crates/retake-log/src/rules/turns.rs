//! Validates the nesting of turns, steps and tool calls.

use std::collections::HashMap;

use super::kind::Kind;
use super::problem::{CheckResult, reject, require};
use crate::json::{Digest, Json, compute_digest};
use crate::{Seq, Step, Turn};

/// The `turn` and `step` fields of a row.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct StepLocation {
    pub turn: Option<Turn>,
    pub step: Option<Step>,
}

impl StepLocation {
    pub fn read(data: Json<'_>) -> Self {
        Self { turn: data.get("turn").index().map(Turn), step: data.get("step").index().map(Step) }
    }
}

/// A tool call, from an assistant message or a `tool/call` event.
#[derive(Clone, Debug)]
pub(super) struct Call {
    id: String,
    signature: Digest,
}

impl Call {
    pub fn read(id: Json<'_>, call: Json<'_>) -> CheckResult<Self> {
        require!(id.is_nonempty_string(), BadToolCall, "a tool call has no id");
        Ok(Self { id: id.text().unwrap_or_default().into(), signature: Self::compute_signature(call) })
    }

    pub fn compute_signature(call: Json<'_>) -> Digest {
        compute_digest((call.get("name").digest(), call.get("arguments").digest()))
    }
}

/// A tool call that has no result yet.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OpenCall {
    pub id: String,
    /// The seq of its `tool/call` event, or `None` if it has not started.
    pub started: Option<Seq>,
    signature: Digest,
    position: CallPosition,
}

/// The position of a call in the assistant message that requested it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct CallPosition {
    message: Seq,
    /// The index among the calls of that message.
    index: usize,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Turns {
    pub open: StepLocation,
    /// The last turn and its last step, open or closed, or 0 if there is none.
    pub latest_turn: Turn,
    pub latest_step: Step,
    calls: HashMap<String, OpenCall>,
}

impl Turns {
    pub fn resume(open: StepLocation) -> Self {
        let (latest_turn, latest_step) = (open.turn.unwrap_or_default(), open.step.unwrap_or_default());
        Self { open, latest_turn, latest_step, calls: HashMap::new() }
    }

    pub fn require_turn(&self, kind: Kind) -> CheckResult {
        require!(self.open.turn.is_some(), OutsideTurn, "{kind} lies outside any turn");
        Ok(())
    }

    pub fn require_step(&self, kind: Kind, location: StepLocation) -> CheckResult {
        let StepLocation { turn: Some(turn), step: Some(step) } = self.open else {
            reject!(OutsideStep, "{kind} lies outside any step");
        };
        require!(location == self.open, OutsideStep, "{kind} lies in step {step} of turn {turn} but names another");
        Ok(())
    }

    fn require_no_step(&self, kind: Kind) -> CheckResult {
        match self.open.step {
            Some(step) => reject!(OpenStep, "{kind} comes while step {step} of turn {} is open", self.latest_turn),
            None => Ok(()),
        }
    }

    fn require_open_turn(&self, kind: Kind, location: StepLocation) -> CheckResult {
        self.require_turn(kind)?;
        require!(
            location.turn == self.open.turn,
            TurnOrder,
            "{kind} lies in turn {} but names another",
            self.latest_turn
        );
        self.require_no_step(kind)
    }

    pub fn start_turn(&mut self, location: StepLocation) -> CheckResult {
        require!(self.open.turn.is_none(), OpenTurn, "turn/start comes while turn {} is open", self.latest_turn);
        let turn = self.latest_turn.next();
        require!(location.turn == Some(turn), TurnOrder, "turn/start should open turn {turn}");
        self.open.turn = location.turn;
        self.latest_turn = turn;
        self.latest_step = Step(0);
        Ok(())
    }

    pub fn end_turn(&mut self, location: StepLocation) -> CheckResult {
        self.require_open_turn(Kind::TurnEnd, location)?;
        self.open.turn = None;
        Ok(())
    }

    pub fn start_step(&mut self, location: StepLocation) -> CheckResult {
        self.require_open_turn(Kind::StepStart, location)?;
        let step = self.latest_step.next();
        require!(location.step == Some(step), StepOrder, "step/start should open step {step}");
        self.open.step = location.step;
        self.latest_step = step;
        Ok(())
    }

    pub fn end_step(&mut self, location: StepLocation) -> CheckResult {
        self.require_step(Kind::StepEnd, location)?;
        if let Some(call) = self.calls.values().min_by_key(|call| call.position) {
            reject!(OpenToolCall, "the step ends while the tool call \"{}\" has no result", call.id);
        }
        self.open.step = None;
        Ok(())
    }

    /// Registers the `calls` of the assistant message at `seq` as open.
    pub fn register_calls(&mut self, seq: Seq, calls: &[Call]) -> CheckResult {
        for (index, Call { id, signature }) in calls.iter().enumerate() {
            if self.calls.contains_key(id) {
                self.calls.retain(|_, call| call.position.message != seq);
                reject!(BadToolCall, "the tool call \"{id}\" is asked for twice");
            }
            let position = CallPosition { message: seq, index };
            let call = OpenCall { id: id.clone(), started: None, signature: *signature, position };
            self.calls.insert(id.clone(), call);
        }
        Ok(())
    }

    pub fn start_call(&mut self, seq: Seq, Call { id, signature }: &Call) -> CheckResult {
        match self.calls.get_mut(id) {
            Some(call) if call.started.is_none() && call.signature == *signature => call.started = Some(seq),
            _ => reject!(BadToolCall, "tool/call \"{id}\" is not a call that the model asked for"),
        }
        Ok(())
    }

    pub fn close_call(&mut self, id: &str, closes_unstarted: bool) -> CheckResult {
        let is_running = self.calls.get(id).is_some_and(|call| call.started.is_some() || closes_unstarted);
        require!(is_running, BadToolCall, "tool/result answers \"{id}\", which is not a running call");
        self.calls.remove(id);
        Ok(())
    }

    pub fn open_calls(&self) -> Vec<OpenCall> {
        let mut calls: Vec<_> = self.calls.values().cloned().collect();
        calls.sort_unstable_by_key(|call| call.position);
        calls
    }
}
