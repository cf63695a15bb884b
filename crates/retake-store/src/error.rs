//! The crate's error type.

use std::io;
use std::path::PathBuf;

use retake_log::repair::Diagnostic;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot {action} {}: {cause}", path.display())]
    Io { action: &'static str, path: PathBuf, cause: io::Error },
    #[error("cannot {step}: {cause}")]
    Step { step: &'static str, cause: io::Error },
    #[error("there is no home folder; set DSH_HOME, or name a log file or a folder")]
    NoHome,
    #[error("there are no sessions in {}; set DSH_HOME, or name a log file or a folder", .0.display())]
    NoSessions(PathBuf),
    #[error("there are no logs in {}", .0.display())]
    NoLogs(PathBuf),
    #[error("{0} is not a file, a folder or the id of a session")]
    NotFound(String),
    #[error("{0} is the start of {1} session ids; give more of it")]
    Ambiguous(String, usize),
    #[error("a running DSH has this session open; quit it and try again")]
    Locked,
    #[error("a copy at {} would disturb DSH; put it outside the sessions folder, or use --write", .0.display())]
    WouldBeStray(PathBuf),
    #[error("a log in a ZIP is not replaced; use --out FILE for a repaired copy")]
    InZip,
    #[error("{0}")]
    Unrepairable(#[from] Diagnostic),
    #[error("the repaired log failed its check, so nothing was changed: {0}")]
    StillDamaged(String),
}

impl Error {
    /// Returns a `map_err` adapter that creates [`Error::Step`].
    pub(crate) fn from_step(step: &'static str) -> impl Fn(io::Error) -> Self {
        move |cause| Self::Step { step, cause }
    }

    /// Returns a `map_err` adapter that creates [`Error::Io`].
    #[cfg(not(target_family = "wasm"))]
    pub(crate) fn from_io(action: &'static str, path: &std::path::Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self::Io { action, path: path.into(), cause }
    }
}
