//! A session's log together with its history, with caches for one call into the core.

mod log;
mod node;
mod steps;

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

pub use log::Log;
pub use node::{CHECKPOINT_SOURCE, Node, Purpose};
use retake_log::event::{Body, Route};
use retake_log::stream::VisibleText;
use retake_log::{Seq, Step, Turn};

use crate::format::Record;
use crate::history::{History, OperationLog, Role, StepRange, Tree};

pub struct Session<'a> {
    pub log: &'a dyn Log,
    pub history: &'a History,
    pub tree: Tree<'a>,
    /// The last turn to consider. While an action is planned, this excludes the action's turn.
    pub latest: Turn,
    nodes: RefCell<HashMap<Seq, Option<Rc<Node>>>>,
    message_steps: RefCell<HashMap<Turn, HashMap<String, Step>>>,
}

/// Text that a turn streamed and that no message contains.
#[derive(Clone, Debug)]
pub struct UncommittedText {
    pub turn: Turn,
    pub text: VisibleText,
    pub route: Route,
    pub attempt: Option<Seq>,
}

impl<'a> Session<'a> {
    /// `history` is the result of the fold over `log`.
    pub fn new(log: &'a dyn Log, history: &'a History) -> Self {
        Self::as_of(log, history, log.get_turn_at(log.next_seq()))
    }

    pub fn as_of(log: &'a dyn Log, history: &'a History, latest: Turn) -> Self {
        Self {
            log,
            history,
            tree: Tree::new(history, latest),
            latest,
            nodes: RefCell::default(),
            message_steps: RefCell::default(),
        }
    }

    pub fn get_node(&self, seq: Seq) -> Option<Rc<Node>> {
        self.nodes.borrow_mut().entry(seq).or_insert_with(|| Node::read(self.log, seq).map(Rc::new)).clone()
    }

    /// The nodes that `summary` replaced. For a copy of a summary, those of the original.
    pub fn list_summarized_nodes(&self, summary: &Node) -> Vec<Seq> {
        match summary.message.sources[..] {
            [copied] if summary.message.replaces.is_none() && copied < summary.seq => {
                self.get_node(copied).map_or_default(|original| self.list_summarized_nodes(&original))
            }
            _ => summary.replaced().to_vec(),
        }
    }

    /// The original messages of `turn`, without copies or replacements.
    pub fn read_turn_messages(&self, turn: Turn) -> Vec<Node> {
        let originals = self.log.read_turn_events(turn).into_iter().filter(|marked| marked.marks.copy.is_none());
        let nodes = originals.filter_map(|marked| Node::from_event(marked, || turn));
        nodes.filter(|node| node.message.replaces.is_none() && node.is_removable()).collect()
    }

    /// The original messages of the take that ends with `last_turn`.
    pub fn read_take_messages(&self, last_turn: Turn) -> Vec<Node> {
        let read_range = |range: StepRange| {
            self.read_turn_messages(range.turn).into_iter().filter(move |node| self.is_in_range(node, range))
        };
        self.history.list_request_ranges(last_turn).into_iter().flat_map(read_range).collect()
    }

    /// The model of the take's last request turn.
    pub fn get_model(&self, last_turn: Turn) -> Option<String> {
        Some(self.log.get_route_at(self.log.get_turn_span(self.history.get_last_request_turn(last_turn))?.end)?.model)
    }

    /// The lost text of `turn`, or an attempt that is longer than the stored one. A later turn may have kept it.
    pub fn read_uncommitted_text(&self, turn: Turn) -> Option<UncommittedText> {
        let source = self.history.failures.get(&turn)?.source?;
        let marked = self.log.read_event(source);
        match (marked.event.body, marked.record) {
            (Body::Attempt(attempt), _) => Some(UncommittedText {
                turn,
                text: attempt.text,
                route: self.log.get_route_at(source)?,
                attempt: Some(source),
            }),
            (_, Some(Record::Lost(lost))) => {
                let route = Route { provider: lost.route.provider, model: lost.route.model };
                Some(UncommittedText { turn, text: VisibleText(lost.texts), route, attempt: None })
            }
            _ => None,
        }
    }

    /// The text that the user entered in the Edit answer that ran in `turn`.
    pub fn read_revised_text(&self, turn: Turn) -> Option<String> {
        let events = (self.history.get_row(turn).role == Role::Revise).then(|| self.log.read_turn_events(turn))?;
        events.into_iter().find_map(|marked| match marked.record {
            Some(Record::Path(path)) => path.text,
            _ => None,
        })
    }

    pub fn get_operation_log(&self) -> OperationLog {
        OperationLog::new(self.history, self.latest)
    }

    /// A number that changes whenever the path does.
    pub fn revision(&self) -> Turn {
        let changed = self.history.last_change();
        let mut later = (changed.0 + 1..=self.latest.0).rev().map(Turn);
        later.find(|&turn| self.history.get_row(turn).role != Role::Hidden).unwrap_or(changed)
    }
}
