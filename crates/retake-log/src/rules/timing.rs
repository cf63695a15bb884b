//! Validates each step's time to first token, which the host sums before it displays a session.

use super::coercion::Operand;
use super::kind::Kind;
use super::problem::{CheckResult, require};
use crate::json::Json;

/// The result of the host's search of a stream for the time of its first token.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum FirstToken {
    #[default]
    Untimed,
    Timed,
    /// The time is not a finite number, which invalidates the totals once the step has an assistant message.
    NotANumber,
    /// The host's search throws.
    Malformed,
}

impl FirstToken {
    pub fn read(records: Json<'_>) -> Self {
        records.items().find_map(Self::from_record).unwrap_or_default()
    }

    /// Returns `None` if the search continues with the next record.
    fn from_record(record: Json<'_>) -> Option<Self> {
        let name = record.get("type");
        if name.is("chunk") {
            let chunk = record.get("chunk");
            let is_token = match chunk.get("type").text().as_deref() {
                _ if chunk.is_nullish() => return Some(Self::Malformed),
                Some("text-delta" | "reasoning-delta") => !chunk.get("text").is(""),
                Some("tool-call-delta") => !chunk.get("argumentsDelta").is("") || chunk.get("name").exists(),
                _ => false,
            };
            return Self::from_value(record.get("time")).filter(|_| is_token);
        }
        let is_call = name.is("tool-call-chunks");
        let (parts, start) = (record.get(if is_call { "args" } else { "texts" }), record.get("time0"));
        if (is_call && record.get("name").exists()) || parts.is_nonempty_string() {
            return Self::from_value(start);
        }
        let (first, deltas) = (parts.items().position(|part| !part.is("")), record.get("dt"));
        match first {
            Some(0) => Self::from_value(start),
            _ if parts.is_nullish() || (deltas.is_nullish() && parts.items().nth(1).is_some()) => Some(Self::Malformed),
            None => None,
            Some(first) => {
                let deltas = (0..first).map(|index| Operand::from_index(deltas, index));
                Some(Self::from_time(&deltas.fold(Operand::read(start), |time, delta| time.js_add(&delta))))
            }
        }
    }

    fn from_value(time: Json<'_>) -> Option<Self> {
        time.exists().then(|| if time.is_null() { Self::Untimed } else { Self::from_time(&Operand::read(time)) })
    }

    fn from_time(time: &Operand) -> Self {
        if time.number().is_finite() { Self::Timed } else { Self::NotANumber }
    }
}

/// The timing of the open step.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Timing {
    first_token: FirstToken,
    /// Whether the step has an assistant message, after which the host ignores its streams.
    has_message: bool,
}

impl Timing {
    /// Returns the timing after an attempt or assistant message whose stream search gave `found`.
    pub fn record_stream(self, kind: Kind, found: FirstToken) -> CheckResult<Self> {
        if self.has_message {
            return Ok(self);
        }
        let first_token = if self.first_token == FirstToken::Untimed { found } else { self.first_token };
        let searched = if kind == Kind::Attempt { found } else { first_token };
        require!(searched != FirstToken::Malformed, TokenMeter, "the stream of {kind} is malformed");
        let has_message = kind == Kind::Assistant;
        require!(
            !has_message || first_token != FirstToken::NotANumber,
            TokenMeter,
            "the time of this step's first token is not a number"
        );
        Ok(Self { first_token, has_message })
    }
}
