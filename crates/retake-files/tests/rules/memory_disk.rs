//! A directory in memory, at `/w`. A file's hash is its text.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};

use retake_files::file_system::{EntryName, FileSystem, ReadError, Stat};
use retake_files::git::Repository;
use retake_files::plan::{
    Choice, Disk, Execution, OpenState, Outcome, Plan, PlanRecord, PlanRequest, Write, Writer, plan_restore,
};
use retake_files::record::{Author, Change, Entry, State, StoredEntry};
use retake_files::selection::Direction;

pub const BRANCH_FILE: &str = ".git/refs/heads/main";
pub const DIRECTORY: State = State::Directory { mode: 0o755 };

pub fn create_file(text: &str) -> State {
    State::File { hash: text.into(), mode: 0o644 }
}

pub fn create_full_choice() -> Choice {
    Choice { restore: true, restore_commits: Some(true), ..Choice::default() }
}

#[derive(Clone, Default)]
pub struct MemoryDisk {
    pub paths: BTreeMap<String, State>,
    /// Hashes that the store has lost.
    pub lost_hashes: BTreeSet<String>,
    pub open_states: BTreeMap<String, OpenState>,
    pub unwritable_paths: BTreeSet<String>,
    /// When each path last changed. The clock advances by a second with each change.
    change_times: BTreeMap<String, f64>,
    pub time: f64,
    /// The number of `stat` calls so far. Each advances the clock by `stat_duration` milliseconds.
    pub stat_count: Cell<usize>,
    pub stat_duration: f64,
    pub has_git: bool,
    entry_count: u64,
}

pub type Entries = Vec<StoredEntry>;

impl MemoryDisk {
    pub fn from_paths(paths: &[(&str, State)]) -> Self {
        let mut disk = Self { time: 1.0, ..Self::default() };
        disk.set_path_state("/w".into(), DIRECTORY);
        for (name, state) in paths {
            disk.set_state(name, state.clone());
        }
        disk
    }

    pub fn get_state(&self, name: &str) -> State {
        self.read_exact_state(&format!("/w/{name}"))
    }

    pub fn list_names(&self) -> Vec<&str> {
        self.paths.keys().filter_map(|path| path.strip_prefix("/w/")).collect()
    }

    pub fn set_state(&mut self, name: &str, state: State) {
        self.set_path_state(format!("/w/{name}"), state);
    }

    fn set_path_state(&mut self, path: String, state: State) {
        self.time += 1000.0;
        let is_new = self.paths.get(&path).is_none_or(|old| old.is_directory() != state.is_directory());
        if is_new || state == State::Absent {
            self.change_times.insert(path.rsplit_once('/').unwrap().0.to_owned(), self.time - 500.0);
        }
        self.change_times.insert(path.clone(), self.time - 500.0);
        if state == State::Absent {
            self.paths.remove(&path);
        } else {
            self.paths.insert(path, state);
        }
    }

    pub fn store_entry(&mut self, entry: Entry) -> StoredEntry {
        self.entry_count += 1;
        StoredEntry { number: self.entry_count, step: None, time: None, entry }
    }

    /// A command that makes these changes.
    pub fn run_command(&mut self, changes: &[(&str, State)]) -> Entries {
        let mut entries = Vec::new();
        for (name, after) in changes {
            let change = Change::new(&format!("/w/{name}"), self.get_state(name), after.clone(), Author::Command);
            self.set_state(name, after.clone());
            entries.push(self.store_entry(Entry::Change(change)));
        }
        entries
    }

    pub fn create_plan(&self, records: Vec<PlanRecord>, choice: Choice) -> Plan {
        plan_restore(&PlanRequest { workspace: "/w".into(), records, choice, with_diffs: true, fold_case: false }, self)
    }

    pub fn plan_removal(&self, entries: &Entries) -> Plan {
        self.create_plan(vec![to_record(Direction::Removed, entries)], create_full_choice())
    }

    pub fn run_action(&mut self, removed: &[&Entries], added: &[&Entries]) -> Plan {
        let records = removed.iter().map(|entries| to_record(Direction::Removed, entries));
        let records = records.chain(added.iter().map(|entries| to_record(Direction::Added, entries))).collect();
        self.execute_records(records, create_full_choice()).0
    }

