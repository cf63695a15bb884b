//! `retake-core` for the plugin.
//!
//! Every call receives all of its state as arguments, so nothing must be freed when a session closes, and the instance
//! can be replaced between any two calls.

mod answer;
mod commands;
mod executor;
mod history;
mod host_state;
mod imports;
mod serialization;

use history::{HistoryJson, read_history, with_session, write_history};
use imports::LogSource;
use retake_core::actions::{self, Request, ResolvedTarget, Target};
use retake_core::history::{Fold, History, Progress};
use retake_core::journal::{Journal, JournalError};
use retake_core::marked_event::MarkedEvent;
use retake_core::planner::{self, Admission};
use retake_core::query;
use retake_core::view::{self, View};
use retake_log::Turn;
use serialization::{
    JsonResult, ThrownError, create_input_error, parse_json, serialize_groups, serialize_plan, write_json,
};
use wasm_bindgen::prelude::*;

/// Folds `summaries`, which are JSON Lines, into `history` and `progress`.
#[wasm_bindgen(js_name = foldEvents, unchecked_return_type = "[history: HistoryJson, progress: string]")]
pub fn fold_events(history: &HistoryJson, progress: &str, summaries: &str) -> Result<Vec<JsValue>, ThrownError> {
    let progress = parse_json::<Option<Progress>>(progress)?.unwrap_or_default();
    let mut fold = Fold { history: History::clone(&*read_history(history)?), progress };
    MarkedEvent::read_lines(summaries).for_each(|event| fold.push(&event));
    Ok(vec![write_history(fold.history, history)?.into(), write_json(&fold.progress)?.into()])
}

#[wasm_bindgen(js_name = getTakesView)]
pub fn get_takes_view(history: &HistoryJson) -> JsonResult {
    write_json(&View::from_takes(&*read_history(history)?))
}

#[wasm_bindgen(js_name = listBrokenTurns)]
pub fn list_broken_turns(history: &HistoryJson) -> JsonResult {
    write_json(&view::build_broken_turns(&read_history(history)?.failures))
}

#[wasm_bindgen(js_name = parseRequest)]
pub fn parse_request(route: &str, body: &str) -> JsonResult {
    write_json(&Request::parse(route, body)?)
}

#[wasm_bindgen(js_name = listAnchors)]
pub fn list_anchors(log: &LogSource, history: &HistoryJson, is_busy: bool) -> JsonResult {
    with_session(log, history, |session| write_json(&query::list_anchors(session, is_busy)))
}

/// `target` may be null.
#[wasm_bindgen(js_name = inspectTarget)]
pub fn inspect_target(log: &LogSource, history: &HistoryJson, target: &str, selected_takes: &str) -> JsonResult {
    let (target, selected_takes): (Option<Target>, Vec<Turn>) = (parse_json(target)?, parse_json(selected_takes)?);
    with_session(log, history, |session| {
        let resolved = target.map(|target| ResolvedTarget::new(session, &target, &selected_takes)).transpose()?;
        write_json(&query::inspect_target(session, resolved.as_ref()))
    })
}

#[wasm_bindgen(js_name = planFork)]
pub fn plan_fork(log: &LogSource, history: &HistoryJson, target: &str, selected_takes: &str) -> JsonResult {
    let (target, selected_takes): (Target, Vec<Turn>) = (parse_json(target)?, parse_json(selected_takes)?);
    with_session(log, history, |session| {
        write_json(&actions::plan_fork(session, &ResolvedTarget::new(session, &target, &selected_takes)?)?)
    })
}

#[wasm_bindgen(js_name = needsReconciliation)]
pub fn needs_reconciliation(log: &LogSource, history: &HistoryJson) -> JsonResult {
    write_json(&actions::needs_reconciliation(log, &*read_history(history)?))
}

#[wasm_bindgen(js_name = prepareTask)]
pub fn prepare_task(log: &LogSource, history: &HistoryJson, task: &str, nonce: &str) -> JsonResult {
    with_session(log, history, |session| write_json(&actions::prepare_task(session, &parse_json(task)?, nonce)?))
}

/// `admitted` is JSON Lines.
#[wasm_bindgen(js_name = commitTask)]
pub fn commit_task(
    log: &LogSource,
    history: &HistoryJson,
    task: &str,
    step: &str,
    admitted: &str,
    kinds: &str,
    nonce: &str,
) -> JsonResult {
    let admission = Admission { messages: admitted.lines().map(String::from).collect(), kinds: parse_json(kinds)? };
    let plan =
        actions::commit_task(log, &*read_history(history)?, &parse_json(task)?, parse_json(step)?, &admission, nonce)?;
    Ok(serialize_groups(&plan))
}

#[wasm_bindgen(js_name = planKeptText)]
pub fn plan_kept_text(log: &LogSource, nonce: &str) -> JsonResult {
    serialize_plan(planner::plan_kept_text(log, nonce)?)
}

#[wasm_bindgen(js_name = evictKeptText)]
pub fn evict_kept_text(log: &LogSource, history: &HistoryJson, will_retry: bool, nonce: &str) -> JsonResult {
    with_session(log, history, |session| serialize_plan(planner::evict_kept_text(session, will_retry, nonce)?))
}

/// Returns the header, or null for a journal that has none.
#[wasm_bindgen(js_name = readJournalHeader)]
pub fn read_journal_header(journal: &str) -> JsonResult {
    match Journal::parse(journal) {
        Err(JournalError::Torn) => write_json(&()),
        journal => write_json(&journal.map_err(create_input_error)?.header),
    }
}

#[wasm_bindgen(js_name = planRecovery)]
pub fn plan_recovery(log: &LogSource, journal: &str, nonce: &str) -> JsonResult {
    serialize_plan(planner::plan_recovery(log, Journal::parse(journal).map_err(create_input_error)?, nonce)?)
}
