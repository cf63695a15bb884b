//! The `dsh-retake` command, which inspects and repairs DeepSeek Harness session logs.
//!
//! # Overview
//!
//! This crate only parses arguments and formats output. Log rules are in `retake-log`, transcripts in `retake-core`,
//! and file access in `retake-store`. `scan` resolves the arguments to logs and reads them in parallel; each module in
//! `commands` fills one `output::Report` per log, and the reports are printed in order.
//!
//! # Example
//!
//! ```text
//! dsh-retake check
//! dsh-retake repair a78c --write
//! ```
//!
//! `docs/cli.md` documents the output and the exit status.

mod args;
mod commands;
mod output;
mod scan;
mod style;
mod table;

use std::io::ErrorKind;
use std::process::ExitCode;

use clap::Parser;

use crate::output::{Failure, Status};

fn main() -> ExitCode {
    let status = match commands::run_command(args::Args::parse()) {
        Ok(status) => status,
        Err(Failure::Output(error)) if error.kind() == ErrorKind::BrokenPipe => Status::Success,
        Err(failure) => {
            output::print_error(&failure.to_string());
            Status::CouldNotRun
        }
    };
    ExitCode::from(status as u8)
}
