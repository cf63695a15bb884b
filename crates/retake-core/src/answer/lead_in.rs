//! Detects a lead-in: a sentence such as "Here is the rest:" before a reopened code block or table.

use super::characters::{is_cjk_letter, is_letter};
use super::markdown::{Cut, skip_blank_lines};

const MAX_LEAD_IN_BYTES: usize = 300;

/// Whether `line`, which may be incomplete, starts with a letter and is at most `MAX_LEAD_IN_BYTES` long.
fn may_be_lead_in(cut: &Cut, line: &str) -> bool {
    (cut.fence.is_some() || cut.is_in_row())
        && line.len() <= MAX_LEAD_IN_BYTES
        && line.trim_start_matches(['*', '_', '(', '（']).starts_with(|first| is_letter(first) || is_cjk_letter(first))
}

/// If the first line of `continuation` is a complete sentence, returns the text from its line break on.
pub(super) fn strip_lead_in<'a>(cut: &Cut, continuation: &'a str) -> Option<&'a str> {
    let continuation = skip_blank_lines(continuation);
    let (line, rest) = continuation.split_at(continuation.find('\n')?);
    let sentence = line.trim_end().trim_end_matches(['*', '_', ')', '）']);
    let is_sentence = sentence.ends_with([':', '.', '!', '：', '。', '！', '…']);
    (is_sentence && may_be_lead_in(cut, line)).then_some(rest)
}

/// Whether the first line of `continuation` is incomplete and could still become a lead-in.
pub(super) fn is_lead_in_undecided(cut: &Cut, continuation: &str) -> bool {
    let continuation = skip_blank_lines(continuation);
    !continuation.contains('\n') && may_be_lead_in(cut, continuation)
}
