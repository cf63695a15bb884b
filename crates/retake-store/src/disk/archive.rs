//! Reads logs from a ZIP archive, such as the host's session export.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::{Component, Path, PathBuf};

use retake_log::rules::Code;
use zip::ZipArchive;
use zip::result::ZipError;

use super::layout::{get_log_stem, is_attachment};
use crate::source::{MAX_LOG_BYTES, OpenedLog};
use crate::verdict::Finding;

/// A log entry in a ZIP archive.
#[derive(Clone, Debug)]
pub(super) struct ZipEntry {
    archive: PathBuf,
    index: usize,
}

pub(super) fn has_zip_name(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip"))
}

/// Whether the file starts with a ZIP signature, regardless of its name.
pub(super) fn is_zip(path: &Path) -> bool {
    let mut start = [0; 4];
    path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && matches!(&start, b"PK\x03\x04" | b"PK\x05\x06")
}

fn to_unreadable_finding(error: ZipError) -> Finding {
    let advice = match error {
        ZipError::InvalidArchive(_) => "; it may be cut short, so export or download it again",
        ZipError::Io(_) => "",
        _ => "; unpack it first",
    };
    Code::Unreadable.with_message(format!("cannot read the ZIP: {error}{advice}")).into()
}

fn open_archive(archive: &Path) -> Result<ZipArchive<BufReader<File>>, Finding> {
    ZipArchive::new(BufReader::new(File::open(archive)?)).map_err(to_unreadable_finding)
}

/// Lists the logs in `archive`, each with a display path that treats the archive as a directory.
pub(super) fn list_zip_logs(archive: &Path) -> Result<Vec<(PathBuf, ZipEntry)>, Finding> {
    let (mut zip, mut logs) = (open_archive(archive)?, Vec::new());
    for index in 0..zip.len() {
        let entry = zip.by_index_raw(index).map_err(to_unreadable_finding)?;
        // Windows PowerShell uses backslashes as path separators.
        let name = PathBuf::from(String::from_utf8_lossy(entry.name_raw()).replace('\\', "/"));
        let name: PathBuf = name.components().filter(|part| matches!(part, Component::Normal(_))).collect();
        if entry.is_file() && get_log_stem(&name).is_some() && !is_attachment(&name) {
            logs.push((archive.join(name), ZipEntry { archive: archive.into(), index }));
        }
    }
    Ok(logs)
}

impl ZipEntry {
    pub fn open<T>(&self, read: impl FnOnce(OpenedLog<'_>) -> Result<T, Finding>) -> Result<T, Finding> {
        let mut zip = open_archive(&self.archive)?;
        let mut entry = zip.by_index(self.index).map_err(to_unreadable_finding)?;
        let size = entry.size();
        let outcome = read(OpenedLog { size, bytes: Box::new(entry.by_ref().take(MAX_LOG_BYTES + 1)) });
        // An apparently damaged log may come from a corrupt entry. Read to its end to verify the CRC.
        if outcome.as_ref().is_err_and(|fault| !fault.prevents_validation()) {
            io::copy(&mut entry.take(MAX_LOG_BYTES), &mut io::sink())
                .map_err(|error| to_unreadable_finding(error.into()))?;
        }
        outcome
    }
}
