//! Tests the JSON parser against serde_json, and against JavaScript's behavior where the two differ.

mod sample;

use proptest::prelude::*;
use retake_log::event::Event;
use retake_log::json::{Edits, Json, MAX_DEPTH, MAX_LINE_BYTES, Parser, SyntaxError};
use retake_log::rules::{Kind, Row};
use serde::de::IgnoredAny;
use serde_json::Value;

fn generate_value() -> impl Strategy<Value = Value> {
    let leaf = prop_oneof![
        Just(Value::Null),
        any::<bool>().prop_map(Value::from),
        any::<i32>().prop_map(Value::from),
        any::<i16>().prop_map(|halves| Value::from(f64::from(halves) + 0.5)),
        any::<Vec<char>>().prop_map(|text| Value::from(String::from_iter(text))),
    ];
    leaf.prop_recursive(4, 40, 5, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..5).prop_map(Value::from),
            prop::collection::btree_map("[a-c\"\n]{0,2}", inner, 0..5).prop_map(Value::from_iter),
        ]
    })
}

fn to_serde_value(json: Json<'_>) -> Value {
    match json.text() {
        Some(text) => text.into(),
        None if json.is_array() => json.items().map(to_serde_value).collect(),
        None if json.is_object() => json
            .members()
            .map(|(key, _)| key.text().unwrap())
            .map(|key| (key.to_string(), to_serde_value(json.get(&key))))
            .collect(),
        None if json.is_null() => Value::Null,
        None if json.is_bool() => json.is_true().into(),
        None => json.integer().map_or_else(|| json.number().into(), Value::from),
    }
}

fn parse_and_digest(line: &str) -> u64 {
    Parser::default().parse(line.as_bytes()).unwrap().digest()
}

proptest! {
    #![proptest_config(sample::create_seeded_config())]

    #[test]
    fn value_round_trips_with_any_whitespace(value in generate_value()) {
        let (compact, spaced) = (value.to_string(), format!(" {value:#}\r"));
        prop_assert_eq!(&to_serde_value(Parser::default().parse(spaced.as_bytes()).unwrap()), &value);
        prop_assert_eq!(parse_and_digest(&compact), parse_and_digest(&spaced));
    }

    #[test]
    fn mutated_row_parses_iff_valid_json_and_never_panics(
        line in prop::sample::select(sample::list_lines()),
        edits in prop::collection::vec((any::<prop::sample::Index>(), 0..4usize, "[\\]\\[{}\",:\\\\u0-9e.+ \t\u{1}-]{0,2}"), 1..3),
    ) {
        let mut bytes = line.into_bytes();
        for (index, length, inserted) in edits {
            let index = index.index(bytes.len());
            bytes.splice(index..bytes.len().min(index + length), inserted.bytes());
        }
        let (mut parser, text) = (Parser::default(), String::from_utf8_lossy(&bytes));
        prop_assert_eq!(parser.parse(&bytes).is_ok(), serde_json::from_str::<IgnoredAny>(&text).is_ok());
        if let Ok(json) = parser.parse(&bytes) {
            prop_assert_eq!(Row::read(json).kind, Kind::from_row(json));
            prop_assert_eq!(Event::read(Kind::from_row(json), json).seq.0, json.get("seq").index().unwrap_or(0));
        }
    }
}

#[test]
fn parses_values_like_javascript() {
    let mut parser = Parser::default();
    let line = b"{\"a\":1,\"\\u0061\":2e0,\"zero\":-0,\"big\":9007199254740992,\"cut\":\"x\\ud83d\\ud83d\\ude00\",\"raw\":\"\xff\"}";
    let json = parser.parse(line).unwrap();
    assert_eq!(["a", "zero", "big"].map(|key| json.get(key).count()), [Some(2), None, None]);
    assert_eq!(["cut", "raw"].map(|key| json.get(key).text().unwrap()), ["x\u{fffd}😀", "\u{fffd}"]);
    assert_eq!(["cut", "raw"].map(|key| json.get(key).has_lone_surrogate()), [true, false]);
    assert!(!parser.parse(br#""\ud83d\ude00 \\ud83d""#).unwrap().has_lone_surrogate());
}

#[test]
fn digest_depends_on_value_not_notation() {
    assert_eq!(parse_and_digest(r#"{"a":1,"b":"\u4f60"}"#), parse_and_digest(r#"{"b":"你","a":1.0}"#));
    let values = ["1", "\"1\"", "[1]", "[1,2]", "[2,1]", "[]", "{}", "null", "true", "false", r#"{"1":1}"#];
    assert_eq!(values.map(parse_and_digest).iter().collect::<std::collections::HashSet<_>>().len(), values.len());
}

#[test]
fn rejects_line_over_limit() {
    let parse_nested = |depth| Parser::default().parse(("[".repeat(depth) + &"]".repeat(depth)).as_bytes()).err();
    assert_eq!([parse_nested(MAX_DEPTH), parse_nested(MAX_DEPTH + 1)], [None, Some(SyntaxError::TooDeep)]);
    assert_eq!(Parser::default().parse(&vec![b' '; MAX_LINE_BYTES + 1]).err(), Some(SyntaxError::TooLong));
}

#[test]
fn edit_preserves_all_other_bytes() {
    let mut parser = Parser::default();
    let json = parser.parse(br#"{"x":0, "a": 1.0, "y":[], "b":{"c":"\u0041"}, "z":0}"#).unwrap();
    let mut edits = Edits::new(json);
    edits.retain(json, &["a", "b"]);
    edits.set(json.get("b"), "d", true);
    assert_eq!(edits.apply(), br#"{"a": 1.0, "b":{"c":"\u0041","d":true}}"#);
}
