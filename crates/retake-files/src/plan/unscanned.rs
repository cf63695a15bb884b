//! Lists the ignored directories whose contents the removed takes changed. Those changes cannot be restored.

use std::collections::BTreeMap;

use super::api::{Effect, SkipReason};
use super::candidate::{Candidate, Candidates};
use super::disk::Disk;
use super::history::History;
use crate::record::{CheckResult, State};

/// Returns the result for each path. A directory that is also moved gets the move's target path with a trailing `/`.
pub fn find_changed_paths(history: &History, files: &Candidates, disk: &dyn Disk) -> BTreeMap<String, CheckResult> {
    let mut results = BTreeMap::new();
    for (&path, &result) in &history.unscanned_paths {
        let is_moved = |(target, file): &(&&str, &Candidate)| {
            file.moved_from.is_some_and(|source| source == path || **target == path)
        };
        let is_created_by_take = || {
            files
                .get(path)
                .is_some_and(|file| file.target == State::Absent && file.skip_reason == Some(SkipReason::Ignored))
        };
        let listed_path = match files.iter().find(is_moved) {
            Some((target, _)) => format!("{target}/"),
            None if is_created_by_take() => continue,
            None if result != CheckResult::Overwritten && disk.get_file_system().stat(path).is_err() => continue,
            None => path.to_owned(),
        };
        let merged = results.entry(listed_path).or_insert(result);
        *merged = result.max(*merged);
    }
    results
}

/// A path that is already among `files` keeps its candidate.
pub fn add_candidates<'a>(files: &mut Candidates<'a>, results: &'a BTreeMap<String, CheckResult>) {
    for (path, result) in results {
        let mut candidate = Candidate::new(State::Unknown, State::Unknown, Effect::Leave, None);
        candidate.block_write(match result {
            CheckResult::Deferred | CheckResult::Inconclusive => SkipReason::Unchecked,
            CheckResult::Changed => SkipReason::Ignored,
            CheckResult::Overwritten => SkipReason::NotStored,
        });
        files.entry(path).or_insert(candidate);
    }
}
