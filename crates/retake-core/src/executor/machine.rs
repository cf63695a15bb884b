//! The transitions.

use serde::{Deserialize, Serialize};

use super::operation::{Kind, Operation, Phase};
use super::protocol::{
    AbortReason, CancelCause, ContextStatus, Effect, Event, ExecutionId, OperationTraits, TurnOutcome,
};

/// The operations of one session. It is serialized between events, since the wasm instance may be replaced.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Executor {
    operations: Vec<Operation>,
    /// The operation whose hooks are installed.
    turn_owner: Option<ExecutionId>,
    /// The operation that deletes the intent file once the log is flushed.
    intent_owner: Option<ExecutionId>,
    /// Whether a reconciliation's turn has ended since the queue was last empty.
    has_reconciled: bool,
    is_disabled: bool,
    #[serde(skip)]
    effects: Vec<Effect>,
}

impl Executor {
    /// Applies `event`, and returns the effects to perform, in order.
    pub fn handle(&mut self, event: Event) -> Vec<Effect> {
        let had_operations = !self.operations.is_empty();
        match event {
            Event::Requested { id, is_idle } => self.enqueue_action(id, is_idle),
            Event::HostContinued { id } => self.adopt_host_turn(id),
            Event::Recover { id, is_resumed, has_intent_file } => self.start_recovery(id, is_resumed, has_intent_file),
            Event::ContextChecked { status } => self.handle_context_status(status),
            Event::Prepared { id, traits } => self.handle_prepared(id, traits),
            Event::Completed { id } => self.advance_phase(id, true),
            Event::Failed { id } => self.advance_phase(id, false),
            Event::WakeFailed { id } => self.handle_wake_failure(id),
            Event::StepProposed { id } => self.handle_step_proposed(id),
            Event::StepOpened { id } => self.handle_step_opened(id),
            Event::TurnEnded { id, outcome } => self.handle_turn_end(id, outcome),
            Event::StopRequested => self.stop_turn(),
            Event::Disabled => self.disable_operations(),
        }
        if self.is_disabled && self.operations.is_empty() && (had_operations || event == Event::Disabled) {
            self.effects.push(Effect::FinishDisabling);
        }
        std::mem::take(&mut self.effects)
    }

    fn find_operation(&self, id: ExecutionId) -> Option<Operation> {
        self.operations.iter().copied().find(|operation| operation.id == id)
    }

    fn get_turn_owner(&self) -> Option<Operation> {
        self.find_operation(self.turn_owner?)
    }

    fn is_queue_blocked(&self) -> bool {
        self.operations.iter().any(Operation::blocks_queue)
    }

    fn set_phase(&mut self, id: ExecutionId, phase: Phase, effects: &[Effect]) {
        for operation in self.operations.iter_mut().filter(|operation| operation.id == id) {
            operation.phase = phase;
        }
        self.effects.extend(effects);
    }

    fn dispose_operation(&mut self, id: ExecutionId) {
        self.operations.retain(|operation| operation.id != id);
        self.effects.push(Effect::Dispose { id });
    }

    fn reject_operation(&mut self, id: ExecutionId, reason: AbortReason) {
        self.effects.push(Effect::Reject { id, reason });
        self.dispose_operation(id);
    }

    fn abort_operation(&mut self, id: ExecutionId, reason: AbortReason) {
        self.release_turn(id);
        self.set_phase(id, Phase::Aborting(reason), &[Effect::Abort { id }]);
    }

    fn take_turn(&mut self, id: ExecutionId) {
        self.turn_owner = Some(id);
        self.set_phase(id, Phase::AwaitingStep, &[Effect::InstallHooks { id }]);
    }

    fn release_turn(&mut self, id: ExecutionId) {
        if self.turn_owner.take_if(|owner| *owner == id).is_some() {
            self.effects.push(Effect::RemoveHooks { id });
        }
    }

