//! Recovers all trustworthy text from a damaged file. The text of a large log is decoded again on each read.

use std::io::Read;
use std::ops::Range;

use memchr::memmem;
use retake_log::repair::{Diagnostic, LogText, Sink};
use retake_log::rules::Code;

use crate::chunks::CHUNK_BYTES;
use crate::encoding::Encoding;
use crate::frame::{Codec, DecompressError, Extent, MAGIC, measure_frame, measure_skippable_frame};
use crate::parallel::{get_thread_count, map_in_order};
use crate::source::{self, MAX_LOG_BYTES, Source, create_size_limit_problem};

/// The maximum number of frames that fail to decode. A file with more is reported as `over-limit`.
const MAX_FAILURES: usize = 1000;
/// The maximum size of decompressed text that is cached in memory.
const MAX_CACHED_BYTES: usize = 8 << 20;
/// Decompression is faster than the consumer, so more threads would be idle.
const MAX_THREADS: usize = 2;

pub(crate) struct Salvage<'a, S> {
    pub log: &'a S,
    /// The encoding that the repaired log should have.
    pub encoding: Encoding,
    pub changes: Vec<Diagnostic>,
    /// Set if unreadable bytes may have held a message and no seq gap would reveal the loss.
    pub loss: Option<Diagnostic>,
    body: Body,
}

enum Body {
    /// The first `size` bytes of the file are the text. A running host may append more.
    Plain {
        size: u64,
    },
    Cached(Vec<u8>),
    Framed {
        bytes: Vec<u8>,
        segments: Vec<Segment>,
    },
}

/// A byte range of a compressed file that yields text.
struct Segment {
    range: Range<usize>,
    kind: SegmentKind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum SegmentKind {
    Frames,
    /// An incomplete frame, with the length of the complete lines in its output.
    Torn {
        whole_lines: usize,
    },
    Plain,
}

impl<'a, S: Source> Salvage<'a, S> {
    /// Scans `log`. Fails only on a read error or an exceeded limit.
    pub fn new(log: &'a S) -> Result<Self, Diagnostic> {
        let mut bytes = Vec::new();
        let (size, detected) = source::open_with_encoding(log, |opened, detected| {
            if detected == Encoding::Zstd {
                bytes.reserve_exact(opened.size as usize);
                opened.bytes.take(MAX_LOG_BYTES).read_to_end(&mut bytes)?;
            }
            Ok((opened.size, detected))
        })?;
        let (mut salvager, encoding) = (Salvager::<S::Codec>::default(), log.encoding_from_name().unwrap_or(detected));
        if detected != encoding {
            salvager.record_change(format!("store the log as {encoding}, as its name says, not as {detected}"));
        }
        salvager.scan_frames(&mut bytes)?;
        let Salvager { changes, loss, segments, text, length, .. } = salvager;
        let body = match detected {
            Encoding::Plain => Body::Plain { size },
            Encoding::Zstd if text.len() == length => Body::Cached(text),
            Encoding::Zstd => Body::Framed { bytes, segments },
        };
        Ok(Self { log, encoding, changes, loss, body })
    }
}

impl<S: Source> LogText for Salvage<'_, S> {
    fn read(&self, sink: Sink<'_>) -> Result<(), Diagnostic> {
        match &self.body {
            Body::Cached(text) => sink(text),
            Body::Plain { size } => self.log.open(|opened| {
                let (mut bytes, mut chunk) = (opened.bytes.take(*size), Vec::new());
                while bytes.by_ref().take(CHUNK_BYTES as u64).read_to_end(&mut chunk)? > 0 {
                    if let Err(note) = sink(&chunk) {
                        return Ok(Err(note));
                    }
                    chunk.clear();
                }
                Ok(Ok(()))
            })?,
            Body::Framed { bytes, segments } => map_in_order(
                get_thread_count(MAX_THREADS),
                segments.iter(),
                |codec: &mut S::Codec, segment, emit| segment.decode(bytes, codec, emit),
                |text| sink(&text),
            ),
        }
    }
}

