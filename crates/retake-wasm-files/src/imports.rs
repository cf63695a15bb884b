//! The I/O that JavaScript provides, as [`retake_files`]'s traits.

use retake_files::file_system::{EntryName, FileSystem, ReadError, Stat};
use retake_files::git::Repository;
use retake_files::plan::{Disk, OpenState, Outcome, Write, Writer};
use retake_files::record::State;
use retake_files::scan::{CachedFile, SnapshotCache};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(typescript_custom_section)]
const DECLARATIONS: &str = r#"
/** `retake_files::file_system::FileSystem`. No method of these interfaces may throw. */
export interface FileSystemSource {
  getTime(): number;
  /** Nine numbers: see `parse_stat`. */
  stat(path: string): Float64Array;
  /** `names` has a `/` between names. The result has nine numbers for each. */
  statAll(directory: string, names: string): Float64Array;
  /** A NUL after each name, and a `/` before it for a directory. An error is `absent` or `unreadable`, with no NUL. */
  list(directory: string): string;
  read(path: string): Uint8Array | undefined;
  readLink(path: string): string | undefined;
}
/** `retake_files::scan::SnapshotCache`. */
export interface CacheSource {
  /** A list of `CachedFile`, as JSON. */
  load(directory: string): string;
  hasContent(hash: string): boolean;
}
/** `retake_files::plan::Disk`. Structured values are JSON. */
export interface DiskSource {
  observe(path: string): string;
  readContent(hash: string): Uint8Array | undefined;
  hasContent(hash: string): boolean;
  /** `bytes` are only borrowed. */
  addContent(bytes: Uint8Array): string;
  getOpenStates(paths: string): string;
  isAnyPushed(gitDirectory: string, commits: string): boolean | undefined;
}
/** `retake_files::plan::Writer`. */
export interface WriterSource {
  write(write: string): "conflict" | "failed" | undefined;
}
export interface SnapshotSink {
  save(directory: string, files: string): void;
}
"#;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "FileSystemSource")]
    pub type FileSystemSource;
    #[wasm_bindgen(method, js_name = getTime)]
    fn js_get_time(this: &FileSystemSource) -> f64;
    #[wasm_bindgen(method, js_name = stat)]
    fn js_stat(this: &FileSystemSource, path: &str) -> Vec<f64>;
    #[wasm_bindgen(method, js_name = statAll)]
    fn js_stat_all(this: &FileSystemSource, directory: &str, names: &str) -> Vec<f64>;
    #[wasm_bindgen(method, js_name = list)]
    fn js_list(this: &FileSystemSource, directory: &str) -> String;
    #[wasm_bindgen(method, js_name = read)]
    fn js_read(this: &FileSystemSource, path: &str) -> Option<Vec<u8>>;
    #[wasm_bindgen(method, js_name = readLink)]
    fn js_read_link(this: &FileSystemSource, path: &str) -> Option<String>;

    #[wasm_bindgen(typescript_type = "CacheSource")]
    pub type CacheSource;
    #[wasm_bindgen(method, js_name = load)]
    fn js_load(this: &CacheSource, directory: &str) -> String;
    #[wasm_bindgen(method, js_name = hasContent)]
    fn js_is_cached(this: &CacheSource, hash: &str) -> bool;

    #[wasm_bindgen(typescript_type = "DiskSource")]
    pub type DiskSource;
    #[wasm_bindgen(method, js_name = observe)]
    fn js_observe(this: &DiskSource, path: &str) -> String;
    #[wasm_bindgen(method, js_name = readContent)]
    fn js_read_content(this: &DiskSource, hash: &str) -> Option<Vec<u8>>;
    #[wasm_bindgen(method, js_name = hasContent)]
    fn js_has_content(this: &DiskSource, hash: &str) -> bool;
    #[wasm_bindgen(method, js_name = addContent)]
    fn js_add_content(this: &DiskSource, bytes: &[u8]) -> String;
    #[wasm_bindgen(method, js_name = getOpenStates)]
    fn js_get_open_states(this: &DiskSource, paths: &str) -> String;
    #[wasm_bindgen(method, js_name = isAnyPushed)]
    fn js_is_any_pushed(this: &DiskSource, git_directory: &str, commits: &str) -> Option<bool>;

    #[wasm_bindgen(typescript_type = "WriterSource")]
    pub type WriterSource;
    #[wasm_bindgen(method, js_name = write)]
    fn js_write(this: &WriterSource, write: &str) -> Option<String>;

    #[wasm_bindgen(typescript_type = "SnapshotSink")]
    pub type SnapshotSink;
    #[wasm_bindgen(method)]
    pub fn save(this: &SnapshotSink, directory: &str, files: &str);
}

