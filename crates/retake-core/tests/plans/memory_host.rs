//! An in-memory session that appends rows as the host's agent loop does. Every row is validated with the log's rules.

use std::ops::Range;

use retake_core::actions::{self, Task};
use retake_core::error::ErrorCode;
use retake_core::format::format2::Role;
use retake_core::history::{Fold, Operation, OperationKind, StepRange};
use retake_core::journal::Journal;
use retake_core::marked_event::MarkedEvent;
use retake_core::planner::{
    self, Admission, Amendment, InitialMessages, OpenStep, OperationIntent, PathDifference, Plan, PlanRequest,
    PreparedPlan,
};
use retake_core::session::{Log, Session};
use retake_core::view::{Later, View};
use retake_log::rules::{Position, Rules};
use retake_log::{Seq, Step, Turn};
use serde_json::{Value, json};

/// How a turn ends.
#[derive(Clone, Debug)]
pub enum Ending {
    Answers(String),
    /// The provider fails after this text, which the plugin keeps.
    Fails(String),
    /// Like `Fails`, with the plugin disabled.
    Loses(String),
    /// The provider fails before any text.
    Refuses,
}

#[derive(Clone)]
pub struct MemoryHost {
    pub rows: Vec<Value>,
    pub turn: u32,
    /// Whether answers have reasoning with a signature.
    pub signs: bool,
    pub model: &'static str,
    step: u32,
    rules: Rules,
    fold: Fold,
}

fn create_text_content(text: &str) -> Value {
    json!([{"type": "text", "text": text}])
}

impl MemoryHost {
    pub fn new() -> Self {
        let rules = Rules::resume(Position::default());
        Self { rows: vec![], turn: 0, signs: false, model: "m", step: 0, rules, fold: Fold::default() }
    }

    /// A host that has loaded `rows`.
    pub fn from_rows(rows: &[Value]) -> Self {
        let mut host = Self::new();
        for row in rows {
            host.push(row.clone());
        }
        host
    }

    pub fn push(&mut self, mut row: Value) -> Seq {
        let seq = self.next_seq();
        (row["seq"], row["time"]) = (json!(seq), json!(0));
        let line = row.to_string();
        self.rules.accept_line(&line).unwrap_or_else(|problem| panic!("{problem}: {line}"));
        MarkedEvent::read_lines(&line).for_each(|event| self.fold.push(&event));
        if row["type"] == "turn/end" || row["ignorable"] == true {
            // The host's cache may serialize and restore the fold.
            self.fold = serde_json::from_str(&serde_json::to_string(&self.fold).unwrap()).unwrap();
        }
        self.turn += u32::from(row["type"] == "turn/start");
        self.rows.push(row);
        seq
    }

    fn generate_id(&self) -> String {
        format!("m{}", self.rows.len())
    }

    pub fn append_in_step(&mut self, kind: &str, mut data: Value, mut row: Value) -> Seq {
        (data["turn"], data["step"]) = (json!(self.turn), json!(self.step));
        (row["type"], row["data"]) = (json!(kind), data);
        self.push(row)
    }

    pub fn open_turn(&mut self) {
        self.push(json!({"type": "turn/start", "data": {"turn": self.turn + 1}}));
        self.step = 1;
        self.append_in_step("step/start", json!({}), json!({}));
        let header = json!({"config": {"provider": "p", "model": self.model}});
        self.push(json!({"type": "request/header", "data": {"header": header, "reason": "series"}}));
    }

    pub fn close_turn(&mut self, reason: &str) {
        for call in self.rules.open_calls() {
            let started = call.started.unwrap_or_else(|| self.start_call(&call.id));
            self.append_result(&call.id, "interrupted", started);
        }
        self.append_in_step("step/end", json!({}), json!({}));
        let reason = json!({"kind": reason, "error": (reason == "error").then(|| json!({"code": "UNKNOWN"}))});
        self.push(json!({"type": "turn/end", "data": {"turn": self.turn, "reason": reason}}));
    }

    pub fn set_window(&mut self, tokens: u32) {
        self.push(json!({"type": "request/context", "data": {"contextWindow": tokens}}));
    }

    pub fn append_user_message(&mut self, kind: &str, text: &str) {
        let data = json!({"id": self.generate_id(), "role": "user", "content": create_text_content(text), "source": {"kind": kind}});
        self.push(json!({"type": "user/message", "data": data, "surfaceOp": "append"}));
    }

