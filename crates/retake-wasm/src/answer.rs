//! WebAssembly bindings of `retake_core::answer`.

use retake_core::actions::ResolvedTarget;
use retake_core::answer::{self, Answer};
use retake_core::error::ErrorCode;
use retake_log::json::Parser;
use wasm_bindgen::prelude::*;

use crate::history::{HistoryJson, with_session};
use crate::imports::LogSource;
use crate::serialization::{JsonResult, create_input_error, parse_json, write_json};

#[wasm_bindgen(js_name = getAnswer)]
pub fn get_answer(log: &LogSource, history: &HistoryJson, target: &str) -> JsonResult {
    let target = parse_json(target)?;
    with_session(log, history, |session| {
        write_json(&Answer::new(session, ResolvedTarget::new(session, &target, &[])?.last_turn))
    })
}

/// Joins `text` and `more` from the route's JSON `body`. Returns `null` while a streaming `more` may be a repetition.
#[wasm_bindgen(js_name = joinTexts)]
pub fn join_texts(body: &str) -> JsonResult {
    let mut parser = Parser::default();
    let body = parser.parse(body.as_bytes()).map_err(create_input_error)?;
    let read_string = |key| {
        let create_error = || ErrorCode::BadRequest.with_message(format!("`{key}` must be a string."));
        body.get(key).well_formed_text().ok_or_else(create_error)
    };
    let (text, continuation) = (read_string("text")?, read_string("more")?);
    let is_streaming = body.get("streaming").is_true();
    write_json(&if is_streaming {
        answer::join_streaming(&text, &continuation)
    } else {
        Some(answer::join(&text, &continuation))
    })
}
