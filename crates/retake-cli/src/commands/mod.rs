//! Command dispatch and shared helpers.

mod check;
mod context;
mod list;
mod lost;
mod repair;
mod show;

use std::io::Write;
use std::path::Path;

use clap::CommandFactory;
use retake_core::transcript::{Depth, Transcript};
use retake_log::rules::Code;
use retake_store::{Finding, Input, Session, Severity, Verdict};

use crate::args::{Args, Command};
use crate::output::{Failure, Report, Status};
use crate::scan::Scan;

pub fn run_command(Args { command, json }: Args) -> Result<Status, Failure> {
    Ok(match command {
        Command::List(sessions) => list::run_command(&Scan::new(&sessions.names)?, json)?,
        Command::Lost(sessions) => lost::run_command(&Scan::new(&sessions.names)?, json)?,
        Command::Show(sessions) => show::run_command(&Scan::new(&sessions.names)?, json)?,
        Command::Context(sessions) => context::run_command(&Scan::new(&sessions.names)?, json)?,
        Command::Check(sessions) => check::run_command(&Scan::new(&sessions.names)?, json)?,
        Command::Repair(args) => repair::run_command(&Scan::new(&args.sessions.names)?, json, &args)?,
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Args::command(), "dsh-retake", &mut script);
            std::io::stdout().write_all(&script)?;
            Status::Success
        }
    })
}

fn get_exit_status(verdict: &Verdict) -> Status {
    match verdict.find_most_severe() {
        Some(finding) if matches!(finding.code, Code::Unreadable | Code::OverLimit) => Status::CouldNotRun,
        Some(finding) if finding.severity > Severity::Note => Status::Problems,
        _ => Status::Success,
    }
}

/// Formats a prefix such as "line 12: " or "byte 340: ", or an empty string if there is no position.
fn format_position(line: Option<usize>, byte: Option<u64>) -> String {
    match (line, byte) {
        (Some(line), _) => format!("line {line}: "),
        (_, Some(byte)) => format!("byte {byte}: "),
        _ => String::new(),
    }
}

fn create_fault_verdict(finding: &Finding) -> Verdict {
    Verdict::new(None, vec![finding.clone()])
}

fn read_session(input: &Input, depth: Depth) -> Session {
    match input {
        Input::Log(log) => Session::read(log, depth),
        Input::Fault(_, finding) => {
            Session { verdict: create_fault_verdict(finding), transcript: Transcript::default(), repairable: None }
        }
    }
}

/// Reports the most severe finding of `verdict` on stderr, for commands that do not print the verdict itself.
fn report_worst_finding(report: &mut Report, path: &Path, verdict: &Verdict) {
    if let Some(finding) = verdict.find_most_severe().filter(|finding| finding.severity > Severity::Note) {
        let advice = if verdict.is_damaged() { "; see `dsh-retake check`" } else { "" };
        let message = format!("{}: {}{finding}{advice}", path.display(), format_position(finding.line, finding.byte));
        report.push_error(get_exit_status(verdict), message);
    }
}

fn get_session_id(verdict: &Verdict) -> Option<&str> {
    verdict.header.as_ref().map(|header| header.id.as_str())
}

/// Returns the session id, or the log's path if there is no header, escaped for the terminal.
fn format_session_name(input: &Input, verdict: &Verdict) -> String {
    get_session_id(verdict)
        .map_or_else(|| crate::style::format_path(input.path()), |id| crate::style::escape_line(id).into())
}
