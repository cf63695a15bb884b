//! The `check` command: reports whether the host will load each log.

use std::borrow::Cow;
use std::io;

use retake_log::repair::{Diagnostic, Ignorable};
use retake_log::rules::Code;
use retake_store::{Finding, Input, Severity, Verdict, read};
use serde::Serialize;

use super::repair::{add_advice, describe_repair_error, plan_changes};
use super::{create_fault_verdict, format_position, get_exit_status, get_session_id};
use crate::output::{Report, Status};
use crate::scan::Scan;
use crate::style::{self, BOLD, DIM, ERROR, SUCCESS, WARNING, apply_style, format_count};

#[derive(Serialize)]
struct Row<'a> {
    path: Cow<'a, str>,
    session: Option<&'a str>,
    loads: Option<bool>,
    problems: &'a [Finding],
    #[serde(skip_serializing_if = "Option::is_none")]
    repairable: Option<bool>,
    /// The reason why the log is not repairable.
    #[serde(skip_serializing_if = "Option::is_none", rename = "refusal")]
    error: Option<&'a Diagnostic>,
}

pub fn run_command(scan: &Scan, json: bool) -> io::Result<Status> {
    let (status, results) = scan.collect_reports(|input, report| {
        let (verdict, repair) = match input {
            Input::Log(log) => {
                let verdict = read::check_log(log);
                let needs_repair = verdict.is_damaged() && get_exit_status(&verdict) > Status::Success;
                (
                    verdict,
                    needs_repair.then(|| {
                        plan_changes(log, &Ignorable::default()).map(|changes| changes.len()).map_err(add_advice)
                    }),
                )
            }
            Input::Fault(_, finding) => (create_fault_verdict(finding), None),
        };
        report.raise_status(get_exit_status(&verdict));
        if json {
            report.push_row(&Row {
                path: input.path().to_string_lossy(),
                session: get_session_id(&verdict),
                loads: verdict.loads,
                problems: &verdict.findings,
                repairable: repair.as_ref().map(Result::is_ok),
                error: repair.as_ref().and_then(|repair| repair.as_ref().err()),
            });
        } else if !verdict.findings.is_empty() || scan.inputs.len() == 1 {
            describe_verdict(report, input, &verdict, repair);
        }
        report.status == Status::Success
    })?;
    if !json && results.len() != 1 {
        let (mut summary, valid_count) = (Report::default(), results.iter().filter(|is_valid| **is_valid).count());
        summary.push_line(format!(
            "{} checked: {valid_count} fine, {} with problems",
            format_count(results.len(), "file"),
            results.len() - valid_count
        ));
        summary.print()?;
    }
    Ok(status)
}

fn describe_verdict(report: &mut Report, input: &Input, verdict: &Verdict, repair: Option<Result<usize, Diagnostic>>) {
    let outcome = match (verdict.loads, verdict.find_most_severe().map(|finding| (finding.code, finding.severity))) {
        (None, _) => apply_style(WARNING, "not checked"),
        (_, Some((Code::StrayFile | Code::Misplaced, _))) => apply_style(ERROR, "disables the host"),
        (_, Some((Code::UnknownEvent | Code::NewerFormat, _))) => apply_style(WARNING, "possibly from a newer DSH"),
        (Some(false), _) => apply_style(ERROR, "will not load"),
        (_, Some((_, Severity::Warning))) => apply_style(WARNING, "loads, but does harm"),
        _ => apply_style(SUCCESS, "loads"),
    };
    report.push_line(format!("{}: {outcome}", apply_style(BOLD, style::format_path(input.path()))));
    for finding in &verdict.findings {
        let (position, code) =
            (format_position(finding.line, finding.byte), apply_style(DIM, format!("[{}]", finding.code)));
        report.push_line(format!("  {position}{} {code}", style::escape_line(&finding.message)));
    }
    match repair {
        Some(Ok(changes)) => {
            report.push_line(format!("  `dsh-retake repair` can fix it, with {}.", format_count(changes, "change")))
        }
        Some(Err(error)) => describe_repair_error(report, &error),
        None => {}
    }
}
