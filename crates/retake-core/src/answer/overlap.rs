//! Detects overlap: a suffix of the truncated text that the model repeats at the start of its continuation.
//!
//! Text may also repeat intentionally at the cut, and dropping that would lose words. A match therefore counts as an
//! overlap only if it is too long to be a coincidence and is not part of a repeating pattern.

use super::characters::{
    compute_weight, find_common_prefix, find_common_suffix, get_first_word, get_last_word, is_letter,
};
use super::markdown::{
    Cut, count_cell_borders, get_last_line, get_list_marker, is_heading, is_row, skip_blank_lines, split_line,
};

/// The minimum [`compute_weight`] of an overlap that starts at a line start, at a word start, or anywhere.
const MIN_LINE_WEIGHT: usize = 8;
const MIN_PHRASE_WEIGHT: usize = 12;
const MIN_MID_WORD_WEIGHT: usize = 16;
/// The minimum weight of a single-word overlap, as in "extraord" + "extraordinary". Excludes "murmur" and "couscous".
const MIN_WORD_WEIGHT: usize = 5;
/// The minimum weight of a sentence that is repeated on a new line.
const MIN_SENTENCE_WEIGHT: usize = 24;

/// Returns `continuation` without its leading overlap, or `None` if it has none. `is_reopened` means that the model has
/// just reopened the code block or table, so that `continuation` starts a line.
pub(super) fn strip_overlap<'a>(cut: &Cut, continuation: &'a str, is_reopened: bool) -> Option<&'a str> {
    [continuation, skip_blank_lines(continuation), strip_ellipsis(continuation)].into_iter().find_map(|start| {
        let (overlap, rest) = start.split_at(find_overlap_length(cut.text, start));
        let before = &cut.text[..cut.text.len() - overlap.len()];
        let on_new_line = !is_reopened && continuation[..continuation.len() - start.len()].contains('\n');
        let has_prefix = start.len() < continuation.len();
        let found = Match { cut, before, overlap, rest, is_reopened, on_new_line, has_prefix };
        (!overlap.trim().is_empty() && found.is_significant() && !found.is_in_pattern()).then_some(rest)
    })
}

/// Strips the whitespace and ellipsis that may precede an overlap.
pub(super) fn strip_ellipsis(continuation: &str) -> &str {
    let continuation = continuation.trim_start();
    continuation.trim_prefix("...").trim_start_matches(['…', ' '])
}

/// Returns the length of the longest suffix of `text` that is a prefix of `continuation` (Knuth-Morris-Pratt).
pub(super) fn find_overlap_length(text: &str, continuation: &str) -> usize {
    let longest = text.len().min(continuation.len());
    let (text, continuation) = (&text.as_bytes()[text.len() - longest..], &continuation.as_bytes()[..longest]);
    let advance_match = |fallbacks: &[usize], mut matched: usize, byte: u8| {
        while matched > 0 && continuation[matched] != byte {
            matched = fallbacks[matched - 1];
        }
        matched + usize::from(continuation[matched] == byte)
    };
    let mut fallbacks = vec![0; longest];
    for index in 1..longest {
        fallbacks[index] = advance_match(&fallbacks, fallbacks[index - 1], continuation[index]);
    }
    text.iter().fold(0, |matched, &byte| advance_match(&fallbacks, matched, byte))
}

/// A candidate overlap. The truncated text is `before + overlap`, and the continuation is `overlap + rest`.
struct Match<'a> {
    cut: &'a Cut<'a>,
    before: &'a str,
    overlap: &'a str,
    rest: &'a str,
    is_reopened: bool,
    /// Whether a line break preceded the match, which could then also be the next line.
    on_new_line: bool,
    /// Whether any whitespace or ellipsis preceded the match.
    has_prefix: bool,
}

