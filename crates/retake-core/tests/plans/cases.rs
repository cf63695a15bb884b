//! Example-based tests, most of them regressions.

use retake_core::actions::{Action, ActionKind, Target, Task};
use retake_core::answer::Answer;
use retake_core::error::ErrorCode;
use retake_core::history::{ContinuationKind, LastText, TakeState};
use retake_core::transcript::{Depth, Excerpt, Reader, render_markdown};
use retake_core::view::{Later, Row};
use retake_log::Turn;
use retake_log::json::Parser;
use retake_log::rules::Kind;
use serde_json::json;

use crate::memory_host::{Ending, MemoryHost};
use crate::reference_model::INSTRUCTION;

pub fn create_keep_task(kind: ActionKind, turn: u32) -> Task {
    Task::Action(Action::new(kind, Target::Turn(Turn(turn)), Later::Keep))
}

pub fn create_drop_task(kind: ActionKind, turn: u32) -> Task {
    Task::Action(Action::new(kind, Target::Turn(Turn(turn)), Later::Drop))
}

/// A session of `turns` turns, in which question Qn has the answer An.
pub fn create_conversation(turns: u32) -> MemoryHost {
    let mut host = MemoryHost::new();
    for turn in 1..=turns {
        host.ask_question(&format!("Q{turn}"));
        host.complete_turn(&format!("A{turn}"));
    }
    host
}

pub fn format_context(host: &MemoryHost) -> String {
    host.context().join(" ")
}

fn list_collapsed_rows(host: &MemoryHost) -> Vec<(u32, TakeState, usize)> {
    let describe_collapsed = |row: &Row| match *row {
        Row::Collapsed { take, state, count, .. } => Some((take.0, state, count)),
        _ => None,
    };
    host.view().screen.iter().filter_map(describe_collapsed).collect()
}

#[test]
fn restoring_a_take_restores_its_later_turns() {
    let mut host = create_conversation(1);
    host.run_task(&create_drop_task(ActionKind::Regenerate, 1)).unwrap();
    host.complete_turn("B1");
    host.ask_question("Q2");
    host.complete_turn("A2");
    host.run_task(&create_drop_task(ActionKind::Restore, 1)).unwrap();
    assert_eq!((format_context(&host), list_collapsed_rows(&host)), ("Q1 A1".into(), vec![]));
    host.run_task(&create_drop_task(ActionKind::Restore, 2)).unwrap();
    assert_eq!(format_context(&host), "Q1 B1 Q2 A2");
    host.run_task(&create_keep_task(ActionKind::Restore, 1)).unwrap();
    assert_eq!(format_context(&host), "Q1 A1 Q2 A2");
}

#[test]
fn a_rewind_creates_one_row_and_one_restore_reverses_it() {
    let mut host = create_conversation(4);
    host.run_task(&create_drop_task(ActionKind::Discard, 2)).unwrap();
    assert_eq!((format_context(&host), list_collapsed_rows(&host)), ("Q1 A1".into(), vec![(2, TakeState::Rewound, 3)]));
    host.run_task(&create_drop_task(ActionKind::Restore, 2)).unwrap();
    assert_eq!((format_context(&host), list_collapsed_rows(&host)), ("Q1 A1 Q2 A2 Q3 A3 Q4 A4".into(), vec![]));
}

#[test]
fn a_discarded_question_keeps_its_position_for_a_rewind() {
    let mut host = create_conversation(2);
    host.run_task(&create_keep_task(ActionKind::Regenerate, 1)).unwrap();
    host.complete_turn("B1");
    host.run_task(&create_keep_task(ActionKind::Discard, 3)).unwrap();
    std::assert_matches!(host.view().screen[..2], [Row::Collapsed { .. }, Row::Turns { from: Turn(2), .. }]);
    host.run_task(&create_drop_task(ActionKind::Regenerate, 1)).unwrap();
    assert_eq!(format_context(&host), "Q1");
}

#[test]
fn text_that_is_only_in_a_block_end_is_kept() {
    let mut host = MemoryHost::new();
    host.ask_question("Q");
    let end = json!({"type": "block-end", "index": 0, "block": {"type": "text", "text": "whole"}});
    host.append_attempt(json!([{"type": "chunk", "chunk": end}]));
    host.keep_text();
    assert_eq!(format_context(&host), "Q whole");
}

