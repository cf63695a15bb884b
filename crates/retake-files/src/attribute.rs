//! Attributes changes to tool calls. Times are milliseconds since 1970.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::build_output::is_build_output;
use crate::file_system::{CLOCK_LAG_MS, FileSystem};
use crate::git::Repository;
use crate::path::is_within;
use crate::record::{
    AttributionUncertainty, Author, Change, CheckResult, Entry, GitChange, State, TimeSpan, UnscannedPath,
};
use crate::scan::{Difference, TreeDiff};
use crate::unscanned::UnscannedSnapshot;

/// A command that ran between two scans.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(optional_fields))]
pub struct RunningCall {
    pub step: Option<u32>,
    pub summary: String,
    pub began: f64,
    /// None while the call is running.
    pub ended: Option<f64>,
}

/// The calls of one turn between two scans.
#[derive(Debug, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Interval {
    /// When the second scan ended.
    pub until: f64,
    /// Sorted by `began`.
    pub calls: Vec<RunningCall>,
    /// The directories and files that other takes' calls were writing during the interval.
    pub contended_paths: Vec<String>,
    /// The roots of the other workspaces in which the same calls are recorded.
    pub other_workspaces: Vec<String>,
}

#[derive(Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct StepEntry {
    pub step: Option<u32>,
    pub entry: Entry,
}

impl Interval {
    /// Converts `diff` into the entries to append to the turn's record.
    pub fn attribute_changes(&self, diff: &TreeDiff) -> Vec<StepEntry> {
        let Some(began) = self.calls.first().map(|call| call.began) else { return Vec::new() };
        let commands: Vec<&str> = self.calls.iter().map(|call| call.summary.as_str()).collect();
        let differences: Vec<&Difference> =
            diff.differences.iter().filter(|difference| is_change(difference, diff.since.max(began))).collect();
        let mut entries = Vec::new();
        let step = self.get_step(None);
        for repository in &diff.repositories {
            let mut change = repository.change.clone();
            let has_changed_files =
                differences.iter().any(|difference| is_within(&difference.change.path, &change.repository));
            if change.before == change.after && repository.index_changes.is_empty() && !has_changed_files {
                continue;
            }
            // Another take's command may have made the commits, or staged the files.
            let is_contended = self.is_contended(&change.repository);
            change.added.retain(|_| !is_contended);
            entries.push(StepEntry { step, entry: Entry::Git(change) });
            let index_changes = repository.index_changes.iter().filter(|change| !self.is_contended(&change.path));
            entries.extend(index_changes.map(|change| StepEntry { step, entry: Entry::Index(change.clone()) }));
        }
        let ended = self.calls.iter().map(|call| call.ended.unwrap_or(self.until)).fold(began, f64::max);
        let span = TimeSpan { began: diff.since.max(began), ended };
        let workspaces = self.other_workspaces.clone();
        let changed_paths = differences.iter().map(|difference| &difference.change.path);
        let recorded_paths = changed_paths.chain(&workspaces).map(String::as_str).collect();
        let snapshots = diff.unscanned.iter().filter(|snapshot| !workspaces.contains(&snapshot.unscanned.path));
        let paths = check_unscanned_paths(snapshots, &recorded_paths, span, &commands);
        entries.extend(
            (!paths.is_empty()).then_some(StepEntry { step, entry: Entry::Unscanned { span, paths, workspaces } }),
        );
        for difference in differences {
            let mut change = difference.change.clone();
            change.uncertainty = self.get_uncertainty(difference, diff.since, began);
            change.is_build_output = !change.after.is_directory() && is_build_output(&change, &commands);
            entries.push(StepEntry { step: self.get_step(difference.changed_at), entry: Entry::Change(change) });
        }
        entries
    }

    /// The step of the latest call that had begun by `time`. Calls of two steps overlap only through subagents.
    fn get_step(&self, time: Option<f64>) -> Option<u32> {
        let latest = self.calls.iter().rfind(|call| time.is_none_or(|time| call.began - CLOCK_LAG_MS <= time));
        latest.or(self.calls.first())?.step
    }

    fn is_contended(&self, path: &str) -> bool {
        self.contended_paths.iter().any(|contended| is_within(path, contended))
    }

    fn get_uncertainty(&self, difference: &Difference, since: f64, began: f64) -> Option<AttributionUncertainty> {
        // Ignore a time outside the interval: the parent directory was renamed, or the disk uses another clock.
        let is_early = |time: f64| since < time && time < began - CLOCK_LAG_MS;
        let is_late = |time: f64| {
            time <= self.until && self.calls.iter().all(|call| call.ended.is_some_and(|ended| ended < time))
        };
        if self.is_contended(&difference.change.path) {
            Some(AttributionUncertainty::Overlap)
        } else if difference.changed_at.is_some_and(|time| is_early(time) || is_late(time)) {
            Some(AttributionUncertainty::Timing)
        } else if difference.created_at.is_some_and(|time| time < began - CLOCK_LAG_MS) {
            Some(AttributionUncertainty::MovedIn)
        } else {
            None
        }
    }
}

/// The paths among `snapshots` that `commands` changed during `span`, or that are too large to check now.
fn check_unscanned_paths<'a>(
    snapshots: impl Iterator<Item = &'a UnscannedSnapshot>,
    recorded_paths: &BTreeSet<&str>,
    span: TimeSpan,
    commands: &[&str],
) -> Vec<UnscannedPath> {
    let check_path = |UnscannedSnapshot { unscanned, listing, previous_listing }: &UnscannedSnapshot| {
        let change = Change::new(&unscanned.path, State::Unknown, State::Unknown, Author::Command);
        let is_disposable = unscanned.is_disposable || is_build_output(&change, commands);
        let unscanned = UnscannedPath { is_disposable, ..unscanned.clone() };
        let result = match listing {
            Some(listing) => listing.check_changes(
                &unscanned,
                span,
                &|path| recorded_paths.contains(path),
                previous_listing.as_deref(),
            )?,
            None => CheckResult::Deferred,
        };
        Some(UnscannedPath { result, ..unscanned })
    };
    snapshots.filter_map(check_path).collect()
}

/// A newly scanned file, as after a change of `.gitignore`, counts as changed only if `changed_at` is after `since`.
fn is_change(difference: &Difference, since: f64) -> bool {
    let Change { before, after, .. } = &difference.change;
    let is_old = difference.changed_at.is_some_and(|time| time < since - CLOCK_LAG_MS);
    let is_newly_scanned = *before == State::Unknown && (is_old || after.is_directory());
    !before.is_same_as(after) && (*after == State::Absent || !is_newly_scanned)
}

/// The entries for the `changes` that one call of a file tool made.
pub fn attribute_edit(file_system: &dyn FileSystem, mut changes: Vec<Change>, has_failed: bool) -> Vec<Entry> {
    if has_failed {
        changes.retain(|change| change.before != change.after);
        changes.iter_mut().for_each(|change| change.uncertainty = Some(AttributionUncertainty::Timing));
    }
    let repository = changes.first().and_then(|change| Repository::find_enclosing(file_system, &change.path));
    let baseline = repository.map(|repository| {
        let state = Some(repository.read_state(file_system));
        Entry::Git(GitChange::new(&repository.root, state.clone(), state))
    });
    baseline.into_iter().chain(changes.into_iter().map(Entry::Change)).collect()
}
