//! The interface through which the core reads a session log.

use std::ops::Range;

use retake_log::event::{Body, Route};
use retake_log::json::{Json, Parser};
use retake_log::rules::Kind;
use retake_log::{Seq, Turn};

use crate::marked_event::MarkedEvent;

/// Read access to a session's events, which the caller holds in memory. The core reads only the events that an action
/// affects, so it keeps no state and replays nothing between calls.
pub trait Log {
    /// The seq that the next event will get.
    fn next_seq(&self) -> Seq;
    /// The seqs from the `turn/start` of `turn` to the next `turn/start`, or to the end of the log.
    fn get_turn_span(&self, turn: Turn) -> Option<Range<Seq>>;
    /// The events in `span` as JSON Lines. Fields that [`MarkedEvent`] does not read may be omitted.
    fn summarize_events(&self, span: Range<Seq>) -> String;
    /// The event at `seq` as JSON, with its message as currently sent. An assistant message may omit its stream.
    fn get_event_json(&self, seq: Seq) -> String;
    /// The latest event of type `kind` before `before`.
    fn find_last(&self, kind: &str, before: Seq) -> Option<Seq>;
    /// The event of the assistant message with this id.
    fn find_answer(&self, id: &str) -> Option<Seq>;
    /// The nodes of the model's context, in order.
    fn surface(&self) -> Vec<Seq>;
    /// The token count of `node` according to the host's context meter.
    fn count_tokens(&self, node: Seq) -> u32;
}

impl dyn Log + '_ {
    /// A turn's events, up to its `turn/end`.
    pub(crate) fn read_turn_events(&self, turn: Turn) -> Vec<MarkedEvent> {
        let summaries = self.get_turn_span(turn).map_or_default(|span| self.summarize_events(span));
        MarkedEvent::read_lines(&summaries)
            .take_while(|marked| !matches!(marked.event.body, Body::TurnEnd(_)))
            .collect()
    }

    pub(crate) fn read_event(&self, seq: Seq) -> MarkedEvent {
        MarkedEvent::read_lines(&self.summarize_events(seq..seq.next())).next().unwrap_or_default()
    }

    /// Applies `read` to the complete event at `seq`.
    pub(crate) fn read_row<Value>(&self, seq: Seq, read: impl FnOnce(Json<'_>) -> Option<Value>) -> Option<Value> {
        read(Parser::default().parse(self.get_event_json(seq).as_bytes()).ok()?)
    }

    /// Applies `read` to the complete message of the event at `seq`.
    pub(crate) fn read_message<Value>(&self, seq: Seq, read: impl FnOnce(Json<'_>) -> Option<Value>) -> Option<Value> {
        self.read_row(seq, |row| read(Kind::from_row(row).get_message(row.get("data"))))
    }

    /// The events of type `kind` within `span`, newest first.
    pub(crate) fn list_within<'a>(&'a self, kind: &'a str, span: Range<Seq>) -> impl Iterator<Item = Seq> + 'a {
        std::iter::successors(self.find_last(kind, span.end), move |&seq| self.find_last(kind, seq))
            .take_while(move |&seq| seq >= span.start)
    }

    /// Every event of type `kind`, newest first.
    pub(crate) fn list_all<'a>(&'a self, kind: &'a str) -> impl Iterator<Item = Seq> + 'a {
        self.list_within(kind, Seq(0)..self.next_seq())
    }

    /// The latest `start` event before `seq`, unless an `end` event is between the two.
    pub(crate) fn find_unclosed(&self, start: Kind, end: Kind, seq: Seq) -> Option<Seq> {
        self.find_last(start.as_str(), seq).filter(|&start| self.find_last(end.as_str(), seq) < Some(start))
    }

    /// The last turn that starts before `seq`, or 0 if there is none.
    pub(crate) fn get_turn_at(&self, seq: Seq) -> Turn {
        match self.find_last(Kind::TurnStart.as_str(), seq).map(|start| self.read_event(start).event.body) {
            Some(Body::TurnStart(turn)) => turn,
            _ => Turn(0),
        }
    }

    /// The provider and model of the latest request before `seq`.
    pub(crate) fn get_route_at(&self, seq: Seq) -> Option<Route> {
        match self.read_event(self.find_last(Kind::RequestHeader.as_str(), seq)?).event.body {
            Body::Header(route) => Some(route),
            _ => None,
        }
    }

    /// The context window of the latest model, in tokens.
    pub(crate) fn get_context_window(&self) -> Option<u64> {
        let context = self.find_last(Kind::RequestContext.as_str(), self.next_seq())?;
        self.read_row(context, |row| row.get("data").get("contextWindow").count())
    }
}
