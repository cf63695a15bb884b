//! Turns that end in a loop, a dropped call, reasoning or an interrupted call, and copies that must stay valid.

use retake_core::actions::{Action, ActionKind, Target, Task};
use retake_core::answer::Answer;
use retake_core::history::{ContinuationKind, ResumeCause};
use retake_core::view::{BrokenTurn, Later};
use retake_log::Turn;
use retake_log::event::Ending as TurnEnding;
use serde_json::{Value, json};

use crate::cases::{create_drop_task, create_keep_task, format_context};
use crate::memory_host::{Ending, MemoryHost};
use crate::reference_model::INSTRUCTION;

fn get_broken_turn(host: &MemoryHost, turn: u32) -> BrokenTurn {
    host.view().turns[&Turn(turn)].broken.clone().unwrap()
}

fn create_resume(step: u32, cause: ResumeCause) -> Option<ContinuationKind> {
    Some(ContinuationKind::Resume { step, cause: Some(cause) })
}

fn create_block(kind: &str, text: &str) -> Value {
    json!({"type": kind, "text": text})
}

#[test]
fn a_loop_is_readable_and_is_not_sent_however_its_text_is_kept() {
    let text = format!("Intro.\n{}", "Again.\n".repeat(6000));
    for source in ["attempt", "journal", "kept later"] {
        let mut host = MemoryHost::new();
        host.ask_question("Q1");
        match source {
            "attempt" => host.end_turn(&Ending::Fails(text.clone())),
            "journal" => {
                host.recover_text(&text);
                host.close_turn("interrupted");
            }
            _ => host.end_turn(&Ending::Loses(text.clone())),
        }
        host.run_task(&create_keep_task(ActionKind::Continue, 1)).unwrap();
        assert_eq!(host.context(), ["Q1", "Intro.\nAgain.\n", INSTRUCTION], "{source}");
        host.complete_turn("Done.");
        let answer = Answer::new(&host.session(), Turn(2));
        assert!(answer.uncommitted[0].looped.as_ref() == Some(&text), "{source}");
        assert_eq!(answer.segments[0].texts, ["Intro.\nAgain.\nDone."], "{source}");
    }
}

#[test]
fn a_loop_does_not_displace_a_shorter_attempt_with_more_content() {
    let mut host = MemoryHost::new();
    host.ask_question("Q1");
    host.append_attempt(json!([{"type": "text-chunks", "index": 0, "texts": ["A useful start"]}]));
    host.end_turn(&Ending::Fails("no ".repeat(3000)));
    assert_eq!(format_context(&host), "Q1 A useful start");
}

#[test]
fn the_empty_attempt_after_kept_text_is_not_counted() {
    let mut host = MemoryHost::new();
    host.ask_question("Q1");
    host.append_attempt(json!([{"type": "text-chunks", "index": 0, "texts": ["half"]}]));
    host.keep_text();
    host.append_attempt(json!([]));
    host.close_turn("error");
    assert_eq!(get_broken_turn(&host, 1).attempts, 1);
}

#[test]
fn after_a_dropped_call_the_model_is_asked_for_smaller_parts_even_if_the_first_resume_fails() {
    let mut host = MemoryHost::new();
    host.ask_question("Q1");
    host.use_tool("a", "result");
    let stream = json!([{"type": "tool-call-chunks", "index": 1, "time0": 0, "name": "write", "args": ["{"]}]);
    host.append_assistant_message(create_block("text", "Writing."), json!({"stream": stream}));
    host.close_turn("max-tokens");
    for turn in [1, 2] {
        assert_eq!(get_broken_turn(&host, turn).onward, create_resume(2, ResumeCause::DroppedCall));
        host.run_task(&create_keep_task(ActionKind::Continue, 1)).unwrap();
        assert!(matches!(&host.context()[3..], [text, last] if text == "Writing." && last.contains("smaller parts")));
        host.end_turn(&Ending::Refuses);
        assert_eq!(format_context(&host), "Q1 call a result Writing.");
    }
}

#[test]
fn a_turn_that_ends_in_reasoning_can_be_resumed() {
    for (step, reason, ending) in [(1, "max-tokens", TurnEnding::CutOff), (2, "completed", TurnEnding::Unanswered)] {
        let mut host = MemoryHost::new();
        host.ask_question("Q1");
        if step == 2 {
            host.use_tool("a", "result");
        }
        host.append_assistant_message(create_block("reasoning", "thoughts"), json!({}));
        host.close_turn(reason);
        let broken = get_broken_turn(&host, 1);
        assert_eq!((broken.ending, broken.onward), (ending, create_resume(step, ResumeCause::ReasoningOnly)));
        host.run_task(&create_keep_task(ActionKind::Continue, 1)).unwrap();
        let mut context = host.context();
        let instruction = context.pop().unwrap();
        assert!(instruction.contains("give the answer") && instruction.ends_with("thoughts"), "{instruction}");
        assert_eq!(context.last().unwrap(), if step == 1 { "Q1" } else { "result" });
    }
}

