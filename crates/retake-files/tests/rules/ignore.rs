use retake_files::file_system::EntryName;
use retake_files::ignore::{IgnoreRules, Patterns, ScanPolicy};

fn create_rules(fold_case: bool, layers: &[(&str, &str)]) -> IgnoreRules {
    let mut rules = IgnoreRules::new(fold_case);
    layers.iter().for_each(|(directory, text)| rules.push_patterns(directory, &Patterns::parse(text)));
    rules
}

/// The scanned names of a listing, in which a directory ends with `/`.
fn list_scanned(rules: &IgnoreRules, directory: &str, listing: &str) -> String {
    let names: Vec<EntryName> = listing.split(' ').map(EntryName::parse).collect();
    let is_scanned = |word: &&str| {
        rules.classify_entry(directory, &EntryName::parse(word), &names, directory == "/home") == ScanPolicy::Scanned
    };
    listing.split(' ').filter(is_scanned).collect::<Vec<_>>().join(" ")
}

#[test]
fn the_nearest_gitignore_and_its_last_pattern_take_precedence() {
    let root = ("/w", "*.log\r\n!keep.log\r\n/top\r\nout/\r\ndocs/**/草稿*\r\n");
    let (outer, inner) = (create_rules(false, &[root]), create_rules(false, &[root, ("/w/app", "!debug.log\n/local")]));
    assert_eq!(list_scanned(&outer, "/w", "a.log keep.log top out/ local"), "keep.log local");
    assert_eq!(list_scanned(&inner, "/w/app", "a.log debug.log top out local"), "debug.log top out");
    assert_eq!(list_scanned(&inner, "/w/app/inner", "debug.log local"), "debug.log local");
    assert_eq!(list_scanned(&outer, "/w/docs/a", "草稿1 定稿"), "定稿");
}

#[test]
fn generated_directories_need_no_gitignore() {
    let rules = IgnoreRules::default();
    assert_eq!(list_scanned(&rules, "/w", "node_modules/ .venv/ __pycache__/ src/ target/ bin/"), "src/ target/ bin/");
    assert_eq!(list_scanned(&rules, "/w", "Cargo.toml target/ App.csproj obj/"), "Cargo.toml App.csproj");
}

#[test]
fn a_negated_pattern_includes_anything_except_version_control() {
    assert_eq!(
        list_scanned(&create_rules(false, &[("/w", "!*")]), "/w", "node_modules/ .git/ .GIT .hg/"),
        "node_modules/"
    );
}

#[test]
fn case_folds_where_git_folds_it() {
    for (fold_case, expected) in [(true, ""), (false, "A.LOG")] {
        assert_eq!(list_scanned(&create_rules(fold_case, &[("/w", "*.log")]), "/w", "A.LOG"), expected);
    }
}

#[test]
fn application_state_in_the_home_directory_is_excluded() {
    let rules = IgnoreRules::default();
    assert_eq!(list_scanned(&rules, "/home", ".ssh/ .bash_history AppData/ Library/ notes.txt"), "notes.txt");
    assert_eq!(list_scanned(&rules, "/home/app", ".github/ Library/"), ".github/ Library/");
}
