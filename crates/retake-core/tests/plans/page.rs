//! The data that the core provides to the page: collapsed rows, paging links and inspections.

use std::collections::BTreeSet;

use retake_core::actions::{Action, ActionKind, ResolvedTarget, Target, Task};
use retake_core::error::ErrorCode;
use retake_core::query::{Inspection, inspect_target};
use retake_core::view::{Later, Row};
use retake_log::Turn;
use serde_json::json;

use crate::memory_host::MemoryHost;

fn create_action(kind: ActionKind, turn: u32, later: Later) -> Action {
    Action::new(kind, Target::Turn(Turn(turn)), later)
}

fn run_action(host: &mut MemoryHost, kind: ActionKind, turn: u32, later: Later) {
    host.run_task(&Task::Action(create_action(kind, turn, later))).unwrap();
}

fn ask_questions(host: &mut MemoryHost, numbers: impl IntoIterator<Item = u32>) {
    for number in numbers {
        host.ask_question(&format!("Q{number}"));
        host.complete_turn(&format!("A{number}"));
    }
}

/// Formats the collapsed rows as `take(nested rows)`.
fn format_collapsed_rows(rows: &[Row]) -> String {
    let format_row = |row: &Row| match row {
        Row::Collapsed { take, rows, .. } => Some(format!("{take}({})", format_collapsed_rows(rows))),
        _ => None,
    };
    rows.iter().filter_map(format_row).collect::<Vec<_>>().join(" ")
}

/// What the page can render by expanding collapsed rows and paging, with no action.
#[derive(Default)]
pub struct Reachable {
    pub turns: BTreeSet<u32>,
    /// The arguments of each Restore and Use this answer button.
    restores: Vec<(Turn, Later)>,
}

pub fn find_reachable(host: &MemoryHost) -> Reachable {
    let view = host.view();
    let (mut reachable, mut visited_takes) = (Reachable::default(), BTreeSet::new());
    // The flag is whether the row is inside a collapsed row, where it has no pager.
    let mut pending_rows: Vec<_> = view.screen.iter().map(|row| (row, false)).collect();
    while let Some((row, is_nested)) = pending_rows.pop() {
        match row {
            Row::Turns { from, to } => reachable.turns.extend(from.0..=to.map_or(host.turn, |to| to.0)),
            Row::Collapsed { take, rows, later, .. } => {
                reachable.restores.push((*take, *later));
                pending_rows.extend(rows.iter().map(|row| (row, true)));
            }
            Row::Take { thread: question_id, turns, .. } => {
                reachable.turns.extend(turns.iter().map(|turn| turn.0));
                let takes = view.threads[question_id].takes.iter();
                for take in takes.filter(|take| !is_nested && visited_takes.insert(take.id)) {
                    let (Some(branch), Some(index)) = (take.branch, take.row_index) else { continue };
                    reachable.restores.push((take.id, Later::Drop));
                    pending_rows.extend(view.branches[&branch][index..].iter().map(|row| (row, false)));
                }
            }
        }
    }
    reachable
}

/// Asserts that the page can render each of `expected_turns`, if necessary after restoring takes with its buttons. An
/// inactive branch shows its own collapsed rows only once it is restored.
pub fn assert_turns_are_reachable(host: &MemoryHost, expected_turns: &BTreeSet<u32>) {
    fn remove_reachable(host: &MemoryHost, missing_turns: &mut BTreeSet<u32>, restored_takes: &mut BTreeSet<Turn>) {
        let Reachable { turns, mut restores } = find_reachable(host);
        missing_turns.retain(|turn| !turns.contains(turn));
        restores.retain(|&(take, _)| restored_takes.insert(take));
        for (take, later) in restores {
            if missing_turns.is_empty() {
                return;
            }
            let mut copy = MemoryHost::from_rows(&host.rows);
            run_action(&mut copy, ActionKind::Restore, take.0, later);
            remove_reachable(&copy, missing_turns, restored_takes);
        }
    }
    let mut missing_turns = expected_turns.clone();
    remove_reachable(host, &mut missing_turns, &mut BTreeSet::new());
    assert!(missing_turns.is_empty(), "the page cannot reach the turns {missing_turns:?}");
}

fn inspect_turn(host: &MemoryHost, turn: u32, selected_takes: &[Turn]) -> Inspection {
    let session = host.session();
    inspect_target(&session, Some(&ResolvedTarget::new(&session, &Target::Turn(Turn(turn)), selected_takes).unwrap()))
}

