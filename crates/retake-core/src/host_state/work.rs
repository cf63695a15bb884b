//! Background work that outlives the turn that started it: subagents, jobs, pending questions and reminders.

use std::ops::Range;

use retake_log::json::{Json, Parser};
use retake_log::rules::Kind;
use retake_log::{Seq, Turn};
use serde::Serialize;

use super::events;
use crate::session::Log;
use crate::work_event::WorkEvent;

/// The source kinds of messages that a tool queues for the next step.
const NEXT_STEP_SOURCES: [&str; 4] = ["working-directory", "tool-goal", "repeat-tool-reminder", "ptc-mode"];

/// A subagent or a job.
#[derive(Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Work {
    pub id: String,
    pub label: String,
    pub subagent: bool,
}

fn get_range_from_first_turn(log: &dyn Log, turns: &[Turn]) -> Option<Range<Seq>> {
    Some(log.get_turn_span(*turns.iter().min()?)?.start..log.next_seq())
}

fn is_in_turns(log: &dyn Log, seq: Seq, turns: &[Turn]) -> bool {
    events::find_open_turn(log, seq).is_some_and(|turn| turns.contains(&turn))
}

fn read_work_event(log: &dyn Log, seq: Seq) -> Option<WorkEvent> {
    log.read_row(seq, |row| WorkEvent::read(Kind::from_row(row), row))
}

fn read_work(log: &dyn Log, seq: Seq) -> Option<Work> {
    let (id, subagent) = match read_work_event(log, seq)? {
        WorkEvent::Subagent { id, .. } => (id, true),
        WorkEvent::Job(id) => (id, false),
        _ => return None,
    };
    let label = events::read_data(log, seq, |data| data.get("label").string()).unwrap_or_else(|| id.clone());
    Some(Work { id, label, subagent })
}

/// Lists the work started by `turns`. A subagent belongs to the turn that last sent it a task.
pub(super) fn list_started_work(log: &dyn Log, turns: &[Turn], own_from: Seq) -> Vec<Work> {
    let Some(span) = get_range_from_first_turn(log, turns) else { return Vec::new() };
    let jobs = log
        .list_within("job/registered", span.start.max(own_from)..span.end)
        .filter(|&seq| is_in_turns(log, seq, turns));
    let mut work: Vec<_> = jobs.filter_map(|seq| read_work(log, seq)).collect();

    // A subagent created outside a tool call belongs to a background workflow, and ends with that job.
    let mut subagents = log
        .list_within(Kind::Catalog.as_str(), own_from..span.end)
        .filter(|&seq| events::has_step_called(log, seq, |_| true))
        .peekable();
    if subagents.peek().is_none() {
        return work;
    }
    let calls = events::CALL_TYPES.into_iter().flat_map(|kind| log.list_within(kind, span.clone()));
    let tasks: Vec<_> = calls.filter_map(|seq| Some((seq, read_work_event(log, seq)?))).collect();
    work.extend(subagents.filter_map(|created| {
        let subagent = read_work(log, created)?;
        let WorkEvent::Subagent { id, name } = read_work_event(log, created)? else { return None };
        let targets_subagent =
            |event: &WorkEvent| matches!(event, WorkEvent::Task(to) if *to == id || Some(to) == name.as_ref());
        let subagent_tasks = tasks.iter().filter(|(_, event)| targets_subagent(event));
        is_in_turns(log, subagent_tasks.map(|&(seq, _)| seq).max().unwrap_or(created), turns).then_some(subagent)
    }));
    work
}

/// Returns the ids of the messages in the JSON array `inbox` that must not reach the model: reports from the removed
/// `work` and, if `is_last_turn_removed`, the messages that the last turn's tools queued for the next step.
pub fn list_obsolete_messages(inbox: &str, work: &[String], is_last_turn_removed: bool) -> Vec<String> {
    let mut parser = Parser::default();
    let messages = parser.parse(inbox.as_bytes()).unwrap_or_default().items();
    let is_obsolete = |message: &Json<'_>| {
        matches!(WorkEvent::from_message(*message), Some(WorkEvent::Report(id)) if work.contains(&id))
            || is_last_turn_removed && message.get("source").get("kind").is_any(&NEXT_STEP_SOURCES)
    };
    messages.filter(is_obsolete).filter_map(|message| message.get("id").string()).collect()
}

struct ToolResult {
    call_id: String,
    text: String,
}

/// Lists the results of all calls to `tool` in `turns`, whether direct or from a program.
fn list_tool_results(log: &dyn Log, tool: &str, turns: &[Turn]) -> Vec<ToolResult> {
    let Some(span) = get_range_from_first_turn(log, turns) else { return Vec::new() };
    let list_by_kind = |kind: Kind| log.list_within(kind.as_str(), span.clone());
    let read_call_id =
        |data: Json<'_>, key| data.get(key).string().filter(|_| data.get("name").is(tool) && events::is_original(data));
    let mut results = Vec::new();
    for call in list_by_kind(Kind::ToolCall) {
        let Some(call_id) = events::read_data(log, call, |data| read_call_id(data, "callId")) else { continue };
        let read_result_text =
            |message: Json<'_>| message.get("toolCallId").is(&call_id).then(|| events::extract_text(message));
        let own_turn = events::find_open_turn(log, call)
            .filter(|turn| turns.contains(turn))
            .and_then(|turn| log.get_turn_span(turn));
        let after = log.list_within(Kind::ToolResult.as_str(), call..own_turn.map_or(call, |span| span.end));
        let text = after.filter_map(|seq| log.read_message(seq, read_result_text)).last();
        results.extend(text.map(|text| ToolResult { call_id, text }));
    }
    let read_dispatch = |data: Json<'_>| {
        Some(ToolResult { call_id: read_call_id(data, "subCallId")?, text: events::extract_text(data) })
    };
    results.extend(
        list_by_kind(Kind::Dispatch)
            .filter_map(|seq| events::read_data(log, seq, read_dispatch).filter(|_| is_in_turns(log, seq, turns))),
    );
    results
}

/// Returns the call ids of the timed questions in `turns` whose result is `pending`.
pub fn list_pending_questions(log: &dyn Log, turns: &[Turn]) -> Vec<String> {
    let is_pending =
        |text: &str| Parser::default().parse(text.as_bytes()).is_ok_and(|result| result.get("pending").is_true());
    let has_question = |turn: &Turn| {
        log.read_turn_events(*turn).iter().any(|marked| matches!(marked.work, Some(WorkEvent::Question(_))))
    };
    let question_turns: Vec<_> = turns.iter().copied().filter(has_question).collect();
    let results = list_tool_results(log, "ask_user_question", &question_turns).into_iter();
    results.filter(|result| is_pending(&result.text)).map(|result| result.call_id).collect()
}

/// Filters `ids` to the reminders that were created in `turns`.
pub fn filter_created_reminders(log: &dyn Log, turns: &[Turn], mut ids: Vec<String>) -> Vec<String> {
    let results = if ids.is_empty() { Vec::new() } else { list_tool_results(log, "schedule_create", turns) };
    ids.retain(|id| results.iter().any(|result| result.text.contains(id)));
    ids
}

/// Whether `turns` called `schedule_create` and received a result, whether or not the reminder is still active.
pub fn has_created_reminders(log: &dyn Log, turns: &[Turn]) -> bool {
    !list_tool_results(log, "schedule_create", turns).is_empty()
}
