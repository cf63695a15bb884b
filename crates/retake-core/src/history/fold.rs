//! The fold from events to a history.

use retake_log::event::{Body, Ending, Message};
use retake_log::rules::Kind;
use retake_log::stream::VisibleText;
use retake_log::{Seq, Turn};
use serde::{Deserialize, Serialize};

use super::evictions::record_eviction;
use super::last_step::LastStep;
use super::plan_records;
use super::triggers::{self, Trigger, WorkOwners};
use super::types::{DeferredReport, History, LastText, Role};
use crate::format::{LegacyPlanReader, Record, format1, format2};
use crate::marked_event::MarkedEvent;

/// The state of the fold. It can be serialized and restored after any event.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Fold {
    pub history: History,
    pub progress: Progress,
}

/// The state that is needed only to fold further events.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Progress {
    model: Option<String>,
    open: Option<OpenTurn>,
    owners: WorkOwners,
    legacy_plans: LegacyPlanReader,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct OpenTurn {
    turn: Turn,
    asked: bool,
    /// The messages that may have triggered the turn, each with its id.
    triggers: Vec<(String, Trigger)>,
    /// Whether the model produced a non-empty message. `completed_steps` counts those with text or calls that were not
    /// interrupted.
    answered: bool,
    completed_steps: u32,
    /// Whether the model produced text or a tool call.
    progressed: bool,
    /// Whether the turn started with the instruction to continue.
    instructed: bool,
    plan: PlanStage,
    last: LastStep,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
enum PlanStage {
    #[default]
    None,
    Open,
    Closed,
}

impl Fold {
    pub fn push(&mut self, marked: &MarkedEvent) {
        if let Some(record) = &marked.record {
            return self.read_record(marked.event.seq, record);
        }
        match &marked.event.body {
            Body::TurnStart(turn) => self.progress.open = Some(OpenTurn { turn: *turn, ..OpenTurn::default() }),
            Body::TurnEnd(ending) => self.end_turn(*ending),
            Body::Header(route) => self.progress.model = Some(route.model.clone()),
            body => {
                let Some(open) = &mut self.progress.open else { return };
                let trigger = marked.work.as_ref().and_then(|event| self.progress.owners.push(open.turn, event));
                if let (Some(trigger), Body::Message(message), false) = (trigger, body, open.answered) {
                    open.triggers.push((message.id.clone(), trigger));
                }
                open.last.push(marked);
                if let (Body::Message(message), None) = (body, &marked.marks.copy) {
                    open.record_message(message);
                }
            }
        }
    }

    /// The latest step of the open turn. Just before `turn/end`, it has any text that the turn lost.
    pub fn last_step(&self) -> Option<&LastStep> {
        self.progress.open.as_ref().map(|open| &open.last)
    }

    fn read_record(&mut self, seq: Seq, record: &Record) {
        let history = &mut self.history;
        match (record, &mut self.progress.open) {
            (Record::Lost(lost), Some(open)) if lost.turn == open.turn => {
                open.last.offer_text(Some(seq), VisibleText(lost.texts.clone()));
            }
            (Record::Lost(lost), _) => record_lost_text(history, seq, lost),
            (_, None) => {}
            (Record::Withdrawn(record), Some(open)) => {
                record_eviction(history, record.turn, open.turn, LastText::Withdrawn)
            }
            (Record::Rejected(record), Some(open)) => {
                record_eviction(history, record.turn, open.turn, LastText::Rejected)
            }
            (Record::Begin, Some(open)) => open.plan = PlanStage::Open,
            (Record::Path(path), Some(open)) => {
                plan_records::apply_record(history, open.turn, path);
                (open.plan, open.instructed) = (PlanStage::Closed, path.role == format2::Role::Continue);
                self.progress.legacy_plans = LegacyPlanReader::default();
            }
            (Record::LegacyPlan(record), Some(open)) => {
                let is_closed = self.progress.legacy_plans.apply_record(history, open.turn, record);
                open.plan = if is_closed { PlanStage::Closed } else { PlanStage::Open };
            }
        }
    }

    /// Ends the open turn, if any. Also call this for a turn that has no `turn/end` in the log.
    pub fn end_turn(&mut self, ending: Option<Ending>) {
        let Some(open) = self.progress.open.take() else { return };
        let history = &mut self.history;
        let role = match open.plan {
            PlanStage::Closed => history.get_row(open.turn).role,
            PlanStage::Open => {
                history.pending.torn.push(open.turn);
                Role::Hidden
            }
            PlanStage::None if open.asked => Role::Ask,
            PlanStage::None if let Some(&(_, trigger)) = open.triggers.first() => {
                triggers::attach_turn(history, open.turn, trigger)
            }
            PlanStage::None if open.answered || open.last.attempts > 0 => Role::Unprompted,
            PlanStage::None if ending.is_some() => Role::Empty,
            PlanStage::None => Role::Hidden,
        };
        let consumed_trigger_count = usize::from(open.plan == PlanStage::None && !open.asked);
        history.deferred_reports.extend(open.triggers.iter().skip(consumed_trigger_count).filter_map(
            |(id, trigger)| match *trigger {
                Trigger::WorkOf(sender) => Some((id.clone(), DeferredReport { sender, entered_in: open.turn })),
                Trigger::Retry => None,
            },
        ));
        let ending = ending.or(open.last.is_reasoning_only().then_some(Ending::Unanswered));
        if let Some(ending) = ending.filter(|_| role.is_request_turn() || role == Role::Empty) {
            history.failures.insert(open.turn, open.last.to_failure(ending, open.completed_steps));
        }
        if (role, open.plan) == (Role::Ask, PlanStage::None) {
            return;
        }
        if open.instructed && !open.progressed {
            history.pending.unanswered = Some(open.turn);
        }
        let row = history.get_row_mut(open.turn);
        row.role = role;
        if (role, open.plan) == (Role::Ask, PlanStage::Closed) {
            row.model.clone_from(&self.progress.model);
        }
    }
}

impl OpenTurn {
    fn record_message(&mut self, message: &Message) {
        match message.kind {
            _ if message.replaces.is_some() => {}
            Kind::User => self.asked |= message.source == "user",
            Kind::Assistant => {
                let progresses = message.has_text || !message.calls.is_empty();
                self.answered |= !message.is_empty;
                self.progressed |= progresses;
                self.completed_steps += u32::from(progresses && message.interrupted_at.is_none());
            }
            _ => {}
        }
    }
}

fn record_lost_text(history: &mut History, seq: Seq, lost: &format1::Lost) {
    if let Some(failure) = history.failures.get_mut(&lost.turn) {
        (failure.text, failure.calls_tools) = (LastText::Lost, false);
        failure.chars = VisibleText(lost.texts.clone()).count_chars();
        failure.source = Some(seq);
    }
    if history.get_row(lost.turn).role == Role::Empty {
        history.get_row_mut(lost.turn).role = Role::Unprompted;
    }
}
