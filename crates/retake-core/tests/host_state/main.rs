//! Tests the host state rules and turns triggered by background work, using an in-memory session.

#[expect(dead_code, reason = "it is shared with the tests of plans")]
#[path = "../plans/memory_host.rs"]
mod memory_host;
mod mentions;
mod triggers;
mod values;

use memory_host::MemoryHost;
use retake_core::actions::{Action, ActionKind, Target, Task};
use retake_core::view::Later;
use retake_log::Turn;
use serde_json::{Value, json};

fn create_keep_later_task(kind: ActionKind, turn: u32) -> Task {
    Task::Action(Action::new(kind, Target::Turn(Turn(turn)), Later::Keep))
}

impl MemoryHost {
    fn log_event(&mut self, kind: &str, data: Value) {
        self.push(json!({"type": kind, "data": data}));
    }

    /// Appends a turn whose single step calls tool `name` and logs `events`. The context gains `call NAME` and
    /// `interrupted`.
    fn ask_with_tool(&mut self, question: &str, name: &str, arguments: Value, events: &[(&str, Value)]) {
        self.ask_question(question);
        let arguments = arguments.to_string();
        self.append_assistant_message(
            json!({"type": "tool-call", "id": name, "name": name, "arguments": arguments}),
            json!({}),
        );
        self.log_event(
            "tool/call",
            json!({"turn": self.turn, "step": 1, "callId": name, "name": name, "arguments": arguments}),
        );
        for (kind, data) in events {
            self.log_event(kind, data.clone());
        }
        self.close_turn("completed");
    }

    fn start_subagent(&mut self, question: &str, child: &str) {
        let entry = json!({"version": 3, "childId": child, "childCreatedAt": 0, "mode": "continuable", "label": child, "name": "helper"});
        self.ask_with_tool(question, "subagent", json!({}), &[("subagent/catalog", entry)]);
    }

    fn add_exchange(&mut self, number: u32) {
        self.ask_question(&format!("Q{number}"));
        self.complete_turn(&format!("A{number}"));
    }
}

fn build_goal_change(operation: &str, id: &str, objective: &str, phase: &str) -> (&'static str, Value) {
    let mut goal = json!({"id": id, "objective": objective, "phase": phase, "maxGoalRounds": 9});
    if phase == "blocked" {
        goal["blockedReason"] = json!({"code": "stuck", "message": "No key"});
    }
    ("goal/change", json!({"operation": operation, "goal": goal}))
}
