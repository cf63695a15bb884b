//! The surface, and the validation of appends and replacements.

use std::ops::RangeInclusive;

use super::kind::Kind;
use super::message::{Message, MessageProperties};
use super::problem::{CheckResult, reject, require};
use crate::json::Json;
use crate::{Run, Seq};

/// A message on the surface.
#[derive(Clone, Debug)]
pub struct Node {
    pub seq: Seq,
    properties: MessageProperties,
}

impl Node {
    /// For each image of the message, whether the host has offloaded it.
    pub fn offloaded(&self) -> &[bool] {
        &self.properties.images
    }

    pub fn has_lone_surrogate(&self) -> bool {
        self.properties.lone_surrogate
    }
}

/// One target of an `image/offload` event: a message seq and image indexes.
#[derive(Clone, Debug)]
pub(super) struct Offload {
    seq: Seq,
    images: Vec<u32>,
}

impl Offload {
    pub fn read_all(data: Json<'_>) -> CheckResult<Vec<Self>> {
        let targets: Option<Vec<_>> = data.get("targets").items().map(Self::read).collect();
        match targets {
            Some(targets) if !targets.is_empty() && data.find_unknown_key(&["targets"]).is_none() => Ok(targets),
            _ => reject!(BadEvent, "image/offload has malformed targets"),
        }
    }

    fn read(target: Json<'_>) -> Option<Self> {
        let images: Vec<_> = target.get("imageIndexes").items().map(Json::index).collect::<Option<_>>()?;
        let valid = !images.is_empty()
            && images.is_sorted_by(|earlier, later| earlier < later)
            && target.find_unknown_key(&["seq", "imageIndexes"]).is_none();
        valid.then_some(Self { seq: Seq(target.get("seq").index()?), images })
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Surface {
    nodes: Vec<Node>,
    /// Whether the first node is the system prompt.
    system_head: bool,
}

impl Surface {
    pub fn resume(seqs: &[Seq], system_head: bool) -> Self {
        Self {
            nodes: seqs.iter().map(|&seq| Node { seq, properties: MessageProperties::default() }).collect(),
            system_head,
        }
    }

    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    fn find_index(&self, seq: Seq) -> Option<usize> {
        self.nodes.iter().rposition(|node| node.seq == seq)
    }

    /// Returns the node indexes of `run`, or `None` if it is not on the surface.
    fn find_range(&self, run: Run) -> Option<RangeInclusive<usize>> {
        let last = self.find_index(run.end_seq)?;
        Some(self.nodes[..=last].iter().rposition(|node| node.seq == run.start_seq)?..=last)
    }

    /// Validates the `surfaceOp` of `message`, and returns the indexes of the nodes that it replaces.
    pub fn validate_placement(&self, kind: Kind, message: &Message) -> CheckResult<Option<RangeInclusive<usize>>> {
        require!(
            kind != Kind::System || self.system_head || self.nodes.is_empty(),
            SystemPrompt,
            "system/message comes in a context that does not start with one"
        );
        let Some(range @ Run { start_seq: start, end_seq: end }) = message.replaces else { return Ok(None) };
        let Some(run) = self.find_range(range) else {
            reject!(BadReplacement, "{kind} replaces seqs {start} to {end}, which are not in the context");
        };
        let replaced = &self.nodes[run.clone()];
        if let Some(node) = replaced.iter().find(|node| !message.sources.contains(node.seq)) {
            reject!(BadReplacement, "{kind} replaces seq {} without naming it in sourceEventSeqs", node.seq);
        }
        require!(
            !self.system_head || *run.start() > 0 || (kind == Kind::System && replaced.len() == 1),
            SystemPrompt,
            "{kind} replaces the system prompt"
        );
        require!(
            kind != Kind::ToolResult
                || matches!(replaced, [node] if node.properties.result == message.properties.result),
            BadReplacement,
            "tool/result may replace only the content of one tool result"
        );
        Ok(Some(run))
    }

    pub fn insert_message(&mut self, kind: Kind, seq: Seq, message: &Message, run: Option<RangeInclusive<usize>>) {
        self.system_head |= kind == Kind::System;
        let node = Node { seq, properties: message.properties.clone() };
        match run {
            Some(run) => {
                self.nodes[*run.start()] = node;
                self.nodes.drain(run.start() + 1..run.end() + 1);
            }
            None => self.nodes.push(node),
        }
    }

    /// Checks that `seqs` lists exactly the surface nodes in `range`.
    pub fn require_exact_range(&self, kind: Kind, range: Run, seqs: &[Seq]) -> CheckResult {
        let exact = self.find_range(range).filter(|run| self.nodes[run.clone()].iter().map(|node| &node.seq).eq(seqs));
        let Some(run) = exact else { reject!(BadCompaction, "{kind} does not name an exact run of the context") };
        require!(!self.system_head || *run.start() > 0, SystemPrompt, "{kind} covers the system prompt");
        Ok(())
    }

    pub fn offload_images(&mut self, targets: &[Offload]) -> CheckResult {
        let mut found = Vec::new();
        for Offload { seq, images } in targets {
            let is_present = |index: &usize| {
                let offloaded = self.nodes[*index].offloaded();
                !found.contains(index) && images.iter().all(|&image| offloaded.get(image as usize) == Some(&false))
            };
            match self.find_index(*seq).filter(is_present) {
                Some(index) => found.push(index),
                None => reject!(BadReference, "image/offload names an image of seq {seq} that is not in the context"),
            }
        }
        for (index, target) in found.into_iter().zip(targets) {
            for &image in &target.images {
                self.nodes[index].properties.images[image as usize] = true;
            }
        }
        Ok(())
    }
}
