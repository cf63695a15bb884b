//! Derives the model context, the messages that the host would send to the model, from the rows of a log.

use std::collections::HashMap;

use crate::Seq;
use crate::json::{Edits, Json, Parser};
use crate::rules::{Kind, Node, Rules};

/// Returns the JSON message that `row` adds to the context. Returns `None` for a system, developer or assistant message
/// with empty `content`, which the host does not send.
pub fn extract_message(kind: Kind, row: Json<'_>) -> Option<Vec<u8>> {
    let message = kind.get_message(row.get("data"));
    let is_sent = matches!(kind, Kind::User | Kind::ToolResult) || message.get("content").first().exists();
    is_sent.then(|| message.raw().to_vec())
}

/// Collects messages by seq while a log is read, and periodically drops those that are no longer on the surface.
#[derive(Debug, Default)]
pub struct Context {
    messages: HashMap<Seq, Vec<u8>>,
}

impl Context {
    /// Stores `message`, the result of [`extract_message`] for the row that `rules` accepted last.
    pub fn push(&mut self, rules: &Rules, message: Vec<u8>) {
        self.messages.insert(rules.next_seq().previous(), message);
        if self.messages.len() > 2 * rules.surface().len() {
            let seqs = rules.surface().iter().map(|node| node.seq);
            self.messages = seqs.filter_map(|seq| self.messages.remove_entry(&seq)).collect();
        }
    }

    /// Returns the JSON of each surface message, followed by the synthetic results that the host adds for open tool
    /// calls.
    pub fn finish(mut self, rules: &Rules) -> Vec<Vec<u8>> {
        let stored = rules
            .surface()
            .iter()
            .filter_map(|node| Some(mark_offloaded_images(node, self.messages.remove(&node.seq)?)));
        let closers = rules.open_calls().into_iter().zip(rules.next_seq().0..);
        stored
            .chain(closers.map(|(call, seq)| call.build_synthetic_message(Seq(seq)).to_string().into_bytes()))
            .collect()
    }
}

/// Sets `offloaded: true` on each image block of `message` that a later `image/offload` event targeted.
fn mark_offloaded_images(node: &Node, message: Vec<u8>) -> Vec<u8> {
    if !node.offloaded().contains(&true) {
        return message;
    }
    let mut parser = Parser::default();
    let Ok(json) = parser.parse(&message) else { return message };
    let mut edits = Edits::new(json);
    let images = json.get("content").items().filter(|block| block.get("type").is("image"));
    for (image, _) in images.zip(node.offloaded()).filter(|(_, offloaded)| **offloaded) {
        edits.set(image, "offloaded", true);
    }
    edits.apply()
}
