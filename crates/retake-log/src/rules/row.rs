//! Decodes a row into the fields that the rules need. Rows are independent, so they can be decoded in parallel.

use super::admission::check_admission;
use super::compaction::{CompactionId, ShadowedRange};
use super::dispatches::Dispatch;
use super::inbox::Splice;
use super::kind::Kind;
use super::lineage::{Child, read_child, read_delivery};
use super::message::Message;
use super::meter::Stream;
use super::problem::{CheckResult, Problem, reject, require};
use super::request::RequestHeader;
use super::retries::Retry;
use super::settings::{self, Setting};
use super::sources::Sources;
use super::surface::Offload;
use super::titles::read_title;
use super::turns::{Call, StepLocation};
use crate::json::{Digest, Json, Parser};
use crate::{Seq, Turn};

pub(crate) const ROW_KEYS: &[&str] = &["type", "seq", "time", "data", "surfaceOp", "sourceEventSeqs", "ignorable"];

/// A row that has passed or failed all checks that need no other row.
#[derive(Clone, Debug)]
pub struct Row {
    pub kind: Kind,
    /// The value of the row's `seq` field.
    pub seq: Option<Seq>,
    pub time: i64,
    pub(super) setting: Option<Setting>,
    pub(super) payload: Result<Payload, Box<RowError>>,
}

/// A problem that is detectable from the row alone.
#[derive(Clone, Debug)]
pub(super) struct RowError {
    pub stage: Stage,
    pub problem: Problem,
}

/// The loader stage that detects a problem, which determines whether the host tolerates it in the log's tail.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stage {
    /// The host always rejects the log.
    Admission,
    /// The row is not an event, so the host may treat it as the start of a torn tail.
    Envelope,
    /// The host rejects the log unless the row is in a torn tail.
    Contents,
}

#[derive(Clone, Debug)]
pub(super) enum Payload {
    None,
    TurnStart(StepLocation),
    TurnEnd(StepLocation),
    StepStart(StepLocation),
    StepEnd(StepLocation),
    Message(Box<Message>),
    Attempt { location: StepLocation, stream: Box<Stream> },
    ToolCall { location: StepLocation, call: Call },
    Dispatch(Dispatch),
    RequestHeader(RequestHeader),
    RequestContext,
    Retry(Box<Retry>),
    Title(Vec<Seq>),
    CommandRun(Digest),
    CommandDone { id: Digest, source: Option<Seq> },
    CompactionStart { compaction_id: CompactionId, turn: Option<Turn> },
    Summary { compaction_id: CompactionId, span: Box<ShadowedRange> },
    CompactionEnd { compaction_id: CompactionId, turn: Option<Turn>, failed: bool },
    Prune(Box<ShadowedRange>),
    Offload(Vec<Offload>),
    Splice(Splice),
    Delivery(Digest),
    Child(Option<Child>),
    EndSeed { inherited: bool },
}

impl Row {
    pub fn decode(parser: &mut Parser, line: &[u8]) -> Self {
        match parser.parse(line) {
            Ok(json) => Self::read(json),
            Err(error) => Self::from_parse_error(error.into()),
        }
    }

    /// Creates the row for a line that failed to parse.
    pub fn from_parse_error(problem: Problem) -> Self {
        let row_error = RowError { stage: Stage::Envelope, problem };
        Self { kind: Kind::Unknown, seq: None, time: 0, setting: None, payload: Err(Box::new(row_error)) }
    }

    pub fn read(row: Json<'_>) -> Self {
        Self::read_as(Kind::from_row(row), row)
    }

    /// Like [`Self::read`], with a `kind` resolved by a [`Vocabulary`](super::Vocabulary).
    pub fn read_as(kind: Kind, row: Json<'_>) -> Self {
        let data = row.get("data");
        let (seq, time) = (row.get("seq").index().map(Seq), row.get("time").integer());
        let to_row_error = |stage| move |problem| Box::new(RowError { stage, problem });
        let payload = check_admission(kind, row, data)
            .map_err(to_row_error(Stage::Admission))
            .and_then(|()| validate_envelope(kind, row, seq, time).map_err(to_row_error(Stage::Envelope)))
            .and_then(|sources| read_payload(kind, row, data, sources).map_err(to_row_error(Stage::Contents)));
        Self { kind, seq, time: time.unwrap_or_default(), setting: settings::read_setting(kind, row), payload }
    }

    /// The problem that is detectable from the row alone, if any.
    pub fn problem(&self) -> Option<&Problem> {
        self.payload.as_ref().err().map(|row_error| &row_error.problem)
    }

    pub(super) fn stage(&self) -> Option<Stage> {
        self.payload.as_ref().err().map(|row_error| row_error.stage)
    }
}

fn validate_envelope(kind: Kind, row: Json<'_>, seq: Option<Seq>, time: Option<i64>) -> CheckResult<Sources> {
    let named = kind != Kind::Unknown || row.get("type").is_string();
    require!(named && seq.is_some(), BadRow, "the line is not an event with a type and a seq");
    require!(time.is_some(), BadRow, "the time of {kind} is {}", row.get("time"));
    if let Some(key) = row.find_unknown_key(ROW_KEYS) {
        reject!(BadRow, "{kind} has the unknown field {key}");
    }
    let (data, ignorable) = (row.get("data"), row.get("ignorable"));
    require!(if kind == Kind::EndSeed { data.is_object() } else { data.exists() }, BadRow, "{kind} has no data");
    require!(ignorable.is_missing() || ignorable.is_true(), BadRow, "ignorable is {ignorable}, not true");
    Sources::read(row.get("sourceEventSeqs"), seq)
}

