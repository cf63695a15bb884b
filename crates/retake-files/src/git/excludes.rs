//! The ignore rules that apply to a whole repository: the user's global ones, and `info/exclude`.

use serde::Deserialize;

use super::Repository;
use crate::file_system::FileSystem;
use crate::path::{get_ancestors, join_path, resolve_path};

const MAX_INCLUDE_DEPTH: usize = 4;

/// Where git finds the user's configuration.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
pub struct UserConfig {
    pub home: String,
    /// `$XDG_CONFIG_HOME`
    pub config_home: Option<String>,
    /// `$GIT_CONFIG_GLOBAL`
    pub global_config: Option<String>,
}

impl UserConfig {
    /// The rules, in the syntax of `.gitignore` and in ascending precedence.
    pub fn read_excludes(&self, file_system: &dyn FileSystem, repository: &Repository) -> String {
        let config_home = self.config_home.clone().unwrap_or_else(|| join_path(&self.home, ".config"));
        let mut config_paths = vec![join_path(&repository.common_directory, "config")];
        match &self.global_config {
            Some(path) => config_paths.push(path.clone()),
            None => config_paths.extend([join_path(&self.home, ".gitconfig"), join_path(&config_home, "git/config")]),
        }
        let configured = config_paths.iter().find_map(|path| self.find_excludes_file(file_system, path, 0));
        let global = configured
            .map_or_else(|| join_path(&config_home, "git/ignore"), |path| self.expand_path(&repository.root, &path));
        let paths = [global, join_path(&repository.common_directory, "info/exclude")];
        paths.map(|path| file_system.read_text(&path).unwrap_or_default()).join("\n")
    }

    fn find_excludes_file(&self, file_system: &dyn FileSystem, config_path: &str, depth: usize) -> Option<String> {
        let config = file_system.read_text(config_path).filter(|_| depth <= MAX_INCLUDE_DEPTH)?;
        let directory = get_ancestors(config_path).next().unwrap_or("/");
        let variables = parse_config(&config);
        variables.iter().rev().find_map(|(section, key, value)| match (section.as_str(), key.as_str()) {
            ("core", "excludesfile") => Some(value.clone()),
            ("include", "path") => self.find_excludes_file(file_system, &self.expand_path(directory, value), depth + 1),
            _ => None,
        })
    }

    fn expand_path(&self, directory: &str, path: &str) -> String {
        path.strip_prefix("~/").map_or_else(|| resolve_path(directory, path), |rest| join_path(&self.home, rest))
    }
}

pub fn get_config_value(config: &str, section: &str, key: &str) -> Option<String> {
    parse_config(config)
        .into_iter()
        .rfind(|variable| variable.0 == section && variable.1 == key)
        .map(|(.., value)| value)
}

/// The section, key and value of each variable. An escaped backslash, as in a Windows path, becomes `/`.
fn parse_config(config: &str) -> Vec<(String, String, String)> {
    let mut section = String::new();
    let mut variables = Vec::new();
    for mut line in config.lines().map(str::trim) {
        if let Some((name, rest)) = line.strip_prefix('[').and_then(|line| line.split_once(']')) {
            (section, line) = (name.trim().to_ascii_lowercase(), rest);
        }
        if let Some((key, value)) = line.split_once('=') {
            let value = value.trim();
            let quoted = value.strip_prefix('"').and_then(|rest| rest.split('"').next());
            let value = quoted.or_else(|| value.split(['#', ';']).next().map(str::trim)).unwrap_or(value);
            variables.push((section.clone(), key.trim().to_ascii_lowercase(), value.replace("\\\\", "/")));
        }
    }
    variables
}
