//! The `show` command: prints the conversation as Markdown.

use std::io;

use retake_core::transcript::{Depth, Paragraph, Tone, TurnRecord, render_markdown};
use serde::Serialize;

use super::{format_session_name, get_session_id, read_session, report_worst_finding};
use crate::output::Status;
use crate::scan::Scan;
use crate::style::{self, BOLD, DIM, WARNING, apply_style};

#[derive(Serialize)]
struct Row<'a> {
    session: Option<&'a str>,
    #[serde(flatten)]
    turn: &'a TurnRecord,
}

pub fn run_command(scan: &Scan, json: bool) -> io::Result<Status> {
    scan.print_reports(|input, report| {
        let session = read_session(input, Depth::Messages);
        let (verdict, transcript) = (&session.verdict, &session.transcript);
        report_worst_finding(report, input.path(), verdict);
        if json {
            transcript.turns.iter().for_each(|turn| report.push_row(&Row { session: get_session_id(verdict), turn }));
        } else if verdict.header.is_some() || !transcript.turns.is_empty() {
            let mut paragraphs = render_markdown(transcript).map(style_paragraph);
            let title = paragraphs.next().into_iter().chain([apply_style(DIM, format_session_name(input, verdict))]);
            title.chain(paragraphs).for_each(|paragraph| report.push_line(format_args!("{paragraph}\n")));
        }
    })
}

fn style_paragraph(Paragraph { tone, text }: Paragraph) -> String {
    let text = style::escape_block(&text);
    match tone {
        Tone::Plain => text.into(),
        Tone::Bold => apply_style(BOLD, text),
        Tone::Dim => apply_style(DIM, text),
        Tone::Warn => apply_style(WARNING, text),
    }
}

/// Describes why `turn` did not complete normally, escaped for the terminal.
pub fn format_ending(turn: &TurnRecord) -> Option<String> {
    turn.describe_ending().map(|words| style::escape_line(&words).into())
}
