//! Computes the context that corresponds to a path.

use std::collections::{BTreeMap, HashSet};
use std::rc::Rc;

use retake_log::{Seq, Turn};

use super::copy::{Entry, MessageCopy};
use super::ownership::{self, AttributedNode};
use super::persistent_context;
use super::request::{Amendment, PlanRequest};
use super::snapshot::Snapshot;
use super::split::{Amended, Split};
use super::{call_ids, notices};
use crate::history::StepRange;
use crate::session::{Node, Session};

pub(super) struct TargetContext {
    /// The leading nodes, which are used unchanged.
    pub head: Vec<Seq>,
    pub tail: Vec<Entry>,
    /// The nodes of the removed takes.
    pub removed_nodes: Vec<Seq>,
    /// The number of other nodes of those takes' turns that remain.
    pub retained_count: usize,
    pub expands_summary: bool,
}

/// A message of the target context, with the take that owns it.
struct OwnedEntry {
    last_turn: Option<Turn>,
    entry: Entry,
}

fn list_copies(messages: &mut [OwnedEntry]) -> Vec<&mut MessageCopy> {
    let copies = messages.iter_mut().filter_map(|owned| match &mut owned.entry {
        Entry::Copy(copy) => Some(copy),
        Entry::Kept(_) => None,
    });
    copies.collect()
}

/// The length of the common prefix of the two slices.
pub(super) fn count_common_prefix<Item: PartialEq>(one: &[Item], other: &[Item]) -> usize {
    one.iter().zip(other).take_while(|(one, other)| one == other).count()
}

impl TargetContext {
    /// `target_path` is the part of the request's path that is not suspended. `incoming_kinds` are the source kinds of
    /// the messages that the new turn starts with.
    pub fn new(session: &Session, request: &PlanRequest, target_path: &[Turn], incoming_kinds: &[String]) -> Self {
        let amendment = &request.amendment;
        let step_base =
            amendment.shared_steps.and_then(|range| Snapshot::read_after_steps(session, range, target_path));
        let unshared = amendment.shared_steps.filter(|_| step_base.is_none());
        let unshared_ids = unshared.map_or_default(|range| list_unshared_ids(session, range));
        let base = step_base.unwrap_or_else(|| select_base_snapshot(session, request, target_path));
        let common = count_common_prefix(&base.path, target_path);
        let required_id = amendment.required_id.as_ref().or(unshared_ids.first()).map(String::as_str);
        let amended_at = request.of.and_then(|of| target_path.iter().position(|&last_turn| last_turn == of));
        let amended_at = amended_at.filter(|_| required_id.is_some() || amendment.keeps.is_some());
        let from = amended_at.map_or(common, |index| index.min(common));
        let amended = (from < common).then(|| Amended { last_turn: target_path[from], required_id });
        let Split { head, tail, undone_summaries } =
            Split::new(session, base.surface.clone(), &base.path[from..], amended.as_ref());
        let undone_summary = undone_summaries.iter().copied().min();

        let mut target_context = Self {
            head,
            tail: Vec::new(),
            removed_nodes: Vec::new(),
            retained_count: 0,
            expands_summary: undone_summary.is_some(),
        };
        let retained = target_context.remove_takes(session, tail, &target_path[from..], incoming_kinds);
        // Every take after the first changed one has different preceding messages than it originally had.
        let unmoved: HashSet<_> = base.path[from..common.min(from + 1)].iter().collect();
        let mut retained: Vec<_> = (retained.into_iter())
            .map(|attributed| {
                let follows_summary = undone_summary.is_some_and(|summary| attributed.node.seq > summary);
                let is_moved =
                    follows_summary || attributed.last_turn.is_some_and(|last_turn| !unmoved.contains(&last_turn));
                OwnedEntry {
                    last_turn: attributed.owner(),
                    entry: Entry::Copy(MessageCopy::new(attributed.node, is_moved)),
                }
            })
            .collect();
        if undone_summary.is_some() {
            let retained_seqs = retained.iter().filter_map(|owned| Some(owned.entry.node()?.seq));
            let context = target_context.head.iter().copied().chain(retained_seqs);
            let superseded =
                persistent_context::find_superseded(session, context, &base.surface, &undone_summaries, incoming_kinds);
            target_context.remove_nodes(session, &mut retained, &superseded);
        }
        let base_takes: HashSet<_> = base.path[from..].iter().collect();
        let added: Vec<_> =
            target_path[from..].iter().copied().filter(|last_turn| !base_takes.contains(last_turn)).collect();
        // The takes after a shortened one follow other messages than they did.
        let unmoved_count =
            amended_at.filter(|_| !unshared_ids.is_empty()).map_or(target_path.len(), |index| index + 1);
        let mut added_messages =
            target_context.collect_added_messages(session, &added, &target_path[..unmoved_count], &retained);
        call_ids::rename_colliding_calls(
            session,
            &target_context.head,
            list_copies(&mut retained),
            list_copies(&mut added_messages),
        );
        if let Some(text) = &amendment.keeps {
            added_messages.push(OwnedEntry { last_turn: request.of, entry: Entry::Kept(text.clone()) });
        }
        target_context.tail = merge_messages(session, retained, added_messages);
        target_context.apply_amendment(&request.amendment, &unshared_ids);
        target_context
    }

