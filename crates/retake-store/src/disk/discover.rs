//! Resolves a path or session id to logs, and detects stray files that disable the host.

use std::fs;
use std::path::{Path, PathBuf};

use retake_log::rules::Code;

use super::archive::{has_zip_name, is_zip, list_zip_logs};
use super::file::LogFile;
use super::home::Home;
use super::layout::{
    SESSIONS, SQLITE_DATABASE, encode_session_directory, get_log_stem, get_name_encoding, is_attachment,
    is_being_deleted, is_sessions_root, parse_name_version,
};
use crate::encoding::Encoding;
use crate::error::Error;
use crate::verdict::Finding;

/// One item that a command reports on.
#[derive(Debug)]
pub enum Input {
    Log(LogFile),
    /// A file that disables the host, or a directory, a ZIP or a SQLite store that cannot be read.
    Fault(PathBuf, Finding),
}

impl Home {
    pub fn list_sessions(&self) -> Result<Vec<Input>, Error> {
        let root = self.get_sessions_directory();
        if root.is_dir() { Ok(Input::find_in_directory(&root)) } else { Err(Error::NoSessions(self.path.clone())) }
    }

    /// Finds the session whose id equals `id`, or the only one with the prefix `id`. `session-` is optional.
    pub fn find_session(&self, id: &str) -> Result<Vec<Input>, Error> {
        let expected = encode_session_directory(id);
        let projects = list_directory(&self.get_sessions_directory()).unwrap_or_default().directories;
        let mut directories: Vec<_> =
            projects.iter().flat_map(|project| list_directory(project).unwrap_or_default().directories).collect();
        let get_name = |directory: &Path| directory.file_name().unwrap_or_default().to_string_lossy().into_owned();
        if directories.iter().any(|directory| get_name(directory) == expected) {
            directories.retain(|directory| get_name(directory) == expected);
        } else {
            let has_prefix =
                |name: &str| name.starts_with(&expected) || name.trim_start_matches("session-").starts_with(&expected);
            directories.retain(|directory| !id.is_empty() && has_prefix(&get_name(directory)));
            if directories.len() > 1 {
                return Err(Error::Ambiguous(id.into(), directories.len()));
            }
        }
        let mut inputs: Vec<_> = directories.iter().flat_map(|directory| Input::find_in_directory(directory)).collect();
        inputs.extend(Input::find_sqlite_store(&self.get_sessions_directory()));
        if inputs.is_empty() { Err(Error::NotFound(id.into())) } else { Ok(inputs) }
    }
}

impl Input {
    /// Resolves `argument` as a log, ZIP or directory path, or otherwise as a session id in `$DSH_HOME`.
    pub fn from_argument(argument: &Path) -> Result<Vec<Self>, Error> {
        match fs::metadata(argument) {
            Ok(metadata) if metadata.is_dir() => Ok(Self::find_in_directory(argument)),
            Ok(_) if argument.extension().is_some_and(|extension| extension == "sqlite") => {
                Ok(vec![Self::from_sqlite_database(argument.into())])
            }
            Ok(_) if has_zip_name(argument) || is_zip(argument) => Ok(Self::find_in_zip(argument)),
            Ok(_) => Ok(vec![Self::Log(LogFile::new(argument))]),
            Err(cause) if cause.kind() == std::io::ErrorKind::PermissionDenied => {
                Err(Error::from_io("read", argument)(cause))
            }
            Err(_) => Home::from_env()?.find_session(&argument.to_string_lossy()),
        }
    }

    /// Finds all logs in `directory`, recursively. For a DSH home, searches only its `sessions` directory.
    pub fn find_in_directory(directory: &Path) -> Vec<Self> {
        let is_home = directory.join(SESSIONS).is_dir();
        let directory = if is_home { &directory.join(SESSIONS) } else { directory };
        let absolute = std::path::absolute(directory).unwrap_or_default();
        let depth = absolute.ancestors().take(3).position(is_sessions_root);
        let mut inputs = Vec::new();
        walk_directory(directory, depth, &mut inputs);
        inputs
    }

    fn find_in_zip(archive: &Path) -> Vec<Self> {
        match list_zip_logs(archive) {
            Ok(logs) => logs
                .into_iter()
                .map(|(path, zip_entry)| Self::Log(LogFile { path, zip_entry: Some(zip_entry) }))
                .collect(),
            Err(finding) => vec![Self::Fault(archive.into(), finding)],
        }
    }

    pub fn path(&self) -> &Path {
        match self {
            Self::Log(log) => &log.path,
            Self::Fault(path, _) => path,
        }
    }

