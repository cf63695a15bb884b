//! The input and output types of a plan.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::path::{get_ancestors, resolve_path};
use crate::record::{AttributionUncertainty, Command, Commit, IncompleteReason, StoredEntry};
use crate::selection::{Direction, ExpectedCall};

#[derive(Debug, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct PlanRequest {
    pub workspace: String,
    pub records: Vec<PlanRecord>,
    pub choice: Choice,
    pub with_diffs: bool,
    /// Whether the paths in `choice.leave` match in either case.
    pub fold_case: bool,
}

/// The record of a turn, or of an action that is being undone.
#[derive(Debug, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct PlanRecord {
    pub direction: Direction,
    pub calls: Vec<ExpectedCall>,
    pub entries: Vec<StoredEntry>,
}

/// The file options of an action's request. Each path is absolute, or relative to the workspace.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
pub struct Choice {
    pub restore: bool,
    /// Files and directories to skip.
    pub leave: Vec<String>,
    /// Files and directories to restore although they are skipped by default.
    pub include: Vec<String>,
    /// If set, no other file is written.
    pub only: Option<Vec<String>>,
    pub restore_commits: Option<bool>,
}

/// A [`Choice`] with absolute paths.
pub(super) struct PathFilter {
    restore: bool,
    fold_case: bool,
    leave: BTreeSet<String>,
    include: BTreeSet<String>,
    only: Option<BTreeSet<String>>,
}

impl PathFilter {
    pub fn new(request: &PlanRequest) -> Self {
        let PlanRequest { workspace, choice, fold_case, .. } = request;
        let resolve_all = |paths: &Vec<String>| -> BTreeSet<String> {
            paths.iter().map(|path| resolve_path(workspace, path)).collect()
        };
        Self {
            restore: choice.restore,
            fold_case: *fold_case,
            leave: resolve_all(&choice.leave).into_iter().map(|path| fold_path_case(&path, *fold_case)).collect(),
            include: resolve_all(&choice.include),
            only: choice.only.as_ref().map(resolve_all),
        }
    }

    pub fn is_excluded(&self, path: &str) -> bool {
        !self.restore
            || (!self.leave.is_empty() && contains_path_or_ancestor(&self.leave, &fold_path_case(path, self.fold_case)))
    }

    pub fn is_directory_allowed(&self, path: &str, reason: Option<SkipReason>) -> bool {
        !self.is_excluded(path) && (reason.is_none() || contains_path_or_ancestor(&self.include, path))
    }

    pub fn is_file_allowed(&self, path: &str, reason: Option<SkipReason>) -> bool {
        self.is_directory_allowed(path, reason) && self.only.as_ref().is_none_or(|only| only.contains(path))
    }
}

fn fold_path_case(path: &str, fold_case: bool) -> String {
    if fold_case { path.to_lowercase() } else { path.to_owned() }
}

fn contains_path_or_ancestor(paths: &BTreeSet<String>, path: &str) -> bool {
    paths.contains(path) || get_ancestors(path).any(|directory| paths.contains(directory))
}

/// A preview of an action's effects on files.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct FilesInspection {
    /// Every file that differs from its target state, sorted by path.
    pub files: Vec<FilePlan>,
    /// The removed takes' commands that may have written. Only their changes to files are undone.
    pub commands: Vec<Command>,
    #[serde(rename = "gaps")]
    pub incomplete_reasons: BTreeSet<IncompleteReason>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(feature = "ts", ts(as = "Option<_>", optional))]
    pub repositories: Vec<RepositoryPlan>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct FilePlan {
    /// Relative to the workspace, if it is inside it.
    pub path: String,
    pub effect: Effect,
    /// Why the file is skipped: always if `effect` is `leave`, otherwise unless the user includes it.
    #[serde(rename = "hold")]
    pub skip_reason: Option<SkipReason>,
    /// Whether it will be written.
    #[serde(rename = "chosen")]
    pub is_selected: bool,
    /// From the current content to the new one, as the hunks of a unified diff.
    pub diff: Option<String>,
    /// For a `move`, the current path.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "ts", ts(optional))]
    pub from: Option<String>,
    /// The main file of its database. The files of one database are restored together or not at all.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "ts", ts(optional))]
    pub database: Option<String>,
    /// The `path` of its repository, if that is among the inspection's.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "ts", ts(optional))]
    pub repository: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "FileEffect"))]
