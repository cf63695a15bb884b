//! Plans an action's writes to files.
//!
//! 1. The records of the removed turns are replayed in reverse, and those of the added turns forwards. That gives each
//!    path a list of transitions (`history`).
//! 2. The transitions are applied to the current state to give the target state (`resolve`, `candidate`).
//! 3. Writes that could destroy data or contradict git are skipped (`safety`, `git`).
//! 4. The rest are sorted (`order`) and executed (`execute`). After a crash, `replay` finishes them.

mod api;
mod candidate;
mod disk;
mod execute;
mod git;
mod history;
mod order;
mod replay;
mod resolve;
mod safety;
mod unscanned;

use std::collections::{BTreeMap, BTreeSet};

pub use api::*;
use candidate::{Candidate, Candidates, find_candidates};
pub use disk::{Disk, OpenState};
pub use execute::{Execution, Write, Writer};
use git::{ResolvedRepository, resolve_repository};
use history::History;
pub use replay::plan_replay;

use crate::path::{get_ancestors, get_display_path};
use crate::record::{CheckResult, GitChange, State};
use crate::text;

/// Past these limits, files are listed without a diff.
const MAX_DIFFS: usize = 200;
const MAX_DIFF_BYTES: usize = 16 * 1024;

#[derive(Debug)]
pub struct Plan {
    pub inspection: FilesInspection,
    /// In the order in which they must be made.
    pub writes: Vec<Write>,
    workspace: String,
    /// The current state of each repository in which something is written.
    baselines: Vec<GitChange>,
    /// For each file of a database, the database's main file.
    databases: BTreeMap<String, String>,
}

type Repositories<'a> = BTreeMap<&'a str, ResolvedRepository>;

pub fn plan_restore(request: &PlanRequest, disk: &dyn Disk) -> Plan {
    let workspace = request.workspace.as_str();
    let history = History::new(&request.records);
    let restore_commits = request.choice.restore && request.choice.restore_commits == Some(true);
    let repositories: Repositories = history
        .repositories
        .iter()
        .map(|(&root, history)| (root, resolve_repository(root, history, restore_commits, disk)))
        .collect();

    let (mut files, mut directories) = find_candidates(&history, disk);
    safety::block_unsafe_writes(&mut files, &history, disk);
    let unscanned_paths = unscanned::find_changed_paths(&history, &files, disk);
    let has_overwritten_directory = unscanned_paths.values().any(|result| *result == CheckResult::Overwritten);
    safety::skip_unsafe_deletions(&mut files, has_overwritten_directory);
    unscanned::add_candidates(&mut files, &unscanned_paths);
    for change in repositories.values().flat_map(|repository| &repository.index_changes) {
        let create_index_candidate = || Candidate::new(State::Unknown, State::Unknown, Effect::Index, None);
        files.entry(&change.path).or_insert_with(create_index_candidate).index_change = Some(change.clone());
    }
    let filter = PathFilter::new(request);
    for (candidates, is_file) in [(&mut files, true), (&mut directories, false)] {
        for (path, candidate) in candidates {
            if let Some(reason) =
                find_repository(&repositories, path).and_then(|(_, repository)| repository.get_skip_reason())
            {
                candidate.skip_by_default(reason);
            }
            let is_allowed = if is_file {
                filter.is_file_allowed(path, candidate.skip_reason)
            } else {
                filter.is_directory_allowed(path, candidate.skip_reason)
            };
            candidate.is_selected = is_allowed
                && !candidate.is_blocked()
                && !candidate.moved_from.is_some_and(|source| filter.is_excluded(source));
        }
    }
    safety::deselect_partial_databases(&mut files);

    let mut writes = get_git_writes(&repositories, &files);
    writes.extend(order::order_writes(&files, &directories, workspace, disk));
    let affected_roots: BTreeSet<&str> =
        files.keys().filter_map(|path| Some(find_repository(&repositories, path)?.0)).collect();
    let is_listed = |root: &str, repository: &ResolvedRepository| {
        let is_by_take = |obstacle: &GitObstacle| !obstacle.is_later;
        repository.has_commits()
            || repository
                .obstacle
                .as_ref()
                .is_some_and(|obstacle| is_by_take(obstacle) || affected_roots.contains(root))
    };
    let listed_repositories =
        repositories.iter().filter(|(root, repository)| is_listed(root, repository)).map(|(root, repository)| {
            RepositoryPlan {
                path: get_repository_label(root, workspace),
                removed: repository.change.removed.clone(),
                added: repository.change.added.clone(),
                obstacle: repository.obstacle.clone(),
            }
        });
    let to_file_plan = |(index, (&path, file)): (usize, (&&str, &Candidate))| FilePlan {
        path: get_display_path(path, workspace).to_owned(),
        effect: file.effect,
        skip_reason: file.skip_reason,
        is_selected: file.is_selected,
        diff: (request.with_diffs && index < MAX_DIFFS && !file.is_blocked()).then(|| get_diff(file, disk)).flatten(),
        from: file.moved_from.map(|source| get_display_path(source, workspace).to_owned()),
        database: file.database.as_deref().map(|main| get_display_path(main, workspace).to_owned()),
        repository: find_repository(&repositories, path)
            .filter(|(root, repository)| is_listed(root, repository))
            .map(|(root, _)| get_repository_label(root, workspace)),
    };
    let to_baseline = |(root, repository): (&&str, &ResolvedRepository)| {
        GitChange::new(root, repository.change.before.clone(), repository.change.before.clone())
    };
    Plan {
        inspection: FilesInspection {
            files: files.iter().enumerate().map(to_file_plan).collect(),
            commands: history.commands.clone(),
            incomplete_reasons: history.incomplete_reasons.clone(),
            repositories: listed_repositories.collect(),
        },
        baselines: repositories.iter().filter(|_| !writes.is_empty()).map(to_baseline).collect(),
        databases: files.iter().filter_map(|(&path, file)| Some((path.to_owned(), file.database.clone()?))).collect(),
        workspace: workspace.to_owned(),
        writes,
    }
}

