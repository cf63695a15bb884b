//! Joins a truncated text and its continuation.

use super::characters::compute_weight;
use super::indentation::strip_repeated_indentation;
use super::inline_span::{is_span_undecided, join_restarted_span};
use super::join_point::JoinPoint;
use super::lead_in::{is_lead_in_undecided, strip_lead_in};
use super::markdown::{Cut, get_fence_marker, is_delimiter_row, is_row, skip_blank_lines, split_line};
use super::overlap::{find_overlap_length, strip_ellipsis, strip_overlap};
use super::reopen::{join_reopened_fence, join_repeated_header, join_restarted_fence};
use super::separator::join_with_separator;

/// The [`compute_weight`] of new text required to decide that a streaming continuation is not a repetition.
const LOOKAHEAD_WEIGHT: usize = 16;

/// Joins the truncated `text` with `continuation`, the model's response to Continue.
///
/// `text` is always preserved. From `continuation`, only a leading repetition is dropped, together with any sentence
/// that introduces it.
///
/// ```
/// use retake_core::answer::join;
///
/// assert_eq!(join("An extra", "ordinary day"), "An extraordinary day");
/// assert_eq!(join("```js\nlet total = pri", "```js\nlet total = price\n```"), "```js\nlet total = price\n```");
/// ```
pub fn join(text: &str, continuation: &str) -> String {
    let cut = Cut::new(text);
    let JoinPoint { separator, rest } = strip_overlap(&cut, continuation, false)
        .map(|rest| JoinPoint { separator: "", rest })
        .or_else(|| join_restarted_fence(&cut, continuation))
        .or_else(|| join_reopened_fence(&cut, continuation))
        .or_else(|| join_repeated_header(&cut, continuation))
        .or_else(|| join_after_lead_in(&cut, continuation))
        .or_else(|| join_restarted_span(&cut, continuation))
        .unwrap_or_else(|| join_with_separator(&cut, strip_repeated_indentation(&cut, continuation)));
    [text, separator, rest].concat()
}

fn join_after_lead_in<'a>(cut: &Cut, continuation: &'a str) -> Option<JoinPoint<'a>> {
    let rest = strip_lead_in(cut, continuation)?;
    join_reopened_fence(cut, rest).or_else(|| join_repeated_header(cut, rest))
}

/// Like [`join`], for a `continuation` that is still streaming. Returns `None` while it may still be a repetition. Once
/// the result is `Some`, later chunks can be appended to it.
pub fn join_streaming(text: &str, continuation: &str) -> Option<String> {
    let cut = Cut::new(text);
    if is_lead_in_undecided(&cut, continuation) || is_span_undecided(&cut, continuation) {
        return None;
    }
    let mut start = skip_blank_lines(strip_lead_in(&cut, continuation).unwrap_or(continuation));
    let (first, below) = split_line(start);
    if get_fence_marker(first.trim_start()).len() >= 3 {
        start = below;
    } else if is_row(first) && cut.table.is_some() {
        let (second, rows) = below.split_once('\n')?;
        if is_delimiter_row(second) {
            start = rows.contains('\n').then_some(rows)?;
        }
    }
    let start = strip_ellipsis(start);
    let is_new =
        !text.contains(start) && compute_weight(&start[find_overlap_length(text, start)..]) >= LOOKAHEAD_WEIGHT;
    is_new.then(|| join(text, continuation))
}
