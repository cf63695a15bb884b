//! Reconciles a directory's entries with a new listing.

use std::collections::BTreeMap;
use std::mem::take;

use super::tree::{Directory, FileEntry, OpaqueEntry};
use super::walk::{IgnoreScope, TreeWalker, get_removal};
use crate::file_system::{EntryName, ReadError};
use crate::ignore::{ScanPolicy, has_generated_marker, is_version_control};
use crate::path::{join_path, strip_directory};
use crate::record::State;

/// An entry of the previous listing.
enum PreviousEntry {
    File(FileEntry),
    Directory(Box<Directory>),
    Opaque(OpaqueEntry),
    Excluded,
}

impl PreviousEntry {
    fn has_type_of(&self, name: &EntryName) -> bool {
        match self {
            Self::File(_) => !name.is_directory,
            Self::Directory(_) => name.is_directory,
            Self::Opaque(entry) => entry.stat.is_directory() == name.is_directory,
            Self::Excluded => true,
        }
    }
}

fn take_entries(directory: &mut Directory) -> BTreeMap<Box<str>, PreviousEntry> {
    let mut entries = BTreeMap::new();
    let files = take(&mut directory.files).into_iter().map(|file| (file.name.clone(), PreviousEntry::File(file)));
    let directories = take(&mut directory.directories)
        .into_iter()
        .map(|inner| (inner.name.clone(), PreviousEntry::Directory(inner.into())));
    let opaque =
        take(&mut directory.opaque_entries).into_iter().map(|entry| (entry.name.clone(), PreviousEntry::Opaque(entry)));
    let excluded = take(&mut directory.excluded_names).into_iter().map(|name| (name, PreviousEntry::Excluded));
    entries.extend(files.chain(directories).chain(opaque).chain(excluded));
    entries
}

impl TreeWalker<'_> {
    pub fn apply_listing(
        &mut self,
        directory: &mut Directory,
        path: &str,
        mut names: Vec<EntryName>,
        scope: &IgnoreScope,
    ) {
        names.sort_unstable_by(|one, other| one.text.cmp(&other.text));
        let mut entries = take_entries(directory);
        let is_home = path == self.options.user.home;
        let has_marker = path != self.options.root && !is_home && has_generated_marker(&names);
        for name in &names {
            let mut previous = entries.remove(name.text.as_str());
            if let Some(replaced) = previous.take_if(|previous| !previous.has_type_of(name)) {
                self.remove_entry(directory, path, &replaced);
            }
            let entry_path = join_path(path, &name.text);
            let mut policy = match scope.rules.classify_entry(path, name, &names, is_home) {
                ScanPolicy::Scanned | ScanPolicy::Ignored if has_marker => ScanPolicy::Generated,
                ScanPolicy::Scanned | ScanPolicy::Ignored if directory.is_tracked_only => ScanPolicy::Untracked,
                policy => policy,
            };
            let is_tracked = policy != ScanPolicy::Scanned && self.is_tracked(&entry_path, name, scope);
            if name.is_directory && self.options.excluded_directories.contains(&entry_path) {
                policy = ScanPolicy::Excluded;
            } else if is_tracked {
                policy = ScanPolicy::Scanned;
            }
            self.add_entry(directory, &entry_path, name, previous, policy, is_tracked);
        }
        for previous in entries.values() {
            self.remove_entry(directory, path, previous);
        }
        directory.files.shrink_to_fit();
        directory.directories.shrink_to_fit();
        directory.is_listed = true;
        directory.is_clean = !directory.stat.is_racy(self.started_at);
    }

    fn is_tracked(&self, path: &str, name: &EntryName, scope: &IgnoreScope) -> bool {
        let find_root = |root: &String| {
            Some(
                self.repositories
                    .get(root)?
                    .index
                    .as_ref()?
                    .is_tracked(strip_directory(path, root)?, name.is_directory),
            )
        };
        !is_version_control(&name.text) && scope.repository.as_ref().and_then(find_root) == Some(true)
    }

    fn remove_entry(&mut self, directory: &mut Directory, path: &str, previous: &PreviousEntry) {
        let removal = get_removal(ReadError::Absent, directory.stat.changed_at);
        directory.is_dirty = true;
        match previous {
            PreviousEntry::File(file) => self.differences.remove_file(path, file, &removal),
            PreviousEntry::Directory(inner) => self.differences.remove_directory(path, inner, &removal),
            PreviousEntry::Opaque(entry) => self.differences.remove_opaque_entry(path, entry, &removal),
            PreviousEntry::Excluded => {}
        }
    }

    /// `is_tracked` is set for an entry that is scanned only because git tracks it.
    fn add_entry(
        &mut self,
        directory: &mut Directory,
        path: &str,
        name: &EntryName,
        previous: Option<PreviousEntry>,
        policy: ScanPolicy,
        is_tracked: bool,
    ) {
        let was_absent = directory.is_listed && previous.is_none();
        let before = if was_absent { State::Absent } else { State::Unknown };
        let text: Box<str> = name.text.as_str().into();
        let is_ignored = policy != ScanPolicy::Scanned;
        match (previous, policy) {
            (_, ScanPolicy::Excluded) => directory.excluded_names.push(text),
            (Some(PreviousEntry::File(mut file)), _) => {
                file.is_clean &= file.is_ignored == is_ignored;
                file.is_ignored = is_ignored;
                directory.files.push(file);
            }
            (Some(PreviousEntry::Directory(mut inner)), _) => {
                inner.is_clean &= inner.is_tracked_only == is_tracked;
                (inner.is_tracked_only, inner.is_expiring) = (is_tracked, is_ignored);
                directory.directories.push(*inner);
            }
            (_, ScanPolicy::Scanned) if name.is_directory => {
                self.differences.add_difference(path, before, None);
                let inner = Directory {
                    name: text,
                    is_listed: was_absent,
                    is_tracked_only: is_tracked,
                    ..Directory::default()
                };
                directory.directories.push(inner);
            }
            (_, ScanPolicy::Scanned | ScanPolicy::Ignored) if !name.is_directory => {
                self.differences.add_difference(path, before, None);
                directory.files.push(FileEntry { name: text, is_ignored, ..FileEntry::default() });
            }
            (previous, _) => {
                let Ok(stat) = self.file_system.stat(path) else { return directory.excluded_names.push(text) };
                let is_watched = policy == ScanPolicy::Ignored;
                let mut entry = OpaqueEntry {
                    name: text,
                    stat,
                    entry_hashes: is_watched.then(Vec::new),
                    is_generated: policy == ScanPolicy::Generated,
                    ..OpaqueEntry::default()
                };
                if let Some(PreviousEntry::Opaque(previous)) = previous {
                    // A watched directory keeps its previous `stat`, against which its entries are compared next.
                    entry = if is_watched && previous.entry_hashes.is_some() {
                        previous
                    } else {
                        OpaqueEntry {
                            entry_hashes: None,
                            is_large: previous.is_large,
                            listing: previous.listing,
                            ..entry
                        }
                    };
                } else if was_absent {
                    self.differences.add_opaque_entry(path, &stat);
                }
                directory.opaque_entries.push(entry);
            }
        }
    }
}
