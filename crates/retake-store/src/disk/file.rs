//! A log stored as a regular file or as a ZIP entry.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use retake_log::rules::{Code, Header, Problem};

use super::archive::ZipEntry;
use super::codec::Libzstd;
use super::layout::{find_misplacement, get_name_encoding, locate_log, parse_name_version};
use crate::encoding::Encoding;
use crate::source::{OpenedLog, Source};
use crate::verdict::Finding;

#[derive(Clone, Debug)]
pub struct LogFile {
    /// For a ZIP entry, the archive's path joined with the entry's name.
    pub path: PathBuf,
    pub(super) zip_entry: Option<ZipEntry>,
}

impl LogFile {
    pub fn new(path: &Path) -> Self {
        Self { path: path.into(), zip_entry: None }
    }

    pub fn is_in_zip(&self) -> bool {
        self.zip_entry.is_some()
    }
}

impl Source for LogFile {
    type Codec = Libzstd;

    fn encoding_from_name(&self) -> Option<Encoding> {
        get_name_encoding(&self.path)
    }

    fn open<T>(&self, read: impl FnOnce(OpenedLog<'_>) -> Result<T, Finding>) -> Result<T, Finding> {
        if let Some(zip_entry) = &self.zip_entry {
            return zip_entry.open(read);
        }
        // In the host's `sessions` directory, use the version in the file name: another format's header may not parse.
        if let Some(version) = parse_name_version(&self.path).filter(|_| locate_log(&self.path).is_some()) {
            Header::check_version(version)?;
        }
        let metadata = fs::metadata(&self.path)?;
        if !metadata.is_file() {
            return Err(Code::Unreadable.with_message("it is not a regular file; save the log to one first").into());
        }
        read(OpenedLog { bytes: Box::new(File::open(&self.path)?), size: metadata.len() })
    }

    fn find_misplacement(&self, header: &Header) -> Option<Problem> {
        if self.is_in_zip() { None } else { find_misplacement(&self.path, header) }
    }
}
