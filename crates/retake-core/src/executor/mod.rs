//! The lifecycle of an operation, as a state machine with no I/O and no clock.
//!
//! The caller passes each [`Event`] to [`Executor::handle`], and performs the returned [`Effect`]s in order. An effect
//! that is documented as awaited must be answered with an event. There is one executor for each session.
//!
//! ```text
//! Queued → Preparing → Claiming → AwaitingStep → Appending → StoppingWork → Flushing → RestoringFiles → Committed → Saving
//!              └───────────┴───────────┴─────────────┴→ Aborting ────────────────────────────────────────────────────┘
//! ```
//!
//! The plan's closing record is the commit point. An operation that is interrupted before it is rolled back, and one
//! that is interrupted after it is completed. After a crash, [`is_file_restore_due`] and [`Event::Recover`] do the same.
//!
//! ```
//! use retake_core::executor::{ContextStatus, Effect, Event, Executor, ExecutionId};
//!
//! let (mut executor, id) = (Executor::default(), ExecutionId(1));
//! assert_eq!(executor.handle(Event::Requested { id, is_idle: true }), [Effect::CheckContext { is_turn_ending: false }]);
//! let effects = executor.handle(Event::ContextChecked { status: ContextStatus::Consistent });
//! assert_eq!(effects, [Effect::Prepare { id, follows_reconciliation: false }]);
//! ```

mod machine;
mod operation;
mod protocol;
mod recovery;
mod slices;

pub use machine::Executor;
pub use protocol::*;
pub use recovery::{FILES_MARK, is_file_restore_due};
pub use slices::split_plan;
