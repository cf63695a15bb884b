//! The checks that the host applies to every parsed row, including rows of a tail that it later drops.

use super::kind::Kind;
use super::problem::{CheckResult, require};
use crate::json::Json;

const TOOL_CHANGES: &[&str] = &["tool-addition", "tool-removal"];

pub(super) fn check_admission(kind: Kind, row: Json<'_>, data: Json<'_>) -> CheckResult {
    for message in kind.list_messages(data) {
        require!(
            !message.get("source").get("kind").is("plugin"),
            RetiredSource,
            "{kind} has the retired source kind \"plugin\""
        );
        let developer = kind == Kind::Developer;
        require!(message.get("role").is("developer") == developer, BadMessage, "{kind} has the wrong role");
        validate_blocks(kind, message.get("content"), developer)?;
    }
    match kind {
        Kind::System => validate_system_message(data),
        Kind::Developer => validate_developer_message(data),
        Kind::ToolResult => validate_tool_result(data).and_then(|()| validate_forked_result(row, data)),
        Kind::Assistant | Kind::Attempt => validate_stream(kind, data.get("stream")),
        Kind::Summary => {
            validate_blocks(kind, data.get("summary"), false).and(validate_blocks(kind, data.get("rawOutput"), false))
        }
        Kind::Dispatch => validate_blocks(kind, data.get("content"), true),
        Kind::TeamMessage => validate_blocks(kind, data.get("message").get("content"), true),
        Kind::RequestHeader => validate_request_header(data.get("header")),
        Kind::Unknown => {
            let retired = row.get("type").is_any(&["tool/code-dispatch-start", "tool/code-dispatch"]);
            require!(!retired || row.get("ignorable").is_true(), UnknownEvent, "{} is retired", row.get("type"));
            Ok(())
        }
        _ => Ok(()),
    }
}

fn validate_block_type(kind: Kind, name: Json<'_>, allows_tool_changes: bool) -> CheckResult {
    let allowed = !name.is("tool-result") && (allows_tool_changes || !name.is_any(TOOL_CHANGES));
    require!(allowed, BadMessage, "{kind} may not hold a {name} block");
    Ok(())
}

fn validate_blocks(kind: Kind, content: Json<'_>, allows_tool_changes: bool) -> CheckResult {
    content.items().try_for_each(|block| validate_block_type(kind, block.get("type"), allows_tool_changes))
}

fn validate_stream(kind: Kind, records: Json<'_>) -> CheckResult {
    for record in records.items().filter(|record| record.get("type").is("chunk")) {
        let chunk = record.get("chunk");
        let name = chunk.get("type");
        if name.is("block-start") {
            validate_block_type(kind, chunk.get("blockType"), false)?;
        } else if name.is("block-end") {
            validate_block_type(kind, chunk.get("block").get("type"), false)?;
        }
    }
    Ok(())
}

fn is_positive(number: Json<'_>) -> bool {
    number.count().is_some_and(|count| count > 0)
}

/// Validates the fields common to all surface messages: `id`, `role` and `content`.
pub(super) fn validate_message_fields(kind: Kind, message: Json<'_>) -> CheckResult {
    require!(message.is_object(), BadMessage, "{kind} holds no message");
    require!(message.get("id").is_nonempty_string(), MissingId, "{kind} has no message id");
    require!(kind.role().is_some_and(|role| message.get("role").is(role)), BadMessage, "{kind} has the wrong role");
    require!(message.get("content").is_array(), BadMessage, "{kind} has no content array");
    Ok(())
}

fn validate_step_message(kind: Kind, data: Json<'_>) -> CheckResult {
    validate_message_fields(kind, data.get("message"))?;
    require!(is_positive(data.get("turn")) && is_positive(data.get("step")), OutsideStep, "{kind} names no step");
    Ok(())
}

fn validate_system_message(data: Json<'_>) -> CheckResult {
    validate_step_message(Kind::System, data)?;
    for block in data.get("message").get("content").items() {
        let valid = match block.get("type").text().as_deref() {
            None | Some("") => false,
            Some("text" | "reasoning") => block.get("text").is_string(),
            Some("tool-call") => {
                block.get("id").is_nonempty_string()
                    && block.get("name").is_nonempty_string()
                    && block.get("arguments").is_string()
            }
            Some("image") => is_image(block.get("attachment")),
            Some(_) => true,
        };
        require!(valid, BadMessage, "system/message holds the malformed block {block}");
    }
    Ok(())
}

