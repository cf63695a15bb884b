//! Tests the displayed text of a take.

mod exact_continuations;
mod inexact_continuations;
mod loops;
