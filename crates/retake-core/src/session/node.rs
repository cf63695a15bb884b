//! A message of the context, identified by its original even after it has been copied or rewritten.

use retake_log::event::{Body, Message};
use retake_log::rules::Kind;
use retake_log::{Seq, Turn};

use super::log::Log;
use crate::format;
use crate::marked_event::MarkedEvent;

pub const CHECKPOINT_SOURCE: &str = "compact-checkpoint";

#[derive(Clone, Debug)]
pub struct Node {
    pub seq: Seq,
    /// The turn of the original message. 0 for a summary.
    pub turn: Turn,
    /// The id of the original message. `variant` is set if the content differs from the original. Nodes with equal `id`
    /// and `variant` have equal content.
    pub id: String,
    pub variant: Option<String>,
    /// The `source.kind` of the original message.
    pub source: String,
    pub purpose: Purpose,
    pub is_kept_text: bool,
    pub message: Message,
}

/// The function of a message in the context.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Question,
    Hint,
    /// The plugin's instruction to continue.
    Instruction,
    Answer,
    ToolResult,
    /// Any other user-role message, such as injected context, a notice or a report.
    Other,
    /// A compaction summary, which replaces a run of messages.
    Summary,
    /// A message with no content. Retaining or removing it does not change the request.
    Blank,
    /// The system prompt, or a change of tools. The host manages these, so no plan modifies one.
    Fixed,
}

impl Node {
    /// Returns `None` if the event at `seq` has no message.
    pub(super) fn read(log: &dyn Log, seq: Seq) -> Option<Self> {
        let node = Self::from_event(log.read_event(seq), || log.get_turn_at(seq))?;
        let rewritten = node.message.replaces.filter(|run| run.start_seq == run.end_seq && run.start_seq < seq);
        match rewritten {
            Some(run)
                if !matches!(node.purpose, Purpose::Blank | Purpose::Fixed) && node.source != CHECKPOINT_SOURCE =>
            {
                let first = Self::read(log, run.start_seq)?;
                let variant = Some(format!("{}+", first.variant.as_deref().unwrap_or_default()));
                Some(Self { seq, variant, message: node.message, ..first })
            }
            _ => Some(node),
        }
    }

    /// `get_turn` returns the turn that contains the event.
    pub(super) fn from_event(
        MarkedEvent { event, marks, .. }: MarkedEvent,
        get_turn: impl FnOnce() -> Turn,
    ) -> Option<Self> {
        let Body::Message(message) = event.body else { return None };
        let is_plugin_copy = marks.copy.is_some();
        let (turn, id, source, variant) = match marks.copy {
            Some(copy) => (Some(copy.turn), copy.id, copy.kind, copy.variant),
            None => (message.turn, message.id.clone(), message.source.clone(), None),
        };
        let purpose = match message.kind {
            Kind::System => Purpose::Fixed,
            Kind::ToolResult => Purpose::ToolResult,
            // A torn plan may leave a transient empty message, which providers would reject, so it must be removable.
            Kind::User if message.is_empty && is_plugin_copy => Purpose::Other,
            _ if message.is_empty => Purpose::Blank,
            Kind::Developer => Purpose::Fixed,
            Kind::Assistant => Purpose::Answer,
            _ if message.replaces.is_some() || source == CHECKPOINT_SOURCE => Purpose::Summary,
            _ if source == "user" => Purpose::Question,
            _ if marks.is_hint => Purpose::Hint,
            _ if source == format::SOURCE => Purpose::Instruction,
            _ => Purpose::Other,
        };
        let turn = if purpose == Purpose::Summary { Turn(0) } else { turn.unwrap_or_else(get_turn) };
        Some(Self {
            seq: event.seq,
            turn,
            id,
            variant,
            source,
            purpose,
            is_kept_text: marks.is_kept_text,
            message: *message,
        })
    }

    /// Whether the message always belongs to a take, so that it marks that take's position in the context.
    pub fn is_take_message(&self) -> bool {
        matches!(
            self.purpose,
            Purpose::Question | Purpose::Hint | Purpose::Instruction | Purpose::Answer | Purpose::ToolResult
        )
    }

    /// Whether a plan may remove or copy the message.
    pub fn is_removable(&self) -> bool {
        !matches!(self.purpose, Purpose::Blank | Purpose::Fixed)
    }

    /// The nodes that this one replaced, in order.
    pub fn replaced(&self) -> &[Seq] {
        let sources = &self.message.sources;
        let find_source_index = |seq| sources.iter().position(|&source| source == seq);
        let indexes = self
            .message
            .replaces
            .and_then(|run| Some(find_source_index(run.start_seq)?..=find_source_index(run.end_seq)?));
        indexes.and_then(|indexes| sources.get(indexes)).unwrap_or_default()
    }
}
