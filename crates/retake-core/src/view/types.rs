//! The view's types, which are serialized for the page.

use std::collections::BTreeMap;

use retake_log::Turn;
use retake_log::event::Ending;
use retake_log::stream::Usage;
use serde::{Deserialize, Serialize};

use crate::history::{ContinuationKind, LastText, Role, TakeState};

/// The maps are sparse: a turn that is in neither has a question, completed, and is the only take of that question.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct View {
    /// The visible rows, from top to bottom.
    pub screen: Vec<Row>,
    /// By [`Take::branch`], the last rows of the conversation before that change. See [`Take::row_index`].
    pub branches: BTreeMap<Turn, Vec<Row>>,
    /// The takes of each question, keyed by the turn that first asked it.
    pub threads: BTreeMap<Turn, QuestionTakes>,
    pub turns: BTreeMap<Turn, TurnView>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Row {
    /// Consecutive turns, none of them in [`View::threads`]. If `to` is `None`, the range includes all future turns.
    Turns { from: Turn, to: Option<Turn> },
    /// A take of a question in [`View::threads`].
    Take { thread: Turn, take: Turn, turns: Vec<Turn> },
    /// One collapsed row for `count` takes that were removed together. Restoring `take` with `later` restores them all.
    /// `rows` has those takes, and a collapsed row for each group below them that was removed earlier.
    #[serde(rename = "left")]
    Collapsed {
        take: Turn,
        #[cfg_attr(feature = "ts", ts(type = r#""discarded" | "rewound""#))]
        state: TakeState,
        count: usize,
        rows: Vec<Row>,
        later: Later,
    },
}

/// Whether an action keeps or removes the takes after its target.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum Later {
    /// "Only this turn".
    #[default]
    Keep,
    /// "From here on".
    Drop,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct TurnView {
    #[cfg_attr(feature = "ts", ts(type = r#""ask" | "unasked" | "continue" | "silent" | "empty""#))]
    pub role: Role,
    /// Its key in [`View::threads`], if it has one.
    pub thread: Option<Turn>,
    /// Whether its take has a question to regenerate from.
    pub askable: bool,
    pub broken: Option<BrokenTurn>,
}

/// Every take of one question, oldest first. At most one is active.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct QuestionTakes {
    pub takes: Vec<Take>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Take {
    /// The turn that began this take. It never changes.
    pub id: Turn,
    /// The turns to render. Never empty.
    pub turns: Vec<Turn>,
    pub model: Option<String>,
    pub state: TakeState,
    /// Its key in [`View::branches`], unless it is active.
    pub branch: Option<Turn>,
    /// The index of its row in that branch, or in [`View::screen`] if it is active. Paging to the take replaces its
    /// question's row, and all below, with the rows from this index on. `None` if it cannot be paged to.
    #[serde(rename = "rowIndex")]
    pub row_index: Option<usize>,
    pub hint: Option<String>,
    /// Whether the user changed its last text. It then shares turns with the take that it was made from.
    pub edited: bool,
    /// For a broken take, the id of the take to offer instead.
    pub fallback: Option<Turn>,
}

/// How a turn failed, and which of its output remains.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct BrokenTurn {
    pub ending: Ending,
    pub text: LastText,
    /// The length of the text in characters, if it is incomplete.
    pub chars: u32,
    /// Whether `restore` would keep lost text, or replace the stored attempt with a longer one.
    pub keepable: bool,
    /// Whether the turn has uncommitted text or reasoning, which streamed but is in no message.
    pub unsaid: bool,
    /// What `continue` would do. Only a take's last turn has it.
    pub onward: Option<ContinuationKind>,
    /// How many attempts of the last step failed.
    pub attempts: u32,
    /// The total usage of those attempts, if any reported it.
    pub usage: Option<Usage>,
}
