//! Detects changes inside ignored and generated directories, whose contents a scan does not store.
//!
//! The evidence is an entry whose ctime lies within a command's time span. A scan checks the small directories at once.
//! A large one, such as `node_modules`, is recorded as [`CheckResult::Deferred`] and costs the command nothing:
//! [`check_deferred_paths`] walks it when an action first needs the record.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use crate::build_output::is_disposable_name;
use crate::file_system::{CLOCK_LAG_MS, FileSystem, Stat};
use crate::path::{get_ancestors, join_path};
use crate::record::{CheckResult, Entry, StoredEntry, TimeSpan, UnscannedPath};

/// A directory with more entries, at all depths, is deferred.
pub(crate) const MAX_SMALL_DIRECTORY_ENTRIES: usize = 2000;
/// The time for all the large directories of one action.
const DEFERRED_CHECK_TIMEOUT_MS: f64 = 3000.0;

#[derive(Debug)]
struct RecentChange {
    path: String,
    time: f64,
    stat: Stat,
}

/// The result of walking one unscanned path.
#[derive(Debug, Default)]
pub(crate) struct DeepListing {
    recent_changes: Vec<RecentChange>,
    /// The hash of each entry's path, at all depths.
    pub path_hashes: BTreeSet<u64>,
    pub is_complete: bool,
}

impl DeepListing {
    /// Walks `root` breadth first, and collects the entries that changed after `since`. It stops when `should_stop`
    /// returns true for the number of entries listed so far.
    pub fn read_tree(
        file_system: &dyn FileSystem,
        root: &str,
        since: f64,
        excluded_directories: &[String],
        should_stop: &dyn Fn(usize) -> bool,
    ) -> Self {
        let mut listing = Self::default();
        let Ok(stat) = file_system.stat(root) else { return listing };
        // A rename updates the ctime of `root`, so its mtime is used.
        listing.add_if_recent(root, stat.modified_at, stat, since);
        let mut queue = VecDeque::from_iter(stat.is_directory().then(|| root.to_owned()));
        while let Some(directory) = queue.pop_front() {
            // A directory that this process cannot list is not writable by its commands either.
            let names = file_system.list(&directory).unwrap_or_default();
            let names: Vec<&str> = names.iter().map(|name| name.text.as_str()).collect();
            for batch in names.chunks(MAX_SMALL_DIRECTORY_ENTRIES + 1) {
                if should_stop(listing.path_hashes.len() + batch.len()) {
                    return listing;
                }
                for (name, stat) in batch.iter().zip(file_system.stat_all(&directory, batch)) {
                    let path = join_path(&directory, name);
                    let Some(stat) = stat.ok().filter(|_| !excluded_directories.contains(&path)) else { continue };
                    listing.path_hashes.insert(hash_text(&path));
                    listing.add_if_recent(&path, stat.changed_at, stat, since);
                    queue.extend(stat.is_directory().then_some(path));
                }
            }
        }
        Self { is_complete: true, ..listing }
    }

    fn add_if_recent(&mut self, path: &str, time: f64, stat: Stat, since: f64) {
        if time >= since - get_clock_lag(&stat) {
            self.recent_changes.push(RecentChange { path: path.to_owned(), time, stat });
        }
    }

    /// What commands that ran during `span` did to `unscanned`, or None if they did not change it.
    ///
    /// `is_recorded` is true for a path whose changes the record has separately. `previous` is the listing from
    /// before `span`. Without it, a directory that gained an entry is indistinguishable from one that lost an entry.
    pub fn check_changes(
        &self,
        unscanned: &UnscannedPath,
        span: TimeSpan,
        is_recorded: &dyn Fn(&str) -> bool,
        previous: Option<&Self>,
    ) -> Option<CheckResult> {
        let previous_hashes = previous.map(|previous| &previous.path_hashes);
        let root = unscanned.path.as_str();
        let is_explained = |change: &RecentChange| {
            let mut below_root = [&*change.path].into_iter().chain(get_ancestors(&change.path));
            let is_same_change = |other: &RecentChange| other.time == change.time && other.path == change.path;
            if previous.is_some_and(|previous| previous.recent_changes.iter().any(is_same_change)) {
                true
            } else if change.path == root {
                unscanned.is_listing_recorded
            } else {
                below_root.any(|path| path.len() > root.len() && is_recorded(path))
            }
        };
        let (during, later): (Vec<&RecentChange>, Vec<&RecentChange>) = self
            .recent_changes
            .iter()
            .filter(|change| change.time >= span.began - get_clock_lag(&change.stat) && !is_explained(change))
            .partition(|change| change.time <= span.ended);
        if during.is_empty() {
            // A later change may have overwritten the ctime that the command set.
            return (!self.is_complete || !later.is_empty()).then_some(CheckResult::Inconclusive);
        }
        let has_lost_entry = previous_hashes.is_some_and(|previous| !previous.is_subset(&self.path_hashes));
        let may_have_lost_data = |change: &&RecentChange| match previous_hashes {
            _ if change.stat.is_directory() => previous_hashes.is_none(),
            _ if is_disposable_name(&change.path) => false,
            Some(previous) => change.path == root || previous.contains(&hash_text(&change.path)),
            None => true,
        };
        let is_destructive = !unscanned.is_disposable && (has_lost_entry || during.iter().any(may_have_lost_data));
        Some(if is_destructive { CheckResult::Overwritten } else { CheckResult::Changed })
    }
}

