//! The first phase of a scan. It updates the tree with `lstat` and listings alone, so that a workspace over a limit
//! costs no reading and no disk space.

use std::collections::{BTreeMap, BTreeSet};
use std::mem::take;

use super::differences::{Differences, Removal};
use super::tree::{Content, Directory, FileEntry, get_opaque_state};
use super::{ScanError, ScanOptions, SnapshotCache};
use crate::file_system::{EntryName, FileSystem, ReadError, Stat};
use crate::git::{Repository, RepositoryDifference, RepositorySnapshot};
use crate::hex;
use crate::ignore::{IgnoreRules, Patterns};
use crate::path::{get_ancestors, join_path, strip_directory};
use crate::record::State;
use crate::unscanned::hash_text;

/// An ignored directory with more entries is treated as generated.
const MAX_IGNORED_DIRECTORY_ENTRIES: usize = 10_000;

/// What a directory inherits from its ancestors.
#[derive(Clone)]
pub struct IgnoreScope {
    pub rules: IgnoreRules,
    pub have_rules_changed: bool,
    /// The root of the innermost repository.
    pub repository: Option<String>,
}

/// The files of one directory whose bytes must be read, with their sizes.
pub struct UnreadFiles {
    pub directory: String,
    pub names: Vec<Box<str>>,
    pub sizes: Vec<f64>,
}

pub struct TreeWalker<'a> {
    pub file_system: &'a dyn FileSystem,
    pub cache: &'a dyn SnapshotCache,
    pub options: &'a ScanOptions,
    pub started_at: f64,
    pub deadline: f64,
    pub repositories: &'a mut BTreeMap<String, RepositorySnapshot>,
    pub repository_differences: Vec<RepositoryDifference>,
    pub differences: Differences,
    pub unread: Vec<UnreadFiles>,
    /// Directories in which git has started or stopped tracking something.
    pub retracked_directories: BTreeSet<String>,
    pub path_count: usize,
    pub byte_count: f64,
}

