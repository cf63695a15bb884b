//! Arguments and results are JSON text, and an `ActionError` is thrown as JSON text.

use std::iter::once;

use retake_core::error::{ActionError, ErrorCode};
use retake_core::executor::split_plan;
use retake_core::planner::Plan;
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;

pub struct ThrownError(ActionError);
pub type JsonResult = Result<String, ThrownError>;

impl From<ActionError> for ThrownError {
    fn from(error: ActionError) -> Self {
        Self(error)
    }
}

impl From<ThrownError> for JsValue {
    fn from(ThrownError(error): ThrownError) -> Self {
        serde_json::to_string(&error).unwrap_or_default().into()
    }
}

pub fn create_input_error(error: impl std::fmt::Display) -> ThrownError {
    ThrownError(ErrorCode::Unsupported.with_message(format!("dsh-retake can't read what the host gave it: {error}")))
}

pub fn parse_json<'a, Value: Deserialize<'a>>(json: &'a str) -> Result<Value, ThrownError> {
    serde_json::from_str(json).map_err(create_input_error)
}

pub fn write_json(value: &impl Serialize) -> JsonResult {
    serde_json::to_string(value).map_err(create_input_error)
}

/// A plan can be megabytes, so this and `serialize_groups` copy it only once.
pub fn serialize_plan(Plan(lines): Plan) -> JsonResult {
    Ok(list_array_pieces(lines.iter().map(|line| [line.as_str()])).concat())
}

/// Returns an array of the plan's groups of events.
pub fn serialize_groups(plan: &Plan) -> String {
    let groups = split_plan(plan).map(|group| list_array_pieces(group.iter().map(|line| [line.as_str()])));
    list_array_pieces(groups).concat()
}

/// The pieces of a JSON array, given the pieces of each element.
fn list_array_pieces<'a>(elements: impl Iterator<Item = impl IntoIterator<Item = &'a str>>) -> Vec<&'a str> {
    let separated = elements.flat_map(|pieces| once(",").chain(pieces)).skip(1);
    once("[").chain(separated).chain(once("]")).collect()
}
