//! Validates the sequence of a compaction's start, summary, checkpoint and end.

use super::coercion::{Operand, is_safe_integer};
use super::kind::Kind;
use super::problem::{CheckResult, Code, Problem, reject, require};
use crate::json::{Digest, Json, compute_digest};
use crate::{Run, Seq, Turn};

/// Identifies a compaction by the digest of `compactionId` and `sourceCommandId`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct CompactionId(Digest);

impl CompactionId {
    pub fn read(data: Json<'_>) -> Self {
        Self(compute_digest((data.get("compactionId").digest(), data.get("sourceCommandId").digest())))
    }

    /// Reads the compaction's `turn`, which is `None` if it runs between turns.
    pub fn read_turn(data: Json<'_>) -> CheckResult<Option<Turn>> {
        let turn = data.get("turn");
        require!(turn.is_null() || turn.index().is_some(), BadCompaction, "a compaction's turn is {turn}");
        Ok(turn.index().map(Turn))
    }
}

/// The surface range that a summary or prune event declares as replaced.
#[derive(Clone, Debug)]
pub(super) struct ShadowedRange {
    pub range: Run,
    pub seqs: Vec<Seq>,
    /// Whether `shadowedTokenCount` coerces to an integer.
    pub has_token_count: bool,
}

impl ShadowedRange {
    pub fn read(kind: Kind, data: Json<'_>) -> CheckResult<Self> {
        let read_seq = |value: Json<'_>| value.index().map(Seq);
        let (range, tokens) = (data.get("shadowedRange"), data.get("shadowedTokenCount"));
        match (
            read_seq(range.get("start")).zip(read_seq(range.get("end"))),
            data.get("shadowedSeqs").items().map(read_seq).collect(),
        ) {
            (Some((start_seq, end_seq)), Some(seqs)) => {
                let range = Run { start_seq, end_seq };
                Ok(Self { range, seqs, has_token_count: is_safe_integer(Operand::read(tokens).number()) })
            }
            _ => reject!(BadCompaction, "{kind} has a malformed shadowedRange or shadowedSeqs"),
        }
    }
}

#[derive(Clone, Debug)]
struct OpenCompaction {
    compaction_id: CompactionId,
    turn: Option<Turn>,
    start: Seq,
    has_summary: bool,
    /// Whether a turn has started or ended since `start`.
    crosses_turn_boundary: bool,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Compactions {
    open: Option<OpenCompaction>,
}

impl Compactions {
    pub fn start_compaction(
        &mut self,
        seq: Seq,
        compaction_id: CompactionId,
        turn: Option<Turn>,
        open_turn: Option<Turn>,
    ) -> CheckResult {
        if let Some(open) = &self.open {
            return Err(open.to_problem());
        }
        require!(turn == open_turn, BadCompaction, "compaction/start names a turn that is not open");
        self.open =
            Some(OpenCompaction { compaction_id, turn, start: seq, has_summary: false, crosses_turn_boundary: false });
        Ok(())
    }

    pub fn require_open(&self, kind: Kind, compaction_id: CompactionId) -> CheckResult {
        let started = self.open.as_ref().is_some_and(|open| open.compaction_id == compaction_id);
        require!(started, BadCompaction, "{kind} belongs to a compaction that is not running");
        Ok(())
    }

    pub fn record_summary(&mut self, compaction_id: CompactionId, open_turn: Option<Turn>) -> CheckResult {
        self.require_open(Kind::Summary, compaction_id)?;
        match &mut self.open {
            Some(open) if !open.has_summary && open.turn == open_turn => open.has_summary = true,
            _ => reject!(BadCompaction, "compaction/summary is repeated, or lies outside its compaction's turn"),
        }
        Ok(())
    }

    pub fn end_compaction(&mut self, compaction_id: CompactionId, turn: Option<Turn>, failed: bool) -> CheckResult {
        self.require_open(Kind::CompactionEnd, compaction_id)?;
        self.finish()?;
        let valid = self.open.as_ref().is_some_and(|open| open.turn == turn && (failed || open.has_summary));
        require!(valid, BadCompaction, "compaction/end names the wrong turn, or has neither a summary nor an error");
        self.open = None;
        Ok(())
    }

    /// Records a turn start or end. An open compaction is then invalid unless a later `session/end-seed` abandons it.
    pub fn record_turn_boundary(&mut self) {
        if let Some(open) = &mut self.open {
            open.crosses_turn_boundary = true;
        }
    }

    pub fn abandon_compaction(&mut self) {
        self.open = None;
    }

    pub fn finish(&self) -> CheckResult {
        self.open.as_ref().filter(|open| open.crosses_turn_boundary).map_or(Ok(()), |open| Err(open.to_problem()))
    }
}

impl OpenCompaction {
    fn to_problem(&self) -> Problem {
        Code::OpenCompaction.with_message("this compaction is still open when the session moves on").at_seq(self.start)
    }
}
