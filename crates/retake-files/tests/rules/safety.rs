use retake_files::plan::{Choice, Effect, OpenState, Outcome, SkipReason};
use retake_files::record::Entry;
use retake_files::record::State::{self, Absent};
use retake_files::selection::Direction;

use crate::memory_disk::{MemoryDisk, create_file, create_full_choice, to_record};
use crate::plans::list_files;

#[test]
fn a_database_is_skipped_whenever_it_may_be_open_and_another_file_only_when_it_is_being_written() {
    let create_sqlite_file = |text: &str| create_file(&format!("SQLite format 3\0{text:496}"));
    let cases = [
        (OpenState::Closed, None, None),
        (OpenState::Reading, Some(SkipReason::InUse), None),
        (OpenState::Unknown, Some(SkipReason::Database), None),
        (OpenState::Writing, Some(SkipReason::InUse), Some(SkipReason::InUse)),
    ];
    for (state, for_database, for_text) in cases {
        let mut disk = MemoryDisk::from_paths(&[
            ("a.db", create_file("1")),
            ("data", create_sqlite_file("1")),
            ("text", create_file("1")),
        ]);
        let take = disk.run_command(&[
            ("a.db", create_file("2")),
            ("data", create_sqlite_file("2")),
            ("text", create_file("2")),
        ]);
        disk.open_states = disk.paths.keys().map(|path| (path.clone(), state)).collect();
        let reasons: Vec<_> = disk.plan_removal(&take).inspection.files.iter().map(|file| file.skip_reason).collect();
        assert_eq!(reasons, [for_database, for_database, for_text], "{state:?}");
    }
}

#[test]
fn no_file_of_a_database_is_paired_with_another_version_of_the_rest() {
    let mut disk = MemoryDisk::from_paths(&[
        ("a.db", create_file("1")),
        ("a.db-wal", create_file("1")),
        ("b.db", create_file("1")),
        ("my-journal", create_file("1")),
    ]);
    let take = disk.run_command(&[("a.db-wal", Absent), ("b.db", create_file("2")), ("my-journal", Absent)]);
    disk.set_state("b.db-journal", create_file("left by a crash"));
    let create_skipped_outcome = |name| (name, Effect::Leave, Some(SkipReason::Database));
    assert_eq!(
        list_files(&disk.plan_removal(&take)),
        [create_skipped_outcome("a.db-wal"), create_skipped_outcome("b.db"), ("my-journal", Effect::Create, None)]
    );
}

#[test]
fn a_partly_written_database_is_rolled_back() {
    let mut disk = MemoryDisk::from_paths(&[("a.db", create_file("1")), ("z", create_file("1"))]);
    let take =
        disk.run_command(&[("a.db", create_file("2")), ("a.db-wal", create_file("rows")), ("z", create_file("2"))]);
    disk.unwritable_paths.insert("/w/a.db".into());
    let (_, execution) = disk.execute_records(vec![to_record(Direction::Removed, &take)], create_full_choice());
    let outcomes: Vec<_> = execution.reply.files.iter().map(|file| file.outcome).collect();
    assert_eq!(outcomes, [Outcome::Failed, Outcome::Failed, Outcome::Restored]);
    assert_eq!((disk.get_state("a.db-wal"), execution.entries.unwrap().len()), (create_file("rows"), 1));
}

#[test]
fn created_files_are_preserved_if_the_take_destroyed_data_other_than_a_log() {
    for (name, expected) in [("uploads", Some(SkipReason::OnlyCopy)), ("server.log", None)] {
        let mut disk = MemoryDisk::from_paths(&[(name, State::Opaque { id: "1".into(), directory: false })]);
        let take = disk.run_command(&[("archive", create_file("a")), (name, Absent)]);
        let listed = [("archive", Effect::Delete, expected), (name, Effect::Leave, Some(SkipReason::NotStored))];
        assert_eq!(list_files(&disk.plan_removal(&take)), listed);
        disk.execute_records(
            vec![to_record(Direction::Removed, &take)],
            Choice { include: vec!["archive".into()], ..create_full_choice() },
        );
        assert_eq!(disk.get_state("archive"), Absent);
    }
}

#[test]
fn an_ignored_file_that_a_take_created_is_deleted_only_if_it_was_moved() {
    let mut disk = MemoryDisk::from_paths(&[(".env", create_file("key"))]);
    let mut take = disk.run_command(&[(".env", Absent), (".env.old", create_file("key")), ("cache", create_file("c"))]);
    for stored in &mut take {
        let Entry::Change(change) = &mut stored.entry else { unreachable!() };
        change.is_ignored = true;
    }
    disk.run_action(&[&take], &[]);
    assert_eq!(disk.list_names(), [".env", "cache"]);
}
