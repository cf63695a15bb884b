//! Undo and Redo at any depth, from the selection of records to the writes.

use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use retake_files::plan::Choice;
use retake_files::record::{Commit, Entry, GitChange, GitState, State};
use retake_files::selection::{LoggedCall, LoggedTurn, Operation};
use retake_files::tools::ToolCall;

use crate::memory_disk::{BRANCH_FILE, DIRECTORY, Entries, MemoryDisk, create_file, create_full_choice, to_record};

const FILE_NAMES: [&str; 3] = ["a", "b", "d/c"];

/// An operation's turn, and the path before it.
type Reversible = (u32, Vec<u32>);

#[derive(Default)]
struct Session {
    disk: MemoryDisk,
    path: Vec<u32>,
    last_turn: u32,
    /// By record name.
    records: BTreeMap<String, Entries>,
}

impl Session {
    /// Starts a turn that changes the path to `new_path`, and restores files according to `choice`.
    fn run_action(&mut self, new_path: Vec<u32>, undoes: Option<u32>, choice: Choice) -> Reversible {
        self.last_turn += 1;
        let subtract_turns =
            |turns: &[u32], others: &[u32]| turns.iter().copied().filter(|turn| !others.contains(turn)).collect();
        let to_logged_turn = |turn: u32| LoggedTurn {
            turn,
            record: format!("turn {turn}"),
            action_record: Some(format!("action {turn}")).filter(|name| self.records.contains_key(name)),
            has_writing_subagent: false,
            calls: vec![LoggedCall {
                name: "1".into(),
                call: ToolCall { tool: "bash".into(), argument: "make".into() },
                succeeded: false,
            }],
        };
        let operation = Operation {
            removed: subtract_turns(&self.path, &new_path),
            added: subtract_turns(&new_path, &self.path),
            undoes,
            turns: (1..self.last_turn).map(to_logged_turn).collect(),
            has_store: true,
        };
        let queries = operation.select_records().into_iter();
        let records = queries.map(|query| to_record(query.direction, &self.records[&query.record])).collect();
        let is_restoring = choice.restore;
        let (plan, execution) = self.disk.execute_records(records, choice);
        let entries = execution.entries.unwrap_or_else(|| plan.get_entries());
        let entries = entries.into_iter().map(|entry| self.disk.store_entry(entry)).collect();
        self.records.extend(is_restoring.then(|| (format!("action {}", self.last_turn), entries)));
        (self.last_turn, std::mem::replace(&mut self.path, new_path))
    }

    /// Adds a take to the latest turn. Each edit is a file index and a line index; line 9 deletes the file.
    fn run_take(&mut self, edits: &[(usize, usize)], makes_commit: bool) {
        let (turn, disk) = (self.last_turn, &mut self.disk);
        let get_git_state = |commit: &str| {
            Some(GitState {
                branch: Some("refs/heads/main".into()),
                commit: Some(commit.into()),
                ..GitState::default()
            })
        };
        let before = get_git_state(disk.get_state(BRANCH_FILE).get_hash().unwrap());
        let mut git_change = GitChange::new("/w", before.clone(), before);
        if makes_commit {
            disk.set_state(BRANCH_FILE, create_file(&turn.to_string()));
            git_change.after = get_git_state(&turn.to_string());
            git_change.added.push(Commit { id: turn.to_string(), subject: String::new() });
        }
        let mut entries = vec![disk.store_entry(Entry::Git(git_change))];
        for &(file_index, line_index) in edits {
            let name = FILE_NAMES[file_index];
            if name == "d/c" && disk.get_state("d") == State::Absent {
                entries.extend(disk.run_command(&[("d", DIRECTORY)]));
            }
            let text = disk.get_state(name).get_hash().unwrap_or("0\n1\n2\n3\n4\n5\n6\n7\n8").to_owned();
            let edit_line =
                |(index, line)| if index == line_index { format!("{line} {turn}\n") } else { format!("{line}\n") };
            let text: String = text.lines().enumerate().map(edit_line).collect();
            entries
                .extend(disk.run_command(&[(name, if line_index == 9 { State::Absent } else { create_file(&text) })]));
        }
        self.records.insert(format!("turn {turn}"), entries);
        self.path.push(turn);
    }

    /// Reverses `operations`, newest first. Returns the reversing operations, and the files before each.
    fn reverse_all(
        &mut self,
        operations: Vec<Reversible>,
        expected_files: &[BTreeMap<String, State>],
    ) -> (Vec<Reversible>, Vec<BTreeMap<String, State>>) {
        let reverse_operation = |((turn, old_path), expected): (Reversible, &BTreeMap<String, State>)| {
            let files = self.disk.paths.clone();
            let operation = self.run_action(old_path, Some(turn), create_full_choice());
            assert_eq!(self.disk.paths, *expected, "after reversing turn {turn}");
            (operation, files)
        };
        operations.into_iter().zip(expected_files).rev().map(reverse_operation).unzip()
    }
}

fn create_choice(index: usize) -> Choice {
    match index {
        0 => Choice::default(),
        1 => Choice { leave: vec!["a".into(), "d".into()], ..create_full_choice() },
        2 => Choice { restore_commits: None, ..create_full_choice() },
        3 => Choice { restore_commits: None, include: vec!["/w".into()], ..create_full_choice() },
        _ => create_full_choice(),
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, rng_seed: RngSeed::Fixed(27), failure_persistence: None, ..ProptestConfig::default() })]

    /// An operation removes and adds any takes, with any choice of files and commits, and may start a take.
    #[test]
    fn each_undo_and_redo_gives_the_files_and_the_commit_of_that_state(
        steps in prop::collection::vec(
            (any::<u8>(), 0..7usize, prop::collection::vec((0..3usize, 0..10usize), 0..3), prop::bool::weighted(0.3)),
            1..9,
        ),
    ) {
        let git_files = [(".git", DIRECTORY), (".git/HEAD", create_file("ref: refs/heads/main")), (BRANCH_FILE, create_file("0"))];
        let mut session = Session { disk: MemoryDisk::from_paths(&git_files), ..Session::default() };
        session.disk.has_git = true;
        let (mut operations, mut files) = (Vec::new(), Vec::new());
        for (toggled_turns, choice_index, edits, makes_commit) in steps {
            files.push(session.disk.paths.clone());
            let is_question = choice_index == 6;
            let is_toggled = |turn: u32| !is_question && toggled_turns & (1 << (turn % 8)) != 0;
            let takes = (1..=session.last_turn).filter(|turn| session.records.contains_key(&format!("turn {turn}")));
            let new_path = takes.filter(|turn| session.path.contains(turn) != is_toggled(*turn)).collect();
            operations.push(session.run_action(new_path, None, create_choice(choice_index)));
            if !edits.is_empty() {
                session.run_take(&edits, makes_commit);
            }
        }
        // An Undo always reverses the original operation, and a Redo reverses the latest Undo.
for _ in 0..2 {
let (undos, files_before_undos) = session.reverse_all(operations.clone(), &files);
session.reverse_all(undos, &files_before_undos);
}
    }
}
