//! The current path and earlier ones, computed by replaying a history.

use std::collections::{BTreeMap, BTreeSet};

use retake_log::Turn;

use super::types::{Cause, History, PathChange, Role, TakeState};

pub struct Tree<'a> {
    pub history: &'a History,
    path: Vec<Turn>,
    /// For each question that a `Cause::Reordering` change moved to the end, the turn of that change.
    moved: BTreeMap<Turn, Turn>,
    /// For each question, the last `Cause::Reordering` change that added it to the path and so may have moved it.
    last_reorderings: BTreeMap<Turn, Turn>,
    /// The last turn of each take, by take id, where the two differ.
    last_turns: BTreeMap<Turn, Turn>,
    /// The latest removal of each last turn.
    removals: BTreeMap<Turn, Removal>,
    /// For each question, the last turn of its most recently removed take.
    last_removed: BTreeMap<Turn, Turn>,
    /// For each change, the previous path from the first take that the change affected. It also has each earlier take
    /// that a later reordering may have moved after those.
    tails: BTreeMap<Turn, Vec<Turn>>,
}

/// The removal of a take from the path.
#[derive(Clone, Copy, Debug)]
pub struct Removal {
    /// The turn of the change.
    pub change: Turn,
    pub state: TakeState,
    /// The take that directly preceded it in the path.
    pub after: Option<Turn>,
    /// The nearest preceding take that the same change removed.
    removed_with: Option<Turn>,
}

impl<'a> Tree<'a> {
    /// Replays `history` through the turn `latest`.
    pub fn new(history: &'a History, latest: Turn) -> Self {
        let mut last_reorderings = BTreeMap::new();
        for change in history.changes.iter().filter(|change| change.cause == Cause::Reordering) {
            last_reorderings
                .extend(change.added.iter().map(|&last_turn| (history.get_question_id(last_turn), change.turn)));
        }
        let mut tree = Self {
            history,
            path: Vec::with_capacity(latest.0 as usize),
            moved: BTreeMap::new(),
            last_reorderings,
            last_turns: BTreeMap::new(),
            removals: BTreeMap::new(),
            last_removed: BTreeMap::new(),
            tails: BTreeMap::new(),
        };
        let mut changes = history.changes.iter().peekable();
        let mut next_ordinary_turn = 1;
        // Every turn that changed the path has a row, so the turns between two rows are ordinary questions.
        for (&turn, row) in history.rows.range(..=latest) {
            tree.path.extend((next_ordinary_turn..turn.0).map(Turn));
            next_ordinary_turn = turn.next().0;
            match changes.next_if(|change| change.turn == turn) {
                Some(change) => tree.apply_change(change),
                None if matches!(row.role, Role::Ask | Role::Unprompted) => tree.path.push(turn),
                None => {}
            }
        }
        tree.path.extend((next_ordinary_turn..=latest.0).map(Turn));
        tree
    }

    fn apply_change(&mut self, change: &PathChange) {
        let (mut states, mut added_takes) = (BTreeMap::new(), BTreeSet::new());
        states.extend(change.removed.iter().map(|removed| (removed.last_turn, removed.state)));
        let touched = states.keys().chain(&change.added).map(|&last_turn| self.find_index(&self.path, last_turn));
        let from = touched.min().unwrap_or(self.path.len());
        let mut tail = self.path.split_off(from);
        let reordered_later =
            self.last_reorderings.range(..change.turn).filter(|&(_, &reordered_in)| reordered_in > change.turn);
        let may_move: Vec<_> =
            reordered_later.filter_map(|(&question_id, _)| self.find_last_turn(&self.path, question_id)).collect();
        added_takes.extend(change.added.iter().map(|&last_turn| self.history.get_take_id(last_turn)));
        let (mut after, mut removed_with) = (self.path.last().copied(), None);
        for &last_turn in &tail {
            match states.get(&last_turn) {
                Some(&state) => {
                    self.removals.insert(last_turn, Removal { change: change.turn, state, after, removed_with });
                    self.last_removed.insert(self.history.get_question_id(last_turn), last_turn);
                    // A take that only gains or loses a turn does not count as removed.
                    let take = self.history.get_take_id(last_turn);
                    removed_with = if added_takes.contains(&take) { removed_with } else { Some(last_turn) };
                }
                None => self.path.push(last_turn),
            }
            after = Some(last_turn);
        }
        for &last_turn in &change.added {
            self.last_turns.insert(self.history.get_take_id(last_turn), last_turn);
            if change.cause == Cause::Reordering && self.find_index(&self.path, last_turn) < self.path.len() {
                self.moved.insert(self.history.get_question_id(last_turn), change.turn);
            }
            self.path.insert(self.find_index(&self.path, last_turn), last_turn);
        }
        tail.extend(may_move);
        self.tails.insert(change.turn, tail);
    }

