//! Format 3 adds one record. All other marks stay in their formats.

use retake_log::Turn;
use serde::{Deserialize, Serialize};

use super::version::Version;

pub const REJECTED: &str = "plugin:dsh-retake/rejected";

/// The kept text of `turn` was evicted because the provider rejected a request that contained it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Rejected {
    pub v: Version<3>,
    pub turn: Turn,
}
