//! Session log files: reading them as the host does, salvaging damaged ones, and replacing them atomically.
//!
//! # Overview
//!
//! - [`read`] validates a log and derives its model context.
//! - [`Session`] reads a transcript, even from a damaged log.
//! - [`repair`] plans a repair, and [`replace`] writes it under the host's lock.
//!
//! All I/O goes through three traits: a [`Source`] of bytes, its [`Codec`], and a [`ReplaceableLog`]. On native
//! targets, [`LogFile`] implements them with `std::fs` and libzstd, and [`Home`] and [`Input`] discover logs.
//! `retake-wasm-repair` implements them with Node's `fs` and `zlib`.
//!
//! # Example
//!
//! Check every session in `$DSH_HOME`:
//!
//! ```no_run
//! use retake_store::{Home, Input, read};
//!
//! let home = Home::from_env().expect("a home directory");
//! for input in home.list_sessions()? {
//!     if let Input::Log(log) = input {
//!         println!("{}: loads: {:?}", log.path.display(), read::check_log(&log).loads);
//!     }
//! }
//! # Ok::<(), retake_store::Error>(())
//! ```

mod chunks;
#[cfg(not(target_family = "wasm"))]
mod disk;
mod encoding;
mod error;
pub mod frame;
mod marks;
pub mod parallel;
pub mod read;
pub mod repair;
pub mod replace;
mod rows;
mod salvage;
pub mod session;
mod source;
mod verdict;

#[cfg(not(target_family = "wasm"))]
pub use disk::{Home, Input, LogFile};
pub use encoding::Encoding;
pub use error::Error;
pub use frame::Codec;
pub use replace::ReplaceableLog;
pub use session::Session;
pub use source::{MAX_LOG_BYTES, OpenedLog, Source};
pub use verdict::{Finding, Severity, Verdict};