    pub fn path(&self) -> &[Turn] {
        &self.path
    }

    /// The path at the start of `turn`.
    pub fn get_path_before(&self, turn: Turn) -> Vec<Turn> {
        Self::new(self.history, turn.previous()).path
    }

    /// The key that orders the question of `turn` in a path. Only a `Cause::Reordering` change alters it.
    pub fn get_sort_key(&self, turn: Turn) -> Turn {
        let question_id = self.history.get_question_id(turn);
        self.moved.get(&question_id).copied().unwrap_or(question_id)
    }

    fn sort_takes(&self, last_turns: &mut [Turn]) {
        last_turns.sort_by_cached_key(|&last_turn| self.get_sort_key(last_turn).0);
    }

    /// The index at which `path` has, or would have, the question of `turn`.
    pub fn find_index(&self, path: &[Turn], turn: Turn) -> usize {
        let sort_key = self.get_sort_key(turn);
        path.partition_point(|&last_turn| self.get_sort_key(last_turn) < sort_key)
    }

    /// The entry of `path` for the question of `turn`.
    pub fn find_last_turn(&self, path: &[Turn], turn: Turn) -> Option<Turn> {
        path.get(self.find_index(path, turn))
            .copied()
            .filter(|&last_turn| self.get_sort_key(last_turn) == self.get_sort_key(turn))
    }

    /// The entry of `path` whose take contains `turn`. An edited take contains the turns of its source take.
    pub fn find_containing_take(&self, path: &[Turn], turn: Turn) -> Option<Turn> {
        self.find_last_turn(path, turn).filter(|&last_turn| self.history.list_turns(last_turn).contains(&turn))
    }

    /// The last turn that the take of `turn` has now, or had when it was removed.
    pub fn get_last_turn(&self, turn: Turn) -> Turn {
        let take = self.history.get_take_id(turn);
        self.last_turns.get(&take).copied().unwrap_or(take)
    }

    pub fn is_active(&self, last_turn: Turn) -> bool {
        self.find_last_turn(&self.path, last_turn) == Some(last_turn)
    }

    pub fn get_removal(&self, last_turn: Turn) -> Option<Removal> {
        self.removals.get(&last_turn).copied()
    }

    /// The state of the take of `turn`.
    pub fn get_state(&self, turn: Turn) -> TakeState {
        let last_turn = self.get_last_turn(turn);
        match self.get_removal(last_turn) {
            Some(removal) if !self.is_active(last_turn) => match self.find_last_turn(&self.path, last_turn) {
                Some(_) => TakeState::Replaced,
                None => removal.state,
            },
            _ => TakeState::Active,
        }
    }

    /// The most recently removed take of each question that is absent from the path, in question order.
    pub fn list_absent_takes(&self) -> Vec<Turn> {
        let last_turns = self.last_removed.values().copied();
        let mut last_turns: Vec<_> =
            last_turns.filter(|&last_turn| self.find_last_turn(&self.path, last_turn).is_none()).collect();
        self.sort_takes(&mut last_turns);
        last_turns
    }

    /// The preceding take that was removed together with `last_turn` and is still absent. Restoring that take with its
    /// branch also restores this one.
    pub fn find_removal_predecessor(&self, last_turn: Turn) -> Option<Turn> {
        let removal = self.get_removal(last_turn)?;
        removal.removed_with.filter(|&predecessor| {
            let is_still_absent = self.get_last_turn(predecessor) == predecessor && !self.is_active(predecessor);
            let was_removed_together =
                self.get_removal(predecessor).is_some_and(|earlier_removal| earlier_removal.change == removal.change);
            is_still_absent && was_removed_together && self.get_sort_key(predecessor) < self.get_sort_key(last_turn)
        })
    }

    /// The takes that the path had before `change`, each by its current last turn: those from the first take that the
    /// change affected, and earlier ones that a reordering may have moved since.
    pub fn get_branch(&self, change: Turn) -> Vec<Turn> {
        let mut last_turns: Vec<_> =
            self.tails.get(&change).into_iter().flatten().map(|&last_turn| self.get_last_turn(last_turn)).collect();
        self.sort_takes(&mut last_turns);
        last_turns
    }

