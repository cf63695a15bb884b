//! Validates which events a forked session may inherit from its parent.

use std::collections::HashSet;

use super::header::{FORMAT_VERSION, Header};
use super::problem::{CheckResult, Code, Problem, reject, require};
use crate::Seq;
use crate::json::{Digest, Json, compute_digest};

/// Returns the digest of a delivery receipt's `sessionId`, or `None` if the receipt has another format version.
pub(super) fn read_delivery(row: Json<'_>, data: Json<'_>) -> CheckResult<Option<Digest>> {
    let version = data.get("sessionFormatVersion");
    let readable = data.is_object() && (version.is_missing() || version.count().is_some());
    require!(readable, BadEvent, "a delivery receipt is malformed");
    if version.count() != Some(FORMAT_VERSION) {
        return Ok(None);
    }
    let earlier = data.get("throughSeq").count().is_some_and(|through| Some(through) < row.get("seq").count());
    require!(earlier, BadReference, "a delivery receipt covers events that come after it");
    match data.get("sessionId").text() {
        Some(id) if !id.is_empty() => Ok(Some(compute_digest(&*id))),
        _ => reject!(BadEvent, "a delivery receipt names no session"),
    }
}

/// The identifiers of a subagent, each unique within its parent session.
#[derive(Clone, Copy, Debug)]
pub(super) struct Child {
    id: Digest,
    /// Present from catalog version 3 on.
    name: Option<Digest>,
}

fn is_child_name(name: &str) -> bool {
    name.len() <= 32
        && name != "lead"
        && name.starts_with(|first: char| first.is_ascii_lowercase())
        && name.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'))
}

/// Returns the subagent of a `subagent/catalog` entry, or `None` if the entry is invalid.
pub(super) fn read_child(data: Json<'_>) -> Option<Child> {
    let (mode, label, name) = (data.get("mode"), data.get("label"), data.get("name"));
    let (version, id) = (data.get("version").count()?, data.get("childId").digest());
    let modes: &[&str] = match version {
        0 => &["one-shot", "continuable"],
        1 => &["one-shot", "continuable", "unknown"],
        2 => &["external"],
        3 if name.text().is_some_and(|name| is_child_name(&name)) => &["continuable", "external"],
        // An entry from a newer host; its other fields are not validated.
        4.. if data.get("childId").is_string() => return Some(Child { id, name: None }),
        _ => &[],
    };
    let valid = mode.is_any(modes)
        && data.get("childId").is_string()
        && data.get("childCreatedAt").count().is_some()
        && (label.is_string() || (label.is_missing() && !mode.is("continuable")))
        && data.find_unknown_key(&["version", "childId", "childCreatedAt", "mode", "label", "name"]).is_none()
        && name.exists() == (version == 3);
    valid.then(|| Child { id, name: name.exists().then(|| name.digest()) })
}

#[derive(Clone, Debug, Default)]
pub(super) struct Lineage {
    id: Digest,
    seeded: bool,
    /// Whether a `session/end-seed` has marked the end of the inherited events.
    has_seed_end: bool,
    children: HashSet<Digest>,
    child_names: HashSet<Digest>,
    /// A deferred problem, cleared if a later `session/end-seed` shows that its row was inherited.
    deferred_problem: Option<Problem>,
}

impl Lineage {
    pub fn new(header: &Header) -> Self {
        Self { id: compute_digest(header.id.as_str()), seeded: header.seeded, ..Self::default() }
    }

    fn report_or_defer(&mut self, problem: Problem, may_be_inherited: bool) -> CheckResult {
        if !may_be_inherited {
            return Err(problem);
        }
        self.deferred_problem.get_or_insert(problem);
        Ok(())
    }

    pub fn record_delivery(&mut self, seq: Seq, session: Digest) -> CheckResult {
        if session == self.id {
            return Ok(());
        }
        let problem = Code::WrongSession.with_message("a delivery receipt names another session, as in a copied log");
        // DSH 0.2.1 also requires `parentSession` in the header, but newer hosts omit it in forks.
        self.report_or_defer(problem.at_seq(seq), self.seeded)
    }

    pub fn record_child(&mut self, seq: Seq, child: Option<Child>) -> CheckResult {
        let is_unique = |Child { id, name }: &Child| {
            !self.children.contains(id) && name.is_none_or(|name| !self.child_names.contains(&name))
        };
        if let Some(Child { id, name }) = child.filter(is_unique) {
            self.children.insert(id);
            self.child_names.extend(name);
            return Ok(());
        }
        self.report_or_defer(
            Code::BadEvent.with_message("subagent/catalog is malformed or repeats a subagent").at_seq(seq),
            self.seeded,
        )
    }

    pub fn end_seed(&mut self) -> CheckResult {
        require!(self.seeded, BadSeed, "the log marks inherited events, but its header says that it has none");
        self.has_seed_end = true;
        self.children.clear();
        self.child_names.clear();
        self.deferred_problem = None;
        Ok(())
    }

    pub fn finish(&self) -> CheckResult {
        require!(
            self.has_seed_end || !self.seeded,
            BadSeed,
            "the log never marks the end of the events that it inherited"
        );
        self.deferred_problem.clone().map_or(Ok(()), Err)
    }
}
