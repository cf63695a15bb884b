//! Validates splices of the `next-turn` and `next-step` inbox queues.

use std::collections::HashSet;

use super::problem::{CheckResult, reject, require};
use crate::json::{Digest, Json};

#[derive(Clone, Debug)]
pub(super) struct Splice {
    queue: usize,
    start: usize,
    removed: usize,
    /// The digests of the inserted message ids.
    inserted: Vec<Digest>,
}

impl Splice {
    pub fn read(data: Json<'_>) -> CheckResult<Self> {
        let (target, removed) = (data.get("target"), data.get("removedCount"));
        let queue = ["next-turn", "next-step"].iter().position(|name| target.is(name));
        let removed = if removed.is_nullish() { Some(0) } else { removed.index() };
        let (Some(queue), Some(start), Some(removed)) = (queue, data.get("start").index(), removed) else {
            reject!(BadInbox, "agent/inbox/spliced has a malformed target, start or removedCount");
        };
        let inserted = data.get("inserted").items().map(|message| message.get("id").digest()).collect();
        Ok(Self { queue, start: start as usize, removed: removed as usize, inserted })
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Inbox {
    queues: [Vec<Digest>; 2],
    queued_ids: HashSet<Digest>,
}

impl Inbox {
    pub fn apply_splice(&mut self, splice: &Splice) -> CheckResult {
        let queue = &mut self.queues[splice.queue];
        let range = splice.start..splice.start.saturating_add(splice.removed);
        require!(range.end <= queue.len(), BadInbox, "agent/inbox/spliced reaches past the end of its queue");
        if !splice.inserted.is_empty() {
            let (removed, mut seen): (HashSet<_>, _) = (queue[range.clone()].iter().collect(), HashSet::new());
            let is_new = |id| seen.insert(id) && (!self.queued_ids.contains(id) || removed.contains(id));
            require!(splice.inserted.iter().all(is_new), BadInbox, "a message is queued while it is already waiting");
        }
        for id in queue.splice(range, splice.inserted.iter().copied()) {
            self.queued_ids.remove(&id);
        }
        self.queued_ids.extend(&splice.inserted);
        Ok(())
    }
}
