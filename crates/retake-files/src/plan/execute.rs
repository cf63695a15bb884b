//! Executes a plan's writes through a [`Writer`]. The writes of one database or repository are rolled back together.

use std::collections::BTreeMap;

use serde::Serialize;

use super::Plan;
use super::api::{Effect, FileOutcome, FilesReply, GitObstacle, GitObstacleKind, KeptFile, Outcome, SkipReason};
use crate::git::Index;
use crate::path::{get_display_path, is_within};
use crate::record::{Author, Change, Entry, GitChange, IndexChange, State};

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "kebab-case", rename_all_fields = "camelCase")]
pub enum Write {
    /// Applied only if the path's state equals `before`.
    File(Change),
    /// Applied only if `to` does not exist.
    Move {
        from: String,
        to: String,
        state: State,
    },
    Index {
        repository: String,
        git_directory: String,
        common_directory: String,
        changes: Vec<IndexChange>,
    },
    /// Moves `HEAD`, and with it the branch, only if it is still at the commit in `change.before`.
    Head {
        git_directory: String,
        common_directory: String,
        change: GitChange,
    },
}

impl Write {
    fn get_path(&self) -> &str {
        match self {
            Self::File(change) => &change.path,
            Self::Move { to, .. } => to,
            Self::Index { repository, .. } => repository,
            Self::Head { change, .. } => &change.repository,
        }
    }

    fn is_git(&self) -> bool {
        matches!(self, Self::Index { .. } | Self::Head { .. })
    }

    fn to_entries(&self) -> Vec<Entry> {
        let to_entry = |path: &str, before: &State, after: &State| {
            Entry::Change(Change::new(path, before.clone(), after.clone(), Author::Action))
        };
        match self {
            Self::File(change) => vec![Entry::Change(change.clone())],
            Self::Move { from, to, state } => {
                vec![to_entry(from, state, &State::Absent), to_entry(to, &State::Absent, state)]
            }
            Self::Index { changes, .. } => changes.iter().cloned().map(Entry::Index).collect(),
            Self::Head { change, .. } => vec![Entry::Git(change.clone())],
        }
    }

    fn to_inverse(&self) -> Self {
        use std::mem::swap;
        let mut inverse = self.clone();
        match &mut inverse {
            Self::File(change) => {
                swap(&mut change.before, &mut change.after);
                swap(&mut change.before_metadata, &mut change.after_metadata);
            }
            Self::Move { from, to, .. } => swap(from, to),
            Self::Index { changes, .. } => changes.iter_mut().for_each(|change| {
                change.before = std::mem::replace(&mut change.after, Index::get_writable_entries(&change.before));
            }),
            Self::Head { change, .. } => swap(&mut change.before, &mut change.after),
        }
        inverse
    }
}

pub trait Writer {
    /// Applies `write` atomically. The error is `Conflict` or `Failed`.
    fn write(&mut self, write: &Write) -> Result<(), Outcome>;
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Execution {
    pub reply: FilesReply,
    /// If any write was not made, the entries that replace those of [`Plan::get_entries`].
    pub entries: Option<Vec<Entry>>,
}

impl Plan {
    /// The action's record, which must be stored durably, with the bytes that it names, before any write.
    pub fn get_entries(&self) -> Vec<Entry> {
        self.collect_entries(&mut self.writes.iter())
    }

    fn collect_entries(&self, writes: &mut dyn Iterator<Item = &Write>) -> Vec<Entry> {
        self.baselines.iter().cloned().map(Entry::Git).chain(writes.flat_map(Write::to_entries)).collect()
    }

    /// The writes that succeed or fail together have the same unit: a repository's root, or a database's main file.
    fn get_unit<'a>(&'a self, write: &'a Write) -> Option<&'a str> {
        if write.is_git() { Some(write.get_path()) } else { self.databases.get(write.get_path()).map(String::as_str) }
    }

    pub fn execute_writes(&self, writer: &mut dyn Writer) -> Execution {
        let mut results: Vec<Result<(), Outcome>> = Vec::new();
        let mut failed_units: Vec<&str> = Vec::new();
        // Skip the files of a repository whose branch could not be moved, since they would not match its commits.
        let mut failed_repositories: Vec<&str> = Vec::new();
        for write in &self.writes {
            let unit = self.get_unit(write);
            let is_cancelled = unit.is_some_and(|unit| failed_units.contains(&unit))
                || failed_repositories.iter().any(|root| is_within(write.get_path(), root));
            let result = if is_cancelled { Err(Outcome::Failed) } else { writer.write(write) };
            if let Some(unit) = unit.filter(|_| result.is_err() && !is_cancelled) {
                failed_units.push(unit);
                let moves_head = self
                    .writes
                    .iter()
                    .any(|write| matches!(write, Write::Head { change, .. } if change.repository == unit));
                failed_repositories.extend(moves_head.then_some(unit));
                for (earlier, result) in self.writes.iter().zip(&mut results).rev() {
                    if result.is_ok()
                        && self.get_unit(earlier) == Some(unit)
                        && writer.write(&earlier.to_inverse()).is_ok()
                    {
                        *result = Err(Outcome::Failed);
                    }
                }
            }
            results.push(result);
        }

        let mut failures = BTreeMap::new();
        for (write, outcome) in
            self.writes.iter().zip(&results).filter_map(|(write, result)| Some((write, result.err()?)))
        {
            let paths = match write {
                Write::Index { changes, .. } => changes.iter().map(|change| change.path.as_str()).collect(),
                _ => vec![write.get_path()],
            };
            failures.extend(paths.into_iter().map(|path| (get_display_path(path, &self.workspace), outcome)));
        }
        let mut reply = self.get_reply(&failures);
        for repository in &mut reply.repositories {
            if failed_repositories
                .iter()
                .any(|root| super::get_repository_label(root, &self.workspace) == repository.path)
            {
                repository.obstacle =
                    Some(GitObstacle { kind: GitObstacleKind::GitFailed, is_later: false, name: None });
            }
        }
        let mut completed =
            self.writes.iter().zip(&results).filter(|(_, result)| result.is_ok()).map(|(write, _)| write);
        Execution { reply, entries: (!failures.is_empty()).then(|| self.collect_entries(&mut completed)) }
    }

    fn get_reply(&self, failures: &BTreeMap<&str, Outcome>) -> FilesReply {
        let inspection = &self.inspection;
        let (mut files, mut kept_files) = (Vec::new(), Vec::new());
        for file in &inspection.files {
            let (path, skip_reason) = (file.path.clone(), file.skip_reason.filter(|_| !file.is_selected));
            let outcome = match (file.effect, skip_reason) {
                (Effect::Merge, _) if file.is_selected => Outcome::Merged,
                _ if file.is_selected => Outcome::Restored,
                (Effect::Leave, Some(SkipReason::Conflict)) => Outcome::Conflict,
                (Effect::Leave, reason) if !matches!(reason, Some(SkipReason::Ignored | SkipReason::Unchecked)) => {
                    Outcome::Failed
                }
                _ => {
                    kept_files.push(KeptFile { path, skip_reason, from: file.from.clone() });
                    continue;
                }
            };
            let outcome = failures.get(path.as_str()).copied().unwrap_or(outcome);
            files.push(FileOutcome { path, outcome, skip_reason, from: file.from.clone() });
        }
        FilesReply {
            files,
            kept_files,
            incomplete_reasons: inspection.incomplete_reasons.clone(),
            repositories: inspection.repositories.clone(),
        }
    }
}
