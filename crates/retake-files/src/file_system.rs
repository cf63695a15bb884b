//! The read-only view of the disk that the caller provides.

use crate::record::Metadata;

const TYPE_MASK: u32 = 0o170_000;
/// The maximum lag of a file's timestamps behind the system clock.
pub(crate) const CLOCK_LAG_MS: f64 = 25.0;

/// The result of `lstat`. Times are milliseconds since 1970.
#[derive(Clone, Copy, Debug, Default)]
pub struct Stat {
    pub changed_at: f64,
    pub modified_at: f64,
    /// 0 or `changed_at` on a file system that has no creation times.
    pub created_at: f64,
    pub size: f64,
    pub inode: f64,
    pub mode: u32,
    pub uid: u32,
    pub gid: u32,
    /// False for a cloud placeholder, which a read would download, and for a name that is not UTF-8.
    pub is_readable: bool,
}

impl Stat {
    pub fn is_directory(&self) -> bool {
        self.mode & TYPE_MASK == 0o040_000
    }

    pub fn is_file(&self) -> bool {
        self.mode & TYPE_MASK == 0o100_000
    }

    pub fn is_link(&self) -> bool {
        self.mode & TYPE_MASK == 0o120_000
    }

    pub fn get_permissions(&self) -> u32 {
        self.mode & 0o7777
    }

    pub fn get_metadata(&self) -> Metadata {
        Metadata { modified_at: self.modified_at, uid: self.uid, gid: self.gid }
    }

    /// Equal signatures imply equal content, unless the earlier one was racy.
    pub fn has_same_signature(&self, other: &Self) -> bool {
        let get_signature = |stat: &Self| (stat.changed_at, stat.modified_at, stat.size, stat.inode, stat.mode);
        get_signature(self) == get_signature(other)
    }

    /// Whether a write after `now`, a time before the path was read, could leave the signature unchanged.
    pub fn is_racy(&self, now: f64) -> bool {
        // FAT and HFS+ have a resolution of 1 or 2 seconds. FAT does not update a directory's times when its entries
        // change.
        let is_coarse = self.changed_at % 10.0 == 0.0;
        let resolution = if is_coarse { 2500.0 } else { 50.0 };
        (is_coarse && self.is_directory())
            || now - self.changed_at <= resolution
            || (now - self.modified_at).abs() <= resolution
    }

    /// Returns an id that is stable across renames. It includes a timestamp, because inode numbers are reused.
    pub fn get_identity(&self) -> String {
        let to_microseconds = |time: f64| (time * 1000.0) as i64;
        if self.is_directory() {
            format!("{}:{}", self.inode as u64, to_microseconds(self.created_at))
        } else {
            format!("{}:{}:{}", self.inode as u64, to_microseconds(self.modified_at), self.size as u64)
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReadError {
    Absent,
    Unreadable,
}

/// One entry of a directory listing.
#[derive(Clone, Debug)]
pub struct EntryName {
    pub text: String,
    pub is_directory: bool,
}

impl EntryName {
    /// Parses `text`, in which a trailing `/` marks a directory.
    pub fn parse(text: &str) -> Self {
        Self { text: text.trim_end_matches('/').to_owned(), is_directory: text.ends_with('/') }
    }
}

pub trait FileSystem {
    /// Milliseconds since 1970.
    fn get_time(&self) -> f64;
    fn stat(&self, path: &str) -> Result<Stat, ReadError>;
    /// [`Self::stat`] for each of `names`, in order.
    fn stat_all(&self, directory: &str, names: &[&str]) -> Vec<Result<Stat, ReadError>>;
    /// The files, links and directories in `directory`.
    fn list(&self, directory: &str) -> Result<Vec<EntryName>, ReadError>;
    /// The bytes of a regular file, following links. Only ignore rules and git's metadata are read this way.
    fn read(&self, path: &str) -> Option<Vec<u8>>;
    fn read_link(&self, path: &str) -> Option<String>;

    fn read_text(&self, path: &str) -> Option<String> {
        Some(String::from_utf8_lossy(&self.read(path)?).trim_start_matches('\u{feff}').to_owned())
    }
}
