//! Splits the text of a damaged log into lines.

use std::collections::HashSet;

use super::diagnostic::Diagnostic;
use crate::json::{Json, MAX_LINE_BYTES, Parser, SyntaxError, compute_digest};
use crate::rules::{Code, Header, MAX_INVALID_LINES};

/// A callback that receives bytes. If it returns an error, the producer stops and propagates that error.
pub type Sink<'a> = &'a mut dyn FnMut(&[u8]) -> Result<(), Diagnostic>;

/// Log text that can be read repeatedly with identical results.
pub trait LogText {
    /// Passes all of the text to `sink` in order, in chunks with arbitrary boundaries.
    fn read(&self, sink: Sink<'_>) -> Result<(), Diagnostic>;
}

impl LogText for [u8] {
    fn read(&self, sink: Sink<'_>) -> Result<(), Diagnostic> {
        sink(self)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    /// The 1-based line number.
    pub number: usize,
    pub bytes: &'a [u8],
    /// False only for a last line with no newline.
    pub has_newline: bool,
}

impl<'a> Line<'a> {
    /// Strips byte order marks and the filler bytes that a crash leaves. Returns `None` for a blank line.
    pub fn trim_filler(self) -> Option<&'a [u8]> {
        let mut bytes = self.bytes;
        while let [0, rest @ ..] | [0xef, 0xbb, 0xbf, rest @ ..] | [rest @ .., 0 | 0x1a] = bytes {
            bytes = rest;
        }
        Some(bytes).filter(|bytes| !bytes.trim_ascii().is_empty())
    }

    /// Fails if lines outnumber twice `event_count` by more than `MAX_INVALID_LINES`. The factor of 2 admits a log with
    /// a blank line after every row, or with every row duplicated.
    pub fn check_event_ratio(self, event_count: usize) -> Result<(), Diagnostic> {
        if self.number <= 2 * event_count + MAX_INVALID_LINES {
            return Ok(());
        }
        let message = format!("blank, garbled and repeated lines outnumber the events by {MAX_INVALID_LINES}");
        Err(Diagnostic::at_line(self.number, Code::OverLimit, message))
    }
}

pub(super) fn for_each_line(
    text: &(impl LogText + ?Sized),
    visit: &mut dyn FnMut(Line<'_>) -> Result<(), Diagnostic>,
) -> Result<(), Diagnostic> {
    let (mut number, mut partial_line) = (1, Vec::new());
    text.read(&mut |bytes| {
        let mut start = 0;
        for end in memchr::memchr_iter(b'\n', bytes) {
            if partial_line.is_empty() {
                visit(Line { number, bytes: &bytes[start..end], has_newline: true })?;
            } else {
                partial_line.extend_from_slice(&bytes[..end]);
                visit(Line { number, bytes: &partial_line, has_newline: true })?;
                partial_line.clear();
            }
            (number, start) = (number + 1, end + 1);
        }
        if partial_line.len() + bytes.len() - start > MAX_LINE_BYTES {
            return Err(Diagnostic::at_line(number, Code::OverLimit, SyntaxError::TooLong.to_string()));
        }
        partial_line.extend_from_slice(&bytes[start..]);
        Ok(())
    })?;
    if partial_line.is_empty() { Ok(()) } else { visit(Line { number, bytes: &partial_line, has_newline: false }) }
}

/// Calls `visit` once for each distinct event line of an unrepairable log, and returns the header if there is one.
/// Stops at the first read error.
pub fn visit_readable_events(text: &(impl LogText + ?Sized), mut visit: impl FnMut(Json<'_>)) -> Option<Header> {
    let (mut parser, mut seen, mut header) = (Parser::default(), HashSet::new(), None);
    let _stopped_early = for_each_line(text, &mut |line| {
        line.check_event_ratio(seen.len())?;
        match line.trim_filler().map(|bytes| parser.parse(bytes)) {
            Some(Ok(json)) if json.get("type").is("session") => header = header.take().or(Some(Header::read(json))),
            Some(Ok(json)) if json.get("seq").index().is_some() && seen.insert(compute_digest(json.raw())) => {
                visit(json)
            }
            _ => {}
        }
        Ok(())
    });
    header
}