impl Segment {
    /// Decodes the segment. It has been decoded once already, so it stops early only if `emit` returns false.
    fn decode(&self, file: &[u8], codec: &mut impl Codec, emit: &mut dyn FnMut(Vec<u8>) -> bool) {
        let (mut bytes, mut text) = (&file[self.range.clone()], Vec::new());
        let mut remaining = match self.kind {
            SegmentKind::Plain => {
                emit(bytes.into());
                return;
            }
            SegmentKind::Torn { whole_lines } => whole_lines,
            SegmentKind::Frames => usize::MAX,
        };
        let mut flush_text = |text: &mut Vec<u8>| {
            text.truncate(remaining);
            remaining -= text.len();
            emit(std::mem::take(text))
        };
        while !bytes.is_empty() {
            let length = if let Extent::Whole(length) = measure_frame(bytes) { length } else { bytes.len() };
            if codec
                .decompress(&bytes[..length], &mut text, &mut |text| text.len() < CHUNK_BYTES || flush_text(text))
                .is_err()
            {
                return;
            }
            bytes = &bytes[length..];
        }
        flush_text(&mut text);
    }
}

/// Whether an intact frame starts inside the bytes of the `torn` frame.
pub(crate) fn contains_intact_frame<C: Codec>(torn: &[u8]) -> bool {
    Salvager::<C>::default().find_next_intact_frame(torn, 1).is_ok_and(|offset| offset < torn.len())
}

#[derive(Default)]
struct Salvager<C> {
    changes: Vec<Diagnostic>,
    loss: Option<Diagnostic>,
    segments: Vec<Segment>,
    /// The total text length of `segments`. `text` caches that text up to `MAX_CACHED_BYTES`.
    length: usize,
    text: Vec<u8>,
    codec: C,
    /// The output of the latest trial decompression, if within `MAX_CACHED_BYTES`.
    trial_text: Vec<u8>,
    /// The total number of bytes decompressed, including discarded output.
    decompressed_bytes: u64,
    failure_count: usize,
}

/// Measurements of a frame's text from a trial decompression.
#[derive(Clone, Copy, Default)]
struct Trial {
    length: usize,
    /// The length of the first line, including its newline. `whole_lines` is that of all complete lines.
    first_line: usize,
    whole_lines: usize,
}

impl<C: Codec> Salvager<C> {
    fn record_change(&mut self, message: String) {
        self.changes.push(Code::BadFrame.with_message(message).into());
    }

    /// Decompresses `frame` into `trial_text`. Returns `None` if it is corrupt.
    fn try_decompress_frame(&mut self, frame: &[u8]) -> Result<Option<Trial>, Diagnostic> {
        let (mut trial, mut seen) = (Trial::default(), 0);
        self.trial_text.clear();
        let outcome = self.codec.decompress(frame, &mut self.trial_text, &mut |text| {
            let added = &text[seen..];
            if let Some(last) = memchr::memrchr(b'\n', added) {
                if trial.first_line == 0 {
                    trial.first_line = trial.length + memchr::memchr(b'\n', added).unwrap_or(last) + 1;
                }
                trial.whole_lines = trial.length + last + 1;
            }
            trial.length += added.len();
            self.decompressed_bytes += added.len() as u64;
            if trial.length > MAX_CACHED_BYTES {
                text.clear();
            }
            seen = text.len();
            self.decompressed_bytes <= MAX_LOG_BYTES
        });
        match outcome {
            Ok(()) => Ok(Some(trial)),
            Err(DecompressError::Stopped) => Err(create_size_limit_problem().into()),
            Err(DecompressError::Corrupt(_)) => Ok(None),
        }
    }

    /// Adds a segment whose text is the first `length` bytes of `trial_text`.
    fn add_segment(&mut self, range: Range<usize>, kind: SegmentKind, length: usize) {
        self.length += length;
        match self.trial_text.get(..length) {
            Some(text) if self.length <= MAX_CACHED_BYTES => self.text.extend_from_slice(text),
            _ => self.text = Vec::new(),
        }
        match self.segments.last_mut() {
            Some(last)
                if [last.kind, kind] == [SegmentKind::Frames; 2]
                    && last.range.end == range.start
                    && last.range.len() < CHUNK_BYTES / 4 =>
            {
                last.range.end = range.end;
            }
            _ => self.segments.push(Segment { range, kind }),
        }
    }

