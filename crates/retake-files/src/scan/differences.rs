//! The tree diff that a scan accumulates.

use std::collections::{BTreeMap, BTreeSet};

use super::tree::{Content, Directory, FileEntry, OpaqueEntry, get_opaque_state};
use crate::file_system::Stat;
use crate::path::join_path;
use crate::record::{Author, Change, State};

/// A path that may differ from the previous scan.
#[derive(Debug)]
pub struct Difference {
    pub change: Change,
    /// When the file last changed or, for a deleted file, its directory.
    pub changed_at: Option<f64>,
    /// When the file was created, if the previous scan did not list it at this or another path.
    pub created_at: Option<f64>,
}

impl Difference {
    pub fn new(path: &str, before: State, after: State) -> Self {
        Self { change: Change::new(path, before, after, Author::Command), changed_at: None, created_at: None }
    }

    pub(super) fn set_after(&mut self, state: State, stat: &Stat) {
        self.change.after = state;
        self.change.after_metadata = Some(stat.get_metadata());
        self.changed_at = Some(stat.changed_at);
    }
}

#[derive(Debug, Default)]
pub struct Differences {
    /// False while no call is running, when nothing needs to be attributed.
    pub is_enabled: bool,
    pub by_path: BTreeMap<String, Difference>,
    /// The inodes of known files that are no longer at their path.
    removed_inodes: BTreeSet<u64>,
    /// The paths that have a different inode than before, with that inode.
    added_inodes: Vec<(String, u64)>,
}

impl Differences {
    /// Returns the difference for `path`. The first call for a path sets its `before` state, with metadata from `stat`.
    pub fn add_difference(&mut self, path: &str, before: State, stat: Option<&Stat>) -> Option<&mut Difference> {
        if !self.is_enabled {
            return None;
        }
        Some(self.by_path.entry(path.to_owned()).or_insert_with(|| {
            let mut difference = Difference::new(path, before.clone(), before);
            difference.change.before_metadata = stat.filter(|stat| stat.mode != 0).map(Stat::get_metadata);
            difference
        }))
    }

    /// `file` is the previous scan's entry, and `stat` is current.
    pub fn add_modified_file(&mut self, path: &str, file: &FileEntry, stat: &Stat, is_windows: bool) {
        let Some(difference) = self.add_difference(path, file.get_state(), Some(&file.stat)) else { return };
        difference.change.is_ignored = file.is_ignored;
        if file.stat.inode != stat.inode {
            // Windows, and some editors elsewhere, give a new file the creation time of the one that it replaces.
            difference.created_at = Some(if stat.created_at == 0.0 || stat.created_at == stat.changed_at {
                stat.modified_at
            } else if difference.change.before == State::Absent && !is_windows {
                stat.created_at
            } else {
                stat.created_at.max(stat.modified_at)
            });
            self.add_removed_inode(file);
            self.added_inodes.push((path.to_owned(), stat.inode as u64));
        }
    }

    /// For an entry that did not exist at the previous scan.
    pub fn add_opaque_entry(&mut self, path: &str, stat: &Stat) {
        if let Some(difference) = self.add_difference(path, State::Absent, None) {
            difference.set_after(get_opaque_state(stat), stat);
            difference.change.is_ignored = true;
        }
    }

    pub fn update_file(&mut self, path: &str, file: &FileEntry) {
        if let Some(difference) = self.by_path.get_mut(path) {
            difference.set_after(file.get_state(), &file.stat);
        }
    }

    fn add_removed_inode(&mut self, file: &FileEntry) {
        if self.is_enabled && file.content != Content::Unknown {
            self.removed_inodes.insert(file.stat.inode as u64);
        }
    }

    fn add_removal(&mut self, path: &str, before: State, stat: &Stat, removal: &Removal) -> Option<&mut Difference> {
        let difference = self.add_difference(path, before, Some(stat))?;
        difference.change.after = removal.state.clone();
        difference.change.after_metadata = None;
        difference.changed_at = Some(removal.time);
        Some(difference)
    }

    pub fn remove_file(&mut self, parent: &str, file: &FileEntry, removal: &Removal) {
        self.add_removed_inode(file);
        if let Some(difference) =
            self.add_removal(&join_path(parent, &file.name), file.get_state(), &file.stat, removal)
        {
            difference.change.is_ignored = file.is_ignored;
        }
    }

    pub fn remove_opaque_entry(&mut self, parent: &str, entry: &OpaqueEntry, removal: &Removal) {
        self.add_removal(&join_path(parent, &entry.name), get_opaque_state(&entry.stat), &entry.stat, removal);
    }

    pub fn remove_directory(&mut self, parent: &str, directory: &Directory, removal: &Removal) {
        let path = join_path(parent, &directory.name);
        self.add_removal(&path, directory.get_state(), &directory.stat, removal);
        self.remove_entries(&path, directory, removal);
    }

    pub fn remove_entries(&mut self, path: &str, directory: &Directory, removal: &Removal) {
        if self.is_enabled {
            directory.files.iter().for_each(|file| self.remove_file(path, file, removal));
            directory.opaque_entries.iter().for_each(|entry| self.remove_opaque_entry(path, entry, removal));
            directory.directories.iter().for_each(|inner| self.remove_directory(path, inner, removal));
        }
    }

    /// Returns the differences by path, with `created_at` cleared for files that were only renamed.
    pub fn into_differences(mut self) -> BTreeMap<String, Difference> {
        for (path, inode) in &self.added_inodes {
            if let Some(difference) = self.by_path.get_mut(path).filter(|_| self.removed_inodes.contains(inode)) {
                difference.created_at = None;
            }
        }
        self.by_path
    }
}

/// The resulting state and the time of an entry's removal.
pub struct Removal {
    /// `Absent`, or `Unknown` if it can no longer be read.
    pub state: State,
    pub time: f64,
}
