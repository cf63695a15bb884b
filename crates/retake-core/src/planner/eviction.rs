//! Removes kept text from the context when it makes a request fail that the stock host would have sent without it.

use std::rc::Rc;

use retake_log::Seq;
use retake_log::rules::Kind;

use super::batch::{Batch, Plan};
use super::failure::RequestFault;
use super::keep::find_open_step;
use crate::error::ActionError;
use crate::format::{Version, format2, format3};
use crate::session::{Log, Node, Purpose, Session};

/// On an overflow, kept text is evicted only if it is at least this share of the context's tokens.
const MIN_OVERFLOW_SHARE: f64 = 0.1;

/// Plans for the open step, whose latest attempt has failed. If the plan is not empty, the caller resends the request.
///
/// `will_retry` says that another plugin is about to resend it. That plugin may have removed the cause, so text is then
/// evicted only after a second rejection in a row.
pub fn evict_kept_text(session: &Session, will_retry: bool, nonce: &str) -> Result<Plan, ActionError> {
    let log = session.log;
    let fault = match list_latest_faults(log)[..] {
        [Some(fault), ..] if !will_retry => fault,
        [Some(RequestFault::Rejection), Some(RequestFault::Rejection)] => RequestFault::Rejection,
        _ => return Ok(Plan::default()),
    };
    let nodes: Vec<_> =
        log.surface().into_iter().filter_map(|seq| session.get_node(seq)).filter(|node| node.is_removable()).collect();
    let evicted = match fault {
        RequestFault::Overflow => match find_largest_kept_text(log, &nodes) {
            Some(largest) => vec![largest],
            // The summary request also contained the kept text, which may be why the provider rejected it.
            None if has_compaction_failed(log) => list_unaccepted_kept_text(log, &nodes),
            None => Vec::new(),
        },
        RequestFault::Rejection => list_unaccepted_kept_text(log, &nodes),
    };
    let Some(at) = find_open_step(log).filter(|_| !evicted.is_empty()) else { return Ok(Plan::default()) };
    let mut batch = Batch::new(log, Some(at), nonce);
    for seq in list_orphaned_instructions(&nodes, &evicted) {
        batch.remove_nodes(&[seq]);
    }
    for &&Node { seq, turn, .. } in &evicted {
        batch.remove_nodes(&[seq]);
        match fault {
            RequestFault::Overflow => batch.append_record(format2::WITHDRAWN, &format2::Withdrawn { v: Version, turn }),
            RequestFault::Rejection => batch.append_record(format3::REJECTED, &format3::Rejected { v: Version, turn }),
        }
    }
    batch.validate_events()
}

/// Classifies the last two attempts of the open step, latest first.
fn list_latest_faults(log: &dyn Log) -> Vec<Option<RequestFault>> {
    let start = log.find_last(Kind::StepStart.as_str(), log.next_seq()).unwrap_or_default();
    let attempts = log.list_within(Kind::Attempt.as_str(), start..log.next_seq()).take(2);
    attempts.map(|seq| log.read_row(seq, |row| RequestFault::from_stream(row.get("data").get("stream")))).collect()
}

/// Whether the compaction that followed the latest attempt ended in an error.
fn has_compaction_failed(log: &dyn Log) -> bool {
    let find_last = |kind: Kind| log.find_last(kind.as_str(), log.next_seq());
    let end = find_last(Kind::CompactionEnd).filter(|&end| Some(end) > find_last(Kind::Attempt));
    end.and_then(|end| log.read_row(end, |row| Some(row.get("data").get("error").exists()))) == Some(true)
}

fn find_largest_kept_text<'a>(log: &dyn Log, nodes: &'a [Rc<Node>]) -> Option<&'a Node> {
    let total_tokens: f64 = nodes.iter().map(|node| f64::from(log.count_tokens(node.seq))).sum();
    let largest = nodes.iter().filter(|node| node.is_kept_text).max_by_key(|node| log.count_tokens(node.seq))?;
    (f64::from(log.count_tokens(largest.seq)) >= total_tokens * MIN_OVERFLOW_SHARE).then_some(largest)
}

/// The kept texts after the last answer of the current model. That model accepted a request with all earlier ones. The
/// provider does not report which text it rejects, and there is only one resend, so all of these are evicted.
fn list_unaccepted_kept_text<'a>(log: &dyn Log, nodes: &'a [Rc<Node>]) -> Vec<&'a Node> {
    let route = log.get_route_at(log.next_seq());
    let is_current_answer = |node: &Node| {
        node.purpose == Purpose::Answer
            && !node.is_kept_text
            // A copy may have been written after other messages than it now follows.
            && node.id == node.message.id
            && log.get_route_at(node.seq) == route
    };
    let Some(first_kept) = nodes.iter().position(|node| node.is_kept_text) else { return Vec::new() };
    let latest_first = nodes[first_kept..].iter().rev().map(Rc::as_ref);
    latest_first.take_while(|node| !is_current_answer(node)).filter(|node| node.is_kept_text).collect()
}

/// The instructions to continue that would follow no text, or precede no answer, once `evicted` is removed.
fn list_orphaned_instructions(nodes: &[Rc<Node>], evicted: &[&Node]) -> Vec<Seq> {
    let take_messages: Vec<_> = nodes.iter().filter(|node| node.is_take_message()).collect();
    let is_evicted = |node: &Node| evicted.iter().any(|other| other.seq == node.seq);
    let is_orphaned = |index: usize| {
        let mut following = take_messages[index + 1..].iter().filter(|node| !is_evicted(node));
        let precedes_question = following
            .find(|node| node.purpose != Purpose::Instruction)
            .is_some_and(|node| node.purpose == Purpose::Question);
        take_messages[..index].last().is_some_and(|previous| is_evicted(previous))
            || (precedes_question && take_messages.get(index + 1).is_some_and(|next| is_evicted(next)))
    };
    (0..take_messages.len())
        .filter(|&index| take_messages[index].purpose == Purpose::Instruction && is_orphaned(index))
        .map(|index| take_messages[index].seq)
        .collect()
}
