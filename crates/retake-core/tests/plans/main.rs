//! Plans, against a session in memory.

mod broken_turns;
mod cases;
mod eviction;
mod memory_host;
mod operations;
mod page;
mod random_sessions;
mod reference_model;
mod steps;
