//! The in-memory tree of a workspace at the latest scan.

use std::rc::Rc;

use crate::file_system::Stat;
use crate::hex;
use crate::ignore::Patterns;
use crate::record::State;
use crate::unscanned::DeepListing;

#[derive(Debug, Default, PartialEq)]
pub enum Content {
    #[default]
    Unknown,
    Hash([u8; 32]),
    Link(Box<str>),
    /// Over the size limit.
    Oversized,
}

/// A file or a link.
#[derive(Debug, Default)]
pub struct FileEntry {
    pub name: Box<str>,
    pub stat: Stat,
    pub content: Content,
    /// Whether an unchanged signature proves that the content is unchanged.
    pub is_clean: bool,
    pub is_ignored: bool,
}

impl FileEntry {
    pub fn get_state(&self) -> State {
        match &self.content {
            Content::Unknown => State::Unknown,
            Content::Hash(hash) => State::File { hash: hex::encode(hash), mode: self.stat.get_permissions() },
            Content::Link(target) => State::Link { target: target.to_string() },
            Content::Oversized => get_opaque_state(&self.stat),
        }
    }
}

pub fn get_opaque_state(stat: &Stat) -> State {
    State::Opaque { id: stat.get_identity(), directory: stat.is_directory() }
}

/// A file or directory whose contents are not scanned.
#[derive(Debug, Default)]
pub struct OpaqueEntry {
    pub name: Box<str>,
    pub stat: Stat,
    /// For an ignored directory, the hashes of its entries' names, while its `stat` is as above.
    pub entry_hashes: Option<Vec<u64>>,
    /// False until `entry_hashes` has been filled.
    pub is_listed: bool,
    pub is_clean: bool,
    pub is_generated: bool,
    /// Whether it has too many entries for a scan to walk.
    pub is_large: bool,
    /// Its entries at all depths, if the latest scan walked it.
    pub(crate) listing: Option<Rc<DeepListing>>,
}

/// The ignore rules that a directory adds.
#[derive(Debug, Default)]
pub struct OwnRules {
    pub has_gitignore: bool,
    /// The `stat` of `.gitignore`, or None if that was racy.
    pub gitignore_stat: Option<Stat>,
    pub gitignore: String,
    /// At the root of a repository: its excludes, which have the lower precedence.
    pub excludes: String,
    pub patterns: Patterns,
}

/// Each list is sorted by name.
#[derive(Debug, Default)]
pub struct Directory {
    pub name: Box<str>,
    pub stat: Stat,
    /// Whether an unchanged signature proves that the listing is unchanged.
    pub is_clean: bool,
    /// False until the directory's entries are known.
    pub is_listed: bool,
    pub files: Vec<FileEntry>,
    pub directories: Vec<Directory>,
    pub opaque_entries: Vec<OpaqueEntry>,
    /// The names that exist but are not recorded.
    pub excluded_names: Vec<Box<str>>,
    /// It is ignored, and is entered only for the files that git tracks.
    pub is_tracked_only: bool,
    /// The directory has become ignored. The current scan compares it, and then converts it to an opaque entry.
    pub is_expiring: bool,
    pub has_git_entry: bool,
    pub rules: OwnRules,
    /// Whether the store's copy of `files` is out of date.
    pub is_dirty: bool,
}

impl Directory {
    pub fn get_state(&self) -> State {
        State::Directory { mode: self.stat.get_permissions() }
    }

    pub fn find_file_index(&self, name: &str) -> Option<usize> {
        self.files.binary_search_by(|file| (*file.name).cmp(name)).ok()
    }

    fn find_directory_index(&self, name: &str) -> Option<usize> {
        self.directories.binary_search_by(|directory| (*directory.name).cmp(name)).ok()
    }

    pub fn find_directory_mut(&mut self, relative_path: &str) -> Option<&mut Self> {
        relative_path.split('/').filter(|name| !name.is_empty()).try_fold(self, |directory, name| {
            let index = directory.find_directory_index(name)?;
            Some(&mut directory.directories[index])
        })
    }

    /// None if scans do not record the path's content.
    pub fn find_state(&self, relative_path: &str) -> Option<State> {
        if relative_path.is_empty() {
            return Some(self.get_state());
        }
        let (name, rest) = relative_path.split_once('/').unwrap_or((relative_path, ""));
        if let Some(index) = self.find_directory_index(name) {
            return self.directories[index].find_state(rest);
        }
        if let Some(index) = self.find_file_index(name) {
            return Some(self.files[index].get_state()).filter(|state| rest.is_empty() && !state.is_opaque());
        }
        let exists = self
            .opaque_entries
            .iter()
            .map(|entry| &entry.name)
            .chain(&self.excluded_names)
            .any(|other| **other == *name);
        (self.is_listed && !exists).then_some(State::Absent)
    }

    /// Calls `visit` with this directory and each below it, and its path relative to the workspace.
    pub fn for_each_mut(&mut self, relative_path: &str, visit: &mut dyn FnMut(&str, &mut Self)) {
        visit(relative_path, self);
        for directory in &mut self.directories {
            let separator = if relative_path.is_empty() { "" } else { "/" };
            directory.for_each_mut(&[relative_path, separator, &directory.name].concat(), visit);
        }
    }
}