fn get_clock_lag(stat: &Stat) -> f64 {
    if stat.changed_at % 1000.0 == 0.0 { 2000.0 } else { CLOCK_LAG_MS }
}

/// FNV-1a.
pub(crate) fn hash_text(text: &str) -> u64 {
    text.bytes().fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}

/// An ignored or generated path, as a scan found it.
#[derive(Debug)]
pub struct UnscannedSnapshot {
    pub(crate) unscanned: UnscannedPath,
    /// None if it was too large for the scan.
    pub(crate) listing: Option<Rc<DeepListing>>,
    pub(crate) previous_listing: Option<Rc<DeepListing>>,
}

#[derive(Debug, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct DeferredCheckRequest {
    /// The entries of all the records that an action removes.
    pub entries: Vec<StoredEntry>,
    pub excluded_directories: Vec<String>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct EntryUpdate {
    #[cfg_attr(feature = "ts", ts(type = "number"))]
    pub number: u64,
    pub entry: Entry,
}

/// Returns a replacement for each entry that has a deferred path. The caller stores them, so a path is checked once.
pub fn check_deferred_paths(request: &DeferredCheckRequest, file_system: &dyn FileSystem) -> Vec<EntryUpdate> {
    let is_deferred = |unscanned: &UnscannedPath| unscanned.result == CheckResult::Deferred;
    let mut recorded_paths = BTreeSet::new();
    let mut deferred_entries = Vec::new();
    // The earliest start of a span for each path. The keys sort the user's data before disposable paths.
    let mut start_times = BTreeMap::new();
    for stored in &request.entries {
        match &stored.entry {
            Entry::Change(change) => drop(recorded_paths.insert(change.path.as_str())),
            Entry::Unscanned { span, paths, workspaces } if paths.iter().any(is_deferred) => {
                deferred_entries.push((stored.number, *span, paths, workspaces));
                for unscanned in paths.iter().filter(|unscanned| is_deferred(unscanned)) {
                    let key = (unscanned.is_disposable, unscanned.path.as_str());
                    let start_time = start_times.entry(key).or_insert(span.began);
                    *start_time = start_time.min(span.began);
                }
            }
            _ => {}
        }
    }
    let deadline = file_system.get_time() + DEFERRED_CHECK_TIMEOUT_MS;
    let should_stop = |count: usize| count > MAX_SMALL_DIRECTORY_ENTRIES && file_system.get_time() > deadline;
    let read_listing = |(key, since): ((bool, &str), f64)| {
        DeepListing::read_tree(file_system, key.1, since, &request.excluded_directories, &should_stop)
    };
    let listings: BTreeMap<_, _> = start_times.into_iter().map(|pair| (pair.0, read_listing(pair))).collect();
    let to_update = |(number, span, paths, workspaces): (u64, TimeSpan, &Vec<UnscannedPath>, &Vec<String>)| {
        let is_recorded = |path: &str| recorded_paths.contains(path) || workspaces.iter().any(|root| root == path);
        let check_path = |unscanned: &UnscannedPath| {
            if !is_deferred(unscanned) {
                return Some(unscanned.clone());
            }
            let listing = listings.get(&(unscanned.is_disposable, unscanned.path.as_str()))?;
            let result = listing.check_changes(unscanned, span, &is_recorded, None)?;
            Some(UnscannedPath { result, ..unscanned.clone() })
        };
        let paths = paths.iter().filter_map(check_path).collect();
        EntryUpdate { number, entry: Entry::Unscanned { span, paths, workspaces: workspaces.clone() } }
    };
    deferred_entries.into_iter().map(to_update).collect()
}
