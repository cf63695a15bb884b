//! The session header, which is the first line of a log.

use super::problem::{CheckResult, reject, require};
use crate::json::{Json, Parser};

/// The log format that these rules describe.
pub const FORMAT_VERSION: u64 = 4;

pub(crate) const HEADER_KEYS: &[&str] = &[
    "type",
    "version",
    "id",
    "createdAt",
    "isSeeded",
    "delegationDepth",
    "cwd",
    "parentSession",
    "origin",
    "agentPreset",
];

/// The values of `origin`. DSH 0.2.1 accepts only the first.
const KNOWN_ORIGINS: &[&str] = &["subagent", "side", "rewind"];

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Header {
    pub id: String,
    /// Milliseconds since the Unix epoch.
    pub created_at: u64,
    pub cwd: Option<String>,
    pub parent: Option<String>,
    /// Whether the log starts with events copied from its parent.
    pub seeded: bool,
    pub subagent: bool,
    /// The `origin` as JSON, if it is a name outside [`KNOWN_ORIGINS`].
    unknown_origin: Option<String>,
}

impl Header {
    /// Reads a well-formed header. An unknown `origin` is accepted here and reported by [`Self::check_origin`], so that
    /// the events can still be read.
    pub fn parse(line: &[u8]) -> CheckResult<Self> {
        require!(!line.starts_with(b"\xef\xbb\xbf"), BadHeader, "the log starts with a byte order mark");
        require!(
            !line.starts_with(b"\xff\xfe") && !line.starts_with(b"\xfe\xff"),
            BadHeader,
            "the log was saved as UTF-16; save it as UTF-8"
        );
        let mut parser = Parser::default();
        let Ok(json) = parser.parse(line) else {
            reject!(BadHeader, "the first line is not JSON; a log holds one JSON object on each line")
        };
        require!(json.get("type").is("session"), BadHeader, "the first line is not a session header");
        if let Some(version) = json.get("version").count() {
            Self::check_version(version)?;
        }
        if let Some(key) = json.find_unknown_key(HEADER_KEYS) {
            reject!(BadHeader, "the header has the unknown field {key}");
        }
        let check_optional =
            |key, valid: fn(Json<'_>) -> bool| (key, json.get(key).is_missing() || valid(json.get(key)));
        let fields = [
            ("version", json.get("version").count().is_some()),
            ("id", json.get("id").is_nonempty_string()),
            ("createdAt", json.get("createdAt").count().is_some()),
            ("delegationDepth", json.get("delegationDepth").count().is_some()),
            ("isSeeded", json.get("isSeeded").is_bool()),
            check_optional("cwd", is_absolute_path),
            check_optional("parentSession", |parent| parent.is_string()),
            check_optional("origin", |origin| origin.is_nonempty_string()),
            check_optional("agentPreset", |preset| preset.is_string()),
        ];
        match fields.iter().find(|(_, valid)| !valid) {
            Some((key, _)) => reject!(BadHeader, "the header's {key} is {}", json.get(key)),
            None => Ok(Self::read(json)),
        }
    }

    /// Reads the header fields without validation, using defaults for invalid ones.
    pub fn read(json: Json<'_>) -> Self {
        let read_string = |key| json.get(key).string();
        let origin = json.get("origin");
        Self {
            id: read_string("id").unwrap_or_default(),
            created_at: json.get("createdAt").count().unwrap_or_default(),
            cwd: read_string("cwd"),
            parent: read_string("parentSession"),
            seeded: json.get("isSeeded").is_true(),
            subagent: origin.is("subagent"),
            unknown_origin: (origin.is_nonempty_string() && !origin.is_any(KNOWN_ORIGINS)).then(|| origin.to_string()),
        }
    }

    /// Fails with `newer-format` for an unknown `origin`: hosts add origins without changing the format version.
    pub fn check_origin(&self) -> CheckResult {
        match &self.unknown_origin {
            Some(origin) => {
                reject!(NewerFormat, "the header's origin {origin} is unknown; a newer DSH may have written it")
            }
            None => Ok(()),
        }
    }

    /// Fails unless `version` is `FORMAT_VERSION`. The message tells the user how to proceed.
    pub fn check_version(version: u64) -> CheckResult {
        require!(
            version >= FORMAT_VERSION,
            OlderFormat,
            "the log is in format {version}; open the session in DSH 0.2.1 or later and type /export, which gives a ZIP \
             in format {FORMAT_VERSION} to read instead"
        );
        require!(
            version <= FORMAT_VERSION,
            NewerFormat,
            "the log is in format {version}, from a newer DSH; open it there, and update this program, which reads \
             format {FORMAT_VERSION}"
        );
        Ok(())
    }
}

/// Whether `path` is absolute on POSIX or Windows, since the log may come from another platform.
pub(super) fn is_absolute_path(path: Json<'_>) -> bool {
    let path = path.text().unwrap_or_default();
    matches!(path.as_bytes(), [b'/' | b'\\', ..] | [b'a'..=b'z' | b'A'..=b'Z', b':', b'/' | b'\\', ..])
}
