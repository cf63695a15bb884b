//! Plans the changes to a repository's commits and index, and detects git states that block restoring its files.

use super::api::{GitObstacle, GitObstacleKind, SkipReason};
use super::disk::Disk;
use super::history::RepositoryHistory;
use crate::git::{Index, Repository};
use crate::path::strip_directory;
use crate::record::{Commit, GitChange, GitState, IndexChange};

pub struct ResolvedRepository {
    /// None if it no longer exists.
    pub repository: Option<Repository>,
    /// From the current state to the one that the takes' own commits lead to.
    pub change: GitChange,
    pub obstacle: Option<GitObstacle>,
    pub index_changes: Vec<IndexChange>,
}

impl ResolvedRepository {
    pub fn get_skip_reason(&self) -> Option<SkipReason> {
        self.obstacle.as_ref().map(|obstacle| match obstacle.kind {
            GitObstacleKind::HeadMoved
            | GitObstacleKind::Pushed
            | GitObstacleKind::GitFailed
            | GitObstacleKind::CommitsKept => SkipReason::HeadMoved,
            _ => SkipReason::GitState,
        })
    }

    pub fn has_commits(&self) -> bool {
        !self.change.added.is_empty() || !self.change.removed.is_empty()
    }
}

pub fn resolve_repository(
    root: &str,
    history: &RepositoryHistory,
    restore_commits: bool,
    disk: &dyn Disk,
) -> ResolvedRepository {
    let file_system = disk.get_file_system();
    let repository = Repository::open(file_system, root);
    let current = repository.as_ref().map(|repository| repository.read_state(file_system));
    let unchanged = GitChange::new(root, current.clone(), current.clone());
    let (change, mut obstacle) = match resolve_state(history, unchanged.clone()) {
        Ok(change) => (change, None),
        Err(obstacle) => (unchanged, Some(obstacle)),
    };
    let mut index_changes = Vec::new();
    if let Some(repository) = repository.as_ref().filter(|_| obstacle.is_none()) {
        if change.before != change.after {
            obstacle = find_commit_obstacle(repository, &change, restore_commits, disk);
        }
        if obstacle.is_none() && (!history.index_changes.is_empty() || change.before != change.after) {
            match repository.read_index(file_system) {
                Some(index) => index_changes = resolve_index(root, history, &index),
                // Do not move the branch if the index cannot be updated to match.
                None => obstacle = Some(create_obstacle(GitObstacleKind::GitFailed)),
            }
        }
    }
    ResolvedRepository { repository, change, obstacle, index_changes }
}

fn create_obstacle(kind: GitObstacleKind) -> GitObstacle {
    GitObstacle { kind, is_later: false, name: None }
}

/// Extends `net`, which starts at the current state, by each recorded change.
fn resolve_state(history: &RepositoryHistory, mut net: GitChange) -> Result<GitChange, GitObstacle> {
    if history.has_unknown_move {
        return Err(create_obstacle(GitObstacleKind::HeadMoved));
    }
    let current = net.before.clone();
    let (baselines, changes): (Vec<&GitChange>, Vec<&GitChange>) =
        history.changes.iter().partition(|change| change.before == change.after);
    // No change is needed if the repository is already in the target state.
    if changes.last().is_some_and(|last| last.after == current) {
        return Ok(net);
    }
    let mut has_only_own_commits = true;
    for change in &changes {
        if change.before != net.after {
            return Err(describe_difference(&change.before, &net.after, true));
        }
        let get_commit = |state: &Option<GitState>| state.as_ref().and_then(|state| state.commit.clone());
        has_only_own_commits &= get_commit(&change.before) == get_commit(&change.after)
            || !change.added.is_empty()
            || !change.removed.is_empty();
        net.after.clone_from(&change.after);
        net.added.extend_from_slice(&change.added);
        net.removed.extend_from_slice(&change.removed);
    }
    let is_visited =
        |state: &Option<GitState>| *state == current || changes.iter().any(|change| change.after == *state);
    if let Some(baseline) = baselines.iter().find(|baseline| !is_visited(&baseline.before)) {
        return Err(describe_difference(&baseline.before, &current, true));
    }
    let differs_only_in_commit = current.as_ref().zip(net.after.as_ref()).is_some_and(|(current, target)| {
        current.operation.is_none() && GitState { commit: current.commit.clone(), ..target.clone() } == *current
    });
    if net.after != current && !(differs_only_in_commit && has_only_own_commits) {
        return Err(describe_difference(&net.after, &current, false));
    }
    let common: Vec<Commit> = net.added.iter().filter(|commit| net.removed.contains(commit)).cloned().collect();
    net.added.retain(|commit| !common.contains(commit));
    net.removed.retain(|commit| !common.contains(commit));
    Ok(net)
}

fn describe_difference(expected: &Option<GitState>, actual: &Option<GitState>, is_later: bool) -> GitObstacle {
    let (kind, name) = match expected.as_ref().zip(actual.as_ref()) {
        None => (GitObstacleKind::Repository, None),
        Some((_, GitState { operation: Some(name), .. })) => (GitObstacleKind::OperationStarted, Some(name.clone())),
        Some((GitState { operation: Some(name), .. }, _)) => (GitObstacleKind::OperationEnded, Some(name.clone())),
        Some((expected, actual)) if expected.branch != actual.branch => {
            let name = actual.branch.as_deref().map_or("HEAD", |branch| branch.trim_start_matches("refs/heads/"));
            (GitObstacleKind::Branch, Some(name.to_owned()))
        }
        Some((expected, actual)) if expected.stash != actual.stash => (GitObstacleKind::Stash, None),
        Some(_) => (GitObstacleKind::HeadMoved, None),
    };
    GitObstacle { kind, is_later, name }
}

fn find_commit_obstacle(
    repository: &Repository,
    change: &GitChange,
    restore_commits: bool,
    disk: &dyn Disk,
) -> Option<GitObstacle> {
    let removed: Vec<&str> = change.removed.iter().map(|commit| commit.id.as_str()).collect();
    let kind = match restore_commits.then(|| disk.is_any_pushed(repository, &removed)) {
        None => GitObstacleKind::CommitsKept,
        Some(None) => GitObstacleKind::GitFailed,
        Some(Some(true)) => GitObstacleKind::Pushed,
        Some(Some(false)) => return None,
    };
    Some(create_obstacle(kind))
}

/// Returns the index changes to apply. A path that the user has staged since the take is skipped.
fn resolve_index(root: &str, history: &RepositoryHistory, index: &Index) -> Vec<IndexChange> {
    let resolve_path = |(path, changes): (&String, &Vec<IndexChange>)| {
        let before = index.get_entries(strip_directory(path, root)?);
        let target = changes
            .iter()
            .fold(&before, |entries, change| if change.before == *entries { &change.after } else { entries });
        let after = Index::get_writable_entries(target);
        (*target != before && after != before).then(|| IndexChange {
            repository: root.to_owned(),
            path: path.clone(),
            before,
            after,
        })
    };
    history.index_changes.iter().filter_map(resolve_path).collect()
}
