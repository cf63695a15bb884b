//! A summary of each row's turn and message metadata. Parsing is lenient; validation is in [`rules`](crate::rules).
//!
//! An [`Event`] stores no message text, so it is small and does not borrow from its line.

use serde::{Deserialize, Serialize};

use crate::json::Json;
use crate::rules::Kind;
use crate::stream::{self, Usage, VisibleText};
use crate::{Run, Seq, Step, Turn};

#[derive(Clone, Debug, Default)]
pub struct Event {
    pub seq: Seq,
    pub body: Body,
}

#[derive(Clone, Debug, Default)]
pub enum Body {
    TurnStart(Turn),
    /// The payload is `None` if the turn completed normally.
    TurnEnd(Option<Ending>),
    StepStart {
        turn: Turn,
        step: Step,
    },
    Header(Route),
    Message(Box<Message>),
    Attempt(Attempt),
    #[default]
    Other,
}

/// The reason why a turn did not complete normally.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum Ending {
    Failed,
    Stopped,
    /// The answer reached the output token limit.
    CutOff,
    /// The host crashed, or the session was forked while the turn was open.
    Interrupted,
    /// The host recorded success, but the model's last message has neither text nor a tool call.
    Unanswered,
}

/// The provider and model of a `request/header`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Route {
    pub provider: String,
    pub model: String,
}

/// Metadata of a message that an event adds to the surface.
#[derive(Clone, Debug)]
pub struct Message {
    /// The type of the event.
    pub kind: Kind,
    pub id: String,
    /// The value of `source.kind`.
    pub source: String,
    /// `None` for a user message, which has no `turn` or `step` field.
    pub turn: Option<Turn>,
    pub step: Step,
    /// Whether `content` is empty. The host does not send an empty system, developer or assistant message.
    pub is_empty: bool,
    /// Whether this is a user or assistant message with a non-blank text block.
    pub has_text: bool,
    pub calls: Vec<ToolCall>,
    /// Whether `stream` started a tool call but `content` has none. The host drops all calls at the output limit.
    pub has_dropped_call: bool,
    /// Whether this is the host's synthetic result for a call interrupted by Stop, a crash or a fork.
    pub is_interrupted_result: bool,
    /// Whether this is a tool result with `isError: true`.
    pub is_error: bool,
    /// The text length in characters if `data.interrupted` is true.
    pub interrupted_at: Option<u32>,
    /// Whether the message has a reasoning block whose signature covers all preceding messages.
    pub is_signed: bool,
    pub replaces: Option<Run>,
    /// The `sourceEventSeqs` in stored order. For a replacement, these are the replaced nodes.
    pub sources: Vec<Seq>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ToolCall {
    pub id: String,
    pub name: String,
}

/// A model request that produced no message.
#[derive(Clone, Debug)]
pub struct Attempt {
    pub step: Step,
    pub text: VisibleText,
    pub has_reasoning: bool,
    pub usage: Option<Usage>,
}

/// The provider APIs whose reasoning signature covers the preceding conversation.
const SIGNING_APIS: &[&str] = &["anthropic-messages", "bedrock-converse-stream"];

/// The values of `error.code` in the result of an interrupted tool call.
const INTERRUPTED_CALL_CODES: &[&str] =
    &["ABORTED", "ABORTED_BEFORE_DISPATCH", "TOOL_OUTCOME_UNKNOWN", "TOOL_NOT_STARTED"];

impl Event {
    /// Summarizes `row`. `kind` must be [`Kind::from_row`] applied to `row`.
    pub fn read(kind: Kind, row: Json<'_>) -> Self {
        Self { seq: Seq(row.get("seq").index().unwrap_or(0)), body: read_body(kind, row).unwrap_or_default() }
    }

    pub fn message(&self) -> Option<&Message> {
        match &self.body {
            Body::Message(message) => Some(message),
            _ => None,
        }
    }
}

fn read_body(kind: Kind, row: Json<'_>) -> Option<Body> {
    let data = row.get("data");
    let read_turn = || data.get("turn").index().map(Turn);
    let read_step = || Step(data.get("step").index().unwrap_or(0));
    Some(match kind {
        Kind::TurnStart => Body::TurnStart(read_turn()?),
        Kind::TurnEnd => Body::TurnEnd(read_ending(data.get("reason").get("kind"))),
        Kind::StepStart => Body::StepStart { turn: read_turn()?, step: read_step() },
        Kind::RequestHeader => {
            let config = data.get("header").get("config");
            Body::Header(Route { provider: config.get("provider").string()?, model: config.get("model").string()? })
        }
        Kind::Attempt => {
            let records = data.get("stream");
            Body::Attempt(Attempt {
                step: read_step(),
                text: stream::extract_text(records),
                has_reasoning: !stream::extract_reasoning(records).0.is_empty(),
                usage: Usage::from_stream(records),
            })
        }
        _ => {
            kind.role()?;
            Body::Message(Box::new(read_message(kind, row, read_turn(), read_step())))
        }
    })
}

fn read_ending(reason: Json<'_>) -> Option<Ending> {
    match &*reason.text()? {
        "error" => Some(Ending::Failed),
        "aborted" => Some(Ending::Stopped),
        "max-tokens" => Some(Ending::CutOff),
        "interrupted" | "forked" => Some(Ending::Interrupted),
        _ => None,
    }
}

fn read_message(kind: Kind, row: Json<'_>, turn: Option<Turn>, step: Step) -> Message {
    let (data, operation) = (row.get("data"), row.get("surfaceOp"));
    let message = kind.get_message(data);
    let (content, source) = (message.get("content"), message.get("source"));
    let list_blocks = |name| content.items().filter(move |block| block.get("type").is(name));
    let read_seq = |value: Json<'_>| value.index().map(Seq);
    let read_call =
        |block: Json<'_>| Some(ToolCall { id: block.get("id").string()?, name: block.get("name").string()? });
    let is_call_record = |record: Json<'_>| {
        record.get("type").is("tool-call-chunks") || record.get("chunk").get("blockType").is("tool-call")
    };
    Message {
        kind,
        id: message.get("id").string().unwrap_or_default(),
        source: source.get("kind").string().unwrap_or_default(),
        turn,
        step,
        is_empty: content.first().is_missing(),
        has_text: matches!(kind, Kind::User | Kind::Assistant)
            && list_blocks("text").any(|block| block.get("text").is_visible_text()),
        calls: list_blocks("tool-call").filter_map(read_call).collect(),
        has_dropped_call: list_blocks("tool-call").next().is_none() && data.get("stream").items().any(is_call_record),
        is_interrupted_result: data.get("error").get("code").is_any(INTERRUPTED_CALL_CODES),
        is_error: message.get("isError").is_true(),
        interrupted_at: data.get("interrupted").is_true().then(|| VisibleText::from_content(content).count_chars()),
        is_signed: source.get("replayState").get("response").get("api").is_any(SIGNING_APIS)
            && list_blocks("reasoning").next().is_some(),
        replaces: (read_seq(operation.get("startSeq")).zip(read_seq(operation.get("endSeq"))))
            .map(|(start_seq, end_seq)| Run { start_seq, end_seq }),
        // A live session lists every seq individually. The `[from, to]` pairs of a stored log are parsed only by
        // `rules`.
        sources: row.get("sourceEventSeqs").items().filter_map(read_seq).collect(),
    }
}
