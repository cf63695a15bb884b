//! Character classification and word boundaries.

use unicode_width::UnicodeWidthChar;

/// Whether `character` is a Chinese, Japanese or Korean letter, which represents about one syllable. Only these
/// scripts have letters that are two columns wide.
pub(super) fn is_cjk_letter(character: char) -> bool {
    character.is_alphabetic() && character.width() == Some(2)
}

/// Whether `character` is a letter of a non-CJK script.
pub(super) fn is_letter(character: char) -> bool {
    character.is_alphabetic() && !is_cjk_letter(character)
}

/// Estimates the information in `text`: 1 per letter or digit, 2 per CJK character, 0 for whitespace and symbols.
pub(super) fn compute_weight(text: &str) -> usize {
    let letters_and_digits = text.chars().filter(|character| character.is_alphanumeric());
    letters_and_digits.map(|character| if is_cjk_letter(character) { 2 } else { 1 }).sum()
}

/// Returns the leading run of letters in `text`.
pub(super) fn get_first_word(text: &str) -> &str {
    &text[..text.len() - text.trim_start_matches(is_letter).len()]
}

/// Returns the trailing run of letters in `text`.
pub(super) fn get_last_word(text: &str) -> &str {
    &text[text.trim_end_matches(is_letter).len()..]
}

pub(super) fn find_common_prefix<'a>(left: &'a str, right: &str) -> &'a str {
    let same = left.chars().zip(right.chars()).take_while(|(left, right)| left == right);
    &left[..same.map(|(character, _)| character.len_utf8()).sum()]
}

pub(super) fn find_common_suffix<'a>(left: &'a str, right: &str) -> &'a str {
    let same = left.chars().rev().zip(right.chars().rev()).take_while(|(left, right)| left == right);
    &left[left.len() - same.map(|(character, _)| character.len_utf8()).sum::<usize>()..]
}
