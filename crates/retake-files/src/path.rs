//! String operations on paths.

/// The part of `path` below `directory`, if `path` is strictly inside it.
pub fn strip_directory<'a>(path: &'a str, directory: &str) -> Option<&'a str> {
    path.strip_prefix(directory.trim_end_matches('/'))?.strip_prefix('/')
}

pub fn is_within(path: &str, directory: &str) -> bool {
    path == directory || strip_directory(path, directory).is_some()
}

/// The path as replies show it: relative to `workspace` if it is inside it.
pub fn get_display_path<'a>(path: &'a str, workspace: &str) -> &'a str {
    strip_directory(path, workspace).unwrap_or(path)
}

pub fn join_path(directory: &str, name: &str) -> String {
    [directory.trim_end_matches('/'), "/", name].concat()
}

/// `path` made absolute against `directory`, without `.` and `..` components.
pub fn resolve_path(directory: &str, path: &str) -> String {
    let is_absolute = path.starts_with('/') || path.get(1..3) == Some(":/");
    let joined = if is_absolute { path.to_owned() } else { join_path(directory, path) };
    let mut components = Vec::new();
    for component in joined.trim_end_matches('/').split('/') {
        match component {
            "." => {}
            ".." if components.len() > 1 => drop(components.pop()),
            _ => components.push(component),
        }
    }
    components.join("/")
}

/// The directories that contain `path`, nearest first, without a root such as `/` or `C:/`.
pub fn get_ancestors(path: &str) -> impl Iterator<Item = &str> {
    path.rmatch_indices('/').map(|(index, _)| &path[..index]).filter(|directory| directory.contains('/'))
}

pub fn get_file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// Whether the file name ends with a dot and one of the space-separated `extensions`, in either case.
pub fn has_extension(path: &str, extensions: &str) -> bool {
    let extension = get_file_name(path).rsplit_once('.').map(|(_, extension)| extension);
    extension.is_some_and(|extension| is_listed(extension, extensions))
}

/// Whether `word` is in a space-separated list, in either case.
pub fn is_listed(word: &str, list: &str) -> bool {
    list.split_ascii_whitespace().any(|listed| listed.eq_ignore_ascii_case(word))
}

pub fn is_in_git_directory(path: &str) -> bool {
    get_ancestors(path).any(|directory| get_file_name(directory).eq_ignore_ascii_case(".git"))
}
