//! Validates `request/header` events and the developer messages that add their tools.

use std::collections::HashMap;

use super::problem::{CheckResult, require};
use crate::Seq;
use crate::json::{Digest, Json};

pub(super) fn has_route(value: Json<'_>) -> bool {
    value.get("provider").is_nonempty_string() && value.get("model").is_nonempty_string()
}

/// Whether `value` has a `provider`, a `model` and, optionally, a valid `reasoningEffort`.
pub(super) fn is_model_selection(value: Json<'_>) -> bool {
    let effort = value.get("reasoningEffort");
    has_route(value) && (effort.is_missing() || effort.is_nonempty_string())
}

#[derive(Clone, Debug)]
pub(super) struct RequestHeader {
    provider: Digest,
    tools: Vec<ToolDefinition>,
}

#[derive(Clone, Copy, Debug)]
struct ToolDefinition {
    name: Digest,
    complete: bool,
}

impl RequestHeader {
    pub fn read(data: Json<'_>) -> CheckResult<Self> {
        let header = data.get("header");
        let (config, tools, defaults) = (header.get("config"), header.get("tools"), header.get("adapterDefaults"));
        require!(is_model_selection(config), BadEvent, "request/header has the malformed config {config}");
        let listed = !tools.is_null() && (!tools.is_array() || tools.first().exists());
        require!(listed, BadEvent, "request/header has the tools {tools}");
        let marks_config = defaults.members().next().is_some()
            && defaults.find_unknown_key(&["reasoningEffort", "maxTokens"]).is_none()
            && defaults
                .members()
                .all(|(key, flag)| flag.is_true() && key.text().is_some_and(|key| config.get(&key).exists()));
        require!(defaults.is_missing() || marks_config, BadEvent, "request/header has the adapterDefaults {defaults}");
        let (reason, series) = (data.get("reason"), data.get("startsSeries"));
        require!(
            reason.is_any(&["initial", "resume", "change", "series"]),
            BadEvent,
            "request/header has the reason {reason}"
        );
        require!(series.is_missing() || series.is_true(), BadEvent, "request/header has the startsSeries {series}");
        let is_complete = |tool: Json<'_>| tool.get("description").is_string() && tool.get("parameters").is_object();
        let tools = tools
            .items()
            .map(|tool| ToolDefinition { name: tool.get("name").digest(), complete: is_complete(tool) })
            .collect();
        Ok(Self { provider: config.get("provider").digest(), tools })
    }
}

/// The tools that a developer message adds, and the header that defines them.
#[derive(Clone, Debug)]
pub(super) struct AddedTools {
    header: Option<Seq>,
    names: Vec<Digest>,
}

impl AddedTools {
    pub fn read(data: Json<'_>) -> Option<Self> {
        let blocks = data.get("message").get("content").items();
        let added = blocks.filter(|block| block.get("type").is("tool-addition"));
        let names: Vec<_> = added.map(|block| block.get("toolName").digest()).collect();
        (!names.is_empty()).then(|| Self { header: data.get("headerSeq").index().map(Seq), names })
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Requests {
    /// The provider in the latest header.
    pub provider: Option<Digest>,
    /// For each header and tool name, whether the header has exactly one complete definition.
    tools: HashMap<ToolKey, bool>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct ToolKey {
    header: Seq,
    name: Digest,
}

impl Requests {
    pub fn record_header(&mut self, seq: Seq, header: &RequestHeader) {
        self.provider = Some(header.provider);
        for &ToolDefinition { name, complete } in &header.tools {
            self.tools.entry(ToolKey { header: seq, name }).and_modify(|usable| *usable = false).or_insert(complete);
        }
    }

    pub fn require_defined(&self, added: &AddedTools) -> CheckResult {
        let is_defined =
            |&name| added.header.and_then(|header| self.tools.get(&ToolKey { header, name })) == Some(&true);
        require!(
            added.names.iter().all(is_defined),
            BadReference,
            "developer/message adds a tool that its headerSeq does not define"
        );
        Ok(())
    }
}
