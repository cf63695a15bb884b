//! Converts a [`PlanRequest`] to events.

use std::collections::HashSet;

use retake_log::{Run, Seq, Turn};
use serde::Serialize;
use serde_json::json;

use super::batch::{Batch, OpenStep, Plan};
use super::copy;
use super::difference::Difference;
use super::request::PlanRequest;
use super::snapshot::Snapshot;
use super::target_context::{TargetContext, count_common_prefix};
use crate::error::{ActionError, ErrorCode};
use crate::format::Version;
use crate::format::format2::{self, Role};
use crate::format::format4::{OperationMark, SharedMark};
use crate::history::{StepRange, TakeState, Tree, TurnList, subtract_ranges};
use crate::host_state;
use crate::session::Session;
use crate::view::Later;

/// A plan whose difference is computed and whose events are not yet generated.
pub struct PreparedPlan<'a> {
    session: &'a Session<'a>,
    request: PlanRequest,
    /// The turn in which the plan runs.
    turn: Turn,
    /// The new path. It includes `turn` if that is part of a take.
    path: Vec<Turn>,
    /// The number of takes of `path` that are in the context directly after the plan. The rest are suspended.
    unsuspended_count: usize,
    difference: Difference,
    /// The number of messages in the turns of removed takes that remain in the context.
    pub retained_count: usize,
}

/// The messages that the host is about to append in the action's step.
#[derive(Debug, Default)]
pub struct Admission {
    /// The messages through the question or instruction, as JSON. They are written with the plan, so that both are
    /// atomic.
    pub messages: Vec<String>,
    /// The source kinds of `messages` and of the messages after them.
    pub kinds: Vec<String>,
}

/// A plan's change to the path, for the participants of an operation. The lists have request turns, in path order.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct PathDifference {
    /// The turn in which the plan runs. The change is committed if, and only if, that turn has the closing record.
    pub turn: Turn,
    pub removed: Vec<Turn>,
    /// The restored turns. Never includes `turn`.
    pub added: Vec<Turn>,
    /// The rest of the difference: the ranges that are only part of a turn. Their turns are in neither list above.
    pub removed_steps: Vec<StepRange>,
    pub added_steps: Vec<StepRange>,
    /// The turn whose changes it reverses: for Undo that of the operation, and for Redo that of the Undo.
    pub undoes: Option<Turn>,
    /// The turns in the context before the plan. `after` has those directly after it, without suspended takes.
    pub before: TurnList,
    pub after: TurnList,
}

/// The last turns of the takes that a plan removes from the path and adds to it.
struct TakeDifference {
    removed: Vec<Turn>,
    added: Vec<Turn>,
}

impl<'a> PreparedPlan<'a> {
    /// `incoming_kinds` are the source kinds of the messages that the action's turn starts with.
    pub fn new(
        session: &'a Session<'a>,
        mut request: PlanRequest,
        incoming_kinds: &[String],
    ) -> Result<Self, ActionError> {
        if !request.is_exact {
            request.path = session.tree.apply_triggers(request.path, request.of);
        }
        let (turn, mut path) = (session.latest.next(), request.path.clone());
        let (mut target_count, mut unsuspended_count) = (path.len(), path.len());
        if let Some(of) = request.of.filter(|_| !matches!(request.role, Role::Move | Role::Reconcile)) {
            let index = session.tree.find_index(&path, of);
            let end = index + usize::from(request.role != Role::Ask);
            path.splice(index..end, [turn]);
            (target_count, unsuspended_count) =
                if request.initial_messages.is_some() { (end, index + 1) } else { (target_count, unsuspended_count) };
        }
        let target_context = TargetContext::new(session, &request, &request.path[..target_count], incoming_kinds);
        let keeps_later = request.of.is_some_and(|of| {
            request.path.last().is_some_and(|&last| session.tree.get_sort_key(last) > session.tree.get_sort_key(of))
        });
        if target_context.expands_summary
            && keeps_later
            && request.later == Later::Keep
            && request.role != Role::Reconcile
        {
            let suspended: HashSet<_> =
                path[unsuspended_count..].iter().flat_map(|&last_turn| session.history.list_turns(last_turn)).collect();
            require_window_space(session, &target_context, &suspended)?;
        }
        let retained_count = target_context.retained_count;
        Ok(Self {
            session,
            request,
            turn,
            path,
            unsuspended_count,
            difference: Difference::compute(session, target_context),
            retained_count,
        })
    }

