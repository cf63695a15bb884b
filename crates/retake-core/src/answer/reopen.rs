//! Handles a continuation that reopens the code block or table in which the text was truncated.

use super::characters::{compute_weight, find_common_prefix};
use super::indentation::strip_repeated_indentation;
use super::join_point::JoinPoint;
use super::markdown::{
    Cut, Fence, count_leading_breaks, find_open_fence, get_fence_marker, is_delimiter_row, is_row, skip_blank_lines,
    split_line,
};
use super::overlap::strip_overlap;

/// Joins a `continuation` that restarts the fence line on which the cut occurred.
pub(super) fn join_restarted_fence<'a>(cut: &Cut, continuation: &'a str) -> Option<JoinPoint<'a>> {
    let partial_marker = get_fence_marker(cut.line);
    let (first, below) = split_line(continuation);
    let fence = Fence::parse(first).filter(|_| !partial_marker.is_empty())?;
    let rest = continuation.strip_prefix(cut.line)?;
    // The two marker runs may instead be the halves of one longer marker.
    let is_long_marker = match cut.fence {
        Some(open) => !fence.closes_fence(&open),
        None if partial_marker != cut.line => false,
        None => {
            (fence.may_contain_fences() || below.is_empty()) && partial_marker.len() < 3
                || below.contains(&[partial_marker, fence.marker].concat())
        }
    };
    (!is_long_marker).then_some(JoinPoint { separator: "", rest })
}

pub(super) fn join_reopened_fence<'a>(cut: &Cut, continuation: &'a str) -> Option<JoinPoint<'a>> {
    let open = find_open_fence(None, cut.text)?;
    let start = skip_blank_lines(continuation);
    let (first, code) = split_line(start);
    let fence = Fence::parse(first).filter(|fence| fence.is_as_long_as(&open))?;
    let on_own_line = cut.line.is_empty() || start.len() < continuation.len();
    if !on_own_line && get_fence_marker(cut.line) == cut.line {
        return None;
    }
    let after_overlap = strip_overlap(cut, code, true);
    if !fence.info.is_empty() {
        if fence.info != open.info && open.may_contain_fences() && after_overlap.is_none() {
            return None;
        }
    } else if after_overlap.is_none() {
        // A fence with no info string closes the block, unless it is followed by code and another closing fence.
        let is_followed = !split_line(code).0.trim().is_empty();
        let is_closed_again = find_open_fence(Some(open), code).is_none() && find_open_fence(None, code).is_some();
        if !is_followed || on_own_line && !is_closed_again {
            return (!on_own_line).then_some(JoinPoint { separator: "\n", rest: continuation });
        }
    }
    Some(match after_overlap {
        Some(rest) => JoinPoint { separator: "", rest },
        None => JoinPoint {
            separator: if starts_next_line(cut, code) { "\n" } else { "" },
            rest: strip_repeated_indentation(cut, code),
        },
    })
}

/// Whether `code` starts a new line instead of completing `cut.line`.
fn starts_next_line(cut: &Cut, code: &str) -> bool {
    let is_opening_line = cut.fence.is_none();
    let is_indented = code.starts_with("  ") || code.starts_with('\t');
    let is_finished =
        cut.line.ends_with([';', '{', '}', ':', ')']) && !code.starts_with([' ', '\r', '\n', '.', ',', ';', ':', ')']);
    let is_rewritten = compute_weight(find_common_prefix(cut.line, code)) >= 6;
    !cut.line.is_empty() && (is_opening_line || is_indented || is_finished || is_rewritten)
}

pub(super) fn join_repeated_header<'a>(cut: &Cut, continuation: &'a str) -> Option<JoinPoint<'a>> {
    let start = skip_blank_lines(continuation);
    let (header, below) = split_line(start);
    let (delimiter, rows) = split_line(below);
    let is_same = cut.table?.split('|').map(str::trim).eq(header.split('|').map(str::trim));
    if !is_same || !is_delimiter_row(delimiter) {
        return None;
    }
    if let Some(rest) = strip_overlap(cut, rows, true) {
        return Some(JoinPoint { separator: "", rest });
    }
    let is_next_table = count_leading_breaks(continuation) + usize::from(cut.line.is_empty()) > 1 && !cut.is_in_row();
    let separator = if !cut.line.is_empty() && is_row(rows) { "\n" } else { "" };
    (!is_next_table).then_some(JoinPoint { separator, rest: rows })
}
