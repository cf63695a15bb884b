use retake_files::git::Index;
use retake_files::plan::GitObstacleKind;
use retake_files::record::{Commit, Entry, GitChange, GitState};

use crate::memory_disk::{DIRECTORY, MemoryDisk, create_file};

fn create_git_state(commit: &str) -> GitState {
    GitState { branch: Some("refs/heads/main".into()), commit: Some(commit.into()), ..GitState::default() }
}

/// The obstacle to undoing a take that changed a file and made these changes, with the branch now at `current`.
fn find_obstacle(changes: &[(GitState, GitState, bool)], current: &str) -> Option<(GitObstacleKind, bool)> {
    let refs = create_file(&format!("# pack-refs\nother refs/heads/old-main\n{current} refs/heads/main\n"));
    let mut disk = MemoryDisk::from_paths(&[
        (".git", DIRECTORY),
        (".git/HEAD", create_file("ref: refs/heads/main\r\n")),
        (".git/packed-refs", refs),
    ]);
    let mut take = disk.run_command(&[("a", create_file("a"))]);
    for (before, after, is_commit) in changes {
        let mut change = GitChange::new("/w", Some(before.clone()), Some(after.clone()));
        change.added.extend(is_commit.then(|| Commit { id: after.commit.clone().unwrap(), subject: String::new() }));
        take.push(disk.store_entry(Entry::Git(change)));
    }
    let inspection = disk.plan_removal(&take).inspection;
    let obstacle = inspection.repositories.first().and_then(|repository| repository.obstacle.clone());
    assert_eq!(inspection.files[0].is_selected, obstacle.is_none());
    obstacle.map(|obstacle| (obstacle.kind, obstacle.is_later))
}

#[test]
fn changes_of_state_that_cancel_out_are_no_obstacle() {
    let stashed = GitState { stash: Some("1 s".into()), ..create_git_state("1") };
    assert_eq!(
        find_obstacle(&[(create_git_state("1"), stashed.clone(), false), (stashed, create_git_state("1"), false)], "1"),
        None
    );
    assert_eq!(
        find_obstacle(&[(create_git_state("1"), create_git_state("2"), true)], "1"),
        None,
        "the user has reset the commit"
    );
}

#[test]
fn any_other_git_change_deselects_the_files() {
    let merging = GitState { operation: Some("merge".into()), ..create_git_state("1") };
    assert_eq!(
        find_obstacle(&[(create_git_state("1"), create_git_state("1"), false)], "2"),
        Some((GitObstacleKind::HeadMoved, true))
    );
    assert_eq!(
        find_obstacle(&[(merging, create_git_state("2"), true)], "2"),
        Some((GitObstacleKind::OperationEnded, false))
    );
    assert_eq!(
        find_obstacle(
            &[
                (create_git_state("1"), create_git_state("2"), false),
                (create_git_state("2"), create_git_state("3"), true)
            ],
            "3"
        ),
        Some((GitObstacleKind::HeadMoved, false))
    );
    assert_eq!(
        find_obstacle(&[(create_git_state("1"), create_git_state("2"), true)], "2"),
        Some((GitObstacleKind::GitFailed, false))
    );
}

#[test]
fn a_truncated_or_split_index_is_not_read() {
    let entry = [&[0; 24][..], &0o100_644_u32.to_be_bytes(), &[0; 12], &[0xab; 20], &[0, 3], b"d/a", &[0; 7]].concat();
    let body = [&b"DIRC\0\0\0\x02\0\0\0\x01"[..], &entry].concat();
    let index = Index::parse(&[&body[..], &[0; 20]].concat(), 20).unwrap();
    assert_eq!(index.get_entries("d/a"), [format!("100644 {} 0", "ab".repeat(20))]);
    assert_eq!(
        [("d", true), ("d", false), ("d/a", false)].map(|(path, is_directory)| index.is_tracked(path, is_directory)),
        [true, false, true]
    );
    assert!((0..body.len()).all(|length| Index::parse(&body[..length], 20).is_none()));
    assert!(Index::parse(&[&body[..], b"link\0\0\0\0", &[0; 20]].concat(), 20).is_none());
}
