//! Fixes that insert rows: closing an open call, step, turn or compaction, and opening a step for a row outside any.

use serde_json::{Value, json};

use super::diagnostic::Diagnostic;
use super::output::Output;
use crate::json::{Json, Parser};
use crate::rules::{Code, Kind, Row};

/// Builds the `data` of a failed `compaction/end` from `start`, the `data` of its `compaction/start`.
pub(super) fn build_compaction_end(start: Json<'_>) -> Value {
    let copied = ["compactionId", "sourceCommandId", "turn"]
        .into_iter()
        .filter_map(|key| Some((key, serde_json::from_slice::<Value>(start.get(key).raw()).ok()?)));
    copied.chain([("error", "The compaction was interrupted.".into())]).collect()
}

impl Output<'_> {
    /// Writes a synthetic row. `extra_members` holds additional JSON members, each preceded by a comma.
    fn append_row(&mut self, kind: Kind, data: &Value, extra_members: &str) -> Result<(), Diagnostic> {
        let (seq, time) = (self.rules.next_seq(), self.time);
        let line =
            format!(r#"{{"type":"{kind}","seq":{seq},"time":{time},"data":{data}{extra_members}}}"#).into_bytes();
        let problem = self.try_write_row(&Row::decode(&mut Parser::default(), &line), &line)?;
        problem.map_or(Ok(()), |problem| Err(self.to_diagnostic(problem)))
    }

    pub fn close_calls(&mut self) -> Result<(), Diagnostic> {
        let (turn, step) = (self.rules.latest_turn(), self.rules.latest_step());
        for call in self.rules.open_calls() {
            let message = call.build_synthetic_message(self.rules.next_seq());
            let data = json!({"turn": turn, "step": step, "message": message, "error": call.build_synthetic_error()});
            let sources = call.started.map_or_default(|seq| format!(r#","sourceEventSeqs":[{seq}]"#));
            self.append_row(Kind::ToolResult, &data, &format!(r#","surfaceOp":"append"{sources}"#))?;
            self.record_change(Code::OpenToolCall, format!("give the tool call \"{}\" an interrupted result", call.id));
        }
        Ok(())
    }

    pub fn close_step(&mut self) -> Result<(), Diagnostic> {
        let (turn, Some(step)) = (self.rules.latest_turn(), self.rules.open_step()) else { return Ok(()) };
        self.close_calls()?;
        self.record_change(Code::OpenStep, format!("close step {step} of turn {turn}"));
        self.append_row(Kind::StepEnd, &json!({"turn": turn, "step": step}), "")
    }

    pub fn close_turn(&mut self, reason: &str) -> Result<(), Diagnostic> {
        let turn = self.rules.latest_turn();
        self.close_step()?;
        self.record_change(Code::OpenTurn, format!("close turn {turn} as {reason}"));
        self.append_row(Kind::TurnEnd, &json!({"turn": turn, "reason": {"kind": reason}}), "")
    }

    pub fn close_compaction(&mut self, end: &Value) -> Result<(), Diagnostic> {
        self.record_change(Code::OpenCompaction, "close the compaction that was left open, as failed");
        self.append_row(Kind::CompactionEnd, end, "")
    }

    pub fn open_step(&mut self) -> Result<(), Diagnostic> {
        if self.rules.open_turn().is_none() {
            self.append_row(Kind::TurnStart, &json!({"turn": self.rules.latest_turn().next()}), "")?;
        }
        let (turn, step) = (self.rules.latest_turn(), self.rules.latest_step().next());
        self.record_change(
            Code::OutsideStep,
            format!("open step {step} of turn {turn} for a row that lies outside any"),
        );
        self.append_row(Kind::StepStart, &json!({"turn": turn, "step": step}), "")
    }
}