#[test]
fn a_longer_attempt_can_replace_the_stopped_one() {
    let mut host = MemoryHost::new();
    host.ask_question("Q");
    host.append_attempt(json!([{"type": "text-chunks", "index": 0, "texts": ["a long attempt"]}]));
    host.append_assistant_message(json!({"type": "text", "text": "Sure"}), json!({"interrupted": true}));
    host.close_turn("aborted");
    let broken = |host: &MemoryHost| host.view().turns[&Turn(1)].broken.clone().unwrap();
    assert!(broken(&host).keepable && broken(&host).unsaid);
    host.run_task(&create_keep_task(ActionKind::Restore, 1)).unwrap();
    assert_eq!((format_context(&host), broken(&host).text), ("Q a long attempt".into(), LastText::KeptLater));
    host.run_task(&create_keep_task(ActionKind::Undo, 1)).unwrap();
    assert_eq!((format_context(&host), broken(&host).keepable), ("Q Sure".into(), true));
}

#[test]
fn resume_counts_completed_steps() {
    let mut host = MemoryHost::new();
    host.ask_question("Q");
    for (turn, step) in [(1, 3), (2, 5)] {
        (0..2).for_each(|call| host.use_tool(&format!("c{turn}{call}"), "R"));
        host.end_turn(&Ending::Refuses);
        assert_eq!(
            host.view().turns[&Turn(turn)].broken.as_ref().unwrap().onward,
            Some(ContinuationKind::Resume { step, cause: None })
        );
        let context = host.context();
        host.run_task(&create_keep_task(ActionKind::Continue, 1)).unwrap();
        assert_eq!(host.context(), context);
    }
}

#[test]
fn a_continue_retains_the_summary_of_its_earlier_steps() {
    let mut host = MemoryHost::new();
    host.ask_question("Q");
    host.use_tool("c", "R");
    host.use_tool("d", "S");
    host.compact_nodes(3);
    host.end_turn(&Ending::Fails("half".into()));
    host.run_task(&create_keep_task(ActionKind::Continue, 1)).unwrap();
    assert_eq!(host.context(), ["summary of |Q|call c|R", "call d", "S", "half", INSTRUCTION]);
}

#[test]
fn a_triggering_message_is_removed_and_restored_with_its_turn() {
    let mut host = MemoryHost::new();
    host.open_turn();
    host.append_user_message("schedule", "time");
    host.complete_turn("A");
    assert_eq!(host.run_task(&create_keep_task(ActionKind::Regenerate, 1)), Err(ErrorCode::NoQuestion));
    for _ in 0..2 {
        host.run_task(&create_keep_task(ActionKind::Discard, 1)).unwrap();
        assert_eq!(format_context(&host), "");
        host.run_task(&create_keep_task(ActionKind::Restore, 1)).unwrap();
        assert_eq!(format_context(&host), "time A");
    }
}

#[test]
fn injected_context_is_retained_unless_question_specific_or_superseded() {
    let mut host = MemoryHost::new();
    host.ask_question("Q");
    for kind in ["model-selection", "skill-catalog", "schedule", "clock", "weather"] {
        host.append_user_message(kind, kind);
    }
    host.complete_turn("A");
    host.run_task_with_context(&create_keep_task(ActionKind::Regenerate, 1), &["skill-catalog", "schedule", "clock"])
        .unwrap();
    assert_eq!(format_context(&host), "skill-catalog schedule weather Q");
}

#[test]
fn a_hint_follows_the_question_in_that_take_alone() {
    let mut host = create_conversation(1);
    let hinted =
        Action { hint: Some("shorter".into()), ..Action::new(ActionKind::Regenerate, Target::FromEnd(0), Later::Drop) };
    host.run_task(&Task::Action(hinted)).unwrap();
    assert_eq!(format_context(&host), "Q1 shorter");
    host.complete_turn("B1");
    assert_eq!(host.view().threads[&Turn(1)].takes[1].hint.as_deref(), Some("shorter"));
    host.run_task(&create_keep_task(ActionKind::Regenerate, 2)).unwrap();
    assert_eq!(format_context(&host), "Q1");
}

#[test]
fn signed_reasoning_is_sent_only_after_what_it_was_signed_with() {
    let mut host = MemoryHost::new();
    host.signs = true;
    for turn in 1..=3 {
        host.ask_question(&format!("Q{turn}"));
        host.complete_turn(&format!("A{turn}"));
    }
    host.run_task(&create_keep_task(ActionKind::Discard, 2)).unwrap();
    assert_eq!(format_context(&host), "Q1 signed A1 Q3 A3");
    host.run_task(&create_drop_task(ActionKind::Restore, 2)).unwrap();
    assert_eq!(format_context(&host), "Q1 signed A1 Q2 signed A2 Q3 signed A3");
}

