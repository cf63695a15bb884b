//! Handles a cut inside an inline code span or bold text that the continuation reopens.

use super::join_point::JoinPoint;
use super::markdown::{Cut, split_line};
use super::overlap::find_overlap_length;

struct OpenSpan<'a> {
    /// A run of backticks, or `**`.
    delimiter: &'a str,
    /// The text from the opening delimiter to the cut.
    text: &'a str,
}

fn find_open_span<'a>(cut: &Cut<'a>) -> Option<OpenSpan<'a>> {
    let (mut open, mut rest) = (None::<OpenSpan>, cut.line);
    while let Some(start) = rest.find(['`', '*']) {
        let text = &rest[start..];
        rest = text.trim_start_matches(char::from(text.as_bytes()[0]));
        let delimiter = &text[..text.len() - rest.len()];
        match &open {
            Some(span) if span.delimiter == delimiter => open = None,
            None if delimiter == "**" || delimiter.starts_with('`') => open = Some(OpenSpan { delimiter, text }),
            _ => {}
        }
    }
    // A line that holds only backticks, or three of them, is the start of a fence.
    let is_fence = |span: &OpenSpan| span.delimiter.len() > 2 || cut.line.bytes().all(|byte| byte == b'`');
    open.filter(|span| cut.fence.is_none() && !is_fence(span))
}

/// If `continuation` repeats the open span from its delimiter, returns that delimiter and the text after the
/// repetition.
fn strip_open_span<'a, 'b>(cut: &Cut<'a>, continuation: &'b str) -> Option<(&'a str, &'b str)> {
    let (span, continuation) = (find_open_span(cut)?, continuation.trim_start());
    let length = find_overlap_length(cut.text, continuation);
    (length >= span.text.len()).then(|| (span.delimiter, &continuation[length..]))
}

/// A leading delimiter may also close the span. It reopens the span only if the rest of the line then closes it.
pub(super) fn join_restarted_span<'a>(cut: &Cut, continuation: &'a str) -> Option<JoinPoint<'a>> {
    let (delimiter, rest) = strip_open_span(cut, continuation)?;
    (split_line(rest).0.matches(delimiter).count() % 2 == 1).then_some(JoinPoint { separator: "", rest })
}

/// Whether [`join_restarted_span`] needs more of the first line of `continuation` to decide.
pub(super) fn is_span_undecided(cut: &Cut, continuation: &str) -> bool {
    strip_open_span(cut, continuation).is_some_and(|(_, rest)| !rest.contains('\n'))
}
