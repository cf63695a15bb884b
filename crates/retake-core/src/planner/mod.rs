//! The planner makes the model's context equal to a path.
//!
//! An action builds a [`PlanRequest`]. [`PreparedPlan::new`] computes the target context and its difference from the
//! current one. [`PreparedPlan::write_events`] then returns the events that apply the difference: it retains the
//! matching messages, removes the others, and appends the missing ones.
//!
//! [`plan_kept_text`], [`plan_recovery`] and [`evict_kept_text`] plan for a failing step.

mod batch;
mod call_ids;
mod copy;
mod difference;
mod eviction;
mod failure;
mod keep;
mod notices;
mod ownership;
mod persistent_context;
mod prepared_plan;
mod question;
mod replay_state;
mod request;
mod snapshot;
mod split;
mod target_context;

pub use batch::{IdGenerator, OpenStep, Plan, create_plugin_message};
pub use eviction::evict_kept_text;
pub use keep::{plan_kept_text, plan_recovery};
pub use prepared_plan::{Admission, PathDifference, PreparedPlan};
pub use question::Question;
pub use request::{Amendment, InitialMessages, OperationIntent, PlanRequest, Rewrite};
pub use target_context::list_take_messages;