    /// Ends an operation that has no turn, after a flush if its reply or the intent file needs one.
    fn finish_operation(&mut self, id: ExecutionId, is_reply_due: bool) {
        if is_reply_due || self.intent_owner == Some(id) {
            self.set_phase(id, Phase::Saving { is_reply_due }, &[Effect::Flush { id }]);
        } else {
            self.dispose_operation(id);
        }
    }

    fn enqueue_action(&mut self, id: ExecutionId, is_idle: bool) {
        if self.is_disabled {
            return self.reject_operation(id, AbortReason::Disabled);
        }
        let is_blocked = self.is_queue_blocked();
        if self.operations.iter().any(Operation::excludes_actions) || !(is_idle || is_blocked) {
            return self.reject_operation(id, AbortReason::Busy);
        }
        self.operations.push(Operation::new(id, Kind::Action, Phase::Queued));
        if !is_blocked {
            self.effects.push(Effect::CheckContext { is_turn_ending: false });
        }
    }

    fn adopt_host_turn(&mut self, id: ExecutionId) {
        if self.turn_owner.is_some() || self.is_disabled {
            return self.reject_operation(id, AbortReason::Busy);
        }
        let traits = OperationTraits { makes_request: true, ..OperationTraits::default() };
        self.operations.push(Operation { traits, ..Operation::new(id, Kind::Action, Phase::AwaitingStep) });
        self.take_turn(id);
    }

    fn start_recovery(&mut self, id: ExecutionId, is_resumed: bool, has_intent_file: bool) {
        if self.is_disabled {
            return self.reject_operation(id, AbortReason::Disabled);
        }
        // A live operation has recovered the session already, and keeps the intent file up to date itself.
        if !self.operations.is_empty() && self.intent_owner.is_some() {
            return self.reject_operation(id, AbortReason::Busy);
        }
        self.operations.push(Operation::new(id, Kind::Recovery { has_intent_file }, Phase::RecoveringText));
        self.effects.extend(is_resumed.then_some(Effect::RecoverHostState { id }));
        self.effects.push(Effect::RecoverText { id });
    }

    /// Checks the context, unless an operation owns the turn: the end of that turn does.
    fn check_context(&mut self, is_turn_ending: bool) {
        match self.turn_owner {
            None => self.effects.push(Effect::CheckContext { is_turn_ending }),
            Some(_) => self.handle_context_status(ContextStatus::Unknown),
        }
    }

    fn handle_context_status(&mut self, status: ContextStatus) {
        match status {
            ContextStatus::Consistent => {}
            ContextStatus::Inconsistent(id) => {
                self.operations.push(Operation::new(id, Kind::Reconciliation, Phase::AwaitingStep));
                self.intent_owner = Some(id);
                self.take_turn(id);
                self.effects.push(Effect::Wake { id, waits_for_idle: true });
            }
            // The intent file stays for the next start, unless a running operation needs it.
            ContextStatus::Unknown => self.intent_owner = self.intent_owner.filter(|&id| self.turn_owner == Some(id)),
        }
        self.advance_queue(status == ContextStatus::Consistent);
    }

    fn advance_queue(&mut self, is_consistent: bool) {
        let queued: Vec<_> = self.operations.iter().copied().filter(|other| other.phase == Phase::Queued).collect();
        for Operation { id, kind, .. } in queued {
            if let Kind::Recovery { has_intent_file } = kind {
                if has_intent_file && is_consistent {
                    self.intent_owner.get_or_insert(id);
                }
                self.effects.push(Effect::Resolve { id, is_saved: true });
                self.finish_operation(id, false);
            } else if !self.is_queue_blocked() {
                let follows_reconciliation = std::mem::take(&mut self.has_reconciled);
                self.set_phase(id, Phase::Preparing, &[Effect::Prepare { id, follows_reconciliation }]);
            }
        }
    }

