//! Resolves an action's target to a take and the displayed path.

use retake_log::Turn;

use super::request::{Action, Target};
use crate::error::{ActionError, ErrorCode};
use crate::history::Role;
use crate::session::Session;
use crate::view::Later;

pub struct ResolvedTarget {
    /// The turn that the caller specified.
    pub turn: Turn,
    pub last_turn: Turn,
    /// The displayed path: the current one, with the selected takes applied.
    pub screen: Vec<Turn>,
}

impl ResolvedTarget {
    pub(super) fn from_action(session: &Session, action: &Action) -> Result<Self, ActionError> {
        Self::new(session, &action.target, &action.selected_takes)
    }

    /// `selected_takes` are the takes selected by paging, in display order.
    pub fn new(session: &Session, target: &Target, selected_takes: &[Turn]) -> Result<Self, ActionError> {
        let tree = &session.tree;
        let mut screen = tree.path().to_vec();
        for &turn in selected_takes {
            require_turn(session, turn)?;
            if has_take(session, turn) {
                screen = tree.switch_branch(&screen, tree.get_last_turn(turn));
            }
        }
        let turn = match target {
            Target::Turn(turn) => require_turn(session, *turn)?,
            Target::MessageId(id) => (session.log.find_answer(id).and_then(|seq| session.get_node(seq)))
                .map(|answer| answer.turn)
                .ok_or_else(|| ErrorCode::NotFound.with_message("This session has no answer with that `messageId`."))?,
            Target::FromEnd(later) => {
                let reason = if screen.is_empty() {
                    "The conversation has no turn yet."
                } else {
                    "The conversation has fewer turns."
                };
                let last_turn =
                    *screen.iter().nth_back(*later).ok_or_else(|| ErrorCode::NothingToDo.with_message(reason))?;
                return Ok(Self { turn: session.history.get_last_request_turn(last_turn), last_turn, screen });
            }
        };
        Ok(Self { turn, last_turn: tree.get_last_turn(turn), screen })
    }

    pub(super) fn is_on_screen(&self, session: &Session) -> bool {
        session.tree.find_last_turn(&self.screen, self.last_turn) == Some(self.last_turn)
    }

    /// The displayed path without this question and, with `Later::Drop`, without the takes after it.
    pub(super) fn get_path_without_take(&self, session: &Session, later: Later) -> Vec<Turn> {
        match later {
            Later::Keep => session.tree.remove_question(&self.screen, self.last_turn),
            Later::Drop => session.tree.get_prefix(&self.screen, self.last_turn),
        }
    }

    pub(super) fn create_no_op_error(&self, reason: &str) -> ActionError {
        ErrorCode::NothingToDo.with_message(format!("Turn {} {reason}.", self.turn))
    }

    pub(super) fn require_take(&self, session: &Session) -> Result<(), ActionError> {
        if has_take(session, self.last_turn) { Ok(()) } else { Err(self.create_no_op_error("has no messages")) }
    }
}

fn has_take(session: &Session, turn: Turn) -> bool {
    !matches!(session.history.get_row(session.tree.get_last_turn(turn)).role, Role::Hidden | Role::Empty)
}

fn require_turn(session: &Session, turn: Turn) -> Result<Turn, ActionError> {
    match turn.0 > 0 && turn <= session.latest {
        true => Ok(turn),
        false => Err(ErrorCode::NotFound.with_message(format!("This session has no turn {turn}."))),
    }
}
