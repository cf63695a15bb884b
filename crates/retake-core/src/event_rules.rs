//! Which events and fields the core reads, declared as data for the plugin.
//!
//! Serializing whole events into wasm would dominate the cost of opening a long log. The plugin therefore reduces each
//! event to a summary by [`create_summary_rules`], and decides when to run the fold by [`create_fold_rules`].
//! `./x build core` compiles both lists to `plugin/generated/event-rules.ts`. The first matching rule applies.
//!
//! The rules use two JSON notations:
//!
//! | Notation | As a pattern, it matches | As a selection, it copies |
//! |---|---|---|
//! | `true` | Any defined value | The whole value |
//! | A string | A string that contains a match of this JavaScript regular expression | Its first match |
//! | An array of scalars | Any of these values | |
//! | An array of one object | An array with an element that matches the object | |
//! | An object | An object whose fields all match | These fields, of an object or of each element of an array |
//!
//! When [`MarkedEvent::read`](crate::marked_event::MarkedEvent::read) or the fold starts to read another field or event type,
//! add it here. `tests/host/trimming.test.ts` compares a fold of summaries with a fold of whole events.

use retake_log::rules::Kind;
use serde::Serialize;
use serde_json::{Value, json};
use ts_rs::{Config, TS};

use crate::format::format2::COPY_KEY;
use crate::format::{RECORD_PREFIX, format1, format2};

/// A text's first non-whitespace character, and the next one, which shows whether a high surrogate is paired.
const TEXT_PREFIX: &str = r"[^\s\u0085].?";
/// A text whose first non-whitespace character is well-formed. `Json::is_visible_text` accepts every such text.
const VISIBLE_TEXT: &str = r"^[\s\u0085]*[^\s\u0085\p{Surrogate}]";

const JOB_REGISTERED: &str = "job/registered";
const JOB_SETTLED: &str = "job/settled";
const GOAL_CHANGE: &str = "goal/change";

/// Applies to an event whose type matches the pattern `event_type`, and which matches the pattern `condition`.
pub struct Rule<Output> {
    pub event_type: Value,
    pub condition: Option<Value>,
    /// `None` excludes the event, as does the absence of a matching rule.
    pub result: Option<Output>,
}

impl<Output> Rule<Output> {
    fn new(event_type: &Value, result: Option<Output>) -> Self {
        Self { event_type: event_type.clone(), condition: None, result }
    }

    fn with_condition(event_type: &Value, condition: Value, result: Option<Output>) -> Self {
        Self { condition: Some(condition), ..Self::new(event_type, result) }
    }
}

/// What an event means to the fold. The plugin buffers summaries until one has the role `complete` or `flush`.
///
/// A plain turn has a `turn-start`, a `question`, a `job-end` for each `job-start`, and no `significant` event, and ends
/// with `complete`. It adds nothing to the history, so the plugin discards its buffer without running the fold.
#[derive(Clone, Copy, Serialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum FoldRole {
    TurnStart,
    Question,
    /// Affects the history only if its turn is not plain.
    Routine,
    /// Sets state for later turns, so the latest one stays buffered after a plain turn.
    Retained,
    /// Paired with the `job-end` whose summary has equal `data`.
    JobStart,
    JobEnd,
    Significant,
    Complete,
    /// May change the view, so the fold runs at once.
    Flush,
}

fn match_types<const COUNT: usize>(kinds: [Kind; COUNT]) -> Value {
    json!(kinds.map(Kind::as_str)[..])
}

fn match_records() -> Value {
    json!(format!("^{}", RECORD_PREFIX.replace('/', r"\/")))
}

/// The rules that match what [`WorkEvent::read`](crate::work_event::WorkEvent::read) reads from a tool call or a goal
/// change.
fn create_work_rules<Output: Clone>(result: Output) -> [Rule<Output>; 3] {
    let calls = match_types([Kind::ToolCall, Kind::DispatchStart]);
    let is_work_tool = json!({ "data": { "name": ["ask_user_question", "create_goal", "send_message"] } });
    [
        Rule::with_condition(&calls, json!({ "data": { COPY_KEY: true } }), None),
        Rule::with_condition(&calls, is_work_tool, Some(result.clone())),
        Rule::with_condition(&json!([GOAL_CHANGE]), json!({ "data": { "operation": ["create"] } }), Some(result)),
    ]
}

fn select_event(data: Value) -> Option<Value> {
    let surface_op = json!({ "startSeq": true, "endSeq": true });
    Some(json!({ "type": true, "seq": true, "data": data, "surfaceOp": surface_op, "sourceEventSeqs": true }))
}

/// `text` is the selection for the text of each content block.
fn select_message(text: &Value) -> Value {
    json!({
        "id": true,
        "isError": true,
        "content": { "type": true, "text": text, "id": true, "name": true },
        "source": {
            "kind": true, "hint": true, COPY_KEY: true, "replayState": { "response": { "api": true } },
            "senderSessionId": true, "goalId": true, "callId": true,
        },
    })
}

