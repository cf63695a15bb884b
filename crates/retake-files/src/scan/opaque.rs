//! The part of a scan that walks small ignored and generated directories. See [`crate::unscanned`].

use std::rc::Rc;

use super::tree::{Directory, OpaqueEntry};
use super::walk::TreeWalker;
use crate::build_output::is_disposable_name;
use crate::ignore::is_version_control;
use crate::path::join_path;
use crate::record::{CheckResult, UnscannedPath};
use crate::unscanned::{DeepListing, MAX_SMALL_DIRECTORY_ENTRIES, UnscannedSnapshot};

/// The limits for all the directories of one scan. Past either, the remaining directories are deferred.
const MAX_ENTRIES_PER_SCAN: usize = 2 * MAX_SMALL_DIRECTORY_ENTRIES;
const TIMEOUT_MS: f64 = 250.0;

fn collect_entries<'a>(directory: &'a mut Directory, path: &str, entries: &mut Vec<(String, &'a mut OpaqueEntry)>) {
    let own_entries = directory.opaque_entries.iter_mut().filter(|entry| !is_version_control(&entry.name));
    entries.extend(own_entries.map(|entry| (join_path(path, &entry.name), entry)));
    for inner in &mut directory.directories {
        let inner_path = join_path(path, &inner.name);
        collect_entries(inner, &inner_path, entries);
    }
}

impl TreeWalker<'_> {
    /// `since` is the start of the previous scan. With no call running, this only refreshes each entry's `listing`.
    pub fn visit_opaque_entries(&self, root: &mut Directory, since: f64) -> Vec<UnscannedSnapshot> {
        let is_disposable = |entry: &OpaqueEntry| entry.is_generated || is_disposable_name(&entry.name);
        let mut entries = Vec::new();
        collect_entries(root, &self.options.root, &mut entries);
        entries.retain(|(_, entry)| self.differences.is_enabled || !is_disposable(entry));
        entries.sort_by_key(|(_, entry)| is_disposable(entry));

        let deadline = self.file_system.get_time() + TIMEOUT_MS;
        let mut entry_count = 0;
        let mut snapshots = Vec::new();
        for (path, entry) in entries {
            let is_late = || self.file_system.get_time() > deadline;
            let mut listing = None;
            if !entry.is_large && entry_count < MAX_ENTRIES_PER_SCAN && !is_late() {
                let should_stop = |count: usize| count > MAX_SMALL_DIRECTORY_ENTRIES || is_late();
                let excluded_directories = &self.options.excluded_directories;
                let read = DeepListing::read_tree(self.file_system, &path, since, excluded_directories, &should_stop);
                entry_count += read.path_hashes.len();
                entry.is_large = !read.is_complete && !is_late();
                listing = read.is_complete.then(|| Rc::new(read));
            }
            let previous_listing = entry.listing.take();
            entry.listing = listing.clone().filter(|_| !is_disposable(entry));
            let unscanned = UnscannedPath {
                is_disposable: is_disposable(entry),
                is_listing_recorded: entry.entry_hashes.is_some() && !self.differences.by_path.contains_key(&path),
                result: CheckResult::Deferred,
                path,
            };
            snapshots.push(UnscannedSnapshot { unscanned, listing, previous_listing });
        }
        snapshots.retain(|_| self.differences.is_enabled);
        snapshots
    }
}
