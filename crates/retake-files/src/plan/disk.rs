//! The read-only I/O that planning needs.

use serde::Deserialize;

use crate::file_system::FileSystem;
use crate::git::Repository;
use crate::record::State;

/// Whether any process has a file open.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum OpenState {
    Closed,
    Reading,
    Writing,
    Unknown,
}

/// The user's files, and the store's copies of them.
pub trait Disk {
    fn get_file_system(&self) -> &dyn FileSystem;
    /// The state at `path`: `Absent` if the name on disk is spelled differently or is reached through a link.
    fn read_exact_state(&self, path: &str) -> State;
    /// The bytes of a file that was observed, stored or merged.
    fn read_content(&self, hash: &str) -> Option<Vec<u8>>;
    fn has_content(&self, hash: &str) -> bool;
    /// Retains the result of a merge, and returns its hash.
    fn add_content(&self, bytes: &[u8]) -> String;
    /// One state for each of `paths`, which exist.
    fn get_open_states(&self, paths: &[&str]) -> Vec<OpenState>;
    /// Whether a remote-tracking ref contains any of `commits`. None if git cannot be run.
    fn is_any_pushed(&self, repository: &Repository, commits: &[&str]) -> Option<bool>;
}
