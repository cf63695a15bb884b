//! Folds row excerpts into turn records.

use std::collections::{BTreeMap, HashMap, HashSet};

use retake_log::event::{Body, Ending};
use retake_log::json::{Digest, compute_digest};
use retake_log::rules::{Kind, Node};
use retake_log::stream::VisibleText;
use retake_log::{Seq, Turn};

use super::excerpt::Excerpt;
use super::record::{Entry, EntryKind, TakePosition, Transcript, TurnRecord};
use crate::format::{Record, format2};
use crate::history::{Fold, LastText, Role, TakeState, Tree};
use crate::marked_event::MarkedEvent;
use crate::session::CHECKPOINT_SOURCE;
use crate::view::View;

/// Builds a [`Transcript`] from each row's [`Excerpt`], in order.
#[derive(Debug, Default)]
pub struct Reader {
    fold: Fold,
    transcript: Transcript,
    /// Each turn's uncommitted text, from its attempts or from a later journal record.
    uncommitted: BTreeMap<Turn, Entry>,
    /// The digest of each question's and answer's original id, by seq. `written` lists the non-copy ids per turn.
    ids: HashMap<Seq, Digest>,
    written: HashMap<Turn, Vec<Digest>>,
    /// The last turn that started before a compaction checkpoint.
    last_summarized: Turn,
}

fn create_entry(kind: EntryKind, text: String, seq: Seq) -> Entry {
    Entry { kind, text, tool: None, seq }
}

impl Reader {
    pub fn push(&mut self, mut excerpt: Excerpt) {
        self.transcript.updated = excerpt.time.or(self.transcript.updated);
        self.transcript.title = excerpt.title.or(self.transcript.title.take());
        let MarkedEvent { event, record, .. } = &excerpt.marked;
        match (&event.body, record) {
            (&Body::TurnStart(turn), _) => {
                self.interrupt_open_turn();
                self.transcript.turns.push(TurnRecord {
                    turn,
                    time: excerpt.time.unwrap_or_default(),
                    ..TurnRecord::default()
                });
            }
            (Body::TurnEnd(_), _) => self.record_uncommitted_text(),
            (Body::Message(_), _) => self.record_message(&excerpt.marked),
            (_, Some(Record::Lost(lost))) => {
                self.uncommitted.insert(
                    lost.turn,
                    create_entry(EntryKind::Lost, VisibleText(lost.texts.clone()).join_blocks(), event.seq),
                );
            }
            (_, Some(Record::Path(path))) if path.role == format2::Role::Revise => {
                excerpt.entries.extend(path.text.clone().map(|text| create_entry(EntryKind::Edited, text, event.seq)));
            }
            _ => {}
        }
        self.fold.push(&excerpt.marked);
        if self.transcript.turns.is_empty() && !excerpt.entries.is_empty() {
            self.transcript.turns.push(TurnRecord::default());
        }
        if let Some(record) = self.transcript.turns.last_mut() {
            record.entries.extend(excerpt.entries);
            record.error = excerpt.error.or(record.error.take());
        }
    }

    fn current_turn(&self) -> Turn {
        self.transcript.turns.last().map_or(Turn(0), |record| record.turn)
    }

    fn record_message(&mut self, MarkedEvent { event, marks, .. }: &MarkedEvent) {
        let Some(message) = event.message() else { return };
        if message.source == CHECKPOINT_SOURCE {
            self.last_summarized = self.current_turn();
        } else if !message.is_empty && (message.kind == Kind::Assistant || message.source == "user") {
            let id = compute_digest(marks.copy.as_ref().map_or(&message.id, |copy| &copy.id));
            self.ids.insert(event.seq, id);
            self.written.entry(self.current_turn()).or_default().extend(marks.copy.is_none().then_some(id));
        }
    }

    fn record_uncommitted_text(&mut self) {
        if let Some(uncommitted) = self.fold.last_step().and_then(|step| step.uncommitted_text()) {
            let lost =
                create_entry(EntryKind::Lost, uncommitted.text.join_blocks(), uncommitted.seq.unwrap_or_default());
            self.uncommitted.insert(self.current_turn(), lost);
        }
    }

