//! Repairs a whole file: first its frames, then its rows.

use std::io::{self, Write};

use retake_log::repair::{Diagnostic, Ignorable, Options, Plan};
use retake_log::rules::{Code, Header};

use crate::encoding::Encoding;
use crate::frame::Codec;
use crate::marks::RetakeRules;
use crate::read::check_log;
use crate::salvage::Salvage;
use crate::source::Source;

/// The approximate uncompressed size of an output frame.
const FRAME_TEXT_BYTES: usize = 256 << 10;

/// A repair that has been validated by a dry run. Nothing has been written.
pub struct Repair<'a, S> {
    salvage: Salvage<'a, S>,
    rows: Plan<'a>,
}

pub(crate) fn plan_rows<'a, S: Source>(
    salvage: &Salvage<'a, S>,
    ignorable: &'a Ignorable,
) -> Result<Plan<'a>, Diagnostic> {
    salvage.loss.clone().map_or(Ok(()), Err)?;
    Plan::new(salvage, Options { plugin_rules: &RetakeRules, vocabulary: salvage.log.vocabulary(), ignorable })
}

/// Fails unless `log` is invalid. If a running host rejects a log that passes validation, no repair can fix the cause.
pub fn require_invalid(log: &impl Source) -> Result<(), Diagnostic> {
    let verdict = check_log(log);
    match verdict.find_most_severe() {
        Some(obstacle) if obstacle.prevents_validation() => Err(obstacle.clone().into()),
        _ if verdict.loads == Some(true) => {
            let message = "the log is sound; a newer DSH may have written it, or a plugin may fail to read it";
            Err(Code::NewerFormat.with_message(message).into())
        }
        _ => Ok(()),
    }
}

impl<'a, S: Source> Repair<'a, S> {
    /// Plans the repair of `log`. Fails with the cause if a repair could lose a message.
    pub fn plan(log: &'a S, ignorable: &'a Ignorable) -> Result<Self, Diagnostic> {
        let salvage = Salvage::new(log)?;
        Ok(Self { rows: plan_rows(&salvage, ignorable)?, salvage })
    }

    pub fn changes(&self) -> Vec<Diagnostic> {
        [&self.salvage.changes[..], &self.rows.changes].concat()
    }

    pub fn header(&self) -> &Header {
        self.rows.header()
    }

    /// The encoding that the repaired log should have.
    pub fn encoding(&self) -> Encoding {
        self.salvage.encoding
    }

    /// Writes the repaired log to `file`. The header gets its own frame; every frame has a checksum and complete lines.
    pub fn write(&self, encoding: Encoding, file: &mut dyn Write) -> io::Result<()> {
        let (mut codec, mut lines) = (S::Codec::default(), Vec::new());
        let mut flush_lines = |lines: &mut Vec<u8>| {
            match encoding {
                Encoding::Zstd => file.write_all(&codec.compress(lines)?)?,
                Encoding::Plain => file.write_all(lines)?,
            }
            lines.clear();
            Ok(())
        };
        let (mut flushed, mut flush_threshold): (io::Result<()>, _) = (Ok(()), 0);
        let written = self.rows.write(&self.salvage, &mut |line| {
            lines.extend_from_slice(line);
            lines.push(b'\n');
            if lines.len() >= flush_threshold {
                (flushed, flush_threshold) = (flush_lines(&mut lines), FRAME_TEXT_BYTES);
            }
            if flushed.is_ok() { Ok(()) } else { Err(Code::Unreadable.with_message("the write failed").into()) }
        });
        flushed?;
        written.map_err(io::Error::other)?;
        if lines.is_empty() { Ok(()) } else { flush_lines(&mut lines) }
    }
}
