//! Read-only queries.

mod anchors;
mod effects;
mod inspect;

pub use anchors::{Anchor, Anchors, list_anchors};
pub use effects::Effect;
pub use inspect::{DisplacedTake, Inspection, inspect_target};
