//! The core's source of events, as a JavaScript object.

use std::ops::Range;

use retake_core::session::Log;
use retake_log::{Seq, Turn};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(typescript_custom_section)]
const SOURCES: &str = r#"
/** `retake_core::session::Log`. Events are JSON text. */
export interface LogSource {
  getNextSeq(): number;
  /** The seq of the turn's `turn/start`. */
  findTurnStart(turn: number): number | undefined;
  summarizeEvents(from: number, to: number): string;
  getEventJson(seq: number): string;
  findLast(type: string, before: number): number | undefined;
  findAnswer(id: string): number | undefined;
  getSurface(): Uint32Array;
  countTokens(node: number): number;
}
"#;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "LogSource")]
    pub type LogSource;
    #[wasm_bindgen(method, js_name = getNextSeq)]
    fn js_next_seq(this: &LogSource) -> u32;
    #[wasm_bindgen(method, js_name = findTurnStart)]
    fn js_find_turn_start(this: &LogSource, turn: u32) -> Option<u32>;
    #[wasm_bindgen(method, js_name = summarizeEvents)]
    fn js_summarize_events(this: &LogSource, from: u32, to: u32) -> String;
    #[wasm_bindgen(method, js_name = getEventJson)]
    fn js_get_event_json(this: &LogSource, seq: u32) -> String;
    #[wasm_bindgen(method, js_name = findLast)]
    fn js_find_last(this: &LogSource, kind: &str, before: u32) -> Option<u32>;
    #[wasm_bindgen(method, js_name = findAnswer)]
    fn js_find_answer(this: &LogSource, id: &str) -> Option<u32>;
    #[wasm_bindgen(method, js_name = getSurface)]
    fn js_surface(this: &LogSource) -> Vec<u32>;
    #[wasm_bindgen(method, js_name = countTokens)]
    fn js_count_tokens(this: &LogSource, node: u32) -> u32;
}

impl Log for LogSource {
    fn next_seq(&self) -> Seq {
        Seq(self.js_next_seq())
    }

    fn get_turn_span(&self, turn: Turn) -> Option<Range<Seq>> {
        Some(
            Seq(self.js_find_turn_start(turn.0)?)
                ..self.js_find_turn_start(turn.next().0).map_or_else(|| self.next_seq(), Seq),
        )
    }

    fn summarize_events(&self, span: Range<Seq>) -> String {
        self.js_summarize_events(span.start.0, span.end.0)
    }

    fn get_event_json(&self, seq: Seq) -> String {
        self.js_get_event_json(seq.0)
    }

    fn find_last(&self, kind: &str, before: Seq) -> Option<Seq> {
        self.js_find_last(kind, before.0).map(Seq)
    }

    fn find_answer(&self, id: &str) -> Option<Seq> {
        self.js_find_answer(id).map(Seq)
    }

    fn surface(&self) -> Vec<Seq> {
        self.js_surface().into_iter().map(Seq).collect()
    }

    fn count_tokens(&self, node: Seq) -> u32 {
        self.js_count_tokens(node.0)
    }
}
