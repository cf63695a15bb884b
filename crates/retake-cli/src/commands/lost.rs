//! The `lost` command: prints streamed text that failed turns never committed as a message.

use std::borrow::Cow;
use std::io;

use retake_core::transcript::Depth;
use retake_log::event::Ending;
use retake_log::{Seq, Turn};
use serde::Serialize;

use super::show::format_ending;
use super::{format_session_name, get_session_id, read_session, report_worst_finding};
use crate::output::{Report, Status};
use crate::scan::Scan;
use crate::style::{self, BOLD, DIM, apply_style, format_count};

#[derive(Serialize)]
struct Row<'a> {
    session: Option<&'a str>,
    turn: Turn,
    text: &'a str,
    /// The seq of the event that holds the text.
    seq: Seq,
    time: i64,
    ending: Option<Ending>,
    error: Option<&'a str>,
    open: bool,
    title: Option<&'a str>,
    path: Cow<'a, str>,
}

pub fn run_command(scan: &Scan, json: bool) -> io::Result<Status> {
    let (status, counts) = scan.collect_reports(|input, report| {
        let session = read_session(input, Depth::Turns);
        report_worst_finding(report, input.path(), &session.verdict);
        let title = session.transcript.title.as_deref();
        let turns: Vec<_> =
            session.transcript.turns.iter().filter_map(|turn| Some((turn, turn.find_lost_entry()?))).collect();
        for (turn, lost) in &turns {
            if json {
                report.push_row(&Row {
                    session: get_session_id(&session.verdict),
                    turn: turn.turn,
                    text: &lost.text,
                    seq: lost.seq,
                    time: turn.time,
                    ending: turn.ending,
                    error: turn.error.as_deref(),
                    open: turn.open,
                    title,
                    path: input.path().to_string_lossy(),
                });
            } else {
                let name = format_session_name(input, &session.verdict);
                report.push_line(apply_style(
                    BOLD,
                    format!("{}, turn {}", title.map_or(Cow::from(&name), style::escape_line), turn.turn),
                ));
                report.push_line(apply_style(
                    DIM,
                    format!("{name}  {}  {}", style::format_time(turn.time), format_ending(turn).unwrap_or_default()),
                ));
                report.push_line(format!("\n{}\n", style::escape_block(&lost.text)));
            }
        }
        let was_read = session.verdict.header.is_some() || !session.transcript.turns.is_empty();
        was_read.then_some(turns.len())
    })?;
    if !json {
        let mut summary = Report::default();
        summary.push_line(summarize_counts(&counts));
        summary.print()?;
    }
    Ok(status)
}

/// `counts` holds each file's number of lost answers, or `None` if the file could not be read.
fn summarize_counts(counts: &[Option<usize>]) -> String {
    let read = counts.iter().flatten().count();
    let total =
        format!("{} in {}.", format_count(counts.iter().flatten().sum(), "lost answer"), format_count(read, "log"));
    match counts.len() - read {
        0 => total,
        unread if read == 0 => format!("No log was read: {} could not be searched.", format_count(unread, "file")),
        unread => format!("{total} {} could not be searched.", format_count(unread, "other file")),
    }
}
