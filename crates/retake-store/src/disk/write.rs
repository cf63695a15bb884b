//! Writes a repaired log to the file system, in place or as a copy.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use retake_log::repair::Ignorable;
use tempfile::NamedTempFile;

use super::access::copy_access;
use super::codec::Libzstd;
use super::file::LogFile;
use super::home::Home;
use super::layout::{get_name_encoding, locate_log, parse_name_version, would_disable_host};
use super::lock::Lock;
use crate::encoding::Encoding;
use crate::error::Error;
use crate::repair::Repair;
use crate::replace::{RepairOutcome, ReplaceableLog, TempLog, write_and_verify};
use crate::source::{OpenedLog, Source};
use crate::verdict::Finding;

impl LogFile {
    /// Writes a repaired copy to the new file `copy`, whose extension determines the encoding.
    pub fn write_repaired_copy(&self, copy: &Path, ignorable: &Ignorable) -> Result<RepairOutcome, Error> {
        let repair = Repair::plan(self, ignorable)?;
        if would_disable_host(copy, repair.header()) {
            return Err(Error::WouldBeStray(copy.into()));
        }
        let encoding = get_name_encoding(copy).unwrap_or(repair.encoding());
        let mut temp_log = TempFile::create_beside(copy, encoding).map_err(Error::from_io("write beside", copy))?;
        write_and_verify(&mut temp_log, &repair)?;
        temp_log.file.persist_noclobber(copy).map_err(|failure| Error::from_io("create", copy)(failure.error))?;
        Ok(RepairOutcome { changes: repair.changes(), backup: None })
    }

    /// Returns the path under which a host may open the log: either the given path or its symlink target.
    fn find_host_path(&self) -> io::Result<Option<PathBuf>> {
        let names = [std::path::absolute(&self.path)?, self.path.canonicalize()?];
        let located = names.iter().find(|path| locate_log(path).is_some());
        Ok(located.or(names.iter().find(|path| parse_name_version(path).is_some())).cloned())
    }
}

impl ReplaceableLog for LogFile {
    type Lock = Option<Lock>;
    type TempLog = TempFile;

    fn lock(&self) -> Result<Self::Lock, Error> {
        if self.is_in_zip() {
            return Err(Error::InZip);
        }
        let hosted = self.find_host_path().map_err(Error::from_io("find", &self.path))?;
        hosted.map(|path| Lock::acquire(get_parent_directory(&path))).transpose()
    }

    fn create_temp_log(&self, encoding: Encoding) -> io::Result<TempFile> {
        let temp_log = TempFile::create_beside(&self.path.canonicalize()?, encoding)?;
        copy_access(temp_log.file.as_file(), &fs::metadata(&self.path)?)?;
        Ok(temp_log)
    }

    fn has_sibling(&self, suffix: &str) -> bool {
        self.path.canonicalize().is_ok_and(|real| append_suffix(&real, suffix).symlink_metadata().is_ok())
    }

    fn persist(&self, TempFile { file, .. }: TempFile, suffix: &str) -> io::Result<String> {
        let path = append_suffix(&self.path.canonicalize()?, suffix);
        if suffix.is_empty() { file.persist(&path) } else { file.persist_noclobber(&path) }?;
        sync_parent_directory(&path)?;
        Ok(path.to_string_lossy().into())
    }

    fn invalidate_cache(&self, session_id: &str) -> io::Result<()> {
        let Some(home) = self.find_host_path()?.and_then(|path| find_home(&path)) else { return Ok(()) };
        let cache = home.get_cache_path(session_id);
        match fs::rename(&cache, append_suffix(&cache, ".bak")) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(()),
            moved => moved.and_then(|()| sync_parent_directory(&cache)),
        }
    }
}

pub struct TempFile {
    file: NamedTempFile,
    encoding: Encoding,
}

impl TempFile {
    fn create_beside(path: &Path, encoding: Encoding) -> io::Result<Self> {
        let file =
            tempfile::Builder::new().prefix("dsh-retake-").suffix(".tmp").tempfile_in(get_parent_directory(path))?;
        Ok(Self { file, encoding })
    }
}

impl Write for TempFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

impl Source for TempFile {
    type Codec = Libzstd;

    fn encoding_from_name(&self) -> Option<Encoding> {
        Some(self.encoding)
    }

    fn open<T>(&self, read: impl FnOnce(OpenedLog<'_>) -> Result<T, Finding>) -> Result<T, Finding> {
        let file = File::open(self.file.path())?;
        read(OpenedLog { size: file.metadata()?.len(), bytes: Box::new(file) })
    }
}

impl TempLog for TempFile {
    fn sync(&mut self) -> io::Result<()> {
        self.file.as_file().sync_all()
    }
}

fn get_parent_directory(path: &Path) -> &Path {
    path.parent().filter(|directory| !directory.is_empty()).unwrap_or(Path::new("."))
}

/// Returns the home that contains `log`, or `$DSH_HOME` if the host is configured to store logs elsewhere.
fn find_home(log: &Path) -> Option<Home> {
    locate_log(log)
        .map(|filing| Home { path: get_parent_directory(&filing.root).into() })
        .or_else(|| Home::from_env().ok())
}

fn append_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

/// Calls fsync on the parent directory of `path` to make a rename durable. Windows does not support this.
fn sync_parent_directory(path: &Path) -> io::Result<()> {
    if cfg!(unix) { File::open(get_parent_directory(path))?.sync_all() } else { Ok(()) }
}