    fn handle_prepared(&mut self, id: ExecutionId, traits: OperationTraits) {
        let is_preparing = |operation: &&mut Operation| operation.id == id && operation.phase == Phase::Preparing;
        let Some(operation) = self.operations.iter_mut().find(is_preparing) else { return };
        operation.traits = traits;
        match operation.kind {
            Kind::Reconciliation => {
                let effects = [Effect::Begin { id }, Effect::ResumeHook { id, fails_turn: false }];
                self.set_phase(id, Phase::AwaitingStep, &effects);
            }
            _ if self.is_disabled => self.abort_operation(id, AbortReason::Disabled),
            _ if self.turn_owner.is_some() => self.abort_operation(id, AbortReason::Busy),
            _ => self.set_phase(id, Phase::Claiming, &[Effect::CheckIdle { id }]),
        }
    }

    /// Handles the result of the awaited effect of the operation's phase.
    fn advance_phase(&mut self, id: ExecutionId, is_success: bool) {
        let Some(operation) = self.find_operation(id) else { return };
        match operation.phase {
            Phase::RecoveringText => {
                self.set_phase(id, Phase::Queued, &[]);
                self.check_context(false);
            }
            Phase::Preparing if operation.kind == Kind::Reconciliation => self.fail_turn(id),
            Phase::Preparing => self.abort_operation(id, AbortReason::EffectFailed),
            Phase::Claiming if is_success => self.start_turn(operation),
            Phase::Claiming => self.abort_operation(id, AbortReason::Busy),
            Phase::Appending if is_success => self.set_phase(id, Phase::StoppingWork, &[Effect::StopWork { id }]),
            Phase::Appending => self.fail_turn(id),
            // Files change only after the plan is on disk, so that a crash cannot change files for a plan that the log lacks.
            Phase::StoppingWork if operation.traits.writes_files => {
                self.set_phase(id, Phase::Flushing, &[Effect::Flush { id }]);
            }
            Phase::StoppingWork | Phase::Flushing => {
                let is_flushed = operation.phase == Phase::Flushing && is_success;
                self.set_phase(id, Phase::RestoringFiles, &[Effect::RestoreFiles { id, is_flushed }]);
            }
            Phase::RestoringFiles => self.complete_commit(operation),
            Phase::Aborting(reason) => {
                self.effects.push(Effect::Reject { id, reason });
                self.finish_operation(id, false);
                self.advance_queue(false);
            }
            Phase::Saving { is_reply_due } => {
                if self.intent_owner.take_if(|owner| *owner == id).is_some() && is_success {
                    self.effects.push(Effect::DeleteIntentFile);
                }
                self.effects.extend(is_reply_due.then_some(Effect::Resolve { id, is_saved: is_success }));
                self.dispose_operation(id);
            }
            Phase::Queued | Phase::AwaitingStep | Phase::Committed | Phase::AppendFailed => {}
        }
    }

    fn start_turn(&mut self, operation: Operation) {
        let id = operation.id;
        if operation.needs_intent_file() {
            self.intent_owner = Some(id);
            self.effects.push(Effect::WriteIntentFile);
        }
        self.take_turn(id);
        self.effects.extend([Effect::Begin { id }, Effect::Wake { id, waits_for_idle: false }]);
    }

    fn fail_turn(&mut self, id: ExecutionId) {
        self.set_phase(id, Phase::AppendFailed, &[Effect::ResumeHook { id, fails_turn: true }]);
        if self.turn_owner != Some(id) {
            self.abort_operation(id, AbortReason::EffectFailed);
        }
    }

    fn complete_commit(&mut self, Operation { id, traits, .. }: Operation) {
        self.effects.extend(traits.makes_request.then_some(Effect::Resolve { id, is_saved: true }));
        self.set_phase(id, Phase::Committed, &[Effect::ResumeHook { id, fails_turn: false }]);
        // With no suspended takes, the rest of a request turn needs nothing from the plugin.
        if self.is_disabled && traits.makes_request && !traits.suspends_takes {
            self.release_turn(id);
        }
        if self.turn_owner != Some(id) {
            self.finish_operation(id, !traits.makes_request);
            self.advance_queue(false);
        }
    }

