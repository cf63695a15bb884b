//! `source.replayState`: what an adapter needs to send an answer's reasoning and signatures back to its provider.
//!
//! Its `blocks` correspond to the message's content by index. If they do not, the adapter ignores the whole state.

use retake_log::json::{Edits, Json};

/// Removes from the replay state in `source` the entry of each content block whose flag in `is_retained` is false.
pub(super) fn retain_blocks<'a>(edits: &mut Edits<'a>, source: Json<'a>, is_retained: &[bool]) {
    let blocks = source.get("replayState").get("blocks");
    if blocks.items().count() != is_retained.len() {
        return remove_state(edits, source);
    }
    let retained = blocks.items().zip(is_retained).filter(|(_, is_retained)| **is_retained);
    let retained: Vec<_> = retained.map(|(block, _)| block.source_text()).collect();
    edits.replace(blocks, format!("[{}]", retained.join(",")));
}

pub(super) fn remove_state<'a>(edits: &mut Edits<'a>, source: Json<'a>) {
    edits.remove(source, &["replayState"]);
}