/// The innermost of `repositories` that contains `path`.
fn find_repository<'a>(repositories: &'a Repositories, path: &str) -> Option<(&'a str, &'a ResolvedRepository)> {
    let found =
        [path].into_iter().chain(get_ancestors(path)).find_map(|directory| repositories.get_key_value(directory));
    found.map(|(root, repository)| (*root, repository))
}

fn get_repository_label(root: &str, workspace: &str) -> String {
    (if root == workspace { "." } else { get_display_path(root, workspace) }).to_owned()
}

/// A file's entry in the index follows the file.
fn get_git_writes(repositories: &Repositories, files: &Candidates) -> Vec<Write> {
    let mut writes = Vec::new();
    for resolved in repositories.values().filter(|resolved| resolved.obstacle.is_none()) {
        let Some(repository) = &resolved.repository else { continue };
        let (git_directory, common_directory) = (&repository.git_directory, &repository.common_directory);
        let selected = files.values().filter(|file| file.is_selected).filter_map(|file| file.index_change.clone());
        let changes: Vec<_> = selected.filter(|change| change.repository == repository.root).collect();
        if !changes.is_empty() {
            writes.push(Write::Index {
                repository: repository.root.clone(),
                git_directory: git_directory.clone(),
                common_directory: common_directory.clone(),
                changes,
            });
        }
        if resolved.change.before != resolved.change.after {
            writes.push(Write::Head {
                git_directory: git_directory.clone(),
                common_directory: common_directory.clone(),
                change: resolved.change.clone(),
            });
        }
    }
    writes
}

fn get_diff(file: &Candidate, disk: &dyn Disk) -> Option<String> {
    let read_bytes = |state: &State| match state {
        State::File { hash, .. } => disk.read_content(hash),
        State::Link { target } => Some(format!("-> {target}\n").into_bytes()),
        _ => Some(Vec::new()),
    };
    let mut diff = text::create_diff(&read_bytes(&file.current)?, &read_bytes(&file.target)?)?;
    if diff.len() > MAX_DIFF_BYTES {
        diff.truncate(diff.floor_char_boundary(MAX_DIFF_BYTES));
        diff.push_str("\n…\n");
    }
    (!diff.is_empty()).then_some(diff)
}
