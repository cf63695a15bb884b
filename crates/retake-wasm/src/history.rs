//! A history is serialized as two JSON texts, so that a change to one does not serialize the other again.

use std::cell::RefCell;
use std::mem;
use std::rc::Rc;

use retake_core::history::{History, TurnFailures};
use retake_core::session::Session;
use wasm_bindgen::prelude::*;

use crate::imports::LogSource;
use crate::serialization::{JsonResult, ThrownError, parse_json, write_json};

#[wasm_bindgen(typescript_custom_section)]
const HISTORY_JSON: &str = r#"
/** A session's history, as JSON. Both parts are `null` for an empty log. It is immutable. */
export interface HistoryJson {
  readonly takes: string;
  readonly failures: string;
}
"#;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "HistoryJson", js_name = Object)]
    #[derive(Clone, PartialEq)]
    pub type HistoryJson;
    #[wasm_bindgen(constructor, js_class = Object)]
    fn new() -> HistoryJson;
    #[wasm_bindgen(method, getter)]
    fn takes(this: &HistoryJson) -> JsValue;
    #[wasm_bindgen(method, setter)]
    fn set_takes(this: &HistoryJson, json: JsValue);
    #[wasm_bindgen(method, getter = "failures")]
    fn failures_json(this: &HistoryJson) -> JsValue;
    #[wasm_bindgen(method, setter = "failures")]
    fn set_failures_json(this: &HistoryJson, json: JsValue);
}

thread_local! {
    /// The last history that was parsed. An action passes the same one many times, and it is parsed only once.
    static CACHED_HISTORY: RefCell<Option<(HistoryJson, Rc<History>)>> = const { RefCell::new(None) };
}

pub fn read_history(json: &HistoryJson) -> Result<Rc<History>, ThrownError> {
    CACHED_HISTORY.with_borrow_mut(|last| match last {
        Some((last_json, history)) if last_json == json => Ok(Rc::clone(history)),
        _ => {
            let read_string = |part: JsValue| part.as_string().unwrap_or_default();
            let takes = parse_json::<Option<History>>(&read_string(json.takes()))?.unwrap_or_default();
            let failures = parse_json::<Option<TurnFailures>>(&read_string(json.failures_json()))?.unwrap_or_default();
            let history = Rc::new(History { failures, ..takes });
            *last = Some((json.clone(), Rc::clone(&history)));
            Ok(history)
        }
    })
}

/// Returns `earlier` itself if `history` is the same.
pub fn write_history(mut history: History, earlier: &HistoryJson) -> Result<HistoryJson, ThrownError> {
    let before = read_history(earlier)?;
    if history == *before {
        return Ok(earlier.clone());
    }
    let json = HistoryJson::new();
    let failures = mem::take(&mut history.failures);
    json.set_takes(write_json(&history)?.into());
    json.set_failures_json(if failures == before.failures {
        earlier.failures_json()
    } else {
        write_json(&failures)?.into()
    });
    CACHED_HISTORY.set(Some((json.clone(), Rc::new(History { failures, ..history }))));
    Ok(json)
}

pub fn with_session(log: &LogSource, history: &HistoryJson, run: impl FnOnce(&Session) -> JsonResult) -> JsonResult {
    run(&Session::new(log, &*read_history(history)?))
}
