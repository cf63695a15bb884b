//! TypeScript declarations of the types that are serialized to the plugin.

use ts_rs::{Config, TS};

use crate::attribute::*;
use crate::git::UserConfig;
use crate::plan::*;
use crate::record::*;
use crate::report::*;
use crate::scan::ScanOptions;
use crate::selection::*;
use crate::tools::{self, CallKind, ToolCall};
use crate::unscanned::*;
use crate::versions::*;

pub fn generate_typescript() -> String {
    macro_rules! declare {
        ($($name:ty),*) => {
            [$(format!("{}export {}\n", <$name>::docs().unwrap_or_default(), <$name>::decl(&Config::new()))),*]
        };
    }
    let record = declare![
        State,
        Metadata,
        Author,
        AttributionUncertainty,
        IncompleteReason,
        Change,
        Command,
        Entry,
        StoredEntry
    ];
    let git =
        declare![GitState, Commit, GitChange, IndexChange, UserConfig, RepositoryPlan, GitObstacle, GitObstacleKind];
    let recording = declare![ToolCall, CallKind, ScanOptions, RunningCall, Interval, StepEntry];
    let unscanned = declare![TimeSpan, CheckResult, UnscannedPath, DeferredCheckRequest, EntryUpdate];
    let selection = declare![Operation, LoggedTurn, LoggedCall, Direction, ExpectedCall, RecordQuery];
    let plan =
        declare![PlanRequest, PlanRecord, Choice, OpenState, FilesInspection, FilePlan, Effect, SkipReason, Write];
    let replies = declare![
        Execution,
        FilesReply,
        FileOutcome,
        Outcome,
        KeptFile,
        ReportRequest,
        Report,
        HistoryEntry,
        FileVersion
    ];
    // As constants, so that a host in which no tool may write never loads the wasm.
    let lists = [
        ("NON_WRITING", &tools::get_non_writing_tools()[..]),
        ("DELEGATING", tools::DELEGATING),
        ("EDITING", tools::EDITING),
    ]
    .map(|(name, tools)| format!("export const {name}_TOOLS: readonly string[] = {tools:?};\n"));
    let subagents_call = [format!("export const SUBAGENTS_CALL = {SUBAGENTS_CALL:?};\n")];
    [&record[..], &git, &recording, &unscanned, &selection, &plan, &replies, &lists, &subagents_call]
        .concat()
        .join("\n")
}