impl Match<'_> {
    fn starts_line(&self) -> bool {
        get_last_line(self.before).trim().is_empty()
    }

    fn is_significant(&self) -> bool {
        let Self { cut, overlap, rest, .. } = *self;
        let overlap_weight = compute_weight(overlap);
        if self.starts_line() {
            let is_entry = cut.table.is_some() || cut.fence.is_none() && !get_list_marker(overlap).is_empty();
            return if overlap.contains('\n') {
                overlap_weight >= if is_entry { MIN_WORD_WEIGHT } else { MIN_LINE_WEIGHT }
            } else {
                self.restarts_line()
            };
        }
        if self.on_new_line || overlap.starts_with(['\r', '\n']) {
            return overlap_weight >= MIN_SENTENCE_WEIGHT
                && !cut.is_in_code()
                && !is_heading(cut.line)
                && cut.table.is_none();
        }
        // Cells often repeat, so accept the match only if dropping it gives the row the header's cell count.
        if is_row(cut.line) && overlap.contains('|') {
            return cut.is_in_row() && self.completes_row();
        }
        let starts_word = !(self.before.ends_with(is_letter) && overlap.starts_with(is_letter));
        let is_word = !self.has_prefix && get_first_word(overlap) == overlap;
        let min_weight = match (starts_word, is_word) {
            (true, true) if rest.starts_with(is_letter) => MIN_WORD_WEIGHT - 1,
            (true, true) => MIN_WORD_WEIGHT,
            (true, false) if overlap.trim_start().starts_with(|first: char| first.is_ascii_punctuation()) => {
                MIN_SENTENCE_WEIGHT
            }
            (true, false) if !self.before.ends_with(|last: char| last.is_ascii_punctuation()) => MIN_PHRASE_WEIGHT,
            _ => MIN_MID_WORD_WEIGHT,
        };
        overlap_weight >= min_weight
    }

    /// Decides a match that covers the entire incomplete line.
    fn restarts_line(&self) -> bool {
        let Self { cut, overlap, rest, .. } = *self;
        let overlap_weight = compute_weight(overlap);
        if cut.is_in_row() {
            return self.completes_row();
        }
        if is_row(cut.line) && self.has_prefix && !self.on_new_line {
            return false;
        }
        if self.is_reopened {
            return overlap_weight > 0;
        }
        let is_item = !cut.is_in_code() && !get_list_marker(cut.line).is_empty();
        let splits_word = !get_last_word(overlap).is_empty() && rest.starts_with(is_letter);
        if self.on_new_line {
            // The next line may share the prefix: `import os.path` after `import os`, or `- Apple pie` after `- Apple`.
            let is_same_line = split_line(rest).0.trim().is_empty();
            let is_numbered = is_item && cut.line.starts_with(|first: char| first.is_ascii_digit());
            return match cut.fence {
                Some(_) => overlap_weight >= MIN_LINE_WEIGHT && !is_same_line && cut.line.ends_with(' '),
                None if is_item => {
                    is_numbered
                        || overlap_weight >= MIN_LINE_WEIGHT && (is_same_line || splits_word || overlap.ends_with(' '))
                }
                None => overlap_weight >= MIN_LINE_WEIGHT,
            };
        }
        let is_bare_marker = matches!(cut.line, "-" | "*") && rest.starts_with(' ') || is_item && overlap_weight == 0;
        if is_bare_marker {
            return cut.fence.is_none()
                && compute_weight(split_line(rest).0) > 0
                && !rest.trim_start().starts_with(['-', '*']);
        }
        let is_marked = is_item || cut.fence.is_none() && is_heading(cut.line);
        let is_word = get_first_word(cut.line) == cut.line;
        let is_phrase = cut.line.trim_end().contains(' ');
        let min_weight = match (splits_word, is_word) {
            _ if is_marked => 1,
            (true, false) => 2,
            (true, true) => MIN_WORD_WEIGHT - 1,
            (false, true) if !self.has_prefix => MIN_WORD_WEIGHT,
            (false, _) if is_phrase => MIN_WORD_WEIGHT,
            (false, _) => MIN_LINE_WEIGHT,
        };
        overlap_weight >= min_weight
    }

    /// Whether the incomplete row has as many cells as the header after the match is dropped.
    fn completes_row(&self) -> bool {
        self.cut.table.is_some_and(|header| {
            count_cell_borders(self.cut.line) + count_cell_borders(split_line(self.rest).0)
                == count_cell_borders(header)
        })
    }

    /// Whether the match is part of an intentional repetition, such as a chorus, rows of zeros or repeated calls.
    fn is_in_pattern(&self) -> bool {
        let Self { before, overlap, rest, .. } = *self;
        let overlap_weight = overlap.trim();
        let period = overlap_weight.len()
            - find_overlap_length(overlap_weight.strip_prefix(|_| true).unwrap_or_default(), overlap_weight);
        let is_periodic = period < overlap_weight.len() && period * 2 <= overlap_weight.len() + 1;
        let repeats_three_times =
            before.trim_end().ends_with(overlap_weight) || rest.trim_start().starts_with(overlap_weight);
        if is_periodic || repeats_three_times && compute_weight(overlap_weight) > 0 && !self.cut.is_in_row() {
            return true;
        }
        if self.starts_line() {
            let is_whole_lines = self.cut.line.is_empty() || split_line(rest).0.trim().is_empty();
            return is_whole_lines && has_duplicate_lines(before);
        }
        let (first_line, cut_line) = (get_last_line(before).trim(), get_last_line(overlap).trim());
        let are_lines_similar =
            first_line == cut_line || compute_weight(find_common_prefix(first_line, cut_line)) >= MIN_LINE_WEIGHT;
        overlap.contains('\n') && are_lines_similar
            || compute_weight(find_common_suffix(before, overlap)) >= 3
            || compute_weight(find_common_prefix(rest, overlap)) >= 3
    }
}

/// Whether `text` has two identical consecutive lines of at least `MIN_LINE_WEIGHT`.
fn has_duplicate_lines(text: &str) -> bool {
    text.split('\n')
        .zip(text.split('\n').skip(1))
        .any(|(line, next)| line == next && compute_weight(line) >= MIN_LINE_WEIGHT)
}
