//! Builds an index with one row per seq, dropping blank, torn and duplicate lines.

use super::diagnostic::Diagnostic;
use super::lines::{Line, LogText, for_each_line};
use super::options::Options;
use super::rewrites::contains_text;
use crate::json::{Digest, Edits, Json, Parser, compute_digest};
use crate::rules::{Code, HEADER_KEYS, Header, Kind, Problem};

/// Metadata of one row of the damaged log.
#[derive(Debug)]
pub(super) struct Entry {
    pub line: usize,
    pub kind: Kind,
    /// Whether its `surfaceOp` is a replacement.
    pub replaces: bool,
    /// See [`PluginRules::references_turns`](super::PluginRules::references_turns).
    pub references_turns: bool,
    /// Whether its line is not a valid event and must be wrapped in a set-aside record.
    pub is_malformed: bool,
    /// The row's bytes, buffered if the row may be moved to an earlier position, before its line is read.
    pub buffered_bytes: Option<Box<[u8]>>,
    /// Whether the row holds text, a replacement or a permission change, and so must not be dropped.
    is_essential: bool,
    /// Whether the row is after a `step/end` or `turn/end` and before the next `step/start`.
    between_steps: bool,
    digest: Digest,
}

impl Entry {
    pub fn create_diagnostic(&self, code: Code, message: impl Into<String>) -> Diagnostic {
        Diagnostic::at_line(self.line, code, message)
    }
}

#[derive(Debug, Default)]
pub(super) struct Index {
    pub header: Header,
    pub header_line: Vec<u8>,
    /// Indexed by seq.
    pub rows: Vec<Entry>,
}

impl Index {
    /// Returns the index and the changes that indexing made.
    pub fn read(text: &(impl LogText + ?Sized), options: Options<'_>) -> Result<(Self, Vec<Diagnostic>), Diagnostic> {
        let mut indexer = Indexer {
            options,
            index: Self::default(),
            changes: Vec::new(),
            invalid_lines: Vec::new(),
            blank_lines: None,
            unknown: UnknownTypes::default(),
        };
        let mut parser = Parser::default();
        for_each_line(text, &mut |line| indexer.index_line(&mut parser, line))?;
        indexer.finish()
    }
}

struct Indexer<'a> {
    options: Options<'a>,
    index: Index,
    changes: Vec<Diagnostic>,
    /// The non-event lines since the last row.
    invalid_lines: Vec<InvalidLine>,
    blank_lines: Option<BlankLines>,
    unknown: UnknownTypes,
}

struct BlankLines {
    first_line: usize,
    count: usize,
}

/// A line that is not an event.
struct InvalidLine {
    line: usize,
    class: LineClass,
}

enum LineClass {
    /// Valid JSON that holds a message but has no `seq`.
    Message,
    /// A malformed line whose `type` prefix names an event that may hold a message.
    MalformedMessage,
    /// A line whose `type` prefix names an event that never holds a message.
    NonMessageEvent,
    Other,
}

/// The unknown event types that make the host reject the log and that `Options::ignorable` does not allow.
#[derive(Default)]
struct UnknownTypes {
    first_line: Option<usize>,
    names: Vec<String>,
}

/// The maximum number of unknown types listed in the error message.
const MAX_LISTED_TYPES: usize = 10;