    /// Returns the nodes of `tail` that remain when only the takes in `target_path` are retained.
    fn remove_takes(
        &mut self,
        session: &Session,
        tail: Vec<AttributedNode>,
        target_path: &[Turn],
        incoming_kinds: &[String],
    ) -> Vec<AttributedNode> {
        let target_path: HashSet<_> = target_path.iter().collect();
        let mut retained = Vec::<AttributedNode>::new();
        for mut attributed in tail {
            let node = &attributed.node;
            if attributed.last_turn.is_some_and(|last_turn| !target_path.contains(&last_turn)) {
                let is_same_kind = |other: &Node| other.source == node.source;
                let is_removed = match attributed.is_owned {
                    // If a compaction replaced the first message of this kind, this is the only one and must remain.
                    true if ownership::is_persistent(node) => {
                        retained.iter().any(|other| is_same_kind(&other.node)) || self.is_in_head(session, is_same_kind)
                    }
                    true => true,
                    false => ownership::is_renewable(node) && incoming_kinds.contains(&node.source),
                };
                if is_removed {
                    self.removed_nodes.push(node.seq);
                    continue;
                }
                self.retained_count += 1;
                attributed.last_turn = None;
            }
            retained.push(attributed);
        }
        retained
    }

    /// Removes `seqs` from the head and from `retained`. Every message after the first of them counts as moved.
    fn remove_nodes(&mut self, session: &Session, retained: &mut Vec<OwnedEntry>, seqs: &HashSet<Seq>) {
        if let Some(index) = self.head.iter().position(|seq| seqs.contains(seq)) {
            let nodes =
                self.head.drain(index..).filter_map(|seq| session.get_node(seq)).filter(|node| node.is_removable());
            retained.splice(
                ..0,
                nodes.map(|node| OwnedEntry { last_turn: None, entry: Entry::Copy(MessageCopy::new(node, false)) }),
            );
        }
        for copy in list_copies(retained).into_iter().skip_while(|copy| !seqs.contains(&copy.node.seq)) {
            copy.is_moved = true;
        }
        retained.retain(|owned| owned.entry.node().is_none_or(|node| !seqs.contains(&node.seq)));
    }

    fn is_in_head(&self, session: &Session, matches: impl Fn(&Node) -> bool) -> bool {
        self.head.iter().filter_map(|&seq| session.get_node(seq)).any(|node| matches(&node))
    }

    /// Returns the messages of the takes `added`, each take as it last was in the context.
    fn collect_added_messages(
        &mut self,
        session: &Session,
        added: &[Turn],
        target_path: &[Turn],
        retained: &[OwnedEntry],
    ) -> Vec<OwnedEntry> {
        let mut by_change = BTreeMap::<Option<Turn>, Vec<Turn>>::new();
        for &last_turn in added {
            by_change.entry(find_context_removal(session, last_turn)).or_default().push(last_turn);
        }
        let mut added_messages = Vec::new();
        for (change, last_turns) in by_change {
            let snapshot = Snapshot::read_before_turn_or_current(session, change);
            let unmoved: HashSet<_> = target_path[..count_common_prefix(&snapshot.path, target_path)].iter().collect();
            let TakeMessages { nodes, undone_summary } = collect_owned_messages(session, snapshot, &last_turns);
            self.expands_summary |= undone_summary.is_some();
            let earlier_count = added_messages.len();
            for OwnedNode { last_turn, node } in nodes {
                let is_same = |other: &Node| persistent_context::is_duplicate(session, other, &node);
                let mut others =
                    retained.iter().chain(&added_messages[..earlier_count]).filter_map(|owned| owned.entry.node());
                if ownership::is_persistent(&node) && (others.any(is_same) || self.is_in_head(session, is_same)) {
                    continue;
                }
                let is_moved =
                    !unmoved.contains(&last_turn) || undone_summary.is_some_and(|summary| node.seq > summary);
                added_messages.push(OwnedEntry {
                    last_turn: Some(last_turn),
                    entry: Entry::Copy(MessageCopy::new(node, is_moved)),
                });
            }
        }
        added_messages
    }

    fn apply_amendment(&mut self, amendment: &Amendment, unshared_ids: &[String]) {
        let dropped_ids: HashSet<_> = amendment.dropped_ids.iter().chain(unshared_ids).collect();
        self.tail.retain_mut(|entry| {
            let Entry::Copy(copy) = entry else { return true };
            if let Some(rewrite) = amendment.rewrite.as_ref().filter(|rewrite| rewrite.id == copy.node.id) {
                copy.text = Some(rewrite.text.clone());
            }
            !dropped_ids.contains(&copy.node.id) && !copy.is_empty()
        });
    }
}

/// The ids of the messages that the take ending with `shared.turn` has after the range `shared`, in order.
fn list_unshared_ids(session: &Session, shared: StepRange) -> Vec<String> {
    let messages = list_take_messages(session, shared.turn);
    let unshared = messages.iter().filter(|node| node.turn == shared.turn && !session.is_in_range(node, shared));
    unshared.map(|node| node.id.clone()).collect()
}

