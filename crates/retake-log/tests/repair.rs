//! Tests which rows a repair changes, which it preserves, and when it fails.

mod sample;

use proptest::prelude::*;
use retake_log::Seq;
use retake_log::json::{Json, Parser};
use retake_log::repair::{Diagnostic, Ignorable, LogText, Options, Plan, PluginRules, Record, Sink, shift_row};
use retake_log::rules::{Code, Header, Kind, Row, Rules, Vocabulary};
use serde_json::{Value, json};

/// Returns the index of the row with `seq` in the sample's lines.
const fn get_line_index(seq: usize) -> usize {
    seq + 1
}

const FIRST_ANSWER: usize = 14;
const FIRST_STEP_END: usize = 15;
const LAST_ANSWER: usize = 80;

struct TestRules;

impl PluginRules for TestRules {
    fn create_set_aside_record(&self, row: &str) -> Record {
        Record { event_type: "plugin:test/set-aside", data: json!({"row": row}).to_string() }
    }

    fn references_turns(&self, _: Kind, row: Json<'_>) -> bool {
        row.get("type").is("plugin:test/turns")
    }

    fn find_seq_references<'a>(&self, _: Kind, row: Json<'a>) -> Vec<Json<'a>> {
        vec![row.get("data").get("retake").get("attemptSeq")]
    }
}

const OPTIONS: Options =
    Options { plugin_rules: &TestRules, vocabulary: &Vocabulary::BuiltIn, ignorable: &Ignorable::Any };

/// Log text that is read in 300-byte chunks, so that lines span chunks.
struct ChunkedText(String);

impl LogText for ChunkedText {
    fn read(&self, sink: Sink<'_>) -> Result<(), Diagnostic> {
        self.0.as_bytes().chunks(300).try_for_each(sink)
    }
}

fn plan_change_codes(lines: &[String], options: Options) -> Result<Vec<Code>, Diagnostic> {
    let plan = Plan::new(sample::join_lines(lines).as_bytes(), options)?;
    Ok(plan.changes.iter().map(|change| change.code).collect())
}

fn repair_lines(lines: &[String]) -> Result<Vec<String>, Diagnostic> {
    let (damaged, mut text) = (ChunkedText(sample::join_lines(lines)), String::new());
    Plan::new(&damaged, OPTIONS)?.write(&damaged, &mut |line| {
        text.extend([str::from_utf8(line).unwrap(), "\n"]);
        Ok(())
    })?;
    let (header, rows) = text.split_once('\n').unwrap();
    let mut rules = Rules::new(&Header::parse(header.as_bytes()).unwrap());
    rows.lines().for_each(|row| rules.accept_line(row).unwrap());
    rules.finish().unwrap();
    let lines: Vec<_> = text.lines().map(String::from).collect();
    assert_eq!(plan_change_codes(&lines, OPTIONS), Ok(Vec::new()), "a second repair changed something");
    Ok(lines)
}

fn build_event(kind: &str, seq: usize, data: Value) -> String {
    json!({"type": kind, "seq": seq, "time": 0, "data": data}).to_string()
}

/// Replaces the row at `seq` with an ignorable record, as if it had never been written.
fn erase_row(lines: &mut [String], seq: usize) {
    lines[get_line_index(seq)] =
        json!({"type": "plugin:none", "seq": seq, "time": 0, "data": {}, "ignorable": true}).to_string();
}

fn parse_rows(lines: &[String]) -> Vec<Value> {
    lines[1..].iter().map(|row| serde_json::from_str(row).unwrap_or_default()).collect()
}

#[test]
fn preserves_valid_rows_byte_for_byte() {
    let mut lines = sample::list_lines();
    lines[get_line_index(FIRST_ANSWER)] =
        lines[get_line_index(FIRST_ANSWER)].replace("\"A1\"", " \"\\u00411\" ").replace(":90", ":9e1");
    lines[get_line_index(64)] = build_event("other/note", 64, json!({}));
    let after = repair_lines(&lines).unwrap();
    let changed: Vec<_> = (0..lines.len()).filter(|&index| lines[index] != after[index]).collect();
    assert_eq!((changed, after.len()), (vec![get_line_index(64)], lines.len()));
}

#[test]
fn inserting_a_row_updates_all_seq_references() {
    let mut lines = sample::list_lines();
    erase_row(&mut lines, FIRST_STEP_END);
    let rows = parse_rows(&repair_lines(&lines).unwrap());
    let find_last_row = |kind: &str| rows.iter().rfind(|row| row["type"] == kind).unwrap();
    let get_type_at = |seq: &Value| rows[seq.as_u64().unwrap() as usize]["type"].as_str().unwrap();
    let kept = rows.iter().find(|row| row["data"]["retake"].is_object()).unwrap();
    assert_eq!(rows.len(), lines.len());
    assert_eq!(get_type_at(&kept["data"]["retake"]["attemptSeq"]), "assistant/attempt");
    assert_eq!(get_type_at(&find_last_row("command/done")["data"]["sourceEventSeq"]), "compaction/summary");
    assert_eq!(
        get_type_at(&find_last_row("session-log-deepseek/delivery-accepted")["data"]["throughSeq"]),
        "step/start"
    );
    assert_eq!(rows[21]["sourceEventSeqs"], json!([8, 14, 19, 20]));
}

