//! How a scan treats each name in a directory.

use std::rc::Rc;

use gix_ignore::glob::pattern::Case;
use gix_ignore::glob::{Pattern, wildmatch};

use crate::file_system::EntryName;
use crate::path::join_path;

/// Never traversed, regardless of the ignore rules.
const VERSION_CONTROL: &[&str] = &[".git", ".hg", ".jj", ".svn"];

/// Metadata files that the system's file manager creates.
const GENERATED_FILES: &[&str] = &[".DS_Store", "Thumbs.db"];

/// Directories that are generated wherever they are.
const GENERATED_DIRECTORIES: &[&str] = &[
    ".angular",
    ".dart_tool",
    ".gradle",
    ".mypy_cache",
    ".next",
    ".nox",
    ".nuxt",
    ".parcel-cache",
    ".pnpm-store",
    ".pytest_cache",
    ".ruff_cache",
    ".stack-work",
    ".svelte-kit",
    ".terraform",
    ".tox",
    ".turbo",
    ".venv",
    ".vs",
    ".zig-cache",
    "DerivedData",
    "__pycache__",
    "bower_components",
    "dist-newstyle",
    "node_modules",
];

/// Directories with common names, each with the suffixes of the files beside which it is generated.
const GENERATED_BESIDE: &[(&str, &[&str])] = &[
    (".build", &["Package.swift"]),
    ("Pods", &["Podfile"]),
    ("_build", &["mix.exs", "dune-project"]),
    ("bin", &[".csproj", ".fsproj"]),
    ("build", &["build.gradle", "build.gradle.kts", "pubspec.yaml"]),
    ("deps", &["mix.exs"]),
    ("obj", &[".csproj", ".fsproj"]),
    ("target", &["Cargo.toml", "pom.xml", "build.sbt"]),
    ("vendor", &["composer.json"]),
];

/// Names of files that mark their parent directory as generated.
const MARKERS: &[&str] = &["CACHEDIR.TAG", "CMakeCache.txt", "pyvenv.cfg"];

/// Application state directories in the user's home directory, in addition to every name that starts with a dot.
const PROGRAM_STATE: &[&str] = &["AppData", "Library", "snap"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScanPolicy {
    /// A file is stored, and a directory is entered.
    Scanned,
    /// A small file is stored. A directory is not entered, but the removal of any of its entries is recorded.
    Ignored,
    /// An untracked entry of an ignored directory that has tracked files. It is recorded like `Generated`.
    Untracked,
    /// It is neither stored nor entered. Its creation, renaming and removal are recorded.
    Generated,
    /// Not recorded at all.
    Excluded,
}

/// The patterns of one ignore file.
#[derive(Clone, Debug, Default)]
pub struct Patterns(Rc<Vec<Pattern>>);

impl Patterns {
    pub fn parse(text: &str) -> Self {
        Self(Rc::new(gix_ignore::parse(text.as_bytes(), false).map(|(pattern, ..)| pattern).collect()))
    }
}

/// The ignore rules in force in one directory.
#[derive(Clone, Debug, Default)]
pub struct IgnoreRules {
    /// Whether patterns match in either case, as git's do on Windows and macOS.
    fold_case: bool,
    /// Outermost first, each with the length of its directory's path, trailing `/` included.
    layers: Vec<(usize, Patterns)>,
}

impl IgnoreRules {
    pub fn new(fold_case: bool) -> Self {
        Self { fold_case, layers: Vec::new() }
    }

    /// Adds patterns that are relative to `directory`, and take precedence over the earlier ones.
    pub fn push_patterns(&mut self, directory: &str, patterns: &Patterns) {
        if !patterns.0.is_empty() {
            self.layers.push((directory.trim_end_matches('/').len() + 1, patterns.clone()));
        }
    }

    /// None if no pattern matches `path`, which must be inside every layer's directory.
    pub fn is_ignored(&self, path: &str, is_directory: bool) -> Option<bool> {
        let case = if self.fold_case { Case::Fold } else { Case::Sensitive };
        self.layers.iter().rev().find_map(|(start, patterns)| {
            let relative = &path[*start..];
            let name_start = relative.rfind('/').map(|index| index + 1);
            let mode = wildmatch::Mode::NO_MATCH_SLASH_LITERAL;
            let matching = patterns.0.iter().rev().find(|pattern| {
                pattern.matches_repo_relative_path(relative.into(), name_start, Some(is_directory), case, mode)
            });
            matching.map(|pattern| !pattern.is_negative())
        })
    }

    /// The policy for the untracked entry `name`. `names` is the full listing of `directory`.
    pub fn classify_entry(&self, directory: &str, name: &EntryName, names: &[EntryName], is_home: bool) -> ScanPolicy {
        let text = name.text.as_str();
        if is_version_control(text) {
            return ScanPolicy::Generated;
        }
        let is_ignored =
            if self.layers.is_empty() { None } else { self.is_ignored(&join_path(directory, text), name.is_directory) };
        let has_sibling = |suffix: &&str| names.iter().any(|sibling| sibling.text.ends_with(suffix));
        let is_generated_directory = || {
            GENERATED_DIRECTORIES.contains(&text)
                || GENERATED_BESIDE.iter().any(|(name, suffixes)| *name == text && suffixes.iter().any(has_sibling))
        };
        let is_program_state = is_home && (text.starts_with('.') || PROGRAM_STATE.contains(&text));
        match is_ignored {
            Some(false) => ScanPolicy::Scanned,
            _ if is_program_state || GENERATED_FILES.contains(&text) => ScanPolicy::Excluded,
            _ if name.is_directory && is_generated_directory() => ScanPolicy::Generated,
            Some(true) => ScanPolicy::Ignored,
            None => ScanPolicy::Scanned,
        }
    }
}

pub fn is_version_control(name: &str) -> bool {
    VERSION_CONTROL.iter().any(|directory| directory.eq_ignore_ascii_case(name))
}

/// Whether a directory with these entries is generated as a whole.
pub fn has_generated_marker(names: &[EntryName]) -> bool {
    names.iter().any(|name| MARKERS.contains(&name.text.as_str()))
}
