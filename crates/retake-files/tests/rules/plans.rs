use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use retake_files::plan::{Choice, Effect, Outcome, Plan, SkipReason, Writer, plan_replay};
use retake_files::record::State::{Absent, Unknown};
use retake_files::record::{AttributionUncertainty, Author, Command, Entry, IncompleteReason, State};
use retake_files::selection::{Direction, ExpectedCall};

use crate::memory_disk::{DIRECTORY, Entries, MemoryDisk, create_file, create_full_choice, to_record};

pub fn list_files(plan: &Plan) -> Vec<(&str, Effect, Option<SkipReason>)> {
    plan.inspection.files.iter().map(|file| (file.path.as_str(), file.effect, file.skip_reason)).collect()
}

#[test]
fn files_are_restored_when_a_take_is_removed_or_added() {
    let mut disk = MemoryDisk::from_paths(&[
        ("edited", create_file("old\n")),
        ("gone", create_file("g")),
        ("script", create_file("s")),
    ]);
    let start = disk.paths.clone();
    let executable = State::File { hash: "s".into(), mode: 0o755 };
    let changes = [
        ("edited", create_file("new\n")),
        ("gone", Absent),
        ("script", executable),
        ("d", DIRECTORY),
        ("d/new", create_file("n")),
    ];
    let take = disk.run_command(&changes);
    let end = disk.paths.clone();

    let plan = disk.run_action(&[&take], &[]);
    let effects =
        [("d/new", Effect::Delete), ("edited", Effect::Restore), ("gone", Effect::Create), ("script", Effect::Chmod)];
    assert_eq!(list_files(&plan), effects.map(|(name, effect)| (name, effect, None)));
    assert_eq!(plan.inspection.files[1].diff.as_deref(), Some("@@ -1 +1 @@\n-new\n+old\n"));
    assert_eq!(disk.paths, start);
    assert_eq!(list_files(&disk.run_action(&[&take], &[])), []);
    disk.run_action(&[], &[&take]);
    assert_eq!(disk.paths, end);
}

#[test]
fn an_edit_by_the_user_is_merged_with_its_line_endings() {
    let mut disk = MemoryDisk::from_paths(&[("a", create_file("1\r\n2\r\n3\r\n4\r\n5"))]);
    let mut take = disk.run_command(&[("a", create_file("one\r\n2\r\n3\r\n4\r\n5"))]);
    disk.set_state("a", create_file("one\r\n2\r\n三\r\n4\r\n5"));
    take.extend(disk.run_command(&[("a", create_file("one\r\n2\r\n三\r\n4\r\nfive"))]));
    assert_eq!(list_files(&disk.run_action(&[&take], &[])), [("a", Effect::Merge, None)]);
    assert_eq!(disk.get_state("a"), create_file("1\r\n2\r\n三\r\n4\r\n5"));
}

#[test]
fn a_merge_conflict_is_skipped_and_listed() {
    let cases = [
        (create_file("1\n"), create_file("2\n"), create_file("3\n")),
        (Absent, create_file("2\n"), create_file("2\nmine\n")),
        (create_file("1\n"), Absent, create_file("mine\n")),
        (create_file("1\n"), create_file("2\n"), Absent),
        (create_file("1\n\n\n\0"), create_file("2\n\n\n\0"), create_file("2\n\n\n\0mine")),
        (create_file("1\n"), create_file("2\n"), State::Link { target: "elsewhere".into() }),
    ];
    for (before, after, user_state) in cases {
        let mut disk = MemoryDisk::from_paths(&[("a", before)]);
        let take = disk.run_command(&[("a", after)]);
        disk.set_state("a", user_state.clone());
        assert_eq!(list_files(&disk.run_action(&[&take], &[])), [("a", Effect::Leave, Some(SkipReason::Conflict))]);
        assert_eq!(disk.get_state("a"), user_state);
    }
}

#[test]
fn nothing_is_written_without_both_versions_or_into_git() {
    let mut disk =
        MemoryDisk::from_paths(&[("was-ignored", Unknown), ("dropped", create_file("lost")), (".git", DIRECTORY)]);
    let take = disk.run_command(&[
        ("was-ignored", create_file("x")),
        ("huge", Unknown),
        ("dropped", create_file("y")),
        (".git/config", create_file("z")),
    ]);
    disk.lost_hashes.insert("lost".into());
    let take = [take, disk.run_command(&[("z-unreadable", create_file("z"))])].concat();
    disk.set_state("z-unreadable", Unknown);
    let plan = disk.run_action(&[&take], &[]);
    let reasons: Vec<_> = list_files(&plan).into_iter().map(|(_, _, reason)| reason.unwrap()).collect();
    assert_eq!(
        reasons,
        [
            SkipReason::GitDirectory,
            SkipReason::NotStored,
            SkipReason::NotStored,
            SkipReason::NotStored,
            SkipReason::Unreadable
        ]
    );
    assert_eq!(plan.writes, []);
}