    pub fn ask_question(&mut self, question: &str) {
        self.open_turn();
        self.append_user_message("user", question);
    }

    pub fn append_assistant_message(&mut self, block: Value, mut data: Value) {
        let mut source = json!({"kind": "model", "provider": "p", "model": "m"});
        let mut content = vec![block];
        if self.signs {
            source["replayState"] = json!({"response": {"api": "anthropic-messages"}});
            content.insert(0, json!({"type": "reasoning", "text": "signed"}));
        }
        data["message"] = json!({"id": self.generate_id(), "role": "assistant", "content": content, "source": source});
        data["stream"] = json!(data["stream"].as_array().unwrap_or(&Vec::new()));
        self.append_in_step("assistant/message", data, json!({"surfaceOp": "append"}));
    }

    pub fn start_call(&mut self, id: &str) -> Seq {
        self.append_in_step("tool/call", json!({"callId": id, "name": "read", "arguments": "{}"}), json!({}))
    }

    fn append_result(&mut self, id: &str, text: &str, started: Seq) {
        let source = json!({"kind": "tool", "callId": id});
        let message = json!({"id": self.generate_id(), "role": "tool", "toolCallId": id, "content": create_text_content(text), "source": source});
        self.append_in_step(
            "tool/result",
            json!({"message": message}),
            json!({"surfaceOp": "append", "sourceEventSeqs": [started]}),
        );
    }

    /// Appends a complete step, which adds the lines `call ID` and `result`.
    pub fn use_tool(&mut self, id: &str, result: &str) {
        self.append_assistant_message(
            json!({"type": "tool-call", "id": id, "name": "read", "arguments": "{}"}),
            json!({}),
        );
        let started = self.start_call(id);
        self.append_result(id, result, started);
        self.start_next_step();
    }

    pub fn start_next_step(&mut self) {
        self.append_in_step("step/end", json!({}), json!({}));
        self.step += 1;
        self.append_in_step("step/start", json!({}), json!({}));
    }

    pub fn append_attempt(&mut self, stream: Value) {
        self.append_in_step("assistant/attempt", json!({"stream": stream}), json!({}));
    }

    pub fn keep_text(&mut self) {
        self.append_plan(planner::plan_kept_text(self, &self.generate_id()).unwrap(), usize::MAX);
    }

    /// Fails a request before any output. Returns whether kept text was evicted, so that it would be resent.
    pub fn fail_request(&mut self, code: &str, message: &str, will_retry: bool) -> bool {
        let reason = json!({"kind": "error", "failure": {"code": code, "message": message}});
        self.append_attempt(json!([{"type": "chunk", "time": 0, "chunk": {"type": "finish", "reason": reason}}]));
        self.evict_kept_text(will_retry)
    }

    pub fn evict_kept_text(&mut self, will_retry: bool) -> bool {
        self.append_plan(
            planner::evict_kept_text(&self.session(), will_retry, &self.generate_id()).unwrap(),
            usize::MAX,
        ) > 0
    }

    /// Keeps `text` as if from the journal of a crashed host, in the open step.
    pub fn recover_text(&mut self, text: &str) {
        let header = json!({"v": 1, "sessionId": "s", "turn": self.turn, "step": self.step});
        let journal = format!("{header}\n{}\n", json!([1, 0, text]));
        self.append_plan(
            planner::plan_recovery(self, Journal::parse(&journal).unwrap(), &self.generate_id()).unwrap(),
            usize::MAX,
        );
    }

    /// Ends the open turn, and runs any pending reconciliation.
    pub fn end_turn(&mut self, ending: &Ending) {
        match ending {
            Ending::Answers(text) => self.append_assistant_message(create_text_content(text)[0].clone(), json!({})),
            Ending::Fails(text) | Ending::Loses(text) => {
                self.append_attempt(json!([{"type": "text-chunks", "index": 0, "texts": [text]}]))
            }
            Ending::Refuses => self.append_attempt(json!([])),
        }
        if matches!(ending, Ending::Fails(_)) {
            self.keep_text();
        }
        self.close_turn(if matches!(ending, Ending::Answers(_)) { "completed" } else { "error" });
        self.reconcile_context();
    }

    pub fn complete_turn(&mut self, text: &str) {
        self.end_turn(&Ending::Answers(text.into()));
    }

