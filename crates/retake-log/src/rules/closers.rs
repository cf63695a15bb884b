//! The synthetic results that the host adds for tool calls interrupted by a crash. They are sent to the model, and the
//! loader requires the exact text of `NOT_STARTED`.

use serde_json::{Value, json};

use super::turns::OpenCall;
use crate::Seq;

pub(super) const NOT_STARTED: &str =
    "The tool call was interrupted before the Harness recorded it as started. Retry it if it is still needed.";

const OUTCOME_UNKNOWN: &str = "The tool call was interrupted after it was recorded, but no result was durably \
    recorded. Its outcome is unknown. Decide whether to retry from the tool semantics: retry only if the operation is \
    read-only or idempotent; if it may have side effects, first verify external state or ask the user. Do not retry \
    blindly.";

impl OpenCall {
    /// Builds the message of the synthetic result with this `seq`.
    pub fn build_synthetic_message(&self, seq: Seq) -> Value {
        json!({
            "id": format!("interrupted-tool-result-{}-{seq}", self.id),
            "role": "tool",
            "toolCallId": self.id,
            "isError": true,
            "source": {"kind": "tool", "callId": self.id},
            "content": [{"type": "text", "text": if self.started.is_some() { OUTCOME_UNKNOWN } else { NOT_STARTED }}],
        })
    }

    pub fn build_synthetic_error(&self) -> Value {
        match self.started {
            Some(_) => json!({"name": "ToolOutcomeUnknownError", "code": "TOOL_OUTCOME_UNKNOWN"}),
            None => json!({"name": "ToolNotStartedError", "code": "TOOL_NOT_STARTED"}),
        }
    }
}
