//! Replaces a log atomically: after a crash at any point, its path holds the complete old log or the complete new one.

use std::io::{self, Write};

use retake_log::repair::{Diagnostic, Ignorable};

use crate::encoding::Encoding;
use crate::error::Error;
use crate::read::check_log;
use crate::repair::Repair;
use crate::source::Source;

/// A temporary file in the log's directory, with a name that the host ignores. It is deleted unless it is persisted.
pub trait TempLog: Write + Source {
    /// Flushes all written data to disk.
    fn sync(&mut self) -> io::Result<()>;
}

/// A log that can be locked, backed up and replaced.
pub trait ReplaceableLog: Source {
    /// A guard that releases the lock when dropped.
    type Lock;
    type TempLog: TempLog;

    /// Acquires the host's session lock.
    fn lock(&self) -> Result<Self::Lock, Error>;

    /// Creates an empty temporary file with the log's owner and permissions.
    fn create_temp_log(&self, encoding: Encoding) -> io::Result<Self::TempLog>;

    /// Whether a file exists at the log's path plus `suffix`.
    fn has_sibling(&self, suffix: &str) -> bool;

    /// Durably renames `temp_log` to the log's path plus `suffix`, and returns that path. An empty suffix replaces the
    /// log.
    fn persist(&self, temp_log: Self::TempLog, suffix: &str) -> io::Result<String>;

    /// Durably removes the host's projection cache for the session, which would take precedence over the new log.
    fn invalidate_cache(&self, session_id: &str) -> io::Result<()>;
}

#[derive(Debug)]
pub struct RepairOutcome {
    pub changes: Vec<Diagnostic>,
    /// The backup's path, if the log was replaced.
    pub backup: Option<String>,
}

/// Repairs `log` in place while holding the host's session lock.
pub fn repair_in_place(log: &impl ReplaceableLog, ignorable: &Ignorable) -> Result<RepairOutcome, Error> {
    let _lock = log.lock()?;
    let repair = Repair::plan(log, ignorable)?;
    let changes = repair.changes();
    if changes.is_empty() {
        return Ok(RepairOutcome { changes, backup: None });
    }
    let mut temp_log = log.create_temp_log(repair.encoding()).map_err(Error::from_step("write the repaired log"))?;
    write_and_verify(&mut temp_log, &repair)?;
    let backup = create_backup(log, repair.encoding()).map_err(Error::from_step("back up the log"))?;
    // Invalidate the cache first: the old log is valid without it, but the new log would be inconsistent with it.
    log.invalidate_cache(&repair.header().id).map_err(Error::from_step("drop DSH's cached view of the session"))?;
    log.persist(temp_log, "").map_err(Error::from_step("replace the log"))?;
    Ok(RepairOutcome { changes, backup: Some(backup) })
}

/// Writes the repaired log to `temp_log`, syncs it, and validates the written file.
pub(crate) fn write_and_verify(temp_log: &mut impl TempLog, repair: &Repair<impl Source>) -> Result<(), Error> {
    let encoding = temp_log.encoding_from_name().unwrap_or(repair.encoding());
    repair
        .write(encoding, temp_log)
        .and_then(|()| temp_log.sync())
        .map_err(Error::from_step("write the repaired log"))?;
    check_log(temp_log).find_most_severe().map_or(Ok(()), |fault| Err(Error::StillDamaged(fault.to_string())))
}

/// Copies the log to the first unused name of `.bak`, `.2.bak` and so on, and returns the path.
fn create_backup(log: &impl ReplaceableLog, encoding: Encoding) -> io::Result<String> {
    let mut copy = log.create_temp_log(encoding)?;
    log.open(|mut opened| Ok(io::copy(&mut opened.bytes, &mut copy))).map_err(io::Error::other)??;
    copy.sync()?;
    let (mut suffix, mut number) = (".bak".to_owned(), 1);
    while log.has_sibling(&suffix) {
        number += 1;
        suffix = format!(".{number}.bak");
    }
    log.persist(copy, &suffix)
}
