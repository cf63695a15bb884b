//! Parses the journal of a step's streamed text.
//!
//! A journal is JSON Lines: a header, then `[attempt, block, text]` entries, each of which appends to a block's text.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use retake_log::json::Parser;
use retake_log::stream::{Blocks, VisibleText};
use retake_log::{Step, Turn};

pub const VERSION: u32 = 1;

#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct JournalHeader {
    #[cfg_attr(feature = "ts", ts(type = "1"))]
    pub v: u32,
    pub session_id: String,
    /// The session's log path. Profiles that share a home may store sessions in different directories.
    pub log: Option<String>,
    pub turn: Turn,
    pub step: Step,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Journal {
    pub header: JournalHeader,
    pub attempts: Vec<VisibleText>,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum JournalError {
    /// The host crashed before the header was written, so the journal has no text.
    #[error("the journal has no header")]
    Torn,
    /// The journal must be preserved for the release that wrote it.
    #[error("the journal has format version {0}, from a newer dsh-retake")]
    Newer(u32),
}

impl Journal {
    /// Parses up to the first invalid line, so that each attempt's text is a prefix of what was streamed.
    pub fn parse(text: &str) -> Result<Self, JournalError> {
        #[derive(Deserialize)]
        struct Versioned {
            v: u32,
        }
        let mut lines = text.lines();
        let header = lines.next().unwrap_or_default();
        match serde_json::from_str::<Versioned>(header).map_err(|_| JournalError::Torn)?.v {
            VERSION => {}
            other => return Err(JournalError::Newer(other)),
        }
        let header = serde_json::from_str(header).map_err(|_| JournalError::Torn)?;
        let mut attempts = BTreeMap::<u32, Blocks>::new();
        let mut parser = Parser::default();
        let parse_entry = |line: &str| {
            let mut fields = parser.parse(line.as_bytes()).ok()?.items();
            Some((fields.next()?.index()?, fields.next()?.index()?, fields.next()?.exact_text()?))
        };
        for (attempt, block, text) in lines.map_while(parse_entry) {
            attempts.entry(attempt).or_default().extend(block, &text);
        }
        Ok(Self { header, attempts: attempts.values().map(Blocks::to_visible_text).collect() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const V1: &str = concat!(
        r#"{"v":1,"sessionId":"s","turn":2,"step":1}"#,
        "\n",
        r#"[1,0,"你好 \ud83d"]"#,
        "\n",
        r#"[1,0,"\ude00 there"]"#,
        "\n",
        r#"[2,1,"again"]"#,
        "\n",
    );

    #[test]
    fn parses_text_of_each_attempt() {
        let texts: Vec<_> = Journal::parse(V1).unwrap().attempts.iter().map(VisibleText::join_blocks).collect();
        assert_eq!(texts, ["你好 😀 there", "again"]);
    }

    #[test]
    fn truncated_journal_yields_prefix() {
        for cut in 0..V1.len() {
            match Journal::parse(&String::from_utf8_lossy(&V1.as_bytes()[..cut])) {
                Ok(journal) => {
                    assert!(
                        "你好 😀 there".starts_with(&journal.attempts.first().map_or_default(VisibleText::join_blocks))
                    );
                }
                Err(error) => assert!(error == JournalError::Torn && cut < V1.find('\n').unwrap()),
            }
        }
    }

    #[test]
    fn distinguishes_newer_version_from_torn_header() {
        assert_eq!(Journal::parse(r#"{"v":2,"anything":[]}"#), Err(JournalError::Newer(2)));
    }
}
