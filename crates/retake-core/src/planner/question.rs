//! A take's question, as one message that can be sent again.

use retake_log::json::{Edits, Json, Parser, quote_string};
use retake_log::text::is_blank;
use retake_log::{Seq, Turn};
use serde_json::json;

use super::batch::{IdGenerator, create_plugin_message, create_text_block};
use super::request::InitialMessages;
use crate::error::{ActionError, ErrorCode};
use crate::format::Version;
use crate::host_state::expand_mentions;
use crate::session::{Purpose, Session};

/// The source of context that the host attached to a question and would not attach again, since it has rewritten the
/// mention.
const ATTACHED_SOURCE: &str = "session-reference";

pub struct Question {
    /// The seq of its first message.
    pub seq: Seq,
    /// The number of messages that were merged into it.
    pub merged: usize,
    /// The first message, as JSON.
    first: String,
    blocks: Vec<Block>,
    /// The attached context messages, as JSON.
    attached: Vec<String>,
}

struct Block {
    json: String,
    /// `None` for an image or a file.
    text: Option<String>,
}

impl Block {
    fn read(block: Json<'_>) -> Self {
        let text = block.get("text").well_formed_text().filter(|_| block.get("type").is("text"));
        // An image that the host has since offloaded is sent again.
        let mut edits = Edits::new(block);
        edits.remove(block, &["offloaded"]);
        Self { json: edits.apply_as_text(), text }
    }

    fn from_text(text: String) -> Self {
        Self { json: create_text_block(&text).to_string(), text: Some(text) }
    }
}

impl Question {
    /// Returns `None` if the take has no user message.
    pub fn read(session: &Session, last_turn: Turn) -> Option<Self> {
        let nodes = session.history.has_question_message(last_turn).then(|| session.read_take_messages(last_turn))?;
        let read_message_json = |seq| session.log.read_message(seq, |message| Some(message.source_text().into_owned()));
        let read_blocks = |seq| {
            session.log.read_message(seq, |message| Some(message.get("content").items().map(Block::read).collect()))
        };
        let mut parts = nodes.iter().filter(|node| node.purpose == Purpose::Question).map(|node| node.seq);
        let seq = parts.next()?;
        let attached =
            nodes.iter().filter(|node| node.source == ATTACHED_SOURCE).filter_map(|node| read_message_json(node.seq));
        let mut question = Self {
            seq,
            merged: 1,
            first: read_message_json(seq)?,
            blocks: read_blocks(seq)?,
            attached: attached.collect(),
        };
        for later in parts {
            question.merge_blocks(read_blocks(later)?);
        }
        Some(question)
    }

    /// Appends `blocks`. Some routes concatenate adjacent text blocks, so those are joined with a blank line.
    fn merge_blocks(&mut self, mut blocks: Vec<Block>) {
        if let (Some(Block { text: Some(before), .. }), Some(Block { text: Some(after), .. })) =
            (self.blocks.last(), blocks.first())
        {
            blocks[0] = Block::from_text(format!("{before}\n\n{after}"));
            self.blocks.pop();
        }
        self.blocks.append(&mut blocks);
        self.merged += 1;
    }

    pub fn text(&self) -> String {
        self.blocks.iter().filter_map(|block| block.text.as_deref()).collect::<Vec<_>>().join("\n\n")
    }

    /// The image and file blocks, as JSON.
    pub fn attachments(&self) -> impl Iterator<Item = &str> {
        self.blocks.iter().filter(|block| block.text.is_none()).map(|block| &*block.json)
    }

    /// Replaces all text with `text`. Only the sessions that `text` mentions remain attached.
    pub fn set_text(&mut self, text: &str) {
        let respelled = expand_mentions(text, &self.attached);
        if respelled.is_some() {
            self.attached.clear();
        }
        let text = respelled.as_deref().unwrap_or(text);
        let index = self.blocks.iter().position(|block| block.text.is_some()).unwrap_or(self.blocks.len());
        self.blocks.retain(|block| block.text.is_none());
        if !is_blank(text) {
            self.blocks.insert(index, Block::from_text(text.into()));
        }
    }

    /// Removes every attachment whose index is not in `indexes`.
    pub fn keep_attachments(&mut self, indexes: &[usize]) -> Result<(), ActionError> {
        let count = self.attachments().count();
        if let Some(index) = indexes.iter().find(|&&index| index >= count) {
            return Err(ErrorCode::BadRequest
                .with_message(format!("`attachments` names index {index}, and the question has {count}.")));
        }
        let mut attachments = 0..;
        self.blocks
            .retain(|block| block.text.is_some() || attachments.next().is_some_and(|index| indexes.contains(&index)));
        Ok(())
    }

    pub fn into_opening(self, hint: Option<&str>, ids: &mut IdGenerator) -> Result<InitialMessages, ActionError> {
        if self.blocks.is_empty() {
            return Err(ErrorCode::BadRequest.with_message("`text` is blank, and the question has no attachment."));
        }
        let content = self.blocks.iter().map(|block| &*block.json).collect::<Vec<_>>().join(",");
        let message = copy_with_new_id(&self.first, ids, |message, id, edits| {
            let source = message.get("source");
            edits.replace(message.get("content"), format!("[{content}]"));
            // The host drops a prompt whose `rpcId` it has already received.
            edits.set(source, "rpcId", quote_string(id));
            // Recovery removes a message with this mark if a crash leaves it in the inbox.
            edits.set(source, "retake", json!({"v": Version::<1>}));
        });
        let mut following: Vec<_> =
            self.attached.iter().filter_map(|message| copy_with_new_id(message, ids, |_, _, _| {})).collect();
        if hint.is_some() {
            let mut message = create_plugin_message(ids, hint);
            message["source"]["hint"] = true.into();
            following.push(message.to_string());
        }
        Ok(InitialMessages { message, following })
    }
}

/// Returns `message` with a new id and the changes that `edit` makes.
fn copy_with_new_id(
    message: &str,
    ids: &mut IdGenerator,
    edit: impl for<'a> FnOnce(Json<'a>, &str, &mut Edits<'a>),
) -> Option<String> {
    let mut parser = Parser::default();
    let (message, id) = (parser.parse(message.as_bytes()).ok()?, ids.next_id());
    let mut edits = Edits::new(message);
    edits.set(message, "id", quote_string(&id));
    edit(message, &id, &mut edits);
    Some(edits.apply_as_text())
}