/// Each result is the selection that produces the event's summary.
pub fn create_summary_rules() -> Vec<Rule<Value>> {
    let (keep_all, text_prefix) = (json!(true), json!(TEXT_PREFIX));
    let (user, assistant) = (match_types([Kind::User]), match_types([Kind::Assistant]));
    let message_data = json!({
        "turn": true, "step": true, "retake": true, "error": { "code": true }, "message": select_message(&text_prefix),
    });
    // The core reads the length of an interrupted text, and whether the stream began a call that the content lacks.
    let truncated_message = select_event(json!({
        "turn": true, "step": true, "retake": true, "interrupted": true, "message": select_message(&keep_all),
        "stream": { "type": true, "chunk": { "blockType": true } },
    }));
    let has_call = json!({ "data": { "message": { "content": [{ "type": ["tool-call"] }] } } });
    let has_call_deltas = json!({ "data": { "stream": [{ "type": ["tool-call-chunks"] }] } });
    let has_call_start = json!({ "data": { "stream": [{ "chunk": { "blockType": ["tool-call"] } }] } });
    // Only the text of a job's notice identifies the job.
    let is_job_notice = json!({ "data": { "source": { "kind": ["tool-jobs"] } } });
    let messages = match_types([Kind::Assistant, Kind::ToolResult, Kind::System, Kind::Developer]);
    let attempt = json!({ "step": true, "stream": { "type": true, "index": true, "texts": true, "chunk": true } });
    let header = json!({ "header": { "config": { "provider": true, "model": true } } });

    let mut rules = vec![
        Rule::new(&match_types([Kind::TurnStart, Kind::StepStart]), select_event(keep_all.clone())),
        Rule::new(&match_types([Kind::TurnEnd]), select_event(json!({ "reason": { "kind": true } }))),
        Rule::new(&match_types([Kind::RequestHeader]), select_event(header)),
        Rule::new(&match_types([Kind::Attempt]), select_event(attempt)),
        Rule::with_condition(&user, is_job_notice, select_event(select_message(&keep_all))),
        Rule::new(&user, select_event(select_message(&text_prefix))),
        Rule::with_condition(&assistant, json!({ "data": { "interrupted": true } }), truncated_message.clone()),
        Rule::with_condition(&assistant, has_call, select_event(message_data.clone())),
        Rule::with_condition(&assistant, has_call_deltas, truncated_message.clone()),
        Rule::with_condition(&assistant, has_call_start, truncated_message),
        Rule::new(&messages, select_event(message_data)),
        Rule::new(&match_types([Kind::Catalog]), select_event(json!({ "childId": true, "name": true }))),
        Rule::new(&json!([JOB_REGISTERED, JOB_SETTLED]), select_event(json!({ "jobId": true }))),
        Rule::new(&match_records(), select_event(keep_all)),
    ];
    rules.extend(create_work_rules(json!({ "type": true, "seq": true, "data": true })));
    rules
}

/// The role of each event in the fold.
pub fn create_fold_rules() -> Vec<Rule<FoldRole>> {
    use FoldRole::*;
    let (user, assistant) = (match_types([Kind::User]), match_types([Kind::Assistant]));
    let (result, turn_end) = (match_types([Kind::ToolResult]), match_types([Kind::TurnEnd]));
    let match_user_source = |source: Value| json!({ "data": { "source": source } });
    let match_message = |message: Value| json!({ "data": { "message": message } });
    let is_replacement = json!({ "surfaceOp": { "startSeq": true } });
    let is_copy = json!({ COPY_KEY: true });
    let has_text = json!({ "content": [{ "type": ["text"], "text": VISIBLE_TEXT }] });
    // These open a plan or annotate the log. The view does not change until a later record.
    let deferred_records =
        json!([format2::BEGIN, format1::LEAVE, format!("{RECORD_PREFIX}state"), format!("{RECORD_PREFIX}files")]);

    let mut rules = vec![
        Rule::new(&match_types([Kind::TurnStart]), Some(TurnStart)),
        Rule::with_condition(&turn_end, json!({ "data": { "reason": { "kind": ["completed"] } } }), Some(Complete)),
        Rule::new(&turn_end, Some(Flush)),
        Rule::new(&match_types([Kind::RequestHeader]), Some(Retained)),
        Rule::new(&match_types([Kind::Attempt]), Some(Routine)),
        Rule::with_condition(&match_types([Kind::User, Kind::Assistant, Kind::ToolResult]), is_replacement, None),
        Rule::with_condition(&user, match_user_source(is_copy.clone()), None),
        Rule::with_condition(&user, match_user_source(json!({ "kind": ["user"] })), Some(Question)),
        // A report from the subagent, job, goal or question of an earlier turn.
        Rule::with_condition(&user, match_user_source(json!({ "kind": ["tool-jobs"] })), Some(Significant)),
        Rule::with_condition(&user, match_user_source(json!({ "senderSessionId": true })), Some(Significant)),
        Rule::with_condition(&user, match_user_source(json!({ "goalId": true })), Some(Significant)),
        Rule::with_condition(&user, match_user_source(json!({ "callId": true })), Some(Significant)),
        Rule::new(&user, Some(Routine)),
        Rule::with_condition(
            &match_types([Kind::Assistant, Kind::ToolResult]),
            match_message(json!({ "source": is_copy })),
            None,
        ),
        Rule::with_condition(&assistant, match_message(has_text), Some(Routine)),
        Rule::with_condition(
            &assistant,
            match_message(json!({ "content": [{ "type": ["tool-call"] }] })),
            Some(Routine),
        ),
        // With neither text nor a tool call, the turn may end as `Ending::Unanswered`.
        Rule::new(&assistant, Some(Significant)),
        Rule::with_condition(&result, match_message(json!({ "isError": [true] })), Some(Routine)),
        Rule::new(&match_types([Kind::Catalog]), Some(Significant)),
        Rule::new(&json!([JOB_REGISTERED]), Some(JobStart)),
        Rule::new(&json!([JOB_SETTLED]), Some(JobEnd)),
        Rule::new(&deferred_records, Some(Significant)),
        Rule::new(&match_records(), Some(Flush)),
    ];
    rules.extend(create_work_rules(Significant));
    rules
}

/// The TypeScript declaration of [`FoldRole`].
pub fn declare_fold_role() -> String {
    format!("{}export {}\n", FoldRole::docs().unwrap_or_default(), FoldRole::decl(&Config::new()))
}
