use retake_core::host_state::expand_mentions;
use serde_json::json;

/// Expands `text` against snapshots of sessions with these `labels` and the ids `0`, `1` and so on.
fn expand_with_labels(text: &str, labels: &[&str]) -> Option<String> {
    let references = labels.iter().enumerate().map(|(id, label)| json!({"label": label, "sessionId": id.to_string()}));
    expand_mentions(text, &[json!({"source": {"references": references.collect::<Vec<_>>()}}).to_string()])
}

#[test]
fn keeps_snapshots_if_all_are_still_mentioned() {
    assert_eq!(expand_with_labels("Compare @Plan B with @Plan.", &["Plan", "Plan B"]), None);
    assert_eq!(expand_with_labels("请看@周报的结论", &["周报"]), None);
}

#[test]
fn longer_word_or_email_address_is_not_a_mention() {
    assert_eq!(expand_with_labels("@Planet, me@Plan", &["Plan"]).unwrap(), "@Planet, me@Plan");
}

#[test]
fn expands_remaining_mentions_to_host_syntax() {
    assert_eq!(expand_with_labels("Only @Plan B", &["Plan", "Plan B"]).unwrap(), "Only @[Plan B](dsh-session:IjEi)");
    assert_eq!(expand_with_labels(r"@a]\ @", &[r"a]\", "gone"]).unwrap(), r"@[a\]\\](dsh-session:IjAi) @");
    let duplicate_labels = expand_with_labels("@Chat @Chat", &["Chat", "Chat", "gone"]).unwrap();
    assert_eq!(duplicate_labels, "@[Chat](dsh-session:IjAi) @[Chat](dsh-session:IjEi)");
}