    fn handle_wake_failure(&mut self, id: ExecutionId) {
        let Some(Operation { phase: Phase::AwaitingStep, kind, .. }) = self.find_operation(id) else { return };
        if kind == Kind::Reconciliation {
            self.intent_owner = None;
        }
        self.abort_operation(id, AbortReason::EffectFailed);
    }

    /// A reconciliation is prepared inside its turn, which it had to claim without waiting.
    fn handle_step_proposed(&mut self, id: ExecutionId) {
        match self.find_operation(id) {
            Some(Operation { kind: Kind::Reconciliation, phase: Phase::AwaitingStep, .. }) => {
                self.set_phase(id, Phase::Preparing, &[Effect::Prepare { id, follows_reconciliation: false }]);
            }
            _ => self.effects.push(Effect::ResumeHook { id, fails_turn: false }),
        }
    }

    fn handle_step_opened(&mut self, id: ExecutionId) {
        match self.find_operation(id).map(|operation| operation.phase) {
            Some(Phase::AwaitingStep) => self.set_phase(id, Phase::Appending, &[Effect::Append { id }]),
            phase => self.effects.push(Effect::ResumeHook { id, fails_turn: phase == Some(Phase::AppendFailed) }),
        }
    }

    fn handle_turn_end(&mut self, id: ExecutionId, outcome: TurnOutcome) {
        let Some(operation) = self.get_turn_owner().filter(|owner| owner.id == id) else { return };
        let is_reconciliation = operation.kind == Kind::Reconciliation;
        self.has_reconciled = is_reconciliation && self.operations.iter().any(|other| other.phase == Phase::Queued);
        self.release_turn(id);
        match operation.phase {
            Phase::Committed => self.finish_operation(id, !operation.traits.makes_request),
            _ if operation.is_committing() => {}
            Phase::AppendFailed => self.abort_operation(id, AbortReason::EffectFailed),
            _ if outcome == TurnOutcome::Finished => self.abort_operation(id, AbortReason::TurnEnded),
            _ => self.abort_operation(id, AbortReason::Stopped),
        }
        // A reconciliation that was stopped runs again. One that failed would fail again.
        let has_failed = is_reconciliation && !operation.is_committing() && outcome == TurnOutcome::Finished;
        if has_failed || outcome == TurnOutcome::Disposed {
            self.handle_context_status(ContextStatus::Unknown);
        } else {
            self.check_context(true);
        }
    }

    fn stop_turn(&mut self) {
        if self.get_turn_owner().is_none_or(|owner| owner.kind != Kind::Reconciliation) {
            self.effects.push(Effect::CancelTurn { cause: CancelCause::User });
        }
    }

    /// Ends at either the old path or the new one, for a host that continues without the plugin.
    fn disable_operations(&mut self) {
        self.is_disabled = true;
        let actions: Vec<_> = self.operations.iter().copied().filter(|other| other.kind == Kind::Action).collect();
        let cancel = Effect::CancelTurn { cause: CancelCause::Disabled };
        for operation @ Operation { id, traits, .. } in actions {
            match operation.phase {
                Phase::Queued => self.reject_operation(id, AbortReason::Disabled),
                // Without its hooks, the turn would send the action message as an ordinary prompt.
                Phase::AwaitingStep => {
                    self.effects.push(cancel);
                    self.abort_operation(id, AbortReason::Disabled);
                }
                // The reconciliation that returns the suspended takes can only follow the turn.
                _ if traits.suspends_takes && self.turn_owner == Some(id) => self.effects.push(cancel),
                Phase::Committed if traits.makes_request => {
                    self.release_turn(id);
                    self.finish_operation(id, false);
                }
                _ => {}
            }
        }
    }
}
