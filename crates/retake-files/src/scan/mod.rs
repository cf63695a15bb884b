//! The tree diff: what changed in a workspace from one scan to the next.
//!
//! A scan has three phases. [`Workspace::begin_scan`] walks the tree, and returns the files whose bytes are needed.
//! The caller stores each, and reports it to [`Workspace::set_digest`]. [`Workspace::finish_scan`] gives the diff.

mod cache;
mod differences;
mod listing;
mod opaque;
mod tree;
mod walk;

use std::collections::{BTreeMap, BTreeSet};
use std::mem::take;

pub use cache::{CachedFile, SnapshotCache};
pub use differences::Difference;
use differences::Differences;
use serde::Deserialize;
use tree::{Content, Directory, OpaqueEntry};
pub use walk::UnreadFiles;
use walk::{TreeWalker, get_removal};

use crate::file_system::{FileSystem, ReadError, Stat};
use crate::git::{RepositoryDifference, RepositorySnapshot, UserConfig};
use crate::hex;
use crate::path::{get_ancestors, get_file_name, join_path, strip_directory};
use crate::record::{GitChange, State};
use crate::unscanned::UnscannedSnapshot;

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct ScanOptions {
    pub root: String,
    pub user: UserConfig,
    /// No scan enters these.
    pub excluded_directories: Vec<String>,
    /// Whether ignore patterns match in either case.
    pub fold_case: bool,
    pub is_windows: bool,
    pub max_paths: usize,
    pub max_workspace_bytes: f64,
    pub max_file_bytes: f64,
    pub max_ignored_file_bytes: f64,
}

/// After any of these, the [`Workspace`] must be dropped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScanError {
    TooLarge,
    TooSlow,
    /// The root is not a directory that can be listed.
    Unreadable,
}

/// What differs from the previous scan.
#[derive(Debug, Default)]
pub struct TreeDiff {
    /// When the previous scan started.
    pub since: f64,
    pub differences: Vec<Difference>,
    /// Every repository in or around the workspace, changed or not.
    pub repositories: Vec<RepositoryDifference>,
    /// Every ignored or generated path, changed or not.
    pub unscanned: Vec<UnscannedSnapshot>,
}

pub struct Workspace {
    options: ScanOptions,
    root: Directory,
    /// The text of the ignore rules above the root.
    inherited_rules: String,
    repositories: BTreeMap<String, RepositorySnapshot>,
    /// The states that file tools and actions have written since the latest scan. They are not attributed to commands.
    known_writes: BTreeMap<String, State>,
    previous_scan_time: f64,
    scan_time: f64,
    differences: Differences,
    repository_differences: Vec<RepositoryDifference>,
    unscanned: Vec<UnscannedSnapshot>,
}

impl Workspace {
    pub fn new(options: ScanOptions) -> Self {
        Self {
            options,
            root: Directory::default(),
            inherited_rules: String::new(),
            repositories: BTreeMap::new(),
            known_writes: BTreeMap::new(),
            previous_scan_time: 0.0,
            scan_time: 0.0,
            differences: Differences::default(),
            repository_differences: Vec::new(),
            unscanned: Vec::new(),
        }
    }

    /// Without `compare`, the tree is updated and the diff will be empty. `timeout` is in milliseconds.
    pub fn begin_scan(
        &mut self,
        file_system: &dyn FileSystem,
        cache: &dyn SnapshotCache,
        compare: bool,
        timeout: f64,
    ) -> Result<Vec<UnreadFiles>, ScanError> {
        self.previous_scan_time = std::mem::replace(&mut self.scan_time, file_system.get_time());
        let mut walk = TreeWalker {
            file_system,
            cache,
            options: &self.options,
            started_at: self.scan_time,
            deadline: self.scan_time + timeout,
            repositories: &mut self.repositories,
            repository_differences: Vec::new(),
            differences: Differences::default(),
            unread: Vec::new(),
            retracked_directories: BTreeSet::new(),
            path_count: 0,
            byte_count: 0.0,
        };
        walk.differences.is_enabled = compare;
        let stat = file_system.stat(&self.options.root).ok().filter(Stat::is_directory).ok_or(ScanError::Unreadable)?;
        let scope = walk.get_root_scope(&mut self.inherited_rules);
        walk.visit_directory(&mut self.root, &self.options.root, stat, &scope)?;
        self.unscanned = walk.visit_opaque_entries(&mut self.root, self.previous_scan_time);
        let TreeWalker { differences, repository_differences, unread, .. } = walk;
        (self.differences, self.repository_differences) = (differences, repository_differences);
        if self.root.is_listed { Ok(unread) } else { Err(ScanError::Unreadable) }
    }

