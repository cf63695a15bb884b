//! Bindings to the `fs` and `zlib` wrappers in `plugin/server/repair/io.ts`.

use std::io::{self, Read, Write};

use retake_store::frame::{ChunkCallback, Codec, DecompressError};
use wasm_bindgen::JsValue;
use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen(raw_module = "../server/repair/io.ts")]
extern "C" {
    #[wasm_bindgen(js_name = getErrorMessage)]
    fn get_error_message(thrown: JsValue) -> String;

    #[wasm_bindgen(js_name = decompressFrame)]
    fn decompress(frame: &[u8]) -> Option<Vec<u8>>;
    #[wasm_bindgen(catch, js_name = compressFrame)]
    fn compress(text: &[u8]) -> Result<Vec<u8>, JsValue>;

    #[wasm_bindgen(catch, js_name = openForReading)]
    fn open_to_read(path: &str) -> Result<i32, JsValue>;
    #[wasm_bindgen(catch, js_name = createWithSameMode)]
    fn create_like(path: &str, template: &str) -> Result<i32, JsValue>;
    #[wasm_bindgen(catch, js_name = getFileSize)]
    fn get_file_size(descriptor: i32) -> Result<f64, JsValue>;
    #[wasm_bindgen(catch, js_name = readBytes)]
    fn read_into(descriptor: i32, buffer: &mut [u8]) -> Result<usize, JsValue>;
    #[wasm_bindgen(catch, js_name = writeBytes)]
    fn write_from(descriptor: i32, bytes: &[u8]) -> Result<usize, JsValue>;
    #[wasm_bindgen(catch, js_name = syncFile)]
    fn sync(descriptor: i32) -> Result<(), JsValue>;
    #[wasm_bindgen(catch, js_name = closeFile)]
    fn close(descriptor: i32) -> Result<(), JsValue>;

    #[wasm_bindgen(js_name = createTempPath)]
    pub fn create_temp_path(path: &str) -> String;
    #[wasm_bindgen(js_name = pathExists)]
    pub fn exists(path: &str) -> bool;
    #[wasm_bindgen(catch, js_name = renameDurably)]
    pub fn rename_durably(from: &str, to: &str) -> Result<(), JsValue>;
    #[wasm_bindgen(catch, js_name = removeFile)]
    pub fn remove(path: &str) -> Result<(), JsValue>;

    #[wasm_bindgen(catch, js_name = lockSession)]
    pub fn lock_session() -> Result<(), JsValue>;
    #[wasm_bindgen(catch, js_name = deleteProjectionCache)]
    pub fn invalidate_cache() -> Result<(), JsValue>;
}

pub fn to_io_error(thrown: JsValue) -> io::Error {
    io::Error::other(get_error_message(thrown))
}

#[derive(Default)]
pub struct Zlib;

/// The number of decompressed bytes passed to the callback at a time.
const OUTPUT_CHUNK_BYTES: usize = 128 << 10;

impl Codec for Zlib {
    fn decompress(
        &mut self,
        frame: &[u8],
        text: &mut Vec<u8>,
        on_chunk: ChunkCallback<'_>,
    ) -> Result<(), DecompressError> {
        for part in decompress(frame).ok_or(DecompressError::Corrupt("it does not decode"))?.chunks(OUTPUT_CHUNK_BYTES)
        {
            text.extend_from_slice(part);
            if !on_chunk(text) {
                return Err(DecompressError::Stopped);
            }
        }
        Ok(())
    }

    fn compress(&mut self, text: &[u8]) -> io::Result<Vec<u8>> {
        compress(text).map_err(to_io_error)
    }
}

pub struct File {
    descriptor: i32,
}

impl File {
    pub fn open(path: &str) -> io::Result<Self> {
        Ok(Self { descriptor: open_to_read(path).map_err(to_io_error)? })
    }

    /// Creates a file at `path` with the owner and permissions of the file at `template`.
    pub fn create_like(path: &str, template: &str) -> io::Result<Self> {
        Ok(Self { descriptor: create_like(path, template).map_err(to_io_error)? })
    }

    pub fn size(&self) -> io::Result<u64> {
        Ok(get_file_size(self.descriptor).map_err(to_io_error)? as u64)
    }

    pub fn sync(&self) -> io::Result<()> {
        sync(self.descriptor).map_err(to_io_error)
    }
}

impl Read for File {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        read_into(self.descriptor, buffer).map_err(to_io_error)
    }
}

impl Write for File {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        write_from(self.descriptor, bytes).map_err(to_io_error)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Drop for File {
    fn drop(&mut self) {
        let _already_synced = close(self.descriptor);
    }
}
