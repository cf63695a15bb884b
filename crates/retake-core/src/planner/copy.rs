//! Message copies. A copy has a new id and a mark, and is otherwise sent to a provider byte for byte like the original.

use std::collections::HashMap;
use std::rc::Rc;

use retake_log::json::{Edits, Json, quote_string};
use retake_log::rules::Kind;
use serde_json::json;

use super::batch::{Batch, create_text_block};
use super::{ownership, replay_state};
use crate::error::{ActionError, ErrorCode};
use crate::format::format2::{self, COPY_KEY};
use crate::format::{self, Version};
use crate::session::{Log, Node, Purpose, UncommittedText};

/// A message of the target context.
pub(super) enum Entry {
    Copy(MessageCopy),
    Kept(UncommittedText),
}

impl Entry {
    pub fn node(&self) -> Option<&Node> {
        match self {
            Self::Copy(copy) => Some(&copy.node),
            Self::Kept(_) => None,
        }
    }

    /// The node, if it needs no modification.
    pub fn unchanged_node(&self) -> Option<&Node> {
        match self {
            Self::Copy(copy) if !copy.is_changed() => Some(&copy.node),
            _ => None,
        }
    }
}

pub(super) struct MessageCopy {
    pub node: Rc<Node>,
    /// Whether the messages before it differ from those that originally preceded it.
    pub is_moved: bool,
    /// The replacement for its text.
    pub text: Option<String>,
    /// Maps the old id of each renamed tool call to the new one.
    call_ids: HashMap<String, String>,
}

impl MessageCopy {
    pub fn new(node: Rc<Node>, is_moved: bool) -> Self {
        Self { node, is_moved, text: None, call_ids: HashMap::new() }
    }

    /// Whether its reasoning is omitted because the signature covers a conversation prefix that has changed.
    fn loses_signature(&self) -> bool {
        self.is_moved && self.node.message.is_signed
    }

    fn is_changed(&self) -> bool {
        self.loses_signature() || self.text.is_some() || !self.call_ids.is_empty()
    }

    /// Whether the copy would have no content.
    pub fn is_empty(&self) -> bool {
        self.loses_signature() && !self.node.message.has_text && self.node.message.calls.is_empty()
    }

    pub fn rename_calls(&mut self, rename: &mut dyn FnMut(&str) -> String) {
        let renamed = self.node.message.calls.iter().map(|call| (call.id.clone(), rename(&call.id)));
        self.call_ids = renamed.filter(|(old, new)| old != new).collect();
    }

    /// An edited answer's reasoning describes the old text, so it is omitted, unless a tool call may require it.
    fn loses_reasoning(&self) -> bool {
        let message = &self.node.message;
        self.loses_signature() || (self.text.is_some() && (message.calls.is_empty() || message.is_signed))
    }

    /// Each block of an answer's `content` as JSON, or `None` where the block is omitted.
    fn rewrite_blocks(&self, content: Json<'_>) -> Vec<Option<String>> {
        let mut text = self.text.as_deref();
        let blocks = content.items().map(|block| {
            let mut edits = Edits::new(block);
            match block.get("type").text().as_deref() {
                Some("reasoning") if self.loses_reasoning() => return None,
                Some("text") if self.text.is_some() => {
                    return text.take().map(|text| create_text_block(text).to_string());
                }
                Some("tool-call") => {
                    if let Some(id) = block.get("id").text().and_then(|id| self.call_ids.get(&*id)) {
                        edits.replace(block.get("id"), quote_string(id));
                    }
                }
                _ => {}
            }
            Some(edits.apply_as_text())
        });
        blocks.collect()
    }
}

/// A tool call of the most recently copied answer.
struct Call {
    id: String,
    /// Its `name` and `arguments`, as members of a JSON object.
    members: String,
    is_renamed: bool,
}