    /// `digest` is the file's `stat` and SHA-256 at the time it was stored.
    pub fn set_digest(&mut self, path: &str, digest: Result<(Stat, &str), ReadError>) {
        let Some(relative_path) = strip_directory(path, &self.options.root) else { return };
        let relative_parent = relative_path.rsplit_once('/').map_or("", |(parent, _)| parent);
        let Some(directory) = self.root.find_directory_mut(relative_parent) else { return };
        let Some(index) = directory.find_file_index(get_file_name(path)) else { return };
        let file = &mut directory.files[index];
        match digest {
            Ok((stat, hash)) => {
                (file.stat, file.is_clean) = (stat, !stat.is_racy(self.scan_time));
                file.content = hex::decode_sha256(hash).map_or(Content::Unknown, Content::Hash);
                self.differences.update_file(path, file);
            }
            // The file may be locked temporarily, so the next scan reads it again.
            Err(ReadError::Unreadable) => file.is_clean = false,
            Err(error) => {
                let parent = join_path(&self.options.root, relative_parent);
                self.differences.remove_file(
                    &parent,
                    &directory.files.remove(index),
                    &get_removal(error, self.scan_time),
                );
                directory.is_clean = false;
            }
        }
        directory.is_dirty = true;
    }

    /// File tools do not wait for a scan, so it may have read their writes. `pending_edits` has the state of each of
    /// their paths before the edit, which replaces the scanned state.
    pub fn finish_scan(&mut self, pending_edits: Vec<(String, State)>) -> TreeDiff {
        let compare = self.differences.is_enabled;
        let mut differences = take(&mut self.differences).into_differences();
        for (path, before) in take(&mut self.known_writes).into_iter().filter(|_| compare) {
            if let Some(difference) = differences.get_mut(&path) {
                (difference.change.before, difference.created_at) = (before, None);
            } else if let Some(after) = self.get_scanned_state(&path) {
                differences.insert(path.clone(), Difference::new(&path, before, after));
            }
        }
        for (path, after) in pending_edits {
            let before = differences.get(&path).map(|difference| difference.change.before.clone());
            if let Some(before) = before.or_else(|| self.get_scanned_state(&path)).filter(|_| compare) {
                differences.insert(path.clone(), Difference::new(&path, before, after.clone()));
            }
            // An edit updates the parent directory's ctime, so clear `changed_at` for deletions below it.
            let parent = get_ancestors(&path).next().unwrap_or("/");
            for difference in differences.values_mut() {
                if difference.change.after == State::Absent
                    && strip_directory(&difference.change.path, parent).is_some()
                {
                    difference.changed_at = None;
                }
            }
            self.add_known_write(&path, after);
        }

        let mut repositories = take(&mut self.repository_differences);
        let mut removed = Vec::new();
        self.repositories.retain(|root, snapshot| {
            let exists = repositories.iter().any(|difference| difference.change.repository == *root);
            removed.extend((!exists).then(|| GitChange::new(root, snapshot.state.take(), None)));
            exists
        });
        repositories
            .extend(removed.into_iter().map(|change| RepositoryDifference { change, index_changes: Vec::new() }));
        expire_ignored_directories(&mut self.root);
        TreeDiff {
            since: self.previous_scan_time,
            differences: differences.into_values().collect(),
            repositories,
            unscanned: take(&mut self.unscanned),
        }
    }

    /// None if scans do not record the path's content.
    pub fn get_scanned_state(&self, path: &str) -> Option<State> {
        let root = &self.options.root;
        self.root.find_state(if path == root { "" } else { strip_directory(path, root)? })
    }

    /// Whether a scan would find nothing new at `path` if it has `state`.
    pub fn is_expected_state(&self, path: &str, state: &State) -> bool {
        self.get_scanned_state(path).is_none_or(|scanned| self.known_writes.get(path).unwrap_or(&scanned) == state)
    }

    /// Reports a write by a file tool or an action, so that it is not attributed to a command.
    pub fn add_known_write(&mut self, path: &str, state: State) {
        if strip_directory(path, &self.options.root).is_some() {
            self.known_writes.insert(path.to_owned(), state);
        }
    }

    /// Calls `save` with each directory whose files have changed since the previous call. Returns every directory.
    pub fn save_snapshot(&mut self, save: &mut dyn FnMut(&str, Vec<CachedFile>)) -> Vec<String> {
        let mut directories = Vec::new();
        self.root.for_each_mut("", &mut |relative_path, directory| {
            if take(&mut directory.is_dirty) {
                save(relative_path, directory.files.iter().filter_map(cache::to_cached_file).collect());
            }
            directories.push(relative_path.to_owned());
        });
        directories
    }
}

fn expire_ignored_directories(directory: &mut Directory) {
    for inner in directory.directories.extract_if(.., |inner| inner.is_expiring) {
        let entry = OpaqueEntry {
            name: inner.name,
            stat: inner.stat,
            entry_hashes: Some(Vec::new()),
            ..OpaqueEntry::default()
        };
        directory.opaque_entries.push(entry);
    }
    directory.directories.iter_mut().for_each(expire_ignored_directories);
}