#[test]
fn renumbered_sources_keep_their_order() {
    let mut lines = sample::list_lines();
    let mut checkpoint = parse_rows(&lines)[20].clone();
    checkpoint["sourceEventSeqs"] = json!([19, 8, 18, 14]);
    lines[get_line_index(20)] = checkpoint.to_string();
    erase_row(&mut lines, FIRST_STEP_END);
    assert_eq!(parse_rows(&repair_lines(&lines).unwrap())[21]["sourceEventSeqs"], json!([20, 8, 19, 14]));
}

#[test]
fn marks_unknown_type_ignorable_only_if_allowed() {
    let mut lines = sample::list_lines();
    lines.extend([build_event("a/note", 83, json!({})), build_event("b/note", 84, json!({}))]);
    let create_allowlist = |types: &[&str]| {
        let ignorable = Ignorable::Only(types.iter().map(|name| name.to_string()).collect());
        plan_change_codes(&lines, Options { ignorable: &ignorable, ..OPTIONS })
    };
    assert!(create_allowlist(&[]).unwrap_err().message.ends_with(r#""a/note", "b/note""#));
    assert!(create_allowlist(&["a/note"]).unwrap_err().message.ends_with(r#": "b/note""#));
    assert_eq!(create_allowlist(&["a/note", "b/note"]), Ok(vec![Code::UnknownEvent; 2]));
}

#[test]
fn host_vocabulary_determines_known_types() {
    let with_event = |name, host_types: &[&str]| {
        let mut lines = sample::list_lines();
        let known = parse_rows(&lines).into_iter().filter(|row| row["ignorable"].is_null());
        let known = known.filter_map(|row| row["type"].as_str().map(String::from));
        let vocabulary = Vocabulary::Host(known.chain(host_types.iter().map(|name| name.to_string())).collect());
        lines.push(build_event(name, 83, json!({})));
        plan_change_codes(&lines, Options { vocabulary: &vocabulary, ..OPTIONS }).map_err(|error| error.code)
    };
    assert_eq!(with_event("future/thing", &["future/thing"]), Ok(vec![]));
    assert_eq!(with_event("future/thing", &[]), Ok(vec![Code::UnknownEvent]));
    assert_eq!(with_event("team/mode", &["team/mode"]), Ok(vec![]));
    assert_eq!(with_event("team/mode", &[]), Err(Code::NewerFormat));
}

#[test]
fn valid_log_from_newer_host_needs_no_change() {
    let mut lines = sample::list_lines();
    // A fork with no `parentSession` that contains the parent's delivery receipts.
    lines[0] = lines[0].replace("session-sample", "session-fork").replace(r#""isSeeded":false"#, r#""isSeeded":true"#);
    let child = json!({"version": 3, "childId": "c", "childCreatedAt": 0, "mode": "external", "name": "helper"});
    let retry = json!({"id": "r", "role": "user", "content": [], "source": {"kind": "retry"}});
    lines.extend([
        build_event("session/end-seed", 83, json!({"inherited": true})),
        build_event("workspace-root/change", 84, json!({"cwd": "/other"})),
        build_event("action-cards/decision", 85, json!({})),
        build_event("team/mode", 86, json!({})),
        build_event("subagent/catalog", 87, child),
        build_event("environment/change", 88, json!({"id": "default"})),
        json!({"type": "user/message", "seq": 89, "time": 0, "data": retry, "surfaceOp": "append"}).to_string(),
    ]);
    assert!(sample::LOG.contains("delivery-accepted") && !lines[0].contains("parentSession"));
    assert_eq!(plan_change_codes(&lines, OPTIONS), Ok(vec![]));
}

#[test]
fn does_not_renumber_turn_before_record_that_references_turns() {
    let mut lines: Vec<_> = sample::list_lines().iter().map(|line| line.replace("\"turn\":5", "\"turn\":4")).collect();
    assert_eq!(repair_lines(&lines).unwrap(), sample::list_lines());
    lines.push(json!({"type": "plugin:test/turns", "seq": 83, "time": 0, "data": {}, "ignorable": true}).to_string());
    assert_eq!(repair_lines(&lines).unwrap_err().code, Code::TurnOrder);
}

#[test]
fn wraps_message_after_compaction_in_new_turn() {
    let mut lines = sample::list_lines();
    lines[get_line_index(22)] = lines[get_line_index(LAST_ANSWER)].replace("\"seq\":80", "\"seq\":22");
    let rows = parse_rows(&repair_lines(&lines).unwrap());
    let added: Vec<_> = rows[22..27].iter().map(|row| (row["type"].as_str().unwrap(), &row["data"]["turn"])).collect();
    assert_eq!(
        added,
        ["turn/start", "step/start", "assistant/message", "step/end", "turn/end"]
            .map(|kind| (kind, &rows[22]["data"]["turn"]))
    );
    assert_eq!(rows.last().unwrap()["data"]["turn"], 6);
}

#[test]
fn sets_aside_malformed_row_only_if_not_a_message() {
    let repair_truncated_row = |seq| {
        let mut lines = sample::list_lines();
        lines[get_line_index(seq)].truncate(60);
        repair_lines(&lines)
    };
    assert_eq!(
        parse_rows(&repair_truncated_row(13).unwrap())[13]["data"]["row"],
        sample::list_lines()[get_line_index(13)][..60]
    );
    let error = repair_truncated_row(FIRST_ANSWER).unwrap_err();
    assert_eq!((error.code, error.line), (Code::NotJson, Some(get_line_index(FIRST_ANSWER) + 1)));
}

#[test]
fn rejects_repair_that_would_lose_message_or_widen_permission() {
    let get_error_code = |edit: &dyn Fn(&mut Vec<String>)| {
        let mut lines = sample::list_lines();
        edit(&mut lines);
        repair_lines(&lines).unwrap_err().code
    };
    assert_eq!(get_error_code(&|lines| drop(lines.remove(get_line_index(LAST_ANSWER)))), Code::SeqGap);
    assert_eq!(
        get_error_code(&|lines| lines.push(lines[get_line_index(LAST_ANSWER)].replace("A5", "rival"))),
        Code::SeqRepeated
    );
    assert_eq!(
        get_error_code(&|lines| lines[get_line_index(1)] = build_event("sandbox/mode", 1, Value::Null)),
        Code::BadEvent
    );
    let mistyped = sample::list_lines()[get_line_index(LAST_ANSWER)].replace("assistant/message", "command/run");
    assert_eq!(get_error_code(&|lines| lines[get_line_index(LAST_ANSWER)] = mistyped.clone()), Code::BadRow);
    assert_eq!(get_error_code(&|lines| drop(lines.remove(0))), Code::BadHeader);
}

#[test]
fn leaves_last_turn_open() {
    let lines = &sample::list_lines()[..=get_line_index(31)];
    assert_eq!(repair_lines(lines).unwrap(), lines);
}

proptest! {
    #![proptest_config(sample::create_seeded_config())]

    #[test]
    fn repair_of_erased_or_swapped_rows_keeps_all_messages_or_fails(
        erased in prop::collection::vec(0..83usize, 0..3),
        swapped in prop::collection::vec(0..82usize, 0..3),
    ) {
        let mut lines = sample::list_lines();
        erased.into_iter().for_each(|seq| erase_row(&mut lines, seq));
        for seq in swapped {
            lines.swap(get_line_index(seq), get_line_index(seq + 1));
            for (from, to) in [(seq + 1, seq), (seq, seq + 1)] {
                lines[get_line_index(to)] = lines[get_line_index(to)].replacen(&format!("\"seq\":{from},"), &format!("\"seq\":{to},"), 1);
            }
        }
        let list_messages = |lines: &[String]| {
            let rows = lines[1..].iter().zip(parse_rows(lines));
            let messages = rows.filter(|(row, _)| Row::decode(&mut Parser::default(), row.as_bytes()).kind.role().is_some());
            let ids = messages.map(|(_, row)| row["data"].get("message").unwrap_or(&row["data"])["id"].to_string());
            ids.filter(|id| !id.contains("interrupted-tool-result")).collect::<Vec<_>>()
        };
        if let Ok(after) = repair_lines(&lines) {
            prop_assert_eq!(list_messages(&after), list_messages(&lines));
        }
    }
}

#[test]
fn adds_missing_turn_end_reason() {
    for reason in [Value::Null, json!({"kind": "error"})] {
        let mut lines = sample::list_lines();
        let mut end = parse_rows(&lines).into_iter().find(|row| row["type"] == "turn/end").unwrap();
        let seq = end["seq"].as_u64().unwrap() as usize;
        end["data"]["reason"] = reason;
        lines[get_line_index(seq)] = end.to_string();
        assert_eq!(plan_change_codes(&lines, OPTIONS), Ok(vec![Code::MissingReason]));
    }
}

#[test]
fn shift_row_offsets_only_seqs_from_first_on() {
    let build_rows = |seq: u32, end: u32| {
        let range =
            json!({"shadowedRange": {"start": 9, "end": end}, "shadowedSeqs": [9, end], "shadowedTokenCount": 10});
        let operation = json!({"op": "replace", "startSeq": 9, "endSeq": end});
        [
            json!({"type": "compaction/prune", "seq": seq, "data": range}),
            json!({"type": "user/message", "seq": seq, "surfaceOp": operation, "sourceEventSeqs": [9, end]}),
        ]
        .map(|row| row.to_string())
    };
    assert_eq!(build_rows(12, 10).map(|row| shift_row(&row, Seq(10), 5).unwrap()), build_rows(17, 15));
    assert_eq!(shift_row("{", Seq(10), 5), None);
}
