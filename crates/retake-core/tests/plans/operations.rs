//! The operation log, Undo and Redo.

use retake_core::actions::{self, Action, ActionKind, Request, Target, Task};
use retake_core::error::ErrorCode;
use retake_core::history::{LastText, Operation, OperationKind, TakeState};
use retake_core::view::Later;
use retake_log::Turn;
use serde_json::json;

use crate::cases::{create_conversation, create_drop_task, create_keep_task, format_context};
use crate::memory_host::{Ending, MemoryHost};
use crate::page::find_reachable;

fn create_task(kind: ActionKind, expected_id: Option<u32>) -> Task {
    Task::Action(Action { operation: expected_id.map(Turn), ..Action::new(kind, Target::FromEnd(0), Later::Keep) })
}

/// Runs an Undo or a Redo, and returns its operation as `(id, kind, turn)`.
fn run_history_action(host: &mut MemoryHost, kind: ActionKind) -> (u32, OperationKind, u32) {
    let task = create_task(kind, None);
    let Operation { id, kind, turn } = actions::prepare_task(&host.session(), &task, "n").unwrap().operation.unwrap();
    host.run_task(&task).unwrap();
    (id.0, kind, turn.0)
}

fn run_undo(host: &mut MemoryHost) -> (u32, OperationKind, u32) {
    run_history_action(host, ActionKind::Undo)
}

fn run_redo(host: &mut MemoryHost) -> (u32, OperationKind, u32) {
    run_history_action(host, ActionKind::Redo)
}

/// One operation of each kind. Turn 4 is a reconciliation.
fn create_host_with_every_kind() -> MemoryHost {
    let with_text = |kind, turn| {
        Task::Action(Action { text: Some("E".into()), ..Action::new(kind, Target::Turn(Turn(turn)), Later::Keep) })
    };
    let mut host = create_conversation(2);
    host.run_task(&create_keep_task(ActionKind::Regenerate, 1)).unwrap();
    host.complete_turn("B1");
    host.run_task(&with_text(ActionKind::Regenerate, 2)).unwrap();
    host.end_turn(&Ending::Fails("half".into()));
    host.run_task(&create_keep_task(ActionKind::Continue, 5)).unwrap();
    host.complete_turn("rest");
    host.run_task(&with_text(ActionKind::Revise, 6)).unwrap();
    host.run_task(&create_keep_task(ActionKind::Restore, 1)).unwrap();
    host.run_task(&create_keep_task(ActionKind::Discard, 1)).unwrap();
    host.run_task(&create_drop_task(ActionKind::Discard, 7)).unwrap();
    host
}

#[test]
fn undo_and_redo_name_each_operation_and_stop_at_the_ends() {
    use OperationKind::*;
    let mut host = create_host_with_every_kind();
    let mut expected = [
        (10, Rewind, 7),
        (9, Discard, 1),
        (8, Restore, 1),
        (7, Revise, 5),
        (6, Continue, 5),
        (5, Edit, 2),
        (3, Regenerate, 1),
        (2, Question, 2),
        (1, Question, 1),
    ];
    assert_eq!(host.run_task(&create_task(ActionKind::Redo, None)), Err(ErrorCode::NothingToDo));
    assert_eq!(expected.map(|_| run_undo(&mut host)), expected);
    assert_eq!(host.run_task(&create_task(ActionKind::Undo, None)), Err(ErrorCode::NothingToDo));
    expected.reverse();
    assert_eq!(expected.map(|_| run_redo(&mut host)), expected);
    assert_eq!(host.run_task(&create_task(ActionKind::Redo, None)), Err(ErrorCode::NothingToDo));
}

