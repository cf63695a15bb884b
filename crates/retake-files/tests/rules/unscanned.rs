//! Changes inside ignored and generated directories, from the scan to the plan.

use retake_files::attribute::{Interval, RunningCall};
use retake_files::plan::SkipReason::{self, Ignored, NotStored, OnlyCopy, Unchecked};
use retake_files::record::State::{self, Absent};
use retake_files::record::{Author, Change, CheckResult, Entry, TimeSpan, UnscannedPath};
use retake_files::scan::Workspace;
use retake_files::unscanned::{DeferredCheckRequest, check_deferred_paths};

use crate::memory_disk::{DIRECTORY, Entries, MemoryDisk, create_file};
use crate::scan::{create_workspace, scan_tree};

const LARGE_FILE_COUNT: usize = 2500;

/// `data` is ignored and `node_modules` is generated. Each has `a/b/old`, and `extra_file_count` files in `a`.
/// `data/worktree` is another workspace.
fn create_disk(extra_file_count: usize) -> (MemoryDisk, Workspace) {
    let mut disk = MemoryDisk::from_paths(&[(".gitignore", create_file("data/\ndist/")), (".git", DIRECTORY)]);
    for root in ["data", "dist", "node_modules"] {
        for (suffix, state) in [("", DIRECTORY), ("/a", DIRECTORY), ("/a/b", DIRECTORY), ("/a/b/old", create_file("1"))]
        {
            disk.set_state(&format!("{root}{suffix}"), state);
        }
        disk.set_state(&format!("{root}/top"), create_file("1"));
        disk.set_state(&format!("{root}/a/run.log"), create_file("1"));
        disk.set_state(&format!("{root}/worktree"), DIRECTORY);
        (0..extra_file_count).for_each(|index| disk.set_state(&format!("{root}/a/{index}"), create_file("")));
    }
    (disk, create_workspace("/w"))
}

/// Records a command that creates the file `new` and makes `changes`.
fn record_command(disk: &mut MemoryDisk, workspace: &mut Workspace, changes: &[(&str, State)]) -> Entries {
    scan_tree(workspace, disk);
    let began = disk.time;
    disk.set_state("new", create_file("n"));
    changes.iter().for_each(|(name, state)| disk.set_state(name, state.clone()));
    let calls = vec![RunningCall { step: Some(1), summary: "./run".into(), began, ended: Some(disk.time) }];
    let entries = Interval {
        until: disk.time,
        calls,
        contended_paths: vec![],
        other_workspaces: vec!["/w/data/worktree".into()],
    }
    .attribute_changes(&scan_tree(workspace, disk).1);
    let mut entries: Entries = entries.into_iter().map(|step_entry| disk.store_entry(step_entry.entry)).collect();
    for stored in &mut entries {
        // A scan stores a SHA-256, while a hash in `MemoryDisk` is the file's text.
        if let Entry::Change(change) = &mut stored.entry
            && change.path == "/w/new"
        {
            change.after = create_file("n");
        }
    }
    entries
}

/// Each skipped path of the plan that removes `entries`, with its reason.
fn list_skipped(disk: &MemoryDisk, mut entries: Entries) -> Vec<(String, SkipReason)> {
    let request = DeferredCheckRequest { entries: entries.clone(), excluded_directories: vec![] };
    for update in check_deferred_paths(&request, disk) {
        entries.iter_mut().find(|stored| stored.number == update.number).unwrap().entry = update.entry;
    }
    let files = disk.plan_removal(&entries).inspection.files.into_iter();
    files.filter_map(|file| Some((file.path, file.skip_reason?))).collect()
}

fn to_owned_rows(rows: &[(&str, SkipReason)]) -> Vec<(String, SkipReason)> {
    rows.iter().map(|(path, reason)| ((*path).to_owned(), *reason)).collect()
}

