//! Validates each row against the state accumulated from earlier rows.

use std::cmp::Ordering;
use std::collections::HashSet;

use super::compaction::Compactions;
use super::dispatches::Dispatches;
use super::header::Header;
use super::inbox::Inbox;
use super::kind::Kind;
use super::lineage::Lineage;
use super::message::{Message, Role};
use super::meter::Meter;
use super::problem::{CheckResult, Code, Problem, reject, require};
use super::request::Requests;
use super::retries::Retries;
use super::row::{Payload, Row};
use super::settings::Settings;
use super::surface::{Node, Surface};
use super::timing::Timing;
use super::turns::{OpenCall, StepLocation, Turns};
use crate::json::{Digest, Parser};
use crate::{Seq, Step, Turn};

/// The state of a valid log at a seq where no tool call is open.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Position {
    pub next_seq: Seq,
    /// The open turn.
    pub turn: Option<Turn>,
    /// The open step.
    pub step: Option<Step>,
    pub surface: Vec<Seq>,
    /// Whether the first node of the surface is a system message.
    pub system_head: bool,
}

/// The validator state after a valid log prefix. A rejected row leaves the state unchanged.
#[derive(Clone, Debug, Default)]
pub struct Rules {
    next_seq: Seq,
    turns: Turns,
    surface: Surface,
    compactions: Compactions,
    dispatches: Dispatches,
    requests: Requests,
    retries: Retries,
    inbox: Inbox,
    lineage: Lineage,
    meter: Meter,
    timing: Timing,
    settings: Settings,
    commands: HashSet<Digest>,
    /// The seqs of `command/run` and `command/done` rows, ascending. `questions` holds those of user-authored messages.
    command_rows: Vec<Seq>,
    questions: Vec<Seq>,
}

impl Rules {
    pub fn new(header: &Header) -> Self {
        Self { lineage: Lineage::new(header), ..Self::default() }
    }

    /// Creates a validator in the middle of a log. It rejects rows that depend on state missing from `position`.
    pub fn resume(position: Position) -> Self {
        Self {
            next_seq: position.next_seq,
            turns: Turns::resume(StepLocation { turn: position.turn, step: position.step }),
            surface: Surface::resume(&position.surface, position.system_head),
            ..Self::default()
        }
    }

    /// Validates the next event. `line` is a JSON object with `type`, `seq`, `time` and `data`.
    pub fn accept_line(&mut self, line: &str) -> Result<(), Problem> {
        self.accept_row(&Row::decode(&mut Parser::default(), line.as_bytes()))
    }

    pub fn accept_row(&mut self, row: &Row) -> Result<(), Problem> {
        let seq = self.next_seq;
        self.apply_row(row).map_err(|problem| if problem.seq.is_some() { problem } else { problem.at_seq(seq) })?;
        if let Some(setting) = row.setting {
            self.settings.set(row.kind, seq, setting);
        }
        self.next_seq = seq.next();
        Ok(())
    }

    /// Runs the checks that apply at the end of the log. An open turn is valid: the host closes it on resume.
    pub fn finish(&self) -> Result<(), Problem> {
        self.lineage.finish()?;
        self.compactions.finish()?;
        self.meter.finish()?;
        self.settings.finish()
    }

    /// Returns the problems that the host's loader accepts but providers reject.
    pub fn find_warnings(&self) -> impl Iterator<Item = Problem> {
        self.surface.nodes().iter().filter(|node| node.has_lone_surrogate()).map(|node| {
            let message = "a message in the context holds half a surrogate pair, which providers reject";
            Code::LoneSurrogate.with_message(message).at_seq(node.seq)
        })
    }

    pub fn next_seq(&self) -> Seq {
        self.next_seq
    }

    pub fn open_turn(&self) -> Option<Turn> {
        self.turns.open.turn
    }

    pub fn open_step(&self) -> Option<Step> {
        self.turns.open.step
    }

    /// The number of the last turn, open or closed, or 0 if there is none.
    pub fn latest_turn(&self) -> Turn {
        self.turns.latest_turn
    }

    /// The number of the last step of the last turn, open or closed, or 0 if there is none.
    pub fn latest_step(&self) -> Step {
        self.turns.latest_step
    }

    /// The tool calls that have no result yet, in request order.
    pub fn open_calls(&self) -> Vec<OpenCall> {
        self.turns.open_calls()
    }

    pub fn surface(&self) -> &[Node] {
        self.surface.nodes()
    }

    pub(super) fn require_next_seq(&self, row: &Row) -> CheckResult {
        let (expected, found) = (self.next_seq, row.seq.unwrap_or(self.next_seq));
        match found.cmp(&expected) {
            Ordering::Equal => Ok(()),
            Ordering::Less => reject!(SeqRepeated, "seq {found} comes again where seq {expected} should be"),
            Ordering::Greater => {
                reject!(SeqGap, "events are missing: seq {found} comes where seq {expected} should be")
            }
        }
    }

