//! The records of an operation's turns, grouped by path and oriented in their replay direction.

use std::collections::{BTreeMap, BTreeSet};

use super::api::PlanRecord;
use crate::record::{
    AttributionUncertainty, Author, Change, CheckResult, Command, Entry, GitChange, IncompleteReason, IndexChange,
    Metadata, State,
};
use crate::selection::Direction;
use crate::tools::is_read_only_command;

pub struct Transition<'a> {
    pub from: &'a State,
    pub to: &'a State,
}

/// The transitions of one path. Consecutive transitions are separated by an external change.
#[derive(Default)]
pub struct PathHistory<'a> {
    pub transitions: Vec<Transition<'a>>,
    pub uncertainty: Option<AttributionUncertainty>,
    /// The metadata of the last transition's `to` state.
    pub metadata: Option<Metadata>,
    pub is_build_output: bool,
    pub is_ignored: bool,
    /// Whether the last transition undoes a take's change, as opposed to redoing one or undoing an action.
    pub undoes_take: bool,
}

impl<'a> PathHistory<'a> {
    fn push_change(&mut self, change: &'a Change, direction: Direction) {
        let (mut from, to, metadata) = match direction {
            Direction::Removed => (&change.after, &change.before, change.before_metadata),
            Direction::Added => (&change.before, &change.after, change.after_metadata),
        };
        // Intermediate states of an opaque entry cannot be replayed, so only the first and last are used.
        let is_continuous = |last: &mut Transition| {
            last.to.is_same_as(from)
                || (from.is_opaque() && *last.to != State::Absent)
                || (last.to.is_opaque() && *from != State::Absent)
        };
        if let Some(last) = self.transitions.pop_if(is_continuous) {
            from = last.from;
        }
        if !from.is_same_as(to) {
            self.transitions.push(Transition { from, to });
        }
        self.uncertainty = self.uncertainty.or(change.uncertainty);
        (self.metadata, self.is_build_output, self.is_ignored) = (metadata, change.is_build_output, change.is_ignored);
        self.undoes_take = direction == Direction::Removed && change.by != Author::Action;
    }

    pub fn get_states(&self) -> impl Iterator<Item = &'a State> {
        self.transitions.iter().flat_map(|transition| [transition.from, transition.to])
    }

    pub fn get_source(&self) -> &'a State {
        self.transitions.first().map_or(&State::Unknown, |transition| transition.from)
    }

    pub fn get_target(&self) -> &'a State {
        self.transitions.last().map_or(&State::Unknown, |transition| transition.to)
    }
}

#[derive(Default)]
pub struct RepositoryHistory {
    pub changes: Vec<GitChange>,
    /// By path.
    pub index_changes: BTreeMap<String, Vec<IndexChange>>,
    /// Set by a format 1 record, which stores only that `HEAD` moved.
    pub has_unknown_move: bool,
}

#[derive(Default)]
pub struct History<'a> {
    pub paths: BTreeMap<&'a str, PathHistory<'a>>,
    /// By the root of the working tree.
    pub repositories: BTreeMap<&'a str, RepositoryHistory>,
    /// The most severe result for each unscanned path of the removed records.
    pub unscanned_paths: BTreeMap<&'a str, CheckResult>,
    pub commands: Vec<Command>,
    pub incomplete_reasons: BTreeSet<IncompleteReason>,
}

impl<'a> History<'a> {
    pub fn new(records: &'a [PlanRecord]) -> Self {
        let mut history = Self::default();
        // Changes are undone newest first, whatever the order of their takes in the path, and then redone oldest first.
        let mut entries = Vec::new();
        for record in records {
            let are_commands_usable = history.read_calls(record);
            for stored in &record.entries {
                let key = match record.direction {
                    Direction::Removed => -(stored.number as i64),
                    Direction::Added => stored.number as i64,
                };
                entries.push((key, &stored.entry, record.direction, are_commands_usable));
            }
        }
        entries.sort_by_key(|(key, ..)| *key);
        for (_, entry, direction, are_commands_usable) in entries {
            history.add_entry(entry, direction, are_commands_usable);
        }
        history.paths.retain(|_, path| !path.transitions.is_empty());
        history
    }

    fn add_entry(&mut self, entry: &'a Entry, direction: Direction, are_commands_usable: bool) {
        let is_reversed = direction == Direction::Removed;
        match entry {
            Entry::Change(change) if are_commands_usable || change.by != Author::Command => {
                self.paths.entry(&change.path).or_default().push_change(change, direction);
            }
            Entry::Git(stored) => {
                let mut change = stored.clone();
                change.added.retain(|_| are_commands_usable);
                if is_reversed {
                    std::mem::swap(&mut change.before, &mut change.after);
                    std::mem::swap(&mut change.added, &mut change.removed);
                }
                self.repositories.entry(&stored.repository).or_default().changes.push(change);
            }
            Entry::Index(stored) if are_commands_usable => {
                let mut change = stored.clone();
                if is_reversed {
                    std::mem::swap(&mut change.before, &mut change.after);
                }
                let repository = self.repositories.entry(&stored.repository).or_default();
                repository.index_changes.entry(stored.path.clone()).or_default().push(change);
            }
            Entry::Unscanned { paths, .. } if is_reversed => {
                for unscanned in paths {
                    let result = self.unscanned_paths.entry(&unscanned.path).or_insert(unscanned.result);
                    *result = unscanned.result.max(*result);
                }
            }
            Entry::HeadMoved { repository } => self.repositories.entry(repository).or_default().has_unknown_move = true,
            _ => {}
        }
    }

    /// Collects a record's commands and why it is incomplete. Returns whether its commands' changes can be relied on.
    fn read_calls(&mut self, record: &'a PlanRecord) -> bool {
        let mut commands: Vec<(&String, &Command)> = Vec::new();
        let mut reasons = BTreeSet::new();
        let (mut began, mut running, mut ended) = (BTreeSet::new(), BTreeSet::new(), BTreeSet::new());
        for stored in &record.entries {
            match &stored.entry {
                Entry::Began { call, command } => {
                    began.insert(call);
                    running.insert(call);
                    commands.push((call, command));
                }
                Entry::Suspended { call } => {
                    running.remove(call);
                    commands.retain(|(other, _)| *other != call);
                }
                Entry::Ended { call } => {
                    running.remove(call);
                    ended.insert(call);
                }
                Entry::Incomplete { reason } => drop(reasons.insert(*reason)),
                _ => {}
            }
        }
        if !running.is_empty() && reasons.iter().all(|reason| *reason == IncompleteReason::Background) {
            reasons.insert(IncompleteReason::Interrupted);
        }
        for expected in record.calls.iter().filter(|expected| !began.contains(&expected.call)) {
            if !ended.contains(&expected.call) && !reasons.contains(&IncompleteReason::Failed) {
                reasons.insert(IncompleteReason::Missing);
            }
            commands.extend(expected.command.iter().map(|command| (&expected.call, command)));
        }

        // A format 1 record includes read-only commands, and attributes to them the files that the user saved
        // meanwhile.
        let command_count = commands.len();
        commands.retain(|(_, command)| !is_read_only_command(&command.tool, &command.summary));
        let may_have_written = command_count == 0 || !commands.is_empty();
        if record.direction == Direction::Removed {
            self.commands.extend(commands.into_iter().map(|(_, command)| command.clone()));
        }
        // Use the commands' changes only if the record is complete, since a partial undo can leave the workspace
        // inconsistent.
        let is_complete = reasons.iter().all(|reason| *reason == IncompleteReason::Background);
        self.incomplete_reasons.extend(reasons);
        is_complete && may_have_written
    }
}
