//! Splits a plan at the points where other events may be appended.

use retake_log::rules::Kind;

use crate::planner::Plan;

/// No event of these kinds cites an earlier event of the plan, or is the replacement that a prune announces.
const GROUP_STARTS: [Kind; 3] = [Kind::User, Kind::Assistant, Kind::ToolCall];

/// Returns groups of consecutive events. Each must be appended at once, and cites no event of another group.
pub fn split_plan(Plan(events): &Plan) -> impl Iterator<Item = &[String]> {
    events.chunk_by(|_, event| {
        // The planner writes `type` first, and parsing a long message only for that would double the plan's cost.
        let kind = event.strip_prefix(r#"{"type":""#).and_then(|rest| rest.split('"').next());
        !GROUP_STARTS.iter().any(|start| Some(start.as_str()) == kind)
    })
}
