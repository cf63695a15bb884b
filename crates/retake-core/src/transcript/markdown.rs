//! Renders a transcript as Markdown, joining each continued answer into one text.

use std::collections::BTreeMap;

use retake_log::Turn;

use super::record::{Entry, EntryKind, TakePosition, Transcript, TurnRecord};
use crate::answer::{SegmentBuilder, find_unclosed_fence};
use crate::history::{Role, TakeState};

/// The maximum number of lines shown for a tool result.
const MAX_RESULT_LINES: usize = 20;

/// One Markdown block; blocks are separated by a blank line. `text` is untrusted and must be escaped for a terminal.
#[derive(Debug)]
pub struct Paragraph {
    pub tone: Tone,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    Plain,
    Bold,
    Dim,
    Warn,
}

/// Yields the title and then each turn's paragraphs, rendering turns lazily.
pub fn render_markdown(transcript: &Transcript) -> impl Iterator<Item = Paragraph> {
    let mut writer = Writer { joins: Joins::from_turns(&transcript.turns), paragraphs: Vec::new() };
    writer
        .push(Tone::Bold, format!("# {}", escape_newlines(transcript.title.as_deref().unwrap_or("Untitled session"))));
    let title = std::mem::take(&mut writer.paragraphs);
    title.into_iter().chain(transcript.turns.iter().flat_map(move |turn| {
        writer.write_turn(turn);
        std::mem::take(&mut writer.paragraphs)
    }))
}

/// Identifies an entry by its turn and its index in that turn.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct EntryId {
    turn: Turn,
    index: usize,
}

/// The joined texts that result from Continue turns.
#[derive(Default)]
struct Joins {
    /// The full text of each continued answer, keyed by its first entry.
    texts: BTreeMap<EntryId, String>,
    /// For each later entry of a continued answer, the turn of its first entry.
    began_in: BTreeMap<EntryId, Turn>,
    /// Maps each failed turn to the turn that continued it.
    continued_in: BTreeMap<Turn, Turn>,
}

impl Joins {
    fn from_turns(turns: &[TurnRecord]) -> Self {
        let mut joins = Self::default();
        let mut takes = BTreeMap::<Turn, Vec<&TurnRecord>>::new();
        for record in turns.iter().filter(|record| record.role.is_request_turn() || record.role == Role::Revise) {
            if let Some(take) = record.take.as_ref().filter(|_| !record.undone) {
                takes.entry(take.id).or_default().push(record);
            }
        }
        for records in takes.values().filter(|records| records.len() > 1) {
            joins.add_take(records);
        }
        joins
    }

    fn add_take(&mut self, records: &[&TurnRecord]) {
        for pair in records.windows(2).filter(|pair| pair[1].role == Role::Continue) {
            self.continued_in.insert(pair[0].turn, pair[1].turn);
        }
        let mut builder = SegmentBuilder::default();
        for record in records {
            builder.start_turn(record.role == Role::Continue);
            for (index, entry) in record.entries.iter().enumerate() {
                match entry.kind {
                    EntryKind::Answer | EntryKind::Kept | EntryKind::Edited => {
                        builder.add_texts(EntryId { turn: record.turn, index }, vec![entry.text.clone()]);
                    }
                    EntryKind::ToolCall => builder.close(),
                    _ => {}
                }
            }
            if record.closes_text {
                builder.close();
            }
        }
        for segment in builder.list.iter().filter(|segment| segment.parts.len() > 1) {
            let first = segment.parts[0];
            self.texts.insert(first, segment.text());
            self.began_in.extend(segment.parts[1..].iter().map(|&part| (part, first.turn)));
        }
    }
}

struct Writer {
    joins: Joins,
    paragraphs: Vec<Paragraph>,
}

impl Writer {
    fn push(&mut self, tone: Tone, text: impl Into<String>) {
        self.paragraphs.push(Paragraph { tone, text: text.into() });
    }