fn is_image(image: Json<'_>) -> bool {
    let has_size = |image: Json<'_>| is_positive(image.get("width")) && is_positive(image.get("height"));
    let (name, original) = (image.get("name"), image.get("originalDimensions"));
    image.get("attachmentId").is_nonempty_string()
        && image.get("mediaType").is_any(&["image/png", "image/jpeg", "image/webp", "image/gif"])
        && image.get("bytes").count().is_some()
        && has_size(image)
        && (name.is_missing() || name.is_string())
        && (original.is_missing() || has_size(original))
}

fn validate_developer_message(data: Json<'_>) -> CheckResult {
    validate_step_message(Kind::Developer, data)?;
    let message = data.get("message");
    require!(message.get("source").get("kind").is_nonempty_string(), BadMessage, "developer/message has no source");
    let mut adds_tools = false;
    for block in message.get("content").items().filter(|block| block.get("type").is_any(TOOL_CHANGES)) {
        let adds = block.get("type").is("tool-addition");
        let valid = block.get("toolName").is_nonempty_string() && !(adds && block.get("tool").exists());
        require!(valid, BadMessage, "developer/message holds the malformed block {block}");
        adds_tools |= adds;
    }
    let header = data.get("headerSeq");
    require!(
        if adds_tools { header.count().is_some() } else { header.is_missing() },
        BadMessage,
        "developer/message must have a headerSeq exactly when it adds tools"
    );
    Ok(())
}

fn validate_tool_result(data: Json<'_>) -> CheckResult {
    let message = data.get("message");
    validate_message_fields(Kind::ToolResult, message)?;
    let (id, source, failed) = (message.get("toolCallId"), message.get("source"), message.get("isError"));
    require!(id.is_nonempty_string(), BadToolCall, "tool/result has no call id");
    require!(
        source.get("kind").is("tool") && source.get("callId").text() == id.text(),
        BadMessage,
        "the source of tool/result is not its call {id}"
    );
    require!(
        failed.is_true() || (data.get("error").is_missing() && (failed.is_missing() || failed.is_bool())),
        BadMessage,
        "the isError of tool/result is {failed}"
    );
    Ok(())
}

/// Parses `number` from the id of a synthetic result, which has the form `{cause}-tool-result-{call}-{number}`.
pub(crate) fn parse_synthetic_result_number(cause: &str, message: Json<'_>) -> Option<u64> {
    let prefix = format!("{cause}-tool-result-{}-", message.get("toolCallId").text()?);
    let id = message.get("id").text()?;
    let digits = id.strip_prefix(&prefix)?;
    digits.parse().ok().filter(|number: &u64| number.to_string() == digits && *number < 1 << 53)
}

/// Validates a fork's synthetic result for an unstarted call, whose id must end with its own or the replaced seq.
fn validate_forked_result(row: Json<'_>, data: Json<'_>) -> CheckResult {
    let (error, message) = (data.get("error"), data.get("message"));
    if !error.get("code").is("TOOL_NOT_STARTED")
        || !message.get("id").text().is_some_and(|id| id.starts_with("forked-tool-result-"))
    {
        return Ok(());
    }
    let (number, seq) = (parse_synthetic_result_number("forked", message), row.get("seq").count());
    let (operation, sources) = (row.get("surfaceOp"), row.get("sourceEventSeqs"));
    let has_valid_position = if operation.get("op").is("replace") {
        number < seq && sources.single_item().count() == number
    } else {
        number == seq && operation.is("append") && sources.is_missing()
    };
    let block = message.get("content").single_item();
    let has_valid_content =
        error.get("name").is("ToolNotStartedError") && block.get("type").is("text") && block.get("text").is_string();
    require!(
        number.is_some() && has_valid_position && has_valid_content,
        BadMessage,
        "a fork's result for an unstarted call is malformed"
    );
    Ok(())
}

fn validate_request_header(header: Json<'_>) -> CheckResult {
    require!(header.is_object(), BadEvent, "request/header holds no header");
    require!(header.get("system").is_missing(), BadEvent, "request/header has the retired field \"system\"");
    for deferred in header.get("tools").items().map(|tool| tool.get("deferLoading")) {
        require!(deferred.is_missing() || deferred.is_true(), BadEvent, "a tool's deferLoading is {deferred}");
    }
    Ok(())
}
