//! How each tool call is recorded. A tool that is in none of these lists may write anywhere, so the workspace is
//! compared around its calls.

use serde::{Deserialize, Serialize};

use crate::record::Command;
use crate::shell;

const MAX_SUMMARY_CHARACTERS: usize = 200;

/// The tools that change no file of the workspace, whatever their arguments.
pub fn get_non_writing_tools() -> Vec<&'static str> {
    [retake_log::tools::READ_ONLY, NON_WRITING].concat()
}

const NON_WRITING: &[&str] = &[
    "change_host",
    "cordis_inspect",
    "create_goal",
    "enter_worktree",
    "exit_plan_mode",
    "exit_worktree",
    "im_history",
    "im_members",
    "im_read",
    "im_read_image",
    "interrupt_agent",
    "job_kill",
    "list_host",
    "list_session",
    "list_workspace",
    "lsp",
    "schedule_create",
    "schedule_delete",
    "schedule_edit",
    "schedule_update",
    "schedule_view",
    "structured_output",
    "team_task_create",
    "team_task_update",
    "update_goal",
    "user_terminal_list",
    "user_terminal_read",
    "working_directory",
];

/// Tools that delegate to other agents, whose own calls are recorded.
pub const DELEGATING: &[&str] = &["ralph", "send_message", "spawn_teammate", "subagent", "subagent_fork", "workflow"];

/// Tools that fire an intent hook before each write.
pub const EDITING: &[&str] = &["apply_patch", "edit", "str_replace_editor", "write"];

const SHELLS: &[&str] = &["bash", "pwsh"];

#[derive(Debug, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct ToolCall {
    pub tool: String,
    /// Its most descriptive argument: `command` if it has one.
    pub argument: String,
}

#[derive(Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum CallKind {
    NonWriting,
    Delegating,
    Editing,
    Command { command: Command },
}

impl ToolCall {
    pub fn classify_call(&self) -> CallKind {
        let (tool, argument) = (self.tool.as_str(), self.argument.as_str());
        if get_non_writing_tools().contains(&tool)
            || (tool, argument) == ("str_replace_editor", "view")
            || is_read_only_command(tool, argument)
        {
            CallKind::NonWriting
        } else if DELEGATING.contains(&tool) {
            CallKind::Delegating
        } else if EDITING.contains(&tool) {
            CallKind::Editing
        } else {
            let summary = match argument.char_indices().nth(MAX_SUMMARY_CHARACTERS) {
                Some((end, _)) => [&argument[..end], "…"].concat(),
                None => argument.to_owned(),
            };
            CallKind::Command { command: Command { tool: tool.to_owned(), summary } }
        }
    }
}

/// False for a truncated `script`.
pub(crate) fn is_read_only_command(tool: &str, script: &str) -> bool {
    SHELLS.contains(&tool) && shell::is_read_only(script)
}