    /// Returns the length and measurements of the intact frame at the start of `bytes`, if there is one.
    fn try_intact_frame(&mut self, bytes: &[u8]) -> Result<Option<(usize, Trial)>, Diagnostic> {
        if let Extent::Whole(length) = measure_frame(bytes)
            && let Some(trial) = self.try_decompress_frame(&bytes[..length])?
        {
            return Ok(Some((length, trial)));
        }
        self.failure_count += 1;
        if self.failure_count > MAX_FAILURES {
            return Err(Code::OverLimit.with_message(format!("more than {MAX_FAILURES} frames are corrupt")).into());
        }
        Ok(None)
    }

    /// Returns the offset of the first intact frame at or after `from`, or `bytes.len()` if there is none.
    fn find_next_intact_frame(&mut self, bytes: &[u8], from: usize) -> Result<usize, Diagnostic> {
        for offset in memmem::find_iter(&bytes[from..], &MAGIC).map(|found| from + found) {
            if self.try_intact_frame(&bytes[offset..])?.is_some() {
                return Ok(offset);
            }
        }
        Ok(bytes.len())
    }

    fn scan_frames(&mut self, bytes: &mut [u8]) -> Result<(), Diagnostic> {
        let (mut offset, mut skipped) = (0, 0);
        while offset < bytes.len() {
            if let Some(length) = measure_skippable_frame(&bytes[offset..]) {
                (offset, skipped) = (offset + length, skipped + 1);
            } else if let Some((length, trial)) = self.try_intact_frame(&bytes[offset..])? {
                if offset == 0 && (trial.first_line == 0 || trial.first_line != trial.length) {
                    self.record_change("give the header a frame of its own".into());
                }
                self.add_segment(offset..offset + length, SegmentKind::Frames, trial.length);
                offset += length;
            } else {
                let end = self.find_next_intact_frame(bytes, offset + 1)?;
                let is_last = end == bytes.len();
                self.salvage_damaged_range(offset, &mut bytes[offset..end], is_last)?;
                offset = end;
            }
        }
        if skipped > 0 {
            self.record_change(format!("drop frames that hold only metadata ({skipped})"));
        }
        Ok(())
    }

    /// Salvages or drops `bytes`, the damaged range at `offset` between intact frames or after the last one.
    fn salvage_damaged_range(&mut self, offset: usize, bytes: &mut [u8], is_last: bool) -> Result<(), Diagnostic> {
        let (length, filled) = (bytes.len(), bytes.iter().rposition(|byte| *byte != 0).map_or(0, |last| last + 1));
        let message = if filled == 0 {
            format!("drop {length} zero bytes at byte {offset}")
        } else if bytes.trim_ascii_start().starts_with(b"{\"") {
            self.trial_text = bytes[..filled].into();
            self.add_segment(offset..offset + filled, SegmentKind::Plain, filled);
            format!("compress the {length} bytes of plain text at byte {offset}")
        } else if let Some(trial) = self.restore_magic(bytes)? {
            self.add_segment(offset..offset + length, SegmentKind::Frames, trial.length);
            format!("restore the first bytes of the frame at byte {offset}")
        } else if measure_frame(&bytes[..filled]) == Extent::Torn {
            if let Some(Trial { whole_lines, .. }) = self.try_decompress_frame(&bytes[..filled])? {
                self.add_segment(offset..offset + filled, SegmentKind::Torn { whole_lines }, whole_lines);
            }
            format!("drop the torn part of the frame at byte {offset}")
        } else {
            if offset == 0 || (is_last && bytes.starts_with(&MAGIC)) {
                let reason = format!("the frame at byte {offset} is corrupt, and what it held is lost");
                self.loss.get_or_insert(Code::BadFrame.with_message(reason).into());
            }
            format!("drop {length} unreadable bytes at byte {offset}")
        };
        self.record_change(message);
        Ok(())
    }

    /// Overwrites the first four bytes with `MAGIC` if that makes `bytes` one intact frame.
    fn restore_magic(&mut self, bytes: &mut [u8]) -> Result<Option<Trial>, Diagnostic> {
        let Some(start) = bytes.first_chunk_mut() else { return Ok(None) };
        let original = std::mem::replace(start, MAGIC);
        let trial =
            if measure_frame(bytes) == Extent::Whole(bytes.len()) { self.try_decompress_frame(bytes)? } else { None };
        if trial.is_none() {
            bytes[..MAGIC.len()].copy_from_slice(&original);
        }
        Ok(trial)
    }
}
