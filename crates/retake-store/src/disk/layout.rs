//! The host's directory layout: `sessions/<project>/<id>/session.v4.jsonl.zstd`.

use std::path::{Path, PathBuf};

use retake_log::rules::{Code, Header, Problem};

use crate::encoding::Encoding;

pub(super) const SESSIONS: &str = "sessions";
const NO_PROJECT: &str = "_no-cwd";
/// The database of the host's opt-in SQLite store, relative to the `sessions` directory.
pub(super) const SQLITE_DATABASE: &str = ".segments/sessions.sqlite";

/// Whether `directory` is a session directory that the host renamed in order to delete it. The host never loads one.
pub(super) fn is_being_deleted(directory: &Path) -> bool {
    directory.file_name().is_some_and(|name| name.to_string_lossy().contains("~deleting-"))
}

pub(super) fn get_name_encoding(path: &Path) -> Option<Encoding> {
    Encoding::from_file_name(path.file_name()?.to_str()?)
}

/// Whether `path` is a user attachment in an export: `files/<xx>/<digest>/<name>`.
pub(super) fn is_attachment(path: &Path) -> bool {
    let get_ancestor_name =
        |levels| path.ancestors().nth(levels).and_then(Path::file_name).and_then(|name| name.to_str());
    matches!([1, 2, 3].map(get_ancestor_name), [Some(digest), Some(start), Some("files")] if start.len() == 2 && digest.starts_with(start))
}

/// Returns the file name without `.jsonl` or `.jsonl.zstd`. Returns `None` for other files and for macOS `._` files.
pub(super) fn get_log_stem(path: &Path) -> Option<&str> {
    let name = path.file_name()?.to_str().filter(|name| !name.starts_with("._"))?;
    name.trim_suffix(".zstd").strip_suffix(".jsonl")
}

/// Parses the format version from a file name that the host would read.
pub(super) fn parse_name_version(path: &Path) -> Option<u64> {
    match get_log_stem(path)?.strip_prefix("session")? {
        "" => Some(0),
        rest => rest.strip_prefix(".v")?.parse().ok().filter(|version| *version > 0 && rest == format!(".v{version}")),
    }
}

/// Whether `directory` is named `sessions` and contains a project directory of the host.
pub(super) fn is_sessions_root(directory: &Path) -> bool {
    let is_project = |name: &str| name == NO_PROJECT || (name.starts_with("--") && name.ends_with("--"));
    let list_entries = || directory.read_dir().into_iter().flatten().flatten();
    directory.ends_with(SESSIONS) && list_entries().any(|entry| is_project(&entry.file_name().to_string_lossy()))
}

/// The location of a log within a host's `sessions` directory.
pub(super) struct LogLocation {
    /// The `sessions` directory.
    pub root: PathBuf,
    /// The log's path relative to `root`.
    pub within: PathBuf,
}

pub(super) fn locate_log(log: &Path) -> Option<LogLocation> {
    parse_name_version(log)?;
    let locate_within = |log: PathBuf| {
        let root = log.ancestors().nth(3).filter(|root| is_sessions_root(root))?;
        Some(LogLocation { root: root.to_owned(), within: log.strip_prefix(root).ok()?.to_owned() })
    };
    locate_within(std::path::absolute(log).ok()?).or_else(|| locate_within(log.canonicalize().ok()?))
}

/// Escapes every UTF-16 code unit outside `[A-Za-z0-9._-]` as `~XXXX`.
fn escape_path_component(text: &str) -> String {
    text.encode_utf16().fold(String::new(), |mut escaped, unit| {
        match u8::try_from(unit) {
            Ok(byte) if byte.is_ascii_alphanumeric() || b"._-".contains(&byte) => escaped.push(byte.into()),
            _ => escaped.push_str(&format!("~{unit:04X}")),
        }
        escaped
    })
}

pub(super) fn encode_session_directory(id: &str) -> String {
    if id == "." || id == ".." { "~002E".repeat(id.len()) } else { escape_path_component(id) }
}

fn encode_project_directory(cwd: Option<&str>) -> String {
    const SEPARATORS: [char; 3] = ['/', '\\', ':'];
    let Some(cwd) = cwd else { return NO_PROJECT.into() };
    let parts: Vec<_> = cwd.split(SEPARATORS).filter(|part| !part.is_empty()).map(escape_path_component).collect();
    let name = parts.join("-") + if cwd.ends_with(SEPARATORS) { "-" } else { "" };
    match name.trim_start_matches('-') {
        "" => "--root--".into(),
        name => format!("--{}--", &name[..name.len().min(251)]),
    }
}

/// Reports a log whose path does not match its header's `cwd` and `id`. The host then lists no sessions at all.
pub(super) fn find_misplacement(log: &Path, header: &Header) -> Option<Problem> {
    let LogLocation { root, within } = locate_log(log)?;
    let cwd = header.cwd.as_deref();
    let directory = Path::new(&encode_project_directory(cwd)).join(encode_session_directory(&header.id));
    let expected = directory.join(log.file_name()?);
    let from_windows = cwd.is_some_and(|cwd| !cwd.starts_with('/'));
    let is_expected_path = within == expected
        || (from_windows && within.as_os_str().eq_ignore_ascii_case(&expected))
        || root
            .join(&expected)
            .canonicalize()
            .is_ok_and(|expected| log.canonicalize().is_ok_and(|log| log == expected));
    let advice =
        if root.join(&directory).exists() { "move this copy out of" } else { "move its folder to that place in" };
    (!is_expected_path).then(|| {
        Code::Misplaced.with_message(format!(
            "this log belongs in {}, and disables the host while it lies here; {advice} {}",
            directory.display(),
            root.display()
        ))
    })
}

/// Whether a new file at `log` would be a stray or misplaced log in the host's `sessions` directory.
pub(super) fn would_disable_host(log: &Path, header: &Header) -> bool {
    let Ok(log) = std::path::absolute(log) else { return false };
    let Some(directory) = log.parent().and_then(|directory| directory.canonicalize().ok()) else { return false };
    let has_log = || {
        directory.read_dir().into_iter().flatten().flatten().any(|entry| parse_name_version(&entry.path()).is_some())
    };
    (get_log_stem(&log).is_some() && directory.parent().is_some_and(is_sessions_root))
        || find_misplacement(&log, header).is_some()
        || (locate_log(&log).is_some() && has_log())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn project_directory_name_matches_host() {
        assert_eq!(encode_project_directory(Some("/home/me/my app")), "--home-me-my~0020app--");
        assert_eq!(encode_project_directory(Some("C:\\Users\\李\\")), "--C-Users-~674E---");
        assert_eq!(encode_project_directory(Some("/")), "--root--");
        assert_eq!(encode_project_directory(Some(&"/a".repeat(200))).len(), 255);
    }

    #[test]
    fn only_host_file_names_have_a_version() {
        let parse_version = |name| parse_name_version(Path::new(name));
        assert_eq!([parse_version("session.jsonl"), parse_version("session.v4.jsonl.zstd")], [Some(0), Some(4)]);
        for name in ["session.v04.jsonl", "session.v0.jsonl", "session.v4.jsonl.zstd.bak", "session copy.jsonl"] {
            assert_eq!(parse_version(name), None, "{name}");
        }
    }
}
