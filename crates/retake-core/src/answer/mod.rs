//! The displayed text of a take: continued answers joined into one text, and streamed text that is in no message.
//!
//! Only [`trim_loops`] affects the model context.

mod characters;
mod indentation;
mod inline_span;
mod join;
mod join_point;
mod lead_in;
mod markdown;
mod overlap;
mod reopen;
mod repetition;
mod segment;
mod separator;
mod take;
mod words;

pub use join::{join, join_streaming};
pub use markdown::find_unclosed_fence;
pub use repetition::trim_loops;
pub use segment::{SegmentBuilder, TextSegment};
pub use take::{Answer, Part, UncommittedOutput, find_last_segment, list_last_segment_parts};
