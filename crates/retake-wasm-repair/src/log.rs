//! Implements the store's traits for a log of the running host and its temporary files.

use std::io::{self, Write};

use retake_log::rules::Vocabulary;
use retake_store::repair::require_invalid;
use retake_store::replace::TempLog;
use retake_store::{Encoding, Error, Finding, OpenedLog, ReplaceableLog, Source};

use crate::node::{self, File, Zlib, to_io_error};

#[derive(Clone)]
pub struct HostedLog {
    path: String,
    encoding: Option<Encoding>,
    vocabulary: Vocabulary,
}

impl HostedLog {
    pub fn new(path: String, event_types: Vec<String>) -> Self {
        Self { encoding: Encoding::from_file_name(&path), path, vocabulary: Vocabulary::Host(event_types) }
    }
}

impl Source for HostedLog {
    type Codec = Zlib;

    fn encoding_from_name(&self) -> Option<Encoding> {
        self.encoding
    }

    fn open<T>(&self, read: impl FnOnce(OpenedLog<'_>) -> Result<T, Finding>) -> Result<T, Finding> {
        let file = File::open(&self.path)?;
        read(OpenedLog { size: file.size()?, bytes: Box::new(file) })
    }

    fn vocabulary(&self) -> &Vocabulary {
        &self.vocabulary
    }
}

impl ReplaceableLog for HostedLog {
    /// The main thread holds the lock until the worker exits.
    type Lock = ();
    type TempLog = TempFile;

    fn lock(&self) -> Result<(), Error> {
        node::lock_session().map_err(|_| Error::Locked)?;
        Ok(require_invalid(self)?)
    }

    fn create_temp_log(&self, encoding: Encoding) -> io::Result<TempFile> {
        let path = node::create_temp_path(&self.path);
        let file = File::create_like(&path, &self.path)?;
        Ok(TempFile { file, log: Self { path, encoding: Some(encoding), ..self.clone() } })
    }

    fn has_sibling(&self, suffix: &str) -> bool {
        node::exists(&format!("{}{suffix}", self.path))
    }

    fn persist(&self, temp_log: TempFile, suffix: &str) -> io::Result<String> {
        let path = format!("{}{suffix}", self.path);
        node::rename_durably(&temp_log.log.path, &path).map_err(to_io_error)?;
        Ok(path)
    }

    fn invalidate_cache(&self, _session_id: &str) -> io::Result<()> {
        node::invalidate_cache().map_err(to_io_error)
    }
}

pub struct TempFile {
    file: File,
    log: HostedLog,
}

impl Write for TempFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

impl TempLog for TempFile {
    fn sync(&mut self) -> io::Result<()> {
        self.file.sync()
    }
}

impl Source for TempFile {
    type Codec = Zlib;

    fn encoding_from_name(&self) -> Option<Encoding> {
        self.log.encoding_from_name()
    }

    fn open<T>(&self, read: impl FnOnce(OpenedLog<'_>) -> Result<T, Finding>) -> Result<T, Finding> {
        self.log.open(read)
    }

    fn vocabulary(&self) -> &Vocabulary {
        self.log.vocabulary()
    }
}

impl Drop for TempFile {
    fn drop(&mut self) {
        let _missing_if_persisted = node::remove(&self.log.path);
    }
}
