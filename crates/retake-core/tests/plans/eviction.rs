//! Kept text against a provider that rejects specific content.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use retake_core::actions::ActionKind;
use retake_core::history::LastText;
use retake_log::Turn;
use serde_json::json;

use crate::cases::{create_drop_task, create_keep_task, format_context};
use crate::memory_host::{Ending, MemoryHost};
use crate::reference_model::INSTRUCTION;

fn create_host_with_kept_text() -> MemoryHost {
    let mut host = MemoryHost::new();
    host.ask_question("Q1");
    host.end_turn(&Ending::Fails("kept".into()));
    host
}

fn reject_request(host: &mut MemoryHost) -> bool {
    host.fail_request("INVALID_REQUEST", "Content Exists Risk", false)
}

#[test]
fn only_a_rejection_evicts_kept_text() {
    for (code, message, is_evicted) in [
        ("INVALID_REQUEST", "Content Exists Risk", true),
        ("CONTENT_REFUSED", "", true),
        ("PI_AI_ERROR", "451 Unavailable", true),
        ("PI_AI_ERROR", "Provider finish_reason: content_filter", true),
        ("AUTH", "403 Input was flagged by Moderation", true),
        ("SERVER", "500 sensitive_words_detected", true),
        ("SERVER", "503 overloaded", false),
        ("AUTH", "401 bad key", false),
        ("QUOTA", "Insufficient Balance", false),
        ("TRANSPORT", "connection refused", false),
        ("PI_AI_ERROR", "404 no such model", false),
    ] {
        let mut host = create_host_with_kept_text();
        host.ask_question("Q2");
        assert_eq!(host.fail_request(code, message, false), is_evicted, "{message}");
        assert_eq!(format_context(&host), if is_evicted { "Q1 Q2" } else { "Q1 kept Q2" });
        let text = host.view().turns[&Turn(1)].broken.as_ref().unwrap().text;
        assert_eq!(text, if is_evicted { LastText::Rejected } else { LastText::Kept });
    }
}

#[test]
fn text_that_the_model_has_accepted_stays_until_another_model_rejects_it() {
    let mut host = create_host_with_kept_text();
    host.ask_question("Q2");
    host.complete_turn("A2");
    host.ask_question("Q3");
    assert!(!reject_request(&mut host));
    host.close_turn("error");
    host.model = "stricter";
    host.ask_question("Q4");
    assert!(reject_request(&mut host));
    assert_eq!(format_context(&host), "Q1 Q2 A2 Q3 Q4");
}

#[test]
fn small_kept_text_is_evicted_on_an_overflow_only_if_the_compaction_failed() {
    let mut host = create_host_with_kept_text();
    host.ask_question(&"Q2".repeat(100));
    assert!(!host.fail_request("CONTEXT_WINDOW_EXCEEDED", "", false));
    host.push(json!({"type": "compaction/start", "data": {"compactionId": "c", "turn": 2}}));
    host.push(json!({"type": "compaction/end", "data": {"compactionId": "c", "turn": 2, "error": "rejected"}}));
    assert!(host.evict_kept_text(false));
    assert!(!format_context(&host).contains("kept"));
}

#[test]
fn a_plugin_that_retries_gets_one_attempt_before_text_is_evicted() {
    let mut host = create_host_with_kept_text();
    host.ask_question("Q2");
    assert_eq!([(); 3].map(|()| host.fail_request("INVALID_REQUEST", "", true)), [false, true, false]);
}

#[test]
fn an_instruction_is_removed_unless_text_precedes_it_and_an_answer_can_follow() {
    for (is_continued, expected) in [(true, format!("Q1 stored {INSTRUCTION}")), (false, "Q1 stored Q2".into())] {
        let mut host = MemoryHost::new();
        host.ask_question("Q1");
        host.append_assistant_message(json!({"type": "text", "text": "stored"}), json!({}));
        host.close_turn("max-tokens");
        for text in ["first", "second"] {
            host.run_task(&create_keep_task(ActionKind::Continue, 1)).unwrap();
            host.end_turn(&Ending::Fails(text.into()));
        }
        if is_continued {
            host.run_task(&create_keep_task(ActionKind::Continue, 1)).unwrap();
        } else {
            host.ask_question("Q2");
        }
        assert!(reject_request(&mut host));
        assert_eq!(format_context(&host), expected);
    }
}

/// Sends the open step's request to a provider that rejects the text `banned:MODEL`, and ends the turn.
fn send_request(host: &mut MemoryHost, ending: &Ending) -> Result<(), TestCaseError> {
    let is_rejected = |host: &MemoryHost| format_context(host).contains(&format!("banned:{}", host.model));
    if is_rejected(host) {
        prop_assert!(reject_request(host), "nothing was evicted from: {}", format_context(host));
        // Only kept text is ever banned, so the stock host's request would be accepted.
        prop_assert!(!is_rejected(host), "the one resend is rejected too: {}", format_context(host));
    }
    host.end_turn(ending);
    Ok(())
}

proptest! {
    #![proptest_config(Config { cases: 150, rng_seed: RngSeed::Fixed(26), failure_persistence: None, ..Config::default() })]

    #[test]
    fn every_request_that_the_stock_host_gets_answered_is_answered_after_at_most_one_resend(
        operations in prop::collection::vec((0..10usize, 0..5, any::<u32>(), any::<bool>()), 1..14),
    ) {
        let mut host = MemoryHost::new();
        for (index, (operation, ending, target, is_from_here)) in operations.into_iter().enumerate() {
            let ending = match ending {
                0 => Ending::Answers(format!("A{index}")),
                1 => Ending::Fails(format!("harmless{index}")),
                2 => Ending::Fails(format!("banned:m {index}")),
                3 => Ending::Fails(format!("banned:other {index}")),
                _ => Ending::Loses(format!("banned:m {index}")),
            };
            let has_request = match operation {
                0..=3 => {
                    host.ask_question(&format!("Q{index}"));
                    true
                }
                4 => {
                    host.model = if host.model == "m" { "other" } else { "m" };
                    false
                }
                _ => {
                    let kind = [ActionKind::Continue, ActionKind::Regenerate, ActionKind::Discard, ActionKind::Restore, ActionKind::Undo][operation - 5];
                    let turn = 1 + target % host.turn.max(1);
                    host.run_task(&if is_from_here { create_drop_task(kind, turn) } else { create_keep_task(kind, turn) }) == Ok(true)
                }
            };
            if has_request {
                send_request(&mut host, &ending)?;
            }
        }
        host.ask_question("last");
        send_request(&mut host, &Ending::Answers("done".into()))?;
    }
}
