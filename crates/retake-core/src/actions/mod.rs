//! The actions, one module each. An action builds a [`PlanRequest`], and the planner converts that to events.
//!
//! A plan's events must be inside an open step, so every action runs in a dedicated turn. [`prepare_task`] validates a
//! task and returns the message that starts that turn. [`commit_task`] returns the events for its first step.

mod branch;
mod continue_turn;
mod discard;
mod reconcile;
mod regenerate;
mod request;
mod resolved_target;
mod restore;
mod revise;
mod undo;

pub use branch::{Fork, plan_fork};
pub use reconcile::needs_reconciliation;
pub use request::{Action, ActionKind, Request, Target};
pub use resolved_target::ResolvedTarget;
use retake_log::{Run, Seq, Turn};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::error::{ActionError, ErrorCode};
use crate::history::{History, Operation, OperationKind};
use crate::planner::{
    self, Admission, IdGenerator, OpenStep, OperationIntent, PathDifference, Plan, PlanRequest, PreparedPlan, Question,
};
use crate::session::{Log, Session};
use crate::view::Later;

const MAX_BATCH_MESSAGES: usize = 12;

/// The work of a turn that the plugin starts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Task {
    /// An action that the user requested.
    Action(Action),
    /// Makes the context match the path.
    Reconcile,
    /// Sets the path of a new fork.
    SetPath(Vec<Turn>),
}

/// The parameters with which the host starts a task.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Start {
    /// The action's target turn. For Undo and Redo, the operation's id. Otherwise the latest turn.
    pub turn: Turn,
    /// The operation that the task creates, undoes or redoes. A reconciliation has none.
    pub operation: Option<Operation>,
    /// The message that starts the turn.
    #[cfg_attr(
        feature = "ts",
        ts(type = "{ id: string; content: Array<{ type: string }>; source: { kind: string } }")
    )]
    pub message: Box<RawValue>,
    /// Whether `message` is added to the context.
    pub admits_message: bool,
    /// Whether the turn must make no request.
    pub is_no_request: bool,
    /// Whether the plan removes messages. If so, the host must not compact before it is appended.
    pub removes_messages: bool,
    /// Whether later takes are suspended until the reconciliation that follows the turn.
    pub suspends_takes: bool,
    /// Whether the plan appends more than `MAX_BATCH_MESSAGES` messages, and so is written in several batches.
    pub is_long: bool,
    pub change: PathDifference,
    pub regenerated: Option<Regenerated>,
}

/// The reply to `regenerate`.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Regenerated {
    pub prompt_seq: Seq,
    /// The spans of the surface to replace.
    pub runs: Vec<Run>,
    /// The number of messages that are removed from the context.
    pub shadowed: usize,
    /// The number of messages of the same turns that remain, which are their injected context.
    pub kept: usize,
    pub event_seqs: Vec<Seq>,
    /// The number of messages that were merged into the question.
    pub merged: usize,
}

fn build_plan_request(session: &Session, task: &Task, ids: &mut IdGenerator) -> Result<PlanRequest, ActionError> {
    let action = match task {
        Task::Action(action) => action,
        Task::Reconcile => return reconcile::build_plan_request(session),
        Task::SetPath(path) => {
            let request = branch::build_plan_request(session, path)?;
            return Ok(attach_operation(session, request, OperationKind::Restore));
        }
    };
    let resolve_target = || ResolvedTarget::from_action(session, action);
    let (request, kind) = match action.kind {
        ActionKind::Undo => return undo::build_undo_request(session, action.operation),
        ActionKind::Redo => return undo::build_redo_request(session, action.operation),
        ActionKind::Regenerate => {
            let is_edit = action.text.is_some() || action.attachments.is_some();
            let kind = if is_edit { OperationKind::Edit } else { OperationKind::Regenerate };
            (regenerate::build_plan_request(session, &resolve_target()?, action, ids)?, kind)
        }
        ActionKind::Continue => {
            (continue_turn::build_plan_request(session, &resolve_target()?, ids)?, OperationKind::Continue)
        }
        ActionKind::Discard => {
            let kind = if action.later == Later::Drop { OperationKind::Rewind } else { OperationKind::Discard };
            (discard::build_plan_request(session, &resolve_target()?, action.later)?, kind)
        }
        ActionKind::Restore => {
            (restore::build_plan_request(session, &resolve_target()?, action.later)?, OperationKind::Restore)
        }
        ActionKind::Revise => {
            (revise::build_plan_request(session, &resolve_target()?, action.text.as_deref())?, OperationKind::Revise)
        }
    };
    Ok(attach_operation(session, request, kind))
}

/// Makes `request` create an operation of this `kind`.
fn attach_operation(session: &Session, request: PlanRequest, kind: OperationKind) -> PlanRequest {
    let target = request.of.or(request.path.last().copied()).unwrap_or(session.latest);
    let operation = Operation { id: session.latest.next(), kind, turn: session.history.get_take_id(target) };
    PlanRequest { intent: OperationIntent::Create(operation), ..request }
}

/// Validates `task`, and returns the parameters for starting it. `nonce` seeds the message ids.
pub fn prepare_task(session: &Session, task: &Task, nonce: &str) -> Result<Start, ActionError> {
    let mut ids = IdGenerator::new(nonce);
    let prepared_plan = PreparedPlan::new(session, build_plan_request(session, task, &mut ids)?, &[])?;
    let request = prepared_plan.request();
    let initial_message =
        request.initial_messages.as_ref().and_then(|initial_messages| initial_messages.message.clone());
    let admits_message = initial_message.is_some();
    let message = initial_message.unwrap_or_else(|| planner::create_plugin_message(&mut ids, None).to_string());
    let named = match task {
        Task::Action(action) if action.kind.has_target() => {
            Some((action.kind, ResolvedTarget::from_action(session, action)?.turn))
        }
        _ => None,
    };
    let question = request
        .of
        .filter(|_| matches!(named, Some((ActionKind::Regenerate, _))))
        .and_then(|of| Question::read(session, of));
    let reversed = request.undoes.and(request.intent.operation());
    Ok(Start {
        turn: named.map(|(_, turn)| turn).or(reversed.map(|operation| operation.id)).unwrap_or(session.latest),
        operation: request.intent.operation(),
        message: RawValue::from_string(message)
            .map_err(|error| ErrorCode::Unsupported.with_message(error.to_string()))?,
        admits_message,
        is_no_request: request.initial_messages.is_none(),
        removes_messages: !prepared_plan.removed_nodes().is_empty(),
        suspends_takes: prepared_plan.suspends_takes(),
        is_long: prepared_plan.appended_count() > MAX_BATCH_MESSAGES,
        change: prepared_plan.get_path_difference(),
        regenerated: question.map(|question| Regenerated {
            prompt_seq: question.seq,
            runs: prepared_plan.runs(),
            shadowed: prepared_plan.removed_nodes().len(),
            kept: prepared_plan.retained_count,
            event_seqs: prepared_plan.removed_nodes().to_vec(),
            merged: question.merged,
        }),
    })
}

/// Returns the events to append in `at`, the first step of the task's turn.
pub fn commit_task(
    log: &dyn Log,
    history: &History,
    task: &Task,
    at: OpenStep,
    admission: &Admission,
    nonce: &str,
) -> Result<Plan, ActionError> {
    let session = Session::as_of(log, history, at.turn.previous());
    let initial_nonce = format!("{nonce}-opening");
    let request = build_plan_request(&session, task, &mut IdGenerator::new(&initial_nonce))?;
    PreparedPlan::new(&session, request, &admission.kinds)?.write_events(at, &admission.messages, nonce)
}