fn read_payload(kind: Kind, row: Json<'_>, data: Json<'_>, sources: Sources) -> CheckResult<Payload> {
    if kind == Kind::Unknown {
        let name = row.get("type");
        require!(
            row.get("ignorable").is_true(),
            UnknownEvent,
            "the event type {name} is unknown; a newer DSH or a plugin may have written it"
        );
        return Ok(Payload::None);
    }
    if kind.role().is_some() {
        return Ok(Payload::Message(Box::new(Message::read(kind, row, data, sources)?)));
    }
    require!(
        row.get("surfaceOp").is_missing() && row.get("sourceEventSeqs").is_missing(),
        BadRow,
        "{} is no message, yet it has a surfaceOp or sourceEventSeqs",
        row.get("type")
    );
    if let Some(list) = kind.get_message_list(data) {
        let sourced =
            list.is_array() && list.items().all(|message| message.get("source").get("kind").is_nonempty_string());
        require!(sourced, BadMessage, "{kind} must hold messages that have a source");
    }
    let require_name = |key| {
        require!(data.get(key).is_nonempty_string(), BadEvent, "{kind} has no {key}");
        Ok(data.get(key).digest())
    };
    Ok(match kind {
        Kind::TurnStart => Payload::TurnStart(StepLocation::read(data)),
        Kind::TurnEnd => {
            // DSH 0.2.1 reads the reason only in a subagent's log, and never `reason.error`.
            let reason = data.get("reason");
            require!(!reason.is_nullish(), MissingReason, "{kind} has no reason");
            let lacks_error = reason.get("kind").is("error") && reason.get("error").is_nullish();
            require!(!lacks_error, MissingReason, "{kind} has the reason \"error\" but no reason.error");
            Payload::TurnEnd(StepLocation::read(data))
        }
        Kind::StepStart => Payload::StepStart(StepLocation::read(data)),
        Kind::StepEnd => Payload::StepEnd(StepLocation::read(data)),
        Kind::Attempt => {
            Payload::Attempt { location: StepLocation::read(data), stream: Box::new(Stream::read(kind, data)?) }
        }
        Kind::ToolCall => {
            Payload::ToolCall { location: StepLocation::read(data), call: Call::read(data.get("callId"), data)? }
        }
        Kind::DispatchStart | Kind::Dispatch => Payload::Dispatch(Dispatch {
            id: require_name("subCallId")?,
            root: require_name("rootCallId")?,
            parent: require_name("parentCallId")?,
            call: Call::compute_signature(data),
        }),
        Kind::RequestHeader => Payload::RequestHeader(RequestHeader::read(data)?),
        Kind::RequestContext => {
            require!(data.is_object(), BadEvent, "{kind} has no data");
            Payload::RequestContext
        }
        Kind::Retry | Kind::RetryStarted => Payload::Retry(Box::new(Retry::read(require_name("retryId")?, data)?)),
        Kind::Title | Kind::TitleRequest => Payload::Title(read_title(kind, data)?),
        Kind::CommandRun => {
            let args = data.get("args");
            require!(!data.get("name").is("plan") || args.is_missing() || args.is_string(), BadEvent, "args is {args}");
            Payload::CommandRun(require_name("commandId")?)
        }
        Kind::CommandDone => {
            let source = data.get("sourceEventSeq");
            let valid = source.is_missing() || (source.index().is_some() && data.get("kind").is("success"));
            require!(valid, BadReference, "{kind} may not have the sourceEventSeq {source}");
            Payload::CommandDone { id: require_name("commandId")?, source: source.index().map(Seq) }
        }
        Kind::CompactionStart => {
            require_name("compactionId")?;
            Payload::CompactionStart { compaction_id: CompactionId::read(data), turn: CompactionId::read_turn(data)? }
        }
        Kind::Summary => Payload::Summary {
            compaction_id: CompactionId::read(data),
            span: Box::new(ShadowedRange::read(kind, data)?),
        },
        Kind::CompactionEnd => Payload::CompactionEnd {
            compaction_id: CompactionId::read(data),
            turn: CompactionId::read_turn(data)?,
            failed: data.get("error").exists(),
        },
        Kind::Prune => Payload::Prune(Box::new(ShadowedRange::read(kind, data)?)),
        Kind::ImageOffload => Payload::Offload(Offload::read_all(data)?),
        Kind::Inbox => Payload::Splice(Splice::read(data)?),
        Kind::Delivery => read_delivery(row, data)?.map_or(Payload::None, Payload::Delivery),
        Kind::Catalog => Payload::Child(read_child(data)),
        Kind::EndSeed => Payload::EndSeed { inherited: data.get("inherited").is_true() },
        Kind::Descriptor | Kind::TeamMessage | Kind::Unchecked => Payload::None,
        _ => {
            require!(!data.is_null(), BadEvent, "{kind} has no data");
            Payload::None
        }
    })
}
