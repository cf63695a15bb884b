//! State that a single event sets completely: plan mode, the working directory and the to-do list.

use retake_log::Seq;
use retake_log::json::quote_string;
use retake_log::rules::Kind;
use serde::Serialize;

use super::authors::{self, Author, Transition};
use super::events;
use super::path_change::PathChange;
use crate::session::Log;

const PLAN_MODE: &str = "plan/mode";
/// DSH 0.2.1 writes the first type. Later hosts write the second and ignore the first.
const DIRECTORY: [&str; 2] = ["working-directory/change", "workspace-root/change"];
const TODOS: &str = "todo/write";

/// An event to append.
#[derive(Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Setting {
    pub kind: &'static str,
    /// The event's `data`, serialized as JSON.
    pub data: String,
}

impl Setting {
    pub(super) fn from_event(log: &dyn Log, kind: &'static str, seq: Seq) -> Option<Self> {
        events::read_data(log, seq, |data| Some(Self { kind, data: data.source_text().into() }))
    }
}

pub(super) fn compute_plan_mode_transition(log: &dyn Log, change: &PathChange) -> Option<Transition<Setting>> {
    let is_active =
        |seq: Option<Seq>| seq.is_some_and(|seq| events::data_matches(log, seq, |data| data.get("active").is_true()));
    // A take changes plan mode only by plan approval, which the host logs at the next step, possibly in another turn.
    let get_author = |seq| {
        let since = log.find_last(PLAN_MODE, seq).unwrap_or_default()..seq;
        let has_off_command = log.list_within("command/run", since.clone()).any(|run| {
            let is_off_argument = |args: String| args.trim() == "off";
            events::data_matches(log, run, |data| {
                data.get("name").is("plan") && data.get("args").string().is_some_and(is_off_argument)
            })
        });
        if has_off_command || is_active(Some(seq)) || events::find_open_turn(log, seq).is_none() {
            return Some(Author::User);
        }
        let calls = events::CALL_TYPES.into_iter().flat_map(|kind| log.list_within(kind, since.clone()));
        let mut reviews = calls.filter(|&call| {
            events::data_matches(log, call, |data| data.get("name").is("exit_plan_mode") && events::is_original(data))
        });
        Some(reviews.next().and_then(|call| events::find_open_turn(log, call)).map_or(Author::User, Author::Take))
    };
    let expected = is_active(authors::find_transition(log, change, &[PLAN_MODE], &get_author)?.to);
    let create_setting = |active| Setting { kind: PLAN_MODE, data: format!(r#"{{"active":{active}}}"#) };
    (expected != is_active(log.find_last(PLAN_MODE, log.next_seq())))
        .then(|| Transition { from: create_setting(!expected), to: create_setting(expected) })
}

pub(super) fn compute_directory_transition(log: &dyn Log, change: &PathChange) -> Option<Transition<Setting>> {
    let get_author = |seq| {
        let by_tool = events::find_open_turn(log, seq).filter(|_| events::has_step_called(log, seq, |_| true));
        Some(by_tool.map_or(Author::User, Author::Take))
    };
    let repeat_setting =
        |seq| Setting::from_event(log, DIRECTORY.into_iter().find(|kind| events::is_type(log, seq, kind))?, seq);
    let expected = authors::find_transition(log, change, &DIRECTORY, &get_author)?.to;
    let from = repeat_setting(authors::find_latest(log, &DIRECTORY, log.next_seq())?)?;
    // A host that writes the second event type ignores the first, so never restore a value of another type.
    let to = match expected.and_then(repeat_setting).filter(|setting| setting.kind == from.kind) {
        Some(setting) => setting,
        None => Setting { kind: from.kind, data: format!(r#"{{"cwd":{}}}"#, quote_string(change.project.as_deref()?)) },
    };
    (from != to).then_some(Transition { from, to })
}

/// The host displays only the latest turn's to-do list, so repeat the list of the path's last turn.
pub(super) fn plan_todos(log: &dyn Log, change: &PathChange) -> Option<Setting> {
    if change.is_from_unknown
        && log.find_last(TODOS, log.next_seq()) > log.find_last(Kind::TurnStart.as_str(), log.next_seq())
    {
        return None;
    }
    let last = change.after.iter().rfind(|&turn| turn != change.turn).filter(|_| !change.asks)?;
    let written =
        log.list_within(TODOS, log.get_turn_span(last)?).find(|&seq| events::find_open_turn(log, seq).is_some())?;
    Setting::from_event(log, TODOS, written)
}

/// Hosts after 0.2.1 remind the model of the last list in the log, regardless of its turn. Returns the setting that
/// makes it the last list written on the path, or an empty list.
pub(super) fn plan_reminded_todos(log: &dyn Log, change: &PathChange) -> Option<Setting> {
    let current = Setting::from_event(log, TODOS, log.find_last(TODOS, log.next_seq())?)?;
    let is_on_path = |&seq: &Seq| {
        !authors::is_plugin_event(log, seq)
            && events::find_open_turn(log, seq).is_some_and(|turn| change.after.contains(turn))
    };
    let expected = match log.list_within(TODOS, Seq(0)..log.next_seq()).find(is_on_path) {
        Some(seq) => Setting::from_event(log, TODOS, seq)?,
        None => Setting { kind: TODOS, data: r#"{"todos":[]}"#.into() },
    };
    (expected != current).then_some(expected)
}
