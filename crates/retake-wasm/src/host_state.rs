//! WebAssembly bindings of `retake_core::host_state`.

use retake_core::host_state;
use retake_log::Turn;
use wasm_bindgen::prelude::*;

use crate::history::{HistoryJson, with_session};
use crate::imports::LogSource;
use crate::serialization::{JsonResult, parse_json, write_json};

#[wasm_bindgen(js_name = planStateChanges)]
pub fn plan_state_changes(log: &LogSource, change: &str) -> JsonResult {
    write_json(&host_state::plan_changes(log, &parse_json(change)?))
}

/// Returns `null` unless a crash may have interrupted an action. `project` is the session's initial working directory.
#[wasm_bindgen(js_name = planStateRecovery)]
pub fn plan_state_recovery(log: &LogSource, history: &HistoryJson, project: Option<String>) -> JsonResult {
    if !host_state::may_need_recovery(log) {
        return write_json(&());
    }
    with_session(log, history, |session| write_json(&host_state::plan_recovery(session, project)))
}

#[wasm_bindgen(js_name = planTitleChange)]
pub fn plan_title_change(log: &LogSource, change: &str) -> JsonResult {
    write_json(&host_state::plan_title_change(log, &parse_json(change)?))
}

#[wasm_bindgen(js_name = findEmptyingTurn)]
pub fn find_emptying_turn(log: &LogSource, history: &HistoryJson) -> JsonResult {
    with_session(log, history, |session| write_json(&host_state::find_emptying_turn(session)))
}

#[wasm_bindgen(js_name = filterCreatedReminders)]
pub fn filter_created_reminders(log: &LogSource, turns: &str, ids: &str) -> JsonResult {
    write_json(&host_state::filter_created_reminders(log, &parse_json::<Vec<Turn>>(turns)?, parse_json(ids)?))
}

#[wasm_bindgen(js_name = hasCreatedReminders)]
pub fn has_created_reminders(log: &LogSource, turns: &str) -> JsonResult {
    write_json(&host_state::has_created_reminders(log, &parse_json::<Vec<Turn>>(turns)?))
}

#[wasm_bindgen(js_name = listObsoleteMessages)]
pub fn list_obsolete_messages(inbox: &str, work: &str, is_last_turn_removed: bool) -> JsonResult {
    write_json(&host_state::list_obsolete_messages(inbox, &parse_json::<Vec<String>>(work)?, is_last_turn_removed))
}

#[wasm_bindgen(js_name = findEffectiveReads)]
pub fn find_effective_reads(files: &str, path: &str) -> JsonResult {
    write_json(&host_state::find_effective_reads(&parse_json::<Vec<_>>(files)?, &parse_json(path)?))
}

#[wasm_bindgen(js_name = buildForkSeed)]
pub fn build_fork_seed(log: &LogSource, inherited: &str) -> JsonResult {
    write_json(&host_state::build_fork_seed(log, parse_json(inherited)?))
}
