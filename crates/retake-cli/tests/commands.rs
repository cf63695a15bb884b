//! End-to-end tests of the built binary.

use std::fs;
use std::io::{Cursor, Read, Write};
use std::path::PathBuf;
use std::process::{Command, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

const LOG: &str = include_str!("../../retake-log/tests/sample/session.jsonl");
const READ_COMMANDS: [&str; 5] = ["list", "lost", "show", "context", "check"];

struct Home(TempDir);

struct Outcome {
    status: i32,
    stdout: String,
    stderr: String,
}

impl Home {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn write_file(&self, name: &str, text: impl AsRef<[u8]>) -> PathBuf {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, text).unwrap();
        path
    }

    /// Writes `log` to the host's path for session `id`, replacing the id in its rows.
    fn add_session(&self, id: &str, log: &str) -> PathBuf {
        self.write_file(&format!("sessions/--project--/{id}/session.v4.jsonl"), log.replace("session-sample", id))
    }

    fn build_command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_dsh-retake"));
        command.args(args).env_clear().env("DSH_HOME", self.0.path()).env("TZ", "UTC").current_dir(self.0.path());
        command
    }

    fn run_cli(&self, args: &[&str]) -> Outcome {
        let output = self.build_command(args).output().unwrap();
        let decode_utf8 = |bytes| String::from_utf8(bytes).unwrap();
        Outcome {
            status: output.status.code().unwrap(),
            stdout: decode_utf8(output.stdout),
            stderr: decode_utf8(output.stderr),
        }
    }

    /// Runs the command with `--json`, and returns the values at `pointers` for each row.
    fn query_json(&self, args: &[&str], pointers: &[&str]) -> Value {
        let stdout = self.run_cli(&[args, &["--json"]].concat()).stdout;
        let rows = stdout.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
        rows.map(|row| pointers.iter().map(|at| row.pointer(at).cloned().unwrap_or_default()).collect::<Value>())
            .collect()
    }
}

fn build_log_with_unknown_event() -> String {
    LOG.replace(",\"ignorable\":true", "")
}

fn build_log_with_missing_id() -> String {
    LOG.replace(",\"id\":\"a5.1\"", "")
}

fn build_log_with_seq_gap() -> String {
    LOG.lines().filter(|line| !line.contains("\"seq\":42,")).flat_map(|line| [line, "\n"]).collect()
}

#[test]
fn list_aligns_chinese_titles() {
    let home = Home::new();
    home.add_session("session-a", LOG);
    home.add_session("session-b", &build_log_with_missing_id().replace("示例 sample", "plain"));
    let expected = "\
SESSION    TITLE        UPDATED           TURNS  LOST  HEALTH
session-a  示例 sample  2026-09-21 14:14      5     1  ok
session-b  plain        2026-09-21 14:14      5     1  repairable
";
    assert_eq!(home.run_cli(&["list"]).stdout, expected);
}

#[test]
fn lost_prints_longest_attempt_and_omits_kept_text() {
    let home = Home::new();
    home.add_session("session-a", LOG);
    let rows = home.query_json(&["lost"], &["/session", "/turn", "/text", "/error"]);
    assert_eq!(rows, json!([["session-a", 3, "the longest 😀 attempt", "overloaded"]]));
}

#[test]
fn show_marks_lost_kept_and_compacted_text() {
    let home = Home::new();
    home.add_session("session-a", LOG);
    let markdown = home.run_cli(&["show"]).stdout;
    for part in [
        "# 示例 sample\n",
        "## Turn 1 (compacted)\n\n**You**\n\nQ1\n\n**Assistant**\n\nA1\n",
        "Calls `run`:\n\n```\n{\"code\":\"read()\"}\n```\n",
        "(lost text, which the model never saw)\n\nthe longest 😀 attempt\n\n> Failed: overloaded\n",
        "(kept text)\n\nkept\n\n> Stopped\n",
    ] {
        assert!(markdown.contains(part), "{part:?} is not in:\n{markdown}");
    }
}

