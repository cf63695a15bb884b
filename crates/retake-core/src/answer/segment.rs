//! Groups a take's messages into text segments, each of which is displayed as one text.

use serde::Serialize;

use super::join::join;

/// The text of one message, or of consecutive messages in which each continues the truncated previous one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct TextSegment<Location> {
    /// The location of each part.
    pub parts: Vec<Location>,
    /// The text blocks. There is usually exactly one.
    pub texts: Vec<String>,
}

impl<Location> TextSegment<Location> {
    /// Joins the blocks with a blank line.
    pub fn text(&self) -> String {
        self.texts.join("\n\n")
    }
}

/// Builds the segments of a take from its turns and messages, in order.
#[derive(Debug)]
pub struct SegmentBuilder<Location> {
    pub list: Vec<TextSegment<Location>>,
    /// Whether the last segment can still be continued.
    ends_in_text: bool,
    /// Whether a Continue turn has started since the last segment's text.
    continuing: bool,
}

impl<Location> Default for SegmentBuilder<Location> {
    fn default() -> Self {
        Self { list: Vec::new(), ends_in_text: false, continuing: false }
    }
}

impl<Location> SegmentBuilder<Location> {
    pub fn start_turn(&mut self, is_continue: bool) {
        self.ends_in_text &= is_continue;
        self.continuing = self.ends_in_text;
    }

    pub fn add_texts(&mut self, part: Location, texts: Vec<String>) {
        let mut texts = texts.into_iter();
        let Some(first) = texts.next() else { return };
        match self.list.last_mut().filter(|_| self.continuing) {
            Some(segment) => {
                let cut = segment.texts.pop().unwrap_or_default();
                segment.parts.push(part);
                segment.texts.push(join(&cut, &first));
                segment.texts.extend(texts);
            }
            None => {
                self.list.push(TextSegment { parts: vec![part], texts: [first].into_iter().chain(texts).collect() })
            }
        }
        (self.ends_in_text, self.continuing) = (true, false);
    }

    /// Prevents continuation of the last segment, because it is complete or no longer in the model context.
    pub fn close(&mut self) {
        (self.ends_in_text, self.continuing) = (false, false);
    }

    /// Returns the segment that the next text would be appended to.
    pub fn find_open_segment(&self) -> Option<&TextSegment<Location>> {
        self.list.last().filter(|_| self.continuing)
    }
}
