//! JavaScript strings, which may contain lone surrogates.

use std::borrow::Cow;

/// A JSON string stored losslessly as WTF-8, so that a surrogate pair split across chunks is restored by concatenation.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Text(Vec<u8>);

impl From<Vec<u8>> for Text {
    fn from(bytes: Vec<u8>) -> Self {
        Self(bytes)
    }
}

impl Text {
    pub fn push(&mut self, other: &Text) {
        self.0.extend_from_slice(&other.0);
    }

    pub fn is_blank(&self) -> bool {
        is_blank(&self.to_well_formed())
    }

    /// Converts to valid Unicode, as providers require: a trailing high surrogate is dropped, and any other lone
    /// surrogate becomes U+FFFD.
    pub fn to_well_formed(&self) -> Cow<'_, str> {
        decode_wtf8_lossy(match &self.0[..] {
            [bytes @ .., 0xED, 0xA0..=0xAF, _] => bytes,
            bytes => bytes,
        })
    }
}

/// Decodes WTF-8, replacing lone surrogates and invalid UTF-8 with U+FFFD.
pub(crate) fn decode_wtf8_lossy(bytes: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = std::str::from_utf8(bytes) {
        return text.into();
    }
    let (mut units, mut rest) = (Vec::with_capacity(bytes.len()), bytes);
    while let Some(offset) = find_surrogate(rest) {
        units.extend(String::from_utf8_lossy(&rest[..offset]).encode_utf16());
        units.push(0xD000 | (u16::from(rest[offset + 1] & 0x3F) << 6) | u16::from(rest[offset + 2] & 0x3F));
        rest = &rest[offset + 3..];
    }
    units.extend(String::from_utf8_lossy(rest).encode_utf16());
    String::from_utf16_lossy(&units).into()
}

/// Returns the offset of the first encoded surrogate in the WTF-8 `bytes`.
pub(crate) fn find_surrogate(bytes: &[u8]) -> Option<usize> {
    bytes.windows(3).position(|window| matches!(window, [0xED, 0xA0..=0xBF, 0x80..=0xBF]))
}

/// Whether `text` contains only whitespace as defined by Rust or JavaScript. JavaScript adds U+FEFF.
pub fn is_blank(text: &str) -> bool {
    text.chars().all(|character| character.is_whitespace() || character == '\u{FEFF}')
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::json::Parser;

    fn join_chunks(chunks: &str) -> String {
        let mut text = Text::default();
        for chunk in Parser::default().parse(chunks.as_bytes()).unwrap().items() {
            text.push(&chunk.exact_text().unwrap());
        }
        text.to_well_formed().into_owned()
    }

    #[test]
    fn restores_surrogate_pair_split_across_chunks() {
        assert_eq!(join_chunks(r#"["好\ud83d", "\ude00!"]"#), "好😀!");
    }

    #[test]
    fn drops_trailing_high_surrogate() {
        assert_eq!(join_chunks(r#"["ok \ud83d"]"#), "ok ");
    }

    #[test]
    fn replaces_other_lone_surrogates() {
        assert_eq!(join_chunks(r#"["a\ude00b\ud83dc"]"#), "a\u{FFFD}b\u{FFFD}c");
    }
}
