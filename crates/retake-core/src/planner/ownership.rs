//! Message ownership. A take's messages are removed and restored with it. Other messages keep their position.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use retake_log::Turn;

use crate::format;
use crate::history::{History, Role, StepRange};
use crate::session::{Node, Purpose, Session};

/// Context that the host adds for one question. It precedes the first answer, and still belongs to the take.
const QUESTION_CONTEXT_SOURCES: &[&str] =
    &["session-reference", "skill-invocation", "model-selection", format::COPY_SOURCE];
/// Context that every request has once. The host searches the surface for it, and adds it if it is missing.
const PERSISTENT_SOURCES: &[&str] = &["agent-instructions", "runtime-context", "skill-catalog"];
/// Notices of the user's actions, which remain valid when the take that contains them is removed.
const USER_ACTION_SOURCES: &[&str] = &["plan-mode", FILES_NOTE_SOURCE, "user-approval"];
pub(super) const FILES_NOTE_SOURCE: &str = "retake-files";
/// Each of these reports a new event, so a later message of the same kind does not supersede it.
const EVENT_SOURCES: &[&str] = &[
    "agent-message",
    "cordis-host-runner",
    "goal",
    "schedule",
    "subagent-report",
    "subagent-settled",
    "team-message",
    "tool-jobs",
    "user-question-reply",
    "webhook",
];

pub(super) fn is_persistent(node: &Node) -> bool {
    PERSISTENT_SOURCES.contains(&&*node.source)
}

/// Whether a message that was added with a question is superseded when the new turn adds one of the same kind.
pub(super) fn is_renewable(node: &Node) -> bool {
    !is_persistent(node) && !is_notice(node)
}

/// Whether `node` reports an event that the host does not report again.
pub(super) fn is_notice(node: &Node) -> bool {
    [USER_ACTION_SOURCES, EVENT_SOURCES].iter().any(|kinds| kinds.contains(&&*node.source))
}

/// Whether a copy of `node` keeps its `source.kind`. For most kinds the host would process the copy again, for example
/// by counting a goal round twice. For these kinds the host must be able to find it.
pub(super) fn copy_keeps_source(node: &Node) -> bool {
    node.purpose != Purpose::Other || is_persistent(node) || node.source == "user-question-reply"
}

/// A node, with the take whose step range contains it.
#[derive(Clone, Debug)]
pub(super) struct AttributedNode {
    pub node: Rc<Node>,
    pub last_turn: Option<Turn>,
    /// Whether that take owns it.
    pub is_owned: bool,
}

impl AttributedNode {
    pub fn owner(&self) -> Option<Turn> {
        self.last_turn.filter(|_| self.is_owned)
    }
}

/// The step ranges of some takes of one path, by turn. Each take is named by its last turn.
#[derive(Default)]
pub(super) struct TakeIndex(HashMap<Turn, (StepRange, Turn)>);

impl TakeIndex {
    pub fn new(history: &History, last_turns: &[Turn]) -> Self {
        let list_entries =
            |&take: &Turn| history.list_step_ranges(take).into_iter().map(move |range| (range.turn, (range, take)));
        Self(last_turns.iter().flat_map(list_entries).collect())
    }

    /// The take that has any steps of `turn`.
    pub fn find_by_turn(&self, turn: Turn) -> Option<Turn> {
        self.0.get(&turn).map(|&(_, take)| take)
    }

    /// The take that has the step of `node`.
    fn find_by_node(&self, session: &Session, node: &Node) -> Option<Turn> {
        self.0.get(&node.turn).filter(|&&(range, _)| session.is_in_range(node, range)).map(|&(_, take)| take)
    }
}

/// Attributes `nodes`, which are in the context's order, to the takes in `takes`.
pub(super) fn attribute_nodes(session: &Session, nodes: Vec<Rc<Node>>, takes: &TakeIndex) -> Vec<AttributedNode> {
    let history = session.history;
    let mut answered = HashSet::new();
    let attribute_node = |node: Rc<Node>| {
        if node.purpose == Purpose::Answer {
            answered.insert(node.turn);
        }
        if let Some(last_turn) =
            history.deferred_reports.get(&node.id).and_then(|report| takes.find_by_turn(report.sender))
        {
            return AttributedNode { last_turn: Some(last_turn), is_owned: true, node };
        }
        let is_owned = node.is_take_message()
            || is_owned_by_take(&node, history.get_row(node.turn).role, answered.contains(&node.turn));
        AttributedNode { last_turn: takes.find_by_node(session, &node), is_owned, node }
    };
    nodes.into_iter().map(attribute_node).collect()
}

/// Whether the take owns `node`, which is not from the user, the model or a tool, in a turn with this `role`.
fn is_owned_by_take(node: &Node, role: Role, follows_an_answer: bool) -> bool {
    match role {
        _ if USER_ACTION_SOURCES.contains(&&*node.source) => false,
        Role::Keep | Role::Revise | Role::Hidden | Role::Empty => false,
        Role::Continue => true,
        _ if follows_an_answer || QUESTION_CONTEXT_SOURCES.contains(&&*node.source) => true,
        // In a turn with no question, the take owns the triggering message.
        Role::Unprompted => !is_persistent(node),
        Role::Ask | Role::Copy => false,
    }
}