#[test]
fn a_step_whose_call_was_interrupted_is_not_finished() {
    for (code, cause) in [("ABORTED", true), ("TOOL_OUTCOME_UNKNOWN", true), ("FS_NOT_FOUND", true)] {
        let mut host = MemoryHost::new();
        host.ask_question("Q1");
        host.append_assistant_message(
            json!({"type": "tool-call", "id": "a", "name": "read", "arguments": "{}"}),
            json!({}),
        );
        host.start_call("a");
        let source = json!({"kind": "tool", "callId": "a"});
        let message =
            json!({"id": "r", "role": "tool", "toolCallId": "a", "isError": true, "content": [], "source": source});
        host.append_in_step(
            "tool/result",
            json!({"message": message, "error": {"code": code}}),
            json!({"surfaceOp": "append"}),
        );
        host.close_turn("aborted");
        let cause = cause.then_some(ResumeCause::InterruptedCall);
        assert_eq!(get_broken_turn(&host, 1).onward, Some(ContinuationKind::Resume { step: 2, cause }));
    }
}

#[test]
fn persistent_context_is_sent_once_after_its_summary_is_expanded() {
    let create_compacted_host = || {
        let mut host = MemoryHost::new();
        host.ask_question("Q1");
        host.append_user_message("agent-instructions", "rules");
        host.complete_turn("A1");
        for turn in 2..=3 {
            host.ask_question(&format!("Q{turn}"));
            host.complete_turn(&format!("A{turn}"));
        }
        host.compact_nodes(5);
        host
    };
    let mut host = create_compacted_host();
    host.run_task_with_context(&create_drop_task(ActionKind::Regenerate, 2), &["agent-instructions"]).unwrap();
    assert_eq!(format_context(&host), "Q1 A1 Q2");

    let mut host = create_compacted_host();
    host.run_task(&create_drop_task(ActionKind::Discard, 2)).unwrap();
    assert_eq!(format_context(&host), "Q1 rules A1");

    let mut host = create_compacted_host();
    host.ask_question("Q4");
    host.append_user_message("agent-instructions", "newer-rules");
    host.complete_turn("A4");
    host.run_task(&create_keep_task(ActionKind::Discard, 2)).unwrap();
    assert_eq!(format_context(&host), "Q1 A1 Q3 A3 Q4 newer-rules A4");
}

#[test]
fn an_edited_answer_with_tool_calls_keeps_a_matching_replay_state_or_loses_it_with_its_reasoning() {
    let edit_answer = |api: &str| {
        let mut host = MemoryHost::new();
        host.ask_question("Q1");
        let call = json!({"type": "tool-call", "id": "a", "name": "read", "arguments": "{}"});
        let content =
            json!([create_block("reasoning", "hm"), create_block("text", "one"), create_block("text", "two"), call]);
        let blocks = json!([{"type": "reasoning"}, {"type": "text"}, {"type": "text"}, {"thoughtSignature": "s"}]);
        let state = json!({"response": {"api": api}, "blocks": blocks});
        let source = json!({"kind": "model", "provider": "p", "model": "m", "replayState": state});
        let message = json!({"id": "m", "role": "assistant", "content": content, "source": source});
        host.append_in_step(
            "assistant/message",
            json!({"message": message, "stream": []}),
            json!({"surfaceOp": "append"}),
        );
        host.close_turn("aborted");
        let action = Action::new(ActionKind::Revise, Target::Turn(Turn(1)), Later::Keep);
        host.run_task(&Task::Action(Action { text: Some("edited".into()), ..action })).unwrap();
        let copy = host.rows.iter().rfind(|row| row["type"] == "assistant/message").unwrap();
        (format_context(&host), copy["data"]["message"]["source"]["replayState"]["blocks"].clone())
    };
    let blocks = json!([{"type": "reasoning"}, {"type": "text"}, {"thoughtSignature": "s"}]);
    assert_eq!(edit_answer("google-generative-ai"), ("Q1 hm edited call a interrupted".into(), blocks));
    assert_eq!(edit_answer("anthropic-messages"), ("Q1 edited call a interrupted".into(), Value::Null));
}
