//! The result of validating a log: whether the host loads it, and the problems found.

use std::io;

use retake_log::Seq;
use retake_log::repair::Diagnostic;
use retake_log::rules::{Code, Header, Problem};
use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// The host handles it without data loss.
    Note,
    /// The log loads, but the host drops events or providers reject its context.
    Warning,
    Error,
}

/// A problem with its severity and its position in the file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, thiserror::Error)]
#[error("{message}")]
pub struct Finding {
    pub code: Code,
    pub message: String,
    pub severity: Severity,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seq: Option<Seq>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub byte: Option<u64>,
}

impl Finding {
    pub(crate) fn at_byte(byte: u64, code: Code, message: &str) -> Self {
        Self { byte: Some(byte), ..code.with_message(message).into() }
    }

    /// Whether the finding prevented validation of the log.
    pub fn prevents_validation(&self) -> bool {
        matches!(self.code, Code::Unreadable | Code::OverLimit | Code::OlderFormat | Code::SqliteStore)
    }
}

impl From<Problem> for Finding {
    fn from(problem: Problem) -> Self {
        let severity = match problem.code {
            Code::TornTail => Severity::Note,
            Code::HiddenRows | Code::LoneSurrogate => Severity::Warning,
            _ => Severity::Error,
        };
        Self {
            code: problem.code,
            severity,
            line: problem.line(),
            seq: problem.seq,
            byte: None,
            message: problem.message,
        }
    }
}

impl From<Finding> for Diagnostic {
    fn from(Finding { code, message, line, .. }: Finding) -> Self {
        Self { code, message, line }
    }
}

impl From<io::Error> for Finding {
    fn from(error: io::Error) -> Self {
        Code::Unreadable.with_message(format!("cannot read it: {error}")).into()
    }
}

#[derive(Clone, Debug, Default)]
pub struct Verdict {
    pub header: Option<Header>,
    /// `None` if the log could not be validated.
    pub loads: Option<bool>,
    /// The first error in the log's contents, at which the host also stops, and any warnings.
    pub findings: Vec<Finding>,
}

impl Verdict {
    pub fn new(header: Option<Header>, findings: Vec<Finding>) -> Self {
        let is_validated = !findings.iter().any(Finding::prevents_validation);
        let loads = is_validated.then(|| findings.iter().all(|finding| finding.severity < Severity::Error));
        Self { header, loads, findings }
    }

    pub fn find_most_severe(&self) -> Option<&Finding> {
        self.findings.iter().rev().max_by_key(|finding| finding.severity)
    }

    /// Whether any finding is a kind of content damage that a repair might fix.
    pub fn is_damaged(&self) -> bool {
        let is_damage = |code| !matches!(code, Code::NewerFormat | Code::Misplaced | Code::StrayFile);
        self.loads.is_some() && self.findings.iter().any(|finding| is_damage(finding.code))
    }
}
