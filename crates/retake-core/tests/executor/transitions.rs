//! Concurrent operations and failing effects.

use retake_core::executor::Effect::*;
use retake_core::executor::Event::*;
use retake_core::executor::*;

const FIRST: ExecutionId = ExecutionId(1);
const SECOND: ExecutionId = ExecutionId(2);
const THIRD: ExecutionId = ExecutionId(3);
const CONSISTENT: Event = ContextChecked { status: ContextStatus::Consistent };

/// Returns the effects of the last event.
fn handle_events(executor: &mut Executor, events: &[Event]) -> Vec<Effect> {
    events.iter().map(|&event| executor.handle(event)).last().unwrap()
}

/// An executor whose action `FIRST` has appended its plan, and is stopping work.
fn create_appended_executor(traits: OperationTraits) -> Executor {
    let (mut executor, id) = (Executor::default(), FIRST);
    let events = [Requested { id, is_idle: true }, CONSISTENT, Prepared { id, traits }, Completed { id }];
    handle_events(&mut executor, &events);
    assert_eq!(handle_events(&mut executor, &[StepOpened { id }, Completed { id }]), [StopWork { id }]);
    executor
}

/// An executor whose reconciliation `SECOND` owns the next turn, after the suspending action `FIRST`.
fn create_reconciling_executor() -> Executor {
    let traits = OperationTraits { makes_request: true, suspends_takes: true, ..OperationTraits::default() };
    let (mut executor, id) = (create_appended_executor(traits), FIRST);
    let turn_end = TurnEnded { id, outcome: TurnOutcome::Finished };
    let inconsistent = ContextChecked { status: ContextStatus::Inconsistent(SECOND) };
    handle_events(&mut executor, &[Completed { id }, Completed { id }, turn_end, inconsistent]);
    assert_eq!(executor.handle(Completed { id }), [Dispose { id }], "the intent file must stay");
    executor
}

#[test]
fn a_second_action_is_rejected_while_the_first_is_prepared() {
    let mut executor = Executor::default();
    let events = [Requested { id: FIRST, is_idle: true }, CONSISTENT, Requested { id: SECOND, is_idle: true }];
    let expected = [Reject { id: SECOND, reason: AbortReason::Busy }, Dispose { id: SECOND }];
    assert_eq!(handle_events(&mut executor, &events), expected);
}

#[test]
fn the_hosts_continue_wins_over_an_action_that_is_being_prepared() {
    let mut executor = Executor::default();
    let events = [Requested { id: FIRST, is_idle: true }, CONSISTENT, HostContinued { id: SECOND }];
    assert_eq!(handle_events(&mut executor, &events), [InstallHooks { id: SECOND }]);
    assert_eq!(executor.handle(Prepared { id: FIRST, traits: OperationTraits::default() }), [Abort { id: FIRST }]);
    assert!(executor.handle(Completed { id: FIRST }).contains(&Reject { id: FIRST, reason: AbortReason::Busy }));
}

#[test]
fn an_action_waits_for_a_reconciliation_which_it_cannot_stop() {
    let (mut executor, id) = (create_reconciling_executor(), SECOND);
    assert_eq!(executor.handle(StopRequested), []);
    assert_eq!(executor.handle(Requested { id: THIRD, is_idle: false }), []);
    let (prepared, done) = (Prepared { id, traits: OperationTraits::default() }, Completed { id });
    let turn_end = TurnEnded { id, outcome: TurnOutcome::Finished };
    let events = [StepProposed { id }, prepared, StepOpened { id }, done, done, done, turn_end, CONSISTENT];
    assert_eq!(handle_events(&mut executor, &events), [Prepare { id: THIRD, follows_reconciliation: true }]);
    assert!(executor.handle(done).contains(&DeleteIntentFile));
}

#[test]
fn a_failed_reconciliation_is_not_retried_and_keeps_the_intent_file() {
    let (mut executor, id) = (create_reconciling_executor(), SECOND);
    assert_eq!(
        handle_events(&mut executor, &[StepOpened { id }, Failed { id }]),
        [ResumeHook { id, fails_turn: true }]
    );
    let effects = executor.handle(TurnEnded { id, outcome: TurnOutcome::Finished });
    assert_eq!(effects, [RemoveHooks { id }, Abort { id }]);
    assert_eq!(executor.handle(Completed { id }), [Reject { id, reason: AbortReason::EffectFailed }, Dispose { id }]);
}

#[test]
fn on_a_full_disk_no_file_is_written_and_the_reply_says_so() {
    let traits = OperationTraits { writes_files: true, ..OperationTraits::default() };
    let (mut executor, id) = (create_appended_executor(traits), FIRST);
    let effects = handle_events(&mut executor, &[Completed { id }, Failed { id }]);
    assert_eq!(effects, [RestoreFiles { id, is_flushed: false }]);
    let events = [Completed { id }, TurnEnded { id, outcome: TurnOutcome::Finished }, CONSISTENT, Failed { id }];
    assert_eq!(handle_events(&mut executor, &events), [Resolve { id, is_saved: false }, Dispose { id }]);
}

#[test]
fn a_closing_session_keeps_its_intent_file_for_the_next_start() {
    let traits = OperationTraits { makes_request: true, suspends_takes: true, ..OperationTraits::default() };
    let (mut executor, id) = (create_appended_executor(traits), FIRST);
    let events = [Completed { id }, Completed { id }, TurnEnded { id, outcome: TurnOutcome::Disposed }];
    assert_eq!(handle_events(&mut executor, &events), [RemoveHooks { id }, Flush { id }]);
    assert_eq!(executor.handle(Completed { id }), [Dispose { id }]);
}
