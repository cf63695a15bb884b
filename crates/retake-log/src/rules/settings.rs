//! Validates events that set a value displayed by the web app. Only the last event of each kind must be valid.

use super::header::is_absolute_path;
use super::kind::Kind;
use super::problem::{CheckResult, Code};
use super::request::{has_route, is_model_selection};
use crate::Seq;
use crate::json::Json;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Setting {
    Valid,
    Invalid,
}

pub(super) fn read_setting(kind: Kind, row: Json<'_>) -> Option<Setting> {
    let data = row.get("data");
    let is_null_or_valid = |key, valid: fn(Json<'_>) -> bool| data.get(key).is_null() || valid(data.get(key));
    let valid = match kind {
        Kind::Title => is_null_or_valid("title", |title| title.is_nonempty_string()),
        Kind::AgentPreset => is_null_or_valid("agentPreset", |preset| preset.is_string()),
        Kind::WorkingDirectory => is_null_or_valid("cwd", is_absolute_path),
        // This type has no `Kind` variant, since a running host may not know it.
        Kind::Unchecked if row.get("type").is("workspace-root/change") => {
            is_null_or_valid("cwd", is_absolute_path) && !data.get("host").is_null()
        }
        Kind::Todos => is_null_or_valid("todos", |todos| todos.is_array() && todos.items().all(is_todo)),
        Kind::PlanMode => data.get("active").is_bool(),
        Kind::ModelSelection => is_model_selection(data),
        Kind::RequestContext => data.get("contextWindow").is_missing() || data.get("contextWindow").count() > Some(0),
        Kind::ModelPolicy => is_model_policy(data.get("allowedModels")),
        _ => return None,
    };
    Some(if valid { Setting::Valid } else { Setting::Invalid })
}

fn is_todo(todo: Json<'_>) -> bool {
    todo.get("content").is_string() && todo.get("status").is_any(&["pending", "in_progress", "completed"])
}

fn is_model_policy(routes: Json<'_>) -> bool {
    let mut seen = std::collections::HashSet::new();
    let is_distinct = |route: Json<'_>| seen.insert((route.get("provider").digest(), route.get("model").digest()));
    routes.first().exists() && routes.items().all(has_route) && routes.items().all(is_distinct)
}

/// The row that holds the effective value of one kind of setting.
#[derive(Clone, Copy, Debug)]
struct EffectiveSetting {
    kind: Kind,
    seq: Seq,
    setting: Setting,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Settings {
    effective_settings: Vec<EffectiveSetting>,
}

impl Settings {
    pub fn set(&mut self, kind: Kind, seq: Seq, setting: Setting) {
        // For `ModelPolicy`, the first event is the effective one.
        if kind != Kind::ModelPolicy || self.effective_settings.iter().all(|effective| effective.kind != kind) {
            self.clear(kind);
            self.effective_settings.push(EffectiveSetting { kind, seq, setting });
        }
    }

    pub fn clear(&mut self, kind: Kind) {
        self.effective_settings.retain(|effective| effective.kind != kind);
    }

    pub fn finish(&self) -> CheckResult {
        match self.effective_settings.iter().find(|effective| effective.setting == Setting::Invalid) {
            Some(&EffectiveSetting { kind, seq, .. }) => {
                Err(Code::BadEvent.with_message(format!("{kind} sets a malformed value")).at_seq(seq))
            }
            None => Ok(()),
        }
    }
}
