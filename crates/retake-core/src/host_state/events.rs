//! Log queries shared by the host state rules.

use retake_log::json::Json;
use retake_log::rules::Kind;
use retake_log::{Seq, Turn};

use crate::format::format2::COPY_KEY;
use crate::session::Log;

/// Applies `read` to the `data` of the event at `seq`.
pub(super) fn read_data<T>(log: &dyn Log, seq: Seq, read: impl FnOnce(Json<'_>) -> Option<T>) -> Option<T> {
    log.read_row(seq, |row| read(row.get("data")))
}

pub(super) fn data_matches(log: &dyn Log, seq: Seq, test: impl FnOnce(Json<'_>) -> bool) -> bool {
    read_data(log, seq, |data| Some(test(data))).unwrap_or(false)
}

/// Returns the turn that is open at `seq`.
pub(super) fn find_open_turn(log: &dyn Log, seq: Seq) -> Option<Turn> {
    read_data(log, log.find_unclosed(Kind::TurnStart, Kind::TurnEnd, seq)?, |data| data.get("turn").index().map(Turn))
}

/// Whether the step open at `seq` has called a tool whose name satisfies `test`, directly or from a program.
pub(super) fn has_step_called(log: &dyn Log, seq: Seq, test: impl Fn(Json<'_>) -> bool) -> bool {
    let Some(start) = log.find_unclosed(Kind::StepStart, Kind::StepEnd, seq) else { return false };
    let mut calls = CALL_TYPES.into_iter().flat_map(|kind| log.list_within(kind, start..seq));
    calls.any(|call| data_matches(log, call, |data| is_original(data) && test(data.get("name"))))
}

/// The event types that start a tool call: by the model, and by a program.
pub(super) const CALL_TYPES: [&str; 2] = ["tool/call", "tool/ptc-dispatch-start"];

/// Whether `data` belongs to an original call or message, and not to a copy written by this plugin.
pub(super) fn is_original(data: Json<'_>) -> bool {
    let holders = [data, data.get("source"), data.get("message").get("source")];
    holders.iter().all(|holder| holder.get(COPY_KEY).is_missing())
}

/// Joins the text blocks of `message` with newlines.
pub(super) fn extract_text(message: Json<'_>) -> String {
    let blocks = message.get("content").items().filter(|block| block.get("type").is("text"));
    blocks.filter_map(|block| block.get("text").text()).collect::<Vec<_>>().join("\n")
}

pub(super) fn is_type(log: &dyn Log, seq: Seq, kind: &str) -> bool {
    log.read_row(seq, |row| Some(row.get("type").is(kind))).unwrap_or(false)
}
