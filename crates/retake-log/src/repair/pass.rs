//! One pass over the rows, which applies a fix for each validation problem.

use std::borrow::Cow;
use std::collections::HashMap;

use serde_json::Value;

use super::closers::build_compaction_end;
use super::diagnostic::Diagnostic;
use super::index::{Entry, Index};
use super::lines::{LogText, Sink, for_each_line};
use super::misplaced;
use super::options::Options;
use super::output::Output;
use super::renumber::{Numbering, rewrite_seq};
use super::rewrites::{RewrittenRow, create_set_aside_record, is_dispensable, rewrite_row};
use crate::json::{Json, Parser};
use crate::rules::{Code, Kind, Problem, Row, Rules};
use crate::{Seq, Step, Turn};

/// An upper bound on the number of fixes for one row.
const MAX_FIXES: usize = 16;

/// Problems detected only at the end of the log, keyed by input row index.
pub(super) type LateProblems = HashMap<usize, Problem>;

pub(super) struct Outcome {
    pub changes: Vec<Diagnostic>,
    pub late: LateProblems,
    pub rules: Rules,
}

/// Runs one pass. `known_problems` holds the late problems of earlier passes, which are fixed at their rows.
pub(super) fn run_pass(
    text: &(impl LogText + ?Sized),
    index: &Index,
    known_problems: &LateProblems,
    options: Options<'_>,
    sink: Sink<'_>,
) -> Result<Outcome, Diagnostic> {
    let mut pass = Pass {
        options,
        entries: &index.rows,
        known_problems,
        last_turn_reference: index.rows.iter().rposition(|row| row.references_turns),
        numbering: Numbering::new(index.rows.len()),
        compaction: None,
        output: Output::new(index, sink),
    };
    let (mut parser, mut entries) = (Parser::default(), index.rows.iter().enumerate().peekable());
    for_each_line(text, &mut |line| match entries.next_if(|(_, entry)| entry.line == line.number) {
        Some((row, entry)) if pass.numbering.get_new_seq(Seq(row as u32)).is_none() => {
            pass.apply_preceding_fixes(&mut parser, row)?;
            let bytes = line.trim_filler().unwrap_or_default();
            let record =
                entry.is_malformed.then(|| create_set_aside_record(options.plugin_rules, Seq(row as u32), 0, bytes));
            pass.write_row(&mut parser, row, record.as_deref().unwrap_or(bytes))
        }
        _ => Ok(()),
    })?;
    if let Some((_, entry)) = entries.next() {
        return Err(entry.create_diagnostic(Code::Unreadable, "the log changed while it was being read"));
    }
    let Output { rules, changes, origins, .. } = pass.output;
    let late = rules.finish().err().into_iter().chain(rules.find_warnings()).map(|problem| match problem.seq {
        Some(seq) => Ok((origins[seq.0 as usize], problem)),
        None => Err(Diagnostic::from(problem)),
    });
    Ok(Outcome { changes, late: late.collect::<Result<_, _>>()?, rules })
}

struct Pass<'a> {
    options: Options<'a>,
    entries: &'a [Entry],
    known_problems: &'a LateProblems,
    /// The index of the last row that references turn numbers. No earlier turn may be renumbered.
    last_turn_reference: Option<usize>,
    numbering: Numbering,
    /// The `data` of the `compaction/end` that would close the open compaction.
    compaction: Option<Value>,
    output: Output<'a>,
}

