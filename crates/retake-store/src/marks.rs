//! Describes dsh-retake's own log records to the repair.

use retake_core::format::RECORD_PREFIX;
use retake_core::format::format2::COPY_KEY;
use retake_log::json::{Json, quote_string};
use retake_log::repair::{PluginRules, Record};
use retake_log::rules::Kind;

const SET_ASIDE: &str = "plugin:dsh-retake/set-aside";

pub(crate) struct RetakeRules;

impl PluginRules for RetakeRules {
    fn create_set_aside_record(&self, row: &str) -> Record {
        Record { event_type: SET_ASIDE, data: format!(r#"{{"v":1,"row":{}}}"#, quote_string(row)) }
    }

    /// Turn numbers occur in dsh-retake's records, and in the `COPY_KEY` field of a copied message or tool call.
    fn references_turns(&self, kind: Kind, row: Json<'_>) -> bool {
        let data = row.get("data");
        match kind {
            Kind::Unknown => {
                row.get("type").text().is_some_and(|name| name.starts_with(RECORD_PREFIX) && name != SET_ASIDE)
            }
            Kind::ToolCall => data.get(COPY_KEY).exists(),
            _ => kind.list_messages(data).any(|message| message.get("source").get(COPY_KEY).exists()),
        }
    }

    /// Kept text references its attempt by seq, both in dsh-retake's format and in dsh-response-recovery's.
    fn find_seq_references<'a>(&self, kind: Kind, row: Json<'a>) -> Vec<Json<'a>> {
        if !matches!(kind, Kind::Assistant | Kind::Attempt) {
            return Vec::new();
        }
        let data = row.get("data");
        vec![data.get("retake").get("attemptSeq"), data.get("recovery").get("sourceAttemptSeq")]
    }
}
