//! Tool calls from two branches may share an id, which providers reject in one request.

use std::collections::HashSet;

use retake_log::Seq;

use super::copy::MessageCopy;
use crate::session::{Node, Session};

/// Renames the calls whose ids would collide once the `added_messages` are combined with `head` and `retained`. A
/// message that has not moved keeps its ids, so that the provider's cache and signatures remain valid.
pub(super) fn rename_colliding_calls(
    session: &Session,
    head: &[Seq],
    mut retained: Vec<&mut MessageCopy>,
    added_messages: Vec<&mut MessageCopy>,
) {
    if added_messages.iter().all(|copy| copy.node.message.calls.is_empty()) {
        return;
    }
    let (mut restored, mut used_ids) = (HashSet::new(), HashSet::new());
    for copy in added_messages.iter().filter(|copy| !copy.is_moved) {
        add_ids(&mut restored, &copy.node);
        add_ids(&mut used_ids, &copy.node);
    }
    let is_movable = |copy: &&mut MessageCopy| copy.is_moved && !copy.node.message.calls.is_empty();
    if !retained.iter().chain(&added_messages).any(is_movable) {
        return;
    }
    for node in head.iter().filter_map(|&seq| session.get_node(seq)) {
        add_ids(&mut used_ids, &node);
    }
    for copy in &retained {
        add_ids(&mut used_ids, &copy.node);
    }
    retained.retain(is_movable);
    for copy in retained {
        copy.rename_calls(&mut |id| {
            if restored.contains(id) { allocate_call_id(id, &mut used_ids) } else { id.into() }
        });
    }
    for copy in added_messages.into_iter().filter(is_movable) {
        copy.rename_calls(&mut |id| allocate_call_id(id, &mut used_ids));
    }
}

fn add_ids(ids: &mut HashSet<String>, node: &Node) {
    ids.extend(node.message.calls.iter().map(|call| call.id.clone()));
}

/// `id` if no other call has it, or else one of the same shape: providers restrict the length and alphabet of an id,
/// and some read the tool's name from it, or a second id after a `|`. The result is added to `taken`.
fn allocate_call_id(id: &str, used_ids: &mut HashSet<String>) -> String {
    let (first, rest) = id.split_at(id.find('|').unwrap_or(id.len()));
    let stem = first.trim_end_matches(|character: char| character.is_ascii_digit());
    let format_numbered_id = |number: u32| match first.len() - stem.len() {
        0 => {
            let digits = number.to_string();
            let kept = first.chars().count().saturating_sub(digits.len());
            format!("{}{digits}{rest}", first.chars().take(kept).collect::<String>())
        }
        width => format!("{stem}{number:0width$}{rest}"),
    };
    let mut candidates = std::iter::once(id.to_string()).chain((0..).map(format_numbered_id));
    let unused = candidates.find(|candidate| !used_ids.contains(candidate)).unwrap_or_default();
    used_ids.insert(unused.clone());
    unused
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_call_id_changes_only_where_it_would_collide_and_keeps_its_shape() {
        let mut used_ids = HashSet::new();
        let ids = ["functions.read:0", "functions.read:0", "call_abcd|fc_77", "call_abcd|fc_77", "t_0042", "t_0042"];
        assert_eq!(
            ids.map(|id| allocate_call_id(id, &mut used_ids)),
            ["functions.read:0", "functions.read:1", "call_abcd|fc_77", "call_abc0|fc_77", "t_0042", "t_0000"]
        );
    }
}
