//! The rules for takes, with no I/O or clock. The input is events, and the output a view, a plan or a transcript.
//!
//! - [`history`] folds a log into a history, and computes the path from it.
//! - [`view`] derives the data that a page renders from it.
//! - [`actions`] each specify a new path, and [`planner`] makes the model's context equal to it.
//! - [`host_state`] computes the changes to the host's other state that a path change requires.
//! - [`format`] defines the records that plans append to the log and the fold reads.
//!
//! ```
//! use retake_core::marked_event::MarkedEvent;
//! use retake_core::history::{Fold, Tree};
//! use retake_log::Turn;
//!
//! let log = r#"{"type":"turn/start","seq":0,"data":{"turn":1}}
//! {"type":"user/message","seq":1,"data":{"content":[],"source":{"kind":"user"}}}
//! {"type":"turn/end","seq":2,"data":{"turn":1,"reason":{"kind":"aborted"}}}"#;
//! let mut fold = Fold::default();
//! MarkedEvent::read_lines(log).for_each(|event| fold.push(&event));
//! assert_eq!(Tree::new(&fold.history, Turn(1)).path(), [Turn(1)]);
//! assert!(fold.history.failures.contains_key(&Turn(1)));
//! ```

pub mod actions;
pub mod answer;
pub mod commands;
pub mod error;
#[cfg(feature = "ts")]
pub mod event_rules;
pub mod executor;
pub mod format;
pub mod history;
pub mod host_state;
pub mod journal;
pub mod marked_event;
pub mod planner;
pub mod query;
pub mod session;
pub mod transcript;
#[cfg(feature = "ts")]
mod typescript;
pub mod view;
pub mod work_event;

#[cfg(feature = "ts")]
pub use typescript::generate_typescript;
