//! TypeScript declarations of the types that are serialized for the plugin.

use retake_log::event::Ending;
use retake_log::stream::Usage;
use retake_log::{Run, Seq, Step, Turn};
use ts_rs::{Config, TS};

use crate::actions::*;
use crate::answer::{Answer, Part, TextSegment, UncommittedOutput};
use crate::commands::COMMANDS;
use crate::error::*;
use crate::executor;
use crate::history::{
    ContinuationKind, LastText, Operation, OperationKind, ResumeCause, StepRange, TakeState, TurnList, TurnRange,
};
use crate::host_state::{ForkSeed, GoalStep, Setting, StateChanges, StateRecovery, TitleChange, Work};
use crate::journal::JournalHeader;
use crate::planner::PathDifference;
use crate::query::*;
use crate::view::*;

pub fn generate_typescript() -> String {
    macro_rules! declare {
        ($($name:ty),*) => {
            [$(format!("{}export {}\n", <$name>::docs().unwrap_or_default(), <$name>::decl(&Config::new()))),*]
        };
    }
    let view = declare![
        Seq,
        Turn,
        Step,
        View,
        Row,
        TurnView,
        QuestionTakes,
        Take,
        TakeState,
        BrokenTurn,
        Ending,
        LastText,
        ContinuationKind,
        ResumeCause,
        Usage
    ];
    let api = declare![
        ActionError,
        ErrorCode,
        Later,
        Anchors,
        Anchor,
        Regenerated,
        Run,
        Inspection,
        Effect,
        Operation,
        OperationKind
    ];
    let server = declare![
        Request,
        Action,
        ActionKind,
        Target,
        Task,
        Start,
        PathDifference,
        StepRange,
        TurnList,
        TurnRange,
        Fork,
        JournalHeader
    ];
    let answer = declare![Answer, TextSegment<Part>, Part, UncommittedOutput];
    let state = declare![StateChanges, StateRecovery, Setting, GoalStep, Work, TitleChange, ForkSeed];
    let commands = [format!("export const COMMANDS = {:#} as const;\n", serde_json::json!(COMMANDS))];
    let executor = declare![
        executor::Event,
        executor::Effect,
        executor::ExecutionId,
        executor::OperationTraits,
        executor::ContextStatus,
        executor::TurnOutcome,
        executor::CancelCause,
        executor::AbortReason
    ];
    [&view[..], &executor, &answer, &api, &state, &server, &commands].concat().join("\n")
}
