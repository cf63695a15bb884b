//! The two encodings of a log file: zstd frames and plain text.

use std::fmt;

use crate::frame::{MAGIC, measure_skippable_frame};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Zstd,
    Plain,
}

impl Encoding {
    /// The number of leading bytes used to detect the encoding.
    pub(crate) const DETECTION_BYTES: u64 = 4096;

    /// Returns the encoding implied by the extension of `name`. The host never inspects the contents.
    pub fn from_file_name(name: &str) -> Option<Self> {
        match name.rsplit_once('.')?.1 {
            "zstd" | "zst" => Some(Self::Zstd),
            "jsonl" => Some(Self::Plain),
            _ => None,
        }
    }

    pub(crate) fn detect(start: &[u8]) -> Self {
        // Accept any frame's magic number, since the first frame may be damaged. It is invalid UTF-8.
        let framed = measure_skippable_frame(start).is_some() || memchr::memmem::find(start, &MAGIC).is_some();
        if framed && !start.starts_with(b"{") { Self::Zstd } else { Self::Plain }
    }
}

impl fmt::Display for Encoding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::Zstd { "compressed frames" } else { "plain text" })
    }
}
