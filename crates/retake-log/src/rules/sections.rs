//! The metadata by which a `system/message` attributes its blocks to named sections of the system prompt.
//!
//! DSH 0.2.1 neither writes nor checks it. It does not affect the derived messages.

use std::collections::HashSet;

use super::problem::{CheckResult, require};
use crate::json::Json;

/// Validates `complete`, `reset` and `sections` in the `source` of a system message with this `content`.
pub(super) fn validate_sections(source: Json<'_>, content: Json<'_>) -> CheckResult {
    for key in ["complete", "reset"] {
        let flag = source.get(key);
        require!(flag.is_missing() || flag.is_true(), BadMessage, "source.{key} of system/message is {flag}");
    }
    let sections = source.get("sections");
    if sections.is_missing() {
        require!(source.get("reset").is_missing(), BadMessage, "system/message has source.reset but no sections");
        return Ok(());
    }
    let is_all_text = content.items().all(|block| block.get("type").is("text") && block.get("text").is_string());
    require!(sections.is_array() && is_all_text, BadMessage, "system/message needs a sections array and text blocks");

    let mut is_attributed = vec![false; content.items().count()];
    let mut claim_block = |index: Json<'_>| {
        let flag = index.index().and_then(|index| is_attributed.get_mut(index as usize));
        flag.is_some_and(|flag| !std::mem::replace(flag, true))
    };
    let mut names = HashSet::new();
    for section in sections.items() {
        let (name, content_index, notices) =
            (section.get("name"), section.get("contentIndex"), section.get("noticeIndex"));
        let has_valid_state = match section.get("state").text().as_deref() {
            Some("active") => section.get("order").number().is_some() && claim_block(content_index),
            Some("retired") => content_index.is_missing(),
            _ => false,
        };
        let is_valid = has_valid_state
            && name.is_nonempty_string()
            && names.insert(name.digest())
            && (notices.is_missing() || notices.is_array() && notices.items().all(&mut claim_block));
        require!(is_valid, BadMessage, "system/message has the malformed section {section}");
    }
    Ok(())
}
