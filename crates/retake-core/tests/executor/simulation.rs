//! A host, a disk and a plugin process around the executor, with the real planner and the log's real rules.

use std::collections::BTreeMap;

use retake_core::actions::{self, Start, Task};
use retake_core::executor::*;
use retake_core::format::format2::PATH;
use retake_core::planner::{Admission, OpenStep};
use retake_log::{Step, Turn};
use serde_json::{Value, json};

use crate::memory_host::MemoryHost;

const HOST_STATE: &str = "plugin:test/state";
const MARK_ID: &str = "mark";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    /// The log keeps some of its unflushed writes, each whole.
    Kill,
    /// The log keeps any number of its unflushed rows.
    PowerCut,
    Stop,
    Disable,
    /// The next append of a plan throws, after some of its events if it is long.
    AppendError,
}

/// Work that completes in a later tick.
#[derive(Debug)]
enum Job {
    Prepare(ExecutionId),
    Wake(ExecutionId, bool),
    AppendGroups(ExecutionId, Vec<Vec<String>>),
    StopWork(ExecutionId),
    Flush(ExecutionId),
    RestoreFile(Option<ExecutionId>, usize),
    Abort(ExecutionId),
    RecoverText(ExecutionId),
    Disable,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum TurnStage {
    #[default]
    Idle,
    Started,
    Proposed,
    Opened,
    Requesting,
    Ended,
}

/// What a crash erases.
#[derive(Default)]
struct Process {
    executor: Executor,
    jobs: Vec<Job>,
    operations: BTreeMap<ExecutionId, (Task, Option<Start>)>,
    hook_owner: Option<ExecutionId>,
    stage: TurnStage,
    is_hook_paused: bool,
    is_turn_failed: bool,
    is_cancelled: bool,
    /// Whether the running turn must make no request.
    is_no_request: bool,
    has_begun: bool,
    is_work_running: bool,
    is_append_broken: bool,
    is_session_open: bool,
    is_disabling: bool,
    is_unloaded: bool,
}

pub struct Simulation {
    pub host: MemoryHost,
    /// Whether each file has the content of the new path.
    pub files: [bool; 2],
    pub has_intent_file: bool,
    pub has_file_intent: bool,
    /// `Resolve` and `Reject` effects of the user's action.
    pub replies: Vec<Effect>,
    pub injected: Vec<Fault>,
    pub reconciliation_count: u32,
    process: Process,
    writes_files: bool,
    /// The host before the action, from which a restart replays the log.
    base_host: MemoryHost,
    flushed_length: usize,
    /// Each length that the log can have after a crash, and whether a write ends there.
    cuts: Vec<(usize, bool)>,
    /// Each fault, with the number of effects and ticks that pass before it.
    faults: Vec<(u32, Fault)>,
    crash: Option<Fault>,
    random_state: u64,
    next_id: u32,
}

const ACTION: ExecutionId = ExecutionId(1);

impl Simulation {
    pub fn new(host: &MemoryHost, writes_files: bool, faults: &[(u32, Fault)], seed: u64) -> Self {
        let rows = &host.rows;
        Self {
            host: host.clone(),
            base_host: host.clone(),
            files: [false; 2],
            has_intent_file: false,
            has_file_intent: false,
            replies: vec![],
            injected: vec![],
            reconciliation_count: 0,
            process: Process { is_work_running: true, is_session_open: true, ..Process::default() },
            writes_files,
            flushed_length: rows.len(),
            cuts: vec![(rows.len(), true)],
            faults: faults.iter().rev().copied().collect(),
            crash: None,
            random_state: seed,
            next_id: ACTION.0,
        }
    }

    pub fn run_action(&mut self, task: &Task) {
        self.process.operations.insert(ACTION, (task.clone(), None));
        self.dispatch_event(Event::Requested { id: ACTION, is_idle: true });
        self.run_until_idle();
    }

    /// Opens the session, as a user does after a restart.
    pub fn open_session(&mut self) {
        if !self.process.is_session_open {
            self.faults.clear();
            self.recover_session(false);
            self.run_until_idle();
        }
    }

    pub fn has_committed(&self) -> bool {
        self.host.rows[self.base_host.rows.len()..]
            .iter()
            .any(|row| row["type"] == PATH && row["data"]["role"] != "mend")
    }

    pub fn is_host_state_new(&self) -> bool {
        self.host.rows.iter().rfind(|row| row["type"] == HOST_STATE).is_some_and(|row| row["data"]["isNew"] == true)
    }

    fn pick_index(&mut self, length: usize) -> usize {
        self.random_state = self.random_state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.random_state >> 33) as usize % length
    }

    fn allocate_id(&mut self) -> ExecutionId {
        self.next_id += 1;
        ExecutionId(self.next_id)
    }

