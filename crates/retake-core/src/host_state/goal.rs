//! Restores the goal through the host's goal service, since the host validates each goal event against the previous.

use retake_log::Seq;
use serde::Serialize;

use super::authors::{self, Author};
use super::events;
use super::path_change::PathChange;
use crate::session::Log;

const CHANGE: &str = "goal/change";

/// One call to the host's goal service.
#[derive(Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "operation", rename_all = "camelCase", rename_all_fields = "camelCase")]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub enum GoalStep {
    Clear,
    Create { objective: String, max_goal_rounds: u32 },
    Edit { objective: String, max_goal_rounds: u32 },
    Pause,
    Complete,
    Block { code: String, message: String },
}

#[derive(Debug, PartialEq, Eq)]
enum Phase {
    Active,
    Paused,
    Complete,
    Blocked { code: String, message: String },
}

struct Goal {
    id: String,
    objective: String,
    max_rounds: u32,
    phase: Phase,
}

fn read_goal(log: &dyn Log, seq: Option<Seq>) -> Option<Goal> {
    events::read_data(log, seq?, |data| {
        let goal = data.get("goal");
        let read_reason_field = |key| goal.get("blockedReason").get(key).string();
        let phase = match &*goal.get("phase").text()? {
            "active" => Phase::Active,
            "complete" => Phase::Complete,
            "blocked" => Phase::Blocked { code: read_reason_field("code")?, message: read_reason_field("message")? },
            _ => Phase::Paused,
        };
        let (id, objective) = (goal.get("id").string()?, goal.get("objective").string()?);
        Some(Goal { id, objective, max_rounds: goal.get("maxGoalRounds").index()?, phase })
    })
}

fn get_author(log: &dyn Log, seq: Seq) -> Option<Author> {
    if events::has_step_called(log, seq, |name| name.is_any(&["create_goal", "update_goal"])) {
        return events::find_open_turn(log, seq).map(Author::Take);
    }
    // Stop pauses a goal and its last round blocks it. Neither event makes the user its author.
    let is_phase_change =
        events::data_matches(log, seq, |data| data.get("operation").is_any(&["pause", "resume", "block"]));
    (!is_phase_change).then_some(Author::User)
}

/// Plans the calls that restore the goal. An active goal is restored as paused, so that no action starts the model.
pub(super) fn plan_steps(log: &dyn Log, change: &PathChange) -> Vec<GoalStep> {
    let Some(transition) = authors::find_transition(log, change, &[CHANGE], &|seq| get_author(log, seq)) else {
        return Vec::new();
    };
    let current = read_goal(log, log.find_last(CHANGE, log.next_seq()));
    let Some(expected) = read_goal(log, transition.to) else {
        return current.map(|_| GoalStep::Clear).into_iter().collect();
    };
    let (objective, max_goal_rounds) = (expected.objective.clone(), expected.max_rounds);
    let has_same_definition =
        |goal: &Goal| goal.objective == expected.objective && goal.max_rounds == expected.max_rounds;
    let is_complete = |goal: &Goal| goal.phase == Phase::Complete;
    // Pause, resume and block events have no author, so ignore those phases when checking for a restored goal.
    let is_restored = |goal: &Goal| has_same_definition(goal) && is_complete(goal) == is_complete(&expected);
    if change.is_from_unknown && current.as_ref().is_some_and(is_restored) {
        return Vec::new();
    }
    // Edit the existing goal where the phase transition is valid, which preserves its id and round count.
    let can_reach = |goal: &Goal| match (&goal.phase, &expected.phase) {
        (Phase::Active, _) | (_, Phase::Complete) | (Phase::Paused, Phase::Active) => true,
        (from, to) => from == to,
    };

    let mut steps = Vec::new();
    let phase = match current {
        Some(goal) if can_reach(&goal) && (goal.id == expected.id || has_same_definition(&goal)) => {
            steps.extend((!has_same_definition(&goal)).then_some(GoalStep::Edit { objective, max_goal_rounds }));
            goal.phase
        }
        other => {
            steps.extend(other.map(|_| GoalStep::Clear));
            steps.push(GoalStep::Create { objective, max_goal_rounds });
            Phase::Active
        }
    };
    steps.extend(match expected.phase {
        Phase::Active | Phase::Paused => (phase == Phase::Active).then_some(GoalStep::Pause),
        reached if reached == phase => None,
        Phase::Complete => Some(GoalStep::Complete),
        Phase::Blocked { code, message } => Some(GoalStep::Block { code, message }),
    });
    steps
}
