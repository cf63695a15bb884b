//! The session log format of DeepSeek Harness (the host). This crate performs no I/O.
//!
//! A log is JSON Lines: a header, then one row per event, numbered by [`Seq`]. Message events append to the *surface*,
//! the ordered list of messages in the model context, or replace a range of it.
//!
//! # Overview
//!
//! - [`json`] parses a line exactly as `JSON.parse` does, and edits values in place.
//! - [`rules`] validates rows as the host's loader does.
//! - [`event`] and [`stream`] extract turn metadata and streamed text, without validation.
//! - [`context`] derives the messages that the model receives.
//! - [`repair`] rewrites a log that the host rejects, without losing a message.
//!
//! # Example
//!
//! Validate the first event of a log, then one that violates the turn order:
//!
//! ```
//! use retake_log::rules::{Code, Rules};
//!
//! let mut rules = Rules::default();
//! rules.accept_line(r#"{"type":"turn/start","seq":0,"time":0,"data":{"turn":1}}"#)?;
//! let result = rules.accept_line(r#"{"type":"turn/start","seq":1,"time":0,"data":{"turn":2}}"#);
//! assert_eq!(result.unwrap_err().code, Code::OpenTurn);
//! # Ok::<(), retake_log::rules::Problem>(())
//! ```

pub mod context;
pub mod event;
mod ids;
pub mod json;
pub mod repair;
pub mod rules;
mod run;
pub mod stream;
pub mod text;
pub mod tools;

pub use ids::{Seq, Step, Turn};
pub use run::Run;
