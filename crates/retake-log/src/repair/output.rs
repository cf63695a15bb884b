//! The writer of the repaired log. It validates every row before writing it.

use super::diagnostic::Diagnostic;
use super::index::{Entry, Index};
use super::lines::Sink;
use crate::rules::{Code, Problem, Row, Rules};

pub(super) struct Output<'a> {
    entries: &'a [Entry],
    sink: Sink<'a>,
    pub rules: Rules,
    pub changes: Vec<Diagnostic>,
    /// The index of the input row that is being repaired.
    pub current: usize,
    /// For each output row, the index of the input row that produced it.
    pub origins: Vec<usize>,
    /// The `time` of the last row written.
    pub time: i64,
}

impl<'a> Output<'a> {
    pub fn new(index: &'a Index, sink: Sink<'a>) -> Self {
        let rules = Rules::new(&index.header);
        Self { entries: &index.rows, sink, rules, changes: Vec::new(), current: 0, origins: Vec::new(), time: 0 }
    }

    /// Writes `line` if `row` is valid; otherwise returns the validation problem.
    pub fn try_write_row(&mut self, row: &Row, line: &[u8]) -> Result<Option<Problem>, Diagnostic> {
        if let Err(problem) = self.rules.accept_row(row) {
            return Ok(Some(problem));
        }
        self.origins.push(self.current);
        self.time = row.time;
        (self.sink)(line).map(|()| None)
    }

    pub fn record_change(&mut self, code: Code, message: impl Into<String>) {
        self.changes.push(self.entries[self.current].create_diagnostic(code, message));
    }

    pub fn to_diagnostic(&self, problem: Problem) -> Diagnostic {
        self.entries[self.current].create_diagnostic(problem.code, problem.message)
    }
}
