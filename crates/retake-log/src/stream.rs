//! Reassembles text, reasoning and usage from the packed chunk records of an event's `stream` array.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use crate::json::Json;
use crate::text::{Text, is_blank};

/// Returns the text blocks of `stream`.
pub fn extract_text(stream: Json<'_>) -> VisibleText {
    assemble_blocks(stream, ["text-chunks", "text-delta", "text"])
}

/// Returns the reasoning blocks of `stream`.
pub fn extract_reasoning(stream: Json<'_>) -> VisibleText {
    assemble_blocks(stream, ["reasoning-chunks", "reasoning-delta", "reasoning"])
}

/// The array holds the `type` values of a packed record, a single delta chunk and a finished block.
fn assemble_blocks(stream: Json<'_>, [packed, delta, finished]: [&str; 3]) -> VisibleText {
    let mut blocks = Blocks::default();
    let read_index = |record: Json<'_>| record.get("index").index().unwrap_or(0);
    for record in stream.items() {
        let (chunk, block) = (record.get("chunk"), record.get("chunk").get("block"));
        if record.get("type").is(packed) {
            let index = read_index(record);
            record.get("texts").items().filter_map(Json::exact_text).for_each(|text| blocks.extend(index, &text));
        } else if chunk.get("type").is(delta) {
            blocks.extend(read_index(chunk), &chunk.get("text").exact_text().unwrap_or_default());
        } else if block.get("type").is(finished)
            && let Some(text) = block.get("text").exact_text()
        {
            blocks.close(read_index(chunk), text);
        }
    }
    blocks.to_visible_text()
}

/// Token counts as a provider reports them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Usage {
    pub input_tokens: u32,
    pub output_tokens: u32,
    pub cache_read_tokens: u32,
    pub cache_write_tokens: u32,
}

impl Usage {
    /// Returns the last `usage` object in `stream`.
    pub fn from_stream(stream: Json<'_>) -> Option<Self> {
        let usage =
            stream.items().map(|record| record.get("chunk").get("usage")).filter(|usage| usage.is_object()).last()?;
        let read_token_count = |key| usage.get(key).index().unwrap_or(0);
        Some(Self {
            input_tokens: read_token_count("inputTokens"),
            output_tokens: read_token_count("outputTokens"),
            cache_read_tokens: read_token_count("cacheReadTokens"),
            cache_write_tokens: read_token_count("cacheWriteTokens"),
        })
    }

    #[must_use]
    pub fn saturating_add(self, other: Self) -> Self {
        Self {
            input_tokens: self.input_tokens.saturating_add(other.input_tokens),
            output_tokens: self.output_tokens.saturating_add(other.output_tokens),
            cache_read_tokens: self.cache_read_tokens.saturating_add(other.cache_read_tokens),
            cache_write_tokens: self.cache_write_tokens.saturating_add(other.cache_write_tokens),
        }
    }
}

/// Accumulates text blocks, ordered by their first chunk.
#[derive(Debug, Default)]
pub struct Blocks(Vec<PartialBlock>);

#[derive(Debug)]
struct PartialBlock {
    index: u32,
    text: Text,
    is_closed: bool,
}

impl Blocks {
    pub fn extend(&mut self, index: u32, delta_text: &Text) {
        if let Some(block) = self.get_open_block(index) {
            block.text.push(delta_text);
        }
    }

    /// Replaces the accumulated deltas of block `index` with its final `text`. Later deltas are ignored.
    pub fn close(&mut self, index: u32, text: Text) {
        if let Some(block) = self.get_open_block(index) {
            *block = PartialBlock { index, text, is_closed: true };
        }
    }

    pub fn to_visible_text(&self) -> VisibleText {
        let texts = self.0.iter().map(|block| block.text.to_well_formed());
        VisibleText(texts.filter(|text| !is_blank(text)).map(Cow::into_owned).collect())
    }

    fn get_open_block(&mut self, index: u32) -> Option<&mut PartialBlock> {
        let position = self.0.iter().rposition(|block| block.index == index).unwrap_or_else(|| {
            self.0.push(PartialBlock { index, text: Text::default(), is_closed: false });
            self.0.len() - 1
        });
        Some(&mut self.0[position]).filter(|block| !block.is_closed)
    }
}

/// The displayed text or reasoning of one attempt. Every block is well-formed and non-blank.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct VisibleText(pub Vec<String>);

impl VisibleText {
    /// Collects the text blocks of a message's `content`.
    pub fn from_content(content: Json<'_>) -> Self {
        let blocks = content.items().filter(|block| block.get("type").is("text"));
        let texts = blocks.filter_map(|block| block.get("text").well_formed_text());
        Self(texts.filter(|text| !is_blank(text)).collect())
    }

    /// Returns the total length in code points.
    pub fn count_chars(&self) -> u32 {
        self.0.iter().map(|text| text.chars().count()).sum::<usize>().try_into().unwrap_or(u32::MAX)
    }

    /// Joins the blocks with a blank line.
    pub fn join_blocks(&self) -> String {
        self.0.join("\n\n")
    }
}