    pub fn request(&self) -> &PlanRequest {
        &self.request
    }

    /// Whether the plan suspends any takes.
    pub fn suspends_takes(&self) -> bool {
        self.unsuspended_count < self.path.len()
    }

    /// The messages that are removed from the context.
    pub fn removed_nodes(&self) -> &[Seq] {
        &self.difference.removed
    }

    /// The number of messages that are appended.
    pub fn appended_count(&self) -> usize {
        self.difference.appended.len()
    }

    pub fn runs(&self) -> Vec<Run> {
        let run = |nodes: &Vec<Seq>| Some(Run { start_seq: *nodes.first()?, end_seq: *nodes.last()? });
        self.difference.runs.iter().filter_map(run).collect()
    }

    fn diff_takes(&self) -> TakeDifference {
        let old = self.session.tree.path();
        let common = count_common_prefix(old, &self.path);
        let (old, new) = (&old[common..], &self.path[common..]);
        TakeDifference { removed: subtract_turns(old, new), added: subtract_turns(new, old) }
    }

    /// The request turns of the takes `last_turns`, including the plan's turn if it makes a request.
    fn list_request_turns(&self, last_turns: &[Turn]) -> TurnList {
        let (history, request) = (self.session.history, &self.request);
        let mut turns = TurnList::default();
        for (index, others) in last_turns.split(|&last_turn| last_turn == self.turn).enumerate() {
            if index > 0 {
                history.append_request_turns(request.of.filter(|_| request.role != Role::Ask).as_slice(), &mut turns);
                turns.extend(request.initial_messages.is_some().then_some(self.turn));
            }
            history.append_request_turns(others, &mut turns);
        }
        turns
    }

    /// The step ranges of the request turns of these takes, without the plan's own turn.
    fn list_step_ranges(&self, last_turns: &[Turn]) -> Vec<StepRange> {
        let (history, request) = (self.session.history, &self.request);
        let list_inherited = || {
            let inherited = request.of.filter(|_| request.role != Role::Ask);
            let ranges = inherited.map_or_default(|of| history.list_request_ranges(of)).into_iter();
            let shared = request.amendment.shared_steps;
            ranges.map(|range| shared.filter(|shared| shared.turn == range.turn).unwrap_or(range)).collect()
        };
        let list_ranges = |&take| if take == self.turn { list_inherited() } else { history.list_request_ranges(take) };
        last_turns.iter().flat_map(list_ranges).collect()
    }

    /// The steps that the plan removes from the path, and those that it adds.
    fn diff_steps(&self, takes: &TakeDifference) -> (Vec<StepRange>, Vec<StepRange>) {
        let (old, new) = (self.list_step_ranges(&takes.removed), self.list_step_ranges(&takes.added));
        (subtract_ranges(&old, &new), subtract_ranges(&new, &old))
    }

    pub fn get_path_difference(&self) -> PathDifference {
        let (removed, added) = self.diff_steps(&self.diff_takes());
        let list_partial =
            |ranges: &[StepRange]| ranges.iter().copied().filter(|range| !range.is_whole_turn()).collect();
        PathDifference {
            turn: self.turn,
            removed: list_whole_turns(&removed),
            added: list_whole_turns(&added),
            removed_steps: list_partial(&removed),
            added_steps: list_partial(&added),
            undoes: self.request.undoes,
            before: self.list_request_turns(&Snapshot::get_current_path(self.session)),
            after: self.list_request_turns(&self.path[..self.unsuspended_count]),
        }
    }

