//! Repair parameters that the log format does not determine.

use crate::json::Json;
use crate::rules::{Kind, Vocabulary};

#[derive(Clone, Copy)]
pub struct Options<'a> {
    pub plugin_rules: &'a dyn PluginRules,
    pub vocabulary: &'a Vocabulary,
    pub ignorable: &'a Ignorable,
}

/// A plugin event that the host ignores.
pub struct Record {
    pub event_type: &'static str,
    /// The event's `data`, serialized as JSON.
    pub data: String,
}

/// Describes the data that plugins store in a log, in addition to the host's own fields.
pub trait PluginRules {
    /// Creates the record that replaces the invalid `row` and stores it as a string.
    fn create_set_aside_record(&self, row: &str) -> Record;

    /// Whether a row contains turn numbers that a repair cannot update. If so, no earlier turn may be renumbered.
    fn references_turns(&self, _kind: Kind, _row: Json<'_>) -> bool {
        false
    }

    /// Returns the plugin-defined values in a row that are seqs of other rows.
    fn find_seq_references<'a>(&self, _kind: Kind, _row: Json<'a>) -> Vec<Json<'a>> {
        Vec::new()
    }
}

/// The unknown event types that a repair may mark `ignorable`. Any other type may be required by a newer host.
#[derive(Clone, Debug)]
pub enum Ignorable {
    Only(Vec<String>),
    Any,
}

impl Default for Ignorable {
    fn default() -> Self {
        Self::Only(Vec::new())
    }
}

impl Ignorable {
    pub(super) fn allows_type(&self, event_type: Json<'_>) -> bool {
        match self {
            Self::Only(types) => types.iter().any(|name| event_type.is(name)),
            Self::Any => true,
        }
    }
}
