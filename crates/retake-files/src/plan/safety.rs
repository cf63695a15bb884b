//! Skips the writes that could destroy unrecoverable data.

use std::collections::{BTreeMap, BTreeSet};

use super::api::{Effect, SkipReason};
use super::candidate::{Candidate, Candidates};
use super::disk::{Disk, OpenState};
use super::history::History;
use crate::path::has_extension;
use crate::record::State;

const SIDECAR_SUFFIXES: [&str; 4] = ["-wal", "-shm", "-journal", ".wal"];
const DATABASE_EXTENSIONS: &str = "accdb db db3 ddb duckdb gpkg mdb realm sqlite sqlite3";
const SQLITE_MAGIC: &[u8] = b"SQLite format 3\0";

/// Blocks each file that is open for writing, and each database that may be open or cannot be restored as a whole.
pub fn block_unsafe_writes(files: &mut Candidates, history: &History, disk: &dyn Disk) {
    let is_file = |path: &str| disk.get_file_system().stat(path).is_ok_and(|stat| stat.is_file());
    // Each database's main file, with its files that exist.
    let mut databases: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for (&path, candidate) in files.iter_mut().filter(|(_, candidate)| candidate.effect != Effect::Move) {
        let main = SIDECAR_SUFFIXES.iter().find_map(|suffix| path.strip_suffix(suffix));
        let main = main
            .filter(|main| is_database(main, history, disk))
            .or_else(|| is_database(path, history, disk).then_some(path));
        if let Some(main) = main {
            candidate.database = Some(main.to_owned());
            let members = [""].iter().chain(&SIDECAR_SUFFIXES).map(|suffix| [main, suffix].concat());
            databases.insert(main.to_owned(), members.filter(|member| is_file(member)).collect());
        }
    }

    let existing =
        files.iter().filter_map(|(&path, file)| file.moved_from.or((file.current != State::Absent).then_some(path)));
    let paths: BTreeSet<&str> =
        existing.filter(|path| is_file(path)).chain(databases.values().flatten().map(String::as_str)).collect();
    let paths: Vec<&str> = paths.into_iter().collect();
    let states = if paths.is_empty() { Vec::new() } else { disk.get_open_states(&paths) };
    let get_state = |path: &str| paths.binary_search(&path).ok().and_then(|index| states.get(index).copied());

    let mut reasons = BTreeMap::new();
    for (main, members) in &databases {
        let has_state = |state: OpenState| members.iter().any(|member| get_state(member) == Some(state));
        // A file of the database that is not in the records would be paired with another version of the rest.
        let is_recorded = members.iter().chain([main]).all(|member| history.paths.contains_key(member.as_str()));
        if has_state(OpenState::Writing) || has_state(OpenState::Reading) {
            reasons.insert(main.clone(), SkipReason::InUse);
        } else if has_state(OpenState::Unknown) || !is_recorded {
            reasons.insert(main.clone(), SkipReason::Database);
        }
    }
    for (path, candidate) in files.iter_mut() {
        let is_written_to = get_state(candidate.moved_from.unwrap_or(path)) == Some(OpenState::Writing);
        match candidate.database.as_ref().and_then(|main| reasons.get(main)) {
            // Keep an earlier reason such as `NotStored`, which `skip_unsafe_deletions` depends on.
            Some(SkipReason::Database) if candidate.is_blocked() => {}
            Some(&reason) => candidate.block_write(reason),
            None if is_written_to => candidate.block_write(SkipReason::InUse),
            None => {}
        }
    }
    update_database_siblings(files, Candidate::is_blocked, |candidate| candidate.block_write(SkipReason::Database));
}

fn is_database(path: &str, history: &History, disk: &dyn Disk) -> bool {
    let has_magic = |state: &State| {
        state.get_hash().and_then(|hash| disk.read_content(hash)).is_some_and(|bytes| bytes.starts_with(SQLITE_MAGIC))
    };
    // A SQLite file's size is a multiple of 512, so nearly every other file is excluded without a read.
    let may_be_sqlite = |size: f64| size > 0.0 && size % 512.0 == 0.0;
    has_extension(path, DATABASE_EXTENSIONS)
        || match disk.get_file_system().stat(path) {
            Ok(stat) => may_be_sqlite(stat.size) && has_magic(&disk.read_exact_state(path)),
            Err(_) => {
                history.paths.contains_key([path, "-wal"].concat().as_str())
                    && history.paths.get(path).is_some_and(|history| history.get_states().any(has_magic))
            }
        }
}

/// Calls `apply` with each other file of every database in which one file satisfies `predicate`.
fn update_database_siblings<'a>(
    files: &mut Candidates<'a>,
    predicate: fn(&Candidate<'a>) -> bool,
    apply: fn(&mut Candidate<'a>),
) {
    let databases: BTreeSet<String> =
        files.values().filter(|file| predicate(file)).filter_map(|file| file.database.clone()).collect();
    let is_affected = |file: &&mut Candidate<'a>| {
        !predicate(file) && file.database.as_ref().is_some_and(|main| databases.contains(main))
    };
    files.values_mut().filter(is_affected).for_each(apply);
}

/// A database's files are selected together or not at all.
pub fn deselect_partial_databases(files: &mut Candidates) {
    update_database_siblings(
        files,
        |file| !file.is_selected,
        |file| {
            file.is_selected = false;
            file.skip_reason.get_or_insert(SkipReason::Database);
        },
    );
}

/// Skips the deletion of what the takes created, where that is ignored or may be the only copy of something.
/// `has_overwritten_directory` is true if they also destroyed data inside an ignored directory.
pub fn skip_unsafe_deletions(files: &mut Candidates, has_overwritten_directory: bool) {
    let has_lost_data = has_overwritten_directory
        || files.iter().any(|(path, file)| {
            let is_disposable =
                has_extension(path, "log") || file.history.is_some_and(|history| history.is_build_output);
            file.undoes_take()
                && file.skip_reason == Some(SkipReason::NotStored)
                && file.target != State::Absent
                && !is_disposable
        });
    let is_recreated = |file: &&Candidate| file.effect == Effect::Create;
    let recreated_hashes: BTreeSet<String> =
        files.values().filter(is_recreated).filter_map(|file| file.target.get_hash().map(str::to_owned)).collect();
    let restored_databases: BTreeSet<String> = files
        .iter()
        .filter(|(path, file)| file.database.as_deref() == Some(**path) && file.effect != Effect::Delete)
        .map(|(path, _)| (*path).to_owned())
        .collect();
    for file in files.values_mut().filter(|file| file.effect == Effect::Delete && file.undoes_take()) {
        let was_moved = file.current.get_hash().is_some_and(|hash| recreated_hashes.contains(hash));
        let is_sidecar = file.database.as_ref().is_some_and(|main| restored_databases.contains(main));
        if has_lost_data {
            file.skip_by_default(SkipReason::OnlyCopy);
        } else if file.history.is_some_and(|history| history.is_ignored) && !was_moved && !is_sidecar {
            file.skip_by_default(SkipReason::Ignored);
        }
    }
}