    pub fn execute_records(&mut self, records: Vec<PlanRecord>, choice: Choice) -> (Plan, Execution) {
        let plan = self.create_plan(records, choice);
        let execution = plan.execute_writes(self);
        (plan, execution)
    }
}

pub fn to_record(direction: Direction, entries: &Entries) -> PlanRecord {
    PlanRecord { direction, calls: vec![], entries: entries.clone() }
}

/// Makes the writes that a real disk would allow.
impl Writer for MemoryDisk {
    fn write(&mut self, write: &Write) -> Result<(), Outcome> {
        if let Write::Head { change, .. } = write {
            self.set_state(
                BRANCH_FILE,
                create_file(change.after.as_ref().and_then(|state| state.commit.as_ref()).unwrap()),
            );
            return Ok(());
        }
        let Write::File(change) = write else { panic!("unexpected write: {write:?}") };
        let (parent, _) = change.path.rsplit_once('/').unwrap();
        let is_empty = !self.paths.keys().any(|path| path.starts_with(&format!("{}/", change.path)));
        let is_allowed = self.read_exact_state(&change.path) == change.before
            && !self.unwritable_paths.contains(&change.path)
            && matches!(self.read_exact_state(parent), State::Directory { mode } if mode & 0o200 != 0)
            && (is_empty || change.after.is_directory());
        is_allowed.then(|| self.set_path_state(change.path.clone(), change.after.clone())).ok_or(Outcome::Failed)
    }
}

impl FileSystem for MemoryDisk {
    fn get_time(&self) -> f64 {
        self.time + self.stat_count.get() as f64 * self.stat_duration
    }

    fn stat(&self, path: &str) -> Result<Stat, ReadError> {
        self.stat_count.update(|count| count + 1);
        let (mode, size) = match self.paths.get(path).ok_or(ReadError::Absent)? {
            State::Directory { mode } => (0o040_000 | mode, 0),
            State::File { hash, mode } => (0o100_000 | mode, hash.len()),
            _ => (0o120_777, 0),
        };
        let time = self.change_times[path];
        Ok(Stat { changed_at: time, modified_at: time, mode, size: size as f64, is_readable: true, ..Stat::default() })
    }

    fn stat_all(&self, directory: &str, names: &[&str]) -> Vec<Result<Stat, ReadError>> {
        names.iter().map(|name| self.stat(&format!("{directory}/{name}"))).collect()
    }

    fn list(&self, directory: &str) -> Result<Vec<EntryName>, ReadError> {
        let to_name = |(path, state): (&String, &State)| {
            let name = path.rsplit_once('/').filter(|(parent, _)| *parent == directory)?.1;
            Some(EntryName { text: name.to_owned(), is_directory: state.is_directory() })
        };
        Ok(self.paths.iter().filter_map(to_name).collect())
    }

    fn read(&self, path: &str) -> Option<Vec<u8>> {
        Some(self.paths.get(path)?.get_hash()?.into())
    }

    fn read_link(&self, path: &str) -> Option<String> {
        if let State::Link { target } = self.paths.get(path)? { Some(target.clone()) } else { None }
    }
}

impl Disk for MemoryDisk {
    fn get_file_system(&self) -> &dyn FileSystem {
        self
    }

    fn read_exact_state(&self, path: &str) -> State {
        self.paths.get(path).cloned().unwrap_or(State::Absent)
    }

    fn read_content(&self, hash: &str) -> Option<Vec<u8>> {
        self.has_content(hash).then(|| hash.into())
    }

    fn has_content(&self, hash: &str) -> bool {
        !self.lost_hashes.contains(hash)
    }

    fn add_content(&self, bytes: &[u8]) -> String {
        String::from_utf8(bytes.to_vec()).unwrap()
    }

    fn get_open_states(&self, paths: &[&str]) -> Vec<OpenState> {
        paths.iter().map(|path| self.open_states.get(*path).copied().unwrap_or(OpenState::Closed)).collect()
    }

    /// No commit is pushed.
    fn is_any_pushed(&self, _repository: &Repository, _commits: &[&str]) -> Option<bool> {
        self.has_git.then_some(false)
    }
}
