//! A single-pass parser that validates a line and records the byte span of each value.

use super::value::{Json, Node};

/// The maximum nesting depth of arrays and objects in one line.
pub const MAX_DEPTH: usize = 512;
/// The maximum line length in bytes.
pub const MAX_LINE_BYTES: usize = 64 << 20;
/// The maximum number of values in one line. A value of 2 bytes in the line needs a 16-byte `Node`.
const MAX_VALUES: usize = 4_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SyntaxError {
    #[error("the line is not JSON (column {})", .0 + 1)]
    InvalidAt(usize),
    #[error("the line is blank")]
    Blank,
    #[error("the line nests deeper than {MAX_DEPTH} levels")]
    TooDeep,
    #[error("the line is longer than {} MiB", MAX_LINE_BYTES >> 20)]
    TooLong,
    #[error("the line holds more than {} million values", MAX_VALUES / 1_000_000)]
    TooManyValues,
}

/// Parses one line at a time, reusing its node buffer.
#[derive(Debug, Default)]
pub struct Parser {
    nodes: Vec<Node>,
}

impl Parser {
    /// Accepts exactly what JavaScript's `JSON.parse` does, within the limits.
    pub fn parse<'a>(&'a mut self, line: &'a [u8]) -> Result<Json<'a>, SyntaxError> {
        if line.len() > MAX_LINE_BYTES {
            return Err(SyntaxError::TooLong);
        }
        self.nodes.clear();
        let mut scanner = Scanner { line, nodes: &mut self.nodes, error: SyntaxError::InvalidAt(0) };
        if scanner.peek_token(0).0 == line.len() {
            return Err(SyntaxError::Blank);
        }
        let Some(end) = scanner.parse_value(0, 0) else { return Err(scanner.error) };
        match scanner.peek_token(end) {
            (offset, _) if offset < line.len() => Err(SyntaxError::InvalidAt(offset)),
            _ => Ok(Json { line, nodes: &self.nodes }),
        }
    }
}

/// Each `parse_*` method takes the start offset of a token and returns its end offset, or sets `error`.
struct Scanner<'a> {
    line: &'a [u8],
    nodes: &'a mut Vec<Node>,
    error: SyntaxError,
}

