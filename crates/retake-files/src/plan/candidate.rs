//! Finds the paths that differ from their target state.

use std::collections::BTreeMap;

use super::api::{Effect, SkipReason};
use super::disk::Disk;
use super::history::{History, PathHistory};
use super::resolve::resolve_transitions;
use crate::path::is_in_git_directory;
use crate::record::{IndexChange, State};

pub struct Candidate<'a> {
    pub current: State,
    /// With [`Effect::Leave`], the state that cannot be restored.
    pub target: State,
    pub effect: Effect,
    pub skip_reason: Option<SkipReason>,
    /// None if only its entry in git's index differs.
    pub history: Option<&'a PathHistory<'a>>,
    pub moved_from: Option<&'a str>,
    pub index_change: Option<IndexChange>,
    /// The main file of the database that it belongs to.
    pub database: Option<String>,
    pub is_selected: bool,
}

impl<'a> Candidate<'a> {
    pub fn new(current: State, target: State, effect: Effect, history: Option<&'a PathHistory<'a>>) -> Self {
        let skip_reason = history.and_then(|history| history.uncertainty).map(SkipReason::from);
        Self {
            current,
            target,
            effect,
            skip_reason,
            history,
            moved_from: None,
            index_change: None,
            database: None,
            is_selected: false,
        }
    }

    /// Skips the write, regardless of the user's choice.
    pub fn block_write(&mut self, reason: SkipReason) {
        (self.effect, self.skip_reason, self.is_selected) = (Effect::Leave, Some(reason), false);
    }

    pub fn is_blocked(&self) -> bool {
        self.effect == Effect::Leave
    }

    /// Skips the write unless the user includes the path.
    pub fn skip_by_default(&mut self, reason: SkipReason) {
        if !self.is_blocked() {
            self.skip_reason = Some(reason);
        }
    }

    pub fn undoes_take(&self) -> bool {
        self.history.is_some_and(|history| history.undoes_take)
    }
}

pub type Candidates<'a> = BTreeMap<&'a str, Candidate<'a>>;

/// Returns the files, and then the paths that are only ever a directory or absent.
pub fn find_candidates<'a>(history: &'a History<'a>, disk: &dyn Disk) -> (Candidates<'a>, Candidates<'a>) {
    let (mut files, mut directories) = (Candidates::new(), Candidates::new());
    // The paths of the opaque entries whose target state is `Absent`, by id.
    let mut movable = BTreeMap::new();
    for (&path, history) in &history.paths {
        let mut current = disk.read_exact_state(path);
        if history.get_states().any(State::is_opaque) && current != State::Absent {
            let id = disk.get_file_system().stat(path).ok().map(|stat| stat.get_identity());
            let has_id =
                |state: &&State| matches!(state, State::Opaque { id: other, .. } if Some(other) == id.as_ref());
            current = [history.get_target(), history.get_source()].into_iter().find(has_id).cloned().unwrap_or(current);
        }
        let mut candidate = match resolve_transitions(&history.transitions, &current, disk) {
            Ok(resolved) if resolved.state == current => continue,
            Ok(resolved) => {
                Candidate::new(current.clone(), resolved.state.clone(), resolved.get_effect(&current), Some(history))
            }
            Err(reason) => {
                let mut candidate = Candidate::new(current, history.get_target().clone(), Effect::Leave, Some(history));
                candidate.block_write(reason);
                candidate
            }
        };
        if is_in_git_directory(path) {
            candidate.block_write(SkipReason::GitDirectory);
        }
        if history.get_states().all(|state| state.is_directory() || *state == State::Absent) {
            directories.extend((!candidate.is_blocked()).then_some((path, candidate)));
            continue;
        }
        if let (State::Opaque { id, .. }, State::Absent) = (&candidate.current, &candidate.target) {
            movable.insert(id.clone(), path);
        }
        if history.is_ignored && history.get_source().is_opaque() && candidate.target == State::Absent {
            candidate.block_write(SkipReason::Ignored);
        }
        files.insert(path, candidate);
    }
    pair_moves(&mut files, movable);
    (files, directories)
}

fn pair_moves<'a>(files: &mut Candidates<'a>, mut movable: BTreeMap<String, &'a str>) {
    let mut sources = Vec::new();
    for candidate in files.values_mut() {
        if let (State::Absent, State::Opaque { id, .. }) = (&candidate.current, &candidate.target)
            && let Some(source) = movable.remove(id)
        {
            let uncertainty = candidate.history.and_then(|history| history.uncertainty);
            (candidate.effect, candidate.moved_from) = (Effect::Move, Some(source));
            candidate.skip_reason = uncertainty.map(SkipReason::from);
            sources.push(source);
        }
    }
    for source in sources {
        files.remove(source);
    }
}
