//! The session lock that the host holds while it has write access. Dropping a [`Lock`] releases it.

use std::path::Path;

pub use system::Lock;

use crate::error::Error;

const LOCK_FILE: &str = "session.lock";

#[cfg(unix)]
mod system {
    use std::fs::{self, File, TryLockError};
    use std::os::unix::fs::MetadataExt;

    use super::{Error, LOCK_FILE, Path};
    use crate::disk::access::copy_owner;

    /// An exclusive `flock` on the directory's lock file. The file is never deleted, since the host may have opened it.
    pub struct Lock {
        _file: File,
    }

    impl Lock {
        pub fn acquire(directory: &Path) -> Result<Self, Error> {
            let path = directory.join(LOCK_FILE);
            let to_error = Error::from_io("lock", &path);
            let file = File::options().write(true).create(true).truncate(false).open(&path).map_err(&to_error)?;
            match file.try_lock() {
                Ok(()) => {}
                Err(TryLockError::WouldBlock) => return Err(Error::Locked),
                Err(TryLockError::Error(cause)) => return Err(to_error(cause)),
            }
            copy_owner(&file, &fs::metadata(directory).map_err(&to_error)?).map_err(&to_error)?;
            let (locked, named) = (file.metadata().map_err(&to_error)?, fs::metadata(&path).map_err(&to_error)?);
            let was_replaced = (locked.dev(), locked.ino()) != (named.dev(), named.ino());
            if was_replaced { Err(Error::Locked) } else { Ok(Self { _file: file }) }
        }
    }
}

#[cfg(windows)]
mod system {
    use std::collections::BTreeSet;
    use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
    use std::{io, ptr};

    use sha2::{Digest, Sha256};
    use windows_sys::Win32::Foundation::{WAIT_OBJECT_0, WAIT_TIMEOUT};
    use windows_sys::Win32::System::Threading::{CreateSemaphoreW, ReleaseSemaphore, WaitForSingleObject};

    use super::{Error, LOCK_FILE, Path};
    use crate::disk::home::Home;

    /// The host's lock is a semaphore whose name is a hash of the lock file's path as the host formats it. This
    /// acquires one semaphore per known form: the given path, the canonical path, and the path under `$DSH_HOME`.
    pub struct Lock(Vec<OwnedHandle>);

    impl Lock {
        pub fn acquire(directory: &Path) -> Result<Self, Error> {
            let to_error = Error::from_io("lock", directory);
            let real = directory.canonicalize().map_err(&to_error)?;
            let by_home = Home::from_env().ok().zip(real.parent().and_then(Path::file_name).zip(real.file_name()));
            let by_home = by_home.map(|(home, (project, id))| home.get_sessions_directory().join(project).join(id));
            let mut names = BTreeSet::new();
            for directory in [directory, &real].into_iter().chain(by_home.as_deref()) {
                names.insert(get_semaphore_name(&std::path::absolute(directory.join(LOCK_FILE)).map_err(&to_error)?));
            }
            let mut lock = Self(Vec::new());
            for name in names {
                lock.0.push(acquire_semaphore(&name).map_err(&to_error)?.ok_or(Error::Locked)?);
            }
            Ok(lock)
        }
    }

    fn get_semaphore_name(path: &Path) -> String {
        let path = path.to_string_lossy().replace(r"\\?\UNC\", r"\\").replace(r"\\?\", "").to_lowercase();
        let hash: String = Sha256::digest(path).iter().map(|byte| format!("{byte:02x}")).collect();
        format!(r"Local\dsh-session-lock-{hash}")
    }

    /// Returns `None` if another process holds the semaphore.
    fn acquire_semaphore(name: &str) -> io::Result<Option<OwnedHandle>> {
        let name: Vec<u16> = name.encode_utf16().chain([0]).collect();
        // SAFETY: `name` is null-terminated and outlives the call.
        let handle = unsafe { CreateSemaphoreW(ptr::null(), 1, 1, name.as_ptr()) };
        if handle.is_null() {
            return Err(io::Error::last_os_error());
        }
        // SAFETY: the handle is open, and nothing else owns it.
        let handle = unsafe { OwnedHandle::from_raw_handle(handle) };
        // SAFETY: the handle is open.
        match unsafe { WaitForSingleObject(handle.as_raw_handle(), 0) } {
            WAIT_OBJECT_0 => Ok(Some(handle)),
            WAIT_TIMEOUT => Ok(None),
            _ => Err(io::Error::last_os_error()),
        }
    }

    impl Drop for Lock {
        fn drop(&mut self) {
            for handle in &self.0 {
                // SAFETY: the handle is open, and we hold the semaphore's one count.
                unsafe { ReleaseSemaphore(handle.as_raw_handle(), 1, ptr::null_mut()) };
            }
        }
    }
}

#[cfg(not(any(unix, windows)))]
mod system {
    use super::{Error, LOCK_FILE, Path};

    pub struct Lock;

    impl Lock {
        pub fn acquire(directory: &Path) -> Result<Self, Error> {
            Err(Error::from_io("lock", &directory.join(LOCK_FILE))(std::io::ErrorKind::Unsupported.into()))
        }
    }
}
