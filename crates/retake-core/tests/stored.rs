//! Rows that each format wrote into users' logs. They must never change, since every release has to read them.

use retake_core::history::{Fold, History, OperationLog};
use retake_core::marked_event::MarkedEvent;
use retake_core::view::View;
use retake_log::Turn;
use serde_json::{Value, json};

const FORMAT_1: &str = r#"
turn/start {"turn":1}
user/message {"id":"q","content":[{"type":"text","text":"Q"}],"source":{"kind":"user"}}
assistant/message {"step":1,"message":{"id":"k","content":[{"type":"text","text":"half"}],"source":{"kind":"model"}},"interrupted":true,"retake":{"attemptSeq":1,"v":1}}
turn/end {"reason":{"kind":"error"}}
turn/start {"turn":2}
plugin:dsh-retake/leave {"v":1,"takes":[]}
user/message {"id":"c","content":[{"type":"text","text":"Continue"}],"source":{"kind":"retake"}}
plugin:dsh-retake/done {"v":1,"role":"continue","of":{"thread":1,"take":1,"model":"m"}}
turn/end {"reason":{"kind":"completed"}}
turn/start {"turn":3}
plugin:dsh-retake/leave {"v":1,"takes":[{"of":{"thread":1,"take":1,"model":"m"},"state":"replaced"}]}
user/message {"id":"r","content":[{"type":"text","text":"Q"}],"source":{"kind":"user","retake":{"v":1}}}
plugin:dsh-retake/done {"v":1,"role":"ask","of":{"thread":1,"take":3,"model":null}}
turn/end {"reason":{"kind":"interrupted"}}
plugin:dsh-retake/lost {"v":1,"turn":3,"route":{"provider":"p","model":"m"},"texts":["seen"]}
turn/start {"turn":4}
plugin:dsh-retake/leave {"v":1,"takes":[{"of":{"thread":1,"take":3,"model":null},"state":"rewound"}]}
plugin:dsh-retake/done {"v":1,"role":"copy","of":{"thread":1,"take":1,"model":"m"}}
turn/end {"reason":{"kind":"completed"}}
turn/start {"turn":5}
plugin:dsh-retake/leave {"v":1,"takes":[{"of":{"thread":1,"take":1,"model":"m"},"state":"discarded"}]}
plugin:dsh-retake/done {"v":1,"role":"silent","of":null}
turn/end {"reason":{"kind":"completed"}}
"#;

const FORMAT_2: &str = r#"
turn/start {"turn":1}
user/message {"id":"q","content":[{"type":"text","text":"Q"}],"source":{"kind":"user"}}
assistant/attempt {"step":1,"stream":[{"type":"text-chunks","index":0,"texts":["lost"]}]}
turn/end {"reason":{"kind":"error"}}
turn/start {"turn":2}
user/message {"id":"r","content":[{"type":"text","text":"Q2"}],"source":{"kind":"user"}}
turn/end {"reason":{"kind":"completed"}}
turn/start {"turn":3}
plugin:dsh-retake/begin {"v":2}
assistant/message {"step":1,"message":{"id":"k","content":[{"type":"text","text":"lost"}],"source":{"kind":"model","retakeCopy":{"v":2,"turn":1,"id":"k","kind":"model"}}},"interrupted":true,"retake":{"v":1}}
user/message {"id":"r2","content":[{"type":"text","text":"Q2"}],"source":{"kind":"user","retakeCopy":{"v":2,"turn":2,"id":"r","kind":"user","variant":"+"}}}
plugin:dsh-retake/path {"v":2,"role":"keep","leaving":[{"turn":1,"state":"replaced","model":"m"}],"entering":[3],"of":1,"keeps":true}
turn/end {"reason":{"kind":"completed"}}
turn/start {"turn":4}
plugin:dsh-retake/begin {"v":2}
plugin:dsh-retake/path {"v":2,"role":"continue","leaving":[{"turn":3,"state":"replaced"}],"entering":[4],"parked":[2],"of":3}
assistant/message {"step":1,"message":{"id":"h","content":[{"type":"text","text":"more"}],"source":{"kind":"model"}},"interrupted":true,"retake":{"v":1}}
turn/end {"reason":{"kind":"error"}}
turn/start {"turn":5}
plugin:dsh-retake/begin {"v":2}
plugin:dsh-retake/path {"v":2,"role":"mend"}
plugin:dsh-retake/withdrawn {"v":2,"turn":4}
turn/end {"reason":{"kind":"completed"}}
turn/start {"turn":6}
plugin:dsh-retake/begin {"v":2}
plugin:dsh-retake/path {"v":2,"role":"revise","leaving":[{"turn":4,"state":"replaced"}],"entering":[6],"of":4,"text":"edited"}
turn/end {"reason":{"kind":"completed"}}
turn/start {"turn":7}
plugin:dsh-retake/begin {"v":2}
user/message {"id":"t","content":[{"type":"text","text":"shorter"}],"source":{"kind":"retake","hint":true}}
plugin:dsh-retake/path {"v":2,"role":"ask","leaving":[{"turn":6,"state":"replaced"}],"entering":[7],"of":6,"text":"shorter"}
turn/end {"reason":{"kind":"aborted"}}
turn/start {"turn":8}
plugin:dsh-retake/begin {"v":2}
plugin:dsh-retake/path {"v":2,"role":"resume","leaving":[{"turn":7,"state":"replaced"}],"entering":[8],"of":7}
turn/end {"reason":{"kind":"completed"}}
turn/start {"turn":9}
plugin:dsh-retake/begin {"v":2}
plugin:dsh-retake/path {"v":2,"role":"move","leaving":[{"turn":2,"state":"discarded"}],"of":2}
turn/end {"reason":{"kind":"completed"}}
"#;

