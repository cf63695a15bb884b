//! Reads a git repository from its files. No git is needed, and nothing that the repository configures is run.

mod excludes;
mod index;

pub use excludes::UserConfig;
pub use index::Index;

use crate::file_system::{FileSystem, Stat};
use crate::path::{get_ancestors, join_path, resolve_path};
use crate::record::{Commit, GitChange, GitState, IndexChange};

/// Entries of the git directory, each with the command that is in progress while it exists.
const OPERATIONS: &[(&str, &str)] = &[
    ("rebase-merge", "rebase"),
    ("rebase-apply", "rebase"),
    ("MERGE_HEAD", "merge"),
    ("CHERRY_PICK_HEAD", "cherry-pick"),
    ("REVERT_HEAD", "revert"),
    ("BISECT_LOG", "bisect"),
];

/// The paths of a repository's directories.
#[derive(Clone, Debug)]
pub struct Repository {
    /// The root of the working tree.
    pub root: String,
    pub git_directory: String,
    /// Differs from `git_directory` in a linked worktree.
    pub common_directory: String,
}

impl Repository {
    /// The repository whose working tree starts at `root`.
    pub fn open(file_system: &dyn FileSystem, root: &str) -> Option<Self> {
        let read_path = |path: &str| Some(file_system.read_text(path)?.trim().replace('\\', "/"));
        let mut git_directory = join_path(root, ".git");
        // A worktree or submodule has a file that names its git directory.
        if file_system.stat(&git_directory).ok()?.is_file() {
            git_directory = resolve_path(root, read_path(&git_directory)?.strip_prefix("gitdir: ")?);
        }
        file_system.stat(&join_path(&git_directory, "HEAD")).ok()?;
        let common = read_path(&join_path(&git_directory, "commondir"));
        let common_directory = resolve_path(&git_directory, common.as_deref().unwrap_or("."));
        Some(Self { root: root.to_owned(), git_directory, common_directory })
    }

    /// The innermost repository that strictly contains `path`.
    pub fn find_enclosing(file_system: &dyn FileSystem, path: &str) -> Option<Self> {
        get_ancestors(path).find_map(|directory| Self::open(file_system, directory))
    }

    pub fn read_state(&self, file_system: &dyn FileSystem) -> GitState {
        let read_file =
            |directory: &str, name: &str| Some(file_system.read_text(&join_path(directory, name))?.trim().to_owned());
        let read_common = |name: &str| read_file(&self.common_directory, name);
        let head = read_file(&self.git_directory, "HEAD").unwrap_or_default();
        let branch = head.strip_prefix("ref: ");
        let find_packed = |branch: &str| {
            let refs = read_common("packed-refs")?;
            refs.lines().find_map(|line| Some(line.strip_suffix(branch)?.strip_suffix(' ')?.to_owned()))
        };
        let commit = match branch {
            // With a reftable, use `tables.list` as the commit id, since it changes whenever any ref does.
            Some(branch) => {
                read_common(branch).or_else(|| find_packed(branch)).or_else(|| read_common("reftable/tables.list"))
            }
            None => Some(head.clone()),
        };
        let names = file_system.list(&self.git_directory).unwrap_or_default();
        let operation = OPERATIONS.iter().find(|(marker, _)| names.iter().any(|name| name.text == *marker));
        let stashes = read_common("logs/refs/stash").unwrap_or_default();
        let latest_stash = stashes.lines().next_back().and_then(|line| line.split(' ').nth(1));
        GitState {
            branch: branch.map(str::to_owned),
            commit,
            operation: operation.map(|(_, command)| (*command).to_owned()),
            stash: latest_stash.map(|id| format!("{} {id}", stashes.lines().count())),
        }
    }

    /// None if the index is in a format that is not supported.
    pub fn read_index(&self, file_system: &dyn FileSystem) -> Option<Index> {
        let path = join_path(&self.git_directory, "index");
        if file_system.stat(&path).is_err() {
            return Some(Index::default());
        }
        let config = file_system.read_text(&join_path(&self.common_directory, "config")).unwrap_or_default();
        let is_sha256 = excludes::get_config_value(&config, "extensions", "objectformat").as_deref() == Some("sha256");
        Index::parse(&file_system.read(&path)?, if is_sha256 { 32 } else { 20 })
    }

    fn get_reflog_path(&self) -> String {
        join_path(&self.git_directory, "logs/HEAD")
    }

    /// The commits appended to the reflog of `HEAD` after byte `offset`. None if any other entry moved `HEAD`.
    fn read_new_commits(&self, file_system: &dyn FileSystem, offset: usize, change: &GitChange) -> Option<Vec<Commit>> {
        let (before, after) = (change.before.as_ref()?, change.after.as_ref()?);
        let reflog = file_system.read(&self.get_reflog_path())?;
        let mut commits = Vec::new();
        let mut head = before.commit.clone();
        for line in String::from_utf8_lossy(reflog.get(offset..)?).lines() {
            let (fields, message) = line.split_once('\t')?;
            let mut ids = fields.split(' ');
            let (old, new) = (ids.next()?, ids.next()?);
            // `git stash` and `git reset` log an entry that does not move `HEAD`.
            if old == new {
                continue;
            }
            let (action, subject) = message.split_once(": ")?;
            let is_commit = matches!(action, "commit" | "commit (initial)" | "commit (amend)");
            if !is_commit || head.as_ref().is_some_and(|head| head != old) {
                return None;
            }
            head = Some(new.to_owned());
            commits.push(Commit { id: new.to_owned(), subject: subject.to_owned() });
        }
        (head == after.commit && before.branch == after.branch).then_some(commits)
    }
}

/// The changes to a repository between two scans.
#[derive(Debug)]
pub struct RepositoryDifference {
    pub change: GitChange,
    pub index_changes: Vec<IndexChange>,
}

/// A repository's state at the latest scan.
#[derive(Debug, Default)]
pub(crate) struct RepositorySnapshot {
    pub state: Option<GitState>,
    pub index: Option<Index>,
    /// The index file's `stat`, or None if that was racy.
    index_stat: Option<Stat>,
    reflog_length: usize,
}

impl RepositorySnapshot {
    pub fn refresh_state(&mut self, file_system: &dyn FileSystem, repository: &Repository) -> RepositoryDifference {
        let now = file_system.get_time();
        let after = repository.read_state(file_system);
        let is_new = self.state.is_none();
        // A new repository with no commit counts as unchanged, since `git init` alone cannot conflict with a restore.
        let before = self.state.replace(after.clone()).or_else(|| after.commit.is_none().then(|| after.clone()));
        let mut change = GitChange::new(&repository.root, before, Some(after));
        if change.before != change.after {
            change.added = repository.read_new_commits(file_system, self.reflog_length, &change).unwrap_or_default();
        }
        self.reflog_length = file_system.stat(&repository.get_reflog_path()).map_or(0, |stat| stat.size as usize);

        let stat = file_system.stat(&join_path(&repository.git_directory, "index")).ok();
        let mut index_changes = Vec::new();
        if !stat.zip(self.index_stat).is_some_and(|(stat, previous)| stat.has_same_signature(&previous)) {
            let previous = std::mem::replace(&mut self.index, repository.read_index(file_system));
            let previous = previous.or_else(|| (is_new && change.before.is_some()).then(Index::default));
            if let (Some(previous), Some(current)) = (previous, &self.index) {
                index_changes = previous.diff_entries(current, &repository.root);
            }
            self.index_stat = stat.filter(|stat| !stat.is_racy(now));
        }
        RepositoryDifference { change, index_changes }
    }
}
