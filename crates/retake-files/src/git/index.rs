//! Git's index, in versions 2 to 4 of its format.

use crate::path::join_path;
use crate::record::IndexChange;

/// The suffix of an entry made by `git add --intent-to-add`, which has no content.
const INTENT_TO_ADD: &str = " intent-to-add";

#[derive(Debug, PartialEq, Eq)]
struct IndexEntry {
    path: Box<str>,
    mode: u32,
    object_id: [u8; 32],
    stage: u8,
    is_intent_to_add: bool,
}

#[derive(Debug, Default)]
pub struct Index {
    /// Sorted by path, then stage.
    entries: Vec<IndexEntry>,
    id_length: usize,
}

struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn read_bytes(&mut self, length: usize) -> Option<&'a [u8]> {
        self.0.split_off(..length)
    }

    fn read_integer(&mut self, length: usize) -> Option<u32> {
        Some(self.read_bytes(length)?.iter().fold(0, |value, &byte| (value << 8) | u32::from(byte)))
    }

    fn read_varint(&mut self) -> Option<usize> {
        let mut value = 0usize;
        loop {
            let byte = self.read_bytes(1)?[0];
            value = value.checked_mul(128)? | usize::from(byte & 0x7f);
            if byte & 0x80 == 0 {
                return Some(value);
            }
            value = value.checked_add(1)?;
        }
    }
}

impl Index {
    /// None for a damaged or split index. `id_length` is the length of an object id, in bytes.
    pub fn parse(bytes: &[u8], id_length: usize) -> Option<Self> {
        let mut reader = Reader(bytes.strip_prefix(b"DIRC")?);
        let version = reader.read_integer(4).filter(|version| (2..=4).contains(version))?;
        let mut entries = Vec::new();
        let mut path = Vec::new();
        for _ in 0..reader.read_integer(4)? {
            let remaining_length = reader.0.len();
            reader.read_bytes(24)?;
            let mode = reader.read_integer(4)?;
            reader.read_bytes(12)?;
            let mut object_id = [0; 32];
            object_id[..id_length].copy_from_slice(reader.read_bytes(id_length)?);
            let flags = reader.read_integer(2)?;
            let extended_flags = if flags & 0x4000 == 0 { 0 } else { reader.read_integer(2)? };
            let shared_length = if version == 4 { path.len().checked_sub(reader.read_varint()?)? } else { 0 };
            path.truncate(shared_length);
            path.extend(reader.read_bytes(reader.0.iter().position(|&byte| byte == 0)?)?);
            reader.read_bytes(if version == 4 { 1 } else { 8 - (remaining_length - reader.0.len()) % 8 })?;
            // A path that is not UTF-8 cannot be restored, and neither can a directory of a sparse index.
            if let Some(path) = str::from_utf8(&path).ok().filter(|path| !path.ends_with('/')) {
                let (stage, is_intent_to_add) = (((flags >> 12) & 3) as u8, extended_flags & 0x2000 != 0);
                entries.push(IndexEntry { path: path.into(), mode, object_id, stage, is_intent_to_add });
            }
        }
        while reader.0.len() > id_length {
            if reader.read_bytes(4)? == b"link" {
                return None;
            }
            let length = reader.read_integer(4)?;
            reader.read_bytes(length as usize)?;
        }
        entries.shrink_to_fit();
        Some(Self { entries, id_length })
    }

    fn get_entries_from(&self, relative_path: &str) -> &[IndexEntry] {
        &self.entries[self.entries.partition_point(|entry| &*entry.path < relative_path)..]
    }

    /// Whether the index has the file, or any file inside the directory.
    pub fn is_tracked(&self, relative_path: &str, is_directory: bool) -> bool {
        let has_match = |prefix: &str, is_exact: bool| {
            let first = self.get_entries_from(prefix).first();
            first.is_some_and(|entry| if is_exact { &*entry.path == prefix } else { entry.path.starts_with(prefix) })
        };
        has_match(relative_path, true) || (is_directory && has_match(&join_path(relative_path, ""), false))
    }

    /// The entries of one path, as [`IndexChange`] has them.
    pub fn get_entries(&self, relative_path: &str) -> Vec<String> {
        let entries = self.get_entries_from(relative_path).iter().take_while(|entry| &*entry.path == relative_path);
        let format_entry = |entry: &IndexEntry| {
            let suffix = if entry.is_intent_to_add { INTENT_TO_ADD } else { "" };
            format!(
                "{:o} {} {}{suffix}",
                entry.mode,
                crate::hex::encode(&entry.object_id[..self.id_length]),
                entry.stage
            )
        };
        entries.map(format_entry).collect()
    }

    /// `entries` without those that `git update-index` cannot write.
    pub fn get_writable_entries(entries: &[String]) -> Vec<String> {
        entries.iter().filter(|entry| !entry.ends_with(INTENT_TO_ADD)).cloned().collect()
    }

    pub fn diff_entries(&self, after: &Self, repository: &str) -> Vec<IndexChange> {
        let mut changes: Vec<IndexChange> = Vec::new();
        let (mut old, mut new) = (self.entries.iter().peekable(), after.entries.iter().peekable());
        loop {
            let entry = match (old.peek(), new.peek()) {
                (Some(one), Some(other)) if one == other => {
                    old.next();
                    new.next();
                    continue;
                }
                (Some(one), Some(other)) if one.path > other.path => new.next(),
                (Some(_), _) => old.next(),
                (None, _) => new.next(),
            };
            let Some(entry) = entry else { return changes };
            let path = join_path(repository, &entry.path);
            if changes.last().is_none_or(|last| last.path != path) {
                let (before, after) = (self.get_entries(&entry.path), after.get_entries(&entry.path));
                changes.push(IndexChange { repository: repository.to_owned(), path, before, after });
            }
        }
    }
}