#[test]
fn a_rewound_row_nests_earlier_collapsed_rows_below_it_until_it_is_restored() {
    let mut host = MemoryHost::new();
    ask_questions(&mut host, 1..=9);
    run_action(&mut host, ActionKind::Discard, 9, Later::Drop);
    for turn in [1, 4, 5, 7, 8] {
        run_action(&mut host, ActionKind::Discard, turn, Later::Keep);
    }
    let rows_before = format_collapsed_rows(&host.view().screen);
    assert_eq!(rows_before, "1() 4() 5() 7() 8() 9()");

    run_action(&mut host, ActionKind::Discard, 3, Later::Drop);
    assert_eq!(format_collapsed_rows(&host.view().screen), "1() 3(4() 5() 7() 8() 9())");
    run_action(&mut host, ActionKind::Restore, 3, Later::Drop);
    assert_eq!(format_collapsed_rows(&host.view().screen), rows_before);
    assert_eq!(host.context().join(" "), "Q2 A2 Q3 A3 Q6 A6");
}

#[test]
fn a_row_from_after_a_rewind_stays_outside_it() {
    let mut host = MemoryHost::new();
    ask_questions(&mut host, 1..=2);
    run_action(&mut host, ActionKind::Discard, 2, Later::Drop);
    ask_questions(&mut host, [4]);
    run_action(&mut host, ActionKind::Discard, 4, Later::Keep);
    assert_eq!(format_collapsed_rows(&host.view().screen), "2() 4()");
}

#[test]
fn an_inspection_with_selected_takes_lists_the_active_takes_that_are_not_visible() {
    let mut host = MemoryHost::new();
    ask_questions(&mut host, 1..=3);
    run_action(&mut host, ActionKind::Regenerate, 2, Later::Drop);
    host.complete_turn("B2");
    host.ask_question("Q5");
    host.append_assistant_message(
        json!({"type": "tool-call", "id": "c", "name": "bash", "arguments": "{}"}),
        json!({}),
    );
    let call = json!({"turn": 5, "step": 1, "callId": "c", "name": "bash", "arguments": "{}"});
    host.push(json!({"type": "tool/call", "data": call}));
    host.close_turn("interrupted");
    let list_displaced = |turn, selected_takes| {
        let displaced = inspect_turn(&host, turn, selected_takes).displaced;
        displaced.into_iter().map(|take| format!("{} {}", take.turn, take.question)).collect::<Vec<_>>()
    };
    assert_eq!(list_displaced(2, &[Turn(2)]), ["5 Q5"]);
    assert_eq!(list_displaced(3, &[Turn(2)]), ["4 Q2", "5 Q5"]);
    assert!(list_displaced(4, &[]).is_empty());
    assert_eq!(inspect_turn(&host, 2, &[Turn(2)]).effects[0].tool, "bash");
}

#[test]
fn an_answer_that_is_saved_unchanged_is_rejected() {
    let mut host = MemoryHost::new();
    host.ask_question("Q1");
    host.complete_turn("one\r\ntwo\n");
    let mut revise = |text: &str| {
        host.run_task(&Task::Action(Action {
            text: Some(text.into()),
            ..create_action(ActionKind::Revise, 1, Later::Keep)
        }))
    };
    assert_eq!(revise("one\r\ntwo\n"), Err(ErrorCode::NothingToDo));
    assert_eq!(revise("one\ntwo"), Err(ErrorCode::NothingToDo));
    assert_eq!(revise("one\n two"), Ok(false));
}

#[test]
fn the_link_of_each_take_leads_to_the_turns_that_an_action_from_that_take_would_use() {
    let mut host = MemoryHost::new();
    ask_questions(&mut host, 1..=3);
    for (turn, answer) in [(2, "B2"), (1, "B1")] {
        run_action(&mut host, ActionKind::Regenerate, turn, Later::Drop);
        host.complete_turn(answer);
    }
    ask_questions(&mut host, [6]);
    let (view, session) = (host.view(), host.session());
    let list_turns = |row: &Row| match row {
        Row::Turns { from, to } => (from.0..=to.map_or(6, |to| to.0)).map(Turn).collect(),
        Row::Take { turns, .. } => turns.clone(),
        _ => Vec::new(),
    };
    let takes: Vec<_> = view.threads.values().flat_map(|question| &question.takes).collect();
    assert_eq!(takes.len(), 4);
    for take in takes {
        let rows = take.branch.map_or(&view.screen, |branch| &view.branches[&branch]);
        let linked_turns: Vec<_> = rows[take.row_index.unwrap()..].iter().flat_map(list_turns).collect();
        let path = session.tree.switch_branch(session.tree.path(), take.id);
        assert_eq!(linked_turns[0], take.id);
        assert!(path.ends_with(&linked_turns), "{path:?} must end with {linked_turns:?}");
    }
}
