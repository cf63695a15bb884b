//! Command-line arguments. The doc comments below are the `--help` text.

use std::path::PathBuf;

use clap::{Parser, Subcommand, ValueHint};

const AFTER_HELP: &str = "\
A SESSION is a log file, an exported ZIP, a folder of either, or a session id or the start of one.
With none, every session under $DSH_HOME (default ~/.dsh) is read.

Exit status: 0 fine, 1 problems found, 2 could not run.";

/// Find lost answers in DeepSeek Harness sessions, show what the model sees, and check and repair logs.
#[derive(Debug, Parser)]
#[command(name = "dsh-retake", version, after_help = AFTER_HELP)]
pub struct Args {
    #[command(subcommand)]
    pub command: Command,
    /// Print JSON Lines
    #[arg(long, global = true)]
    pub json: bool,
}

#[derive(Debug, Subcommand)]
pub enum Command {
    /// List sessions, newest first, with their titles, turns, lost answers and health
    List(Sessions),
    /// Print streamed text that failed turns never kept
    Lost(Sessions),
    /// Print the conversation as Markdown, with replaced answers and kept text marked
    Show(Sessions),
    /// Print the messages that the model would be sent
    Context(Sessions),
    /// Tell whether DSH will load a log; if not, where, why, and whether repair can help
    Check(Sessions),
    /// Print what a repair of a damaged log would change; with --write or --out, make it
    Repair(RepairArgs),
    /// Print a script that completes this command in a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(Debug, clap::Args)]
pub struct RepairArgs {
    #[command(flatten)]
    pub sessions: Sessions,
    /// Replace each damaged log, keeping a backup beside it
    #[arg(long)]
    pub write: bool,
    /// Write a repaired copy of one log to a new file
    #[arg(long, value_name = "FILE", conflicts_with = "write", value_hint = ValueHint::FilePath)]
    pub out: Option<PathBuf>,
    /// Have DSH pass over events of this unknown type, such as a plugin's. Give it once for each type
    #[arg(long, value_name = "TYPE")]
    pub ignore_type: Vec<String>,
}

#[derive(Debug, clap::Args)]
pub struct Sessions {
    /// Log files, ZIPs, folders or session ids [default: every session under $DSH_HOME]
    #[arg(value_name = "SESSION", value_hint = ValueHint::AnyPath)]
    pub names: Vec<PathBuf>,
}
