//! Splits a context at the start of the last takes of its path, reading only the nodes of those takes.

use std::rc::Rc;

use retake_log::{Seq, Turn};

use super::ownership::{self, AttributedNode, TakeIndex};
use crate::history::Role;
use crate::session::{Node, Purpose, Session};

pub(super) struct Split {
    /// The nodes before those takes, which are not read.
    pub head: Vec<Seq>,
    pub tail: Vec<AttributedNode>,
    /// The summaries that covered one of the takes, and were expanded to the nodes that they replaced.
    pub undone_summaries: Vec<Seq>,
}

/// The first of the takes, if only its end changes. A summary of its earlier messages can then remain.
pub(super) struct Amended<'a> {
    pub last_turn: Turn,
    /// The id of a message that the tail must contain.
    pub required_id: Option<&'a str>,
}

impl Split {
    /// `last_turns` is a suffix of the path that `surface` contains.
    pub fn new(session: &Session, surface: Vec<Seq>, last_turns: &[Turn], amended: Option<&Amended>) -> Self {
        let takes = TakeIndex::new(session.history, last_turns);
        let (mut head, mut tail, mut undone_summaries) = (surface, Vec::<Rc<Node>>::new(), Vec::new());
        while let Some(seq) = head.pop() {
            let Some(node) = session.get_node(seq).filter(|node| node.is_removable()) else { continue };
            if node.purpose == Purpose::Summary {
                let is_needed =
                    |amended: &Amended| amended.required_id.is_some_and(|id| tail.iter().all(|node| node.id != id));
                let read = find_last_summarized_turn(session, &node, &takes).and_then(|turn| takes.find_by_turn(turn));
                if read.is_some_and(|last_turn| {
                    amended.filter(|amended| amended.last_turn == last_turn).is_none_or(is_needed)
                }) {
                    head.extend(session.list_summarized_nodes(&node));
                    undone_summaries.push(seq);
                    continue;
                }
            } else if !node.is_take_message() || takes.find_by_turn(node.turn).is_some() {
                tail.push(node);
                continue;
            }
            head.push(seq);
            break;
        }
        tail.reverse();
        Self { head, tail: ownership::attribute_nodes(session, tail, &takes), undone_summaries }
    }
}

/// The turn of the last take message that `summary` covers. A take with no question starts with its triggering message.
fn find_last_summarized_turn(session: &Session, summary: &Node, takes: &TakeIndex) -> Option<Turn> {
    session.list_summarized_nodes(summary).into_iter().rev().filter_map(|seq| session.get_node(seq)).find_map(|node| {
        match node.purpose {
            Purpose::Summary => find_last_summarized_turn(session, &node, takes),
            Purpose::Other
                if takes.find_by_turn(node.turn).is_some()
                    && session.history.get_row(node.turn).role == Role::Unprompted =>
            {
                Some(node.turn)
            }
            _ => node.is_take_message().then_some(node.turn),
        }
    })
}
