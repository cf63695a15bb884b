//! Decides whether a file restore that a crash interrupted must be completed.

use retake_log::Seq;
use retake_log::rules::Kind;

use crate::format::format2::{COPY_KEY, PATH};
use crate::session::Log;

/// The type of the record that precedes the plan of an operation that writes files. Its `id` names the operation.
pub const FILES_MARK: &str = "plugin:dsh-retake/files";

/// Whether the operation marked with `mark_id` has committed, and no later operation or tool call has used the files.
pub fn is_file_restore_due(log: &dyn Log, mark_id: &str) -> bool {
    let read_mark = |seq| log.read_row(seq, |row| Some((seq, row.get("data").get("id").string()?)));
    let Some((mark, _)) = log.list_all(FILES_MARK).find_map(read_mark).filter(|(_, id)| id == mark_id) else {
        return false;
    };
    let is_copy = |call: Seq| log.read_row(call, |row| Some(row.get("data").get(COPY_KEY).exists())) == Some(true);
    let has_committed =
        log.get_turn_span(log.get_turn_at(mark)).is_some_and(|span| log.list_within(PATH, span).next().is_some());
    has_committed && log.list_within(Kind::ToolCall.as_str(), mark..log.next_seq()).all(is_copy)
}
