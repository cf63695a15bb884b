//! The host's home directory, `$DSH_HOME`.

use std::env;
use std::path::PathBuf;

use super::layout::{SESSIONS, encode_session_directory};
use crate::error::Error;

#[derive(Clone, Debug)]
pub struct Home {
    pub path: PathBuf,
}

impl Home {
    pub fn from_env() -> Result<Self, Error> {
        let set = env::var_os("DSH_HOME").filter(|path| !path.to_string_lossy().trim().is_empty());
        let path = set.map_or_else(|| "~/.dsh".into(), PathBuf::from);
        match path.strip_prefix("~") {
            Ok(rest) => Ok(Self { path: env::home_dir().ok_or(Error::NoHome)?.join(rest) }),
            Err(_) => Ok(Self { path }),
        }
    }

    pub(super) fn get_sessions_directory(&self) -> PathBuf {
        self.path.join(SESSIONS)
    }

    /// Returns the path of the host's projection cache for session `id`.
    pub(super) fn get_cache_path(&self, id: &str) -> PathBuf {
        self.path.join("storages").join("session_projcache").join(SESSIONS).join(encode_session_directory(id) + ".json")
    }
}