/// Appends `entries` to `batch`. No tool is executed.
pub(super) fn append_entries(log: &dyn Log, entries: &[Entry], batch: &mut Batch) -> Result<(), ActionError> {
    let mut calls = HashMap::new();
    for entry in entries {
        match entry {
            Entry::Kept(uncommitted) => batch.append_kept_text(uncommitted, true),
            Entry::Copy(copy) => {
                log.read_row(copy.node.seq, |row| append_copy(copy, row, &mut calls, batch)).ok_or_else(|| {
                    ErrorCode::Unsupported
                        .with_message(format!("Event {} of this session can't be read.", copy.node.seq))
                })?
            }
        }
    }
    Ok(())
}

fn append_copy(copy: &MessageCopy, row: Json<'_>, calls: &mut HashMap<String, Call>, batch: &mut Batch) -> Option<()> {
    let (node, data) = (&copy.node, row.get("data"));
    let message = node.message.kind.get_message(data);
    let source = message.get("source");
    let call = match node.purpose {
        Purpose::ToolResult => Some(calls.remove(&*message.get("toolCallId").text()?)?),
        _ => None,
    };
    let id = batch.ids.next_id();
    let is_changed = copy.is_changed() || call.as_ref().is_some_and(|call| call.is_renamed);
    let variant = if is_changed { Some(id.clone()) } else { node.variant.clone() };
    let mark = json!(format2::CopyMark {
        v: Version,
        turn: node.turn,
        id: node.id.clone(),
        kind: node.source.clone(),
        variant
    });

    let mut edits = Edits::new(message);
    edits.set(message, "id", quote_string(&id));
    if ownership::copy_keeps_source(node) {
        edits.set(source, COPY_KEY, &mark);
    } else {
        edits.replace(source, json!({"kind": format::COPY_SOURCE, COPY_KEY: mark}));
    }
    if let Some(call) = call {
        edits.replace(message.get("toolCallId"), quote_string(&call.id));
        edits.replace(source.get("callId"), quote_string(&call.id));
        let started = batch.append_tool_call(&format!(
            r#""callId":{},{},"{COPY_KEY}":{mark}"#,
            quote_string(&call.id),
            call.members
        ));
        batch.append_tool_result(&(serialize_members(data, &["error"]) + &serialize_message_member(edits)), started);
    } else if node.message.kind == Kind::Assistant {
        if copy.is_changed() {
            let blocks = copy.rewrite_blocks(message.get("content"));
            let is_retained: Vec<_> = blocks.iter().map(Option::is_some).collect();
            if copy.loses_reasoning() {
                replay_state::remove_state(&mut edits, source);
            } else if is_retained.contains(&false) {
                replay_state::retain_blocks(&mut edits, source, &is_retained);
            }
            let blocks: Vec<_> = blocks.into_iter().flatten().collect();
            edits.replace(message.get("content"), format!("[{}]", blocks.join(",")));
        }
        for block in message.get("content").items().filter(|block| block.get("type").is("tool-call")) {
            let old = block.get("id").text()?.into_owned();
            let new = copy.call_ids.get(&old);
            let members = serialize_members(block, &["name", "arguments"]).trim_end_matches(',').into();
            calls.insert(old.clone(), Call { id: new.unwrap_or(&old).clone(), members, is_renamed: new.is_some() });
        }
        let flags =
            if copy.text.is_some() { String::new() } else { serialize_members(data, &["interrupted", "retake"]) };
        batch.append_assistant_message(&(flags + &serialize_message_member(edits)));
    } else {
        batch.append_user_message(&edits.apply_as_text(), (node.purpose == Purpose::Summary).then_some(node.seq));
    }
    Some(())
}

/// Serializes the members `keys` of `object` verbatim, each followed by a comma.
fn serialize_members(object: Json<'_>, keys: &[&str]) -> String {
    let present = keys.iter().map(|key| (key, object.get(key))).filter(|(_, value)| value.exists());
    present.map(|(key, value)| format!(r#""{key}":{},"#, value.source_text())).collect()
}

fn serialize_message_member(message: Edits<'_>) -> String {
    format!(r#""message":{}"#, message.apply_as_text())
}
