//! The events of one plan, which the host appends in one write.

use retake_log::json::quote_string;
use retake_log::rules::{Kind, Position, Rules};
use retake_log::{Seq, Step, Turn};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::answer::trim_loops;
use crate::error::{ActionError, ErrorCode};
use crate::format::format2::{self, COPY_KEY};
use crate::format::{self, Version};
use crate::session::{Log, UncommittedText};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
pub struct OpenStep {
    pub turn: Turn,
    pub step: Step,
}

/// Validated events, each as JSON, numbered from the log's next seq.
#[derive(Debug, Default)]
pub struct Plan(pub Vec<String>);

/// Generates message ids from a random string that the caller supplies.
pub struct IdGenerator<'a> {
    nonce: &'a str,
    count: u32,
}

impl<'a> IdGenerator<'a> {
    pub fn new(nonce: &'a str) -> Self {
        Self { nonce, count: 0 }
    }

    pub fn next_id(&mut self) -> String {
        self.count += 1;
        format!("{}-{}", self.nonce, self.count)
    }
}

pub(super) fn create_text_block(text: &str) -> Value {
    json!({"type": "text", "text": text})
}

/// Creates a user-role message with the plugin's source.
pub fn create_plugin_message(ids: &mut IdGenerator, text: Option<&str>) -> Value {
    let content: Vec<_> = text.map(create_text_block).into_iter().collect();
    json!({"id": ids.next_id(), "role": "user", "content": content, "source": {"kind": format::SOURCE}})
}

const APPEND: &str = r#","surfaceOp":"append""#;

pub(super) struct Batch<'a> {
    pub ids: IdGenerator<'a>,
    log: &'a dyn Log,
    first: Seq,
    at: Option<OpenStep>,
    events: Vec<String>,
}

impl<'a> Batch<'a> {
    pub fn new(log: &'a dyn Log, at: Option<OpenStep>, nonce: &'a str) -> Self {
        Self { ids: IdGenerator::new(nonce), log, first: log.next_seq(), at, events: Vec::new() }
    }