    pub fn write_events(&self, at: OpenStep, admitted: &[String], nonce: &str) -> Result<Plan, ActionError> {
        let (session, request) = (self.session, &self.request);
        let take_difference = self.diff_takes();
        let mut batch = Batch::new(session.log, Some(at), nonce);
        batch.append_record(format2::BEGIN, &format2::Begin::default());
        // Remove the last run first, so that a torn write with the plugin uninstalled leaves no answer without its
        // question.
        self.difference.runs.iter().rev().for_each(|run| batch.remove_nodes(run));
        // The host closes a question's card when the log has a reply to it.
        for call_id in
            host_state::list_pending_questions(session.log, &list_whole_turns(&self.diff_steps(&take_difference).0))
        {
            batch.append_transient_message(json!({"kind": "user-question-reply", "callId": call_id}));
        }
        copy::append_entries(session.log, &self.difference.appended, &mut batch)?;
        // The host's goal tools work only in a turn that has a user message.
        if matches!(request.role, Role::Continue | Role::Resume)
            && request.of.is_some_and(|of| session.history.has_question_message(of))
        {
            batch.append_transient_message(json!({"kind": "user"}));
        }
        for message in admitted
            .iter()
            .chain(request.initial_messages.iter().flat_map(|initial_messages| &initial_messages.following))
        {
            batch.append_user_message(message, None);
        }
        let TakeDifference { removed, added } = take_difference;
        let restored_tree = request.undoes.map(|turn| Tree::new(session.history, turn.previous()));
        let record = format2::Path {
            role: request.role,
            removed: removed
                .into_iter()
                .map(|last_turn| self.describe_removal(last_turn, restored_tree.as_ref()))
                .collect(),
            added,
            suspended: self.path[self.unsuspended_count..].to_vec(),
            of: request.of,
            keeps: request.amendment.keeps.is_some(),
            text: request.text.clone(),
            operation: OperationMark::from_cause(request.intent.to_cause()).filter(|_| request.role != Role::Reconcile),
            shared: request.amendment.shared_steps.map(|range| SharedMark { v: Version, last_step: range.last }),
            v: Version,
        };
        batch.append_record(format2::PATH, &record);
        batch.validate_events()
    }

    /// `restored_tree` is the tree that an Undo or a Redo returns to. A take that it removes gets the state that it had there.
    fn describe_removal(&self, last_turn: Turn, restored_tree: Option<&Tree>) -> format2::RemovedTake {
        let (session, request) = (self.session, &self.request);
        let is_acted_on =
            request.of.is_some_and(|of| session.tree.get_sort_key(of) == session.tree.get_sort_key(last_turn));
        let is_succeeded = (is_acted_on && self.path.contains(&self.turn))
            || session.tree.find_last_turn(&request.path, last_turn).is_some();
        let earlier = restored_tree.and_then(|tree| tree.get_removal(last_turn)).map(|removal| removal.state);
        let state = match (earlier, request.later) {
            _ if is_succeeded => format2::State::Replaced,
            (Some(TakeState::Discarded), _) | (None, Later::Keep) => format2::State::Discarded,
            _ => format2::State::Rewound,
        };
        let is_unnamed = session.history.get_row(session.history.get_take_id(last_turn)).model.is_none();
        format2::RemovedTake {
            turn: last_turn,
            state,
            model: (is_acted_on && is_unnamed).then(|| session.get_model(last_turn)).flatten(),
        }
    }
}

fn list_whole_turns(ranges: &[StepRange]) -> Vec<Turn> {
    ranges.iter().filter(|range| range.is_whole_turn()).map(|range| range.turn).collect()
}

fn subtract_turns(these: &[Turn], others: &[Turn]) -> Vec<Turn> {
    let others: HashSet<_> = others.iter().collect();
    these.iter().copied().filter(|turn| !others.contains(turn)).collect()
}

/// Fails if the context exceeds the model's window without its summary. `suspended` are the turns that are restored
/// after the request.
fn require_window_space(
    session: &Session,
    target_context: &TargetContext,
    suspended: &HashSet<Turn>,
) -> Result<(), ActionError> {
    let Some(window) = session.log.get_context_window() else { return Ok(()) };
    let restored = target_context
        .removed_nodes
        .iter()
        .filter(|&&seq| session.get_node(seq).is_some_and(|node| suspended.contains(&node.turn)));
    let tail = target_context.tail.iter().filter_map(|entry| Some(&entry.node()?.seq));
    let tokens: u64 = target_context
        .head
        .iter()
        .chain(tail)
        .chain(restored)
        .map(|&seq| u64::from(session.log.count_tokens(seq)))
        .sum();
    if tokens <= window {
        return Ok(());
    }
    Err(ErrorCode::Compacted.with_message(format!(
        "That turn is part of a summary, and without the summary the later turns need about {tokens} tokens, of a \
         window of {window}. Take the later turns out too."
    )))
}
