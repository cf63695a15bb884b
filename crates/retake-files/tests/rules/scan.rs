use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use retake_files::file_system::FileSystem;
use retake_files::git::UserConfig;
use retake_files::record::State::{self, Absent};
use retake_files::scan::{CachedFile, ScanError, ScanOptions, SnapshotCache, TreeDiff, Workspace};

use crate::memory_disk::{DIRECTORY, MemoryDisk, create_file};

struct NoCache;

impl SnapshotCache for NoCache {
    fn load_directory(&self, _directory: &str) -> Vec<CachedFile> {
        Vec::new()
    }

    fn has_content(&self, _hash: &str) -> bool {
        false
    }
}

pub fn create_workspace(root: &str) -> Workspace {
    Workspace::new(ScanOptions {
        root: root.into(),
        user: UserConfig { home: "/w/home".into(), ..UserConfig::default() },
        excluded_directories: Vec::new(),
        fold_case: false,
        is_windows: false,
        max_paths: 100,
        max_workspace_bytes: 1000.0,
        max_file_bytes: 30.0,
        max_ignored_file_bytes: 5.0,
    })
}

fn hash_text(text: &str) -> String {
    format!("{:0<64}", text.bytes().map(|byte| format!("{byte:02x}")).collect::<String>())
}

/// Returns the names of the files that were read, and the diff.
pub fn scan_tree(workspace: &mut Workspace, disk: &MemoryDisk) -> (Vec<String>, TreeDiff) {
    let mut read_names = Vec::new();
    for files in workspace.begin_scan(disk, &NoCache, true, 1000.0).unwrap() {
        for path in files.names.iter().map(|name| format!("{}/{name}", files.directory)) {
            workspace.set_digest(&path, Ok((disk.stat(&path).unwrap(), &hash_text(&disk.read_text(&path).unwrap()))));
            read_names.push(path[3..].to_owned());
        }
    }
    (read_names, workspace.finish_scan(Vec::new()))
}

/// Returns the names of the files that were read, and each changed name with its states.
fn scan_changes(workspace: &mut Workspace, disk: &MemoryDisk) -> (Vec<String>, BTreeMap<String, (State, State)>) {
    let (read_names, diff) = scan_tree(workspace, disk);
    let changes = diff.differences.into_iter().map(|difference| difference.change);
    (
        read_names,
        changes
            .filter(|change| change.before != change.after)
            .map(|change| (change.path[3..].to_owned(), (change.before, change.after)))
            .collect(),
    )
}

#[test]
fn only_small_ignored_files_are_read_and_nothing_in_an_ignored_or_generated_directory() {
    let mut disk = MemoryDisk::from_paths(&[
        (".gitignore", create_file("\u{feff}*.x\r\nout/")),
        ("small.x", create_file("12345")),
        ("large.x", create_file("123456")),
        ("out", DIRECTORY),
        ("out/a", create_file("a")),
        ("env", DIRECTORY),
        ("env/pyvenv.cfg", create_file("a")),
    ]);
    let mut workspace = create_workspace("/w");
    assert_eq!(scan_changes(&mut workspace, &disk).0, [".gitignore", "small.x"]);
    disk.set_state("out/b", create_file("b"));
    let (read_names, changes) = scan_changes(&mut workspace, &disk);
    assert!(read_names.is_empty() && changes["out/b"].1.is_opaque());
    disk.set_state("out/a", Absent);
    disk.set_state("large.x", Absent);
    assert_eq!(scan_changes(&mut workspace, &disk).1.keys().collect::<Vec<_>>(), ["large.x", "out"]);
}

#[test]
fn the_rules_of_the_enclosing_repository_and_the_user_apply_unless_they_ignore_the_workspace() {
    let mut disk = MemoryDisk::from_paths(&[
        (".git", DIRECTORY),
        (".git/HEAD", create_file("")),
        (".git/info/exclude", create_file("excluded")),
        (".gitignore", create_file("/app/parent")),
        ("home/.gitconfig", create_file("[include]\n\tpath = more")),
        ("home/more", create_file("[Core]\r\n\texcludesFile = \"~/my ignore\" ; mine\r\n")),
        ("home/my ignore", create_file("global")),
        ("app", DIRECTORY),
    ]);
    for name in ["app/excluded", "app/global", "app/parent", "app/plain"] {
        disk.set_state(name, create_file("too large"));
    }
    let mut workspace = create_workspace("/w/app");
    assert_eq!(scan_changes(&mut workspace, &disk).0, ["app/plain"]);
    disk.set_state(".gitignore", create_file("*"));
    assert_eq!(scan_changes(&mut workspace, &disk).0, ["app/excluded", "app/global", "app/parent"]);
}

#[test]
fn a_workspace_over_a_limit_is_refused_before_anything_is_read() {
    let mut disk = MemoryDisk::from_paths(&[]);
    (0..101).for_each(|index| disk.set_state(&index.to_string(), create_file("")));
    assert_eq!(create_workspace("/w").begin_scan(&disk, &NoCache, false, 1000.0).err(), Some(ScanError::TooLarge));
    assert_eq!(create_workspace("/gone").begin_scan(&disk, &NoCache, false, 1000.0).err(), Some(ScanError::Unreadable));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(26), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn each_scan_finds_exactly_what_changed(batches in prop::collection::vec(prop::collection::vec(("[ab](/[ab]){0,2}", 0..5usize), 0..5), 1..6)) {
        let (mut disk, mut workspace) = (MemoryDisk::from_paths(&[]), create_workspace("/w"));
        let as_scanned = |state: State| state.get_hash().map(hash_text).map_or(state, |hash| create_file(&hash));
        scan_changes(&mut workspace, &disk);
        for batch in batches {
            let before = disk.clone();
            for (name, kind) in batch {
                name.match_indices('/').for_each(|(end, _)| disk.set_state(&name[..end], DIRECTORY));
                disk.paths.retain(|path, _| !path.starts_with(&format!("/w/{name}/")));
                disk.set_state(&name, [Absent, DIRECTORY, create_file("1"), create_file("2"), State::Link { target: "t".into() }][kind].clone());
            }
            let names = before.list_names().into_iter().chain(disk.list_names()).filter(|name| before.get_state(name) != disk.get_state(name));
            let expected: BTreeMap<_, _> = names.map(|name| (name.to_owned(), (as_scanned(before.get_state(name)), as_scanned(disk.get_state(name))))).collect();
            prop_assert_eq!(scan_changes(&mut workspace, &disk).1, expected);
        }
    }
}
