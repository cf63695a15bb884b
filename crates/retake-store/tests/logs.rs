//! Tests frame parsing, reading, limits and replacement on real files.

#[path = "../../retake-log/tests/sample/mod.rs"]
mod sample;

use std::fs;
use std::io::Write;

use proptest::prelude::*;
use proptest::sample::Index;
use retake_core::transcript::Depth;
use retake_log::json::MAX_LINE_BYTES;
use retake_log::repair::{Diagnostic, Ignorable};
use retake_log::rules::Code;
use retake_store::frame::{Extent, measure_frame};
use retake_store::repair::Repair;
use retake_store::replace::{RepairOutcome, repair_in_place};
use retake_store::{Encoding, Error, LogFile, MAX_LOG_BYTES, Session, Verdict, read};
use serde_json::json;
use tempfile::TempDir;

const NAME: &str = "session.v4.jsonl.zstd";

fn compress_frame(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = zstd::Encoder::new(Vec::new(), 1).unwrap();
    encoder.include_checksum(true).unwrap();
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// Compresses `text` as a header frame followed by frames of `size` bytes, ignoring line boundaries.
fn compress_log(text: &str, size: usize) -> Vec<u8> {
    let (header, rows) = text.as_bytes().split_at(text.find('\n').unwrap() + 1);
    [header].into_iter().chain(rows.chunks(size)).flat_map(compress_frame).collect()
}

fn write_log_file(name: &str, bytes: &[u8]) -> (TempDir, LogFile) {
    let directory = TempDir::new().unwrap();
    let log = LogFile::new(&directory.path().join(name));
    fs::write(&log.path, bytes).unwrap();
    (directory, log)
}

fn repair_to_text(log: &LogFile) -> Result<Vec<u8>, Diagnostic> {
    let mut text = Vec::new();
    Repair::plan(log, &Ignorable::default())?.write(Encoding::Plain, &mut text).unwrap();
    Ok(text)
}

fn replace(log: &LogFile) -> Result<RepairOutcome, Error> {
    repair_in_place(log, &Ignorable::default())
}

fn summarize_verdict(verdict: &Verdict) -> (Option<bool>, Vec<Code>) {
    (verdict.loads, verdict.findings.iter().map(|finding| finding.code).collect())
}

fn check_bytes(name: &str, bytes: &[u8]) -> (Option<bool>, Vec<Code>) {
    summarize_verdict(&read::check_log(&write_log_file(name, bytes).1))
}

/// Returns the sample plus incompressible records, large enough to be read on several threads.
fn build_long_log() -> String {
    let mut state = 1u64;
    let mut generate_noise = || {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        format!("{:x}", state >> 32)
    };
    let rows = (83..1500).map(|seq| {
        let data: String = (0..if seq == 700 { 90_000 } else { 150 }).map(|_| generate_noise()).collect();
        format!("{{\"type\":\"plugin:noise\",\"seq\":{seq},\"time\":0,\"data\":\"{data}\",\"ignorable\":true}}\n")
    });
    rows.fold(sample::LOG.into(), |log: String, row| log + &row)
}

proptest! {
    #![proptest_config(sample::create_seeded_config())]

    #[test]
    fn frame_length_is_exact_and_any_prefix_is_torn(
        seed in any::<Vec<u8>>(), repeats in 0..4000usize, sized: bool, after in any::<Vec<u8>>(), cut: Index,
    ) {
        let text = seed.repeat(repeats);
        let frame = if sized { zstd::bulk::compress(&text, 1).unwrap() } else { compress_frame(&text) };
        prop_assert_eq!(measure_frame(&[&frame[..], &after].concat()), Extent::Whole(frame.len()));
        prop_assert_eq!(measure_frame(&frame[..cut.index(frame.len())]), Extent::Torn);
    }

    #[test]
    fn frame_boundaries_do_not_affect_context(size in 200..20_000usize) {
        let read_context = |name, bytes: &[u8]| read::read_context(&write_log_file(name, bytes).1).1.unwrap();
        prop_assert_eq!(read_context(NAME, &compress_log(sample::LOG, size)), read_context("log.jsonl", sample::LOG.as_bytes()));
    }

    #[test]
    fn mutated_bytes_give_verdict_and_repair_yields_prefix(
        edits in prop::collection::vec((any::<Index>(), 0..600usize, any::<Vec<u8>>()), 1..3),
    ) {
        let mut bytes = compress_log(sample::LOG, 1500);
        for (index, length, inserted) in edits {
            let index = index.index(bytes.len());
            bytes.splice(index..bytes.len().min(index + length % 300 * (length / 300)), inserted);
        }
        let (_directory, log) = write_log_file(NAME, &bytes);
        prop_assert!(Session::read(&log, Depth::Messages).verdict.loads.is_some());
        if let Ok(text) = repair_to_text(&log) {
            prop_assert!(sample::LOG.as_bytes().starts_with(&text));
        }
    }
}

#[test]
fn long_log_is_validated_in_order_in_any_encoding() {
    let valid = build_long_log();
    let damaged = valid.replace("\"seq\":900,", "\"seq\":901,").replace("\"seq\":1400,", "\"seq\":0,");
    let damaged = damaged + "{\"type\":\"turn/end\"}\n";
    for store in [
        |text: &str| (NAME, compress_log(text, 3000)),
        |text: &str| (NAME, compress_log(text, usize::MAX)),
        |text: &str| ("log.jsonl", text.into()),
    ] {
        let (name, bytes) = store(&valid);
        assert_eq!(check_bytes(name, &bytes), (Some(true), vec![]));
        let (name, bytes) = store(&damaged);
        let findings = read::check_log(&write_log_file(name, &bytes).1).findings;
        assert_eq!((findings[0].code, findings[0].line), (Code::SeqGap, Some(902)));
    }
}

#[test]
fn salvages_log_larger_than_cache() {
    let create_row =
        |seq| json!({"type": "plugin:bulk", "seq": seq, "time": 0, "data": "x".repeat(99_999), "ignorable": true});
    let format_rows = |seqs: std::ops::Range<u32>| seqs.map(|seq| format!("{}\n", create_row(seq))).collect::<String>();
    let start = sample::LOG.to_owned() + &format_rows(83..183);
    let (torn, mut without_magic) =
        (compress_frame(format_rows(183..187).as_bytes()), compress_frame(format_rows(187..188).as_bytes()));
    without_magic[..4].fill(0xff);
    let damaged = [
        &compress_log(&start, 50_000)[..],
        &torn[..torn.len() - 8],
        &compress_frame(format_rows(185..187).as_bytes()),
        &without_magic,
        &compress_frame(format_rows(188..189).as_bytes()),
        &format_rows(189..190).into_bytes(),
        &[0; 100],
    ];
    let (_directory, log) = write_log_file(NAME, &damaged.concat());
    replace(&log).unwrap();
    let text = zstd::decode_all(fs::File::open(&log.path).unwrap()).unwrap();
    assert!(text == (start + &format_rows(183..190)).as_bytes());
}

#[test]
fn repair_preserves_references_in_plugin_records() {
    let misnumbered = sample::LOG.replace("\"turn\":5", "\"turn\":4");
    let get_outcome =
        |text: String| repair_to_text(&write_log_file("log.jsonl", text.as_bytes()).1).map_err(|error| error.code);
    let format_record =
        |name| format!("{}\n", json!({"type": name, "seq": 83, "time": 0, "data": {}, "ignorable": true}));
    assert!(get_outcome(misnumbered.clone() + &format_record("plugin:dsh-retake/set-aside")).is_ok());
    assert_eq!(get_outcome(misnumbered.clone() + &format_record("plugin:dsh-retake/any")), Err(Code::TurnOrder));
    let copy = r#"},"id":"a5.1""#;
    assert_eq!(get_outcome(misnumbered.replace(copy, &format!(r#","retakeCopy":{{}}{copy}"#))), Err(Code::TurnOrder));

    let step_left_open = sample::LOG.replacen(r#""type":"step/end""#, r#""ignorable":true,"type":"plugin:none""#, 1);
    assert!(sample::LOG.contains(r#""attemptSeq":70"#));
    assert!(String::from_utf8(get_outcome(step_left_open).unwrap()).unwrap().contains(r#""attemptSeq":71"#));
}

#[test]
fn plain_log_drops_tail_after_invalid_line_unless_it_has_turn_end() {
    let check_with_invalid_line = |before: usize, length: usize| {
        let mut lines = sample::list_lines();
        lines.truncate(length);
        lines.insert(before, "junk".into());
        check_bytes("log.jsonl", sample::join_lines(&lines).as_bytes())
    };
    assert_eq!(check_bytes("log.jsonl", &sample::LOG.as_bytes()[..9000]), (Some(true), vec![Code::TornTail]));
    assert_eq!(check_with_invalid_line(81, 83), (Some(true), vec![Code::HiddenRows]));
    assert_eq!(check_with_invalid_line(81, 84), (Some(false), vec![Code::NotJson]));
    assert_eq!(check_bytes("log.jsonl", sample::LOG.trim_end().as_bytes()), (Some(true), vec![Code::HiddenRows]));
}

#[test]
fn log_over_limit_is_not_validated() {
    let (log, over) = (compress_log(sample::LOG, 4000), (None, vec![Code::OverLimit]));
    let endless_line = compress_frame(&vec![b' '; 1 << 20]).repeat((MAX_LINE_BYTES >> 20) + 1);
    assert_eq!(check_bytes(NAME, &[&log[..], &endless_line].concat()), over);
    assert_eq!(check_bytes(NAME, &[log, compress_frame(format!("{}\n", "[".repeat(9999)).as_bytes())].concat()), over);
    let blank_lines = format!("{}{}", sample::LOG, "\n".repeat(20_000));
    assert_eq!(check_bytes("log.jsonl", blank_lines.as_bytes()), over);
    assert_eq!(
        repair_to_text(&write_log_file("log.jsonl", blank_lines.as_bytes()).1).unwrap_err().code,
        Code::OverLimit
    );
    let (_directory, huge) = write_log_file(NAME, b"");
    fs::File::create(&huge.path).unwrap().set_len(MAX_LOG_BYTES + 1).unwrap();
    assert_eq!(summarize_verdict(&read::check_log(&huge)), over);
    assert_eq!(repair_to_text(&huge).unwrap_err().code, Code::OverLimit);
}

#[test]
fn corrupt_last_frame_is_not_treated_as_torn() {
    let mut bytes = compress_log(sample::LOG, 4000);
    *bytes.last_mut().unwrap() ^= 1;
    let (_directory, log) = write_log_file(NAME, &bytes);
    std::assert_matches!(replace(&log), Err(Error::Unrepairable(diagnostic)) if diagnostic.code == Code::BadFrame);
    assert_eq!(fs::read(&log.path).unwrap(), bytes);
    assert_eq!(Session::read(&log, Depth::Messages).transcript.turns.len(), 3);
}

#[test]
fn second_repair_keeps_first_backup() {
    let create_damaged_log = |zeros| [compress_log(sample::LOG, 4000), vec![0; zeros]].concat();
    let (directory, log) = write_log_file(NAME, &create_damaged_log(10));
    replace(&log).unwrap();
    fs::write(&log.path, create_damaged_log(20)).unwrap();
    replace(&log).unwrap();
    let backups = [".bak", ".2.bak"].map(|end| fs::read(directory.path().join(format!("{NAME}{end}"))).unwrap());
    assert_eq!(backups, [create_damaged_log(10), create_damaged_log(20)]);
    assert_eq!(zstd::decode_all(fs::File::open(&log.path).unwrap()).unwrap(), sample::LOG.as_bytes());
}

#[test]
#[cfg(unix)]
fn repair_preserves_permissions_and_symlink() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let (directory, log) = write_log_file("log.jsonl", format!("\u{feff}{}", sample::LOG).as_bytes());
    fs::set_permissions(&log.path, fs::Permissions::from_mode(0o640)).unwrap();
    let link = directory.path().join("link.jsonl");
    symlink(&log.path, &link).unwrap();
    let backup = replace(&LogFile::new(&link)).unwrap().backup.unwrap().into();
    assert!(link.is_symlink());
    assert_eq!(fs::read_to_string(&log.path).unwrap(), sample::LOG);
    assert_eq!([&log.path, &backup].map(|path| fs::metadata(path).unwrap().permissions().mode() & 0o777), [0o640; 2]);
}
