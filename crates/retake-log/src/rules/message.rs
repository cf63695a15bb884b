//! Validates the five event types that add a message to the surface.

use super::admission::{parse_synthetic_result_number, validate_message_fields};
use super::closers::NOT_STARTED;
use super::compaction::CompactionId;
use super::kind::Kind;
use super::meter::Stream;
use super::problem::{CheckResult, reject, require};
use super::request::{AddedTools, has_route};
use super::sections::validate_sections;
use super::sources::Sources;
use super::turns::{Call, StepLocation};
use crate::json::{Digest, Json, compute_digest};
use crate::{Run, Seq};

#[derive(Clone, Debug)]
pub(super) struct Message {
    pub location: StepLocation,
    /// The surface range that the message replaces, or `None` for an append.
    pub replaces: Option<Run>,
    pub sources: Sources,
    pub properties: MessageProperties,
    pub role: Role,
}

/// The properties of a surface message that later rows are validated against.
#[derive(Clone, Debug, Default)]
pub(super) struct MessageProperties {
    /// For each image that the host may offload, whether it is offloaded.
    pub images: Box<[bool]>,
    /// For a tool result, the digest of all fields except `content`.
    pub result: Option<Digest>,
    pub lone_surrogate: bool,
}

#[derive(Clone, Debug)]
pub(super) enum Role {
    System,
    Developer(Option<AddedTools>),
    User { is_human: bool, checkpoint: Option<CompactionId> },
    Assistant { calls: Vec<Call>, stream: Stream },
    Tool { call: String, closes_unstarted: bool },
}

impl Message {
    pub fn read(kind: Kind, row: Json<'_>, data: Json<'_>, sources: Sources) -> CheckResult<Self> {
        let message = kind.get_message(data);
        validate_message_fields(kind, message)?;
        let (content, source) = (message.get("content"), message.get("source"));
        let origin = source.get("kind");
        require!(origin.is_nonempty_string(), BadMessage, "{kind} has no source");
        let has_sources = row.get("sourceEventSeqs").exists();
        require!(!has_sources || !sources.is_empty(), BadRow, "{kind} has an empty sourceEventSeqs");
        let mut properties =
            MessageProperties { lone_surrogate: content.has_lone_surrogate(), ..MessageProperties::default() };
        let (mut images, mut calls) = (Vec::new(), Vec::new());
        for block in content.items() {
            let is_valid = match block.get("type").text().as_deref() {
                Some("text" | "reasoning") => has_length(block.get("text")),
                Some("tool-call") => {
                    if kind == Kind::Assistant {
                        calls.push(Call::read(block.get("id"), block)?);
                    }
                    has_length(block.get("name")) && has_length(block.get("arguments"))
                }
                Some("image") if matches!(kind, Kind::User | Kind::ToolResult) => {
                    images.push(block.get("offloaded").is_true());
                    true
                }
                _ => block.is_object() || (kind != Kind::Assistant && !block.is_null()),
            };
            require!(is_valid, BadMessage, "{kind} holds the malformed block {block}");
        }
        properties.images = images.into();
        let role = match kind {
            Kind::System => {
                require!(origin.is("system-prompt"), BadMessage, "the source of {kind} is {origin}");
                validate_sections(source, content)?;
                Role::System
            }
            Kind::Developer => Role::Developer(AddedTools::read(data)),
            Kind::User => Role::User {
                is_human: origin.is("user"),
                checkpoint: origin.is("compact-checkpoint").then(|| CompactionId::read(source)),
            },
            Kind::Assistant => {
                require!(origin.is("model") && has_route(source), BadMessage, "the source of {kind} names no model");
                require!(!has_sources, BadRow, "{kind} may not have sourceEventSeqs");
                Role::Assistant { calls, stream: Stream::read(kind, data)? }
            }
            _ => {
                let rest = (data.digest_without(&["message"]), message.digest_without(&["content"]));
                properties.result = Some(compute_digest(rest));
                let call = message.get("toolCallId").text().unwrap_or_default().into();
                Role::Tool {
                    call,
                    closes_unstarted: !has_sources && is_unstarted_call_result(data.get("error"), message),
                }
            }
        };
        Ok(Self {
            location: StepLocation::read(data),
            replaces: read_replaced_range(kind, row.get("surfaceOp"))?,
            sources,
            properties,
            role,
        })
    }
}

/// Whether `text` has a `length`, the only property of a block's text that the host's token meter reads.
fn has_length(text: Json<'_>) -> bool {
    text.is_string() || text.is_array()
}

fn read_replaced_range(kind: Kind, operation: Json<'_>) -> CheckResult<Option<Run>> {
    if operation.is("append") {
        return Ok(None);
    }
    let replaces =
        operation.get("op").is("replace") && operation.find_unknown_key(&["op", "startSeq", "endSeq"]).is_none();
    match (operation.get("startSeq").index(), operation.get("endSeq").index()) {
        (Some(start), Some(end)) if replaces => Ok(Some(Run { start_seq: Seq(start), end_seq: Seq(end) })),
        _ => reject!(BadRow, "the surfaceOp of {kind} is {operation}"),
    }
}

/// Whether `message` is the host's synthetic result for a call that never started.
fn is_unstarted_call_result(error: Json<'_>, message: Json<'_>) -> bool {
    if !error.get("name").is("ToolNotStartedError") || !error.get("code").is("TOOL_NOT_STARTED") {
        return false;
    }
    let block = message.get("content").single_item();
    let has_expected_text = block.get("type").is("text") && block.get("text").is(NOT_STARTED);
    parse_synthetic_result_number("forked", message).is_some()
        || (has_expected_text && parse_synthetic_result_number("interrupted", message).is_some())
}
