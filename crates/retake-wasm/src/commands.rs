//! The slash commands.

use retake_core::commands;
use wasm_bindgen::prelude::*;

use crate::serialization::{JsonResult, write_json};

/// Returns the action for `/name input`.
#[wasm_bindgen(js_name = parseCommand)]
pub fn parse_command(name: &str, input: &str) -> JsonResult {
    write_json(&commands::parse_command(name, input)?)
}
