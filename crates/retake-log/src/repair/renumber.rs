//! Updates the seq, turn and step references of a row after earlier rows were inserted or moved.

use std::collections::HashMap;

use super::options::PluginRules;
use crate::json::{Edits, Json, Parser, quote_string};
use crate::rules::{FORMAT_VERSION, Kind, SeqRange, parse_synthetic_result_number};
use crate::{Seq, Step, Turn};

#[derive(Debug)]
pub(super) struct Numbering {
    /// The new seq of each written row, indexed by its old seq.
    seqs: Vec<Option<Seq>>,
    /// Maps old turn and step numbers to new ones.
    turns: HashMap<Turn, Turn>,
    steps: HashMap<OldStep, Step>,
}

#[derive(Debug, PartialEq, Eq, Hash)]
struct OldStep {
    new_turn: Turn,
    step: Step,
}

impl Numbering {
    pub fn new(rows: usize) -> Self {
        Self { seqs: vec![None; rows], turns: HashMap::new(), steps: HashMap::new() }
    }

    pub fn map_seq(&mut self, old: usize, new: Seq) {
        self.seqs[old] = Some(new);
    }

    pub fn map_turn(&mut self, old: Turn, new: Turn) {
        self.turns.insert(old, new);
    }

    pub fn map_step(&mut self, new_turn: Turn, old: Step, new: Step) {
        self.steps.insert(OldStep { new_turn, step: old }, new);
    }

    pub fn get_new_seq(&self, old: Seq) -> Option<Seq> {
        *self.seqs.get(old.0 as usize)?
    }

    /// Returns `row` with its seq, turn and step references updated, or `None` if none changed.
    pub fn update_references(&self, kind: Kind, row: Json<'_>, plugin_rules: &dyn PluginRules) -> Option<Vec<u8>> {
        let mut edits = Edits::new(row);
        let mut update_number = |value, new: Option<u32>| {
            if let Some(new) = new.filter(|new| Some(*new) != Json::index(value)) {
                edits.replace(value, new);
            }
        };
        for reference in find_seq_references(kind, row).into_iter().chain(plugin_rules.find_seq_references(kind, row)) {
            update_number(reference, reference.index().and_then(|old| self.get_new_seq(Seq(old))).map(|new| new.0));
        }
        if !matches!(kind, Kind::Unknown | Kind::User | Kind::TurnStart) {
            let (turn, step) = (row.get("data").get("turn"), row.get("data").get("step"));
            let new_turn = turn.index().map(Turn).map(|old| *self.turns.get(&old).unwrap_or(&old));
            let new_step = new_turn
                .zip(step.index().map(Step))
                .and_then(|(new_turn, step)| self.steps.get(&OldStep { new_turn, step }));
            update_number(turn, new_turn.map(|new| new.0));
            update_number(step, new_step.filter(|_| kind != Kind::StepStart).map(|new| new.0));
        }
        if let Some(sources) = self.remap_sources(row) {
            edits.replace(row.get("sourceEventSeqs"), serde_json::json!(sources));
        }
        if row.get("surfaceOp").is_object() {
            update_forked_result_id(&mut edits, row, |old| self.get_new_seq(old));
        }
        (!edits.is_empty()).then(|| edits.apply())
    }

    /// Returns the new `sourceEventSeqs` in the same order, or `None` if unchanged. A `[first, last]` pair is expanded,
    /// since its range may no longer be contiguous. Seqs that now follow the row are omitted.
    fn remap_sources(&self, row: Json<'_>) -> Option<Vec<Seq>> {
        let read_earlier_range =
            |entry| SeqRange::read(entry).filter(|range| Some(range.last.0) < row.get("seq").index());
        let ranges: Vec<_> = row.get("sourceEventSeqs").items().map(read_earlier_range).collect::<Option<_>>()?;
        let list_old_seqs = || ranges.iter().flat_map(|range| range.seqs()).take(self.seqs.len());
        list_old_seqs()
            .any(|seq| self.get_new_seq(seq) != Some(seq))
            .then(|| list_old_seqs().filter_map(|seq| self.get_new_seq(seq)).collect())
    }
}

/// Returns `row` rewritten with `seq`, or `None` if it already has that seq.
pub(super) fn rewrite_seq(row: Json<'_>, seq: Seq) -> Option<Vec<u8>> {
    (row.get("seq").index() != Some(seq.0)).then(|| {
        let mut edits = Edits::new(row);
        edits.replace(row.get("seq"), seq);
        if row.get("surfaceOp").is("append") {
            update_forked_result_id(&mut edits, row, |_| Some(seq));
        }
        edits.apply()
    })
}

/// Adds `offset` to the `seq` of `row` and to each seq at or after `first` that it references, for appending a
/// planned row after `offset` other events. Returns `None` if `row` is not JSON.
///
/// `sourceEventSeqs` must list individual seqs, as in a live session: `[first, last]` pairs are not shifted.
pub fn shift_row(row: &str, first: Seq, offset: u32) -> Option<String> {
    let mut parser = Parser::default();
    let row = parser.parse(row.as_bytes()).ok()?;
    let references =
        find_seq_references(Kind::from_row(row), row).into_iter().chain(row.get("sourceEventSeqs").items());
    let mut edits = Edits::new(row);
    for value in references.filter(|value| value.index() >= Some(first.0)).chain([row.get("seq")]) {
        if let Some(seq) = value.index() {
            edits.replace(value, seq.saturating_add(offset));
        }
    }
    Some(edits.apply_as_text())
}

/// Updates the id of a fork's result for an unstarted call, which ends with the row's own seq or the replaced seq.
fn update_forked_result_id<'a>(edits: &mut Edits<'a>, row: Json<'a>, new: impl Fn(Seq) -> Option<Seq>) -> Option<()> {
    let message = row.get("data").get("message");
    let old = Seq(u32::try_from(parse_synthetic_result_number("forked", message)?).ok()?);
    let (new, call) = (new(old).filter(|new| *new != old)?, message.get("toolCallId").text()?);
    edits.replace(message.get("id"), quote_string(&format!("forked-tool-result-{call}-{new}")));
    Some(())
}

/// Returns the values in `row` that are seqs of other rows, excluding `sourceEventSeqs`.
fn find_seq_references(kind: Kind, row: Json<'_>) -> Vec<Json<'_>> {
    let (data, operation) = (row.get("data"), row.get("surfaceOp"));
    let mut found = vec![operation.get("startSeq"), operation.get("endSeq")];
    match kind {
        Kind::Summary | Kind::Prune => {
            found.extend(["start", "end"].map(|end| data.get("shadowedRange").get(end)));
            found.extend(["shadowedSeqs", "omittedSeqs"].into_iter().flat_map(|key| data.get(key).items()));
        }
        Kind::Title | Kind::TitleRequest => found.extend(data.get("messageSeqs").items()),
        Kind::ImageOffload => found.extend(data.get("targets").items().map(|target| target.get("seq"))),
        Kind::Delivery if data.get("sessionFormatVersion").count() == Some(FORMAT_VERSION) => {
            found.push(data.get("throughSeq"));
        }
        Kind::Developer => found.push(data.get("headerSeq")),
        Kind::CommandDone => found.push(data.get("sourceEventSeq")),
        _ => {}
    }
    found
}
