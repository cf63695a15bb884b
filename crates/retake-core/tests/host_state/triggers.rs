use retake_core::actions::{self, Action, ActionKind, ResolvedTarget, Target, Task};
use retake_core::host_state;
use retake_core::session::Log;
use retake_core::view::Later;
use retake_log::{Seq, Turn};
use serde_json::{Value, json};

use crate::memory_host::{Ending, MemoryHost};
use crate::{build_goal_change, create_keep_later_task};

fn add_triggered_turn(host: &mut MemoryHost, source: Value, words: &str) {
    host.open_turn();
    let content = json!([{"type": "text", "text": words}]);
    let data = json!({"id": format!("wake{}", host.turn), "role": "user", "content": content, "source": source});
    host.push(json!({"type": "user/message", "data": data, "surfaceOp": "append"}));
    host.complete_turn("noted");
}

fn add_report_turn(host: &mut MemoryHost, child: &str) {
    add_triggered_turn(host, json!({"kind": "subagent-settled", "senderSessionId": child}), "report");
}

fn add_goal_round(host: &mut MemoryHost) {
    add_triggered_turn(host, json!({"kind": "goal", "goalId": "g"}), "round");
}

/// Lists the request turns of each take on the path.
fn list_take_turns(host: &MemoryHost) -> Vec<Vec<u32>> {
    let session = host.session();
    let list_turns =
        |&last_turn| session.history.list_request_turns(last_turn).into_iter().map(|turn| turn.0).collect();
    session.tree.path().iter().map(list_turns).collect()
}

#[test]
fn goal_rounds_join_take_only_if_it_created_goal() {
    let created = build_goal_change("create", "g", "Tidy", "active");
    for (tool, expected) in [("create_goal", vec![vec![1, 2, 3]]), ("read", vec![vec![1], vec![2], vec![3]])] {
        let mut host = MemoryHost::new();
        host.ask_with_tool("Q1", tool, json!({}), std::slice::from_ref(&created));
        add_goal_round(&mut host);
        add_goal_round(&mut host);
        assert_eq!(list_take_turns(&host), expected);
    }
}

#[test]
fn reminder_and_report_of_removed_take_start_new_takes() {
    let mut host = MemoryHost::new();
    host.add_exchange(1);
    host.start_subagent("Q2", "child");
    host.run_task(&create_keep_later_task(ActionKind::Discard, 2)).unwrap();
    add_report_turn(&mut host, "child");
    add_triggered_turn(&mut host, json!({"kind": "schedule"}), "reminder");
    assert_eq!(list_take_turns(&host), [[1], [4], [5]]);
}

#[test]
fn report_joins_take_that_last_sent_task() {
    let mut host = MemoryHost::new();
    host.start_subagent("Q1", "child");
    add_report_turn(&mut host, "child");
    host.ask_with_tool("Q2", "send_message", json!({"agent_id": "child"}), &[]);
    add_report_turn(&mut host, "child");
    host.ask_with_tool("Q3", "send_message", json!({"agent": "helper"}), &[]);
    add_report_turn(&mut host, "child");
    assert_eq!(list_take_turns(&host), [[1, 2], [3, 4], [5, 6]]);
}

#[test]
fn late_triggered_turns_keep_order_and_are_removed_with_trigger() {
    let mut host = MemoryHost::new();
    host.start_subagent("Q1", "child");
    host.add_exchange(2);
    add_report_turn(&mut host, "child");
    add_report_turn(&mut host, "child");
    assert_eq!(list_take_turns(&host), [vec![1], vec![2], vec![3, 4]]);
    let full_context = host.context();
    host.run_task(&create_keep_later_task(ActionKind::Discard, 1)).unwrap();
    assert_eq!(host.context(), ["Q2", "A2"]);
    host.run_task(&create_keep_later_task(ActionKind::Restore, 1)).unwrap();
    assert_eq!(host.context(), full_context);
}

#[test]
fn triggered_turn_is_restored_with_edited_copy_of_trigger() {
    let mut host = MemoryHost::new();
    host.start_subagent("Q1", "child");
    add_report_turn(&mut host, "child");
    host.add_exchange(3);
    add_report_turn(&mut host, "child");
    let edit =
        Action { text: Some("edited".into()), ..Action::new(ActionKind::Revise, Target::Turn(Turn(1)), Later::Keep) };
    host.run_task(&Task::Action(edit)).unwrap();
    let full_context = host.context();
    host.run_task(&create_keep_later_task(ActionKind::Discard, 5)).unwrap();
    assert_eq!(host.context(), ["Q3", "A3"]);
    host.run_task(&create_keep_later_task(ActionKind::Restore, 5)).unwrap();
    assert_eq!(host.context(), full_context);
}

#[test]
fn targeted_triggered_turn_remains_when_trigger_is_deselected() {
    let mut host = MemoryHost::new();
    host.add_exchange(1);
    host.run_task(&create_keep_later_task(ActionKind::Regenerate, 1)).unwrap();
    host.complete_turn("B1");
    host.start_subagent("Q3", "child");
    host.add_exchange(4);
    add_report_turn(&mut host, "child");
    let action = Action::new(ActionKind::Revise, Target::Turn(Turn(5)), Later::Keep);
    host.run_task(&Task::Action(Action { text: Some("edited".into()), selected_takes: vec![Turn(1)], ..action }))
        .unwrap();
    assert_eq!(host.context(), ["Q1", "A1", "report", "edited"]);
}

/// Returns the context of the fork that Branch creates at `turn`.
fn get_branch_context(host: &MemoryHost, turn: u32) -> Vec<String> {
    let session = host.session();
    let fork =
        actions::plan_fork(&session, &ResolvedTarget::new(&session, &Target::Turn(Turn(turn)), &[]).unwrap()).unwrap();
    let mut child = MemoryHost::from_rows(&host.rows[..=fork.at_seq.0 as usize]);
    child.run_task(&Task::SetPath(fork.path)).unwrap();
    child.context()
}

