//! Takes that share only the first steps of another take.

use retake_core::actions::{self, ActionKind};
use retake_core::history::{ContinuationKind, StepRange};
use retake_core::planner::PathDifference;
use retake_core::view::Later;
use retake_log::{Step, Turn};

use crate::cases::{create_drop_task, create_keep_task, format_context};
use crate::memory_host::{Ending, MemoryHost};

const WHOLE_TAKE: &str = "Q1 call a Ra call b Rb steer call c Rc A1";

fn create_range(turn: u32, first: u32, last: Option<u32>) -> StepRange {
    StepRange { turn: Turn(turn), first: Step(first), last: last.map(Step) }
}

/// One turn of four steps. The user steers it before step 3.
fn create_host() -> MemoryHost {
    let mut host = MemoryHost::new();
    host.ask_question("Q1");
    host.use_tool("a", "Ra");
    host.use_tool("b", "Rb");
    host.append_user_message("user", "steer");
    host.use_tool("c", "Rc");
    host.complete_turn("A1");
    host
}

fn get_restore_difference(host: &MemoryHost, turn: u32) -> PathDifference {
    actions::prepare_task(&host.session(), &create_drop_task(ActionKind::Restore, turn), "n").unwrap().change
}

fn count_appended_since(host: &MemoryHost, row_count: usize) -> usize {
    host.rows[row_count..].iter().filter(|row| row["surfaceOp"] == "append").count()
}

#[test]
fn a_take_shares_the_first_steps_and_both_takes_return_whole() {
    let mut host = create_host();
    let row_count = host.rows.len();
    let difference = host.share_steps(create_range(1, 0, Some(2)), Later::Drop, true);
    // The one appended message is the empty one for the host's goal tools.
    assert_eq!(
        (format_context(&host), count_appended_since(&host, row_count)),
        ("Q1 call a Ra call b Rb steer".into(), 1)
    );
    assert_eq!((difference.removed, difference.removed_steps), (vec![], vec![create_range(1, 3, None)]));
    host.complete_turn("B1");
    let ranges = host.session().history.list_step_ranges(Turn(2));
    assert_eq!(ranges, [create_range(1, 0, Some(2)), create_range(2, 0, None)]);

    let mut host = MemoryHost::from_rows(&host.rows);
    let difference = get_restore_difference(&host, 1);
    assert_eq!((difference.removed, difference.added_steps), (vec![Turn(2)], vec![create_range(1, 3, None)]));
    let row_count = host.rows.len();
    host.run_task(&create_drop_task(ActionKind::Restore, 1)).unwrap();
    assert_eq!((format_context(&host), count_appended_since(&host, row_count)), (WHOLE_TAKE.into(), 3));
    host.run_task(&create_keep_task(ActionKind::Restore, 2)).unwrap();
    assert_eq!(format_context(&host), "Q1 call a Ra call b Rb steer B1");
}

#[test]
fn two_partial_takes_differ_by_the_steps_between_their_ends() {
    let mut host = create_host();
    host.share_steps(create_range(1, 0, Some(3)), Later::Drop, false);
    let difference = host.share_steps(create_range(1, 0, Some(1)), Later::Drop, false);
    assert_eq!(
        (format_context(&host), difference.removed_steps),
        ("Q1 call a Ra".into(), vec![create_range(1, 2, Some(3))])
    );
    assert_eq!(get_restore_difference(&host, 2).added_steps, [create_range(1, 2, Some(3))]);
}

#[test]
fn the_context_is_that_of_the_original_request_despite_later_compaction_and_pruning() {
    let mut host = MemoryHost::new();
    host.signs = true;
    host.ask_question("Q1");
    host.use_tool("a", "Ra");
    host.use_tool("b", "Rb");
    host.compact_nodes(3);
    let request = host.context();
    host.use_tool("c", "Rc");
    host.prune_results();
    host.complete_turn("A1");
    host.ask_question("Q2");
    host.compact_nodes(2);
    host.complete_turn("A2");
    host.share_steps(create_range(1, 0, Some(2)), Later::Keep, true);
    assert_eq!(host.context(), request);
    host.complete_turn("B1");
    assert!(format_context(&host).ends_with("signed B1 Q2 A2"), "{}", format_context(&host));
}

#[test]
fn steps_are_found_among_copies_after_an_earlier_take_is_removed() {
    let mut host = MemoryHost::new();
    for turn in 1..=3 {
        host.ask_question(&format!("Q{turn}"));
        host.use_tool(&format!("a{turn}"), "Ra");
        host.use_tool(&format!("b{turn}"), "Rb");
        host.complete_turn(&format!("A{turn}"));
    }
    host.run_task(&create_drop_task(ActionKind::Discard, 1)).unwrap();
    host.run_task(&create_drop_task(ActionKind::Restore, 1)).unwrap();
    host.run_task(&create_keep_task(ActionKind::Discard, 1)).unwrap();
    host.compact_nodes(usize::MAX);
    host.share_steps(create_range(2, 0, Some(1)), Later::Keep, false);
    assert_eq!(format_context(&host), "Q2 call a2 Ra Q3 call a3 Ra call b3 Rb A3");
}

#[test]
fn a_partial_take_is_resumed_at_its_next_step_and_asked_again_without_later_steering() {
    let mut host = MemoryHost::new();
    host.ask_question("Q1");
    host.use_tool("a", "Ra");
    host.end_turn(&Ending::Refuses);
    host.run_task(&create_keep_task(ActionKind::Continue, 1)).unwrap();
    host.use_tool("b", "Rb");
    host.use_tool("c", "Rc");
    host.append_user_message("user", "steer");
    host.end_turn(&Ending::Loses("half".into()));
    host.share_steps(create_range(2, 0, Some(1)), Later::Drop, false);
    let continuation = host.session().history.get_continuation(Turn(3));
    assert_eq!(continuation, Some(ContinuationKind::Resume { step: 3, cause: None }));
    host.run_task(&create_keep_task(ActionKind::Continue, 3)).unwrap();
    assert_eq!(format_context(&host), "Q1 call a Ra call b Rb");
    host.complete_turn("B1");
    host.run_task(&create_keep_task(ActionKind::Regenerate, 3)).unwrap();
    assert_eq!(format_context(&host), "Q1");
}
