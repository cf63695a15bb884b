use retake_files::report::ReportRequest;
use retake_files::selection::{Direction, LoggedCall, LoggedTurn, Operation};
use retake_files::tools::{CallKind, ToolCall};

fn create_bash_call(script: &str) -> ToolCall {
    ToolCall { tool: "bash".into(), argument: script.into() }
}

#[test]
fn a_command_is_read_only_only_if_all_of_it_is_known_to_be() {
    let read_only = [
        "ls",
        "sleep 5",
        "cd src && grep -rn 'a > b' . 2>/dev/null | head",
        "git status; git log -3\n",
        "find . -name \"*.rs\"",
    ];
    let writing = [
        "ls > a",
        "ls >/dev/null.txt",
        "ls 2>&1 >>a",
        "ls; rm a",
        "ls\nrm a",
        "ls & rm a",
        "echo $(rm a)",
        "echo \"`rm a`\"",
        "echo \\'; rm a; echo \\'",
        "echo \"\\\"\"; rm a; echo \"\\\"\"",
        "ls #'\nrm a #'",
        "cat <<E\nls\nE",
        "find . -delete",
        "git stash",
        "git diff --output=a",
        "PATH=. ls",
        "./ls",
        "echo 'open",
    ];
    for (scripts, expected) in [(&read_only[..], true), (&writing, false)] {
        for script in scripts {
            assert_eq!(create_bash_call(script).classify_call() == CallKind::NonWriting, expected, "{script}");
        }
    }
    assert_ne!(ToolCall { tool: "a_plugins_tool".into(), argument: "ls".into() }.classify_call(), CallKind::NonWriting);
}

fn create_turn(turn: u32, script: &str, succeeded: bool) -> LoggedTurn {
    let calls = vec![LoggedCall { name: "1:a".into(), call: create_bash_call(script), succeeded }];
    LoggedTurn {
        turn,
        record: format!("turn {turn}"),
        action_record: Some(format!("action {turn}")),
        has_writing_subagent: false,
        calls,
    }
}

#[test]
fn an_operation_affects_the_turns_that_may_have_written_and_undo_only_what_its_action_wrote() {
    let turns = vec![
        create_turn(1, "make", true),
        create_turn(2, "ls", true),
        create_turn(3, "make", false),
        create_turn(4, "make", true),
    ];
    let mut operation = Operation { removed: vec![1, 2, 3], added: vec![4], undoes: None, turns, has_store: true };
    let select_records = |operation: &Operation| -> Vec<_> {
        operation
            .select_records()
            .into_iter()
            .map(|query| (query.record, query.direction == Direction::Added, query.calls.len()))
            .collect()
    };
    assert_eq!(
        select_records(&operation),
        [("turn 1".into(), false, 1), ("turn 3".into(), false, 0), ("turn 4".into(), true, 1)]
    );
    operation.undoes = Some(3);
    assert_eq!(select_records(&operation), [("turn 3".into(), false, 0), ("action 3".into(), false, 1)]);
}

#[test]
fn a_report_names_only_logged_paths_and_is_bounded() {
    let mut unrestored: Vec<String> = ["src/a.ts", "lib/b.ts", "a.t", "secret"].map(Into::into).into();
    unrestored.extend((0..20_000).map(|index| format!("private-{index}")));
    let report = ReportRequest { unrestored, ..ReportRequest::default() }.write_report("cat src/a.ts/nb.ts secrets");
    assert_eq!(report.summary.unwrap(), "not restored: src/a.ts, b.ts, 20002 more in the workspace");
    assert!(report.note.unwrap().contains(r#"to match: "src/a.ts", "b.ts", 20002 more"#));
}
