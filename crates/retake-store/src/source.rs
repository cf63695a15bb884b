//! The abstraction over a log's byte stream.

use std::io::{Cursor, Read};

use retake_log::rules::{Code, Header, Problem, Vocabulary};

use crate::encoding::Encoding;
use crate::frame::Codec;
use crate::verdict::Finding;

/// The maximum decompressed size of a log in bytes. The host needs about five times that much memory.
pub const MAX_LOG_BYTES: u64 = 1 << 30;

pub(crate) fn create_size_limit_problem() -> Problem {
    Code::OverLimit.with_message(format!("the log holds more than {} GiB of text", MAX_LOG_BYTES >> 30))
}

/// A reader positioned at the start of a log, with the file size.
pub struct OpenedLog<'a> {
    pub bytes: Box<dyn Read + Send + 'a>,
    pub size: u64,
}

/// A log that can be opened repeatedly.
pub trait Source {
    type Codec: Codec;

    /// The encoding implied by the file name, if any.
    fn encoding_from_name(&self) -> Option<Encoding>;

    fn open<T>(&self, read: impl FnOnce(OpenedLog<'_>) -> Result<T, Finding>) -> Result<T, Finding>;

    /// The event types known to the host that will load the log.
    fn vocabulary(&self) -> &Vocabulary {
        &Vocabulary::BuiltIn
    }

    /// Returns a problem if the log's path does not match its header.
    fn find_misplacement(&self, _header: &Header) -> Option<Problem> {
        None
    }
}

/// Checks the size limit, then calls `read` with the opened log and the encoding detected from its first bytes.
pub(crate) fn open_with_encoding<T>(
    source: &impl Source,
    read: impl FnOnce(OpenedLog<'_>, Encoding) -> Result<T, Finding>,
) -> Result<T, Finding> {
    source.open(|OpenedLog { mut bytes, size }| {
        if size > MAX_LOG_BYTES {
            return Err(create_size_limit_problem().into());
        }
        let mut start = Vec::new();
        bytes.by_ref().take(Encoding::DETECTION_BYTES).read_to_end(&mut start)?;
        let detected = Encoding::detect(&start);
        read(OpenedLog { bytes: Box::new(Cursor::new(start).chain(bytes)), size }, detected)
    })
}
