//! Prevents duplicates of persistent context, such as `AGENTS.md`.
//!
//! The host adds that context again after a summary or a plan has removed it. Restoring an earlier context must not add
//! the old message beside the new one, which may also be more recent.

use std::collections::HashSet;

use retake_log::Seq;

use super::ownership::is_persistent;
use crate::session::{Node, Session};

/// Returns the persistent nodes of `context` that one of `undone_summaries` had replaced, and whose kind the host has
/// added since or is about to add (`incoming_kinds`). `surface` is the context with those summaries still in it.
pub(super) fn find_superseded(
    session: &Session,
    context: impl Iterator<Item = Seq>,
    surface: &[Seq],
    undone_summaries: &[Seq],
    incoming_kinds: &[String],
) -> HashSet<Seq> {
    let persistent: Vec<_> =
        context.filter_map(|seq| session.get_node(seq)).filter(|node| is_persistent(node)).collect();
    let was_resent = |old: &Node| {
        let follows_summary =
            |new: &Node| undone_summaries.iter().any(|&summary| old.seq < summary && summary < new.seq);
        incoming_kinds.contains(&old.source)
            || persistent.iter().any(|new| new.source == old.source && follows_summary(new))
    };
    persistent.iter().filter(|node| !surface.contains(&node.seq) && was_resent(node)).map(|node| node.seq).collect()
}

/// Whether both nodes have the same source and content. The host adds the same context under a new id after an Undo.
pub(super) fn is_duplicate(session: &Session, first: &Node, second: &Node) -> bool {
    let read_content = |node: &Node| {
        session.log.read_message(node.seq, |message| Some(message.get("content").source_text().into_owned()))
    };
    first.id == second.id || (first.source == second.source && read_content(first) == read_content(second))
}

/// Whether the node at `seq` is persistent context that `surface` already has.
pub(super) fn has_duplicate(session: &Session, surface: &[Seq], seq: Seq) -> bool {
    session.get_node(seq).filter(|node| is_persistent(node)).is_some_and(|node| {
        surface.iter().filter_map(|&other| session.get_node(other)).any(|other| is_duplicate(session, &other, &node))
    })
}
