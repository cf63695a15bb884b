//! The response to the `answer` query: the text of a take that differs from its stored messages.

use retake_log::event::Body;
use retake_log::json::Json;
use retake_log::stream::{VisibleText, extract_reasoning};
use retake_log::{Step, Turn};
use serde::Serialize;

use super::repetition::trim_loops;
use super::segment::{SegmentBuilder, TextSegment};
use crate::format::Record;
use crate::history::{LastText, Role};
use crate::marked_event::MarkedEvent;
use crate::session::{Purpose, Session};

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Answer {
    /// The take's request turns.
    pub turns: Vec<Turn>,
    /// The segments that were continued, edited, evicted, or kept after their turn. Other messages are shown as stored.
    #[serde(rename = "passages")]
    pub segments: Vec<TextSegment<Part>>,
    /// The segment that the running turn continues, until that turn has its own message.
    pub awaited: Option<TextSegment<Part>>,
    #[serde(rename = "unsaid")]
    pub uncommitted: Vec<UncommittedOutput>,
    /// The turns whose kept text was evicted by the following Continue turn, which then answered without it.
    pub restarted: Vec<Turn>,
}

/// The turn and step that produced one part of a segment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Part {
    pub turn: Turn,
    /// The step of the message. May be `None` for text that was kept after its turn ended.
    pub step: Option<Step>,
}

/// Output streamed in the last step of a failed turn that is not in the model context.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct UncommittedOutput {
    pub turn: Turn,
    /// The step's text, if the step has no message.
    pub lost: Option<String>,
    /// The text of an attempt that is longer than the step's message.
    pub longer: Option<String>,
    /// The untrimmed text, if it was kept without its repetition loop.
    pub looped: Option<String>,
    /// The longest reasoning among the failed attempts.
    pub reasoning: Option<String>,
}

impl Answer {
    pub fn new(session: &Session, last_turn: Turn) -> Self {
        let TakeText { segments, rewritten, .. } = TakeText::read(session, last_turn);
        let turns = session.history.list_request_turns(last_turn);
        let awaited =
            segments.find_open_segment().filter(|_| session.history.get_failure(last_turn).is_none()).cloned();
        let mut segments = segments.list;
        segments.retain(|segment| segment.parts.len() > 1 || rewritten.contains(&segment.parts[0]));
        let uncommitted = turns.iter().filter_map(|&turn| read_uncommitted_output(session, last_turn, turn)).collect();
        let restarted = turns.array_windows().filter(|&&[turn, next]| is_evicted_by(session, last_turn, turn, next));
        let restarted = restarted.map(|&[turn, _]| turn).collect();
        Self { turns, segments, awaited, uncommitted, restarted }
    }
}

fn is_evicted_by(session: &Session, last_turn: Turn, turn: Turn, next: Turn) -> bool {
    let is_eviction = |marked: &MarkedEvent| match &marked.record {
        Some(Record::Withdrawn(record)) => record.turn == turn,
        Some(Record::Rejected(record)) => record.turn == turn,
        _ => false,
    };
    session.history.get_turn_failure(last_turn, turn).is_some_and(|failure| failure.text.is_evicted())
        && session.log.read_turn_events(next).iter().any(is_eviction)
}

/// Returns the take's last text segment, which Edit answer replaces.
pub fn find_last_segment(session: &Session, last_turn: Turn) -> Option<TextSegment<Part>> {
    TakeText::read(session, last_turn).segments.list.pop()
}

/// Returns the parts of the take's last segment that no edit has removed.
pub fn list_last_segment_parts(session: &Session, last_turn: Turn) -> Vec<Part> {
    let TakeText { mut segments, removed_by_edit, .. } = TakeText::read(session, last_turn);
    let mut parts = segments.list.pop().map_or_default(|segment| segment.parts);
    parts.retain(|part| !removed_by_edit.contains(part));
    parts
}

/// All text segments of a take.
#[derive(Default)]
struct TakeText {
    segments: SegmentBuilder<Part>,
    /// The parts whose text differs from that of any message in the context.
    rewritten: Vec<Part>,
    /// The parts removed by an edit, which retains only the last part of its segment.
    removed_by_edit: Vec<Part>,
}