#[test]
fn a_skipped_file_can_be_included_and_any_file_can_be_excluded() {
    let mut disk = MemoryDisk::from_paths(&[("repo", DIRECTORY)]);
    let mut take =
        disk.run_command(&[("shared", create_file("s")), ("repo/a", create_file("a")), ("plain", create_file("p"))]);
    let Entry::Change(shared) = &mut take[0].entry else { unreachable!() };
    shared.uncertainty = Some(AttributionUncertainty::Overlap);
    take.push(disk.store_entry(Entry::HeadMoved { repository: "/w/repo".into() }));

    let by_default = disk.clone().run_action(&[&take], &[]);
    let reasons = [("plain", None), ("repo/a", Some(SkipReason::HeadMoved)), ("shared", Some(SkipReason::Overlap))];
    assert_eq!(list_files(&by_default), reasons.map(|(name, reason)| (name, Effect::Delete, reason)));
    assert_eq!(by_default.writes.len(), 1);

    let choice = Choice { leave: vec!["./plain".into()], include: vec!["/w/repo".into()], ..create_full_choice() };
    disk.execute_records(vec![to_record(Direction::Removed, &take)], choice);
    assert_eq!(disk.list_names(), ["plain", "repo", "shared"]);
}

#[test]
fn of_an_incomplete_record_only_the_file_tools_changes_are_restored() {
    let create_command = || Command { tool: "bash".into(), summary: "make".into() };
    let cases = [
        (Some(Entry::Incomplete { reason: IncompleteReason::TooLarge }), None, IncompleteReason::TooLarge),
        (Some(Entry::Began { call: "1".into(), command: create_command() }), None, IncompleteReason::Interrupted),
        (None, Some(ExpectedCall { call: "2".into(), command: Some(create_command()) }), IncompleteReason::Missing),
        (Some(Entry::Incomplete { reason: IncompleteReason::Background }), None, IncompleteReason::Background),
    ];
    for (entry, logged, reason) in cases {
        let mut disk = MemoryDisk::from_paths(&[]);
        let mut take = disk.run_command(&[("by-tool", create_file("t")), ("by-command", create_file("c"))]);
        let Entry::Change(by_tool) = &mut take[0].entry else { unreachable!() };
        by_tool.by = Author::FileTool;
        take.extend(entry.map(|entry| disk.store_entry(entry)));
        let mut record = to_record(Direction::Removed, &take);
        record.calls.extend(logged);

        let (plan, _) = disk.execute_records(vec![record], create_full_choice());
        assert_eq!(plan.inspection.incomplete_reasons, [reason].into());
        assert_eq!(disk.get_state("by-tool"), Absent);
        assert_eq!(disk.get_state("by-command") == Absent, reason == IncompleteReason::Background);
    }
}

#[test]
fn swapped_file_types_and_a_read_only_directory_are_restored() {
    let locked = State::Directory { mode: 0o555 };
    let mut disk = MemoryDisk::from_paths(&[("x", create_file("x")), ("y", locked), ("y/inner", create_file("i"))]);
    let start = disk.paths.clone();
    let take = disk.run_command(&[
        ("x", DIRECTORY),
        ("x/inner", create_file("j")),
        ("y/inner", Absent),
        ("y", create_file("y")),
    ]);
    let end = disk.paths.clone();
    disk.run_action(&[&take], &[]);
    assert_eq!(disk.paths, start);
    disk.run_action(&[], &[&take]);
    assert_eq!(disk.paths, end);
}

#[test]
fn a_nonempty_directory_is_preserved_and_a_missing_parent_is_recreated() {
    let mut disk = MemoryDisk::from_paths(&[]);
    let first = disk.run_command(&[("d", DIRECTORY)]);
    let second = disk.run_command(&[("d/a", create_file("a"))]);
    disk.set_state("d/mine", create_file("m"));
    disk.run_action(&[&first, &second], &[]);
    assert_eq!(disk.list_names(), ["d", "d/mine"]);
    disk.paths.retain(|path, _| path == "/w");
    disk.run_action(&[], &[&second]);
    assert_eq!(disk.get_state("d/a"), create_file("a"));
}

