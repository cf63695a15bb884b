//! The messages that survive an Undo or a Redo although they were added after the context that it restores.

use retake_log::{Seq, Turn};

use super::ownership::{self, FILES_NOTE_SOURCE, TakeIndex};
use super::request::PlanRequest;
use super::snapshot;
use crate::history::Cause;
use crate::session::{Purpose, Session};

/// The host adds the time only once the log's previous sample is ten minutes old, even if that sample was removed.
const TIME_SOURCE: &str = "time-context";

/// Returns the nodes, first written in `reversed_turn` or later, that report something which `request` does not
/// reverse: a setting that the user changed, an external event, the work of a take that stays, or the files that
/// another operation's Undo or Redo could not restore. The latest time sample is also retained.
pub(super) fn list_retained_notices(session: &Session, request: &PlanRequest, reversed_turn: Turn) -> Vec<Seq> {
    let history = session.history;
    let nodes = snapshot::list_nodes_since(session, reversed_turn).into_iter().filter_map(|seq| session.get_node(seq));
    let nodes = nodes.filter(|node| node.turn >= reversed_turn).collect();
    let operation_id = request.intent.operation().map(|operation| operation.id);
    let reverses_other_operation = |turn: Turn| {
        let change = history.changes.iter().rfind(|change| change.turn == turn);
        change
            .is_some_and(|change| matches!(change.cause, Cause::Undo(id) | Cause::Redo(id) if Some(id) != operation_id))
    };
    let mut nodes = ownership::attribute_nodes(session, nodes, &TakeIndex::default());
    let time_sample = nodes.iter().map(|attributed| &attributed.node).rfind(|node| node.source == TIME_SOURCE);
    let time_seq = time_sample.map(|node| node.seq);
    nodes.retain(|attributed| {
        let node = &attributed.node;
        match history.deferred_reports.get(&node.id) {
            Some(report) => {
                report.sender < reversed_turn
                    && session.tree.find_containing_take(&request.path, report.sender).is_some()
            }
            None if Some(node.seq) == time_seq => true,
            None if node.source == FILES_NOTE_SOURCE => reverses_other_operation(node.turn),
            None => node.purpose == Purpose::Other && !attributed.is_owned && ownership::is_notice(node),
        }
    });
    nodes.into_iter().map(|attributed| attributed.node.seq).collect()
}
