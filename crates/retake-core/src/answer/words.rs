//! Detects a missing space at a cut between two words. The cut could equally be inside one word, so a space is inserted
//! only when word lists or the earlier text support it.

use super::characters::{get_first_word, get_last_word, is_letter};
use super::markdown::Cut;

/// Frequent English words that are rarely a suffix of a longer word.
const RARE_SUFFIX_WORDS: &str = "the of that with which from this was were have you your their they will would because";
/// Frequent words that are rarely a prefix of a longer word. The suffix lists below cover the exceptions.
const RARE_PREFIX_WORDS: &str =
    "and that with which from this were have their they would because should could when then than";
const EXCEPTION_SUFFIX_STARTS: [&str; 13] =
    ["roid", "rew", "ante", "ch", "tle", "dr", "hold", "held", "stand", "stood", "ere", "wol", "kful"];
const EXCEPTION_SUFFIXES: &str = "in out ever er ks ked king ce";
/// Frequent words that are often a prefix of a longer word.
const COMMON_PREFIX_WORDS: &str = "the of to is was you your will but not are it as or";
const SENTENCE_OPENERS: &str =
    "A An The This That These It In If I We You They He She But And So For However There Here Let Now";

pub(super) fn lacks_space(cut: &Cut, continuation: &str) -> bool {
    let stem = cut.line.trim_end_matches([',', ';', '.', ':', '!', '?']);
    let (left, right) = (get_last_word(stem), get_first_word(continuation));
    let are_standalone =
        stem[..stem.len() - left.len()].ends_with(' ') && continuation[right.len()..].starts_with([' ', ',', '\'']);
    if left.is_empty() || right.is_empty() || !are_standalone {
        return false;
    }
    match &cut.line[stem.len()..] {
        "" => are_two_words(&cut.text[..cut.text.len() - left.len()], left, right),
        "," | ";" => left.len() > 1,
        "." | ":" | "!" | "?" => left.len() > 1 && has_word(SENTENCE_OPENERS, right),
        _ => false,
    }
}

/// Whether `left` and `right` are separate words. `earlier`, the preceding text, serves as a dictionary.
fn are_two_words(earlier: &str, left: &str, right: &str) -> bool {
    let is_known = |word: &str, letters| word.len() >= letters && has_word(earlier, word);
    let is_ending = right.len() < 2
        || has_word(EXCEPTION_SUFFIXES, right)
        || EXCEPTION_SUFFIX_STARTS.iter().any(|ending| right.starts_with(ending));
    let by_left = has_word(RARE_PREFIX_WORDS, left) && !is_ending && has_word(earlier, "the")
        || has_word(COMMON_PREFIX_WORDS, left) && is_known(right, 5);
    let by_right = has_word(RARE_SUFFIX_WORDS, right)
        && (left.len() > 5 || is_known(left, 3) || has_word(RARE_SUFFIX_WORDS, left));
    let by_both = earlier.contains(&[" ", left, " ", right, " "].concat());
    (by_left || by_right || by_both) && !has_word(earlier, &[left, right].concat())
}

pub(super) fn has_word(text: &str, word: &str) -> bool {
    text.split(|character| !is_letter(character)).any(|other| other == word)
}
