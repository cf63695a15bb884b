//! Decodes the rows of a log in parallel and delivers them in order.

use std::io::{BufRead, BufReader, Read};

use retake_log::json::{Json, MAX_LINE_BYTES, Parser, SyntaxError};
use retake_log::rules::{Code, Header, Kind, MAX_INVALID_LINES, Problem, Row, Vocabulary};

use crate::chunks::{CHUNK_BYTES, Chunk, ChunkReader, FileSlice};
use crate::encoding::Encoding;
use crate::frame::{Codec, DecompressError, Extent, measure_frame};
use crate::parallel::{get_thread_count, map_in_order};
use crate::salvage::contains_intact_frame;
use crate::source::{MAX_LOG_BYTES, OpenedLog, create_size_limit_problem};
use crate::verdict::Finding;

const MAX_HEADER_BYTES: usize = 1 << 20;
/// Rows are validated sequentially, so more decoder threads would be idle.
const MAX_THREADS: usize = 4;

/// A row reader positioned after the header.
pub(crate) struct Rows<'a> {
    pub header: Header,
    chunks: ChunkReader<BufReader<Box<dyn Read + Send + 'a>>>,
    threads: usize,
}

/// One chunk of text. Its first and last lines may span adjacent chunks, so they are not decoded yet.
struct Batch<T> {
    /// The bytes before the first newline, or `None` if there is no newline.
    head: Option<Vec<u8>>,
    rows: Vec<Decoded<T>>,
    tail: Vec<u8>,
    length: usize,
    in_complete_frame: bool,
}

struct Decoded<T> {
    row: Row,
    extra: Option<T>,
}

enum Part<T> {
    Text(Batch<T>),
    /// Marks the start of a torn frame after the complete frames.
    Torn(Finding),
    Fault(Finding),
}

#[derive(Default)]
struct Scratch<C> {
    codec: C,
    parser: Parser,
    text: Vec<u8>,
}

impl<'a> Rows<'a> {
    pub fn open<C: Codec>(OpenedLog { bytes, size }: OpenedLog<'a>, encoding: Encoding) -> Result<Self, Finding> {
        let (mut reader, mut line) = (BufReader::new(bytes), Vec::new());
        if encoding == Encoding::Plain {
            reader.by_ref().take(MAX_HEADER_BYTES as u64).read_until(b'\n', &mut line)?;
        }
        let mut chunks = ChunkReader::new(reader, encoding);
        if encoding == Encoding::Zstd
            && let Some(Chunk::Frames(frame)) = chunks.read_chunk(1)?
            && let Err(DecompressError::Corrupt(reason)) =
                C::default().decompress(&frame.bytes, &mut line, &mut |line| line.len() < MAX_HEADER_BYTES)
        {
            return Err(create_corrupt_frame_finding(0, reason));
        }
        let Some(end) = memchr::memchr(b'\n', &line) else {
            let reason =
                if size == 0 { "the file is empty" } else { "the log has no header line that ends in LF or CRLF" };
            return Err(Code::BadHeader.with_message(reason).into());
        };
        let header = Header::parse(&line[..end])?;
        if end + 1 < line.len() {
            let reason = "the first frame holds more than the header, as when a log is compressed again";
            return Err(Finding::at_byte(0, Code::BadFrame, reason));
        }
        Ok(Self {
            header,
            chunks,
            threads: if size > 2 * CHUNK_BYTES as u64 { get_thread_count(MAX_THREADS) } else { 1 },
        })
    }

