//! What the store holds for a turn or an action: a list of entries.
//!
//! These types are the store's format. Each format only adds to the previous one, and `tests/rules/stored.rs` pins all.

use serde::{Deserialize, Serialize};

/// The state of a path.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum State {
    Absent,
    /// `hash` is the SHA-256 of the bytes, in hex, and `mode` the permission bits.
    File {
        hash: String,
        mode: u32,
    },
    Link {
        target: String,
    },
    #[serde(rename = "folder")]
    Directory {
        mode: u32,
    },
    /// An ignored directory or an oversized file. Its contents are not stored, but `id` is stable across renames.
    Opaque {
        id: String,
        directory: bool,
    },
    /// Unreadable, or not scanned until now. It is never overwritten and never restored.
    Unknown,
}

impl State {
    /// Whether both are known, and equal.
    pub fn is_same_as(&self, other: &Self) -> bool {
        self == other && *self != Self::Unknown
    }

    pub fn is_directory(&self) -> bool {
        matches!(self, Self::Directory { .. })
    }

    pub fn is_opaque(&self) -> bool {
        matches!(self, Self::Opaque { .. })
    }

    pub fn get_hash(&self) -> Option<&str> {
        if let Self::File { hash, .. } = self { Some(hash) } else { None }
    }
}

/// Attributes that are restored with a state, but are not compared.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Metadata {
    pub modified_at: f64,
    pub uid: u32,
    pub gid: u32,
}

/// Who made a change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum Author {
    /// A tool that named the file.
    FileTool,
    /// Any other tool. The change was found by comparing the workspace.
    Command,
    /// This plugin, restoring files.
    Action,
}

/// Why a change may not have been made by the take.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum AttributionUncertainty {
    /// A call of another take was running too.
    Overlap,
    /// It happened just before or after the call, or in a call that failed.
    Timing,
    /// The file is older than the call, and came from a location that is not recorded. This may be its only copy.
    MovedIn,
}

/// Why some changes are not in a record.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum IncompleteReason {
    /// The workspace exceeds a limit.
    TooLarge,
    /// The scan exceeded the call's timeout.
    TooSlow,
    /// The scan failed, or the store could not be written.
    Failed,
    /// The host exited during a call.
    Interrupted,
    /// Recording was off, or the record has been deleted.
    Missing,
    /// A command continued after its call. What it changed until then is recorded.
    Background,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
pub struct Change {
    pub path: String,
    pub before: State,
    pub after: State,
    pub by: Author,
    #[serde(rename = "doubt", default, skip_serializing_if = "Option::is_none")]
    pub uncertainty: Option<AttributionUncertainty>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub before_metadata: Option<Metadata>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub after_metadata: Option<Metadata>,
    /// An ignore rule matches the path, and git does not track it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[cfg_attr(feature = "ts", ts(as = "Option<bool>", optional))]
    pub is_ignored: bool,
    /// The file is restored with its recorded mtime, so that a build tool does not treat it as up to date.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[cfg_attr(feature = "ts", ts(as = "Option<bool>", optional))]
    pub is_build_output: bool,
}

impl Change {
    pub fn new(path: &str, before: State, after: State, by: Author) -> Self {
        Self {
            path: path.to_owned(),
            before,
            after,
            by,
            uncertainty: None,
            before_metadata: None,
            after_metadata: None,
            is_ignored: false,
            is_build_output: false,
        }
    }
}

/// A call of a tool that may write anywhere.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Command {
    pub tool: String,
    /// Its most descriptive argument, truncated.
    pub summary: String,
}

/// A repository's state, apart from its index and working tree.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct GitState {
    /// The full name of the ref that `HEAD` points to, unless it is detached.
    pub branch: Option<String>,
    /// None on an unborn branch.
    pub commit: Option<String>,
    /// The git command that is in progress, such as `merge`.
    pub operation: Option<String>,
    /// Changes whenever the list of stashes does.
    pub stash: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Commit {
    pub id: String,
    pub subject: String,
}

/// A change of a repository's state. With `before` equal to `after`, it is the state in which files were changed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct GitChange {
    /// The root of the working tree.
    pub repository: String,
    /// None if there was no repository.
    pub before: Option<GitState>,
    pub after: Option<GitState>,
    /// Empty unless `HEAD` moved by these commits and nothing else.
    pub added: Vec<Commit>,
    pub removed: Vec<Commit>,
}

impl GitChange {
    pub fn new(repository: &str, before: Option<GitState>, after: Option<GitState>) -> Self {
        Self { repository: repository.to_owned(), before, after, added: Vec::new(), removed: Vec::new() }
    }
}

/// A change of one path's entries in git's index. Each is `<mode> <object id> <stage>`, as `git ls-files` prints it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct IndexChange {
    pub repository: String,
    pub path: String,
    pub before: Vec<String>,
    pub after: Vec<String>,
}

/// In milliseconds since 1970.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct TimeSpan {
    pub began: f64,
    pub ended: f64,
}

/// What commands did inside an unscanned path, in ascending severity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum CheckResult {
    /// It has not been checked yet.
    Deferred,
    /// The check timed out, or a later change may have overwritten the timestamps.
    Inconclusive,
    /// They added entries, or changed only disposable ones.
    Changed,
    /// They may have overwritten or removed data.
    Overwritten,
}

/// An ignored or generated directory, or a file in one that is entered only for its tracked files.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct UnscannedPath {
    pub path: String,
    /// Whether it holds only generated files, logs or build outputs.
    pub is_disposable: bool,
    /// Whether an entry that its top level gained or lost has a [`Change`] in the record.
    pub is_listing_recorded: bool,
    pub result: CheckResult,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Entry {
    /// A command is about to run.
    Began {
        call: String,
        command: Command,
    },
    /// The command has not run, and is waiting for approval. If approved, it begins again.
    Suspended {
        call: String,
    },
    /// The record has all of the call's changes, or an `Incomplete` entry with the reason.
    Ended {
        call: String,
    },
    Change(Change),
    Git(GitChange),
    Index(IndexChange),
    /// The ignored and generated paths whose contents commands changed, or may have changed, during `span`.
    Unscanned {
        span: TimeSpan,
        paths: Vec<UnscannedPath>,
        /// The other workspaces of those commands, such as a worktree in an ignored directory. They have their own scans.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        #[cfg_attr(feature = "ts", ts(as = "Option<_>", optional))]
        workspaces: Vec<String>,
    },
    /// Format 1 only: a command moved `HEAD` to another commit.
    HeadMoved {
        repository: String,
    },
    #[serde(rename = "gap")]
    Incomplete {
        reason: IncompleteReason,
    },
}

/// An entry as the store returns it.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct StoredEntry {
    /// Later entries have higher numbers, across all records.
    #[cfg_attr(feature = "ts", ts(type = "number"))]
    pub number: u64,
    /// The step of the record's turn. None in an action's record, and in an entry of format 1.
    pub step: Option<u32>,
    /// When it was stored, in milliseconds since 1970. None in an entry of format 1.
    pub time: Option<f64>,
    pub entry: Entry,
}
