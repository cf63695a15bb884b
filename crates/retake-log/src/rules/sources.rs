//! Parses `sourceEventSeqs`, the earlier events from which a message derives.

use super::problem::{CheckResult, reject, require};
use crate::Seq;
use crate::json::Json;

/// Sorted, disjoint seq ranges. They are never expanded, since a single range can be arbitrarily large.
#[derive(Clone, Debug, Default)]
pub(super) struct Sources {
    ranges: Vec<SeqRange>,
}

impl Sources {
    /// Parses `list`, a mix of seqs and `[first, last]` pairs that must all precede `seq`.
    pub fn read(list: Json<'_>, seq: Option<Seq>) -> CheckResult<Self> {
        if list.is_missing() {
            return Ok(Self::default());
        }
        require!(list.is_array(), BadReference, "sourceEventSeqs is {list}");
        let mut ranges = Vec::new();
        for entry in list.items() {
            match SeqRange::read(entry) {
                Some(range) if Some(range.last) < seq => ranges.push(range),
                _ => reject!(BadReference, "sourceEventSeqs holds {entry}, which names no earlier event"),
            }
        }
        if !list.items().any(Json::is_array) {
            ranges.sort_unstable_by_key(|range| range.first);
        }
        let disjoint = ranges.is_sorted_by(|earlier, later| earlier.last < later.first);
        require!(disjoint, BadReference, "sourceEventSeqs repeats a seq or is out of order");
        Ok(Self { ranges })
    }

    pub fn is_empty(&self) -> bool {
        self.ranges.is_empty()
    }

    pub fn contains(&self, seq: Seq) -> bool {
        let index = self.ranges.partition_point(|range| range.last < seq);
        self.ranges.get(index).is_some_and(|range| range.first <= seq)
    }
}

/// The inclusive seq range of one list entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct SeqRange {
    pub first: Seq,
    pub last: Seq,
}

impl SeqRange {
    pub fn read(entry: Json<'_>) -> Option<Self> {
        if let Some(seq) = entry.index().map(Seq) {
            return Some(Self { first: seq, last: seq });
        }
        let mut ends = entry.items();
        let (first, last) = (Seq(ends.next()?.index()?), Seq(ends.next()?.index()?));
        (first <= last && ends.next().is_none()).then_some(Self { first, last })
    }

    pub fn seqs(self) -> impl Iterator<Item = Seq> {
        (self.first.0..=self.last.0).map(Seq)
    }
}