    /// `envelope` has the row's additional JSON members, each preceded by a comma.
    fn push_event(&mut self, kind: &str, data: &str, envelope: &str) -> Seq {
        let seq = Seq(self.first.0 + self.events.len() as u32);
        let head = format!(r#"{{"type":{},"seq":{seq},"time":0,"data":"#, quote_string(kind));
        // `format!` would copy long data twice, and allocate twice its size.
        self.events.push([&head, data, envelope, "}"].concat());
        seq
    }

    /// `members` are the JSON members of the event's data, other than `turn` and `step`.
    fn push_in_step(&mut self, kind: Kind, members: &str, envelope: &str) -> Seq {
        let OpenStep { turn, step } = self.at.unwrap_or_default();
        self.push_event(
            kind.as_str(),
            &[&format!(r#"{{"turn":{turn},"step":{step},"#), members, "}"].concat(),
            envelope,
        )
    }

    /// Appends a plugin record, which the host stores and ignores.
    pub fn append_record(&mut self, kind: &str, data: &impl Serialize) {
        self.push_event(kind, &json!(data).to_string(), r#","ignorable":true"#);
    }

    pub fn append_user_message(&mut self, message: &str, source_seq: Option<Seq>) -> Seq {
        let sources = source_seq.map_or_default(|seq| format!(r#","sourceEventSeqs":[{seq}]"#));
        self.push_event(Kind::User.as_str(), message, &format!("{APPEND}{sources}"))
    }

    /// Appends an assistant message with no `usage`. Even zero usage would reset the host's context meter.
    pub fn append_assistant_message(&mut self, members: &str) {
        self.push_in_step(Kind::Assistant, &format!(r#"{members},"stream":[]"#), APPEND);
    }

    /// Appends `text` without its repetition loops. `is_from_earlier_turn` is whether it streamed before the open turn.
    pub fn append_kept_text(
        &mut self,
        UncommittedText { turn, text, route, attempt }: &UncommittedText,
        is_from_earlier_turn: bool,
    ) {
        let id = self.ids.next_id();
        let mut source = json!({"kind": "model", "provider": route.provider, "model": route.model});
        if is_from_earlier_turn {
            source[COPY_KEY] = json!(format2::CopyMark {
                v: Version,
                turn: *turn,
                id: id.clone(),
                kind: "model".into(),
                variant: None
            });
        }
        let content: Vec<_> = trim_loops(text).0.iter().map(|text| create_text_block(text)).collect();
        let message = json!({"id": id, "role": "assistant", "content": content, "source": source});
        let mut mark = json!({"v": Version::<1>});
        if let Some(seq) = attempt {
            mark["attemptSeq"] = json!(seq);
        }
        self.append_assistant_message(&format!(r#""message":{message},"interrupted":true,"retake":{mark}"#));
    }

    pub fn append_tool_call(&mut self, members: &str) -> Seq {
        self.push_in_step(Kind::ToolCall, members, "")
    }

    pub fn append_tool_result(&mut self, members: &str, call: Seq) {
        self.push_in_step(Kind::ToolResult, members, &format!(r#"{APPEND},"sourceEventSeqs":[{call}]"#));
    }

    /// Removes the adjacent `nodes` from the context.
    pub fn remove_nodes(&mut self, nodes: &[Seq]) {
        self.replace_with_blank(nodes, nodes.iter().map(|&node| u64::from(self.log.count_tokens(node))).sum());
    }

    /// Appends an empty user message and removes it immediately, for host plugins that search the log for its `source`.
    pub fn append_transient_message(&mut self, mut source: Value) {
        /// The token count of an empty message according to the host's meter.
        const EMPTY_MESSAGE_TOKENS: u64 = 4;
        let id = self.ids.next_id();
        let kind = source["kind"].as_str().unwrap_or_default().into();
        source[COPY_KEY] = json!(format2::CopyMark { v: Version, turn: Turn(0), id: id.clone(), kind, variant: None });
        let seq = self
            .append_user_message(&json!({"id": id, "role": "user", "content": [], "source": source}).to_string(), None);
        self.replace_with_blank(&[seq], EMPTY_MESSAGE_TOKENS);
    }

    /// An empty developer message is sent to no provider. The preceding prune event updates the context meter.
    fn replace_with_blank(&mut self, nodes: &[Seq], tokens: u64) {
        let (Some(start), Some(end)) = (nodes.first(), nodes.last()) else { return };
        let prune =
            json!({"shadowedRange": {"start": start, "end": end}, "shadowedSeqs": nodes, "shadowedTokenCount": tokens});
        self.push_event(Kind::Prune.as_str(), &prune.to_string(), "");
        let message =
            json!({"id": self.ids.next_id(), "role": "developer", "content": [], "source": {"kind": format::SOURCE}});
        let operation = json!({"op": "replace", "startSeq": start, "endSeq": end});
        let envelope = format!(r#","surfaceOp":{operation},"sourceEventSeqs":{}"#, json!(nodes));
        self.push_in_step(Kind::Developer, &format!(r#""message":{message}"#), &envelope);
    }

    /// Validates the events with the loader's rules, since the live host accepts events that its loader later rejects.
    pub fn validate_events(self) -> Result<Plan, ActionError> {
        let surface = self.log.surface();
        let is_system =
            |&head| self.log.read_event(head).event.message().is_some_and(|message| message.kind == Kind::System);
        let mut rules = Rules::resume(Position {
            next_seq: self.first,
            turn: self.at.map(|at| at.turn),
            step: self.at.map(|at| at.step),
            system_head: surface.first().is_some_and(is_system),
            surface,
        });
        match self.events.iter().try_for_each(|line| rules.accept_line(line)) {
            Ok(()) => Ok(Plan(self.events)),
            Err(problem) => Err(ErrorCode::Unsupported.with_message(format!("The log would not load: {problem}"))),
        }
    }
}
