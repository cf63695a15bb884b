//! Which records an operation affects.

use serde::{Deserialize, Serialize};

use crate::record::Command;
use crate::tools::{CallKind, ToolCall};

/// The call name that represents all the calls of the turn's subagents in a record.
pub const SUBAGENTS_CALL: &str = "subagents";

#[derive(Debug, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Operation {
    /// The turns that the operation removes from the path. `added` has those that it adds.
    pub removed: Vec<u32>,
    pub added: Vec<u32>,
    /// For an Undo or a Redo, the turn of the operation that it reverses. A Redo reverses an Undo.
    pub undoes: Option<u32>,
    /// The logged data of each of these turns.
    pub turns: Vec<LoggedTurn>,
    pub has_store: bool,
}

#[derive(Debug, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
pub struct LoggedTurn {
    pub turn: u32,
    pub record: String,
    /// The record of what the turn's action restored.
    pub action_record: Option<String>,
    pub has_writing_subagent: bool,
    pub calls: Vec<LoggedCall>,
}

#[derive(Debug, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct LoggedCall {
    /// Its name in the record.
    pub name: String,
    pub call: ToolCall,
    pub succeeded: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub enum Direction {
    /// The record is replayed in reverse.
    #[serde(rename = "leaving")]
    Removed,
    #[serde(rename = "entering")]
    Added,
}

/// A call that ran according to the session's log, and so should have ended in the record.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(optional_fields))]
pub struct ExpectedCall {
    pub call: String,
    /// A file tool has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub command: Option<Command>,
}

#[derive(Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct RecordQuery {
    pub record: String,
    pub direction: Direction,
    pub calls: Vec<ExpectedCall>,
}

impl Operation {
    pub fn select_records(&self) -> Vec<RecordQuery> {
        let find_turn = |turn: &u32| self.turns.iter().find(|logged| logged.turn == *turn);
        let select_records = |turns: &[u32], direction: Direction| -> Vec<RecordQuery> {
            turns.iter().filter_map(|turn| self.get_query(find_turn(turn)?, direction)).collect()
        };
        let Some(undone) = self.undoes else {
            return select_records(&self.removed, Direction::Removed)
                .into_iter()
                .chain(select_records(&self.added, Direction::Added))
                .collect();
        };
        // Undo and Redo reverse what was written, not what was requested: the action's own writes, and its new take's.
        let new_turns: Vec<u32> = self.removed.iter().copied().filter(|turn| *turn >= undone).collect();
        let action = find_turn(&undone).and_then(|turn| turn.action_record.clone()).map(|record| RecordQuery {
            calls: vec![ExpectedCall { call: record.clone(), command: None }],
            record,
            direction: Direction::Removed,
        });
        select_records(&new_turns, Direction::Removed).into_iter().chain(action).collect()
    }

    /// None if the turn cannot have a record.
    fn get_query(&self, turn: &LoggedTurn, direction: Direction) -> Option<RecordQuery> {
        let mut calls = Vec::new();
        calls.extend(turn.has_writing_subagent.then(|| ExpectedCall { call: SUBAGENTS_CALL.into(), command: None }));
        let mut may_have_written = false;
        for logged in &turn.calls {
            let kind = logged.call.classify_call();
            may_have_written |= kind != CallKind::NonWriting;
            let command = match kind {
                CallKind::Editing if logged.succeeded => None,
                CallKind::Command { command } if logged.succeeded => Some(command),
                _ => continue,
            };
            calls.push(ExpectedCall { call: logged.name.clone(), command });
        }
        (!calls.is_empty() || (may_have_written && self.has_store)).then(|| RecordQuery {
            record: turn.record.clone(),
            direction,
            calls,
        })
    }
}
