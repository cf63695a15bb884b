//! Tests the rules added after DSH 0.2.1, which cannot be compared with the host version that CI installs.

use retake_log::rules::{Code, Position, Rules};
use retake_log::{Step, Turn};
use serde_json::{Value, json};

/// Checks `rows` in order, inside an open step.
fn check_rows(rows: impl IntoIterator<Item = Value>) -> Result<(), Code> {
    let mut rules = Rules::resume(Position { turn: Some(Turn(1)), step: Some(Step(1)), ..Position::default() });
    for mut row in rows {
        (row["seq"], row["time"]) = (json!(rules.next_seq()), json!(0));
        rules.accept_line(&row.to_string()).map_err(|problem| problem.code)?;
    }
    rules.finish().map_err(|problem| problem.code)
}

#[test]
fn system_prompt_sections_must_attribute_distinct_blocks() {
    let check_source = |mut source: Value| {
        source["kind"] = json!("system-prompt");
        let content = json!([{"type": "text", "text": "a"}, {"type": "text", "text": "b"}]);
        let message = json!({"id": "m", "role": "system", "content": content, "source": source});
        let data = json!({"turn": 1, "step": 1, "message": message});
        check_rows([json!({"type": "system/message", "data": data, "surfaceOp": "append"})])
    };
    let create_active_section =
        |name: &str, index: u32| json!({"name": name, "state": "active", "order": 0.5, "contentIndex": index});
    let retired = json!({"name": "old", "state": "retired", "noticeIndex": [1]});
    assert_eq!(check_source(json!({"reset": true, "sections": [create_active_section("a", 0), retired]})), Ok(()));
    for source in [
        json!({"reset": true}),
        json!({"complete": false}),
        json!({"sections": [create_active_section("a", 0), create_active_section("a", 1)]}),
        json!({"sections": [create_active_section("a", 1), retired]}),
        json!({"sections": [create_active_section("a", 2)]}),
        json!({"sections": [{"name": "a", "state": "retired", "contentIndex": 0}]}),
    ] {
        assert_eq!(check_source(source.clone()), Err(Code::BadMessage), "{source}");
    }
}

#[test]
fn subagent_names_must_be_well_formed_and_unique() {
    let check_names = |names: &[&str]| {
        check_rows(names.iter().enumerate().map(|(index, name)| {
            let id = index.to_string();
            let data = json!({"version": 3, "childId": id, "childCreatedAt": 0, "mode": "external", "name": name});
            json!({"type": "subagent/catalog", "data": data})
        }))
    };
    assert_eq!(check_names(&["scout", "scout-2"]), Ok(()));
    for names in [&["scout", "scout"][..], &["lead"], &["Scout"], &[""]] {
        assert_eq!(check_names(names), Err(Code::BadEvent), "{names:?}");
    }
}

#[test]
fn the_last_workspace_root_must_be_an_absolute_path() {
    let check_root = |cwd: &str| check_rows([json!({"type": "workspace-root/change", "data": {"cwd": cwd}})]);
    assert_eq!([check_root("/project"), check_root("project")], [Ok(()), Err(Code::BadEvent)]);
}
