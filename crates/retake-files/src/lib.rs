//! The rules for recording and restoring a take's file changes. This crate does no I/O: it reads through
//! [`file_system::FileSystem`] and [`plan::Disk`], and writes through [`plan::Writer`].
//!
//! 1. [`tools`] classifies each call.
//! 2. [`scan`] finds what changed in a workspace, with [`ignore`], [`git`] and [`unscanned`].
//! 3. [`attribute`] turns that into the [`record`] of a turn.
//! 4. [`selection`] selects the records that an operation affects, and [`plan`] turns them into writes.
//! 5. [`report`] lists unrestored files for the model, and [`versions`] lists a file's stored versions.
//!
//! Every path is absolute, with `/` between its components on every system, unless it is called relative.
//!
//! ```
//! use retake_files::tools::{CallKind, ToolCall};
//!
//! let classify = |script: &str| ToolCall { tool: "bash".into(), argument: script.into() }.classify_call();
//! assert_eq!(classify("ls -l | wc -l"), CallKind::NonWriting);
//! assert!(matches!(classify("ls > list.txt"), CallKind::Command { .. }));
//! ```

pub mod attribute;
mod build_output;
pub mod file_system;
pub mod git;
mod hex;
pub mod ignore;
mod path;
pub mod plan;
pub mod record;
pub mod report;
pub mod scan;
pub mod selection;
mod shell;
mod text;
pub mod tools;
#[cfg(feature = "ts")]
mod typescript;
pub mod unscanned;
pub mod versions;

#[cfg(feature = "ts")]
pub use typescript::generate_typescript;
