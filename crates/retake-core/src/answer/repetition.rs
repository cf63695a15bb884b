//! Trims repetition loops, in which a model repeats the same text until its stream fails.

use retake_log::stream::VisibleText;

/// A periodic suffix is a loop if it has at least this many bytes and this many periods.
const MIN_LOOP_BYTES: usize = 2000;
const MIN_LOOP_PERIODS: usize = 8;

/// Returns `text` with the loop at the end of each block truncated to its first period.
pub fn trim_loops(text: &VisibleText) -> VisibleText {
    VisibleText(text.0.iter().map(|block| trim_loop(block).into()).collect())
}

fn trim_loop(text: &str) -> &str {
    // The Knuth-Morris-Pratt failure function of the reversed text gives the shortest period of every suffix.
    let reversed: Vec<u8> = text.bytes().rev().collect();
    let mut borders = vec![0; reversed.len()];
    let mut first_period = None;
    for (index, &byte) in reversed.iter().enumerate().skip(1) {
        let mut border = borders[index - 1];
        while border > 0 && reversed[border] != byte {
            border = borders[border - 1];
        }
        borders[index] = border + usize::from(reversed[border] == byte);
        let (length, period) = (index + 1, index + 1 - borders[index]);
        if length >= MIN_LOOP_BYTES && length / period >= MIN_LOOP_PERIODS {
            first_period = Some(text.len() - length..text.len() - length + period);
        }
    }
    let Some(period) = first_period else { return text };
    // The period may start in the line before the loop, so extend it to the end of a line where it has line breaks.
    let line_end = text.as_bytes()[period.end - 1..].iter().position(|&byte| byte == b'\n');
    &text[..text.ceil_char_boundary(period.end + line_end.unwrap_or(0))]
}
