//! Validation problems and their codes.

use std::fmt;

use serde::{Serialize, Serializer};

use crate::Seq;
use crate::json::SyntaxError;

macro_rules! codes {
    ($($(#[$doc:meta])* $name:ident = $text:literal,)*) => {
        /// The category of a problem. Its string form is a stable, documented identifier.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Code { $($(#[$doc])* $name,)* }

        impl Code {
            pub const ALL: &[Code] = &[$(Code::$name,)*];

            pub fn as_str(self) -> &'static str {
                match self { $(Code::$name => $text,)* }
            }
        }
    };
}

codes! {
    Unreadable = "unreadable",
    OverLimit = "over-limit",
    OlderFormat = "older-format",
    NewerFormat = "newer-format",
    SqliteStore = "sqlite-store",
    BadHeader = "bad-header",
    BadFrame = "bad-frame",
    UnfinishedLine = "unfinished-line",
    NotJson = "not-json",
    BadRow = "bad-row",
    SeqGap = "seq-gap",
    SeqRepeated = "seq-repeated",
    UnknownEvent = "unknown-event",
    MissingId = "missing-id",
    RetiredSource = "retired-source",
    MissingStream = "missing-stream",
    MissingReason = "missing-reason",
    BadMessage = "bad-message",
    BadEvent = "bad-event",
    OutsideStep = "outside-step",
    OutsideTurn = "outside-turn",
    TurnOrder = "turn-order",
    StepOrder = "step-order",
    OpenTurn = "open-turn",
    OpenStep = "open-step",
    OpenToolCall = "open-tool-call",
    BadToolCall = "bad-tool-call",
    OpenCompaction = "open-compaction",
    BadCompaction = "bad-compaction",
    BadReplacement = "bad-replacement",
    SystemPrompt = "system-prompt",
    BadReference = "bad-reference",
    BadRetry = "bad-retry",
    BadInbox = "bad-inbox",
    TokenMeter = "token-meter",
    BadSeed = "bad-seed",
    WrongSession = "wrong-session",
    Misplaced = "misplaced",
    StrayFile = "stray-file",
    TornTail = "torn-tail",
    HiddenRows = "hidden-rows",
    LoneSurrogate = "lone-surrogate",
}

impl Code {
    /// Creates a problem with this code and no `seq`.
    #[cold]
    pub fn with_message(self, message: impl Into<String>) -> Problem {
        Problem { code: self, message: message.into(), seq: None }
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

impl Serialize for Code {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, thiserror::Error)]
#[error("{message}")]
pub struct Problem {
    pub code: Code,
    pub message: String,
    /// The index of the invalid row, which may differ from the row's own `seq` field.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seq: Option<Seq>,
}

impl Problem {
    #[must_use]
    pub fn at_seq(self, seq: Seq) -> Self {
        Self { seq: Some(seq), ..self }
    }

    /// The 1-based line number of the invalid row. The header is line 1.
    pub fn line(&self) -> Option<usize> {
        self.seq.map(|seq| (seq.0 as usize).saturating_add(2))
    }
}

impl From<SyntaxError> for Problem {
    fn from(error: SyntaxError) -> Self {
        let code = if matches!(error, SyntaxError::InvalidAt(_) | SyntaxError::Blank) {
            Code::NotJson
        } else {
            Code::OverLimit
        };
        code.with_message(error.to_string())
    }
}

pub(super) type CheckResult<T = ()> = Result<T, Problem>;

/// Returns early with a problem that has the given code and formatted message.
macro_rules! reject {
    ($code:ident, $($message:tt)+) => {
        return Err($crate::rules::Code::$code.with_message(format!($($message)+)))
    };
}

/// Returns early with a problem unless the condition is true.
macro_rules! require {
    ($condition:expr, $($problem:tt)+) => {
        let is_satisfied: bool = $condition;
        if !is_satisfied {
            $crate::rules::problem::reject!($($problem)+);
        }
    };
}

pub(super) use {reject, require};
