//! Repairs a log that the host rejects, without losing a message.
//!
//! Each row is validated by the [rules](crate::rules), and each reported problem is mapped to a fix. A row that needs
//! no fix and keeps its seq is copied byte for byte. The [`LogText`] is read once per pass and never buffered in full.
//!
//! ```
//! use retake_log::repair::{Ignorable, PluginRules, Options, Plan, Record};
//!
//! struct Mine;
//! impl PluginRules for Mine {
//!     fn create_set_aside_record(&self, row: &str) -> Record {
//!         Record { event_type: "plugin:mine/set-aside", data: retake_log::json::quote_string(row) }
//!     }
//! }
//!
//! let log = concat!(
//!     r#"{"type":"session","version":4,"id":"s","createdAt":0,"isSeeded":false,"delegationDepth":0}"#, "\n",
//!     r#"{"type":"my-plugin/note","seq":0,"time":0,"data":{}}"#, "\n",
//! );
//! let options = Options { plugin_rules: &Mine, vocabulary: &Default::default(), ignorable: &Ignorable::Any };
//! let plan = Plan::new(log.as_bytes(), options)?;
//! assert_eq!(plan.changes[0].code.as_str(), "unknown-event");
//!
//! let mut last_line = Vec::new();
//! plan.write(log.as_bytes(), &mut |line| Ok(last_line = line.to_vec()))?;
//! assert!(last_line.ends_with(b"\"data\":{},\"ignorable\":true}"));
//! # Ok::<(), retake_log::repair::Diagnostic>(())
//! ```

mod closers;
mod diagnostic;
mod index;
mod lines;
mod misplaced;
mod options;
mod output;
mod pass;
mod renumber;
mod rewrites;

pub use diagnostic::Diagnostic;
pub use lines::{LogText, Sink, visit_readable_events};
pub use options::{Ignorable, Options, PluginRules, Record};
pub use renumber::shift_row;

use self::index::Index;
use self::pass::LateProblems;
use crate::rules::{Header, Rules};

/// The maximum number of passes. Problems detected only at the end of the log require another pass.
const MAX_PASSES: usize = 8;

/// A repair that has been validated by a dry run.
pub struct Plan<'a> {
    pub changes: Vec<Diagnostic>,
    index: Index,
    known_problems: LateProblems,
    options: Options<'a>,
}

impl<'a> Plan<'a> {
    /// Plans the repair of `text`. Fails with the cause if a repair could lose a message.
    pub fn new(text: &(impl LogText + ?Sized), options: Options<'a>) -> Result<Self, Diagnostic> {
        let (index, dropped) = Index::read(text, options)?;
        let mut known_problems = LateProblems::new();
        let mut pass_count = 0;
        loop {
            let pass::Outcome { mut changes, late, .. } =
                pass::run_pass(text, &index, &known_problems, options, &mut |_| Ok(()))?;
            pass_count += 1;
            let Some((row, problem)) = late.iter().min_by_key(|(row, _)| **row) else {
                changes.extend(dropped);
                changes.sort_by_key(|change| change.line);
                return Ok(Self { changes, index, known_problems, options });
            };
            if pass_count == MAX_PASSES {
                return Err(index.rows[*row].create_diagnostic(problem.code, &problem.message));
            }
            known_problems.extend(late);
        }
    }

    pub fn header(&self) -> &Header {
        &self.index.header
    }

    /// Passes each line of the repaired log to `sink`, header first, without newlines. `text` must be the text given to
    /// [`Plan::new`]. Returns the validator state at the end of the log.
    pub fn write(&self, text: &(impl LogText + ?Sized), sink: Sink<'_>) -> Result<Rules, Diagnostic> {
        sink(&self.index.header_line)?;
        Ok(pass::run_pass(text, &self.index, &self.known_problems, self.options, sink)?.rules)
    }
}