    fn find_sqlite_store(sessions_directory: &Path) -> Option<Self> {
        Some(sessions_directory.join(SQLITE_DATABASE)).filter(|path| path.is_file()).map(Self::from_sqlite_database)
    }

    fn from_sqlite_database(path: PathBuf) -> Self {
        let message = "DSH stores sessions in this SQLite database, which this program does not read, and any JSONL log \
            beside it may be out of date; open a session in DSH and type /export, which gives a ZIP to read instead";
        Self::Fault(path, Code::SqliteStore.with_message(message).into())
    }

    fn from_stray_file(path: PathBuf, reason: &str) -> Self {
        let message = format!("{reason}, which disables the host; move it out of the sessions folder");
        Self::Fault(path, Code::StrayFile.with_message(message).into())
    }
}

#[derive(Default)]
struct Listing {
    directories: Vec<PathBuf>,
    logs: Vec<PathBuf>,
    zips: Vec<PathBuf>,
}

/// Lists `directory`. Like the host, does not follow symlinks to directories.
fn list_directory(directory: &Path) -> std::io::Result<Listing> {
    let mut listing = Listing::default();
    for entry in fs::read_dir(directory)? {
        let (entry, path) = entry.map(|entry| (entry.file_type(), entry.path()))?;
        match entry? {
            kind if kind.is_dir() && is_being_deleted(&path) => {}
            kind if kind.is_dir() => listing.directories.push(path),
            kind if !(kind.is_file() || path.is_file()) || is_attachment(&path) => {}
            _ if get_log_stem(&path).is_some() => listing.logs.push(path),
            _ if has_zip_name(&path) => listing.zips.push(path),
            _ => {}
        }
    }
    listing.directories.sort_unstable();
    listing.logs.sort_unstable();
    listing.zips.sort_unstable();
    Ok(listing)
}

/// `depth` is the number of levels below a `sessions` directory, or `None` outside one.
fn walk_directory(directory: &Path, depth: Option<usize>, inputs: &mut Vec<Input>) {
    let Listing { directories, mut logs, zips } = match list_directory(directory) {
        Ok(listing) => listing,
        Err(error) => return inputs.push(Input::Fault(directory.into(), error.into())),
    };
    inputs.extend(Input::find_sqlite_store(directory));
    let first = inputs.len();
    if depth == Some(1) {
        inputs.extend(
            logs.into_iter().map(|log| Input::from_stray_file(log, "this file lies directly in a project's folder")),
        );
    } else if depth != Some(0) {
        // In a session directory, the host reads only the highest `session.vN` and ignores other file names.
        let latest = logs.iter().filter_map(|log| parse_name_version(log)).max();
        let encoding = logs.iter().find(|log| parse_name_version(log) == latest).and_then(|log| get_name_encoding(log));
        let is_read = |log: &PathBuf| parse_name_version(log) == latest || get_name_encoding(log) != encoding;
        logs.retain(|log| if parse_name_version(log).is_some() { is_read(log) } else { depth != Some(2) });
        inputs.extend(logs.iter().map(|log| Input::Log(LogFile::new(log))));
    }
    if depth.is_none() {
        inputs.extend(zips.iter().flat_map(|zip| Input::find_in_zip(zip)));
    }
    for child in directories.iter().filter(|_| depth != Some(2)) {
        walk_directory(child, if is_sessions_root(child) { Some(0) } else { depth.map(|depth| depth + 1) }, inputs);
    }
    if depth == Some(0) {
        mark_minority_encoding(&mut inputs[first..]);
    }
}

/// The host requires all logs to have one encoding. Marks the less frequent encoding, or plain on a tie, as stray.
fn mark_minority_encoding(inputs: &mut [Input]) {
    let get_encoding = |input: &Input| match input {
        Input::Log(log) => parse_name_version(&log.path).and(get_name_encoding(&log.path)),
        Input::Fault(..) => None,
    };
    let count_inputs = |expected| inputs.iter().filter(|input| get_encoding(input) == Some(expected)).count();
    let (minority, reason) = if count_inputs(Encoding::Plain) <= count_inputs(Encoding::Zstd) {
        (Encoding::Plain, "this plain log lies among compressed ones")
    } else {
        (Encoding::Zstd, "this compressed log lies among plain ones")
    };
    for input in inputs.iter_mut().filter(|input| get_encoding(input) == Some(minority)) {
        *input = Input::from_stray_file(input.path().into(), reason);
    }
}