#[test]
fn records_with_no_operation_field_or_a_newer_one_are_undone_in_order() {
    use OperationKind::*;
    for operation in [json!(null), json!({"v": 5, "kind": "other"})] {
        let mut host = create_host_with_every_kind();
        run_undo(&mut host);
        for row in host.rows.iter_mut().filter(|row| row["type"] == "plugin:dsh-retake/path") {
            row["data"].as_object_mut().unwrap().remove("operation");
            if !operation.is_null() {
                row["data"]["operation"] = operation.clone();
            }
        }
        let mut host = MemoryHost::from_rows(&host.rows);
        assert_eq!((run_undo(&mut host), format_context(&host)), ((11, Action, 7), String::new()));
        let expected = [Rewind, Discard, Restore, Revise, Continue, Regenerate, Regenerate];
        assert_eq!(expected.map(|_| run_undo(&mut host).1), expected);
        assert_eq!(format_context(&host), "Q1 A1 Q2 A2");
    }
}

#[test]
fn an_unexpected_operation_is_rejected() {
    let mut host = create_conversation(2);
    assert_eq!(host.run_task(&create_task(ActionKind::Undo, Some(1))), Err(ErrorCode::Changed));
    assert_eq!(host.run_task(&create_task(ActionKind::Undo, Some(2))), Ok(false));
    assert_eq!(host.run_task(&create_task(ActionKind::Undo, Some(2))), Err(ErrorCode::Changed));
    assert_eq!(host.run_task(&create_task(ActionKind::Redo, Some(1))), Err(ErrorCode::Changed));
    assert_eq!(host.run_task(&create_task(ActionKind::Redo, Some(2))), Ok(false));

    let parse = |body: &str| Request::parse("redo", body).map(|request| request.action.unwrap().operation);
    assert_eq!(parse(r#"{"sessionId": "s", "operation": 2}"#), Ok(Some(Turn(2))));
    assert_eq!(parse(r#"{"sessionId": "s", "operation": "2"}"#).unwrap_err().code, ErrorCode::BadRequest);
}

#[test]
fn a_new_operation_ends_redo_and_the_undone_turns_can_be_restored() {
    let mut host = create_conversation(1);
    host.ask_question("Q2");
    host.end_turn(&Ending::Fails("half".into()));
    host.run_task(&create_keep_task(ActionKind::Continue, 2)).unwrap();
    host.complete_turn("rest");
    let continued = format_context(&host);
    run_undo(&mut host);
    run_undo(&mut host);
    assert_eq!(host.session().tree.get_state(Turn(2)), TakeState::Rewound);
    host.ask_question("Q3");
    host.complete_turn("A3");
    assert_eq!(host.run_task(&create_task(ActionKind::Redo, None)), Err(ErrorCode::NothingToDo));
    host.run_task(&create_drop_task(ActionKind::Restore, 2)).unwrap();
    assert_eq!(format_context(&host), "Q1 A1 Q2 half");
    host.run_task(&create_drop_task(ActionKind::Restore, 3)).unwrap();
    assert_eq!(format_context(&host), continued);
}

#[test]
fn a_removed_take_gets_the_state_that_it_had_before_the_operation() {
    let mut host = create_conversation(1);
    let get_state = |host: &MemoryHost| host.session().tree.get_state(Turn(1));
    for task in [
        create_keep_task(ActionKind::Discard, 1),
        create_keep_task(ActionKind::Restore, 1),
        create_drop_task(ActionKind::Discard, 1),
    ] {
        host.run_task(&task).unwrap();
    }
    let states = [(); 4].map(|()| (run_undo(&mut host), get_state(&host)).1);
    assert_eq!(states, [TakeState::Active, TakeState::Discarded, TakeState::Active, TakeState::Rewound]);
    let states = [(); 2].map(|()| (run_redo(&mut host), get_state(&host)).1);
    assert_eq!(states, [TakeState::Active, TakeState::Discarded]);
}

#[test]
fn undo_retains_the_notices_that_are_still_true() {
    let mut host = create_conversation(2);
    host.ask_question("Q3");
    for kind in ["plan-mode", "time-context", "clock", "team-message"] {
        host.append_user_message(kind, kind);
    }
    host.use_tool("c", "R");
    host.append_user_message("tool-jobs", "its own job");
    host.complete_turn("A3");
    let end = format_context(&host);
    run_undo(&mut host);
    host.append_user_message("retake-files", "note");
    assert_eq!(format_context(&host), "Q1 A1 Q2 A2 plan-mode time-context team-message note");
    run_undo(&mut host);
    assert_eq!(format_context(&host), "Q1 A1 plan-mode time-context team-message note");
    run_redo(&mut host);
    run_redo(&mut host);
    assert_eq!(format_context(&host), end);
}

#[test]
fn undo_reverses_an_eviction_and_redo_repeats_it() {
    let mut host = MemoryHost::new();
    host.ask_question("Q1");
    host.end_turn(&Ending::Fails("half".into()));
    host.ask_question("Q2");
    assert!(host.fail_request("INVALID_REQUEST", "", false));
    host.complete_turn("A2");
    let get_state = |host: &MemoryHost| (format_context(host), host.session().history.get_last_text(Turn(1)));
    run_undo(&mut host);
    assert_eq!(get_state(&host), ("Q1 half".into(), LastText::Kept));
    run_redo(&mut host);
    assert_eq!(get_state(&host), ("Q1 Q2 A2".into(), LastText::Rejected));
}

#[test]
fn undoing_a_question_asked_before_a_reconciliation_keeps_the_suspended_takes() {
    let mut host = create_conversation(2);
    host.run_task(&create_keep_task(ActionKind::Regenerate, 1)).unwrap();
    host.close_turn("interrupted");
    host.ask_question("Q3");
    host.complete_turn("A3");
    run_undo(&mut host);
    assert_eq!(format_context(&host), "Q1 Q2 A2");
}

#[test]
fn a_scheduled_turn_is_an_operation_of_its_own() {
    let mut host = create_conversation(1);
    host.open_turn();
    host.append_user_message("schedule", "time");
    host.complete_turn("A");
    assert_eq!((run_undo(&mut host), format_context(&host)), ((2, OperationKind::Question, 2), "Q1 A1".into()));
}

/// The pager of the question `question_id`, as the turns of each take. The active take has a `*`.
fn format_pager(host: &MemoryHost, question_id: u32) -> String {
    let view = host.view();
    let takes = view.threads[&Turn(question_id)].takes.iter().map(|take| {
        assert!(take.row_index.is_some(), "take {} cannot be paged to", take.id);
        let turns: Vec<_> = take.turns.iter().map(Turn::to_string).collect();
        turns.join("+") + if take.state == TakeState::Active { "*" } else { "" }
    });
    takes.collect::<Vec<_>>().join(" ")
}

fn create_host_with_failure(ending: &Ending) -> MemoryHost {
    let mut host = MemoryHost::new();
    host.ask_question("Q1");
    host.end_turn(ending);
    host
}

#[test]
fn an_undone_continue_is_a_separate_take_until_it_is_redone() {
    let mut host = create_host_with_failure(&Ending::Fails("half".into()));
    host.run_task(&create_keep_task(ActionKind::Continue, 1)).unwrap();
    host.complete_turn("rest");
    let continued = format_context(&host);
    run_undo(&mut host);
    assert_eq!(format_pager(&host, 1), "1* 1+2");
    run_redo(&mut host);
    assert_eq!(format_pager(&host, 1), "1+2*");

    run_undo(&mut host);
    host.run_task(&create_keep_task(ActionKind::Continue, 1)).unwrap();
    host.complete_turn("other");
    assert_eq!(format_pager(&host, 1), "1+6* 1+2");
    host.run_task(&create_drop_task(ActionKind::Restore, 2)).unwrap();
    assert_eq!((format_pager(&host, 1), format_context(&host)), ("1+6 1+2*".into(), continued));
}

#[test]
fn an_undone_keep_is_offered_again_and_an_undone_edit_stays_in_the_pager() {
    let mut host = create_host_with_failure(&Ending::Loses("half".into()));
    host.run_task(&create_keep_task(ActionKind::Restore, 1)).unwrap();
    let edit = Action { text: Some("E".into()), ..Action::new(ActionKind::Revise, Target::FromEnd(0), Later::Keep) };
    host.run_task(&Task::Action(edit)).unwrap();
    run_undo(&mut host);
    run_undo(&mut host);
    host.ask_question("Q2");
    host.complete_turn("A2");
    assert_eq!((format_pager(&host, 1), format_context(&host)), ("1* 1".into(), "Q1 Q2 A2".into()));
    assert!(host.view().turns[&Turn(1)].broken.as_ref().unwrap().keepable);
    for (take, expected) in [(1, "Q1 half Q2 A2"), (3, "Q1 E Q2 A2")] {
        host.run_task(&create_keep_task(ActionKind::Restore, take)).unwrap();
        assert_eq!(format_context(&host), expected);
    }
}

#[test]
fn undo_removes_a_question_that_got_no_output() {
    for reason in ["error", "aborted", "interrupted"] {
        let mut host = create_conversation(1);
        host.ask_question("Q2");
        host.close_turn(reason);
        assert_eq!((run_undo(&mut host), format_context(&host)), ((2, OperationKind::Question, 2), "Q1 A1".into()));
    }
}

fn run_empty_turn(host: &mut MemoryHost, reason: &str) {
    host.open_turn();
    host.close_turn(reason);
}

#[test]
fn undo_hides_one_empty_turn_at_a_time_and_retains_the_previous_turn() {
    let mut host = create_conversation(1);
    run_empty_turn(&mut host, "error");
    run_empty_turn(&mut host, "aborted");
    let list_visible = |host: &MemoryHost| find_reachable(host).turns.into_iter().collect::<Vec<_>>();
    assert_eq!((run_undo(&mut host), list_visible(&host)), ((3, OperationKind::EmptyTurn, 3), vec![1, 2]));
    assert_eq!((run_undo(&mut host), list_visible(&host)), ((2, OperationKind::EmptyTurn, 2), vec![1]));
    assert_eq!(format_context(&host), "Q1 A1");
    assert_eq!((run_redo(&mut host).0, list_visible(&host)), (2, vec![1, 2]));

    host.run_task(&create_keep_task(ActionKind::Discard, 1)).unwrap();
    assert_eq!(list_visible(&host), [1]);
    assert_eq!((run_undo(&mut host).1, list_visible(&host)), (OperationKind::Discard, vec![1, 2]));
}

#[test]
fn an_empty_turn_does_not_end_redo() {
    let mut host = create_conversation(2);
    run_undo(&mut host);
    run_empty_turn(&mut host, "aborted");
    assert_eq!((run_redo(&mut host).0, format_context(&host)), (2, "Q1 A1 Q2 A2".into()));
    assert_eq!([(); 2].map(|()| run_undo(&mut host).0), [2, 4]);
    assert_eq!(format_context(&host), "Q1 A1");
}

#[test]
fn restoring_an_undone_question_retains_the_text_that_its_undo_returned() {
    let mut host = create_host_with_failure(&Ending::Fails("half".into()));
    host.ask_question("Q2");
    assert!(host.fail_request("INVALID_REQUEST", "", false));
    host.complete_turn("A2");
    run_undo(&mut host);
    host.run_task(&create_drop_task(ActionKind::Restore, 2)).unwrap();
    assert_eq!(host.session().history.get_last_text(Turn(1)), LastText::Kept);
    assert_eq!(format_context(&host), "Q1 half Q2 A2");
}

#[test]
fn the_take_of_an_undone_continue_keeps_its_own_eviction() {
    let mut host = create_host_with_failure(&Ending::Fails("half".into()));
    host.run_task(&create_keep_task(ActionKind::Continue, 1)).unwrap();
    assert!(host.fail_request("INVALID_REQUEST", "", false));
    host.complete_turn("whole");
    run_undo(&mut host);
    let get_text = |take| host.session().history.get_turn_failure(Turn(take), Turn(1)).unwrap().text;
    assert_eq!([1, 2].map(get_text), [LastText::Kept, LastText::Rejected]);
    for (take, expected) in [(2, "Q1 whole"), (1, "Q1 half")] {
        host.run_task(&create_drop_task(ActionKind::Restore, take)).unwrap();
        assert_eq!(format_context(&host), expected);
    }
}
