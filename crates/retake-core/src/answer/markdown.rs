//! Minimal Markdown parsing, to determine the construct in which a text was truncated.

/// A line that opens or closes a code block.
#[derive(Clone, Copy, Debug)]
pub(super) struct Fence<'a> {
    /// The run of backticks or tildes.
    pub marker: &'a str,
    /// The info string, usually a language name. May be empty.
    pub info: &'a str,
}

impl<'a> Fence<'a> {
    pub fn parse(line: &'a str) -> Option<Self> {
        let marker = get_fence_marker(line.trim_start());
        let info = line.trim_start()[marker.len()..].trim();
        (marker.len() >= 3 && !info.contains('`')).then_some(Self { marker, info })
    }

    /// Whether the marker is the same character as `open`'s and at least as long. Any other fence is block content.
    pub fn is_as_long_as(&self, open: &Fence) -> bool {
        self.marker.starts_with(open.marker)
    }

    pub fn closes_fence(&self, open: &Fence) -> bool {
        self.info.is_empty() && self.is_as_long_as(open)
    }

    /// Whether the info string suggests that the block may contain nested fences.
    pub fn may_contain_fences(&self) -> bool {
        matches!(self.info, "" | "md" | "mdx" | "markdown" | "text")
    }
}

/// Returns the leading run of backticks or tildes in `text`.
pub(super) fn get_fence_marker(text: &str) -> &str {
    let Some(first @ (b'`' | b'~')) = text.bytes().next() else { return "" };
    &text[..text.bytes().take_while(|&byte| byte == first).count()]
}

/// Returns the fence that is open at the end of `text`, given the fence `open` at its start.
pub(super) fn find_open_fence<'a>(mut open: Option<Fence<'a>>, text: &'a str) -> Option<Fence<'a>> {
    for line in text.split('\n') {
        let line = line.trim_start_matches([' ', '\t', '>']);
        open = match open {
            Some(fence) => Fence::parse(line).is_none_or(|other| !other.closes_fence(&fence)).then_some(fence),
            None => Fence::parse(&line[get_list_marker(line).len()..]),
        };
    }
    open
}

/// Returns the marker that would close the code block that is open at the end of `text`.
pub fn find_unclosed_fence(text: &str) -> Option<&str> {
    find_open_fence(None, text).map(|fence| fence.marker)
}

/// Returns the list marker at the start of `line`, such as `- ` or `12. `, or an empty string.
pub(super) fn get_list_marker(line: &str) -> &str {
    let digits = line.bytes().take_while(u8::is_ascii_digit).count();
    match (digits, &line.as_bytes()[digits..]) {
        (0, [b'-' | b'*' | b'+', b' ', ..]) | (1..=9, [b'.' | b')', b' ', ..]) => &line[..digits + 2],
        _ => "",
    }
}

pub(super) fn is_heading(line: &str) -> bool {
    line.starts_with('#') && line.trim_start_matches('#').starts_with(' ')
}

pub(super) fn is_row(line: &str) -> bool {
    line.trim_start().starts_with('|')
}

/// Whether `line` is a table delimiter row such as `|---|---|`.
pub(super) fn is_delimiter_row(line: &str) -> bool {
    is_row(line) && line.contains('-') && line.bytes().all(|byte| b"|-: \t\r".contains(&byte))
}

/// Counts the unescaped `|` characters in `row`.
pub(super) fn count_cell_borders(row: &str) -> usize {
    let bytes = row.as_bytes();
    (0..bytes.len()).filter(|&index| bytes[index] == b'|' && (index == 0 || bytes[index - 1] != b'\\')).count()
}

/// Splits `text` at its first line break.
pub(super) fn split_line(text: &str) -> (&str, &str) {
    text.split_once('\n').unwrap_or((text, ""))
}

/// Returns the text after the last line break.
pub(super) fn get_last_line(text: &str) -> &str {
    text.rsplit('\n').next().unwrap_or(text)
}

/// Returns `text` from the start of its first non-blank line.
pub(super) fn skip_blank_lines(text: &str) -> &str {
    let blank = &text[..text.len() - text.trim_start().len()];
    &text[blank.len() - get_last_line(blank).len()..]
}

/// Counts the line breaks before the first non-blank line of `text`.
pub(super) fn count_leading_breaks(text: &str) -> usize {
    text[..text.len() - text.trim_start().len()].bytes().filter(|&byte| byte == b'\n').count()
}

/// A truncated text and the Markdown context at its end.
pub(super) struct Cut<'a> {
    pub text: &'a str,
    /// The incomplete last line, without indentation. Empty if the cut is at the start of a line.
    pub line: &'a str,
    /// The opening fence of the code block that contains `line`.
    pub fence: Option<Fence<'a>>,
    /// The header row of the table that contains `line` or directly precedes it.
    pub table: Option<&'a str>,
}

impl<'a> Cut<'a> {
    pub fn new(text: &'a str) -> Self {
        let line = get_last_line(text);
        let above = &text[..text.len() - line.len()];
        let line = line.trim_start();
        let fence = find_open_fence(None, above);
        let header = above.rsplit('\n').skip(1).take_while(|row| is_row(row)).last();
        let table = header.filter(|_| fence.is_none() && (line.is_empty() || is_row(line)));
        Self { text, line, fence, table }
    }

    /// Whether the cut is in a code block, on its opening fence line, or in an inline code span.
    pub fn is_in_code(&self) -> bool {
        let ticks = self.line.bytes().filter(|&byte| byte == b'`').count();
        self.fence.is_some() || ticks % 2 == 1 || !get_fence_marker(self.line).is_empty() && ticks == self.line.len()
    }

    /// Whether `line` is a table row with fewer cells than the header.
    pub fn is_in_row(&self) -> bool {
        self.table
            .is_some_and(|header| !self.line.is_empty() && count_cell_borders(self.line) < count_cell_borders(header))
    }
}
