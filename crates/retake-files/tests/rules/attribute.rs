use retake_files::attribute::{Interval, RunningCall};
use retake_files::record::AttributionUncertainty::{self, MovedIn, Overlap, Timing};
use retake_files::record::{Change, Entry, State};
use retake_files::scan::{Difference, TreeDiff};

use crate::memory_disk::create_file;

fn create_edit_at(changed_at: f64) -> Difference {
    Difference { changed_at: Some(changed_at), ..Difference::new("/w/a", create_file("1"), create_file("2")) }
}

/// A call from 2000 to 3000, between scans that span 1000 to 4000.
fn create_interval(summary: &str) -> Interval {
    let call = RunningCall { step: Some(1), summary: summary.into(), began: 2e3, ended: Some(3e3) };
    Interval { until: 4e3, calls: vec![call], contended_paths: vec![], other_workspaces: vec![] }
}

fn attribute_changes(interval: &Interval, differences: Vec<Difference>) -> Vec<(Option<u32>, Change)> {
    let entries = interval.attribute_changes(&TreeDiff { since: 1e3, differences, ..TreeDiff::default() }).into_iter();
    entries
        .filter_map(|found| if let Entry::Change(change) = found.entry { Some((found.step, change)) } else { None })
        .collect()
}

fn get_uncertainties(interval: &Interval, differences: Vec<Difference>) -> Vec<Option<AttributionUncertainty>> {
    attribute_changes(interval, differences).iter().map(|(_, change)| change.uncertainty).collect()
}

#[test]
fn a_change_during_a_scan_but_outside_the_call_is_uncertain() {
    let differences = [500.0, 1500.0, 1990.0, 2500.0, 3500.0, 9000.0].map(create_edit_at).into();
    assert_eq!(
        get_uncertainties(&create_interval(""), differences),
        [None, Some(Timing), None, None, Some(Timing), None]
    );
}

#[test]
fn only_changes_where_another_take_worked_overlap() {
    for (path, expected) in [("/", true), ("/w", true), ("/w/a", true), ("/w/ab", false), ("/x", false)] {
        let interval = Interval { contended_paths: vec![path.into()], ..create_interval("") };
        assert_eq!(get_uncertainties(&interval, vec![create_edit_at(2500.0)]), [expected.then_some(Overlap)], "{path}");
    }
}

#[test]
fn a_new_file_that_is_older_than_the_call_was_moved_in() {
    let create_new_file_at = |time| Difference { created_at: Some(time), ..create_edit_at(2500.0) };
    assert_eq!(
        get_uncertainties(&create_interval(""), vec![create_new_file_at(100.0), create_new_file_at(2400.0)]),
        [Some(MovedIn), None]
    );
}

#[test]
fn a_newly_scanned_file_is_changed_only_if_its_ctime_is_recent() {
    let reveal_at =
        |time| Difference { changed_at: Some(time), ..Difference::new("/w/a", State::Unknown, create_file("2")) };
    let touched = Difference::new("/w/a", create_file("1"), create_file("1"));
    assert_eq!(get_uncertainties(&create_interval(""), vec![reveal_at(100.0), touched]), []);
    assert_eq!(get_uncertainties(&create_interval(""), vec![reveal_at(2500.0)]), [None]);
}

#[test]
fn a_change_has_the_step_of_the_latest_call_that_had_begun() {
    let mut interval = create_interval("");
    interval.calls.push(RunningCall { step: Some(3), summary: String::new(), began: 2600.0, ended: None });
    let steps: Vec<_> = attribute_changes(&interval, [2500.0, 2700.0].map(create_edit_at).into())
        .iter()
        .map(|(step, _)| *step)
        .collect();
    assert_eq!(steps, [Some(1), Some(3)]);
}

#[test]
fn what_a_build_wrote_is_an_output_unless_it_may_be_a_source() {
    let cases = [
        ("make", "report.txt", true),
        ("make report.txt", "report.txt", true),
        ("cc -o main main.c", "main", true),
        ("./run", "main.o", true),
        ("sed -i s/a/b/ *.c && make", "main.c", false),
        ("echo 1 > input.txt && make", "input.txt", false),
        ("python fix.py", "report.txt", false),
    ];
    for (command, name, expected) in cases {
        let differences = vec![Difference::new(&format!("/w/{name}"), create_file("1"), create_file("2"))];
        assert_eq!(
            attribute_changes(&create_interval(command), differences)[0].1.is_build_output,
            expected,
            "{command}"
        );
    }
}
