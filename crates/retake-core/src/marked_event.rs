//! A host event with the plugin's marks on it.

use retake_log::event::Event;
use retake_log::json::{Json, Parser};
use retake_log::rules::Kind;

use crate::format::{MessageMarks, Record};
use crate::work_event::WorkEvent;

#[derive(Clone, Debug, Default)]
pub struct MarkedEvent {
    pub event: Event,
    /// Set if the event is a plugin record.
    pub record: Option<Record>,
    pub marks: MessageMarks,
    pub work: Option<WorkEvent>,
}

impl MarkedEvent {
    pub fn read(kind: Kind, row: Json<'_>) -> Self {
        Self {
            event: Event::read(kind, row),
            record: if kind == Kind::Unknown { Record::read(row) } else { None },
            marks: if kind.role().is_some() { MessageMarks::read(kind, row) } else { MessageMarks::default() },
            work: WorkEvent::read(kind, row),
        }
    }

    /// Parses JSON Lines, skipping any line that is not valid JSON. The plugin passes only the fields that
    /// `event_rules` declares, so a field that is read here must be listed there.
    pub fn read_lines(lines: &str) -> impl Iterator<Item = Self> {
        let mut parser = Parser::default();
        lines
            .lines()
            .filter_map(move |line| parser.parse(line.as_bytes()).ok().map(|row| Self::read(Kind::from_row(row), row)))
    }
}