impl TreeWalker<'_> {
    /// The rules of the repository above the workspace. `previous_text` is what they were at the previous scan.
    pub fn get_root_scope(&mut self, previous_text: &mut String) -> IgnoreScope {
        let (file_system, root) = (self.file_system, self.options.root.as_str());
        let mut scope = IgnoreScope {
            rules: IgnoreRules::new(self.options.fold_case),
            have_rules_changed: false,
            repository: None,
        };
        let mut all_text = String::new();
        let has_own_repository = Repository::open(file_system, root).is_some();
        if let Some(repository) = Repository::find_enclosing(file_system, root).filter(|_| !has_own_repository) {
            let excludes = self.refresh_repository(&repository);
            let mut directories: Vec<&str> =
                get_ancestors(root).filter(|path| path.len() >= repository.root.len()).collect();
            directories.reverse();
            let mut rules = scope.rules.clone();
            rules.push_patterns(&repository.root, &Patterns::parse(&excludes));
            all_text = excludes;
            let mut is_root_ignored = false;
            for (index, directory) in directories.iter().enumerate() {
                let text = file_system.read_text(&join_path(directory, ".gitignore")).unwrap_or_default();
                rules.push_patterns(directory, &Patterns::parse(&text));
                all_text.extend(["\0", &text]);
                is_root_ignored |= rules.is_ignored(directories.get(index + 1).unwrap_or(&root), true) == Some(true);
            }
            // If the repository ignores the workspace root, its rules do not apply inside the workspace.
            if !is_root_ignored {
                scope.rules = rules;
            }
            scope.repository = Some(repository.root);
        }
        scope.have_rules_changed = *previous_text != all_text;
        *previous_text = all_text;
        scope
    }

    /// Returns the repository's excludes.
    fn refresh_repository(&mut self, repository: &Repository) -> String {
        let snapshot = self.repositories.entry(repository.root.clone()).or_default();
        let difference = snapshot.refresh_state(self.file_system, repository);
        let retracked =
            difference.index_changes.iter().filter(|change| change.before.is_empty() || change.after.is_empty());
        self.retracked_directories.extend(retracked.flat_map(|change| get_ancestors(&change.path).map(str::to_owned)));
        self.repository_differences.push(difference);
        self.options.user.read_excludes(self.file_system, repository)
    }

    pub fn visit_directory(
        &mut self,
        directory: &mut Directory,
        path: &str,
        stat: Stat,
        parent: &IgnoreScope,
    ) -> Result<(), ScanError> {
        let was_listed = directory.is_listed;
        let previous = std::mem::replace(&mut directory.stat, stat);
        if previous.mode != stat.mode && path != self.options.root {
            let before = State::Directory { mode: previous.get_permissions() };
            if let Some(difference) = self.differences.add_difference(path, before, Some(&previous)) {
                difference.set_after(directory.get_state(), &stat);
                difference.changed_at = difference.changed_at.filter(|_| previous.mode != 0);
            }
        }

        let is_unchanged = directory.is_clean && previous.has_same_signature(&stat);
        let mut listing = (!is_unchanged).then(|| self.file_system.list(path));
        if let Some(Ok(names)) = &listing {
            directory.has_git_entry = names.iter().any(|name| name.text == ".git");
            directory.rules.has_gitignore = names.iter().any(|name| name.text == ".gitignore");
        }
        let own_scope = self.enter_scope(directory, path, parent);
        let scope = own_scope.as_ref().unwrap_or(parent);
        if listing.is_none() && (scope.have_rules_changed || self.retracked_directories.contains(path)) {
            listing = Some(self.file_system.list(path));
        }
        match listing {
            Some(Ok(names)) => self.apply_listing(directory, path, names, scope),
            Some(Err(error)) => {
                self.differences.remove_entries(path, directory, &get_removal(error, stat.changed_at));
                if !was_listed && previous.modified_at != stat.modified_at {
                    self.differences.add_difference(path, State::Unknown, None);
                }
                *directory =
                    Directory { name: take(&mut directory.name), stat, is_dirty: true, ..Directory::default() };
            }
            None => {}
        }

        self.path_count += directory.files.len() + directory.directories.len();
        if self.path_count > self.options.max_paths {
            return Err(ScanError::TooLarge);
        }
        if self.file_system.get_time() > self.deadline {
            return Err(ScanError::TooSlow);
        }
        self.visit_files(directory, path, was_listed)?;
        self.visit_ignored_directories(directory, path);
        self.visit_subdirectories(directory, path, scope)
    }

    /// None if the directory adds nothing to `parent`.
    fn enter_scope(&mut self, directory: &mut Directory, path: &str, parent: &IgnoreScope) -> Option<IgnoreScope> {
        let rules = &mut directory.rules;
        if !directory.has_git_entry && !rules.has_gitignore && rules.gitignore.is_empty() && rules.excludes.is_empty() {
            return None;
        }
        let mut scope = parent.clone();
        let mut excludes = String::new();
        if let Some(repository) = directory.has_git_entry.then(|| Repository::open(self.file_system, path)).flatten() {
            excludes = self.refresh_repository(&repository);
            scope.rules = IgnoreRules::new(self.options.fold_case);
            scope.repository = Some(repository.root);
        }
        let gitignore_path = join_path(path, ".gitignore");
        let stat = self.file_system.stat(&gitignore_path).ok();
        let is_unchanged =
            stat.zip(rules.gitignore_stat).is_some_and(|(stat, previous)| stat.has_same_signature(&previous));
        let gitignore = (!is_unchanged).then(|| self.file_system.read_text(&gitignore_path).unwrap_or_default());
        rules.gitignore_stat = stat.filter(|stat| !stat.is_racy(self.started_at));
        if excludes != rules.excludes || gitignore.as_ref().is_some_and(|text| *text != rules.gitignore) {
            rules.excludes = excludes;
            rules.gitignore = gitignore.unwrap_or_else(|| take(&mut rules.gitignore));
            rules.patterns = Patterns::parse(&[&rules.excludes, "\n", &rules.gitignore].concat());
            scope.have_rules_changed = true;
        }
        scope.rules.push_patterns(path, &rules.patterns);
        Some(scope)
    }

    fn visit_subdirectories(
        &mut self,
        directory: &mut Directory,
        path: &str,
        scope: &IgnoreScope,
    ) -> Result<(), ScanError> {
        let mut index = 0;
        while let Some(inner) = directory.directories.get_mut(index) {
            let inner_path = join_path(path, &inner.name);
            match self.file_system.stat(&inner_path) {
                Ok(stat) if stat.is_directory() => {
                    self.visit_directory(inner, &inner_path, stat, scope)?;
                    index += 1;
                }
                result => {
                    let inner = directory.directories.remove(index);
                    let removal = self.handle_missing_entry(directory, &inner.name, result);
                    self.differences.remove_directory(path, &inner, &removal);
                }
            }
        }
        Ok(())
    }

    /// For an entry that was listed, but for which `stat` gave an error or another type.
    fn handle_missing_entry(&self, directory: &mut Directory, name: &str, stat: Result<Stat, ReadError>) -> Removal {
        (directory.is_clean, directory.is_dirty) = (false, true);
        if stat.is_err_and(|error| error == ReadError::Absent) {
            return get_removal(ReadError::Absent, self.file_system.get_time());
        }
        directory.excluded_names.push(name.into());
        get_removal(ReadError::Unreadable, directory.stat.changed_at)
    }

    fn visit_files(&mut self, directory: &mut Directory, path: &str, was_listed: bool) -> Result<(), ScanError> {
        if directory.files.is_empty() {
            return Ok(());
        }
        let relative_path = strip_directory(path, &self.options.root).unwrap_or("");
        let cached = if was_listed { Vec::new() } else { self.cache.load_directory(relative_path) };
        let names: Vec<&str> = directory.files.iter().map(|file| &*file.name).collect();
        let mut stats = self.file_system.stat_all(path, &names).into_iter();
        let mut unread = UnreadFiles { directory: path.to_owned(), names: Vec::new(), sizes: Vec::new() };
        let mut files = take(&mut directory.files);
        files.retain_mut(|file| {
            let stat = match stats.next().unwrap_or(Err(ReadError::Unreadable)) {
                Ok(stat) if !stat.is_directory() => stat,
                result => {
                    let removal = self.handle_missing_entry(directory, &file.name, result);
                    self.differences.remove_file(path, file, &removal);
                    return false;
                }
            };
            if !file.is_clean || !file.stat.has_same_signature(&stat) {
                let file_path = join_path(path, &file.name);
                if self.update_file(file, &file_path, stat) {
                    let hash = super::cache::find_hash(&cached, file).filter(|hash| self.cache.has_content(hash));
                    match hash.and_then(hex::decode_sha256) {
                        Some(hash) => file.content = Content::Hash(hash),
                        None => {
                            unread.names.push(file.name.clone());
                            unread.sizes.push(stat.size);
                        }
                    }
                }
                self.differences.update_file(&file_path, file);
            }
            if file.content != Content::Oversized {
                self.byte_count += stat.size;
            }
            true
        });
        directory.files = files;
        self.unread.extend((!unread.names.is_empty()).then_some(unread));
        if self.byte_count > self.options.max_workspace_bytes { Err(ScanError::TooLarge) } else { Ok(()) }
    }

    /// Returns whether the file's bytes are needed.
    fn update_file(&mut self, file: &mut FileEntry, path: &str, stat: Stat) -> bool {
        let was_stored = matches!(file.content, Content::Hash(_) | Content::Link(_));
        // A racy file is read again, but counts as changed only if its hash differs.
        if was_stored || !file.stat.has_same_signature(&stat) {
            self.differences.add_modified_file(path, file, &stat, self.options.is_windows);
        }
        // Store the first version of an ignored file that exceeds its limit, so that the change can be undone.
        let is_exempt = was_stored
            && (file.stat.size <= self.options.max_ignored_file_bytes || file.stat.has_same_signature(&stat));
        let limit = if file.is_ignored && !is_exempt {
            self.options.max_ignored_file_bytes
        } else {
            self.options.max_file_bytes
        };
        (file.stat, file.is_clean) = (stat, !stat.is_racy(self.started_at));
        file.content = if stat.is_link() && stat.is_readable {
            self.file_system.read_link(path).map_or(Content::Unknown, |target| Content::Link(target.into()))
        } else if stat.size > limit {
            Content::Oversized
        } else {
            Content::Unknown
        };
        file.content == Content::Unknown && stat.is_file() && stat.is_readable
    }

    /// Records the new entries of each ignored directory, and the directory itself if it has lost one.
    fn visit_ignored_directories(&mut self, directory: &mut Directory, path: &str) {
        for entry in &mut directory.opaque_entries {
            let Some(previous_hashes) = &entry.entry_hashes else { continue };
            let entry_path = join_path(path, &entry.name);
            let Ok(stat) = self.file_system.stat(&entry_path) else { continue };
            if entry.is_clean && entry.stat.has_same_signature(&stat) {
                continue;
            }
            let Ok(names) = self.file_system.list(&entry_path) else { continue };
            let hashes: BTreeSet<u64> = names.iter().map(|name| hash_text(&name.text)).collect();
            if previous_hashes.iter().any(|hash| !hashes.contains(hash))
                && let Some(difference) = self.differences.add_difference(&entry_path, State::Unknown, None)
            {
                difference.set_after(get_opaque_state(&stat), &stat);
            }
            let is_new =
                |name: &&EntryName| entry.is_listed && previous_hashes.binary_search(&hash_text(&name.text)).is_err();
            for new_path in names.iter().filter(is_new).map(|name| join_path(&entry_path, &name.text)) {
                if let Ok(stat) = self.file_system.stat(&new_path) {
                    self.differences.add_opaque_entry(&new_path, &stat);
                }
            }
            entry.is_listed = true;
            entry.entry_hashes = (hashes.len() <= MAX_IGNORED_DIRECTORY_ENTRIES).then(|| hashes.into_iter().collect());
            (entry.stat, entry.is_clean) = (stat, !stat.is_racy(self.started_at));
        }
    }
}

pub fn get_removal(error: ReadError, time: f64) -> Removal {
    Removal { state: if error == ReadError::Absent { State::Absent } else { State::Unknown }, time }
}
