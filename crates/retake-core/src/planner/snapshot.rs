//! The context and the path, either current or as of an earlier event.
//!
//! Every replacement lists the nodes that it replaced, so an earlier context is computed by reversing later
//! replacements. This needs no stored state, and its cost is proportional to what has changed.

use std::collections::HashSet;

use retake_log::{Seq, Turn};

use super::persistent_context;
use crate::history::{StepRange, Tree};
use crate::session::{Purpose, Session};

pub(super) struct Snapshot {
    pub surface: Vec<Seq>,
    /// The takes that `surface` contains.
    pub path: Vec<Turn>,
}

impl Snapshot {
    /// The current snapshot, without the effects of torn plans.
    fn current(session: &Session) -> Self {
        let surface = match session.history.pending.torn.first() {
            Some(&first) => {
                let mut surface = get_surface_before(session, get_turn_start(session, first));
                let mut added = list_messages_after_torn_turn(session, first);
                // The host has added again any persistent context that the torn plan removed.
                added.retain(|&seq| !persistent_context::has_duplicate(session, &surface, seq));
                surface.append(&mut added);
                surface
            }
            None => session.log.surface(),
        };
        Self { surface, path: Self::get_current_path(session) }
    }

    pub fn get_current_path(session: &Session) -> Vec<Turn> {
        let mut path = session.tree.path().to_vec();
        if let Some(suspended) = &session.history.pending.suspended {
            let suspended: HashSet<_> = suspended.last_turns.iter().collect();
            path.retain(|last_turn| !suspended.contains(last_turn));
        }
        path
    }

    pub fn read_before_turn(session: &Session, turn: Turn) -> Self {
        Self {
            surface: get_surface_before(session, get_turn_start(session, turn)),
            path: session.tree.get_path_before(turn),
        }
    }

    /// The context of the request that followed `range`, if it held exactly the takes of `path`.
    pub fn read_after_steps(session: &Session, range: StepRange, path: &[Turn]) -> Option<Self> {
        let tree = Tree::new(session.history, range.turn);
        let is_same_path = path.last() == Some(&range.turn)
            && tree.path().starts_with(path)
            && !session.history.unreconciled.contains(range.turn);
        let output = is_same_path.then(|| session.find_output_after(range))??;
        Some(Self { surface: get_surface_before(session, output), path: path.to_vec() })
    }

    pub fn read_before_turn_or_current(session: &Session, turn: Option<Turn>) -> Self {
        turn.map_or_else(|| Self::current(session), |turn| Self::read_before_turn(session, turn))
    }
}

fn get_turn_start(session: &Session, turn: Turn) -> Seq {
    session.log.get_turn_span(turn).map_or(session.log.next_seq(), |span| span.start)
}

/// The surface, with each node recursively replaced by the nodes that `expand` returns for it.
fn expand_surface(session: &Session, mut expand: impl FnMut(Seq) -> Option<Vec<Seq>>) -> Vec<Seq> {
    let (mut stack, mut nodes) = (session.log.surface(), Vec::new());
    while let Some(seq) = stack.pop() {
        match expand(seq) {
            Some(others) => stack.extend(others.into_iter().filter(|&other| other < seq)),
            None => nodes.push(seq),
        }
    }
    nodes.reverse();
    nodes
}

fn get_surface_before(session: &Session, start: Seq) -> Vec<Seq> {
    expand_surface(session, |seq| {
        if seq < start {
            return None;
        }
        match session.get_node(seq) {
            Some(node) if node.purpose == Purpose::Fixed => None,
            node => Some(node.map_or_default(|node| node.replaced().to_vec())),
        }
    })
}

/// The messages that the turns after a torn one have added, as when the host ran without the plugin.
fn list_messages_after_torn_turn(session: &Session, first_torn: Turn) -> Vec<Seq> {
    let torn = &session.history.pending.torn;
    let mut seqs = list_nodes_since(session, first_torn);
    seqs.retain(|&seq| session.get_node(seq).is_some_and(|node| node.turn > first_torn && !torn.contains(&node.turn)));
    seqs
}

/// The removable nodes of the surface that were appended in `turn` or later, with summaries expanded.
pub(super) fn list_nodes_since(session: &Session, turn: Turn) -> Vec<Seq> {
    let start = get_turn_start(session, turn);
    expand_surface(session, |seq| match (seq >= start).then(|| session.get_node(seq)).flatten() {
        Some(node) if node.purpose == Purpose::Summary => Some(session.list_summarized_nodes(&node)),
        Some(node) if node.is_removable() => None,
        _ => Some(Vec::new()),
    })
}
