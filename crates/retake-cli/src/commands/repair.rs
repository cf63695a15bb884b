//! The `repair` command: plans the repair of each log, and optionally writes it.

use std::borrow::Cow;
use std::path::Path;

use retake_log::repair::{Diagnostic, Ignorable};
use retake_log::rules::Code;
use retake_store::repair::Repair;
use retake_store::replace::{RepairOutcome, repair_in_place};
use retake_store::{Error, Input, LogFile, read};
use serde::Serialize;

use super::{create_fault_verdict, format_position, get_exit_status, report_worst_finding};
use crate::args::RepairArgs;
use crate::output::{Failure, Report, Status};
use crate::scan::Scan;
use crate::style::{self, BOLD, DIM, ERROR, SUCCESS, WARNING, apply_style, format_count};

#[derive(Serialize)]
struct Row<'a> {
    path: Cow<'a, str>,
    #[serde(flatten)]
    diagnostic: &'a Diagnostic,
    /// `planned`, `written` or `refused`.
    outcome: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    backup: Option<&'a str>,
}

#[derive(Clone, Copy)]
enum Mode<'a> {
    Plan,
    Write,
    Copy(&'a Path),
}

pub fn run_command(scan: &Scan, json: bool, args: &RepairArgs) -> Result<Status, Failure> {
    let (out, ignorable) = (args.out.as_deref(), Ignorable::Only(args.ignore_type.clone()));
    let mode = out.map_or(if args.write { Mode::Write } else { Mode::Plan }, Mode::Copy);
    if out.is_some() && scan.inputs.len() != 1 {
        return Err(Failure::Usage(format!("--out takes one log, not {}", scan.inputs.len())));
    }
    let (status, touched) = scan.collect_reports(|input, report| {
        match input {
            Input::Log(log) => repair_log(report, log, mode, &ignorable, json),
            Input::Fault(path, finding) => report_worst_finding(report, path, &create_fault_verdict(finding)),
        }
        !report.is_empty()
    })?;
    if !json && status == Status::Success && !touched.contains(&true) {
        let mut summary = Report::default();
        summary.push_line(format!("Nothing to repair in {}.", format_count(touched.len(), "log")));
        summary.print()?;
    }
    Ok(status)
}

fn repair_log(report: &mut Report, log: &LogFile, mode: Mode, ignorable: &Ignorable, json: bool) {
    let verdict = read::check_log(log);
    let copies_valid_log = matches!(mode, Mode::Copy(_)) && get_exit_status(&verdict) == Status::Success;
    if !verdict.is_damaged() && !copies_valid_log {
        return report_worst_finding(report, &log.path, &verdict);
    }
    let outcome = match mode {
        Mode::Plan => {
            plan_changes(log, ignorable).map(|changes| RepairOutcome { changes, backup: None }).map_err(Error::from)
        }
        Mode::Write => repair_in_place(log, ignorable),
        Mode::Copy(copy) => log.write_repaired_copy(copy, ignorable),
    };
    let format_path = || log.path.to_string_lossy();
    match outcome {
        Ok(written) => {
            let planned = matches!(mode, Mode::Plan);
            report.raise_status(if planned && !written.changes.is_empty() {
                Status::Problems
            } else {
                Status::Success
            });
            if !json {
                return describe_changes(report, log, mode, &written);
            }
            for diagnostic in &written.changes {
                let backup = written.backup.as_deref();
                report.push_row(&Row {
                    path: format_path(),
                    diagnostic,
                    outcome: if planned { "planned" } else { "written" },
                    backup,
                });
            }
        }
        Err(Error::Unrepairable(diagnostic)) => {
            let diagnostic = add_advice(diagnostic);
            report.raise_status(Status::Problems);
            if json {
                return report.push_row(&Row {
                    path: format_path(),
                    diagnostic: &diagnostic,
                    outcome: "refused",
                    backup: None,
                });
            }
            report.push_line(format!(
                "{}: {}",
                apply_style(BOLD, style::format_path(&log.path)),
                apply_style(ERROR, "not repaired")
            ));
            describe_repair_error(report, &diagnostic);
        }
        Err(error) => report.push_error(Status::CouldNotRun, format!("{}: {error}", log.path.display())),
    }
}

/// Returns the changes that a repair of `log` would make.
pub fn plan_changes(log: &LogFile, ignorable: &Ignorable) -> Result<Vec<Diagnostic>, Diagnostic> {
    Repair::plan(log, ignorable).map(|repair| repair.changes())
}

/// Appends the `--ignore-type` hint to an `unknown-event` diagnostic.
pub fn add_advice(mut error: Diagnostic) -> Diagnostic {
    if error.code == Code::UnknownEvent {
        error.message += ". If a plugin wrote them, name each type with `repair --ignore-type TYPE`";
    }
    error
}

fn describe_changes(report: &mut Report, log: &LogFile, mode: Mode, RepairOutcome { changes, backup }: &RepairOutcome) {
    let number = format_count(changes.len(), "change");
    let outcome = match mode {
        Mode::Plan => apply_style(WARNING, format!("{number} would repair it")),
        Mode::Write | Mode::Copy(_) => apply_style(SUCCESS, format!("made {number}")),
    };
    report.push_line(format!("{}: {outcome}", apply_style(BOLD, style::format_path(&log.path))));
    for change in changes {
        let code = apply_style(DIM, format!("[{}]", change.code));
        report.push_line(format!(
            "  {}{} {code}",
            format_position(change.line, None),
            style::escape_line(&change.message)
        ));
    }
    match (mode, backup) {
        (Mode::Plan, _) if log.is_in_zip() => {
            report.push_line("  Nothing was written. Add --out FILE for a repaired copy.")
        }
        (Mode::Plan, _) => {
            report.push_line("  Nothing was written. Add --write to replace the log, or --out FILE for a copy.")
        }
        (Mode::Copy(copy), _) => report.push_line(format!("  The copy is {}.", style::format_path(copy))),
        (_, Some(backup)) => {
            report.push_line(format!("  The old log is {}. If DSH is running, restart it.", style::escape_line(backup)))
        }
        (_, None) => {}
    }
}

pub fn describe_repair_error(report: &mut Report, error: &Diagnostic) {
    let (position, reason) = (format_position(error.line, None), style::escape_line(&error.message));
    let outcome = if matches!(error.code, Code::UnknownEvent | Code::NewerFormat) {
        "leaves it alone"
    } else {
        "cannot fix it without loss"
    };
    report.push_line(format!("  `dsh-retake repair` {outcome}: {position}{reason}."));
    report.push_line("  `dsh-retake show` still prints what is readable.");
}