impl Indexer<'_> {
    fn record_change(&mut self, line: usize, code: Code, message: impl Into<String>) {
        self.changes.push(Diagnostic::at_line(line, code, message));
    }

    fn index_line(&mut self, parser: &mut Parser, line: Line<'_>) -> Result<(), Diagnostic> {
        line.check_event_ratio(self.index.rows.len())?;
        let number = line.number;
        let Some(bytes) = line.trim_filler() else {
            self.blank_lines.get_or_insert(BlankLines { first_line: number, count: 0 }).count += 1;
            return Ok(());
        };
        let (parsed, is_header) = (parser.parse(bytes), self.index.header_line.is_empty());
        if let Err(limit) = parsed
            && Problem::from(limit).code == Code::OverLimit
        {
            return Err(Diagnostic::at_line(number, Code::OverLimit, limit.to_string()));
        }
        if !line.has_newline && parsed.is_err() && !is_header {
            self.record_change(
                number,
                Code::TornTail,
                format!("drop the {} bytes of a torn last line", line.bytes.len()),
            );
            return Ok(());
        }
        if !line.has_newline {
            self.record_change(number, Code::UnfinishedLine, "end the last line with a newline");
        }
        if bytes.len() < line.bytes.len() {
            self.record_change(number, Code::NotJson, "strip a byte order mark or filler bytes from the line");
        }
        let json = parsed.unwrap_or_default();
        if is_header {
            self.index_header(number, bytes, json)
        } else if bytes.trim_ascii() == self.index.header_line.trim_ascii() {
            self.record_change(number, Code::BadRow, "drop a second copy of the header");
            Ok(())
        } else if let Some(seq) = json.get("seq").index() {
            self.index_row(number, seq as usize, bytes, json)
        } else {
            self.invalid_lines.push(InvalidLine { line: number, class: LineClass::classify(bytes, json) });
            Ok(())
        }
    }

    fn index_header(&mut self, number: usize, bytes: &[u8], json: Json<'_>) -> Result<(), Diagnostic> {
        self.index.header_line = bytes.into();
        if let Some(key) = json.find_unknown_key(HEADER_KEYS) {
            let mut edits = Edits::new(json);
            edits.retain(json, HEADER_KEYS);
            self.index.header_line = edits.apply();
            self.record_change(number, Code::BadHeader, format!("drop the header's unknown fields, such as {key}"));
        }
        let header = Header::parse(&self.index.header_line).and_then(|header| header.check_origin().map(|()| header));
        self.index.header = header.map_err(|problem| Diagnostic::at_line(number, problem.code, problem.message))?;
        Ok(())
    }

    fn index_row(&mut self, number: usize, seq: usize, bytes: &[u8], json: Json<'_>) -> Result<(), Diagnostic> {
        self.resolve_invalid_lines(Some(seq))?;
        let (kind, replaces) = (self.options.vocabulary.resolve_kind(json), json.get("surfaceOp").is_object());
        if kind == Kind::Unknown && json.get("ignorable").is_missing() {
            self.record_unknown_type(number, json)?;
        }
        let between_steps = match kind {
            Kind::StepEnd | Kind::TurnEnd => true,
            Kind::StepStart => false,
            _ => self.is_between_steps(seq),
        };
        let entry = Entry {
            line: number,
            kind,
            replaces,
            references_turns: self.options.plugin_rules.references_turns(kind, json),
            is_malformed: false,
            buffered_bytes: (between_steps && is_movable(kind)).then(|| bytes.into()),
            is_essential: contains_text(kind, json.get("data"))
                || replaces
                || matches!(kind, Kind::PermissionPreset | Kind::SandboxMode | Kind::ApprovalPolicy),
            between_steps,
            digest: compute_digest(json.raw()),
        };
        let expected = self.index.rows.len();
        match self.index.rows.get(seq) {
            None if seq == expected => self.index.rows.push(entry),
            None => {
                let message = format!("seqs {expected} to {} are missing, and may have been messages", seq - 1);
                return Err(entry.create_diagnostic(Code::SeqGap, message));
            }
            Some(first) if first.digest == entry.digest => {
                self.record_change(number, Code::SeqRepeated, format!("drop a second copy of seq {seq}"));
            }
            Some(_) => self.resolve_seq_conflict(seq, entry)?,
        }
        Ok(())
    }

    fn is_between_steps(&self, seq: usize) -> bool {
        seq.checked_sub(1).and_then(|before| self.index.rows.get(before)).is_some_and(|row| row.between_steps)
    }

    fn record_unknown_type(&mut self, number: usize, row: Json<'_>) -> Result<(), Diagnostic> {
        let name = row.get("type");
        if Kind::from_row(row) != Kind::Unknown {
            let message = format!("the event type {name} is from a newer DSH; update DSH to open this session");
            return Err(Diagnostic::at_line(number, Code::NewerFormat, message));
        }
        let UnknownTypes { first_line, names } = &mut self.unknown;
        let (is_allowed, display_name) = (self.options.ignorable.allows_type(name), name.to_string());
        if name.is_string() && !is_allowed && names.len() < MAX_LISTED_TYPES && !names.contains(&display_name) {
            first_line.get_or_insert(number);
            names.push(display_name);
        }
        Ok(())
    }

    /// Resolves a conflict in which two hosts both wrote rows from `seq` on. The rows of one writer are dropped if none
    /// is essential, as when that writer only closed the turn that the other was still running.
    fn resolve_seq_conflict(&mut self, seq: usize, entry: Entry) -> Result<(), Diagnostic> {
        let is_dropped = |row: Entry| {
            row.create_diagnostic(
                Code::SeqRepeated,
                format!("drop {}, which a second writer of the log put at a seq in use", row.kind),
            )
        };
        if !self.index.rows[seq..].iter().any(|row| row.is_essential) {
            self.changes.extend(self.index.rows.drain(seq..).map(is_dropped));
            self.index.rows.push(entry);
        } else if entry.is_essential {
            let message = format!("two writers stored different messages from seq {seq} on");
            return Err(entry.create_diagnostic(Code::SeqRepeated, message));
        } else {
            self.changes.push(is_dropped(entry));
        }
        Ok(())
    }

    /// Drops, sets aside or rejects each pending invalid line. `next_seq` is the next row's seq, or `None` at the end.
    fn resolve_invalid_lines(&mut self, next_seq: Option<usize>) -> Result<(), Diagnostic> {
        for InvalidLine { line, class } in std::mem::take(&mut self.invalid_lines) {
            let seq = self.index.rows.len();
            let fills_gap = next_seq > Some(seq);
            let may_be_only_copy = matches!(class, LineClass::Message)
                || (matches!(class, LineClass::MalformedMessage) && next_seq.is_none());
            match class {
                LineClass::NonMessageEvent if fills_gap => {
                    self.index.rows.push(Entry {
                        line,
                        kind: Kind::Unknown,
                        replaces: false,
                        references_turns: false,
                        is_malformed: true,
                        buffered_bytes: None,
                        is_essential: false,
                        between_steps: self.is_between_steps(seq),
                        digest: 0,
                    });
                    self.record_change(line, Code::NotJson, "set aside a garbled event that holds no message");
                }
                _ if fills_gap || may_be_only_copy => {
                    return Err(Diagnostic::at_line(line, Code::NotJson, "the line is garbled, and may be a message"));
                }
                _ => self.record_change(line, Code::NotJson, "drop a line that is not an event"),
            }
        }
        Ok(())
    }

    fn finish(mut self) -> Result<(Index, Vec<Diagnostic>), Diagnostic> {
        if self.index.header_line.is_empty() {
            return Err(Code::BadHeader.with_message("the log has no header").into());
        }
        self.resolve_invalid_lines(None)?;
        if let Some(line) = self.unknown.first_line {
            let names = self.unknown.names.join(", ");
            let message = format!("it has events of an unknown type, which a newer DSH may need: {names}");
            return Err(Diagnostic::at_line(line, Code::UnknownEvent, message));
        }
        if let Some(BlankLines { first_line, count }) = self.blank_lines {
            self.record_change(first_line, Code::NotJson, format!("drop blank lines ({count})"));
        }
        Ok((self.index, self.changes))
    }
}

