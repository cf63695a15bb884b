//! The native file system implementation, and log discovery.

mod access;
mod archive;
mod codec;
mod discover;
mod file;
mod home;
mod layout;
mod lock;
mod write;

pub use discover::Input;
pub use file::LogFile;
pub use home::Home;
