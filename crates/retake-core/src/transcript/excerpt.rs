//! Extracts from a row the fields that a transcript needs.

use retake_log::event::Message;
use retake_log::json::Json;
use retake_log::rules::Kind;

use super::record::{Entry, EntryKind};
use crate::marked_event::MarkedEvent;
use crate::session::CHECKPOINT_SOURCE;

/// The transcript fields of one row. Rows are independent, so they can be read in parallel.
#[derive(Debug, Default)]
pub struct Excerpt {
    pub(super) marked: MarkedEvent,
    pub(super) title: Option<String>,
    pub(super) error: Option<String>,
    pub(super) time: Option<i64>,
    pub(super) entries: Vec<Entry>,
}

/// The level of detail to read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Depth {
    /// Turns, takes and lost text, without message contents.
    Turns,
    Messages,
}

impl Excerpt {
    pub fn read(kind: Kind, row: Json<'_>, depth: Depth) -> Self {
        let (data, marked) = (row.get("data"), MarkedEvent::read(kind, row));
        let read_text_if = |expected: Kind, value: Json<'_>| (kind == expected).then(|| value.string()).flatten();
        let message = marked.event.message().filter(|_| depth == Depth::Messages && marked.marks.copy.is_none());
        let entry_kind = message.and_then(|message| get_entry_kind(message, &marked));
        let blocks = entry_kind
            .into_iter()
            .flat_map(|entry_kind| kind.get_message(data).get("content").items().map(move |block| (entry_kind, block)));
        Self {
            title: read_text_if(Kind::Title, data.get("title")),
            error: read_text_if(Kind::TurnEnd, data.get("reason").get("error").get("message")),
            time: row.get("time").integer(),
            entries: blocks.filter_map(|(entry_kind, block)| read_entry(&marked, entry_kind, block)).collect(),
            marked,
        }
    }
}

/// Returns the entry kind for the text of `message`, or `None` if transcripts omit the message.
fn get_entry_kind(message: &Message, marked: &MarkedEvent) -> Option<EntryKind> {
    match message.kind {
        _ if message.replaces.is_some() => (message.source == CHECKPOINT_SOURCE).then_some(EntryKind::Summary),
        Kind::User if marked.marks.is_hint => Some(EntryKind::Hint),
        Kind::User if message.source == "user" => Some(EntryKind::Question),
        Kind::Assistant if marked.marks.is_kept_text => Some(EntryKind::Kept),
        Kind::Assistant => Some(EntryKind::Answer),
        Kind::ToolResult => Some(EntryKind::ToolResult),
        _ => None,
    }
}

fn read_entry(marked: &MarkedEvent, text_kind: EntryKind, block: Json<'_>) -> Option<Entry> {
    let read_text = |key| block.get(key).well_formed_text();
    let (kind, text, tool) = match &*block.get("type").text()? {
        "text" if block.get("text").is_visible_text() => (text_kind, read_text("text")?, None),
        "tool-call" => (EntryKind::ToolCall, read_text("arguments")?, Some(read_text("name")?)),
        name @ ("image" | "file") => (EntryKind::Attachment, name.into(), None),
        _ => return None,
    };
    Some(Entry { kind, text, tool, seq: marked.event.seq })
}
