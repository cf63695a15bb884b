//! Handles session mentions in an edited question.
//!
//! The host logs `@[label](dsh-session:…)` as `@label`, and adds one message after the question with snapshots of all
//! mentioned sessions. That message cannot be filtered, so the host must regenerate it when the mentions change.

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use retake_log::json::{Json, Parser, quote_string};

const SCHEME: &str = "dsh-session:";

struct Reference {
    label: String,
    session_id: String,
}

/// Returns `text` with its mentions expanded to links for the host to resolve, or `None` if `snapshots`, the messages
/// attached to the original question, still match its mentions.
pub fn expand_mentions(text: &str, snapshots: &[String]) -> Option<String> {
    let read_reference = |reference: Json<'_>| {
        Some(Reference { label: reference.get("label").string()?, session_id: reference.get("sessionId").string()? })
    };
    let (mut sessions, mut parser) = (Vec::new(), Parser::default());
    for snapshot in snapshots {
        let references = parser.parse(snapshot.as_bytes()).unwrap_or_default().get("source").get("references");
        sessions.extend(references.items().filter_map(read_reference));
    }
    let mut is_mentioned = vec![false; sessions.len()];
    let (mut expanded, mut rest) = (String::new(), text);
    while let Some((before, after)) = rest.split_once('@') {
        expanded.push_str(before);
        let is_whole_mention = |label: &str| {
            after
                .strip_prefix(label)
                .is_some_and(|following| !forms_one_word(&expanded, label) && !forms_one_word(label, following))
        };
        // If two sessions have the same label, the first mention refers to the first session.
        let candidates = (0..sessions.len()).rev().filter(|&index| is_whole_mention(&sessions[index].label));
        let found = candidates.max_by_key(|&index| (sessions[index].label.len(), !is_mentioned[index]));
        expanded.push('@');
        rest = after;
        if let Some(index) = found {
            let Reference { label, session_id } = &sessions[index];
            let escaped = label.replace('\\', r"\\").replace(']', r"\]");
            expanded
                .push_str(&format!("[{escaped}]({SCHEME}{})", BASE64_URL_SAFE_NO_PAD.encode(quote_string(session_id))));
            rest = &after[label.len()..];
            is_mentioned[index] = true;
        }
    }
    (is_mentioned.contains(&false) || text.contains(SCHEME)).then(|| expanded + rest)
}

/// Whether `left + right` has no word boundary. Only ASCII letters and digits count, since Chinese has no spaces.
fn forms_one_word(left: &str, right: &str) -> bool {
    left.ends_with(|last: char| last.is_ascii_alphanumeric())
        && right.starts_with(|first: char| first.is_ascii_alphanumeric())
}
