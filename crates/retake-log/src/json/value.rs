//! A borrowed view of one value in a parsed line.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

const MAX_SAFE_INTEGER: f64 = 9_007_199_254_740_991.0;

/// A hash that replaces a value needed only for equality checks. Equal values have equal digests.
pub type Digest = u64;

/// The byte span of a value. Nodes are stored in preorder: keys and values, or items, follow their container.
#[derive(Clone, Copy, Debug)]
pub(super) struct Node {
    pub start: u32,
    pub end: u32,
    /// The number of nodes in the subtree, including this one.
    pub node_count: u32,
    /// Whether the value is a string that contains a backslash.
    pub has_escape: bool,
}

/// A JSON value, or a missing value. Accessing an absent key or item returns a missing value.
#[derive(Clone, Copy, Debug, Default)]
pub struct Json<'a> {
    pub(super) line: &'a [u8],
    /// The value's node followed by its descendants. Empty if the value is missing.
    pub(super) nodes: &'a [Node],
}

impl<'a> Json<'a> {
    /// Returns the byte range of the value in its line.
    #[inline]
    pub fn span(self) -> Range<usize> {
        self.nodes.first().map_or(0..0, |node| node.start as usize..node.end as usize)
    }

    /// Returns the source bytes of the value.
    #[inline]
    pub fn raw(self) -> &'a [u8] {
        &self.line[self.span()]
    }

    #[inline]
    fn first_byte(self) -> u8 {
        self.nodes.first().map_or(0, |node| self.line[node.start as usize])
    }

    pub fn is_missing(self) -> bool {
        self.nodes.is_empty()
    }

    pub fn exists(self) -> bool {
        !self.is_missing()
    }

    pub fn is_null(self) -> bool {
        self.first_byte() == b'n'
    }

    /// Whether the value is null or missing. JavaScript throws on property access for both.
    pub fn is_nullish(self) -> bool {
        matches!(self.first_byte(), 0 | b'n')
    }

    pub fn is_true(self) -> bool {
        self.first_byte() == b't'
    }

    pub fn is_bool(self) -> bool {
        matches!(self.first_byte(), b't' | b'f')
    }

    pub fn is_object(self) -> bool {
        self.first_byte() == b'{'
    }

    pub fn is_array(self) -> bool {
        self.first_byte() == b'['
    }

    pub fn is_string(self) -> bool {
        self.first_byte() == b'"'
    }

    /// Whether the value is a non-empty string.
    pub fn is_nonempty_string(self) -> bool {
        self.is_string() && self.span().len() > 2
    }

    #[inline]
    fn children(self) -> impl Iterator<Item = Json<'a>> {
        let mut rest = self.nodes.get(1..).unwrap_or_default();
        std::iter::from_fn(move || {
            let (nodes, later) = rest.split_at(rest.first()?.node_count as usize);
            rest = later;
            Some(Json { line: self.line, nodes })
        })
    }

    /// Iterates over an array's items. Empty for any other type.
    #[inline]
    pub fn items(self) -> impl Iterator<Item = Json<'a>> {
        if self.is_array() { self } else { Self::default() }.children()
    }

    pub fn first(self) -> Self {
        self.items().next().unwrap_or_default()
    }

    /// Returns the item of an array of length 1, otherwise a missing value.
    pub fn single_item(self) -> Self {
        if self.items().nth(1).is_none() { self.first() } else { Self::default() }
    }

    /// Iterates over an object's keys and values in source order. Empty for any other type.
    #[inline]
    pub fn members(self) -> impl Iterator<Item = (Json<'a>, Json<'a>)> {
        let mut children = if self.is_object() { self } else { Self::default() }.children();
        std::iter::from_fn(move || Some((children.next()?, children.next()?)))
    }

    #[inline]
    pub fn get(self, key: &str) -> Self {
        self.members().filter(|(name, _)| name.is(key)).last().map_or_else(Self::default, |(_, value)| value)
    }

    /// Returns the first key of an object that is not in `known_keys`.
    pub fn find_unknown_key(self, known_keys: &[&str]) -> Option<Self> {
        self.members().map(|(key, _)| key).find(|key| !key.is_any(known_keys))
    }

    pub fn number(self) -> Option<f64> {
        let raw = self.raw();
        if !matches!(self.first_byte(), b'-' | b'0'..=b'9') {
            None
        } else if raw.len() <= 15 && raw.iter().all(u8::is_ascii_digit) {
            Some(raw.iter().fold(0, |sum, digit| sum * 10 + u64::from(digit - b'0')) as f64)
        } else {
            Some(serde_json::from_slice(raw).unwrap_or(f64::INFINITY))
        }
    }

    /// Returns the value if it is a JavaScript safe integer other than `-0`.
    pub fn integer(self) -> Option<i64> {
        let number = self.number()?;
        let exact = number.abs() <= MAX_SAFE_INTEGER && (number as i64 as f64).to_bits() == number.to_bits();
        exact.then_some(number as i64)
    }

    /// Returns the value if it is a non-negative [integer](Self::integer).
    pub fn count(self) -> Option<u64> {
        self.integer()?.try_into().ok()
    }

    /// Returns the value if it is a [count](Self::count) that fits in `u32`, as a seq, turn or step must.
    pub fn index(self) -> Option<u32> {
        self.integer()?.try_into().ok()
    }

    /// Iterates over this value and all nested values and keys. The yielded containers have no children.
    pub(super) fn iter_flattened(self) -> impl Iterator<Item = Json<'a>> {
        self.nodes.chunks(1).map(move |nodes| Json { line: self.line, nodes })
    }

    /// Hashes the value, ignoring key order, string escapes and number notation.
    pub fn digest(self) -> Digest {
        match self.first_byte() {
            b'{' => self.digest_without(&[]),
            b'[' => self.items().fold(1, |sum, item| compute_digest((sum, item.digest()))),
            b'"' => compute_digest(self.bytes()),
            byte => compute_digest((byte.is_ascii_alphabetic().then_some(byte), self.number().map(f64::to_bits))),
        }
    }

    /// Hashes an object, excluding the members `keys`.
    pub fn digest_without(self, keys: &[&str]) -> Digest {
        let members = self.members().filter(|(key, _)| !key.is_any(keys));
        members.fold(2, |sum: Digest, (key, value)| sum.wrapping_add(compute_digest((key.bytes(), value.digest()))))
    }
}

/// Hashes `parts`, typically a tuple of digests.
pub fn compute_digest(parts: impl Hash) -> Digest {
    let mut hasher = DefaultHasher::new();
    parts.hash(&mut hasher);
    hasher.finish()
}
