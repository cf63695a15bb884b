//! The stored versions of one file.

use serde::{Deserialize, Serialize};

use crate::record::{Author, Entry, State, StoredEntry};

/// A change of the file, from any record of the conversation.
#[derive(Debug, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(optional_fields))]
pub struct HistoryEntry {
    /// None in an action's record.
    pub turn: Option<u32>,
    pub stored: StoredEntry,
}

#[derive(Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct FileVersion {
    /// What `file-content` takes: the SHA-256 of the bytes, or `link:` and a link's target.
    pub version: String,
    /// None if no recorded call wrote it: it is the user's, or another program's.
    pub by: Option<Author>,
    pub turn: Option<u32>,
    /// None unless `turn` is set, and in a record that was made before steps were recorded.
    pub step: Option<u32>,
    /// In milliseconds since 1970.
    pub time: Option<f64>,
    /// Who overwrote or deleted it, if that was recorded.
    pub replaced_by: Option<Author>,
}

/// Lists the versions oldest first, in the order of `entries`. Content that recurs is listed at each occurrence.
pub fn list_versions(entries: &[HistoryEntry]) -> Vec<FileVersion> {
    let get_version = |state: &State| match state {
        State::Link { target } => Some(format!("link:{target}")),
        _ => state.get_hash().map(str::to_owned),
    };
    let mut versions: Vec<FileVersion> = Vec::new();
    for HistoryEntry { turn, stored } in entries {
        let Entry::Change(change) = &stored.entry else { continue };
        let (before, after) = (get_version(&change.before), get_version(&change.after));
        if let Some(version) = &before {
            if versions.last().is_none_or(|last| last.version != *version || last.replaced_by.is_some()) {
                let time = change.before_metadata.map(|metadata| metadata.modified_at);
                versions.push(FileVersion {
                    version: version.clone(),
                    by: None,
                    turn: None,
                    step: None,
                    time,
                    replaced_by: None,
                });
            }
            if let Some(last) = versions.last_mut().filter(|_| before != after) {
                last.replaced_by = Some(change.by);
            }
        }
        if let Some(version) = after.filter(|after| Some(after) != before.as_ref()) {
            let (by, turn, step, time) = (Some(change.by), *turn, stored.step, stored.time);
            versions.push(FileVersion { version, by, turn, step, time, replaced_by: None });
        }
    }
    versions
}