    /// Returns `path` with `last_turn` as the take of its question.
    pub fn insert_take(&self, path: &[Turn], last_turn: Turn) -> Vec<Turn> {
        let mut path = self.remove_question(path, last_turn);
        path.insert(self.find_index(&path, last_turn), last_turn);
        path
    }

    /// Returns `path` without the question of `turn`.
    pub fn remove_question(&self, path: &[Turn], turn: Turn) -> Vec<Turn> {
        let mut rest = path.to_vec();
        if self.find_last_turn(path, turn).is_some() {
            rest.remove(self.find_index(path, turn));
        }
        rest
    }

    /// The takes that precede the question of `turn`. If that question is not in `path`, they include the preceding
    /// takes that were removed together with it.
    pub fn get_prefix(&self, path: &[Turn], turn: Turn) -> Vec<Turn> {
        let (mut predecessors, mut first) = (Vec::new(), turn);
        while self.find_last_turn(path, first).is_none() {
            let last = self.last_removed.get(&self.history.get_question_id(first));
            let Some(predecessor) = last.and_then(|&last_turn| self.find_removal_predecessor(last_turn)) else { break };
            predecessors.push(predecessor);
            first = predecessor;
        }
        let (before, from) = path.split_at(self.find_index(path, first));
        // A take that remained in the path while its neighbours were removed keeps its position between them.
        let (mut question_ids, mut previous_takes) = (BTreeSet::new(), BTreeSet::new());
        question_ids.extend(predecessors.iter().map(|&predecessor| self.get_sort_key(predecessor)));
        if let Some(removal) = predecessors.last().and_then(|&predecessor| self.get_removal(predecessor)) {
            previous_takes.extend(self.get_branch(removal.change));
        }
        let between = from.iter().filter(|&&last_turn| self.get_sort_key(last_turn) < self.get_sort_key(turn));
        predecessors.extend(between.filter(|&&last_turn| {
            previous_takes.contains(&last_turn) && !question_ids.contains(&self.get_sort_key(last_turn))
        }));
        self.sort_takes(&mut predecessors);
        [before, &predecessors].concat()
    }

    /// Adjusts the new `path` so that each triggered take is removed or restored together with its triggering take. The
    /// question of `acted_on` is not adjusted.
    pub fn apply_triggers(&self, mut path: Vec<Turn>, acted_on: Option<Turn>) -> Vec<Turn> {
        for (&take, trigger) in self.history.rows.iter().filter_map(|(take, row)| Some((take, row.triggered_by?))) {
            if acted_on.is_some_and(|last_turn| self.get_sort_key(last_turn) == self.get_sort_key(take)) {
                continue;
            }
            // An edited take also contains the triggering turn.
            let contains_trigger = |last_turn: Turn| self.history.list_turns(last_turn).contains(&trigger);
            let has_trigger = |path: &[Turn]| self.find_containing_take(path, trigger).is_some();
            let removes_trigger = |change: &&PathChange| {
                change.removed.iter().any(|earlier_removal| contains_trigger(earlier_removal.last_turn))
                    && !change.added.iter().copied().any(contains_trigger)
            };
            let find_removed_with_trigger = || {
                let change = self.history.changes.iter().rfind(removes_trigger)?;
                change
                    .removed
                    .iter()
                    .map(|earlier_removal| earlier_removal.last_turn)
                    .find(|&last_turn| self.get_sort_key(last_turn) == self.get_sort_key(take))
            };
            match (has_trigger(&self.path), has_trigger(&path)) {
                (true, false) => path = self.remove_question(&path, take),
                (false, true) if let Some(last_turn) = find_removed_with_trigger() => {
                    path = self.insert_take(&path, self.get_last_turn(last_turn))
                }
                _ => {}
            }
        }
        path
    }

    /// Returns `path` up to `last_turn`, followed by the takes that were after `last_turn` when it was last in the
    /// path.
    pub fn switch_branch(&self, path: &[Turn], last_turn: Turn) -> Vec<Turn> {
        if self.find_last_turn(path, last_turn) == Some(last_turn) {
            return path.to_vec();
        }
        let previous_takes = match self.get_removal(last_turn) {
            Some(removal) if !self.is_active(last_turn) => self.get_branch(removal.change),
            _ => self.path.clone(),
        };
        let later = previous_takes.into_iter().filter(|&later| self.get_sort_key(later) > self.get_sort_key(last_turn));
        self.get_prefix(path, last_turn).into_iter().chain([last_turn]).chain(later).collect()
    }
}
