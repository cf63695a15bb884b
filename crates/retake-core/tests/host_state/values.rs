use retake_core::actions::{self, ActionKind, Task};
use retake_core::host_state::{self, GoalStep, PathChange, StateChanges};
use retake_log::Turn;
use serde_json::json;

use crate::memory_host::MemoryHost;
use crate::{build_goal_change, create_keep_later_task};

/// Appends one setting, as the plugin does.
fn append_setting(host: &mut MemoryHost, kind: &str, data: &str) {
    host.push(json!({"type": "plugin:dsh-retake/state", "data": {"v": 1}, "ignorable": true}));
    host.log_event(kind, serde_json::from_str(data).unwrap());
}

/// Runs a no-request task and applies its settings, as the plugin does.
fn run_and_apply_settings(host: &mut MemoryHost, task: &Task) -> StateChanges {
    let change = actions::prepare_task(&host.session(), task, "nonce").unwrap().change;
    let (before, after, removed) = (change.before, change.after, change.removed);
    let project = Some("/project".into());
    let changes = host_state::plan_changes(
        host,
        &PathChange { turn: change.turn, before, after, removed, project, ..PathChange::default() },
    );
    host.run_task(task).unwrap();
    for setting in &changes.settings {
        append_setting(host, setting.kind, &setting.data);
    }
    changes
}

fn get_setting_data(host: &mut MemoryHost, kind: ActionKind, turn: u32) -> String {
    run_and_apply_settings(host, &create_keep_later_task(kind, turn))
        .settings
        .into_iter()
        .map(|setting| setting.data)
        .collect()
}

fn change_directory(host: &mut MemoryHost, cwd: &str) {
    host.ask_with_tool("Q", "working_directory", json!({}), &[("working-directory/change", json!({"cwd": cwd}))]);
}