impl LineClass {
    /// Classifies `line`. `json` is a missing value if the line does not parse.
    fn classify(line: &[u8], json: Json<'_>) -> Self {
        if json.exists() && contains_text(Kind::from_row(json), json.get("data")) {
            return Self::Message;
        }
        match parse_kind_prefix(line) {
            Some(kind) if !may_contain_text(kind) => Self::NonMessageEvent,
            Some(_) if json.is_missing() => Self::MalformedMessage,
            _ => Self::Other,
        }
    }
}

/// Whether a row of `kind` changes the context or requires a step, and so may be moved into the preceding step.
fn is_movable(kind: Kind) -> bool {
    kind.role().is_some() || matches!(kind, Kind::Attempt | Kind::ToolCall | Kind::Prune | Kind::ImageOffload)
}

fn may_contain_text(kind: Kind) -> bool {
    kind.role().is_some() || matches!(kind, Kind::Attempt | Kind::Inbox | Kind::TeamMessage | Kind::Unknown)
}

/// Returns the event type in the first member of a malformed `line`.
fn parse_kind_prefix(line: &[u8]) -> Option<Kind> {
    let start = [&line[..memchr::memchr(b',', line)?], b"}"].concat();
    Parser::default().parse(&start).ok().map(Kind::from_row)
}