#[test]
fn a_call_id_is_changed_only_where_two_branches_would_share_it() {
    let mut host = create_conversation(1);
    host.ask_question("Q2");
    host.use_tool("functions.read:0", "R2");
    host.complete_turn("A2");
    host.run_task(&create_keep_task(ActionKind::Regenerate, 1)).unwrap();
    host.use_tool("functions.read:0", "R1");
    host.complete_turn("B1");
    assert_eq!(format_context(&host), "Q1 call functions.read:0 R1 B1 Q2 call functions.read:1 R2 A2");
    host.run_task(&create_drop_task(ActionKind::Restore, 1)).unwrap();
    assert_eq!(format_context(&host), "Q1 A1 Q2 call functions.read:0 R2 A2");
}

#[test]
fn only_this_turn_is_rejected_when_the_expanded_context_exceeds_the_window() {
    let mut host = create_conversation(3);
    host.ask_question("Q4");
    host.set_window(10);
    host.complete_turn("A4");
    host.compact_nodes(7);
    for kind in [ActionKind::Discard, ActionKind::Regenerate] {
        assert_eq!(host.run_task(&create_keep_task(kind, 1)), Err(ErrorCode::Compacted));
    }
    host.run_task(&create_drop_task(ActionKind::Discard, 2)).unwrap();
    assert_eq!(format_context(&host), "Q1 A1");
}

#[test]
fn an_overflow_evicts_large_kept_text_with_its_instruction_but_not_small_text() {
    let mut host = MemoryHost::new();
    host.ask_question("Q1");
    host.end_turn(&Ending::Fails("long ".repeat(40)));
    host.run_task(&create_keep_task(ActionKind::Continue, 1)).unwrap();
    host.end_turn(&Ending::Fails("x".into()));
    host.ask_question("a second question");
    assert!(host.fail_request("CONTEXT_WINDOW_EXCEEDED", "", false));
    assert_eq!(format_context(&host), "Q1 x a second question");
    assert!(!host.fail_request("CONTEXT_WINDOW_EXCEEDED", "", false));
    assert_eq!(host.view().turns[&Turn(1)].broken.as_ref().unwrap().text, LastText::Withdrawn);
}

#[test]
fn a_switch_writes_only_what_differs() {
    let mut host = create_conversation(20);
    host.run_task(&create_drop_task(ActionKind::Regenerate, 20)).unwrap();
    host.complete_turn("B20");
    // After this the turns that the two takes share are copies, and the first take's snapshot has only the originals.
    host.run_task(&create_drop_task(ActionKind::Discard, 1)).unwrap();
    host.run_task(&create_drop_task(ActionKind::Restore, 1)).unwrap();
    let before = host.rows.len();
    host.run_task(&create_drop_task(ActionKind::Restore, 20)).unwrap();
    assert_eq!(host.rows[before..].iter().filter(|row| row["surfaceOp"] == "append").count(), 2);
    assert!(format_context(&host).ends_with("Q19 A19 Q20 A20"));
}

#[test]
fn a_continue_torn_after_any_row_is_rolled_back() {
    for rows in 0..12 {
        let mut host = MemoryHost::new();
        host.ask_question("Q1");
        host.end_turn(&Ending::Fails("half".into()));
        host.ask_question("Q2");
        host.complete_turn("A2");
        host.tear_plan(&create_keep_task(ActionKind::Continue, 1), rows).unwrap();
        host.reconcile_context();
        assert_eq!(format_context(&host), "Q1 half Q2 A2");
    }
}

/// Turn 1 is removed from the path, and turn 3 is in it.
fn create_host_with_colliding_call_ids() -> MemoryHost {
    let mut host = MemoryHost::new();
    host.ask_question("Q1");
    host.use_tool("functions.read:0", "R1");
    host.complete_turn("A1");
    host.run_task(&create_drop_task(ActionKind::Regenerate, 1)).unwrap();
    host.complete_turn("B1");
    host.ask_question("Q2");
    host.use_tool("functions.read:0", "R2");
    host.complete_turn("A2");
    host
}

#[test]
fn a_restored_take_shares_no_call_id_with_retained_turns() {
    let mut host = create_host_with_colliding_call_ids();
    host.run_task(&create_keep_task(ActionKind::Restore, 1)).unwrap();
    assert_eq!(format_context(&host), "Q1 call functions.read:0 R1 A1 Q2 call functions.read:1 R2 A2");
    host.run_task(&create_keep_task(ActionKind::Undo, 1)).unwrap();
    assert_eq!(format_context(&host), "Q1 B1 Q2 call functions.read:0 R2 A2");
}