#[serde(rename_all = "kebab-case")]
pub enum Effect {
    Create,
    Delete,
    Restore,
    /// Only its permissions change.
    Chmod,
    /// The file was modified after the take, and those modifications are preserved.
    Merge,
    /// An ignored directory or an oversized file is renamed.
    Move,
    /// Only its entry in git's index changes.
    Index,
    /// It cannot be restored.
    Leave,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum SkipReason {
    /// The file was modified after the take, and the merge conflicts.
    Conflict,
    /// The store does not have one of its versions.
    NotStored,
    /// It cannot be read now, so it cannot be saved.
    Unreadable,
    #[serde(rename = "git-folder")]
    GitDirectory,
    /// A process has it open for writing, or has its database open.
    InUse,
    /// It belongs to a database that cannot be restored as a whole, or that may be open.
    Database,
    /// The take created it in an ignored path, or changed an ignored directory without destroying data.
    Ignored,
    /// It is an ignored directory that the take may have changed.
    Unchecked,
    /// The take created it, and also destroyed something that cannot be restored.
    OnlyCopy,
    /// Its repository is at another commit than the path expects.
    HeadMoved,
    /// Its repository differs from what the path expects in another way.
    GitState,
    Overlap,
    Timing,
    MovedIn,
}

impl From<AttributionUncertainty> for SkipReason {
    fn from(uncertainty: AttributionUncertainty) -> Self {
        match uncertainty {
            AttributionUncertainty::Overlap => Self::Overlap,
            AttributionUncertainty::Timing => Self::Timing,
            AttributionUncertainty::MovedIn => Self::MovedIn,
        }
    }
}

/// A repository whose commits would change, or whose state keeps its files from being restored.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct RepositoryPlan {
    /// Relative to the workspace if it is inside it, and `.` for the workspace itself.
    pub path: String,
    /// The takes' own commits that are removed from the branch. `added` has those that are reapplied.
    pub removed: Vec<Commit>,
    pub added: Vec<Commit>,
    /// Why git's state and the repository's files are not restored.
    pub obstacle: Option<GitObstacle>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct GitObstacle {
    pub kind: GitObstacleKind,
    /// Whether it happened after the take, and not by its commands.
    pub is_later: bool,
    /// The operation in progress, or the current branch.
    pub name: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum GitObstacleKind {
    /// The repository was created or deleted.
    Repository,
    /// A merge or similar is in progress.
    OperationStarted,
    /// One that was in progress has been completed or aborted.
    OperationEnded,
    Branch,
    HeadMoved,
    Stash,
    /// A commit to be removed is reachable from a remote-tracking ref.
    Pushed,
    /// Git could not be run, or failed.
    GitFailed,
    /// The request did not ask for commits to be restored.
    CommitsKept,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    Restored,
    Merged,
    Conflict,
    Failed,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(optional_fields))]
pub struct FileOutcome {
    pub path: String,
    pub outcome: Outcome,
    #[serde(rename = "hold", skip_serializing_if = "Option::is_none")]
    pub skip_reason: Option<SkipReason>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub from: Option<String>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct KeptFile {
    pub path: String,
    /// None if the user excluded the file.
    #[serde(rename = "hold")]
    pub skip_reason: Option<SkipReason>,
    /// For a `move`, the current path.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "ts", ts(optional))]
    pub from: Option<String>,
}

/// What a restore adds to an action's reply.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct FilesReply {
    pub files: Vec<FileOutcome>,
    #[serde(rename = "filesKept")]
    pub kept_files: Vec<KeptFile>,
    #[serde(rename = "filesGaps")]
    pub incomplete_reasons: BTreeSet<IncompleteReason>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(feature = "ts", ts(as = "Option<_>", optional))]
    pub repositories: Vec<RepositoryPlan>,
}