#[test]
fn branch_and_restore_include_same_triggered_turns() {
    let create_restore_task =
        |turn| Task::Action(Action::new(ActionKind::Restore, Target::Turn(Turn(turn)), Later::Drop));
    let mut host = MemoryHost::new();
    host.start_subagent("Q1", "child");
    host.add_exchange(2);
    add_report_turn(&mut host, "child");
    host.run_task(&create_keep_later_task(ActionKind::Regenerate, 1)).unwrap();
    host.complete_turn("B1");
    host.run_task(&create_keep_later_task(ActionKind::Restore, 1)).unwrap();
    let edit =
        Action { text: Some("edited".into()), ..Action::new(ActionKind::Revise, Target::Turn(Turn(2)), Later::Keep) };
    host.run_task(&Task::Action(edit)).unwrap();
    host.add_exchange(8);
    host.run_task(&create_restore_task(4)).unwrap();

    // The fork point is a seq at which the triggering take was still on the path.
    let branch = get_branch_context(&host, 8);
    host.run_task(&create_restore_task(8)).unwrap();
    assert_eq!(host.context(), ["Q1", "B1", "Q2", "edited", "report", "noted", "Q8", "A8"]);
    assert_eq!(branch, host.context());
}

/// Turn 1 starts a subagent, whose report is delivered together with the question of turn 2.
fn create_host_with_late_report() -> MemoryHost {
    let mut host = MemoryHost::new();
    host.start_subagent("Q1", "child");
    host.open_turn();
    let source = json!({"kind": "subagent-settled", "senderSessionId": "child"});
    let data = json!({"id": "late", "role": "user", "content": [{"type": "text", "text": "report"}], "source": source});
    host.push(json!({"type": "user/message", "data": data, "surfaceOp": "append"}));
    host.append_user_message("user", "Q2");
    host.complete_turn("A2");
    host
}

#[test]
fn branch_includes_late_report_of_last_take() {
    assert_eq!(get_branch_context(&create_host_with_late_report(), 1)[3..], ["report"]);
}

#[test]
fn deferred_report_belongs_to_originating_take() {
    let mut host = create_host_with_late_report();
    host.run_task(&create_keep_later_task(ActionKind::Regenerate, 2)).unwrap();
    host.complete_turn("B2");
    let full_context = host.context();
    assert_eq!(full_context[3..], ["report", "Q2", "B2"]);
    host.run_task(&create_keep_later_task(ActionKind::Discard, 1)).unwrap();
    assert_eq!(host.context(), ["Q2", "B2"]);
    host.run_task(&create_keep_later_task(ActionKind::Restore, 1)).unwrap();
    assert_eq!(host.context(), full_context);
}

#[test]
fn format_1_discard_removes_only_triggered_turn() {
    let mut host = MemoryHost::new();
    host.start_subagent("Q1", "child");
    add_report_turn(&mut host, "child");
    host.open_turn();
    let leave = json!({"v": 1, "takes": [{"of": {"thread": 2, "take": 2}, "state": "discarded"}]});
    host.push(json!({"type": "plugin:dsh-retake/leave", "data": leave, "ignorable": true}));
    host.push(json!({"type": "plugin:dsh-retake/done", "data": {"v": 1, "role": "silent"}, "ignorable": true}));
    host.close_turn("completed");
    assert_eq!(list_take_turns(&host), [[1]]);
}

/// Returns the initial session of a subagent that is forked during the turn of `task`.
fn fork_during_task(mut host: MemoryHost, task: &Task) -> MemoryHost {
    let turn_start = host.next_seq();
    assert!(host_state::build_fork_seed(&host, turn_start).is_none());
    host.run_task(task).unwrap();
    build_child(&host, turn_start)
}

fn build_child(host: &MemoryHost, inherited: Seq) -> MemoryHost {
    let seed = host_state::build_fork_seed(host, inherited).unwrap();
    let child = MemoryHost::from_rows(&[&host.rows[..seed.before.0 as usize], &seed.closers].concat());
    assert!(!actions::needs_reconciliation(&child, child.session().history));
    child
}

#[test]
fn fork_during_action_on_older_turn_inherits_only_request_context() {
    let create_conversation = || {
        let mut host = MemoryHost::new();
        host.add_exchange(1);
        host.ask_question("Q2");
        host.end_turn(&Ending::Fails("Half".into()));
        host.add_exchange(3);
        host
    };
    let child = fork_during_task(create_conversation(), &create_keep_later_task(ActionKind::Regenerate, 2));
    assert_eq!(child.context(), ["Q1", "A1"]);
    assert_eq!(child.session().tree.path(), [Turn(1)]);
    let child = fork_during_task(create_conversation(), &create_keep_later_task(ActionKind::Continue, 2));
    assert_eq!(child.context(), ["Q1", "A1", "Q2", "Half"]);
    assert_eq!(child.session().tree.path(), [Turn(1), Turn(2)]);
}

#[test]
fn fork_in_later_step_inherits_earlier_steps_without_suspended_takes() {
    let mut host = MemoryHost::new();
    (1..=3).for_each(|number| host.add_exchange(number));
    host.run_task(&create_keep_later_task(ActionKind::Regenerate, 2)).unwrap();
    host.use_tool("call", "result");
    host.start_next_step();
    let child = build_child(&host, host.next_seq().previous());
    assert_eq!(child.context(), host.context());
    assert_eq!(child.session().tree.path(), [Turn(1), Turn(4)]);
}