impl TakeText {
    fn read(session: &Session, last_turn: Turn) -> Self {
        let mut take_text = Self::default();
        for turn in session.history.list_turns(last_turn) {
            if session.history.get_row(turn).role.is_request_turn() {
                take_text.read_turn(session, last_turn, turn);
            } else if let Some((text, last)) = session.read_revised_text(turn).zip(take_text.segments.list.last_mut()) {
                last.texts = vec![text];
                take_text.rewritten.push(last.parts[0]);
                take_text.removed_by_edit.extend(last.parts.iter().rev().skip(1));
            }
        }
        take_text
    }

    fn read_turn(&mut self, session: &Session, last_turn: Turn, turn: Turn) {
        let failure = session.history.get_turn_failure(last_turn, turn);
        let last_text = failure.as_ref().map_or_default(|failure| failure.text);
        let mut answers = session.read_turn_messages(turn);
        answers.retain(|node| node.purpose == Purpose::Answer);
        let was_kept_later = (last_text == LastText::KeptLater || last_text.is_evicted())
            && !answers.iter().any(|node| node.is_kept_text);
        let kept_later = session.read_uncommitted_text(turn).filter(|_| was_kept_later);
        // A longer attempt that was kept later replaces the step's stored message.
        let was_stored = session.history.failures.get(&turn).is_some_and(|then| then.text == LastText::Stored);
        let replaced = answers.pop_if(|_| kept_later.is_some() && was_stored);

        self.segments.start_turn(session.history.get_row(turn).role == Role::Continue);
        for node in answers {
            if node.message.has_text {
                let part = Part { turn, step: Some(node.message.step) };
                self.rewritten.extend((node.is_kept_text && last_text.is_evicted()).then_some(part));
                let texts = session
                    .log
                    .read_message(node.seq, |message| Some(VisibleText::from_content(message.get("content"))));
                self.segments.add_texts(part, texts.unwrap_or_default().0);
            }
            if !node.message.calls.is_empty() {
                self.segments.close();
            }
        }
        if let Some(kept) = kept_later {
            let part = Part { turn, step: replaced.map(|node| node.message.step) };
            self.segments.add_texts(part, trim_loops(&kept.text).0);
            self.rewritten.push(part);
        }
        if failure.is_some_and(|failure| failure.closes_text()) {
            self.segments.close();
        }
    }
}

fn read_uncommitted_output(session: &Session, last_turn: Turn, turn: Turn) -> Option<UncommittedOutput> {
    let failure = session.history.get_turn_failure(last_turn, turn)?;
    let read_text_if =
        |expected| Some(session.read_uncommitted_text(turn).filter(|_| failure.text == expected)?.text.join_blocks());
    let (lost, longer) = (read_text_if(LastText::Lost), read_text_if(LastText::Stored));
    let reasoning = failure.lost_reasoning.then(|| find_longest_reasoning(session, turn)).flatten();
    let was_kept = !matches!(failure.text, LastText::None | LastText::Lost | LastText::Stored);
    let looped = session
        .read_uncommitted_text(turn)
        .filter(|uncommitted| was_kept && trim_loops(&uncommitted.text) != uncommitted.text);
    let looped = looped.map(|uncommitted| uncommitted.text.join_blocks());
    let has_text = [&lost, &longer, &looped, &reasoning].iter().any(|text| text.is_some());
    has_text.then_some(UncommittedOutput { turn, lost, longer, looped, reasoning })
}

/// Returns the longest attempt reasoning in the last step of `turn` that has any.
fn find_longest_reasoning(session: &Session, turn: Turn) -> Option<String> {
    let attempts = session.log.read_turn_events(turn).into_iter().filter_map(|marked| match marked.event.body {
        Body::Attempt(attempt) if attempt.has_reasoning => {
            let read_reasoning = |row: Json<'_>| Some(extract_reasoning(row.get("data").get("stream")).join_blocks());
            Some((attempt.step, session.log.read_row(marked.event.seq, read_reasoning)?))
        }
        _ => None,
    });
    attempts.max_by_key(|(step, reasoning)| (*step, reasoning.len())).map(|(_, reasoning)| reasoning)
}