    pub fn reconcile_context(&mut self) {
        for _ in 0..2 {
            if actions::needs_reconciliation(self, &self.fold.history) {
                self.run_task(&Task::Reconcile).unwrap();
            }
        }
        assert!(!actions::needs_reconciliation(self, &self.fold.history));
        let is_empty_question =
            |&seq: &Seq| self.get_message(seq)["role"] == "user" && self.list_lines(&[seq]).is_empty();
        assert!(!self.surface().iter().any(is_empty_question));
    }

    /// Runs a task. Returns whether it left its turn open for an answer.
    pub fn run_task(&mut self, task: &Task) -> Result<bool, ErrorCode> {
        self.run_task_with_context(task, &[])
    }

    /// `kinds` are the source kinds of the other messages that the host is about to add.
    pub fn run_task_with_context(&mut self, task: &Task, kinds: &[&str]) -> Result<bool, ErrorCode> {
        let (plan, asks) = self.prepare_plan(task, kinds)?;
        self.append_plan(plan, usize::MAX);
        if !asks {
            self.close_turn("completed");
        }
        Ok(asks)
    }

    /// Runs `task` and simulates a crash that loses at least the last row of its plan. Returns the number of rows written.
    pub fn tear_plan(&mut self, task: &Task, rows: usize) -> Result<usize, ErrorCode> {
        let (plan, _) = self.prepare_plan(task, &[])?;
        let rows = rows % plan.0.len();
        self.append_plan(plan, rows);
        self.close_turn("interrupted");
        Ok(rows)
    }

    /// Starts a take that shares the steps of another through `shared`, as a step action does. `later` says whether the
    /// later takes stay. With `makes_request`, the turn is left open for an answer.
    pub fn share_steps(&mut self, shared: StepRange, later: Later, makes_request: bool) -> PathDifference {
        self.open_turn();
        let session = Session::as_of(self, &self.fold.history, Turn(self.turn - 1));
        let (tree, of) = (&session.tree, shared.turn);
        let path = match later {
            Later::Keep => tree.insert_take(tree.path(), of),
            Later::Drop => [tree.get_prefix(tree.path(), of), vec![of]].concat(),
        };
        let request = PlanRequest {
            path,
            role: if makes_request { Role::Resume } else { Role::Keep },
            of: Some(of),
            later,
            amendment: Amendment { shared_steps: Some(shared), ..Amendment::default() },
            initial_messages: makes_request.then(InitialMessages::default),
            intent: OperationIntent::Create(Operation { id: Turn(self.turn), kind: OperationKind::Rewind, turn: of }),
            ..PlanRequest::default()
        };
        let prepared = PreparedPlan::new(&session, request, &[]).unwrap();
        let difference = prepared.get_path_difference();
        let plan =
            prepared.write_events(OpenStep { turn: Turn(self.turn), step: Step(1) }, &[], &self.generate_id()).unwrap();
        self.append_plan(plan, usize::MAX);
        if !makes_request {
            self.close_turn("completed");
        }
        difference
    }

    fn prepare_plan(&mut self, task: &Task, kinds: &[&str]) -> Result<(Plan, bool), ErrorCode> {
        let start = actions::prepare_task(&self.session(), task, &self.generate_id()).map_err(|error| error.code)?;
        self.open_turn();
        let messages = start.admits_message.then(|| start.message.get().to_string()).into_iter().collect();
        let admission = Admission { messages, kinds: kinds.iter().map(|&kind| kind.into()).collect() };
        let at = OpenStep { turn: Turn(self.turn), step: Step(1) };
        Ok((
            actions::commit_task(self, &self.fold.history, task, at, &admission, &self.generate_id()).unwrap(),
            !start.is_no_request,
        ))
    }

    fn append_plan(&mut self, Plan(lines): Plan, rows: usize) -> usize {
        lines.iter().take(rows).map(|line| self.push(serde_json::from_str(line).unwrap())).count()
    }

