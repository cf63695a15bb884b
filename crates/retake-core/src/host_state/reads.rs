//! Determines which file reads are effective. The host lets a tool overwrite only the file version last read.

use retake_log::Turn;

use crate::history::TurnList;

/// `files` lists the turns that read each file, in order. Returns each file's index of the last read on `path`.
pub fn find_effective_reads(files: &[Vec<Turn>], path: &TurnList) -> Vec<Option<usize>> {
    files.iter().map(|reads| reads.iter().rposition(|&turn| path.contains(turn))).collect()
}
