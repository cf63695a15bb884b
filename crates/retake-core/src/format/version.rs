//! The `v` field of a mark.

use serde::de::{DeserializeOwned, Deserializer};
use serde::{Deserialize, Serialize};

/// A format version. A mark with another version fails to parse, and is ignored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "u32", into = "u32")]
pub struct Version<const NUMBER: u32>;

/// Reads a field that has a `v` of its own. A value of a newer format is `None`, and the enclosing record still parses.
pub(super) fn deserialize_known<'de, Source: Deserializer<'de>, Mark: DeserializeOwned>(
    source: Source,
) -> Result<Option<Mark>, Source::Error> {
    Ok(serde_json::from_value(serde_json::Value::deserialize(source)?).ok())
}

impl<const NUMBER: u32> TryFrom<u32> for Version<NUMBER> {
    type Error = &'static str;

    fn try_from(version: u32) -> Result<Self, Self::Error> {
        if version == NUMBER { Ok(Self) } else { Err("written in another format") }
    }
}

impl<const NUMBER: u32> From<Version<NUMBER>> for u32 {
    fn from(_: Version<NUMBER>) -> u32 {
        NUMBER
    }
}
