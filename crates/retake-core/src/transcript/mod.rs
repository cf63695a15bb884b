//! A human-readable model of a session: its turns, the take of each turn, and lost or kept text.

mod excerpt;
mod markdown;
mod reader;
mod record;

pub use excerpt::{Depth, Excerpt};
pub use markdown::{Paragraph, Tone, render_markdown};
pub use reader::Reader;
pub use record::*;