#[test]
fn a_command_that_did_not_run_or_cannot_write_is_not_listed_and_owns_no_change() {
    let create_began_entry = |summary: &str| Entry::Began {
        call: summary.into(),
        command: Command { tool: "bash".into(), summary: summary.into() },
    };
    let mut disk = MemoryDisk::from_paths(&[]);
    let mut take = disk.run_command(&[("a", create_file("a"))]);
    take.extend(
        [create_began_entry("sleep 5"), Entry::Ended { call: "sleep 5".into() }].map(|entry| disk.store_entry(entry)),
    );
    assert_eq!(list_files(&disk.plan_removal(&take)), []);

    let entries = [
        create_began_entry("make"),
        Entry::Ended { call: "make".into() },
        create_began_entry("rm a"),
        Entry::Suspended { call: "rm a".into() },
    ];
    take.extend(entries.map(|entry| disk.store_entry(entry)));
    let inspection = disk.plan_removal(&take).inspection;
    assert_eq!(inspection.commands.iter().map(|command| &command.summary).collect::<Vec<_>>(), ["make"]);
    assert_eq!((inspection.files.len(), inspection.incomplete_reasons.len()), (1, 0));
}

#[test]
fn a_crash_after_any_write_is_finished_with_the_users_edits_merged_or_named_and_can_be_undone() {
    let mut disk = MemoryDisk::from_paths(&[
        ("merged", create_file("old\n\n\n")),
        ("conflicting", create_file("old")),
        ("x", DIRECTORY),
        ("x/y", create_file("y")),
    ]);
    let mut expected = disk.clone();
    let take = disk.run_command(&[
        ("merged", create_file("new\n\n\n")),
        ("conflicting", create_file("new")),
        ("x/y", Absent),
        ("x", create_file("x")),
        ("z", create_file("z")),
    ]);
    let plan = disk.plan_removal(&take);
    let edit_as_user = |disk: &mut MemoryDisk| {
        disk.set_state("merged", create_file(&format!("{}mine\n", disk.get_state("merged").get_hash().unwrap())));
        disk.set_state("conflicting", create_file("mine"));
    };
    let mut expected_after_undo = disk.clone();
    edit_as_user(&mut expected);
    edit_as_user(&mut expected_after_undo);

    for completed_count in 0..=plan.writes.len() {
        let mut disk = disk.clone();
        let mut record: Entries = plan.get_entries().into_iter().map(|entry| disk.store_entry(entry)).collect();
        plan.writes[..completed_count].iter().for_each(|write| disk.write(write).unwrap());
        edit_as_user(&mut disk);
        let (replay, replaced) = plan_replay("/w", &record, &disk);
        let reply = replay.execute_writes(&mut disk).reply;
        assert_eq!(disk.paths, expected.paths, "after {completed_count} writes");
        assert_eq!((reply.files[0].path.as_str(), reply.files[0].outcome), ("conflicting", Outcome::Conflict));

        record.retain(|stored| !replaced.contains(&stored.number));
        record.extend(replay.get_entries().into_iter().map(|entry| disk.store_entry(entry)));
        disk.run_action(&[&record], &[]);
        assert_eq!(disk.paths, expected_after_undo.paths, "Undo after {completed_count} writes");
    }
}

fn get_lines(state: &State) -> Vec<String> {
    match state {
        State::File { hash, .. } => hash.lines().map(Into::into).collect(),
        _ => vec![],
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(12), failure_persistence: None, ..ProptestConfig::default() })]

    /// The user and three takes edit one file alternately. Removing any of the takes neither drops nor duplicates a
    /// line of the user's, and can be undone exactly.
    #[test]
    fn restoring_keeps_the_users_lines(
        edits in prop::collection::vec((0..4usize, 0..20usize, 0..3usize), 1..10),
        removed_takes in prop::collection::btree_set(0..3usize, 1..3),
    ) {
        let mut disk = MemoryDisk::from_paths(&[("a", create_file(&(0..12).map(|line| format!("{}\n", line % 5)).collect::<String>()))]);
        let mut takes = [vec![], vec![], vec![]];
        for (serial, (author, at, removed)) in edits.into_iter().enumerate() {
            let mut text = get_lines(&disk.get_state("a"));
            let at = at % (text.len() + 1);
            let name = if author == 3 { "user" } else { "take" };
            text.splice(at..text.len().min(at + removed), [format!("{name} {serial}")]);
            let entries = disk.run_command(&[("a", create_file(&(text.join("\n") + "\n")))]);
            if let Some(take) = takes.get_mut(author) {
                take.extend(entries);
            }
        }
        let before = disk.get_state("a");
        let plan = disk.run_action(&removed_takes.iter().map(|&take| &takes[take]).collect::<Vec<_>>(), &[]);
        let after = get_lines(&disk.get_state("a"));
        for line in get_lines(&before).iter().filter(|line| line.starts_with("user")) {
            prop_assert_eq!(after.iter().filter(|kept| *kept == line).count(), 1);
        }
        let action = plan.get_entries().into_iter().map(|entry| disk.store_entry(entry)).collect();
        disk.run_action(&[&action], &[]);
        prop_assert_eq!(disk.get_state("a"), before);
    }
}