#[test]
fn a_change_at_any_depth_lists_the_directory_and_only_destroyed_data_makes_an_only_copy() {
    let destroyed = [("data", NotStored), ("new", OnlyCopy)];
    let cases: [(_, _, &[_]); 10] = [
        ("data/top", create_file("2"), &destroyed),
        ("data/a/b/old", create_file("2"), &destroyed),
        ("data/a/b/old", Absent, &destroyed),
        ("data/a/run.log", create_file("2"), &[("data", Ignored)]),
        ("data/added", create_file("2"), &[("data/added", Ignored)]),
        ("dist/a/b/old", Absent, &[("dist", Ignored)]),
        ("node_modules/a/b/old", create_file("2"), &[("node_modules", Ignored)]),
        ("node_modules/top", Absent, &[("node_modules", Ignored)]),
        ("data/worktree/added", create_file("2"), &[]),
        (".git/FETCH_HEAD", create_file("2"), &[]),
    ];
    for extra_file_count in [0, LARGE_FILE_COUNT] {
        let (initial_disk, _) = create_disk(extra_file_count);
        for (name, state, expected) in &cases {
            let (mut disk, mut workspace) = (initial_disk.clone(), create_workspace("/w"));
            let entries = record_command(&mut disk, &mut workspace, &[(name, state.clone())]);
            assert_eq!(list_skipped(&disk, entries), to_owned_rows(expected), "{name}, {extra_file_count} extra files");
        }
    }
}

#[test]
fn a_nested_addition_destroys_no_data_unless_the_directory_is_too_large_to_compare() {
    for (extra_file_count, expected) in
        [(0, &[("data", Ignored)][..]), (LARGE_FILE_COUNT, &[("data", NotStored), ("new", OnlyCopy)])]
    {
        let (mut disk, mut workspace) = create_disk(extra_file_count);
        let entries = record_command(&mut disk, &mut workspace, &[("data/a/b/added", create_file("2"))]);
        assert_eq!(list_skipped(&disk, entries), to_owned_rows(expected));
    }
}

#[test]
fn a_later_change_makes_only_a_large_directory_unchecked() {
    for (extra_file_count, expected) in [(0, &[][..]), (LARGE_FILE_COUNT, &[("data", Unchecked)])] {
        let (mut disk, mut workspace) = create_disk(extra_file_count);
        let entries = record_command(&mut disk, &mut workspace, &[]);
        disk.set_state("data/a/b/old", create_file("the user's"));
        assert_eq!(list_skipped(&disk, entries), to_owned_rows(expected));
    }
}

#[test]
fn a_command_does_not_walk_large_directories_and_a_check_that_times_out_lists_them() {
    let (mut disk, mut workspace) = create_disk(LARGE_FILE_COUNT);
    record_command(&mut disk, &mut workspace, &[]);
    disk.stat_count.set(0);
    let entries = record_command(&mut disk, &mut workspace, &[]);
    assert!(disk.stat_count.get() < 50, "{} stat calls", disk.stat_count.get());
    disk.stat_duration = 1.1;
    assert_eq!(list_skipped(&disk, entries), to_owned_rows(&[("dist", Unchecked), ("node_modules", Unchecked)]));
}

#[test]
fn a_directory_that_the_take_created_holds_no_earlier_data() {
    let (mut disk, mut workspace) =
        (MemoryDisk::from_paths(&[(".gitignore", create_file("data/"))]), create_workspace("/w"));
    let mut entries = record_command(&mut disk, &mut workspace, &[("data", DIRECTORY), ("data/a", create_file("1"))]);
    entries.extend(record_command(&mut disk, &mut workspace, &[("data/a", create_file("2"))]));
    assert_eq!(list_skipped(&disk, entries), to_owned_rows(&[("data", Ignored)]));
}

#[test]
fn a_directory_that_was_changed_and_renamed_is_moved_back_and_listed() {
    for changed_path in ["/w/old", "/w/renamed"] {
        let mut disk = MemoryDisk::from_paths(&[("renamed", DIRECTORY)]);
        let opaque = State::Opaque { id: "0:0".into(), directory: true };
        let unscanned = UnscannedPath {
            path: changed_path.into(),
            is_disposable: false,
            is_listing_recorded: true,
            result: CheckResult::Overwritten,
        };
        let entries = [
            Entry::Unscanned { span: TimeSpan { began: 0.0, ended: 0.0 }, paths: vec![unscanned], workspaces: vec![] },
            Entry::Change(Change::new("/w/old", opaque.clone(), Absent, Author::Command)),
            Entry::Change(Change::new("/w/renamed", Absent, opaque, Author::Command)),
        ];
        let entries = entries.map(|entry| disk.store_entry(entry)).into();
        assert_eq!(disk.plan_removal(&entries).inspection.files[0].from.as_deref(), Some("renamed"));
        assert_eq!(list_skipped(&disk, entries), to_owned_rows(&[("old/", NotStored)]));
    }
}