#[test]
fn scan_continues_after_invalid_file() {
    let home = Home::new();
    home.add_session("session-a", "");
    home.add_session("session-b", &build_log_with_seq_gap());
    home.add_session("session-c", &build_log_with_missing_id());
    home.add_session("session-d", LOG);
    let rows = home.query_json(&["check"], &["/loads", "/problems/0/code", "/problems/0/line", "/repairable"]);
    let expected = json!([
        [false, "bad-header", null, false],
        [false, "seq-gap", 44, false],
        [false, "missing-id", 82, true],
        [true, null, null, null]
    ]);
    assert_eq!(rows, expected);
    assert_eq!(home.query_json(&["lost"], &["/session"]), json!([["session-b"], ["session-c"], ["session-d"]]));
    assert_eq!(READ_COMMANDS.map(|command| home.run_cli(&[command]).status), [1; 5]);
    assert_eq!(READ_COMMANDS.map(|command| home.run_cli(&[command, "session-d"]).status), [0; 5]);
    let partly = home.run_cli(&["show", "nothing", "session-d"]);
    assert!(partly.status == 2 && partly.stdout.contains("A5") && partly.stderr.contains("nothing is not a file"));
}

#[test]
fn unrepairable_log_is_unchanged_and_still_shown() {
    let home = Home::new();
    let path = home.add_session("session-sample", &build_log_with_seq_gap());
    let refused = home.run_cli(&["repair", "--write"]);
    assert_eq!((refused.status, fs::read_to_string(path).unwrap()), (1, build_log_with_seq_gap()));
    assert!(refused.stdout.contains("seqs 42 to 42 are missing") && refused.stdout.contains("`dsh-retake show`"));
    assert!(home.run_cli(&["show"]).stdout.contains("A5"));
}

#[test]
fn repair_writes_only_with_flag_and_never_overwrites_or_creates_stray_file() {
    let home = Home::new();
    let path = home.add_session("session-sample", &build_log_with_unknown_event());
    let run_repair =
        |args: &[&str]| home.run_cli(&[&["repair", "--ignore-type", "plugin:other/note"], args].concat()).status;
    let planned = home.query_json(&["repair", "--ignore-type", "plugin:other/note"], &["/code", "/line", "/outcome"]);
    assert_eq!(planned, json!([["unknown-event", 66, "planned"]]));
    assert_eq!(run_repair(&["--out", "copy.jsonl"]), 0);
    assert_eq!(fs::read_to_string(home.0.path().join("copy.jsonl")).unwrap(), LOG);
    let strays = [path.with_extension("jsonl.zstd"), path.with_file_name("../copy.jsonl")];
    for target in strays.into_iter().chain([path.clone(), "copy.jsonl".into()]) {
        assert_eq!(run_repair(&["--out", target.to_str().unwrap()]), 2, "{target:?}");
    }
    assert_eq!(fs::read_to_string(&path).unwrap(), build_log_with_unknown_event());
    assert_eq!(fs::read_dir(path.parent().unwrap()).unwrap().count(), 1);
    assert_eq!([run_repair(&[]), run_repair(&["--write"])], [1, 0]);
    assert_eq!(fs::read_to_string(&path).unwrap(), LOG);
}

#[test]
fn unknown_event_type_requires_ignore_type() {
    let home = Home::new();
    let path = home.add_session("session-sample", &build_log_with_unknown_event());
    for args in [&["check"][..], &["repair", "--write"], &["repair", "--write", "--json", "--ignore-type", "other"]] {
        let Outcome { status, stdout, .. } = home.run_cli(args);
        assert!(status == 1 && stdout.contains("other/note") && stdout.contains("--ignore-type TYPE"), "{stdout}");
    }
    assert_eq!(fs::read_to_string(&path).unwrap(), build_log_with_unknown_event());
    assert_eq!(home.query_json(&["list"], &["/health", "/turns"]), json!([["unknown-event", 5]]));
}

