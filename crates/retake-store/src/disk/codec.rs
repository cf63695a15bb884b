//! The [`Codec`] implementation for libzstd.

use std::io;

use zstd::bulk::Compressor;
use zstd::zstd_safe::{DCtx, InBuffer, OutBuffer, ResetDirective, get_error_name};

use crate::frame::{ChunkCallback, Codec, DecompressError};

/// The output buffer growth per decompression call: the maximum zstd block size.
const OUTPUT_CHUNK_BYTES: usize = 128 << 10;

#[derive(Default)]
pub struct Libzstd {
    decompressor: Option<DCtx<'static>>,
    compressor: Option<Compressor<'static>>,
}

impl Codec for Libzstd {
    fn decompress(
        &mut self,
        frame: &[u8],
        text: &mut Vec<u8>,
        on_chunk: ChunkCallback<'_>,
    ) -> Result<(), DecompressError> {
        let to_corrupt_error = |code| DecompressError::Corrupt(get_error_name(code));
        let decompressor = self.decompressor.get_or_insert_with(DCtx::create);
        decompressor.reset(ResetDirective::SessionOnly).map_err(to_corrupt_error)?;
        let mut input = InBuffer::around(frame);
        loop {
            text.reserve(OUTPUT_CHUNK_BYTES);
            let mut output = OutBuffer::around_pos(text, text.len());
            let size_hint = decompressor.decompress_stream(&mut output, &mut input).map_err(to_corrupt_error)?;
            let done = size_hint == 0 || (input.pos() == frame.len() && output.pos() < output.capacity());
            if !on_chunk(text) {
                return Err(DecompressError::Stopped);
            }
            if done {
                return Ok(());
            }
        }
    }

    fn compress(&mut self, text: &[u8]) -> io::Result<Vec<u8>> {
        let compressor = self.compressor.get_or_insert_default();
        compressor.include_checksum(true)?;
        compressor.compress(text)
    }
}