#[test]
fn directory_follows_last_change_on_path() {
    let mut host = MemoryHost::new();
    change_directory(&mut host, "/one");
    change_directory(&mut host, "/two");
    assert_eq!(get_setting_data(&mut host, ActionKind::Discard, 1), "");
    assert_eq!(get_setting_data(&mut host, ActionKind::Discard, 2), r#"{"cwd":"/project"}"#);
    assert_eq!(get_setting_data(&mut host, ActionKind::Restore, 1), r#"{"cwd":"/one"}"#);
    host.log_event("working-directory/change", json!({"cwd": "/mine"}));
    assert_eq!(get_setting_data(&mut host, ActionKind::Restore, 2), "");
}

#[test]
fn directory_event_of_obsolete_type_is_not_restored() {
    let mut host = MemoryHost::new();
    change_directory(&mut host, "/one");
    host.ask_with_tool("Q", "enter_worktree", json!({}), &[("workspace-root/change", json!({"cwd": "/two"}))]);
    let [setting] = &run_and_apply_settings(&mut host, &create_keep_later_task(ActionKind::Discard, 2)).settings[..]
    else {
        panic!("expected one setting")
    };
    assert_eq!((setting.kind, &*setting.data), ("workspace-root/change", r#"{"cwd":"/project"}"#));
}

#[test]
fn reminded_list_is_last_written_on_path() {
    let build_list = |content| json!({"todos": [{"content": content, "status": "pending"}]});
    let mut host = MemoryHost::new();
    host.ask_with_tool("Q1", "todo_write", json!({}), &[("todo/write", build_list("one"))]);
    host.add_exchange(2);
    host.ask_with_tool("Q3", "todo_write", json!({}), &[("todo/write", build_list("three"))]);
    let mut get_reminded = |kind, turn| {
        let setting = run_and_apply_settings(&mut host, &create_keep_later_task(kind, turn)).reminded_todos?;
        append_setting(&mut host, setting.kind, &setting.data);
        serde_json::from_str(&setting.data).ok()
    };
    assert_eq!(get_reminded(ActionKind::Discard, 2), None);
    assert_eq!(get_reminded(ActionKind::Discard, 3), Some(build_list("one")));
    assert_eq!(get_reminded(ActionKind::Discard, 1), Some(json!({"todos": []})));
    assert_eq!(get_reminded(ActionKind::Restore, 3), Some(build_list("three")));
}

fn create_host_with_reviewed_plan() -> MemoryHost {
    let mut host = MemoryHost::new();
    host.log_event("plan/mode", json!({"active": true}));
    host.ask_with_tool("Q1", "exit_plan_mode", json!({}), &[]);
    host.ask_question("Q2");
    host
}

#[test]
fn approval_logged_in_next_turn_belongs_to_planning_take() {
    let mut host = create_host_with_reviewed_plan();
    host.log_event("plan/mode", json!({"active": false}));
    host.complete_turn("A2");
    assert_eq!(get_setting_data(&mut host, ActionKind::Discard, 2), "");
    assert_eq!(get_setting_data(&mut host, ActionKind::Discard, 1), r#"{"active":true}"#);
}

#[test]
fn plan_off_command_during_turn_is_attributed_to_user() {
    let mut host = create_host_with_reviewed_plan();
    host.log_event(
        "command/run",
        json!({"commandId": "c", "name": "plan", "args": " off", "source": {"kind": "user"}}),
    );
    host.log_event("plan/mode", json!({"active": false}));
    host.complete_turn("A2");
    assert_eq!(get_setting_data(&mut host, ActionKind::Discard, 1), "");
}

/// Returns the goal steps that revert a take which applied `operation` to the user's goal.
fn plan_goal_revert(operation: &str, objective: &str, phase: &str) -> Vec<GoalStep> {
    let mut host = MemoryHost::new();
    host.log_event("goal/change", build_goal_change("create", "g", "Tidy", "active").1);
    host.ask_with_tool("Q1", "update_goal", json!({}), &[build_goal_change(operation, "g", objective, phase)]);
    run_and_apply_settings(&mut host, &create_keep_later_task(ActionKind::Discard, 1)).goal
}

#[test]
fn goal_is_reverted_with_valid_transitions() {
    let (objective, max_goal_rounds) = (|| "Tidy".to_string(), 9);
    let recreate_steps =
        || [GoalStep::Clear, GoalStep::Create { objective: objective(), max_goal_rounds }, GoalStep::Pause];
    let edited = [GoalStep::Edit { objective: objective(), max_goal_rounds }, GoalStep::Pause];
    assert_eq!(plan_goal_revert("edit", "Other", "active"), edited);
    assert_eq!(plan_goal_revert("pause", "Tidy", "paused"), []);
    assert_eq!(plan_goal_revert("block", "Tidy", "blocked"), recreate_steps());
    assert_eq!(plan_goal_revert("complete", "Tidy", "complete"), recreate_steps());
}

#[test]
fn user_edit_preserves_goal_but_user_pause_does_not() {
    for (operation, phase, expected) in [("edit", "active", vec![]), ("pause", "paused", vec![GoalStep::Clear])] {
        let mut host = MemoryHost::new();
        host.ask_with_tool("Q1", "create_goal", json!({}), &[build_goal_change("create", "g", "Tidy", "active")]);
        host.log_event("goal/change", build_goal_change(operation, "g", "Tidy", phase).1);
        assert_eq!(run_and_apply_settings(&mut host, &create_keep_later_task(ActionKind::Discard, 1)).goal, expected);
    }
}

#[test]
fn subagent_belongs_to_take_that_last_sent_task() {
    let list_stopped_work = |turn, arguments| {
        let mut host = MemoryHost::new();
        host.start_subagent("Q1", "child");
        host.ask_with_tool("Q2", "send_message", arguments, &[]);
        run_and_apply_settings(&mut host, &create_keep_later_task(ActionKind::Discard, turn)).work.len()
    };
    for arguments in [json!({"agent_id": "child"}), json!({"agent": "helper"})] {
        assert_eq!([list_stopped_work(1, arguments.clone()), list_stopped_work(2, arguments)], [0, 1]);
    }
}

#[test]
fn drops_only_inbox_messages_of_removed_take() {
    let inbox = json!([
        {"id": "own", "source": {"kind": "subagent-settled", "senderSessionId": "child"}},
        {"id": "other", "source": {"kind": "subagent-settled", "senderSessionId": "another"}},
        {"id": "notice", "source": {"kind": "working-directory"}},
        {"id": "queued", "source": {"kind": "user"}},
    ]);
    let list_obsolete_messages = |is_last_turn_removed| {
        host_state::list_obsolete_messages(&inbox.to_string(), &["child".into()], is_last_turn_removed)
    };
    assert_eq!(list_obsolete_messages(false), ["own"]);
    assert_eq!(list_obsolete_messages(true), ["own", "notice"]);
}

#[test]
fn crash_recovery_of_state_is_idempotent() {
    let mut host = MemoryHost::new();
    change_directory(&mut host, "/project/first");
    host.ask_with_tool("Q2", "create_goal", json!({}), &[build_goal_change("create", "g", "Ship", "active")]);
    assert!(!host_state::may_need_recovery(&host));

    // Simulate a crash after Regenerate applied its settings but before its turn started.
    append_setting(&mut host, "working-directory/change", r#"{"cwd":"/project"}"#);
    assert!(host_state::may_need_recovery(&host));
    let compute_changes = |host: &MemoryHost| host_state::plan_recovery(&host.session(), None).changes;
    let changes = compute_changes(&host);
    assert_eq!(changes.goal, [], "a goal that is as the path has it runs on");
    let [directory] = &changes.settings[..] else { panic!("{changes:?}") };
    assert_eq!(directory.data, r#"{"cwd":"/project/first"}"#);
    append_setting(&mut host, directory.kind, &directory.data);
    assert_eq!(compute_changes(&host).settings, []);
}

#[test]
fn detects_which_turns_created_reminders() {
    let mut host = MemoryHost::new();
    host.ask_with_tool("Q1", "schedule_create", json!({}), &[]);
    host.ask_with_tool("Q2", "schedule_list", json!({}), &[]);
    let has_created = |turns: &[Turn]| host_state::has_created_reminders(&host, turns);
    assert_eq!([has_created(&[Turn(1)]), has_created(&[Turn(2)]), has_created(&[])], [true, false, false]);
}