fn build_zip(entries: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in entries {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[test]
fn reads_logs_in_zip() {
    let home = Home::new();
    let child = LOG.replace("session-sample", "session-child");
    let export = build_zip(&[
        ("session.v4.jsonl", LOG),
        ("subagents\\session-child\\session.v4.jsonl", &child),
        ("files/ab/abcd/attached.jsonl", "{}"),
        ("__MACOSX/._session.v4.jsonl", "attributes"),
    ]);
    home.write_file("exports/a.zip", &export);
    home.write_file("exports/b.ZIP", build_zip(&[("session.v4.jsonl", &build_log_with_missing_id())]));
    home.write_file("exports/photos.zip", build_zip(&[("cat.png", "")]));
    home.write_file("download", &export);
    home.write_file("plain.jsonl", LOG);
    assert_eq!(
        home.query_json(&["check", "exports"], &["/session", "/loads"]),
        json!([["session-sample", true], ["session-child", true], ["session-sample", false]])
    );
    assert!(home.run_cli(&["show", "download"]).stdout.starts_with(&home.run_cli(&["show", "plain.jsonl"]).stdout));
    assert!(home.run_cli(&["list", "exports/photos.zip"]).stderr.contains("there are no logs in"));

    assert!(home.run_cli(&["repair", "--write", "exports/b.ZIP"]).stderr.contains("use --out FILE"));
    assert_eq!(home.run_cli(&["repair", "exports/b.ZIP", "--out", "copy.jsonl"]).status, 0);
    assert_eq!(home.run_cli(&["check", "copy.jsonl"]).status, 0);
}

#[test]
fn reports_corrupt_zip_and_continues() {
    let home = Home::new();
    let mut export = build_zip(&[("session.v4.jsonl", LOG)]);
    home.write_file("exports/a-cut.zip", &export[..export.len() / 2]);
    home.write_file("exports/c-sound.zip", &export);
    home.write_file("exports/a-empty.zip", "");
    export[500] ^= 1;
    home.write_file("exports/b-corrupt.zip", &export);
    let rows = home.query_json(&["check", "exports"], &["/loads", "/problems/0/code"]);
    assert_eq!(rows, json!([[null, "unreadable"], [null, "unreadable"], [null, "unreadable"], [true, null]]));
}

#[test]
fn finds_session_by_id_prefix() {
    let home = Home::new();
    home.add_session("session-ab12", LOG);
    home.add_session("session-ab34", LOG);
    assert_eq!(home.query_json(&["check", "ab3"], &["/session"]), json!([["session-ab34"]]));
    assert!(home.run_cli(&["check", "ab"]).stderr.contains("ab is the start of 2 session ids"));
}

#[test]
fn reads_export_directory_named_sessions() {
    let home = Home::new();
    home.write_file("exports/sessions/a.jsonl", LOG);
    home.write_file("exports/sessions/older/b.jsonl", LOG);
    assert_eq!(home.query_json(&["check", "exports"], &["/loads"]), json!([[true], [true]]));
}

#[test]
fn reserialized_log_shows_same_output() {
    let home = Home::new();
    home.write_file("clean.jsonl", LOG);
    let floats =
        (0..10).fold(LOG.to_owned(), |log, digit| log.replace(&format!("{digit},\""), &format!("{digit}.0,\"")));
    for text in [floats, format!("\u{feff}{LOG}"), LOG.replace('\n', "\r\n\r\n"), LOG.trim_end().into()] {
        home.write_file("saved.jsonl", &text);
        assert_eq!(home.run_cli(&["show", "saved.jsonl"]).stdout, home.run_cli(&["show", "clean.jsonl"]).stdout);
    }
}

#[test]
fn windows_log_loads_on_any_platform() {
    let home = Home::new();
    let log = LOG.replace("\"/project", r#""C:\\Users\\李"#).replace('\n', "\r\n");
    home.write_file("sessions/--c-Users-~674E--/session-sample/session.v4.jsonl", &log);
    assert_eq!(home.query_json(&["list"], &["/cwd", "/health"]), json!([["C:\\Users\\李", "ok"]]));
}

#[test]
fn reports_other_format_version_with_advice() {
    let home = Home::new();
    home.write_file("session.jsonl", LOG);
    assert_eq!(home.run_cli(&["check", "session.jsonl"]).status, 0, "outside a home, the header tells the format");
    for (version, advice) in [(3, "type /export"), (5, "update this program")] {
        home.write_file("other.jsonl", LOG.replacen("\"version\":4", &format!("\"version\":{version}"), 1));
        for command in READ_COMMANDS.into_iter().chain(["repair"]) {
            let Outcome { status, stdout, stderr } = home.run_cli(&[command, "other.jsonl"]);
            assert!(status == 1 && (stdout + &stderr).contains(advice), "{command} on format {version}");
        }
    }
    home.add_session("session-a", LOG);
    home.write_file("sessions/--project--/session-a/session.v3.jsonl", "superseded");
    assert_eq!(home.query_json(&["check"], &["/loads"]), json!([[true]]));
}

#[test]
fn lost_counts_only_the_logs_that_it_read() {
    let home = Home::new();
    for id in ["a", "b"] {
        home.write_file(
            &format!("sessions/--project--/{id}/session.jsonl"),
            LOG.replacen("\"version\":4", "\"version\":0", 1),
        );
    }
    let Outcome { status, stdout, stderr } = home.run_cli(&["lost"]);
    assert_eq!((status, stdout.as_str()), (1, "No log was read: 2 files could not be searched.\n"));
    assert!(stderr.contains("type /export"));
    home.add_session("session-c", LOG);
    assert!(home.run_cli(&["lost"]).stdout.ends_with("1 lost answer in 1 log. 2 other files could not be searched.\n"));
}

#[test]
#[cfg(target_os = "linux")]
fn rejects_decompression_bomb_in_bounded_memory_and_continues() {
    let home = Home::new();
    let compress_frame = |text: &[u8]| zstd::encode_all(text, 1).unwrap();
    let header = compress_frame(LOG.split_inclusive('\n').next().unwrap().as_bytes());
    let build_bomb = |start: &[u8], filler: &[u8], megabytes, end: &[u8]| {
        [
            header.clone(),
            compress_frame(start),
            compress_frame(&filler.repeat((1 << 20) / filler.len())).repeat(megabytes),
            compress_frame(end),
        ]
        .concat()
    };
    home.write_file("logs/a-blank-lines.jsonl.zstd", build_bomb(b"\n", b"\n", 900, b"\n"));
    home.write_file("logs/b-zeros.jsonl.zstd", build_bomb(b"[", b"0,", 60, b"0]\n"));
    home.write_file("logs/c-sound.jsonl", LOG);
    for command in READ_COMMANDS.into_iter().chain(["repair"]) {
        let capped = [
            "-c",
            r#"ulimit -v 500000; MALLOC_ARENA_MAX=1 exec "$@""#,
            "sh",
            env!("CARGO_BIN_EXE_dsh-retake"),
            command,
            "logs",
        ];
        let output = Command::new("sh").args(capped).current_dir(home.0.path()).output().unwrap();
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert_eq!(output.status.code(), Some(2), "{command}: {text}");
        assert!(text.contains("4 million values"), "{command}: {text}");
        let expected_text = if command == "check" {
            "1 fine"
        } else if command == "repair" {
            "outnumber"
        } else {
            "sample"
        };
        assert!(text.contains(expected_text), "{command}: {text}");
    }
}

#[test]
fn escapes_control_characters_from_log() {
    let home = Home::new();
    let control_sequences = "\\u001b]0;x\\u0007\u{9b}2J\u{202e}\\r";
    let log = ["sample\",\"messageSeqs", "A5", "overloaded", "attempt\"]", "other/note"]
        .iter()
        .fold(LOG.to_owned(), |log, word| log.replace(word, &format!("{control_sequences}{word}")));
    home.add_session("session-a", &log);
    home.add_session("session-b", &log.replace(",\"ignorable\":true", ""));
    for command in READ_COMMANDS.into_iter().chain(["repair"]) {
        for args in [&[command][..], &[command, "--json"]] {
            let output = home.build_command(args).env("CLICOLOR_FORCE", "1").output().unwrap();
            let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
            assert!(text.contains("2J"), "{args:?} dropped the text");
            assert!(!text.contains(['\u{7}', '\u{9b}', '\u{202e}', '\r']) && !text.contains("\u{1b}]"), "{args:?}");
            assert!(args.len() == 2 || text.contains("\u{1b}["), "{args:?} has no colour");
        }
    }
    assert_eq!(
        home.query_json(&["list", "session-a"], &["/title"]),
        json!([["示例 \u{1b}]0;x\u{7}\u{9b}2J\u{202e}\rsample"]])
    );
}

#[test]
fn broken_pipe_is_not_an_error() {
    let home = Home::new();
    home.add_session("session-a", &LOG.replace("A5", &"long ".repeat(100_000)));
    let mut child = home.build_command(&["show"]).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn empty_home_gives_advice_and_completions_still_work() {
    let home = Home::new();
    let outcome = home.run_cli(&["list"]);
    assert!(outcome.status == 2 && outcome.stderr.contains("set DSH_HOME"));
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(home.run_cli(&["completions", shell]).stdout.contains("repair"), "{shell}");
    }
}

#[test]
fn manual_documents_every_problem_code() {
    let manual = include_str!("../../../docs/cli.md");
    for code in retake_log::rules::Code::ALL {
        assert!(manual.contains(&format!("`{code}`")), "{code}");
    }
}

#[test]
fn an_unknown_origin_is_reported_as_possibly_newer_and_the_log_is_still_read() {
    let with_origin = |origin: &str| LOG.replacen('{', &format!(r#"{{"origin":"{origin}","#), 1);
    let home = Home::new();
    for origin in ["side", "rewind"] {
        home.add_session(origin, &with_origin(origin));
    }
    assert_eq!(home.query_json(&["list"], &["/health"]), json!([["ok"], ["ok"]]));

    let path = home.add_session("future", &with_origin("future"));
    let before = fs::read(&path).unwrap();
    assert_eq!(home.query_json(&["list", "future"], &["/health", "/turns"]), json!([["newer-format", 5]]));
    assert!(home.run_cli(&["check", "future"]).stdout.contains("possibly from a newer DSH"));
    assert_eq!(home.run_cli(&["context", "future"]).stdout, home.run_cli(&["context", "side"]).stdout);
    assert_eq!(home.run_cli(&["repair", "future", "--write"]).status, 1);
    assert_eq!(fs::read(&path).unwrap(), before);
}

#[test]
fn an_unknown_message_type_is_not_reported_as_damage() {
    let home = Home::new();
    let row = json!({"type": "future/message", "seq": 83, "time": 0, "data": {}, "surfaceOp": "append"});
    home.add_session("session-sample", &format!("{LOG}{row}\n"));
    assert_eq!(home.query_json(&["list"], &["/health", "/turns"]), json!([["unknown-event", 5]]));
    assert!(home.run_cli(&["check"]).stdout.contains("possibly from a newer DSH"));
}

#[test]
fn every_command_reports_a_sqlite_store() {
    let home = Home::new();
    let database = home.write_file("sessions/.segments/sessions.sqlite", "SQLite format 3\0");
    for command in READ_COMMANDS.into_iter().chain(["repair"]) {
        for args in [&[command][..], &[command, "a78c"], &[command, "."], &[command, database.to_str().unwrap()]] {
            let Outcome { status, stdout, stderr } = home.run_cli(args);
            assert!(status == 1 && (stdout + &stderr).contains("in this SQLite database"), "{args:?}");
        }
    }
}

#[test]
fn a_session_directory_that_the_host_is_deleting_is_skipped() {
    let home = Home::new();
    home.add_session("session-sample", LOG);
    home.write_file("sessions/--project--/session-sample~deleting-1/session.v4.jsonl", LOG);
    assert_eq!(home.query_json(&["check"], &["/loads"]), json!([[true]]));
}
