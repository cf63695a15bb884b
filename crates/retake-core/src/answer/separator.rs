//! Corrects the whitespace at a join point. Models often start a continuation with a spurious line break, and often
//! omit a required space or line break.

use super::characters::{compute_weight, get_first_word, get_last_word, is_cjk_letter, is_letter};
use super::join_point::JoinPoint;
use super::markdown::{
    Cut, Fence, count_leading_breaks, get_list_marker, is_delimiter_row, is_heading, is_row, skip_blank_lines,
    split_line,
};
use super::words::{has_word, lacks_space};

/// The maximum plausible hard-wrap width in characters. A line break after a longer line is not a wrap.
const MAX_WRAP_WIDTH: usize = 130;
/// A line with a lower [`compute_weight`] may be a title or a verse, which has no final punctuation.
const MIN_PROSE_WEIGHT: usize = 30;

pub(super) fn join_with_separator<'a>(cut: &Cut, continuation: &'a str) -> JoinPoint<'a> {
    let unbroken = skip_blank_lines(continuation);
    let break_count = count_leading_breaks(continuation);
    if break_count == 0 {
        JoinPoint { separator: find_missing_separator(cut, continuation), rest: continuation }
    } else if let Some(separator) = replace_leading_breaks(cut, unbroken, break_count) {
        JoinPoint { separator, rest: unbroken }
    } else {
        JoinPoint { separator: "", rest: continuation }
    }
}

/// Returns the separator that replaces `break_count` leading line breaks if they would split a table or a sentence.
fn replace_leading_breaks(cut: &Cut, continuation: &str, break_count: usize) -> Option<&'static str> {
    let (first, below) = split_line(continuation);
    if cut.table.is_some() {
        let is_next_row = is_row(first) && !is_delimiter_row(split_line(below).0);
        return match cut.line {
            "" => is_next_row.then_some(""),
            _ if cut.is_in_row() && !is_row(first) && first.contains('|') => Some(""),
            _ => (is_next_row && break_count > 1).then_some("\n"),
        };
    }
    if cut.is_in_code() || is_heading(cut.line) || is_row(cut.line) || cut.text.ends_with("  ") {
        return None;
    }
    let (last, next) = (cut.line.chars().next_back()?, continuation.chars().next()?);
    let is_long = cut.line.chars().count() > MAX_WRAP_WIDTH;
    let is_prose = get_list_marker(cut.line).is_empty() && compute_weight(cut.line) >= MIN_PROSE_WEIGHT;
    let may_be_split = is_long || is_prose && break_count > 1;
    if is_cjk_letter(next) {
        let is_mid_sentence = is_cjk_letter(last) && cut.line.contains(['，', '。']) || matches!(last, '，' | '、');
        return (is_mid_sentence && may_be_split).then_some("");
    }
    match last {
        _ if !next.is_ascii_lowercase() => None,
        ' ' if (break_count > 1 || is_long) && cut.line.trim_end().ends_with(|last| is_letter(last) || last == ',') => {
            Some("")
        }
        ',' if may_be_split => Some(" "),
        _ if !is_letter(last) || !may_be_split => None,
        _ if has_word(cut.text, &[get_last_word(cut.line), get_first_word(continuation)].concat()) => Some(""),
        _ => Some(" "),
    }
}

/// Returns the separator to insert before `continuation`, which has no leading line break.
fn find_missing_separator(cut: &Cut, continuation: &str) -> &'static str {
    let first = split_line(continuation).0;
    let Some(last) = cut.line.chars().next_back().filter(|last| !last.is_whitespace()) else { return "" };
    if let Some(open) = cut.fence {
        let is_closed = Fence::parse(cut.line).is_some_and(|fence| fence.closes_fence(&open));
        let is_prose =
            compute_weight(first) > 0 && !first.starts_with(' ') && (first.contains(' ') || !first.is_ascii());
        return if is_closed && is_prose && !open.may_contain_fences() { "\n\n" } else { "" };
    }
    if cut.is_in_code() {
        return "";
    }
    if cut.table.is_some() && !cut.is_in_row() && last == '|' && first.starts_with('|') {
        return "\n";
    }
    let ends_sentence = matches!(last, '.' | ':' | '!' | '?' | '。' | '：' | '！' | '？');
    let opens_block = is_heading(first) || Fence::parse(first).is_some_and(|fence| !fence.info.contains(' '));
    if opens_block && (ends_sentence || first.starts_with("##") && compute_weight(cut.line) > 0 && last != '#') {
        return "\n\n";
    }
    // Text such as "pre- and post-" or "a* b" continues the line and is not a list item.
    let may_continue_line = first.starts_with(['*', '+'])
        || last.is_ascii_punctuation()
        || ["- and ", "- or "].iter().any(|words| first.starts_with(words));
    if is_next_item(cut.line, first) && (ends_sentence || !may_continue_line) {
        return "\n";
    }
    if lacks_space(cut, continuation) { " " } else { "" }
}

fn is_next_item(line: &str, next: &str) -> bool {
    let (marker, next_marker) = (get_list_marker(line), get_list_marker(next));
    let parse_number = |marker: &str| {
        marker.bytes().take_while(u8::is_ascii_digit).fold(0, |sum, digit| sum * 10 + u32::from(digit - b'0'))
    };
    match parse_number(marker) {
        _ if marker.is_empty() || line.ends_with(|last: char| last.is_ascii_digit()) => false,
        0 => next_marker == marker,
        number_above => parse_number(next_marker) == number_above + 1,
    }
}