    fn push_row(&mut self, row: Value) {
        self.host.push(row);
        self.cuts.push((self.host.rows.len(), false));
    }

    fn end_write(&mut self) {
        self.cuts.push((self.host.rows.len(), true));
    }

    fn set_host_state(&mut self, is_new: bool) {
        self.push_row(json!({"type": HOST_STATE, "ignorable": true, "data": {"isNew": is_new}}));
    }

    /// Injects the next fault if it is due. Returns whether the process is still running.
    fn pass_fault_point(&mut self) -> bool {
        match self.faults.last_mut() {
            _ if self.crash.is_some() => {}
            Some((0, fault)) => {
                let fault = *fault;
                self.faults.pop();
                self.injected.push(fault);
                match fault {
                    Fault::Kill | Fault::PowerCut => self.crash = Some(fault),
                    Fault::Stop => self.process.is_cancelled |= self.process.stage != TurnStage::Idle,
                    Fault::AppendError => self.process.is_append_broken = true,
                    Fault::Disable if self.process.is_disabling => {}
                    Fault::Disable => {
                        self.process.is_disabling = true;
                        self.process.jobs.push(Job::Disable);
                    }
                }
            }
            Some((delay, _)) => *delay -= 1,
            None => {}
        }
        self.crash.is_none()
    }

    fn dispatch_event(&mut self, event: Event) {
        if self.crash.is_some() {
            return;
        }
        // The plugin serializes the executor between events.
        let mut executor: Executor = serde_json::from_value(json!(self.process.executor)).unwrap();
        let effects = executor.handle(event);
        self.process.executor = executor;
        for effect in effects {
            if self.pass_fault_point() {
                self.perform_effect(effect);
            }
        }
    }

    fn get_start(&self, id: ExecutionId) -> &Start {
        self.process.operations[&id].1.as_ref().unwrap()
    }

    fn perform_effect(&mut self, effect: Effect) {
        assert!(!self.process.is_unloaded, "{effect:?} came after FinishDisabling");
        match effect {
            Effect::CheckContext { is_turn_ending } => {
                let status = self.check_context(is_turn_ending);
                self.dispatch_event(Event::ContextChecked { status });
            }
            Effect::Prepare { id, .. } => self.process.jobs.push(Job::Prepare(id)),
            Effect::CheckIdle { id } if self.process.stage == TurnStage::Idle => {
                self.dispatch_event(Event::Completed { id });
            }
            Effect::CheckIdle { id } => self.dispatch_event(Event::Failed { id }),
            Effect::WriteIntentFile => self.has_intent_file = true,
            Effect::DeleteIntentFile => self.has_intent_file = false,
            Effect::InstallHooks { id } => assert_eq!(self.process.hook_owner.replace(id), None),
            Effect::RemoveHooks { id } => assert_eq!(self.process.hook_owner.take(), Some(id)),
            Effect::Begin { id } if id == ACTION && !self.get_start(id).is_no_request => {
                self.process.has_begun = true;
                self.set_host_state(true);
            }
            Effect::Begin { .. } => {}
            Effect::Wake { id, waits_for_idle } => self.process.jobs.push(Job::Wake(id, waits_for_idle)),
            Effect::Append { id } => self.start_append(id),
            Effect::StopWork { id } => self.process.jobs.push(Job::StopWork(id)),
            Effect::Flush { id } => self.process.jobs.push(Job::Flush(id)),
            Effect::RestoreFiles { id, is_flushed } => {
                let first = if id == ACTION && self.writes_files && is_flushed { 0 } else { self.files.len() };
                self.process.jobs.push(Job::RestoreFile(Some(id), first));
            }
            Effect::Abort { id } => self.process.jobs.push(Job::Abort(id)),
            Effect::ResumeHook { fails_turn, .. } => {
                assert!(std::mem::take(&mut self.process.is_hook_paused));
                self.process.is_turn_failed = fails_turn;
            }
            Effect::CancelTurn { .. } => self.process.is_cancelled |= self.process.stage != TurnStage::Idle,
            Effect::RecoverHostState { .. } => self.set_host_state(self.has_committed()),
            Effect::RecoverText { id } => self.process.jobs.push(Job::RecoverText(id)),
            Effect::Resolve { id, .. } | Effect::Reject { id, .. } => {
                self.replies.extend((id == ACTION).then_some(effect))
            }
            Effect::Dispose { id } => drop(self.process.operations.remove(&id)),
            Effect::FinishDisabling => self.process.is_unloaded = true,
        }
    }

