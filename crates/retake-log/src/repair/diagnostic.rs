//! The diagnostics that a repair reports.

use serde::Serialize;

use crate::rules::{Code, Problem};

/// One change that a repair makes, or the reason why a repair is impossible.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, thiserror::Error)]
#[error("{message}")]
pub struct Diagnostic {
    /// The code of the underlying problem.
    pub code: Code,
    pub message: String,
    /// The 1-based line number in the damaged log.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
}

impl Diagnostic {
    pub(super) fn at_line(line: usize, code: Code, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), line: Some(line) }
    }
}

impl From<Problem> for Diagnostic {
    fn from(problem: Problem) -> Self {
        Self { line: problem.line(), code: problem.code, message: problem.message }
    }
}
