//! The removals and appends that turn the current context into the target context.

use std::collections::HashMap;

use retake_log::Seq;

use super::copy::{Entry, MessageCopy};
use super::target_context::{TargetContext, count_common_prefix};
use crate::session::{Purpose, Session};

pub(super) struct Difference {
    /// The runs of adjacent surface nodes to remove, in order. They include blank nodes that follow a removed one.
    pub runs: Vec<Vec<Seq>>,
    /// The messages to remove.
    pub removed: Vec<Seq>,
    pub appended: Vec<Entry>,
}

impl Difference {
    /// Messages can be removed anywhere, but added only at the end. So the longest prefix of the target that is a
    /// subsequence of the current context is retained, and the rest is appended.
    pub fn compute(session: &Session, TargetContext { head, tail, .. }: TargetContext) -> Self {
        let surface = session.log.surface();
        // A tool result can be appended only together with its call.
        let is_result = |nodes: &[Seq], index: usize| {
            nodes
                .get(index)
                .and_then(|&seq| session.get_node(seq))
                .is_some_and(|node| node.purpose == Purpose::ToolResult)
        };
        let mut common = count_common_prefix(&surface, &head);
        while common > 0 && (is_result(&head, common) || is_result(&surface, common)) {
            common -= 1;
        }

        let current_nodes: Vec<_> = surface[common..].iter().filter_map(|&seq| session.get_node(seq)).collect();
        let unread = head[common..].iter().filter_map(|&seq| session.get_node(seq)).filter(|node| node.is_removable());
        let mut target_entries: Vec<_> =
            unread.map(|node| Entry::Copy(MessageCopy::new(node, false))).chain(tail).collect();

        let mut indexes = HashMap::<_, Vec<usize>>::new();
        for (index, node) in current_nodes.iter().enumerate() {
            indexes.entry((&node.id, &node.variant)).or_default().push(index);
        }
        let mut retained = Vec::<usize>::new();
        for entry in &target_entries {
            let found = entry.unchanged_node().and_then(|node| indexes.get(&(&node.id, &node.variant)));
            match found.and_then(|indexes| indexes.iter().find(|&index| Some(index) > retained.last())) {
                Some(&index) => retained.push(index),
                None => break,
            }
        }
        while target_entries
            .get(retained.len())
            .and_then(Entry::node)
            .is_some_and(|node| node.purpose == Purpose::ToolResult)
        {
            if retained.pop().is_none() {
                break;
            }
        }

        let (mut runs, mut removed, mut is_in_run) = (Vec::<Vec<Seq>>::new(), Vec::new(), false);
        for (index, node) in current_nodes.iter().enumerate() {
            let is_removed = node.is_removable() && retained.binary_search(&index).is_err();
            if is_removed && !is_in_run {
                runs.push(Vec::new());
            }
            is_in_run = is_removed || (is_in_run && node.purpose == Purpose::Blank);
            removed.extend(is_removed.then_some(node.seq));
            if let (true, Some(run)) = (is_in_run, runs.last_mut()) {
                run.push(node.seq);
            }
        }
        Self { runs, removed, appended: target_entries.split_off(retained.len()) }
    }
}