    fn check_context(&mut self, is_turn_ending: bool) -> ContextStatus {
        if !is_turn_ending && self.process.stage != TurnStage::Idle {
            return ContextStatus::Unknown;
        }
        if !actions::needs_reconciliation(&self.host, self.host.session().history) {
            return ContextStatus::Consistent;
        }
        let (id, task) = (self.allocate_id(), Task::Reconcile);
        let start = actions::prepare_task(&self.host.session(), &task, &format!("start{}", id.0)).unwrap();
        self.process.operations.insert(id, (task, Some(start)));
        self.reconciliation_count += 1;
        ContextStatus::Inconsistent(id)
    }

    fn start_append(&mut self, id: ExecutionId) {
        if id == ACTION && self.writes_files {
            self.push_row(json!({"type": FILES_MARK, "ignorable": true, "data": {"v": 1, "id": MARK_ID}}));
        }
        let (task, start) = (&self.process.operations[&id].0, self.get_start(id));
        let messages = start.admits_message.then(|| start.message.get().to_string()).into_iter().collect();
        let admission = Admission { messages, kinds: vec![] };
        let at = OpenStep { turn: Turn(self.host.turn), step: Step(1) };
        let nonce = format!("plan{}", id.0);
        let plan = actions::commit_task(&self.host, self.host.session().history, task, at, &admission, &nonce).unwrap();
        let groups = if start.is_long { split_plan(&plan).map(<[_]>::to_vec).collect() } else { vec![plan.0] };
        self.process.jobs.push(Job::AppendGroups(id, groups));
    }

    fn run_job(&mut self, job: Job) {
        match job {
            Job::Prepare(id) => {
                let (task, start) = self.process.operations.get_mut(&id).unwrap();
                let start =
                    start.get_or_insert_with(|| actions::prepare_task(&self.host.session(), task, "start").unwrap());
                let traits = OperationTraits {
                    makes_request: !start.is_no_request,
                    suspends_takes: start.suspends_takes,
                    is_long: start.is_long,
                    writes_files: id == ACTION && self.writes_files,
                };
                self.has_file_intent |= traits.writes_files;
                self.dispatch_event(Event::Prepared { id, traits });
            }
            Job::Wake(id, _) if self.process.hook_owner != Some(id) => {}
            Job::Wake(id, _) if self.process.stage == TurnStage::Idle => {
                self.process.stage = TurnStage::Started;
                self.process.is_no_request = self.get_start(id).is_no_request;
            }
            Job::Wake(id, waits_for_idle) => self.process.jobs.extend(waits_for_idle.then_some(Job::Wake(id, true))),
            // A reconciliation that fails is left for the next start, which `transitions.rs` tests.
            Job::AppendGroups(ACTION, _) if std::mem::take(&mut self.process.is_append_broken) => {
                self.dispatch_event(Event::Failed { id: ACTION });
            }
            Job::AppendGroups(id, mut groups) => {
                for event in groups.drain(..groups.len().min(4)).flatten() {
                    self.push_row(serde_json::from_str(&event).unwrap());
                }
                if !groups.is_empty() {
                    return self.process.jobs.push(Job::AppendGroups(id, groups));
                }
                if id == ACTION {
                    self.set_host_state(true);
                }
                self.dispatch_event(Event::Completed { id });
            }
            Job::StopWork(id) => {
                self.process.is_work_running &= id != ACTION;
                self.dispatch_event(Event::Completed { id });
            }
            Job::Flush(id) => {
                self.flushed_length = self.host.rows.len();
                self.dispatch_event(Event::Completed { id });
            }
            Job::RestoreFile(id, index) if index < self.files.len() => {
                assert!(!self.process.is_work_running, "a file was written while a subagent was running");
                self.files[index] = true;
                self.process.jobs.push(Job::RestoreFile(id, index + 1));
            }
            Job::RestoreFile(None, _) => self.finish_startup(),
            Job::RestoreFile(Some(id), _) => {
                self.has_file_intent &= id != ACTION;
                self.dispatch_event(Event::Completed { id });
            }
            Job::Abort(id) => {
                self.has_file_intent &= id != ACTION;
                if id == ACTION && self.process.has_begun {
                    self.set_host_state(false);
                }
                self.dispatch_event(Event::Completed { id });
            }
            Job::RecoverText(id) => self.dispatch_event(Event::Completed { id }),
            // The host unloads no plugin that is still starting.
            Job::Disable if self.process.jobs.iter().any(|job| matches!(job, Job::RestoreFile(None, _))) => {
                self.process.jobs.push(Job::Disable);
            }
            Job::Disable => self.dispatch_event(Event::Disabled),
        }
    }

