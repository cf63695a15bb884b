//! The records and marks that the plugin adds to session logs. Every later release must read them, so their serialized
//! forms never change. Forms that are no longer written are interpreted only in this module.
//!
//! Records and copies refer to turns and message ids, never seqs, so they remain valid when a repair renumbers a log.

pub mod format1;
mod format1_plans;
pub mod format2;
pub mod format3;
pub mod format4;
mod version;

pub(crate) use format1_plans::LegacyPlanReader;
pub use format1_plans::LegacyPlanRecord;
use retake_log::json::Json;
use retake_log::rules::Kind;
use serde::de::DeserializeOwned;
pub use version::Version;

/// The prefix of the event type of every plugin record.
pub const RECORD_PREFIX: &str = "plugin:dsh-retake/";
/// The `source.kind` of the plugin's placeholders, of a hint and of the instruction to continue.
pub const SOURCE: &str = "retake";
/// The `source.kind` of a copy that the host must not act on again, such as that of a goal round.
pub const COPY_SOURCE: &str = "retake-copy";

/// A plugin record.
#[derive(Clone, Debug)]
pub enum Record {
    LegacyPlan(LegacyPlanRecord),
    Lost(format1::Lost),
    Begin,
    Path(format2::Path),
    Withdrawn(format2::Withdrawn),
    Rejected(format3::Rejected),
}

impl Record {
    pub fn read(row: Json<'_>) -> Option<Self> {
        let data = row.get("data");
        match &*row.get("type").text()? {
            format1::LEAVE => parse_mark(data).map(LegacyPlanRecord::Start).map(Self::LegacyPlan),
            format1::DONE => parse_mark(data).map(LegacyPlanRecord::End).map(Self::LegacyPlan),
            format1::LOST => parse_mark(data).map(Self::Lost),
            format2::BEGIN => parse_mark(data).map(|format2::Begin { .. }| Self::Begin),
            format2::PATH => parse_mark(data).map(Self::Path),
            format2::WITHDRAWN => parse_mark(data).map(Self::Withdrawn),
            format3::REJECTED => parse_mark(data).map(Self::Rejected),
            _ => None,
        }
    }
}

/// The plugin's marks on a host message.
#[derive(Clone, Debug, Default)]
pub struct MessageMarks {
    pub is_kept_text: bool,
    pub is_hint: bool,
    pub copy: Option<format2::CopyMark>,
}

impl MessageMarks {
    pub fn read(kind: Kind, row: Json<'_>) -> Self {
        let data = row.get("data");
        let source = kind.get_message(data).get("source");
        Self {
            is_kept_text: kind == Kind::Assistant && data.get("retake").exists(),
            is_hint: source.get("kind").is(SOURCE) && source.get("hint").is_true(),
            copy: parse_mark(source.get(format2::COPY_KEY)),
        }
    }
}

/// Parses a mark. Some tools write 3.0 for 3, and the host treats the two as equal.
fn parse_mark<Mark: DeserializeOwned>(json: Json<'_>) -> Option<Mark> {
    json.exists().then(|| serde_json::from_slice(&json.normalize_integers()).ok())?
}
