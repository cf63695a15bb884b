//! Finishes a restore that a crash interrupted.
//!
//! The action's record lists every planned write. Replaying it forwards as an ordinary plan skips the completed writes,
//! and applies every restore rule to the others: a file that has changed since is merged or reported.

use std::collections::{BTreeMap, BTreeSet};

use super::api::{Choice, PlanRecord, PlanRequest};
use super::disk::Disk;
use super::{Plan, Write, plan_restore};
use crate::path::get_display_path;
use crate::record::{Entry, StoredEntry};
use crate::selection::Direction;

/// Returns the plan, and the numbers of the `entries` that its own entries replace.
pub fn plan_replay(workspace: &str, entries: &[StoredEntry], disk: &dyn Disk) -> (Plan, Vec<u64>) {
    // A path may have several writes. For each, find the last one that was made, and the last one of all.
    let (mut last_applied, mut last) = (BTreeMap::new(), BTreeMap::new());
    for stored in entries {
        if let Entry::Change(change) = &stored.entry {
            last.insert(change.path.as_str(), stored.number);
            if disk.read_exact_state(&change.path) == change.after {
                last_applied.insert(change.path.as_str(), stored.number);
            }
        }
    }
    let should_replay = |stored: &&StoredEntry| match &stored.entry {
        Entry::Change(change) => last_applied
            .get(change.path.as_str())
            .is_none_or(|applied| *applied < stored.number || last.get(change.path.as_str()) == Some(applied)),
        _ => true,
    };
    let replayed: Vec<StoredEntry> = entries.iter().filter(should_replay).cloned().collect();
    let request = PlanRequest {
        workspace: workspace.to_owned(),
        records: vec![PlanRecord { direction: Direction::Added, calls: Vec::new(), entries: replayed }],
        choice: Choice { restore: true, restore_commits: Some(true), ..Choice::default() },
        with_diffs: false,
        fold_case: false,
    };
    let plan = plan_restore(&request, disk);

    let listed =
        plan.inspection.files.iter().flat_map(|file| [Some(file.path.as_str()), file.from.as_deref()]).flatten();
    let written =
        plan.writes.iter().filter_map(|write| if let Write::File(change) = write { Some(change) } else { None });
    let unfinished: BTreeSet<&str> =
        listed.chain(written.map(|change| get_display_path(&change.path, workspace))).collect();
    let is_replaced = |stored: &&StoredEntry| match &stored.entry {
        Entry::Change(change) => unfinished.contains(get_display_path(&change.path, workspace)),
        Entry::Index(change) => plan
            .writes
            .iter()
            .any(|write| matches!(write, Write::Index { repository, .. } if *repository == change.repository)),
        Entry::Git(change) => {
            change.before != change.after
                && plan
                    .baselines
                    .iter()
                    .any(|baseline| baseline.repository == change.repository && baseline.before != change.after)
        }
        _ => false,
    };
    let replaced = request.records[0].entries.iter().filter(is_replaced).map(|stored| stored.number).collect();
    (plan, replaced)
}
