//! The order of writes, and the directories that they need.

use std::collections::{BTreeMap, BTreeSet};

use super::candidate::{Candidate, Candidates};
use super::disk::Disk;
use super::execute::Write;
use crate::path::{get_ancestors, is_within};
use crate::record::{Author, Change, State};

/// Orders removals first, each directory after its entries, and then the other writes, each directory before its
/// entries.
pub fn order_writes(files: &Candidates, directories: &Candidates, workspace: &str, disk: &dyn Disk) -> Vec<Write> {
    let get_parents = |is_selected: bool| -> BTreeSet<&str> {
        let files = files.iter().filter(|(_, file)| file.is_selected == is_selected && !file.is_blocked());
        files
            .flat_map(|(path, file)| get_ancestors(path).chain(file.moved_from.into_iter().flat_map(get_ancestors)))
            .collect()
    };
    let (parents_of_selected, parents_of_skipped) = (get_parents(true), get_parents(false));
    let directories = directories.iter().filter(|(path, directory)| {
        let is_needed = parents_of_selected.contains(*path) && directory.target.is_directory();
        let is_emptied = parents_of_selected.contains(*path) && !parents_of_skipped.contains(*path);
        is_needed || is_emptied || (directory.is_selected && !parents_of_skipped.contains(*path))
    });
    let selected = files.iter().filter(|(_, file)| file.is_selected && file.current != file.target);
    let mut changes: BTreeMap<&str, Change> =
        directories.chain(selected).map(|(&path, candidate)| (path, to_change(path, candidate, disk))).collect();
    add_missing_parents(&mut changes, workspace, disk);

    let move_sources = files.values().filter(|file| file.is_selected).filter_map(|file| file.moved_from);
    let parents_of_moved: BTreeSet<&str> = move_sources.flat_map(get_ancestors).collect();
    let [mut unlocks, mut removals, mut rest, mut late_removals, mut locks]: [Vec<Write>; 5] = Default::default();
    for (path, change) in changes {
        if let Some(from) = files.get(path).and_then(|file| file.moved_from) {
            rest.push(Write::Move { from: from.to_owned(), to: path.to_owned(), state: change.after });
            continue;
        }
        let (start, end) = (to_writable(&change.before), to_writable(&change.after));
        let is_removed = end == State::Absent || start.is_directory() != end.is_directory();
        let middle = if is_removed { &State::Absent } else { &start };
        let stages = [
            (&mut unlocks, &change.before, &start),
            (if parents_of_moved.contains(path) { &mut late_removals } else { &mut removals }, &start, middle),
            (&mut rest, middle, &end),
            (&mut locks, &end, &change.after),
        ];
        for (stage, before, after) in stages.into_iter().filter(|(_, before, after)| before != after) {
            stage.push(Write::File(Change { before: before.clone(), after: after.clone(), ..change.clone() }));
        }
    }
    [&mut removals, &mut late_removals, &mut locks].into_iter().for_each(|stage| stage.reverse());
    [unlocks, removals, rest, late_removals, locks].into_iter().flatten().collect()
}

fn to_change(path: &str, candidate: &Candidate, disk: &dyn Disk) -> Change {
    let mut change = Change::new(path, candidate.current.clone(), candidate.target.clone(), Author::Action);
    change.before_metadata = disk.get_file_system().stat(path).ok().map(|stat| stat.get_metadata());
    change.after_metadata = candidate.history.and_then(|history| history.metadata);
    change.is_build_output = candidate.history.is_some_and(|history| history.is_build_output);
    change
}

fn add_missing_parents<'a>(changes: &mut BTreeMap<&'a str, Change>, workspace: &str, disk: &dyn Disk) {
    let created = changes.iter().filter(|(_, change)| change.before == State::Absent);
    let parents: BTreeSet<&'a str> = created.flat_map(|(&path, _)| get_ancestors(path)).collect();
    // Do not recreate `workspace` or its ancestors: if one is missing, the user moved or deleted it.
    for parent in parents.into_iter().filter(|parent| !is_within(workspace, parent)) {
        if !changes.contains_key(parent) && disk.read_exact_state(parent) == State::Absent {
            let nearest =
                get_ancestors(parent).map(|directory| disk.read_exact_state(directory)).find(State::is_directory);
            let after = nearest.unwrap_or(State::Directory { mode: 0o700 });
            changes.insert(parent, Change::new(parent, State::Absent, after, Author::Action));
        }
    }
}

/// Adds the owner's write permission to a directory state, so that its entries can be written.
fn to_writable(state: &State) -> State {
    match state {
        State::Directory { mode } => State::Directory { mode: mode | 0o200 },
        other => other.clone(),
    }
}
