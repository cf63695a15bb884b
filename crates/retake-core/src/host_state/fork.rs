//! Computes the seed log of a forked subagent.
//!
//! The host seeds it with the parent's log up to the open step or, on 0.2.1, up to the last completed turn. In a turn
//! started by an action, a seed that ends before the action's batch still contains the replaced take. A seed that ends
//! after the batch leaves the later takes suspended, and the subagent would restore them.

use retake_log::rules::Kind;
use retake_log::{Seq, Turn};
use serde::Serialize;
use serde_json::{Value, json};

use super::events;
use crate::format::Record;
use crate::format::format2::{self, RemovedTake, Role, State};
use crate::session::Log;

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct ForkSeed {
    /// The seed contains the parent's events before this seq.
    pub before: Seq,
    /// Events to append after those, which close the open turn.
    #[cfg_attr(feature = "ts", ts(type = "Array<{ type: string; data: object; ignorable?: true }>"))]
    pub closers: Vec<Value>,
}

/// Returns the corrected seed, or `None` if the host's is correct. `inherited` is the host's seed length in events.
pub fn build_fork_seed(log: &dyn Log, inherited: Seq) -> Option<ForkSeed> {
    let turn = events::find_open_turn(log, log.next_seq())?;
    let closing = log.list_within(format2::PATH, log.get_turn_span(turn)?).next()?;
    let Record::Path(path) = log.read_event(closing).record? else { return None };
    if inherited <= closing {
        return build_seed_before_question(log, turn, closing, &path);
    }
    (!path.suspended.is_empty()).then(|| ForkSeed { before: inherited, closers: rewind_suspended_takes(turn, &path) })
}

/// Omits the open turn's question, as the host's seed does. The rest of the turn becomes a no-request path change.
fn build_seed_before_question(log: &dyn Log, turn: Turn, closing: Seq, path: &format2::Path) -> Option<ForkSeed> {
    let batch = log.find_last(format2::BEGIN, closing)?..closing;
    let opening =
        log.list_within(Kind::User.as_str(), batch).filter(|&seq| events::data_matches(log, seq, events::is_original));

    // The take that a Continue extends stays unchanged. Suspended takes are not inherited by the child.
    let continued = path.of.filter(|_| path.role != Role::Ask);
    let is_inherited = |last_turn: &Turn| *last_turn != turn && !path.suspended.contains(last_turn);
    let returned = continued.filter(|&of| path.removed.iter().all(|removed| removed.turn != of));
    let removed = path.removed.iter().filter(|removed| Some(removed.turn) != continued).cloned();
    let moved = format2::Path {
        removed: removed.chain(list_suspended_takes(path)).collect(),
        added: path.added.iter().copied().filter(is_inherited).chain(returned).collect(),
        ..format2::Path::default()
    };
    let closers = vec![
        build_record(&moved),
        json!({"type": Kind::StepEnd.as_str(), "data": {"turn": turn, "step": 1}}),
        build_turn_end(turn, "completed"),
    ];
    Some(ForkSeed { before: opening.last().unwrap_or(closing), closers })
}

/// Closes `turn` as the host would, then adds a turn with no step that removes the suspended takes from the path.
fn rewind_suspended_takes(turn: Turn, path: &format2::Path) -> Vec<Value> {
    let next = Turn(turn.0 + 1);
    vec![
        build_turn_end(turn, "forked"),
        json!({"type": Kind::TurnStart.as_str(), "data": {"turn": next}}),
        build_record(&format2::Path { removed: list_suspended_takes(path).collect(), ..format2::Path::default() }),
        build_record(&format2::Path { role: Role::Reconcile, ..format2::Path::default() }),
        build_turn_end(next, "completed"),
    ]
}

fn list_suspended_takes(path: &format2::Path) -> impl Iterator<Item = RemovedTake> {
    path.suspended.iter().map(|&turn| RemovedTake { turn, state: State::Rewound, model: None })
}

fn build_record(path: &format2::Path) -> Value {
    json!({"type": format2::PATH, "data": path, "ignorable": true})
}

fn build_turn_end(turn: Turn, reason: &str) -> Value {
    json!({"type": Kind::TurnEnd.as_str(), "data": {"turn": turn, "reason": {"kind": reason}}})
}