    /// Runs the host's agent loop until its next `await`.
    fn advance_turn(&mut self) {
        let process = &mut self.process;
        let is_ending = process.is_cancelled || process.is_turn_failed;
        match (process.stage, process.hook_owner) {
            (TurnStage::Ended, _) => {
                (process.stage, process.is_cancelled, process.is_turn_failed) = (TurnStage::Idle, false, false);
            }
            _ if is_ending => self.end_turn(),
            (TurnStage::Started, Some(id)) if process.is_no_request => {
                (process.stage, process.is_hook_paused) = (TurnStage::Proposed, true);
                self.dispatch_event(Event::StepProposed { id });
            }
            (TurnStage::Started | TurnStage::Proposed, _) => {
                process.stage = TurnStage::Opened;
                self.host.open_turn();
            }
            (TurnStage::Opened, Some(id)) => {
                (process.stage, process.is_hook_paused) = (TurnStage::Requesting, true);
                self.dispatch_event(Event::StepOpened { id });
            }
            (TurnStage::Requesting, Some(_)) if process.is_no_request => self.end_turn(),
            (TurnStage::Requesting, _) if !process.is_no_request => {
                assert!(!self.writes_files || self.files == [true; 2], "the request came before the files");
                self.host.append_assistant_message(json!({"type": "text", "text": "new answer"}), json!({}));
                self.end_turn();
            }
            (stage, _) => panic!("a turn with no hooks would make a request that nobody asked for, from {stage:?}"),
        }
    }

    fn end_turn(&mut self) {
        let (reason, outcome) = match &self.process {
            Process { is_cancelled: true, .. } => ("aborted", TurnOutcome::Stopped),
            Process { is_turn_failed: true, .. } => ("error", TurnOutcome::Finished),
            _ => ("completed", TurnOutcome::Finished),
        };
        if matches!(self.process.stage, TurnStage::Started | TurnStage::Proposed) {
            let turn = self.host.turn + 1;
            self.host.push(json!({"type": "turn/start", "data": {"turn": turn}}));
            self.host.push(json!({"type": "turn/end", "data": {"turn": turn, "reason": {"kind": reason}}}));
        } else {
            self.host.close_turn(reason);
        }
        self.process.stage = TurnStage::Ended;
        if let Some(id) = self.process.hook_owner {
            self.dispatch_event(Event::TurnEnded { id, outcome });
        }
    }

    fn run_until_idle(&mut self) {
        for _ in 0..2000 {
            if !self.pass_fault_point() {
                self.restart_host();
            }
            let can_advance = self.process.stage != TurnStage::Idle && !self.process.is_hook_paused;
            let choice_count = self.process.jobs.len() + usize::from(can_advance);
            if choice_count == 0 {
                assert_eq!((self.process.stage, self.process.hook_owner), (TurnStage::Idle, None), "deadlock");
                assert!(self.process.operations.is_empty() && self.process.is_disabling == self.process.is_unloaded);
                return;
            }
            match self.pick_index(choice_count) {
                index if index == self.process.jobs.len() => self.advance_turn(),
                index => {
                    let job = self.process.jobs.remove(index);
                    self.run_job(job);
                }
            }
            self.end_write();
        }
        panic!("the operations never finished");
    }

    fn restart_host(&mut self) {
        let (is_torn, flushed_length) = (self.crash.take() == Some(Fault::PowerCut), self.flushed_length);
        self.cuts.retain(|&(length, ends_write)| length >= flushed_length && (ends_write || is_torn));
        let index = self.pick_index(self.cuts.len());
        let rows = &self.host.rows[..self.cuts[index].0];
        let open_turn = rows.iter().rposition(|row| row["type"] == "turn/start" || row["type"] == "turn/end");
        let open_turn = open_turn.filter(|&index| rows[index]["type"] == "turn/start");
        let mut host = self.base_host.clone();
        while let Some(row) = rows.get(host.rows.len()) {
            if open_turn == Some(host.rows.len()) {
                host.open_turn();
            } else {
                host.push(row.clone());
            }
        }
        if open_turn.is_some() {
            host.close_turn("interrupted");
        }
        (self.flushed_length, self.cuts) = (host.rows.len(), vec![(host.rows.len(), true)]);
        (self.host, self.process) = (host, Process::default());
        if self.has_file_intent && is_file_restore_due(&self.host, MARK_ID) {
            self.process.jobs.push(Job::RestoreFile(None, 0));
        } else {
            self.process.jobs.push(Job::RestoreFile(None, self.files.len()));
        }
    }

    fn finish_startup(&mut self) {
        self.has_file_intent = false;
        if self.has_intent_file {
            self.recover_session(true);
        }
    }

    fn recover_session(&mut self, has_intent_file: bool) {
        let id = self.allocate_id();
        self.process.is_session_open = true;
        if self.process.is_unloaded {
            // The user enables the plugin again.
            self.process = Process { is_session_open: true, ..Process::default() };
        }
        self.dispatch_event(Event::Recover { id, is_resumed: true, has_intent_file });
    }
}