    /// Calls `sink` for each row in order, with the result of `extract` and whether the row is in a complete frame.
    /// Returns a finding if the end of the file is torn or unterminated.
    pub fn read<C: Codec, T: Send>(
        self,
        vocabulary: &Vocabulary,
        extract: &(dyn Fn(Kind, Json<'_>) -> Option<T> + Sync),
        mut sink: impl FnMut(&Row, Option<T>, bool) -> Result<(), Problem>,
    ) -> Result<Option<Finding>, Finding> {
        let decode_line = |parser: &mut Parser, line: &[u8]| match parser.parse(line) {
            Ok(json) => {
                let kind = vocabulary.resolve_kind(json);
                Decoded { row: Row::read_as(kind, json), extra: extract(kind, json) }
            }
            Err(error) => Decoded { row: Row::from_parse_error(error.into()), extra: None },
        };
        let (mut parser, mut line, mut total, mut in_complete_frame, mut torn) =
            (Parser::default(), Vec::new(), 0, false, None);
        let process_chunk = |scratch: &mut Scratch<C>, chunk, emit: &mut dyn FnMut(Part<T>) -> bool| match chunk {
            Ok(chunk) => scratch.decode_chunk(chunk, &decode_line, emit),
            Err(fault) => drop(emit(Part::Fault(fault))),
        };
        map_in_order(self.threads, self.chunks, process_chunk, |part| {
            let batch = match part {
                Part::Text(batch) => batch,
                Part::Torn(_) if !line.is_empty() => return Err(create_unfinished_line_finding()),
                Part::Torn(finding) => {
                    (torn, in_complete_frame) = (Some(finding), false);
                    return Ok(());
                }
                Part::Fault(fault) => return Err(fault),
            };
            (total, in_complete_frame) = (total + batch.length as u64, batch.in_complete_frame);
            if let Some(head) = batch.head {
                line.extend_from_slice(&head);
                for Decoded { row, extra } in [decode_line(&mut parser, &line)].into_iter().chain(batch.rows) {
                    sink(&row, extra, in_complete_frame)?;
                }
                line.clear();
            }
            line.extend_from_slice(&batch.tail);
            match (line.len() > MAX_LINE_BYTES, total > MAX_LOG_BYTES) {
                (true, _) => Err(Problem::from(SyntaxError::TooLong).into()),
                (_, true) => Err(create_size_limit_problem().into()),
                _ => Ok(()),
            }
        })?;
        match (torn, line.is_empty()) {
            (torn, true) | (torn @ Some(_), _) => Ok(torn),
            _ if in_complete_frame => Err(create_unfinished_line_finding()),
            _ if parser.parse(&line).is_ok() => {
                Ok(Some(Code::HiddenRows.with_message("the host drops the last event, which has no newline").into()))
            }
            _ => Ok(Some(Code::TornTail.with_message("the last line is torn, and the host drops it").into())),
        }
    }
}

impl<C: Codec> Scratch<C> {
    fn decode_chunk<T>(
        &mut self,
        chunk: Chunk,
        decode: &impl Fn(&mut Parser, &[u8]) -> Decoded<T>,
        emit: &mut dyn FnMut(Part<T>) -> bool,
    ) {
        let Self { codec, parser, text } = self;
        let in_complete_frame = matches!(chunk, Chunk::Frames(..));
        let mut flush_text = |text: &mut Vec<u8>, emit: &mut dyn FnMut(Part<T>) -> bool| {
            let batch = Batch::split(text, in_complete_frame, |line| decode(parser, line));
            text.clear();
            emit(Part::Text(batch))
        };
        text.clear();
        match chunk {
            Chunk::Plain(bytes) => *text = bytes,
            Chunk::Frames(FileSlice { offset, bytes: frames }) => {
                let mut position = 0;
                while let Extent::Whole(length) = measure_frame(&frames[position..]) {
                    let start = text.len();
                    match codec.decompress(&frames[position..position + length], text, &mut |text| {
                        text.len() < CHUNK_BYTES || flush_text(text, emit)
                    }) {
                        Ok(()) => position += length,
                        Err(DecompressError::Stopped) => return,
                        Err(DecompressError::Corrupt(reason)) => {
                            text.truncate(start);
                            flush_text(text, emit);
                            emit(Part::Fault(create_corrupt_frame_finding(offset + position as u64, reason)));
                            return;
                        }
                    }
                }
            }
            Chunk::Torn(FileSlice { offset, bytes: frame }) => {
                emit(Part::Torn(create_torn_frame_finding::<C>(offset, &frame)));
                // The host uses a torn frame's output only if it decodes without error, so do a trial run first.
                let mut total = 0;
                let trial = codec.decompress(&frame, text, &mut |text| {
                    total += text.drain(..).len() as u64;
                    total <= MAX_LOG_BYTES
                });
                if matches!(trial, Err(DecompressError::Corrupt(_)))
                    || codec.decompress(&frame, text, &mut |text| flush_text(text, emit)).is_err()
                {
                    return;
                }
            }
        }
        flush_text(text, emit);
    }
}

impl<T> Batch<T> {
    fn split(text: &[u8], in_complete_frame: bool, mut decode: impl FnMut(&[u8]) -> Decoded<T>) -> Self {
        let (mut head, mut rows, mut start, mut invalid_count) = (None, Vec::new(), 0, 0);
        for end in memchr::memchr_iter(b'\n', text) {
            match head {
                None => head = Some(text[..end].to_vec()),
                // The loader has already failed; stop decoding so that many short invalid lines cannot exhaust memory.
                Some(_) if invalid_count > MAX_INVALID_LINES => {}
                Some(_) => {
                    let decoded = decode(&text[start..end]);
                    invalid_count += usize::from(decoded.row.problem().is_some());
                    rows.push(decoded);
                }
            }
            start = end + 1;
        }
        Self { head, rows, tail: text[start..].to_vec(), length: text.len(), in_complete_frame }
    }
}

fn create_corrupt_frame_finding(offset: u64, reason: &str) -> Finding {
    Finding::at_byte(offset, Code::BadFrame, &format!("a frame is corrupt ({reason})"))
}

fn create_unfinished_line_finding() -> Finding {
    Code::UnfinishedLine.with_message("the last whole frame does not end with a newline").into()
}

fn create_torn_frame_finding<C: Codec>(offset: u64, frame: &[u8]) -> Finding {
    if contains_intact_frame::<C>(frame) {
        let reason = "a torn frame hides intact frames after it, which the host erases when it next writes";
        Finding::at_byte(offset, Code::HiddenRows, reason)
    } else {
        Finding::at_byte(
            offset,
            Code::TornTail,
            "the last frame is torn or still being written; the host copes with that",
        )
    }
}
