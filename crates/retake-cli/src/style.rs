//! Terminal colors, and escaping of untrusted log text.

use std::borrow::Cow;
use std::fmt::Display;
use std::path::Path;

use anstyle::{AnsiColor, Style};
use jiff::Timestamp;
use jiff::tz::TimeZone;

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const SUCCESS: Style = AnsiColor::Green.on_default();
pub const WARNING: Style = AnsiColor::Yellow.on_default();
pub const ERROR: Style = AnsiColor::Red.on_default();

pub fn apply_style(style: Style, text: impl Display) -> String {
    format!("{style}{text}{style:#}")
}

/// Whether `character` is a control character or a bidirectional embedding, override or isolate.
pub fn is_unsafe(character: char) -> bool {
    character.is_control() || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

fn escape_unsafe<'a>(text: &'a str, keep: &[char]) -> Cow<'a, str> {
    let needs_escape = |character| is_unsafe(character) && !keep.contains(&character);
    if !text.contains(needs_escape) {
        return text.into();
    }
    let mut safe = String::with_capacity(text.len());
    for character in text.replace("\r\n", "\n").chars() {
        if needs_escape(character) { safe.extend(character.escape_default()) } else { safe.push(character) }
    }
    safe.into()
}

/// Escapes unsafe characters in multi-line `text`, keeping newlines and tabs.
pub fn escape_block(text: &str) -> Cow<'_, str> {
    escape_unsafe(text, &['\n', '\t'])
}

/// Escapes all unsafe characters in `text`, including newlines and tabs.
pub fn escape_line(text: &str) -> Cow<'_, str> {
    escape_unsafe(text, &[])
}

pub fn format_path(path: &Path) -> String {
    escape_line(&path.to_string_lossy()).into()
}

/// Formats a Unix time in milliseconds as local time, to the minute.
pub fn format_time(milliseconds: i64) -> String {
    let format_local_time =
        |time: Timestamp| time.to_zoned_datetime(TimeZone::system()).strftime("%Y-%m-%d %H:%M").to_string();
    Timestamp::from_millisecond(milliseconds).map_or_default(format_local_time)
}

/// Formats `number` with a pluralized `noun`: "1 turn", "2 turns".
pub fn format_count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