#[test]
fn a_restored_take_shares_no_call_id_with_a_turn_restored_from_another_branch() {
    let mut host = create_host_with_colliding_call_ids();
    host.run_task(&create_keep_task(ActionKind::Discard, 3)).unwrap();
    let paged = Action {
        selected_takes: vec![Turn(1)],
        ..Action::new(ActionKind::Restore, Target::Turn(Turn(3)), Later::Keep)
    };
    host.run_task(&Task::Action(paged)).unwrap();
    assert_eq!(format_context(&host), "Q1 call functions.read:0 R1 A1 Q2 call functions.read:1 R2 A2");
}

/// The paragraphs that `dsh-retake show` prints.
fn render_transcript(host: &MemoryHost) -> Vec<String> {
    let (mut reader, mut parser) = (Reader::default(), Parser::default());
    for line in host.rows.iter().map(ToString::to_string) {
        let row = parser.parse(line.as_bytes()).unwrap();
        reader.push(Excerpt::read(Kind::from_row(row), row, Depth::Messages));
    }
    render_markdown(&reader.finish(None)).map(|paragraph| paragraph.text).collect()
}

#[test]
fn a_transcript_does_not_join_a_continue_that_was_undone() {
    let mut host = MemoryHost::new();
    host.ask_question("Q");
    host.end_turn(&Ending::Fails("It is ".into()));
    host.run_task(&create_keep_task(ActionKind::Continue, 1)).unwrap();
    host.complete_turn("red.");
    host.run_task(&create_keep_task(ActionKind::Undo, 1)).unwrap();
    host.run_task(&create_keep_task(ActionKind::Continue, 1)).unwrap();
    host.complete_turn("blue.");

    let shown = render_transcript(&host);
    for expected in ["It is blue.", "## Turn 2 (answer 2 of 2 to the question of turn 1, replaced)", "red."] {
        assert!(shown.iter().any(|text| text == expected), "{expected:?} is not in {shown:#?}");
    }
}

/// A turn whose first step completes an answer. The user then steers it, and the second step ends with `ending`.
fn create_steered_host(ending: &Ending) -> MemoryHost {
    let mut host = MemoryHost::new();
    host.ask_question("Q1");
    host.append_assistant_message(json!({"type": "text", "text": "first"}), json!({}));
    host.start_next_step();
    host.append_user_message("user", "steer");
    host.end_turn(ending);
    host
}

#[test]
fn a_resumed_answer_is_not_joined_to_the_one_before_a_steer() {
    let mut host = create_steered_host(&Ending::Refuses);
    host.run_task(&create_keep_task(ActionKind::Continue, 1)).unwrap();
    host.complete_turn("second");
    assert!(render_transcript(&host).contains(&"first".into()) && render_transcript(&host).contains(&"second".into()));
    let edit =
        Action { text: Some("edited".into()), ..Action::new(ActionKind::Revise, Target::Turn(Turn(1)), Later::Keep) };
    host.run_task(&Task::Action(edit)).unwrap();
    assert_eq!(host.context(), ["Q1", "first", "steer", "edited"]);
}

#[test]
fn a_second_edit_of_a_continued_answer_leaves_the_text_of_an_earlier_step() {
    let mut host = create_steered_host(&Ending::Fails("half".into()));
    host.run_task(&create_keep_task(ActionKind::Continue, 1)).unwrap();
    host.complete_turn("rest");
    for (last_turn, text) in [(2, "edited"), (3, "edited again")] {
        let edit = Action {
            text: Some(text.into()),
            ..Action::new(ActionKind::Revise, Target::Turn(Turn(last_turn)), Later::Keep)
        };
        host.run_task(&Task::Action(edit)).unwrap();
        assert_eq!(host.context(), ["Q1", "first", "steer", text]);
    }
}

#[test]
fn lost_text_that_is_kept_after_a_steer_is_not_shown_in_place_of_the_answer_before() {
    let mut host = create_steered_host(&Ending::Loses("half".into()));
    host.run_task(&create_keep_task(ActionKind::Restore, 1)).unwrap();
    let passages = Answer::new(&host.session(), Turn(2)).segments;
    assert_eq!(
        passages.iter().map(|kept| (kept.text(), kept.parts[0].step)).collect::<Vec<_>>(),
        [("half".into(), None)]
    );
}
