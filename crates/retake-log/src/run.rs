//! The surface range that a replacing event targets.

use serde::Serialize;

use crate::Seq;

/// A contiguous range of the surface, identified by its first and last nodes. Seqs within it need not be ascending.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Run {
    pub start_seq: Seq,
    pub end_seq: Seq,
}
