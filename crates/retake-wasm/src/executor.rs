//! The executor of operations.

use retake_core::executor::{self, Executor};
use retake_log::Seq;
use retake_log::repair::shift_row;
use wasm_bindgen::prelude::*;

use crate::imports::LogSource;
use crate::serialization::{JsonResult, create_input_error, parse_json, write_json};

/// `state` is `null` for a new executor. Returns its next state, as JSON text, and the effects.
#[wasm_bindgen(js_name = handleEvent)]
pub fn handle_event(state: &str, event: &str) -> JsonResult {
    let mut executor = parse_json::<Option<Executor>>(state)?.unwrap_or_default();
    let effects = executor.handle(parse_json(event)?);
    write_json(&(write_json(&executor)?, effects))
}

#[wasm_bindgen(js_name = isFileRestoreDue)]
pub fn is_file_restore_due(log: &LogSource, mark_id: &str) -> JsonResult {
    write_json(&executor::is_file_restore_due(log, mark_id))
}

/// `events` are JSON Lines. Returns a JSON array.
#[wasm_bindgen(js_name = shiftEvents)]
pub fn shift_events(events: &str, first_seq: u32, offset: u32) -> JsonResult {
    let shifted: Option<Vec<_>> = events.lines().map(|event| shift_row(event, Seq(first_seq), offset)).collect();
    Ok(format!("[{}]", shifted.ok_or_else(|| create_input_error("an event of the plan is not JSON"))?.join(",")))
}
