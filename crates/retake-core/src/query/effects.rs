//! The possible side effects of a take's tool calls.

use retake_log::Turn;
use retake_log::json::{Json, Parser};
use retake_log::tools::READ_ONLY;
use serde::Serialize;

use crate::session::Session;

/// A tool call that may have had side effects.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Effect {
    pub tool: String,
    /// Its command or path argument, truncated.
    pub target: Option<String>,
}

/// The argument names that identify a call's target, in order of preference.
const TARGET_ARGUMENTS: [&str; 4] = ["file_path", "path", "command", "description"];
const MAX_PREVIEW_CHARS: usize = 120;

pub(super) fn list_effects(session: &Session, last_turn: Turn) -> Vec<Effect> {
    let nodes = session.read_take_messages(last_turn);
    let candidates = nodes.iter().filter(|node| node.message.calls.iter().any(|call| may_have_effects(&call.name)));
    let read_effects =
        |message: Json<'_>| Some(message.get("content").items().filter_map(read_effect).collect::<Vec<_>>());
    candidates.filter_map(|node| session.log.read_message(node.seq, read_effects)).flatten().collect()
}

fn may_have_effects(tool: &str) -> bool {
    !READ_ONLY.contains(&tool)
}

fn read_effect(block: Json<'_>) -> Option<Effect> {
    let tool = block.get("name").text().filter(|tool| block.get("type").is("tool-call") && may_have_effects(tool))?;
    let (mut parser, arguments) = (Parser::default(), block.get("arguments").text().unwrap_or_default());
    let arguments = parser.parse(arguments.as_bytes()).unwrap_or_default();
    if tool == "str_replace_editor" && arguments.get("command").is("view") {
        return None;
    }
    let target =
        TARGET_ARGUMENTS.iter().find_map(|key| arguments.get(key).text()).map(|target| format_preview(&target));
    Some(Effect { tool: tool.into(), target })
}

/// Truncates `text` to [`MAX_PREVIEW_CHARS`] characters.
pub(super) fn format_preview(text: &str) -> String {
    match text.char_indices().nth(MAX_PREVIEW_CHARS) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.into(),
    }
}
