//! The formats of a record's entries. Stores that hold these exist, so no line here may change.

use retake_files::record::Entry;

const FORMAT_1: &[&str] = &[
    r#"{"kind":"began","call":"1:call_0","command":{"tool":"bash","summary":"make"}}"#,
    r#"{"kind":"ended","call":"1:call_0"}"#,
    r#"{"kind":"change","path":"/w/a","before":{"kind":"absent"},"after":{"kind":"file","hash":"ab","mode":420},"by":"file-tool"}"#,
    r#"{"kind":"change","path":"C:/w/a","before":{"kind":"link","target":"b"},"after":{"kind":"folder","mode":493},"by":"action"}"#,
    r#"{"kind":"change","path":"/w/a","before":{"kind":"unknown"},"after":{"kind":"absent"},"by":"command","doubt":"overlap"}"#,
    r#"{"kind":"change","path":"/w/a","before":{"kind":"unknown"},"after":{"kind":"absent"},"by":"command","doubt":"timing"}"#,
    r#"{"kind":"change","path":"/w/a","before":{"kind":"unknown"},"after":{"kind":"absent"},"by":"command","doubt":"moved-in"}"#,
    r#"{"kind":"head-moved","repository":"/w"}"#,
    r#"{"kind":"gap","reason":"too-large"}"#,
    r#"{"kind":"gap","reason":"too-slow"}"#,
    r#"{"kind":"gap","reason":"failed"}"#,
    r#"{"kind":"gap","reason":"interrupted"}"#,
    r#"{"kind":"gap","reason":"missing"}"#,
    r#"{"kind":"gap","reason":"background"}"#,
];

const FORMAT_2: &[&str] = &[
    r#"{"kind":"suspended","call":"1:call_0"}"#,
    r#"{"kind":"change","path":"/w/a","before":{"kind":"opaque","id":"1:2","directory":true},"after":{"kind":"absent"},"by":"command","beforeMetadata":{"modifiedAt":1.5,"uid":1,"gid":2},"afterMetadata":{"modifiedAt":2.5,"uid":1,"gid":2},"isIgnored":true,"isBuildOutput":true}"#,
    r#"{"kind":"git","repository":"/w","before":null,"after":{"branch":"refs/heads/main","commit":"ab","operation":"merge","stash":"1 cd"},"added":[{"id":"ab","subject":"Fix"}],"removed":[]}"#,
    r#"{"kind":"index","repository":"/w","path":"/w/a","before":[],"after":["100644 ab 0"]}"#,
];

const FORMAT_3: &[&str] = &[
    r#"{"kind":"unscanned","span":{"began":1.5,"ended":2.5},"paths":[{"path":"/w/a","isDisposable":true,"isListingRecorded":false,"result":"deferred"},{"path":"/w/b","isDisposable":false,"isListingRecorded":true,"result":"inconclusive"},{"path":"/w/c","isDisposable":false,"isListingRecorded":true,"result":"changed"},{"path":"/w/d","isDisposable":false,"isListingRecorded":true,"result":"overwritten"}]}"#,
    r#"{"kind":"unscanned","span":{"began":1.5,"ended":2.5},"paths":[],"workspaces":["/w/a/b"]}"#,
];

#[test]
fn every_stored_entry_round_trips() {
    for json in FORMAT_1.iter().chain(FORMAT_2).chain(FORMAT_3) {
        let entry: Entry = serde_json::from_str(json).unwrap();
        assert_eq!(serde_json::to_string(&entry).unwrap(), *json);
    }
}