const FORMAT_4: &str = r#"
turn/start {"turn":1}
user/message {"id":"q","content":[{"type":"text","text":"Q"}],"source":{"kind":"user"}}
turn/end {"reason":{"kind":"completed"}}
turn/start {"turn":2}
plugin:dsh-retake/path {"v":2,"role":"resume","leaving":[{"turn":1,"state":"replaced"}],"entering":[2],"of":1,"shared":{"v":4,"lastStep":3},"operation":{"v":4,"kind":"regenerate","turn":1}}
turn/end {"reason":{"kind":"completed"}}
turn/start {"turn":3}
plugin:dsh-retake/path {"v":2,"role":"keep","leaving":[{"turn":2,"state":"replaced"}],"entering":[3],"of":2,"operation":{"v":4,"kind":"automatic"}}
turn/end {"reason":{"kind":"completed"}}
turn/start {"turn":4}
plugin:dsh-retake/path {"v":2,"role":"move","leaving":[{"turn":3,"state":"replaced"}],"entering":[1],"operation":{"v":4,"kind":"undo","id":2}}
turn/end {"reason":{"kind":"completed"}}
turn/start {"turn":5}
plugin:dsh-retake/path {"v":2,"role":"move","leaving":[{"turn":1,"state":"rewound"}],"operation":{"v":4,"kind":"undo","id":1}}
turn/end {"reason":{"kind":"completed"}}
turn/start {"turn":6}
plugin:dsh-retake/path {"v":2,"role":"move","entering":[1],"operation":{"v":4,"kind":"redo","id":1}}
turn/end {"reason":{"kind":"completed"}}
"#;

fn fold_history(rows: &str) -> History {
    let mut fold = Fold::default();
    for (seq, (kind, data)) in rows.lines().filter_map(|row| row.split_once(' ')).enumerate() {
        let line = format!(r#"{{"type":"{kind}","seq":{seq},"data":{data}}}"#);
        MarkedEvent::read_lines(&line).for_each(|event| fold.push(&event));
    }
    assert!(fold.history.pending.is_empty());
    fold.history
}

fn fold_view(rows: &str) -> Value {
    json!(View::from_history(&fold_history(rows)))
}

/// The values of `fields` for each take of the first question.
fn select_take_fields(view: &Value, fields: &[&str]) -> Value {
    let pick_fields = |take: &Value| fields.iter().map(|field| take[field].clone()).collect::<Value>();
    view["threads"]["1"]["takes"].as_array().unwrap().iter().map(pick_fields).collect()
}

fn list_text_states(view: &Value, turns: [&str; 2]) -> Value {
    json!(turns.map(|turn| &view["turns"][turn]["broken"]["text"]))
}

#[test]
fn format_1_records_are_read_as_takes() {
    let view = fold_view(FORMAT_1);
    let expected = json!([[1, [1, 2], "m", "discarded"], [3, [3], null, "rewound"]]);
    assert_eq!(select_take_fields(&view, &["id", "turns", "model", "state"]), expected);
    assert_eq!(list_text_states(&view, ["1", "3"]), json!(["kept", "lost"]));
}

#[test]
fn the_record_of_format_3_marks_text_as_rejected() {
    let log = FORMAT_2.replace(r#"withdrawn {"v":2,"#, r#"rejected {"v":3,"#);
    assert_eq!(list_text_states(&fold_view(&log), ["1", "4"]), json!(["kept-later", "rejected"]));
}

#[test]
fn format_2_records_are_read_as_takes() {
    let view = fold_view(FORMAT_2);
    assert_eq!(
        select_take_fields(&view, &["id", "turns", "model", "state", "edited", "hint"]),
        json!([
            [1, [1, 4], "m", "replaced", false, null],
            [6, [1, 4], "m", "replaced", true, null],
            [7, [7, 8], null, "active", false, "shorter"],
        ])
    );
    assert_eq!(list_text_states(&view, ["1", "4"]), json!(["kept-later", "withdrawn"]));
    assert_eq!(json!([&view["screen"][1]["take"], &view["screen"][1]["state"]]), json!([2, "discarded"]));
}

#[test]
fn format_4_fields_are_read_as_operations_and_shared_steps() {
    let history = fold_history(FORMAT_4);
    let log = OperationLog::new(&history, Turn(6));
    assert_eq!(
        json!([log.get_undoable(), log.get_redoable().map(|undone| undone.operation)]),
        json!([{"id": 1, "kind": "question", "turn": 1}, {"id": 2, "kind": "regenerate", "turn": 1}])
    );
    assert_eq!(
        json!(history.list_step_ranges(Turn(2))),
        json!([{"turn": 1, "first": 0, "last": 3}, {"turn": 2, "first": 0, "last": null}])
    );
}
