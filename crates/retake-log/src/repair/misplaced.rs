//! Finds rows that require an open step but that a plugin wrote between steps.

use super::index::Entry;
use crate::rules::Kind;

/// Returns the indexes of the rows to move into the step that `rows[end]` closes: the misplaced rows before the next
/// step, plus every earlier row in that gap that changes the context, so that message order is preserved.
pub(super) fn find_rows_to_move(rows: &[Entry], end: usize) -> Vec<usize> {
    let (mut moved, mut needed, mut in_turn) = (Vec::new(), 0, true);
    for (index, row) in rows.iter().enumerate().skip(end + 1) {
        match row.kind {
            // No row moves across these. A later `step/end` means that the rows are in a step whose `step/start` is
            // missing.
            Kind::StepStart | Kind::CompactionStart | Kind::Summary => break,
            Kind::StepEnd => return Vec::new(),
            Kind::TurnStart | Kind::TurnEnd => in_turn = row.kind == Kind::TurnStart,
            Kind::User | Kind::Prune | Kind::ImageOffload => moved.push(index),
            Kind::ToolResult if row.replaces && in_turn => moved.push(index),
            Kind::System | Kind::Developer | Kind::Assistant | Kind::Attempt | Kind::ToolCall | Kind::ToolResult => {
                moved.push(index);
                needed = moved.len();
            }
            _ => {}
        }
    }
    moved.truncate(needed);
    moved
}

/// Whether a `session/end-seed` abandons the compaction that is open at `rows[from]`, which the host accepts.
pub(super) fn is_compaction_abandoned(rows: &[Entry], from: usize) -> bool {
    let mut kinds = rows[from..].iter().map(|row| row.kind);
    kinds.find(|kind| matches!(kind, Kind::CompactionStart | Kind::CompactionEnd | Kind::EndSeed))
        == Some(Kind::EndSeed)
}
