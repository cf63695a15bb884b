//! Validates nested tool calls made by a running program (`tool/ptc-dispatch*` events).

use std::collections::HashMap;

use super::problem::{CheckResult, reject, require};
use crate::json::Digest;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Dispatch {
    pub id: Digest,
    pub root: Digest,
    pub parent: Digest,
    pub call: Digest,
}

#[derive(Clone, Debug)]
struct StartedDispatch {
    dispatch: Dispatch,
    has_ended: bool,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Dispatches {
    by_id: HashMap<Digest, StartedDispatch>,
}

impl Dispatches {
    pub fn start_dispatch(&mut self, dispatch: Dispatch) -> CheckResult {
        let Dispatch { id, root, parent, .. } = dispatch;
        let has_valid_parent =
            parent == root || self.by_id.get(&parent).is_some_and(|parent| parent.dispatch.root == root);
        require!(has_valid_parent, BadToolCall, "a program's tool call has a parent outside that program");
        require!(!self.by_id.contains_key(&id), BadToolCall, "a program's tool call starts twice");
        self.by_id.insert(id, StartedDispatch { dispatch, has_ended: false });
        Ok(())
    }

    pub fn end_dispatch(&mut self, dispatch: Dispatch) -> CheckResult {
        match self.by_id.get_mut(&dispatch.id) {
            Some(started) if !started.has_ended && started.dispatch == dispatch => started.has_ended = true,
            _ => reject!(BadToolCall, "a program's tool call ends without a matching start"),
        }
        Ok(())
    }
}
