//! Validates title and title request events, which reference the user messages that they derive from.

use super::kind::Kind;
use super::problem::{CheckResult, reject, require};
use crate::Seq;
use crate::json::Json;

/// Returns the event's `messageSeqs`, sorted.
pub(super) fn read_title(kind: Kind, data: Json<'_>) -> CheckResult<Vec<Seq>> {
    let list = data.get("messageSeqs");
    let seqs: Option<Vec<_>> = list.items().map(|seq| seq.index().map(Seq)).collect();
    let Some(mut seqs) = seqs.filter(|_| list.is_array()) else {
        reject!(BadReference, "{kind} has the messageSeqs {list}");
    };
    seqs.sort_unstable();
    require!(seqs.is_sorted_by(|earlier, later| earlier < later), BadReference, "{kind} cites a message twice");
    if kind == Kind::Title {
        let source = data.get("source");
        require!(
            source.is_object() && source.get("kind").is("user") == seqs.is_empty(),
            BadEvent,
            "{kind} must cite messages unless the user wrote it"
        );
    } else {
        let message = data.get("messages").single_item();
        let valid = !seqs.is_empty()
            && message.get("role").is("user")
            && message.get("source").get("kind").is("dsh-session-title-llm")
            && message.get("content").single_item().get("type").is("text");
        require!(valid, BadEvent, "{kind} does not hold one text made from the messages that it cites");
    }
    Ok(seqs)
}
