//! The store's cached copy of a tree. With it, a new host skips reading unchanged files, and the contents stay
//! referenced.

use super::tree::{Content, FileEntry};
use crate::file_system::Stat;
use crate::hex;

/// A file's name, hash and signature. A racy file has an empty signature, and so is read again.
pub type CachedFile = (String, String, String);

pub trait SnapshotCache {
    /// What was saved for a directory, which is relative to the workspace.
    fn load_directory(&self, directory: &str) -> Vec<CachedFile>;
    fn has_content(&self, hash: &str) -> bool;
}

fn format_signature(stat: &Stat) -> String {
    format!("{} {} {} {} {}", stat.changed_at, stat.modified_at, stat.size, stat.inode, stat.mode)
}

/// The hash of `file`, if it is in `cached` with its current signature.
pub fn find_hash<'a>(cached: &'a [CachedFile], file: &FileEntry) -> Option<&'a str> {
    let (_, hash, signature) = &cached[cached.binary_search_by(|(name, ..)| name.as_str().cmp(&file.name)).ok()?];
    (*signature == format_signature(&file.stat)).then_some(hash)
}

pub fn to_cached_file(file: &FileEntry) -> Option<CachedFile> {
    let Content::Hash(hash) = &file.content else { return None };
    let signature = if file.is_clean { format_signature(&file.stat) } else { String::new() };
    Some((file.name.to_string(), hex::encode(hash), signature))
}
