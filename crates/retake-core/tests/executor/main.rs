//! The executor, with no host.

mod faults;
#[allow(dead_code)]
#[path = "../plans/memory_host.rs"]
mod memory_host;
mod simulation;
mod transitions;