    /// Ends the open turn as interrupted, as the host does on resume. Returns whether a turn was open.
    fn interrupt_open_turn(&mut self) -> bool {
        let is_open = self.fold.last_step().is_some();
        self.record_uncommitted_text();
        self.fold.end_turn(Some(Ending::Interrupted));
        is_open
    }

    /// Returns the transcript. `surface` is the final model context, if known.
    pub fn finish(mut self, surface: Option<&[Node]>) -> Transcript {
        if let (true, Some(record)) = (self.interrupt_open_turn(), self.transcript.turns.last_mut()) {
            record.open = true;
        }
        let history = &self.fold.history;
        let (tree, view) = (Tree::new(history, self.current_turn()), View::from_history(history));
        let context_ids: Option<HashSet<_>> =
            surface.map(|nodes| nodes.iter().filter_map(|node| self.ids.get(&node.seq)).collect());
        let is_removed = |id| context_ids.as_ref().is_some_and(|context_ids| !context_ids.contains(id));
        for record in &mut self.transcript.turns {
            let (turn, last_turn) = (record.turn, tree.get_last_turn(record.turn));
            let failure = history.get_turn_failure(last_turn, turn);
            record.role = history.get_row(turn).role;
            record.ending = failure.as_ref().map(|failure| failure.ending);
            record.closes_text = failure.as_ref().is_some_and(|failure| failure.closes_text());
            record.undone = record.role != Role::Hidden && !history.list_turns(last_turn).contains(&turn);
            record.take = get_take_position(&tree, &view, record);
            if record.role == Role::Copy {
                record.entries.retain(|entry| entry.kind == EntryKind::Summary);
            }
            // In format 1, a copy of a take replaced the original as the owner of its messages.
            let is_copied = history
                .list_turns(last_turn)
                .iter()
                .any(|&later| later > turn && history.get_row(later).role == Role::Copy);
            let is_suspended =
                history.pending.suspended.as_ref().is_some_and(|suspended| suspended.last_turns.contains(&last_turn));
            let is_in_path = tree.is_active(last_turn) && !record.undone;
            let written = self.written.get(&turn).filter(|_| is_in_path && !is_copied && !is_suspended);
            let written = written.map_or_default(Vec::as_slice);
            record.compacted = turn <= self.last_summarized && written.first().is_some_and(is_removed);
            record.removed = !record.compacted && record.take.is_none() && written.iter().any(is_removed);
            if let Some((mut uncommitted, failure)) = self.uncommitted.remove(&turn).zip(failure) {
                let has_kept_entry = record.entries.iter().any(|entry| entry.kind == EntryKind::Kept);
                if !has_kept_entry && (failure.text == LastText::KeptLater || failure.text.is_evicted()) {
                    uncommitted.kind = EntryKind::Kept;
                }
                let index = record.entries.iter().position(|entry| entry.kind == EntryKind::Summary);
                record.entries.insert(index.unwrap_or(record.entries.len()), uncommitted);
            }
        }
        self.transcript
    }
}

/// Returns `None` if no action has affected the turn's question.
fn get_take_position(tree: &Tree, view: &View, &TurnRecord { turn, undone, .. }: &TurnRecord) -> Option<TakePosition> {
    let history = tree.history;
    let (question_id, id) = (history.get_question_id(turn), history.get_take_id(turn));
    let takes = view.threads.get(&question_id).map_or_default(|thread| &thread.takes[..]);
    if history.get_row(turn).role == Role::Hidden || (takes.is_empty() && tree.get_removal(turn).is_none()) {
        return None;
    }
    let number = takes.iter().position(|take| take.id == id).unwrap_or(0) + 1;
    Some(TakePosition {
        question_id,
        id,
        number,
        take_count: takes.len().max(1),
        state: if undone { TakeState::Rewound } else { tree.get_state(turn) },
        model: history.get_row(id).model.clone(),
    })
}