impl Pass<'_> {
    /// Applies the fixes that must precede `row`, before validation would report their problem.
    fn apply_preceding_fixes(&mut self, parser: &mut Parser, row: usize) -> Result<(), Diagnostic> {
        let kind = self.entries[row].kind;
        if let (Kind::StepEnd | Kind::TurnEnd, Some(step)) = (kind, self.output.rules.open_step()) {
            let turn = self.output.rules.latest_turn();
            for misplaced_row in misplaced::find_rows_to_move(self.entries, row) {
                let Entry { buffered_bytes, kind, .. } = &self.entries[misplaced_row];
                self.write_row(parser, misplaced_row, buffered_bytes.as_deref().unwrap_or_default())?;
                self.output.record_change(Code::OutsideStep, format!("move {kind} into step {step} of turn {turn}"));
            }
        }
        if matches!(kind, Kind::TurnStart | Kind::TurnEnd | Kind::CompactionStart)
            && let Some(end) = self.compaction.take()
            && !misplaced::is_compaction_abandoned(self.entries, row)
        {
            self.output.current = row;
            self.output.close_compaction(&end)?;
        }
        Ok(())
    }

    /// Writes the input row `row`, applying fixes until it is valid.
    fn write_row(&mut self, parser: &mut Parser, row: usize, original: &[u8]) -> Result<(), Diagnostic> {
        self.output.current = row;
        let (kind, was_idle) = (self.entries[row].kind, self.output.rules.open_turn().is_none());
        let mut json = parser.parse(original).map_err(|error| self.output.to_diagnostic(error.into()))?;
        let (turn, step) = (json.get("data").get("turn").index(), json.get("data").get("step").index());
        let mut edited = self.numbering.update_references(kind, json, self.options.plugin_rules);
        let (mut bytes, mut known_problems) = (Cow::from(original), self.known_problems.get(&row).cloned());
        for _ in 0..MAX_FIXES {
            if let Some(edited) = edited.take() {
                bytes = edited.into();
                json = parser.parse(&bytes).map_err(|error| self.output.to_diagnostic(error.into()))?;
            }
            let problem = if known_problems.is_some() {
                known_problems.take()
            } else {
                self.try_write_at_next_seq(&bytes, json)?
            };
            if let Some(problem) = problem {
                edited = self.fix_problem(json, problem, original)?;
                continue;
            }
            let (new_turn, new_step) = (self.output.rules.latest_turn(), self.output.rules.latest_step());
            match (kind, turn, step) {
                (Kind::TurnStart, Some(old), _) => self.numbering.map_turn(Turn(old), new_turn),
                (Kind::StepStart, _, Some(old)) => self.numbering.map_step(new_turn, Step(old), new_step),
                (Kind::TurnStart | Kind::StepStart, ..) => {}
                _ if was_idle && self.output.rules.open_turn().is_some() => self.output.close_turn("completed")?,
                _ => {}
            }
            return Ok(());
        }
        Err(self.output.to_diagnostic(Code::BadRow.with_message(format!("{kind} cannot be repaired"))))
    }

    /// Writes the row with the next seq if it is valid; otherwise returns the validation problem.
    fn try_write_at_next_seq(&mut self, bytes: &[u8], json: Json<'_>) -> Result<Option<Problem>, Diagnostic> {
        let (seq, kind) = (self.output.rules.next_seq(), self.options.vocabulary.resolve_kind(json));
        let problem = match rewrite_seq(json, seq) {
            Some(line) => match Parser::default().parse(&line) {
                Ok(moved) => self.output.try_write_row(&Row::read_as(kind, moved), &line)?,
                Err(error) => Some(error.into()),
            },
            None => self.output.try_write_row(&Row::read_as(kind, json), bytes)?,
        };
        if problem.is_none() {
            self.numbering.map_seq(self.output.current, seq);
            match kind {
                Kind::CompactionStart => self.compaction = Some(build_compaction_end(json.get("data"))),
                Kind::CompactionEnd | Kind::EndSeed => self.compaction = None,
                _ => {}
            }
        }
        Ok(problem)
    }

    /// Fixes `problem`, either by inserting rows before this one (`None`) or by returning the row's new bytes.
    fn fix_problem(
        &mut self,
        json: Json<'_>,
        problem: Problem,
        original: &[u8],
    ) -> Result<Option<Vec<u8>>, Diagnostic> {
        let (kind, output) = (self.options.vocabulary.resolve_kind(json), &mut self.output);
        let needs_step = kind.role().is_some() || matches!(kind, Kind::Attempt | Kind::ToolCall);
        match problem.code {
            Code::OpenToolCall => output.close_calls()?,
            Code::OpenStep => output.close_step()?,
            Code::OpenTurn => output.close_turn("interrupted")?,
            Code::OutsideStep | Code::OutsideTurn if needs_step && output.rules.open_step().is_none() => {
                output.open_step()?
            }
            Code::TurnOrder if kind == Kind::TurnStart && Some(output.current) < self.last_turn_reference => {
                let message = format!("{problem}, but later records name turns by their numbers, which must stay");
                return Err(output.to_diagnostic(problem.code.with_message(message)));
            }
            _ => return self.rewrite_or_set_aside(kind, json, problem, original).map(Some),
        }
        Ok(None)
    }

    fn rewrite_or_set_aside(
        &mut self,
        kind: Kind,
        json: Json<'_>,
        problem: Problem,
        original: &[u8],
    ) -> Result<Vec<u8>, Diagnostic> {
        let output = &mut self.output;
        let RewrittenRow { line, change } = match rewrite_row(problem.code, kind, json, &output.rules) {
            Some(rewritten) => rewritten,
            None if is_dispensable(kind, json, &output.rules) => {
                let (seq, time) = (output.rules.next_seq(), json.get("time").integer().unwrap_or(output.time));
                let line = create_set_aside_record(self.options.plugin_rules, seq, time, original);
                RewrittenRow { line, change: format!("set aside a row that holds no message: {problem}") }
            }
            None => return Err(output.to_diagnostic(problem)),
        };
        output.record_change(problem.code, change);
        Ok(line)
    }
}
