//! Tests validation that starts in the middle of a log.

use retake_log::rules::{Code, Position, Rules};
use retake_log::{Seq, Step, Turn};
use serde_json::{Value, json};

/// Validates `events` in step 1 of turn 3, with a system prompt, a question and an answer on the surface.
fn validate_events(events: &[Value]) -> Result<(), Code> {
    let surface = vec![Seq(2), Seq(4), Seq(7)];
    let position = Position { next_seq: Seq(20), turn: Some(Turn(3)), step: Some(Step(1)), surface, system_head: true };
    let mut rules = Rules::resume(position);
    events.iter().zip(20..).try_for_each(|(event, seq)| {
        let mut event = event.clone();
        (event["seq"], event["time"]) = (json!(seq), json!(0));
        rules.accept_line(&event.to_string()).map_err(|problem| problem.code)
    })
}

fn build_prune(seqs: &[u32]) -> Value {
    let range = json!({"start": seqs[0], "end": seqs[seqs.len() - 1]});
    json!({"type": "compaction/prune", "data": {"shadowedRange": range, "shadowedSeqs": seqs, "shadowedTokenCount": 9}})
}

fn build_placeholder(seqs: &[u32]) -> Value {
    let message = json!({"id": "b", "role": "developer", "content": [], "source": {"kind": "retake"}});
    json!({
        "type": "developer/message",
        "data": {"turn": 3, "step": 1, "message": message},
        "surfaceOp": {"op": "replace", "startSeq": seqs[0], "endSeq": seqs[seqs.len() - 1]},
        "sourceEventSeqs": seqs,
    })
}

fn build_answer(step: u32, content: Value) -> Value {
    let source = json!({"kind": "model", "provider": "p", "model": "m"});
    let message = json!({"id": "a", "role": "assistant", "content": content, "source": source});
    let data = json!({"turn": 3, "step": step, "message": message, "stream": []});
    json!({"type": "assistant/message", "data": data, "surfaceOp": "append"})
}

fn build_tool_events() -> [Value; 3] {
    let source = json!({"kind": "tool", "callId": "c"});
    let result = json!({"id": "r", "role": "tool", "toolCallId": "c", "content": [], "source": source});
    [
        build_answer(1, json!([{"type": "tool-call", "id": "c", "name": "read", "arguments": "{}"}])),
        json!({"type": "tool/call", "data": {"turn": 3, "step": 1, "callId": "c", "name": "read", "arguments": "{}"}}),
        json!({"type": "tool/result", "data": {"turn": 3, "step": 1, "message": result}, "surfaceOp": "append"}),
    ]
}

#[test]
fn accepts_take_removal_followed_by_copy_with_tool_calls() {
    let record = json!({"type": "plugin:dsh-retake/leave", "data": {}, "ignorable": true});
    let [request, call, result] = build_tool_events();
    assert_eq!(
        validate_events(&[record, build_prune(&[4, 7]), build_placeholder(&[4, 7]), request, call, result]),
        Ok(())
    );
}

#[test]
fn rejects_events_that_live_host_accepts_but_loader_rejects() {
    let [request, _, result] = build_tool_events();
    assert_eq!(validate_events(&[json!({"type": "plugin:dsh-retake/leave", "data": {}})]), Err(Code::UnknownEvent));
    assert_eq!(validate_events(&[build_answer(2, json!([]))]), Err(Code::OutsideStep));
    assert_eq!(validate_events(&[build_placeholder(&[2, 4])]), Err(Code::SystemPrompt));
    assert_eq!(validate_events(&[build_placeholder(&[5])]), Err(Code::BadReplacement));
    assert_eq!(validate_events(&[build_prune(&[4, 5, 7])]), Err(Code::BadCompaction));
    assert_eq!(validate_events(&[build_prune(&[4]), build_placeholder(&[4, 7])]), Err(Code::TokenMeter));
    assert_eq!(validate_events(&[request.clone(), result]), Err(Code::BadToolCall));
    assert_eq!(validate_events(&[request.clone(), request]), Err(Code::BadToolCall));
}
