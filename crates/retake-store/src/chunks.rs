//! Splits a log's bytes into chunks that can be decoded independently.

use std::io::Read;

use retake_log::rules::Code;

use crate::encoding::Encoding;
use crate::frame::{Extent, measure_frame};
use crate::verdict::Finding;

/// Large enough to amortize thread handoff, and small enough to fit in the CPU cache.
pub(crate) const CHUNK_BYTES: usize = 256 << 10;

pub(crate) enum Chunk {
    /// One or more complete frames.
    Frames(FileSlice),
    /// An incomplete frame at the end of the file.
    Torn(FileSlice),
    Plain(Vec<u8>),
}

/// Bytes of the file, with their offset.
pub(crate) struct FileSlice {
    pub offset: u64,
    pub bytes: Vec<u8>,
}

pub(crate) struct ChunkReader<R> {
    reader: R,
    encoding: Encoding,
    /// Bytes that were read but not yet returned. They start at `offset`.
    pending: Vec<u8>,
    offset: u64,
    ended: bool,
}

impl<R: Read> ChunkReader<R> {
    pub fn new(reader: R, encoding: Encoding) -> Self {
        Self { reader, encoding, pending: Vec::new(), offset: 0, ended: false }
    }

    /// Returns false at end of file. The read size doubles, so that a large frame is measured O(log n) times.
    fn read_more(&mut self) -> Result<bool, Finding> {
        let read_size = self.pending.len().max(CHUNK_BYTES);
        self.pending.reserve_exact(read_size);
        Ok(self.reader.by_ref().take(read_size as u64).read_to_end(&mut self.pending)? > 0)
    }

    fn take_pending(&mut self, length: usize) -> FileSlice {
        let (offset, rest) = (self.offset, self.pending.split_off(length));
        self.offset += length as u64;
        FileSlice { offset, bytes: std::mem::replace(&mut self.pending, rest) }
    }

    /// Returns the next chunk, with at most `max_frames` frames.
    pub fn read_chunk(&mut self, max_frames: usize) -> Result<Option<Chunk>, Finding> {
        if self.encoding == Encoding::Plain {
            return Ok(self.read_more()?.then(|| Chunk::Plain(std::mem::take(&mut self.pending))));
        }
        loop {
            let mut length = 0;
            for _ in 0..max_frames {
                match measure_frame(&self.pending[length..]) {
                    Extent::Whole(frame) => length += frame,
                    Extent::Invalid(reason) if length == 0 => {
                        return Err(Finding::at_byte(self.offset, Code::BadFrame, reason));
                    }
                    _ => break,
                }
            }
            if length > 0 {
                return Ok(Some(Chunk::Frames(self.take_pending(length))));
            }
            if !self.read_more()? {
                let rest = self.take_pending(self.pending.len());
                return Ok((!rest.bytes.is_empty()).then_some(Chunk::Torn(rest)));
            }
        }
    }
}

impl<R: Read> Iterator for ChunkReader<R> {
    type Item = Result<Chunk, Finding>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.ended {
            return None;
        }
        let chunk = self.read_chunk(usize::MAX).transpose();
        // Stop after a torn frame: a running host may append its remainder, which would be misread as a new frame.
        self.ended = !matches!(chunk, Some(Ok(Chunk::Frames(..) | Chunk::Plain(_))));
        chunk
    }
}