    fn write_turn(&mut self, record: &TurnRecord) {
        if matches!(record.role, Role::Hidden | Role::Keep) && record.entries.is_empty() {
            return;
        }
        self.push(Tone::Bold, format_heading(record));
        let mut speaker = None;
        for (index, entry) in record.entries.iter().enumerate() {
            if let Some(first) = self.joins.began_in.get(&EntryId { turn: record.turn, index }) {
                self.push(Tone::Dim, format!("> The text that it added is shown with that of turn {first}."));
                continue;
            }
            let joined_text = self.joins.texts.remove(&EntryId { turn: record.turn, index });
            let (tone, label) = match entry.kind {
                EntryKind::Attachment if speaker.is_some() => (Tone::Bold, speaker.unwrap_or_default()),
                EntryKind::Kept if joined_text.is_some() => get_label(EntryKind::Answer),
                kind => get_label(kind),
            };
            if speaker.replace(label) != Some(label) {
                self.push(tone, label);
            }
            self.write_entry(entry, joined_text.as_deref().unwrap_or(&entry.text).trim_end());
        }
        if let Some(ending) = record.describe_ending().filter(|_| record.role != Role::Copy) {
            match self.joins.continued_in.get(&record.turn) {
                Some(next) => {
                    self.push(Tone::Dim, format!("> Continued in turn {next} ({})", escape_newlines(&ending)))
                }
                None => self.push(Tone::Warn, format!("> {}", escape_newlines(&ending))),
            }
        }
    }

    fn write_entry(&mut self, entry: &Entry, text: &str) {
        match (entry.kind, &entry.tool) {
            (EntryKind::Attachment, _) => self.push(Tone::Plain, format!("[{text}]")),
            (_, Some(tool)) => {
                self.push(Tone::Plain, format!("Calls `{}`:", escape_newlines(tool)));
                self.push(Tone::Dim, wrap_in_fence(text));
            }
            (EntryKind::ToolResult, _) => self.push(Tone::Dim, wrap_in_fence(&truncate_lines(text))),
            // Close an unterminated code block, which would otherwise include the following turns.
            _ => self
                .push(Tone::Plain, find_unclosed_fence(text).map_or(text.into(), |fence| format!("{text}\n{fence}"))),
        }
    }
}

fn get_label(kind: EntryKind) -> (Tone, &'static str) {
    match kind {
        EntryKind::Question | EntryKind::Attachment => (Tone::Bold, "**You**"),
        EntryKind::Answer | EntryKind::ToolCall | EntryKind::ToolResult => (Tone::Bold, "**Assistant**"),
        EntryKind::Hint => (Tone::Bold, "**You** (a hint for this answer)"),
        EntryKind::Edited => (Tone::Bold, "**Assistant** (the last text, as you edited it)"),
        EntryKind::Kept => (Tone::Warn, "**Assistant** (kept text)"),
        EntryKind::Lost => (Tone::Warn, "**Assistant** (lost text, which the model never saw)"),
        EntryKind::Summary => (Tone::Bold, "**Summary** (in place of the compacted turns)"),
    }
}

fn format_heading(turn: &TurnRecord) -> String {
    let mut labels = Vec::new();
    if let Some(TakePosition { question_id, id, number, take_count, state, model }) = &turn.take {
        labels.push(match turn.role {
            Role::Copy => format!("restores the answer of turn {id}"),
            Role::Continue if turn.turn != *id => format!("continues the answer of turn {id}"),
            _ if *take_count > 1 => format!("answer {number} of {take_count} to the question of turn {question_id}"),
            _ => String::new(),
        });
        labels.extend(model.as_deref().filter(|_| turn.turn == *id && *take_count > 1).map(escape_newlines));
        labels.push(
            match state {
                TakeState::Active => "active",
                TakeState::Replaced => "replaced",
                TakeState::Discarded => "discarded",
                TakeState::Rewound => "rewound",
            }
            .into(),
        );
    }
    labels.extend(turn.compacted.then(|| "compacted".into()));
    labels.extend(turn.removed.then(|| "taken out of the context".into()));
    labels.retain(|label| !label.is_empty());
    if labels.is_empty() {
        format!("## Turn {}", turn.turn)
    } else {
        format!("## Turn {} ({})", turn.turn, labels.join(", "))
    }
}

fn escape_newlines(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\n', "\\n")
}

fn truncate_lines(text: &str) -> String {
    let Some((end, _)) = text.match_indices('\n').nth(MAX_RESULT_LINES - 1) else { return text.into() };
    let omitted_count = text[end + 1..].lines().count();
    format!(
        "{}\n… {omitted_count} more line{}",
        text[..end].trim_end_matches('\r'),
        if omitted_count == 1 { "" } else { "s" }
    )
}

/// Wraps `text` in a code block whose fence is longer than any backtick run in it.
fn wrap_in_fence(text: &str) -> String {
    let longest = text.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}\n{text}\n{fence}")
}
