//! Operations, takes, steps and the path, derived from the session log.
//!
//! A take is a list of [`StepRange`]s: the turn that asked its question, then the turns that continued it. A take's
//! *last turn* identifies it as it was at that turn. A *path* is a list of last turns, at most one for each question,
//! in question order. A question is identified by the turn that first asked it.
//!
//! [`Fold`] reads events into a [`History`], which has entries only for turns that differ from an ordinary question.
//! [`Tree`] computes paths from it, and [`OperationLog`] the operations that can be undone or redone.

mod continuation;
mod evictions;
mod fold;
mod last_step;
mod operations;
mod plan_records;
mod steps;
mod tree;
mod triggers;
mod turn_list;
mod types;
mod undone_turns;

pub use continuation::{ContinuationKind, ResumeCause};
pub use fold::{Fold, Progress};
pub use last_step::{Candidate, LastStep};
pub use operations::{Operation, OperationKind, OperationLog, UndoneOperation};
pub use steps::{StepRange, subtract_ranges};
pub use tree::{Removal, Tree};
pub use turn_list::{TurnList, TurnRange};
pub use types::*;