    pub fn session(&self) -> Session<'_> {
        Session::new(self, &self.fold.history)
    }

    pub fn view(&self) -> View {
        View::from_history(&self.fold.history)
    }

    fn get_message(&self, seq: Seq) -> &Value {
        let data = &self.rows[seq.0 as usize]["data"];
        data.get("message").unwrap_or(data)
    }

    fn list_lines(&self, nodes: &[Seq]) -> Vec<String> {
        let blocks = nodes.iter().flat_map(|&seq| self.get_message(seq)["content"].as_array().unwrap());
        blocks
            .map(|block| {
                block["text"].as_str().map_or_else(|| format!("call {}", block["id"].as_str().unwrap()), String::from)
            })
            .collect()
    }

    /// Each block of the model's context.
    pub fn context(&self) -> Vec<String> {
        self.list_lines(&self.surface())
    }

    /// Like [`Self::context`], with summaries expanded and pruned results restored.
    pub fn expanded_context(&self) -> Vec<String> {
        expand_summaries(self.context())
    }

    fn replace_nodes(&mut self, kind: &str, data: Value, nodes: &[Seq]) {
        let operation = json!({"op": "replace", "startSeq": nodes[0], "endSeq": nodes[nodes.len() - 1]});
        self.push(json!({"type": kind, "data": data, "surfaceOp": operation, "sourceEventSeqs": nodes}));
    }

    /// Replaces at most the first `count` nodes with a summary, without separating a call from its result.
    pub fn compact_nodes(&mut self, count: usize) {
        let surface = self.surface();
        let is_cut_clean = |&end: &usize| self.get_message(surface[end])["role"] != "tool";
        let Some(end) = (1..=count.min(surface.len().saturating_sub(1))).rev().find(is_cut_clean) else { return };
        let (nodes, id) = (&surface[..end], self.generate_id());
        let turn = self.rules.open_turn();
        self.push(json!({"type": "compaction/start", "data": {"compactionId": id, "turn": turn}}));
        let range = json!({"start": nodes[0], "end": nodes[end - 1]});
        let summary =
            json!({"compactionId": id, "shadowedRange": range, "shadowedSeqs": nodes, "shadowedTokenCount": 1});
        self.push(json!({"type": "compaction/summary", "data": summary}));
        let content =
            create_text_content(&format!("summary of |{}", expand_summaries(self.list_lines(nodes)).join("|")));
        let source = json!({"kind": "compact-checkpoint", "compactionId": id});
        self.replace_nodes(
            "user/message",
            json!({"id": id, "role": "user", "content": content, "source": source}),
            nodes,
        );
        self.push(json!({"type": "compaction/end", "data": {"compactionId": id, "turn": turn}}));
    }

    /// Prunes every tool result that is not yet pruned. Requires an open turn.
    pub fn prune_results(&mut self) {
        for seq in self.surface() {
            let mut data = self.rows[seq.0 as usize]["data"].clone();
            let whole = data["message"]["content"][0]["text"].as_str().filter(|text| !text.starts_with(PRUNED));
            if let Some(text) = whole.filter(|_| data["message"]["role"] == "tool") {
                data["message"]["content"] = create_text_content(&format!("{PRUNED}{text}"));
                self.replace_nodes("tool/result", data, &[seq]);
            }
        }
    }
}

const PRUNED: &str = "pruned ";

fn expand_summaries(lines: Vec<String>) -> Vec<String> {
    let parts = lines.iter().flat_map(|line| line.trim_start_matches("summary of |").split('|'));
    parts.filter(|line| !line.is_empty()).map(|line| line.trim_start_matches(PRUNED).into()).collect()
}

impl Log for MemoryHost {
    fn next_seq(&self) -> Seq {
        Seq(self.rows.len() as u32)
    }

    fn get_turn_span(&self, turn: Turn) -> Option<Range<Seq>> {
        let start =
            |turn: u32| self.rows.iter().position(|row| row["type"] == "turn/start" && row["data"]["turn"] == turn);
        Some(Seq(start(turn.0)? as u32)..Seq(start(turn.0 + 1).unwrap_or(self.rows.len()) as u32))
    }

    fn summarize_events(&self, span: Range<Seq>) -> String {
        self.rows[span.start.0 as usize..span.end.0 as usize].iter().map(|row| format!("{row}\n")).collect()
    }

    fn get_event_json(&self, seq: Seq) -> String {
        self.rows[seq.0 as usize].to_string()
    }

    fn find_last(&self, kind: &str, before: Seq) -> Option<Seq> {
        self.rows[..before.0 as usize].iter().rposition(|row| row["type"] == kind).map(|index| Seq(index as u32))
    }

    fn find_answer(&self, id: &str) -> Option<Seq> {
        self.rows.iter().position(|row| row["data"]["message"]["id"] == id).map(|index| Seq(index as u32))
    }

    fn surface(&self) -> Vec<Seq> {
        self.rules.surface().iter().map(|node| node.seq).collect()
    }

    /// Counts one token for each character.
    fn count_tokens(&self, node: Seq) -> u32 {
        self.list_lines(&[node])
            .iter()
            .map(|line| if line.starts_with("summary") { 1 } else { line.len() as u32 })
            .sum()
    }
}
