//! Fixes that modify a single row.

use super::options::{PluginRules, Record};
use crate::Seq;
use crate::json::{Edits, Json, quote_string};
use crate::rules::{Code, Kind, ROW_KEYS, Rules};

const CALL_PREFIX: &str = "call_repaired_";

/// Whether an event contains any content from the user or the model.
pub(super) fn contains_text(kind: Kind, data: Json<'_>) -> bool {
    let is_empty = |content: Json<'_>| content.is_array() && content.first().is_missing();
    match kind {
        Kind::TitleRequest => false,
        Kind::Attempt | Kind::TeamMessage => true,
        Kind::ToolResult if data.get("error").get("code").is_any(&["TOOL_NOT_STARTED", "TOOL_OUTCOME_UNKNOWN"]) => {
            false
        }
        _ => kind.list_messages(data).any(|message| !is_empty(message.get("content"))),
    }
}

/// Builds the ignorable record that replaces the invalid `row` at `seq` and stores it as a string.
pub(super) fn create_set_aside_record(plugin_rules: &dyn PluginRules, seq: Seq, time: i64, row: &[u8]) -> Vec<u8> {
    let Record { event_type, data } = plugin_rules.create_set_aside_record(String::from_utf8_lossy(row).trim());
    format!(r#"{{"type":{},"seq":{seq},"time":{time},"data":{data},"ignorable":true}}"#, quote_string(event_type))
        .into()
}

/// Whether `row` can be dropped without changing the surface, any message text or any permission.
pub(super) fn is_dispensable(kind: Kind, row: Json<'_>, rules: &Rules) -> bool {
    use Kind::*;
    let (start, end) = (row.get("surfaceOp").get("startSeq").index(), row.get("surfaceOp").get("endSeq").index());
    let replaces_nodes =
        rules.surface().iter().any(|node| (start.min(end)..=start.max(end)).contains(&Some(node.seq.0)));
    match kind {
        System | Developer | User | Assistant | Inbox => !replaces_nodes && !contains_text(kind, row.get("data")),
        // Only message events have a `surfaceOp`, so this may be a message with a corrupt `type`.
        _ if row.get("surfaceOp").exists() => false,
        StepEnd | TurnEnd | CompactionEnd | Prune | Retry | RetryStarted | Title | TitleRequest | CommandRun
        | CommandDone | Delivery | RequestHeader | RequestContext | DispatchStart | Dispatch | Todos | ImageOffload
        | ModelSelection => true,
        _ => false,
    }
}

pub(super) struct RewrittenRow {
    pub line: Vec<u8>,
    /// A description of the change, for the user.
    pub change: String,
}

/// Returns `row` with the problem `code` fixed, or `None` if no rewrite applies.
pub(super) fn rewrite_row(code: Code, kind: Kind, row: Json<'_>, rules: &Rules) -> Option<RewrittenRow> {
    let (data, seq) = (row.get("data"), rules.next_seq());
    let mut edits = Edits::new(row);
    let change = match code {
        Code::UnknownEvent if row.get("surfaceOp").is_missing() => {
            edits.set(row, "ignorable", true);
            format!("mark the unknown event {} as ignorable", row.get("type"))
        }
        Code::BadRow => {
            let key = row.find_unknown_key(ROW_KEYS)?;
            edits.retain(row, ROW_KEYS);
            format!("drop the unknown fields of {kind}, such as {key}")
        }
        Code::MissingId | Code::BadInbox => {
            for (index, message) in
                kind.list_messages(data).enumerate().filter(|(_, message)| !message.get("id").is_nonempty_string())
            {
                edits.set(message, "id", quote_string(&format!("repaired-{seq}-{index}")));
            }
            format!("give the message of {kind} an id")
        }
        Code::RetiredSource => {
            for source in kind.list_messages(data).map(|message| message.get("source")) {
                if source.get("kind").is("plugin") {
                    edits.set(source, "kind", quote_string(&migrate_source_kind(kind, source)));
                }
            }
            format!("name the plugin in the source kind of {kind}")
        }
        Code::MissingStream if data.get("stream").is_nullish() => {
            edits.set(data, "stream", "[]");
            format!("give {kind} an empty stream")
        }
        Code::MissingReason if data.is_object() => {
            match data.get("reason") {
                reason if reason.is_object() => edits.set(reason, "error", r#"{"message":"unknown","code":"UNKNOWN"}"#),
                _ => edits.set(data, "reason", r#"{"kind":"completed"}"#),
            };
            format!("complete the reason of {kind}")
        }
        Code::OutsideStep => {
            let (turn, step) = (rules.open_turn()?, rules.open_step()?);
            edits.set(data, "turn", turn);
            edits.set(data, "step", step);
            format!("number {kind} as step {step} of turn {turn}, where it lies")
        }
        Code::TurnOrder => {
            let turn = rules.open_turn().unwrap_or(rules.latest_turn().next());
            edits.set(data, "turn", turn);
            format!("renumber turn {} as {turn}", data.get("turn"))
        }
        Code::StepOrder => {
            let step = rules.latest_step().next();
            edits.set(data, "step", step);
            format!("renumber step {} as {step}", data.get("step"))
        }
        Code::BadToolCall if assign_call_ids(&mut edits, kind, row, rules) => {
            format!("give the tool call in {kind} an id")
        }
        // The `arguments` of a `tool/call` must equal those in its assistant message, so both get the same fix.
        Code::LoneSurrogate | Code::BadToolCall => {
            let sent = if kind == Kind::ToolCall { data } else { kind.get_message(data).get("content") };
            for string in sent.find_ill_formed_strings() {
                edits.replace(string, quote_string(&string.text()?));
            }
            format!("put U+FFFD for half a surrogate pair in {kind}")
        }
        _ => return None,
    };
    (!edits.is_empty()).then(|| RewrittenRow { line: edits.apply(), change })
}

/// Returns the `source.kind` that the host's own log migration assigns to a plugin source.
fn migrate_source_kind(kind: Kind, source: Json<'_>) -> String {
    match source.get("plugin").text().as_deref() {
        _ if kind == Kind::System => "system-prompt".into(),
        Some("compact") => "compact-checkpoint".into(),
        plugin => format!("plugin:{}", plugin.unwrap_or("unknown")),
    }
}

/// Assigns ids to tool calls that the provider sent without one. `tool/call` and `tool/result` rows are matched to the
/// calls in order.
fn assign_call_ids<'a>(edits: &mut Edits<'a>, kind: Kind, row: Json<'a>, rules: &Rules) -> bool {
    let data = row.get("data");
    let message = data.get("message");
    let find_open_call = |started: bool| {
        let mut calls = rules.open_calls().into_iter();
        calls
            .find(|call| call.id.starts_with(CALL_PREFIX) && call.started.is_some() == started)
            .map(|call| quote_string(&call.id))
    };
    match kind {
        Kind::Assistant => {
            for (index, block) in message.get("content").items().enumerate() {
                if block.get("type").is("tool-call") && !block.get("id").is_nonempty_string() {
                    edits.set(block, "id", quote_string(&format!("{CALL_PREFIX}{}_{index}", rules.next_seq())));
                }
            }
        }
        Kind::ToolCall if !data.get("callId").is_nonempty_string() => {
            if let Some(id) = find_open_call(false) {
                edits.set(data, "callId", id);
            }
        }
        Kind::ToolResult if !message.get("toolCallId").is_nonempty_string() => {
            if let Some(id) = find_open_call(true) {
                edits.set(message, "toolCallId", &id);
                edits.set(message.get("source"), "callId", id);
            }
        }
        _ => {}
    }
    !edits.is_empty()
}
