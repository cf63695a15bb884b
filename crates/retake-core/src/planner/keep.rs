//! Plans that keep the text of a step that ends without an answer.

use retake_log::Turn;
use retake_log::event::{Body, Route};
use retake_log::rules::Kind;
use retake_log::stream::VisibleText;

use super::batch::{Batch, OpenStep, Plan};
use crate::answer::trim_loops;
use crate::error::{ActionError, ErrorCode};
use crate::format::{Record, Version, format1};
use crate::history::LastStep;
use crate::journal::Journal;
use crate::session::{Log, UncommittedText};

/// Plans for the open step, which must be about to end. The plan is empty if there is no text to keep.
pub fn plan_kept_text(log: &dyn Log, nonce: &str) -> Result<Plan, ActionError> {
    match find_open_step(log) {
        Some(at) => keep_in_step(log, at, &read_last_step(log, at), nonce),
        None => Ok(Plan::default()),
    }
}

/// Plans for the step that was streaming when the host crashed. After the plan is appended, the same `journal` gives an
/// empty plan.
pub fn plan_recovery(log: &dyn Log, journal: Journal, nonce: &str) -> Result<Plan, ActionError> {
    let at @ OpenStep { turn, step } = OpenStep { turn: journal.header.turn, step: journal.header.step };
    let mut last = read_last_step(log, at);
    let Some(span) = log.get_turn_span(turn).filter(|_| last.step == step) else { return Ok(Plan::default()) };
    journal.attempts.into_iter().for_each(|text| last.offer_text(None, text));
    if find_open_step(log) == Some(at) {
        return keep_in_step(log, at, &last, nonce);
    }
    // The host has closed the step, so no message can be appended to it.
    let mut batch = Batch::new(log, None, nonce);
    if let Some(lost) = last.lost_text().filter(|_| !has_lost_record(log, turn)) {
        record_lost_text(&mut batch, turn, log.get_route_at(span.end).ok_or_else(create_no_route_error)?, &lost.text);
    }
    batch.validate_events()
}

fn keep_in_step(log: &dyn Log, at: OpenStep, last: &LastStep, nonce: &str) -> Result<Plan, ActionError> {
    let Some(lost) = last.lost_text() else { return Ok(Plan::default()) };
    let route = log.get_route_at(lost.seq.unwrap_or(log.next_seq())).ok_or_else(create_no_route_error)?;
    let mut batch = Batch::new(log, Some(at), nonce);
    batch.append_kept_text(
        &UncommittedText { turn: at.turn, text: lost.text.clone(), route: route.clone(), attempt: lost.seq },
        false,
    );
    // No attempt contains text from the journal, so a trimmed loop would otherwise be lost.
    if lost.seq.is_none() && trim_loops(&lost.text) != lost.text {
        record_lost_text(&mut batch, at.turn, route, &lost.text);
    }
    batch.validate_events()
}

fn record_lost_text(batch: &mut Batch, turn: Turn, Route { provider, model }: Route, text: &VisibleText) {
    let route = format1::Route { provider, model };
    batch.append_record(format1::LOST, &format1::Lost { v: Version, turn, route, texts: text.0.clone() });
}

fn read_last_step(log: &dyn Log, at: OpenStep) -> LastStep {
    let mut last = LastStep::default();
    log.read_turn_events(at.turn).iter().for_each(|event| last.push(event));
    last.advance_to(at.step);
    last
}

pub(super) fn find_open_step(log: &dyn Log) -> Option<OpenStep> {
    let start = log.find_unclosed(Kind::StepStart, Kind::StepEnd, log.next_seq())?;
    match log.read_event(start).event.body {
        Body::StepStart { turn, step } => Some(OpenStep { turn, step }),
        _ => None,
    }
}

fn has_lost_record(log: &dyn Log, turn: Turn) -> bool {
    log.list_all(format1::LOST)
        .any(|seq| matches!(log.read_event(seq).record, Some(Record::Lost(lost)) if lost.turn == turn))
}

fn create_no_route_error() -> ActionError {
    ErrorCode::Unsupported.with_message("The log does not say which model streamed the text.")
}
