//! Format 1. Its plans append every added take to the end of the context. Kept text and [`Lost`] still use this format.

use retake_log::Turn;
use serde::{Deserialize, Serialize};

use super::version::Version;

pub const LEAVE: &str = "plugin:dsh-retake/leave";
pub const DONE: &str = "plugin:dsh-retake/done";
pub const LOST: &str = "plugin:dsh-retake/lost";

/// Opens a plan.
#[derive(Clone, Debug, Deserialize)]
pub struct Leave {
    pub v: Version<1>,
    pub takes: Vec<RemovedTake>,
}

#[derive(Clone, Debug, Deserialize)]
pub struct RemovedTake {
    pub of: TakeRef,
    pub state: State,
}

#[derive(Clone, Debug, Deserialize)]
pub struct TakeRef {
    #[serde(rename = "thread")]
    pub question_id: Turn,
    pub take: Turn,
    pub model: Option<String>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum State {
    Replaced,
    Discarded,
    Rewound,
}

/// Closes a plan.
#[derive(Clone, Debug, Deserialize)]
pub struct Done {
    pub v: Version<1>,
    pub role: Role,
    /// The take that the plan's turn extends.
    pub of: Option<TakeRef>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    Ask,
    Continue,
    /// The turn contains a copy of the whole take under new ids, including any lost text.
    Copy,
    #[serde(rename = "silent")]
    Hidden,
}

/// Text from the journal of a turn that the host had already closed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Lost {
    pub v: Version<1>,
    pub turn: Turn,
    pub route: Route,
    pub texts: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Route {
    pub provider: String,
    pub model: String,
}
