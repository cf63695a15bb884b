//! Text about files that goes into the session log: the note to the model, and a slash command's reply.
//!
//! The host uploads the log, so this text adds no name to it. A file is called by its path, or else by its name, if a
//! tool call or result already has that. The other files are counted.

use serde::{Deserialize, Serialize};

use crate::path::get_file_name;

const MAX_NAMES: usize = 20;
const MAX_SEARCHED_PATHS: usize = 200;

#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct ReportRequest {
    pub restored: Vec<String>,
    /// The paths that do not match the conversation.
    pub unrestored: Vec<String>,
    pub has_unrecorded_changes: bool,
    /// Whether commits or another change of git's state do not match the conversation.
    pub has_unrestored_git_state: bool,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Report {
    pub note: Option<String>,
    pub summary: Option<String>,
}

impl ReportRequest {
    /// `logged` is the tool calls and results, as JSON with each run of backslashes replaced by one `/`.
    pub fn write_report(&self, logged: &str) -> Report {
        let mut note = Vec::new();
        let mut summary = Vec::new();
        if !self.restored.is_empty() {
            summary.push(format!("restored: {}", list_names(&self.restored, logged, "")));
        }
        if !self.unrestored.is_empty() {
            note.push(format!("some files were not changed to match: {}", list_names(&self.unrestored, logged, "\"")));
            summary.push(format!("not restored: {}", list_names(&self.unrestored, logged, "")));
        }
        if self.has_unrestored_git_state {
            note.push("git's state was not changed to match".into());
            summary.push("git's state stays as it is".into());
        }
        if self.has_unrecorded_changes {
            note.push("some changes to files were not recorded, so they were not changed to match".into());
            summary.push("some changes to files were not recorded, and stay".into());
        }
        let wrap_note = || {
            format!(
                "<system-reminder>\nThe user changed the history of this conversation, and {}. \
                 Read a file again before you rely on it.\n</system-reminder>",
                note.join("; and ")
            )
        };
        Report { note: (!note.is_empty()).then(wrap_note), summary: (!summary.is_empty()).then(|| summary.join("; ")) }
    }
}

fn list_names(paths: &[String], logged: &str, quote: &str) -> String {
    let searched = paths.iter().take(MAX_SEARCHED_PATHS);
    let names =
        searched.filter_map(|path| [path, get_file_name(path)].into_iter().find(|name| is_logged(name, logged)));
    let mut items: Vec<String> = names.take(MAX_NAMES).map(|name| [quote, name, quote].concat()).collect();
    let other_count = paths.len() - items.len();
    let noun = match other_count {
        _ if !items.is_empty() => "more",
        1 => "file",
        _ => "files",
    };
    items.extend((other_count > 0).then(|| format!("{other_count} {noun} in the workspace")));
    items.join(", ")
}

/// Whether `name` occurs in `logged` as a whole word. An escaped newline reads `/n` there.
fn is_logged(name: &str, logged: &str) -> bool {
    let is_word_character = |character: char| character.is_ascii_alphanumeric() || character == '_';
    logged.match_indices(name).any(|(index, _)| {
        let (before, after) = (&logged[..index], &logged[index + name.len()..]);
        (!before.ends_with(is_word_character) || before.ends_with("/n"))
            && !after.starts_with(|character| is_word_character(character) || character == '-')
    })
}
