//! Accessors for JSON strings, whose contents may be invalid Unicode.

use std::borrow::Cow;
use std::fmt;

use serde::Deserializer;
use serde::de::Visitor;

use super::value::Json;
use crate::text::{Text, decode_wtf8_lossy, find_surrogate};

impl<'a> Json<'a> {
    /// Returns the unescaped contents of a string as WTF-8.
    #[inline]
    pub(super) fn bytes(self) -> Option<Cow<'a, [u8]>> {
        match self.raw() {
            [b'"', inner @ .., _] if !self.nodes[0].has_escape => Some(Cow::Borrowed(inner)),
            raw @ [b'"', ..] => unescape_literal(raw).map(Cow::Owned),
            _ => None,
        }
    }

    /// Whether the value is a string equal to `text`.
    #[inline]
    pub fn is(self, text: &str) -> bool {
        match self.nodes.first() {
            Some(node) if node.has_escape => self.bytes().is_some_and(|bytes| *bytes == *text.as_bytes()),
            Some(node) if (node.end - node.start) as usize == text.len() + 2 => {
                matches!(self.raw(), [b'"', inner @ .., _] if inner == text.as_bytes())
            }
            _ => false,
        }
    }

    #[inline]
    pub fn is_any(self, texts: &[&str]) -> bool {
        texts.iter().any(|text| self.is(text))
    }

    /// Returns the contents of a string, with U+FFFD for lone surrogates and invalid UTF-8.
    pub fn text(self) -> Option<Cow<'a, str>> {
        Some(match self.bytes()? {
            Cow::Borrowed(bytes) => decode_wtf8_lossy(bytes),
            Cow::Owned(bytes) => {
                String::from_utf8(bytes).unwrap_or_else(|error| decode_wtf8_lossy(error.as_bytes()).into()).into()
            }
        })
    }

    /// Like [`Self::text`], but returns an owned `String`.
    pub fn string(self) -> Option<String> {
        self.text().map(String::from)
    }

    /// Returns the contents of a string, converted by [`Text::to_well_formed`].
    pub fn well_formed_text(self) -> Option<String> {
        Some(self.exact_text()?.to_well_formed().into_owned())
    }

    /// Returns the source text of any value, for a line that is known to be valid UTF-8.
    pub fn source_text(self) -> Cow<'a, str> {
        String::from_utf8_lossy(self.raw())
    }

    /// Returns the contents of a string losslessly, for concatenation with other chunks.
    pub fn exact_text(self) -> Option<Text> {
        Some(self.bytes()?.into_owned().into())
    }

    /// Whether the value is a string with a non-whitespace character.
    pub fn is_visible_text(self) -> bool {
        match self.raw() {
            [b'"', first, ..] if first.is_ascii_alphanumeric() => true,
            _ => self.exact_text().is_some_and(|text| !text.is_blank()),
        }
    }

    /// Iterates over the nested strings, including keys, that contain a lone surrogate.
    pub fn find_ill_formed_strings(self) -> impl Iterator<Item = Json<'a>> {
        self.iter_flattened().filter(|string| {
            string.nodes[0].has_escape
                && memchr::memmem::find(string.raw(), b"\\u").is_some()
                && string.bytes().is_some_and(|bytes| find_surrogate(&bytes).is_some())
        })
    }

    pub fn has_lone_surrogate(self) -> bool {
        self.find_ill_formed_strings().next().is_some()
    }
}

/// Formats the first 80 bytes of the value's source text, for error messages.
impl fmt::Display for Json<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const MAX_DISPLAYED_BYTES: usize = 80;
        match self.raw() {
            [] => f.write_str("nothing"),
            raw if raw.len() > MAX_DISPLAYED_BYTES => {
                write!(f, "{}…", String::from_utf8_lossy(&raw[..MAX_DISPLAYED_BYTES]))
            }
            raw => f.write_str(&String::from_utf8_lossy(raw)),
        }
    }
}

fn unescape_literal(literal: &[u8]) -> Option<Vec<u8>> {
    struct BytesVisitor;
    impl Visitor<'_> for BytesVisitor {
        type Value = Vec<u8>;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("a string")
        }

        fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Vec<u8>, E> {
            Ok(bytes.to_vec())
        }
    }
    serde_json::Deserializer::from_slice(literal).deserialize_bytes(BytesVisitor).ok()
}