    fn apply_row(&mut self, row: &Row) -> CheckResult {
        self.require_next_seq(row)?;
        let (kind, seq) = (row.kind, self.next_seq);
        match row.payload.as_ref().map_err(|row_error| row_error.problem.clone())? {
            Payload::None => {}
            Payload::TurnStart(location) => {
                self.turns.start_turn(*location)?;
                self.compactions.record_turn_boundary();
                self.settings.clear(Kind::Todos);
            }
            Payload::TurnEnd(location) => {
                self.turns.end_turn(*location)?;
                self.compactions.record_turn_boundary();
            }
            Payload::StepStart(location) => {
                self.turns.start_step(*location)?;
                self.timing = Timing::default();
            }
            Payload::StepEnd(location) => self.turns.end_step(*location)?,
            Payload::Message(message) => self.apply_message(kind, seq, message)?,
            Payload::Attempt { location, stream } => {
                self.turns.require_step(kind, *location)?;
                self.timing = self.timing.record_stream(kind, stream.first_token)?;
                self.meter.record_usage(seq, *location, stream);
            }
            Payload::ToolCall { location, call } => {
                self.turns.require_step(kind, *location)?;
                self.turns.start_call(seq, call)?;
            }
            Payload::Dispatch(dispatch) => {
                self.turns.require_turn(kind)?;
                match kind {
                    Kind::DispatchStart => self.dispatches.start_dispatch(*dispatch)?,
                    _ => self.dispatches.end_dispatch(*dispatch)?,
                }
            }
            Payload::RequestHeader(header) => {
                self.turns.require_turn(kind)?;
                self.requests.record_header(seq, header);
            }
            Payload::RequestContext => self.turns.require_turn(kind)?,
            Payload::Retry(retry) if kind == Kind::Retry => {
                self.retries.schedule_retry(retry, &self.turns, self.requests.provider)?;
            }
            Payload::Retry(retry) => {
                self.retries.start_retry(retry)?;
                self.meter.record_retry(retry.location);
            }
            Payload::Title(message_seqs) => {
                let is_human = message_seqs.iter().all(|seq| self.questions.binary_search(seq).is_ok());
                require!(is_human, BadReference, "{kind} cites an event that is not an earlier message of the user's");
            }
            Payload::CommandRun(id) => {
                require!(self.commands.insert(*id), BadEvent, "command/run repeats a commandId");
                self.command_rows.push(seq);
            }
            Payload::CommandDone { id, source } => {
                require!(self.commands.contains(id), BadReference, "command/done ends a command that never ran");
                let valid =
                    source.is_none_or(|source| source < seq && self.command_rows.binary_search(&source).is_err());
                require!(valid, BadReference, "the sourceEventSeq of command/done names no earlier outcome");
                self.command_rows.push(seq);
            }
            Payload::CompactionStart { compaction_id, turn } => {
                self.compactions.start_compaction(seq, *compaction_id, *turn, self.turns.open.turn)?
            }
            Payload::Summary { compaction_id, span } => {
                self.surface.require_exact_range(kind, span.range, &span.seqs)?;
                self.compactions.record_summary(*compaction_id, self.turns.open.turn)?;
                self.meter.declare_range(seq, span);
            }
            Payload::CompactionEnd { compaction_id, turn, failed } => {
                self.compactions.end_compaction(*compaction_id, *turn, *failed)?
            }
            Payload::Prune(span) => {
                self.surface.require_exact_range(kind, span.range, &span.seqs)?;
                self.meter.declare_range(seq, span);
            }
            Payload::Offload(targets) => self.surface.offload_images(targets)?,
            Payload::Splice(splice) => self.inbox.apply_splice(splice)?,
            Payload::Delivery(session) => self.lineage.record_delivery(seq, *session)?,
            Payload::Child(child) => self.lineage.record_child(seq, *child)?,
            Payload::EndSeed { inherited } => {
                if *inherited {
                    self.lineage.end_seed()?;
                }
                self.compactions.abandon_compaction();
            }
        }
        Ok(())
    }

    fn apply_message(&mut self, kind: Kind, seq: Seq, message: &Message) -> CheckResult {
        match (kind, message.replaces) {
            (Kind::User, _) => {}
            (Kind::ToolResult, Some(_)) => self.turns.require_turn(kind)?,
            _ => self.turns.require_step(kind, message.location)?,
        }
        let replaced = self.surface.validate_placement(kind, message)?;
        if let Some(range) = message.replaces {
            self.meter.require_declared_range(kind, seq, range)?;
        }
        match &message.role {
            Role::Developer(Some(added)) => self.requests.require_defined(added)?,
            Role::User { checkpoint: Some(compaction_id), .. } if replaced.is_some() => {
                self.compactions.require_open(kind, *compaction_id)?;
            }
            Role::User { is_human: true, .. } => self.questions.push(seq),
            Role::Assistant { calls, stream } => {
                let timing = self.timing.record_stream(kind, stream.first_token)?;
                self.turns.register_calls(seq, calls)?;
                self.timing = timing;
                self.meter.record_usage(seq, message.location, stream);
            }
            Role::Tool { call, closes_unstarted } if replaced.is_none() => {
                self.turns.close_call(call, *closes_unstarted)?
            }
            _ => {}
        }
        self.surface.insert_message(kind, seq, message, replaced);
        Ok(())
    }
}
