//! WebAssembly bindings of `retake-store`'s repair, for the plugin's worker thread.
//!
//! # Overview
//!
//! Each export takes a log's path and the event types that the running host knows, and returns an `Outcome` as JSON.
//! `node` imports file and zstd functions from the plugin, and `log` implements the store's traits with them.
//!
//! # Example
//!
//! ```js
//! const { changes, refusal } = JSON.parse(plan(path, eventTypes))
//! if (!refusal && changes) write(path, eventTypes)
//! ```

mod log;
mod node;

use retake_core::transcript::{Depth, render_markdown};
use retake_log::repair::{Diagnostic, Ignorable};
use retake_store::Error;
use retake_store::repair::{Repair, require_invalid};
use retake_store::replace::{RepairOutcome, repair_in_place};
use retake_store::session::DamagedSession;
use serde::Serialize;
use wasm_bindgen::prelude::wasm_bindgen;

use crate::log::HostedLog;

/// The repair card lists each unknown type in the plan, so clicking Repair is consent to mark all of them.
const IGNORABLE: &Ignorable = &Ignorable::Any;

/// Mirrors the result type in `plugin/server/repair`.
#[derive(Serialize)]
#[serde(untagged)]
enum Outcome {
    Done {
        changes: Vec<Diagnostic>,
        backup: Option<String>,
    },
    Readable {
        markdown: String,
    },
    Unrepairable {
        #[serde(rename = "refusal")]
        error: Diagnostic,
    },
    Failed {
        failure: String,
    },
}

impl From<Result<RepairOutcome, Error>> for Outcome {
    fn from(result: Result<RepairOutcome, Error>) -> Self {
        match result {
            Ok(RepairOutcome { changes, backup }) => Self::Done { changes, backup },
            Err(Error::Unrepairable(error)) => Self::Unrepairable { error },
            Err(error) => Self::Failed { failure: error.to_string() },
        }
    }
}

fn serialize_outcome(outcome: impl Into<Outcome>) -> String {
    serde_json::to_string(&outcome.into()).unwrap_or_default()
}

#[wasm_bindgen(js_name = plan)]
pub fn plan_repair(path: String, event_types: Vec<String>) -> String {
    let log = HostedLog::new(path, event_types);
    let repair = require_invalid(&log).and_then(|()| Repair::plan(&log, IGNORABLE));
    serialize_outcome(
        repair.map(|repair| RepairOutcome { changes: repair.changes(), backup: None }).map_err(Error::from),
    )
}

#[wasm_bindgen(js_name = write)]
pub fn write_repair(path: String, event_types: Vec<String>) -> String {
    serialize_outcome(repair_in_place(&HostedLog::new(path, event_types), IGNORABLE))
}

#[wasm_bindgen(js_name = readable)]
pub fn render_readable_text(path: String, event_types: Vec<String>) -> String {
    let DamagedSession { transcript, .. } = DamagedSession::read(&HostedLog::new(path, event_types), Depth::Messages);
    let paragraphs = if transcript.turns.is_empty() { Vec::new() } else { render_markdown(&transcript).collect() };
    serialize_outcome(Outcome::Readable {
        markdown: paragraphs.into_iter().map(|paragraph| paragraph.text + "\n\n").collect(),
    })
}
