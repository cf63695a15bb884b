//! Reproduces the host's loader: validates all rows, and tolerates a damaged tail where the host does.

use super::fold::Rules;
use super::header::Header;
use super::problem::{Code, Problem};
use super::row::{Row, Stage};

/// The maximum number of non-event lines. A file with more is reported as `over-limit`.
pub const MAX_INVALID_LINES: usize = 10_000;

/// Consumes every line of a log after the header.
#[derive(Debug)]
pub struct Loader {
    rules: Rules,
    tail: Option<Tail>,
}

/// All lines from the first non-event line on. The host drops them, or rejects the log if one is a `turn/end`.
#[derive(Debug)]
struct Tail {
    cause: Problem,
    /// The number of valid events in the tail.
    valid_count: usize,
    invalid_count: usize,
}

impl Loader {
    pub fn new(header: &Header) -> Self {
        Self { rules: Rules::new(header), tail: None }
    }

    /// Returns whether the host keeps `row`. `in_complete_frame` means that the row cannot be part of a torn write.
    pub fn push(&mut self, row: &Row, in_complete_frame: bool) -> Result<bool, Problem> {
        let seq = self.rules.next_seq();
        let row_error = row.problem().map(|problem| problem.clone().at_seq(seq));
        if let Some(problem) = &row_error
            && (row.stage() == Some(Stage::Admission) || problem.code == Code::OverLimit)
        {
            return Err(problem.clone());
        }
        let tail = match &mut self.tail {
            Some(tail) => tail,
            None => {
                let envelope = row_error.filter(|_| row.stage() == Some(Stage::Envelope));
                match envelope.or_else(|| self.rules.require_next_seq(row).err()) {
                    Some(cause) => {
                        self.tail.insert(Tail { cause: cause.at_seq(seq), valid_count: 0, invalid_count: 0 })
                    }
                    None => return self.rules.accept_row(row).map(|()| true),
                }
            }
        };
        if in_complete_frame || row.kind == super::Kind::TurnEnd {
            return Err(tail.cause.clone());
        }
        *if row.problem().is_none() { &mut tail.valid_count } else { &mut tail.invalid_count } += 1;
        if tail.invalid_count > MAX_INVALID_LINES {
            return Err(Code::OverLimit
                .with_message(format!("more than {MAX_INVALID_LINES} lines are not events"))
                .at_seq(seq));
        }
        Ok(false)
    }

    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// Returns the warnings for a log that loads, or the problem that makes the host reject it.
    pub fn finish(&self) -> Result<Vec<Problem>, Problem> {
        self.rules.finish()?;
        let tail = self.tail.iter().map(|Tail { cause, valid_count, .. }| {
            let message = format!("{cause}, so the host drops it and all after it (intact events: {valid_count})");
            Problem { code: Code::HiddenRows, message, seq: cause.seq }
        });
        Ok(tail.chain(self.rules.find_warnings()).collect())
    }
}