/// Selects the snapshot to start from. A branch that is restored whole keeps its summaries and pruned results.
fn select_base_snapshot(session: &Session, request: &PlanRequest, target_path: &[Turn]) -> Snapshot {
    // The context that an unreconciled turn started with did not match its path.
    if let Some(turn) = request.undoes.filter(|&turn| !session.history.unreconciled.contains(turn)) {
        let mut snapshot = Snapshot::read_before_turn(session, turn);
        snapshot.surface.extend(notices::list_retained_notices(session, request, turn));
        return snapshot;
    }
    let restored = &target_path[count_common_prefix(session.tree.path(), target_path)..];
    // Prefer the snapshot of the target take's branch, then those of the other restored takes, last first.
    let selected = request.of.filter(|of| restored.contains(of));
    let mut changes: Vec<_> = selected
        .iter()
        .chain(restored.iter().rev())
        .filter_map(|&last_turn| find_context_removal(session, last_turn))
        .collect();
    changes.dedup();
    let whole = changes.into_iter().find(|&change| {
        session.tree.get_path_before(change).starts_with(target_path)
            && !session.history.lacks_restored_text(change, target_path)
    });
    Snapshot::read_before_turn_or_current(session, whole)
}

/// The turn that last removed the take from the context, or `None` if the take is in the context.
fn find_context_removal(session: &Session, last_turn: Turn) -> Option<Turn> {
    let (sort_key, removal) =
        (session.tree.get_sort_key(last_turn), session.tree.get_removal(last_turn).map(|removal| removal.change));
    match &session.history.pending.suspended {
        Some(suspended)
            if suspended
                .last_turns
                .binary_search_by_key(&sort_key, |&other| session.tree.get_sort_key(other))
                .is_ok_and(|index| suspended.last_turns[index] == last_turn) =>
        {
            // A take that was added to the path as suspended was not in the context before that turn.
            let change = session.history.changes.iter().rfind(|change| change.turn == suspended.by);
            if change.is_some_and(|change| change.added.contains(&last_turn)) { removal } else { Some(suspended.by) }
        }
        _ if session.tree.is_active(last_turn) => None,
        _ => removal,
    }
}

/// The messages that some takes own.
struct TakeMessages {
    nodes: Vec<OwnedNode>,
    /// The first summary that covered any of them.
    undone_summary: Option<Seq>,
}

struct OwnedNode {
    last_turn: Turn,
    node: Rc<Node>,
}

fn collect_owned_messages(session: &Session, snapshot: Snapshot, last_turns: &[Turn]) -> TakeMessages {
    let selected: HashSet<_> = last_turns.iter().collect();
    let from = snapshot.path.iter().position(|last_turn| selected.contains(last_turn)).unwrap_or(snapshot.path.len());
    let split = Split::new(session, snapshot.surface, &snapshot.path[from..], None);
    let owned = split.tail.into_iter().filter_map(|attributed| {
        Some(OwnedNode {
            last_turn: attributed.owner().filter(|last_turn| selected.contains(last_turn))?,
            node: attributed.node,
        })
    });
    let mut nodes: Vec<_> = owned.collect();
    // Another plugin may have removed a take that the history lists as in the context.
    let found: HashSet<_> = nodes.iter().map(|own| own.last_turn).collect();
    for &last_turn in last_turns.iter().filter(|last_turn| !found.contains(last_turn)) {
        let take_messages = session.read_take_messages(last_turn).into_iter().filter(Node::is_take_message);
        nodes.extend(take_messages.map(|node| OwnedNode { last_turn, node: Rc::new(node) }));
    }
    TakeMessages { nodes, undone_summary: split.undone_summaries.into_iter().min() }
}

/// The messages that the take owns, as they are or last were in the context, with summaries expanded.
pub fn list_take_messages(session: &Session, last_turn: Turn) -> Vec<Rc<Node>> {
    let snapshot = Snapshot::read_before_turn_or_current(session, find_context_removal(session, last_turn));
    collect_owned_messages(session, snapshot, &[last_turn]).nodes.into_iter().map(|own| own.node).collect()
}

/// Inserts each of `added_messages` before the first message of `retained` that a later take owns.
fn merge_messages(session: &Session, retained: Vec<OwnedEntry>, mut added_messages: Vec<OwnedEntry>) -> Vec<Entry> {
    let get_sort_key =
        |owned: &OwnedEntry| owned.last_turn.map_or(0, |last_turn| session.tree.get_sort_key(last_turn).0);
    added_messages.sort_by_cached_key(get_sort_key);
    let mut added_messages = added_messages.into_iter().peekable();
    let mut merged = Vec::new();
    for owned in retained {
        merged.extend(
            std::iter::from_fn(|| added_messages.next_if(|next| get_sort_key(next) < get_sort_key(&owned)))
                .map(|next| next.entry),
        );
        merged.push(owned.entry);
    }
    merged.extend(added_messages.map(|next| next.entry));
    merged
}
