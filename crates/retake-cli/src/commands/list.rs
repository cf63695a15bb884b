//! The `list` command: prints one row per session.

use std::cmp::Reverse;
use std::io;

use anstyle::Style;
use console::{Alignment, Term};
use retake_core::transcript::Depth;
use retake_log::rules::Code;
use retake_store::{Input, Session, Severity};
use serde::Serialize;

use super::{get_exit_status, get_session_id, read_session, report_worst_finding};
use crate::output::{Report, Status};
use crate::scan::Scan;
use crate::style::{self, DIM, ERROR, SUCCESS, WARNING};
use crate::table::{Column, render_table};

#[derive(Serialize)]
struct Row {
    session: Option<String>,
    title: Option<String>,
    turns: usize,
    lost: usize,
    health: &'static str,
    loads: Option<bool>,
    created: Option<u64>,
    updated: Option<i64>,
    cwd: Option<String>,
    parent: Option<String>,
    subagent: bool,
    path: String,
}

pub fn run_command(scan: &Scan, json: bool) -> io::Result<Status> {
    let (status, rows) = scan.collect_reports(|input, report| {
        let session = read_session(input, Depth::Turns);
        report.raise_status(get_exit_status(&session.verdict));
        // The HEALTH column reports damage. Other problems have advice in their message, so print it to stderr.
        if !session.verdict.is_damaged() {
            report_worst_finding(report, input.path(), &session.verdict);
        }
        matches!(input, Input::Log(_)).then(|| build_row(input, session))
    })?;
    let mut rows: Vec<_> = rows.into_iter().flatten().collect();
    rows.sort_by_key(|row| Reverse(row.updated));
    let mut report = Report::default();
    if json {
        rows.iter().for_each(|row| report.push_row(row));
    } else {
        print_table(&mut report, &rows);
    }
    Ok(status.max(report.print()?))
}

fn build_row(input: &Input, session: Session) -> Row {
    let (health, Session { verdict, transcript, .. }) = (get_health(&session), session);
    let header = verdict.header.as_ref();
    Row {
        session: get_session_id(&verdict).map(String::from),
        turns: transcript.turns.len(),
        lost: transcript.turns.iter().filter(|turn| turn.find_lost_entry().is_some()).count(),
        title: transcript.title,
        health,
        loads: verdict.loads,
        created: header.map(|header| header.created_at),
        updated: transcript.updated.or(header.map(|header| header.created_at as i64)),
        cwd: header.and_then(|header| header.cwd.clone()),
        parent: header.and_then(|header| header.parent.clone()),
        subagent: header.is_some_and(|header| header.subagent),
        path: input.path().to_string_lossy().into(),
    }
}

fn get_health(session: &Session) -> &'static str {
    let Some(worst) = session.verdict.find_most_severe().filter(|finding| finding.severity > Severity::Note) else {
        return "ok";
    };
    match session.repairable {
        Some(true) if worst.code != Code::Misplaced => "repairable",
        Some(false) => "damaged",
        _ => worst.code.as_str(),
    }
}

/// Truncates `ids` to 8 or 13 characters after `session-`, or not at all, using the shortest that keeps them distinct.
fn shorten_ids(ids: &[&str]) -> Vec<String> {
    let truncate_ids = |length| -> Vec<String> {
        ids.iter().map(|id| id.trim_start_matches("session-").chars().take(length).collect()).collect()
    };
    let count_distinct = |ids: &[String]| ids.iter().collect::<std::collections::HashSet<_>>().len();
    let expected = count_distinct(&truncate_ids(usize::MAX));
    [8, 13]
        .into_iter()
        .map(truncate_ids)
        .find(|short| count_distinct(short) == expected)
        .unwrap_or_else(|| truncate_ids(usize::MAX))
}

fn print_table(report: &mut Report, rows: &[Row]) {
    let width = Term::stdout().size_checked().map(|(_, columns)| usize::from(columns));
    let ids: Vec<_> = rows.iter().map(|row| row.session.as_deref().unwrap_or("?")).collect();
    let ids = if width.is_some() { shorten_ids(&ids) } else { ids.into_iter().map(String::from).collect() };
    let cells = rows.iter().zip(ids).map(|(row, id)| {
        let plain = Style::new();
        let health = match row.loads {
            _ if row.health == "ok" => SUCCESS,
            Some(false) => ERROR,
            _ => WARNING,
        };
        let title = match (&row.title, &row.session) {
            (Some(title), _) => (plain, style::escape_line(title).into()),
            (None, None) => (DIM, style::escape_line(&row.path).into()),
            (None, _) => (DIM, if row.subagent { "(subagent)" } else { "(untitled)" }.into()),
        };
        [
            (DIM, style::escape_line(&id).into()),
            title,
            (plain, row.updated.map_or_default(style::format_time)),
            (plain, row.turns.to_string()),
            (if row.lost > 0 { WARNING } else { DIM }, row.lost.to_string()),
            (health, row.health.into()),
        ]
    });
    let create_left_column = |title| Column { title, alignment: Alignment::Left, is_flexible: false };
    let create_right_column = |title| Column { title, alignment: Alignment::Right, is_flexible: false };
    let title = Column { is_flexible: true, ..create_left_column("TITLE") };
    let columns = [
        create_left_column("SESSION"),
        title,
        create_left_column("UPDATED"),
        create_right_column("TURNS"),
        create_right_column("LOST"),
        create_left_column("HEALTH"),
    ];
    render_table(report, columns, &cells.collect::<Vec<_>>(), width);
}
