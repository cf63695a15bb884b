//! Finds Zstandard frame boundaries (RFC 8878) as the host does. A standard decoder would differ: it skips frames that
//! the host rejects, and rejects a torn last frame that the host tolerates.

use std::io;

pub const MAGIC: [u8; 4] = [0x28, 0xb5, 0x2f, 0xfd];

/// The result of measuring the frame at the start of a byte slice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    /// A complete frame of this length. Its contents may still be corrupt.
    Whole(usize),
    /// The slice ends before the frame does.
    Torn,
    Invalid(&'static str),
}

pub fn measure_frame(bytes: &[u8]) -> Extent {
    walk_blocks(bytes).unwrap_or(Extent::Torn)
}

fn walk_blocks(bytes: &[u8]) -> Option<Extent> {
    if *bytes.first_chunk()? != MAGIC {
        return Some(Extent::Invalid("no compressed frame starts here"));
    }
    let flags = usize::from(*bytes.get(4)?);
    if flags & 0b1_1000 != 0 {
        return Some(Extent::Invalid("a frame's header is corrupt"));
    }
    let single_segment = (flags >> 5) & 1;
    let (window, dictionary, size) =
        (1 - single_segment, [0, 1, 2, 4][flags & 3], [single_segment, 2, 4, 8][flags >> 6]);
    let mut offset = 5 + window + dictionary + size;
    loop {
        let &[low, middle, high] = bytes.get(offset..)?.first_chunk()?;
        let block = u32::from_le_bytes([low, middle, high, 0]) as usize;
        offset += 3 + match (block >> 1) & 3 {
            1 => 1,
            3 => return Some(Extent::Invalid("a frame's block is corrupt")),
            _ => block >> 3,
        };
        if block & 1 == 1 {
            let end = offset + (flags & 4);
            return (end <= bytes.len()).then_some(Extent::Whole(end));
        }
    }
}

/// Returns the length of the skippable (metadata) frame at the start of `bytes`, if there is one.
pub(crate) fn measure_skippable_frame(bytes: &[u8]) -> Option<usize> {
    let [0x50..=0x5f, 0x2a, 0x4d, 0x18, size @ ..] = *bytes.first_chunk::<8>()? else { return None };
    (u32::from_le_bytes(size) as usize).checked_add(8).filter(|length| *length <= bytes.len())
}

/// Why decompression stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DecompressError {
    Corrupt(&'static str),
    /// The [`ChunkCallback`] returned false.
    Stopped,
}

/// Called with the output buffer after each decompressed chunk. It may drain the buffer, and returns false to abort.
pub type ChunkCallback<'a> = &'a mut dyn FnMut(&mut Vec<u8>) -> bool;

/// A zstd implementation. Each thread has its own instance.
pub trait Codec: Default {
    /// Appends the contents of `frame`, complete or torn, to `text`, and calls `on_chunk` after each chunk.
    fn decompress(
        &mut self,
        frame: &[u8],
        text: &mut Vec<u8>,
        on_chunk: ChunkCallback<'_>,
    ) -> Result<(), DecompressError>;

    /// Compresses `text` into one frame with a checksum.
    fn compress(&mut self, text: &[u8]) -> io::Result<Vec<u8>>;
}
