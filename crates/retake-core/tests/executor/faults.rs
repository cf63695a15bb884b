//! An operation that meets any faults ends at the old state or the new one.

use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use retake_core::actions::{self, Action, ActionKind, Target, Task};
use retake_core::executor::Effect;
use retake_core::view::Later;
use retake_log::Turn;

use crate::memory_host::{Ending, MemoryHost};
use crate::simulation::{Fault, Simulation};

const FAULTS: [Fault; 5] = [Fault::Kill, Fault::PowerCut, Fault::Stop, Fault::Disable, Fault::AppendError];

struct Scenario {
    name: &'static str,
    task: Task,
    old_context: Vec<String>,
    new_context: Vec<String>,
}

/// Turn 5 replaces turn 4 and fails after some text. Turns 1 to 3 are long enough for a plan in slices.
static HOST: LazyLock<MemoryHost> = LazyLock::new(|| {
    let mut host = MemoryHost::new();
    for turn in 1..=4 {
        host.ask_question(&format!("Q{turn}"));
        for call in 0..if turn < 4 { 2 } else { 0 } {
            host.use_tool(&format!("c{turn}-{call}"), "result");
        }
        host.complete_turn(&format!("A{turn}"));
    }
    host.run_task(&create_task(ActionKind::Regenerate, 4, Later::Keep)).unwrap();
    host.end_turn(&Ending::Fails("A5".into()));
    host
});

static SCENARIOS: LazyLock<Vec<Scenario>> = LazyLock::new(|| {
    let edit =
        Action { text: Some("edited".into()), ..Action::new(ActionKind::Revise, Target::Turn(Turn(1)), Later::Keep) };
    vec![
        create_scenario("Regenerate", create_task(ActionKind::Regenerate, 5, Later::Keep)),
        create_scenario("Regenerate only this turn", create_task(ActionKind::Regenerate, 1, Later::Keep)),
        create_scenario("Continue", create_task(ActionKind::Continue, 5, Later::Keep)),
        create_scenario("Rewind", create_task(ActionKind::Discard, 2, Later::Drop)),
        create_scenario("Undo", create_task(ActionKind::Undo, 5, Later::Keep)),
        create_scenario("Edit answer, in slices", Task::Action(edit)),
    ]
});

fn create_task(kind: ActionKind, turn: u32, later: Later) -> Task {
    Task::Action(Action::new(kind, Target::Turn(Turn(turn)), later))
}

/// The expected contexts come from the planner alone, with no executor.
fn create_scenario(name: &'static str, task: Task) -> Scenario {
    let mut host = HOST.clone();
    let old_context = read_context(&host);
    if host.run_task(&task).unwrap() {
        host.complete_turn("new answer");
    }
    Scenario { name, task, old_context, new_context: read_context(&host) }
}

/// The context without the new answer and the instruction to continue, which a fault after the commit may prevent.
fn read_context(host: &MemoryHost) -> Vec<String> {
    host.context().into_iter().filter(|line| line != "new answer" && line.len() < 20).collect()
}

/// Returns the finished simulation.
fn check_faults(scenario: &Scenario, writes_files: bool, faults: &[(u32, Fault)], seed: u64) -> Simulation {
    let case = format!("{}, writes_files {writes_files}, faults {faults:?}, seed {seed}", scenario.name);
    let mut simulation = Simulation::new(&HOST, writes_files, faults, seed);
    simulation.run_action(&scenario.task);
    let has_fault = |fault| simulation.injected.contains(&fault);
    let (is_torn, has_crashed) = (has_fault(Fault::PowerCut), has_fault(Fault::PowerCut) || has_fault(Fault::Kill));
    let is_disabled = has_fault(Fault::Disable);
    let is_new = simulation.has_committed();
    let expected_context = if is_new { &scenario.new_context } else { &scenario.old_context };
    // One start of the host is enough, unless a single write was torn.
    if !is_torn {
        assert_eq!(&read_context(&simulation.host), expected_context, "{case}");
    }
    simulation.open_session();
    assert_eq!(&read_context(&simulation.host), expected_context, "{case}");
    assert_eq!(simulation.files, [is_new && writes_files; 2], "{case}");
    assert_eq!(simulation.is_host_state_new(), is_new, "{case}");
    assert!(!simulation.has_intent_file && !simulation.has_file_intent, "{case}");
    assert!(
        is_disabled || !actions::needs_reconciliation(&simulation.host, simulation.host.session().history),
        "{case}"
    );
    match simulation.replies[..] {
        // The reply to an operation that makes a request does not wait for a flush.
        [Effect::Resolve { .. }] => {
            assert!(is_new || (has_crashed && !writes_files && makes_request(scenario)), "{case}")
        }
        [Effect::Reject { .. }] => assert!(!is_new, "{case}"),
        [] => assert!(has_crashed, "{case}"),
        _ => panic!("more than one reply: {case}"),
    }
    simulation
}

fn makes_request(scenario: &Scenario) -> bool {
    matches!(&scenario.task, Task::Action(action) if matches!(action.kind, ActionKind::Regenerate | ActionKind::Continue))
}

#[test]
fn with_no_fault_each_operation_commits() {
    for scenario in &*SCENARIOS {
        let simulation = check_faults(scenario, true, &[], 0);
        assert!(simulation.has_committed(), "{}", scenario.name);
        assert_eq!(simulation.reconciliation_count, u32::from(scenario.name == "Regenerate only this turn"));
    }
}

#[test]
fn one_fault_at_every_effect_leaves_the_old_state_or_the_new() {
    for scenario in &*SCENARIOS {
        for fault in FAULTS {
            let outcomes: Vec<_> = (0..)
                .map(|point| check_faults(scenario, true, &[(point, fault)], point.into()))
                .take_while(|simulation| !simulation.injected.is_empty())
                .map(|simulation| simulation.has_committed())
                .collect();
            assert!(outcomes.contains(&true) && outcomes.contains(&false), "{}, {fault:?}", scenario.name);
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 128,
        rng_seed: RngSeed::Fixed(27),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn several_faults_in_any_schedule_leave_the_old_state_or_the_new(
        scenario in 0..SCENARIOS.len(),
        writes_files: bool,
        faults in prop::collection::vec((0..30u32, prop::sample::select(&FAULTS[..])), 1..5),
        seed: u64,
    ) {
        check_faults(&SCENARIOS[scenario], writes_files, &faults, seed);
    }
}
