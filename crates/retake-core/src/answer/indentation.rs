//! Handles a cut inside a line's indentation. The continuation either supplies the rest of the indentation or restarts
//! the line; the preceding lines determine which.

use super::markdown::{Cut, get_last_line, get_list_marker, split_line};

fn get_indentation(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

/// Returns `continuation` without the indentation that `cut.text` ends with, if `continuation` restarts the line.
pub(super) fn strip_repeated_indentation<'a>(cut: &Cut, continuation: &'a str) -> &'a str {
    let cut_indentation = get_last_line(cut.text);
    let Some(rest) = continuation.strip_prefix(cut_indentation).filter(|_| cut.line.is_empty()) else {
        return continuation;
    };
    let (line, restarted_width) = (split_line(continuation).0.trim(), get_indentation(continuation).len());
    let is_restart = !line.is_empty()
        && !is_plausible_width(cut, line, cut_indentation.len() + restarted_width)
        && is_plausible_width(cut, line, restarted_width);
    if is_restart { rest } else { continuation }
}

/// Whether `line` could be indented by `width` bytes, given the lines of its code block or paragraph before the cut.
fn is_plausible_width(cut: &Cut, line: &str, width: usize) -> bool {
    let is_opening_fence = |line: &&str| cut.fence.is_some_and(|fence| line.contains(fence.marker));
    let mut earlier_lines = cut.text.rsplit('\n').filter(|line| !line.trim().is_empty()).peekable();
    let Some(&previous) = earlier_lines.peek() else { return true };
    let mut widths: Vec<_> =
        earlier_lines.take_while(|line| !is_opening_fence(line)).map(|line| get_indentation(line).len()).collect();
    let previous_width = get_indentation(previous).len();
    // Most recent first, so the first increase is the indentation unit in use nearest to the cut.
    let unit = widths.array_windows().find(|[later, earlier]| later > earlier).map(|[later, earlier]| later - earlier);
    let is_one_level_deeper = width.checked_sub(previous_width).is_some_and(|increase| match unit {
        Some(unit) => increase == unit,
        None if get_last_line(cut.text).starts_with('\t') => increase == 1,
        None => matches!(increase, 2..=4),
    });
    let opens_block = previous.trim_end().ends_with([':', '{', '(', '[']);
    if cut.fence.is_some() && line.starts_with(['}', ')', ']']) {
        return widths.contains(&width) && (width < previous_width) != opens_block;
    }
    if cut.fence.is_some() && opens_block {
        return is_one_level_deeper;
    }
    // Without a block opener, a nested list, a wrapped expression or a keyword's body may still be one level deeper.
    let may_nest = !get_list_marker(previous.trim_start()).is_empty()
        || line.starts_with(['.', '&', '|', '?', ':', '+'])
        || previous.trim_end().ends_with(['=', '>', '\\'])
        || matches!(previous.split_whitespace().next_back(), Some("do" | "then" | "else"))
        || previous_width == 0;
    widths.push(previous_width);
    (width <= previous_width && widths.contains(&width)) || (may_nest && is_one_level_deeper)
}