impl Scanner<'_> {
    #[inline(always)]
    fn get_byte(&self, offset: usize) -> u8 {
        self.line.get(offset).copied().unwrap_or(0)
    }

    /// Returns the offset and value of the first non-whitespace byte at or after `offset`.
    #[inline(always)]
    fn peek_token(&self, mut offset: usize) -> (usize, u8) {
        loop {
            let byte = self.get_byte(offset);
            if byte > b' ' || !matches!(byte, b' ' | b'\t' | b'\r' | b'\n') {
                return (offset, byte);
            }
            offset += 1;
        }
    }

    #[cold]
    fn record_error(&mut self, offset: usize) -> Option<usize> {
        self.error = SyntaxError::InvalidAt(offset);
        None
    }

    #[inline(always)]
    fn push_leaf(&mut self, start: usize, end: usize, has_escape: bool) -> Option<usize> {
        self.nodes.push(Node { start: start as u32, end: end as u32, node_count: 1, has_escape });
        Some(end)
    }

    #[inline(always)]
    fn parse_value(&mut self, offset: usize, depth: usize) -> Option<usize> {
        match self.peek_token(offset) {
            (offset, b'"') => self.parse_string(offset),
            (offset, b'0'..=b'9' | b'-') => self.parse_number(offset),
            (offset, b'{') => self.parse_container::<b'}'>(offset, depth),
            (offset, b'[') => self.parse_container::<b']'>(offset, depth),
            (offset, _) => self.parse_literal(offset),
        }
    }

    fn parse_container<const CLOSE: u8>(&mut self, start: usize, depth: usize) -> Option<usize> {
        if depth == MAX_DEPTH {
            self.error = SyntaxError::TooDeep;
            return None;
        }
        let index = self.nodes.len();
        self.push_leaf(start, start, false);
        let (mut offset, first) = self.peek_token(start + 1);
        if first != CLOSE {
            loop {
                if CLOSE == b'}' {
                    offset = self.parse_key(offset)?;
                }
                let end = self.parse_value(offset, depth + 1)?;
                let (next, byte) = self.peek_token(end);
                if self.nodes.len() > MAX_VALUES {
                    self.error = SyntaxError::TooManyValues;
                    return None;
                } else if byte == b',' {
                    offset = next + 1;
                } else if byte == CLOSE {
                    offset = next;
                    break;
                } else {
                    return self.record_error(next);
                }
            }
        }
        let node_count = (self.nodes.len() - index) as u32;
        self.nodes[index] = Node { start: start as u32, end: offset as u32 + 1, node_count, has_escape: false };
        Some(offset + 1)
    }

    /// Parses an object key and the colon after it.
    #[inline(always)]
    fn parse_key(&mut self, offset: usize) -> Option<usize> {
        let end = match self.peek_token(offset) {
            (offset, b'"') => self.parse_string(offset)?,
            (offset, _) => return self.record_error(offset),
        };
        match self.peek_token(end) {
            (offset, b':') => Some(offset + 1),
            (offset, _) => self.record_error(offset),
        }
    }

    #[inline(always)]
    fn parse_string(&mut self, start: usize) -> Option<usize> {
        let (mut offset, mut has_escape) = (start + 1, false);
        loop {
            offset = self.skip_plain_text(offset);
            match self.get_byte(offset) {
                b'"' => return self.push_leaf(start, offset + 1, has_escape),
                b'\\' => offset = self.parse_escape(offset)?,
                _ => return self.record_error(offset),
            }
            has_escape = true;
        }
    }

    /// Skips to the next quote, backslash or control character, eight bytes at a time.
    #[inline(always)]
    fn skip_plain_text(&self, mut offset: usize) -> usize {
        const ONES: u64 = u64::MAX / 255;
        let mask_bytes_below = |word: u64, limit: u64| word.wrapping_sub(ONES * limit) & !word;
        while let Some(bytes) = self.line.get(offset..).and_then(<[u8]>::first_chunk) {
            let word = u64::from_le_bytes(*bytes);
            // XOR with 2 maps `"` to 0x20 and keeps control characters below 0x20.
            let stops =
                (mask_bytes_below(word ^ (ONES * 2), 0x21) | mask_bytes_below(word ^ (ONES * 0x5c), 1)) & (ONES << 7);
            if stops != 0 {
                return offset + stops.trailing_zeros() as usize / 8;
            }
            offset += 8;
        }
        while !matches!(self.get_byte(offset), b'"' | b'\\' | ..0x20) {
            offset += 1;
        }
        offset
    }

    #[inline(always)]
    fn parse_escape(&mut self, offset: usize) -> Option<usize> {
        match self.get_byte(offset + 1) {
            b'"' | b'\\' | b'/' | b'b' | b'f' | b'n' | b'r' | b't' => Some(offset + 2),
            b'u' if (2..6).all(|digit| self.get_byte(offset + digit).is_ascii_hexdigit()) => Some(offset + 6),
            _ => self.record_error(offset),
        }
    }

    #[inline(always)]
    fn parse_number(&mut self, start: usize) -> Option<usize> {
        let mut offset = start + usize::from(self.get_byte(start) == b'-');
        offset = if self.get_byte(offset) == b'0' { offset + 1 } else { self.parse_digits(offset)? };
        if self.get_byte(offset) == b'.' {
            offset = self.parse_digits(offset + 1)?;
        }
        if self.get_byte(offset) | 0x20 == b'e' {
            offset = self.parse_digits(offset + 1 + usize::from(matches!(self.get_byte(offset + 1), b'+' | b'-')))?;
        }
        self.push_leaf(start, offset, false)
    }

    #[inline(always)]
    fn parse_digits(&mut self, start: usize) -> Option<usize> {
        let mut offset = start;
        while self.get_byte(offset).is_ascii_digit() {
            offset += 1;
        }
        if offset == start { self.record_error(offset) } else { Some(offset) }
    }

    fn parse_literal(&mut self, offset: usize) -> Option<usize> {
        let rest = self.line.get(offset..).unwrap_or_default();
        match ["true", "false", "null"].iter().find(|word| rest.starts_with(word.as_bytes())) {
            Some(word) => self.push_leaf(offset, offset + word.len(), false),
            None => self.record_error(offset),
        }
    }
}