const STAT_FIELD_COUNT: usize = 9;

/// A mode of 0 encodes an absent path, and a negative one for an unreadable path.
pub fn parse_stat(fields: &[f64]) -> Result<Stat, ReadError> {
    match *fields {
        [0.0, ..] => Err(ReadError::Absent),
        [mode, changed_at, modified_at, created_at, size, inode, uid, gid, is_readable] if mode > 0.0 => {
            let (mode, uid, gid, is_readable) = (mode as u32, uid as u32, gid as u32, is_readable != 0.0);
            Ok(Stat { changed_at, modified_at, created_at, size, inode, mode, uid, gid, is_readable })
        }
        _ => Err(ReadError::Unreadable),
    }
}

pub fn to_json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("every map in these types has string keys")
}

impl FileSystem for FileSystemSource {
    fn get_time(&self) -> f64 {
        self.js_get_time()
    }

    fn stat(&self, path: &str) -> Result<Stat, ReadError> {
        parse_stat(&self.js_stat(path))
    }

    fn stat_all(&self, directory: &str, names: &[&str]) -> Vec<Result<Stat, ReadError>> {
        self.js_stat_all(directory, &names.join("/")).chunks(STAT_FIELD_COUNT).map(parse_stat).collect()
    }

    fn list(&self, directory: &str) -> Result<Vec<EntryName>, ReadError> {
        match self.js_list(directory).as_str() {
            "absent" => Err(ReadError::Absent),
            "unreadable" => Err(ReadError::Unreadable),
            listing => Ok(listing.split_terminator('\0').map(EntryName::parse).collect()),
        }
    }

    fn read(&self, path: &str) -> Option<Vec<u8>> {
        self.js_read(path)
    }

    fn read_link(&self, path: &str) -> Option<String> {
        self.js_read_link(path)
    }
}

impl SnapshotCache for CacheSource {
    fn load_directory(&self, directory: &str) -> Vec<CachedFile> {
        serde_json::from_str(&self.js_load(directory)).unwrap_or_default()
    }

    fn has_content(&self, hash: &str) -> bool {
        self.js_is_cached(hash)
    }
}

pub struct ImportedDisk<'a>(pub &'a DiskSource, pub &'a FileSystemSource);

impl Disk for ImportedDisk<'_> {
    fn get_file_system(&self) -> &dyn FileSystem {
        self.1
    }

    fn read_exact_state(&self, path: &str) -> State {
        serde_json::from_str(&self.0.js_observe(path)).unwrap_or(State::Unknown)
    }

    fn read_content(&self, hash: &str) -> Option<Vec<u8>> {
        self.0.js_read_content(hash)
    }

    fn has_content(&self, hash: &str) -> bool {
        self.0.js_has_content(hash)
    }

    fn add_content(&self, bytes: &[u8]) -> String {
        self.0.js_add_content(bytes)
    }

    fn get_open_states(&self, paths: &[&str]) -> Vec<OpenState> {
        serde_json::from_str(&self.0.js_get_open_states(&to_json(&paths)))
            .unwrap_or_else(|_| vec![OpenState::Unknown; paths.len()])
    }

    fn is_any_pushed(&self, repository: &Repository, commits: &[&str]) -> Option<bool> {
        self.0.js_is_any_pushed(&repository.git_directory, &to_json(&commits))
    }
}

impl Writer for WriterSource {
    fn write(&mut self, write: &Write) -> Result<(), Outcome> {
        match self.js_write(&to_json(write)).as_deref() {
            None => Ok(()),
            Some("conflict") => Err(Outcome::Conflict),
            Some(_) => Err(Outcome::Failed),
        }
    }
}
