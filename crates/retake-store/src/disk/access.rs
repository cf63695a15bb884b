//! Copies ownership and permissions to the files that a repair creates.

use std::fs::{File, Metadata};
use std::io;

pub(super) fn copy_access(file: &File, template: &Metadata) -> io::Result<()> {
    #[cfg(unix)]
    copy_owner(file, template)?;
    file.set_permissions(template.permissions())
}

/// Gives `file` the owner in `template`, so that the host can still write it after a repair that ran as root.
#[cfg(unix)]
pub(super) fn copy_owner(file: &File, template: &Metadata) -> io::Result<()> {
    use std::os::unix::fs::{MetadataExt, fchown};
    if file.metadata()?.uid() == template.uid() {
        Ok(())
    } else {
        fchown(file, Some(template.uid()), Some(template.gid()))
    }
}
