//! Buffers the output for one log, so that it can be produced on any thread and printed in order.

use std::fmt::{Display, Write as _};
use std::io::{self, Write as _};

use serde::Serialize;

use crate::style::{self, ERROR, apply_style};

/// The exit status. The process exits with the maximum over all logs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    #[default]
    Success = 0,
    Problems = 1,
    CouldNotRun = 2,
}

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error("cannot print: {0}")]
    Output(#[from] io::Error),
    #[error("{0}")]
    Store(#[from] retake_store::Error),
    #[error("{0}")]
    Usage(String),
}

#[derive(Debug, Default)]
pub struct Report {
    pub status: Status,
    text: String,
    errors: Vec<String>,
}

impl Report {
    /// Appends a line to stdout. Text from a log must first be escaped with [`style`].
    pub fn push_line(&mut self, line: impl Display) {
        let _infallible = writeln!(self.text, "{line}");
    }

    pub fn push_row(&mut self, row: &impl Serialize) {
        match serde_json::to_string(row) {
            Ok(json) => self.push_json(&json),
            Err(error) => self.push_error(Status::CouldNotRun, error.to_string()),
        }
    }

    /// Appends a line of JSON, escaping characters that are valid in JSON strings but that terminals interpret.
    pub fn push_json(&mut self, json: &str) {
        for part in json.split_inclusive(style::is_unsafe) {
            let mut characters = part.chars();
            match characters.next_back().filter(|last| style::is_unsafe(*last)) {
                None => self.text.push_str(part),
                Some(..' ') => self.text.push_str(characters.as_str()),
                Some(last) => drop(write!(self.text, "{}\\u{:04x}", characters.as_str(), u32::from(last))),
            }
        }
        self.text.push('\n');
    }

    pub fn raise_status(&mut self, status: Status) {
        self.status = self.status.max(status);
    }

    /// Appends a line to stderr, and raises the exit status to at least `status`.
    pub fn push_error(&mut self, status: Status, message: String) {
        self.raise_status(status);
        self.errors.push(message);
    }

    pub fn is_empty(&self) -> bool {
        self.text.is_empty() && self.errors.is_empty()
    }

    pub fn print(&self) -> io::Result<Status> {
        let mut stdout = anstream::stdout().lock();
        stdout.write_all(self.text.as_bytes())?;
        stdout.flush()?;
        self.errors.iter().for_each(|message| print_error(message));
        Ok(self.status)
    }
}

pub fn print_error(message: &str) {
    let _stderr_unavailable =
        writeln!(anstream::stderr(), "{} {}", apply_style(ERROR, "dsh-retake:"), style::escape_line(message));
}
