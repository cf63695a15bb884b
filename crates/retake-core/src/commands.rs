//! The slash commands: their table and the grammar of their arguments. The server and the page both use them.
//!
//! ```
//! use retake_core::actions::Target;
//! use retake_core::commands::parse_command;
//!
//! assert_eq!(parse_command("rewind", " 3 ").unwrap().target, Target::FromEnd(2));
//! assert!(parse_command("discard", "all").is_err());
//! ```

use std::num::NonZeroUsize;

use serde::Serialize;

use crate::actions::{Action, ActionKind, Target};
use crate::error::{ActionError, ErrorCode};
use crate::view::Later;

/// The strings are in English, since the host does not pass the user's language to a command.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Command {
    pub name: &'static str,
    pub description: &'static str,
    /// The start of the reply when the command succeeds.
    pub success_text: &'static str,
    #[serde(rename = "argumentHint", serialize_with = "serialize_hint")]
    argument: Option<Argument>,
    #[serde(skip)]
    kind: ActionKind,
}

/// The optional text after a command's name.
#[derive(Clone, Copy, Debug)]
enum Argument {
    /// Any text, sent as the hint of the new take.
    Hint,
    /// The number of takes to remove from the end of the path. The default is 1.
    TakeCount,
}

fn serialize_hint<S: serde::Serializer>(argument: &Option<Argument>, serializer: S) -> Result<S::Ok, S::Error> {
    let hint = argument.map(|argument| match argument {
        Argument::Hint => "[hint]",
        Argument::TakeCount => "[questions to go back]",
    });
    hint.serialize(serializer)
}

pub const COMMANDS: [Command; 6] = [
    Command {
        name: "regenerate",
        description: "Answer the last question again",
        success_text: "Answering again",
        argument: Some(Argument::Hint),
        kind: ActionKind::Regenerate,
    },
    Command {
        name: "continue",
        description: "Go on with an unfinished answer",
        success_text: "Continuing",
        argument: None,
        kind: ActionKind::Continue,
    },
    Command {
        name: "discard",
        description: "Take the last turn out of the context",
        success_text: "Discarded",
        argument: None,
        kind: ActionKind::Discard,
    },
    Command {
        name: "rewind",
        description: "Go back to before an earlier question",
        success_text: "Rewound",
        argument: Some(Argument::TakeCount),
        kind: ActionKind::Discard,
    },
    Command {
        name: "undo",
        description: "Undo the last question or action; repeat to go further back",
        success_text: "Undid",
        argument: None,
        kind: ActionKind::Undo,
    },
    Command {
        name: "redo",
        description: "Redo what was last undone",
        success_text: "Redid",
        argument: None,
        kind: ActionKind::Redo,
    },
];

/// Returns the action for `/name input`. Its target is the last take, unless `input` gives a number of takes.
pub fn parse_command(name: &str, input: &str) -> Result<Action, ActionError> {
    let create_error = |reason| ErrorCode::BadRequest.with_message(format!("/{name} {reason}."));
    let command =
        COMMANDS.iter().find(|command| command.name == name).ok_or_else(|| create_error("is not a command"))?;
    let input = Some(input.trim()).filter(|input| !input.is_empty());
    let action = Action::new(command.kind, Target::FromEnd(0), Later::Keep);
    match (command.argument, input) {
        (None, None) => Ok(action),
        (None, Some(_)) => Err(create_error("takes no arguments")),
        (Some(Argument::Hint), hint) => Ok(Action { hint: hint.map(String::from), ..action }),
        (Some(Argument::TakeCount), count) => {
            let count = count.map_or(Ok(NonZeroUsize::MIN), str::parse);
            let count = count.map_err(|_| create_error("takes the number of questions to go back"))?;
            Ok(Action { target: Target::FromEnd(count.get() - 1), later: Later::Drop, ..action })
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_command_without_an_argument_targets_the_last_take() {
        for command in &COMMANDS {
            let action = parse_command(command.name, " \n").unwrap();
            assert_eq!((action.kind, action.target, action.hint), (command.kind, Target::FromEnd(0), None));
            assert_eq!(action.later == Later::Drop, command.name == "rewind");
        }
    }

    #[test]
    fn a_hint_is_trimmed_and_keeps_its_line_breaks() {
        assert_eq!(parse_command("regenerate", "\u{3000}短一点\nplease ").unwrap().hint.unwrap(), "短一点\nplease");
    }

    #[test]
    fn invalid_input_is_a_bad_request_that_names_the_command() {
        let counts = ["0", "-1", "1.5", "two", "1 2", "99999999999999999999999"].map(|count| ("rewind", count));
        for (name, input) in counts.into_iter().chain([("undo", "2"), ("redo", "all"), ("unknown", "")]) {
            let error = parse_command(name, input).unwrap_err();
            assert_eq!(error.code, ErrorCode::BadRequest);
            assert!(error.message.starts_with(&format!("/{name} ")), "{error}");
        }
    }
}
