//! Parses and validates the body of an HTTP request.

use retake_log::Turn;
use retake_log::json::{Json, Parser};
use serde::{Deserialize, Serialize};

use crate::error::{ActionError, ErrorCode};
use crate::view::Later;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum ActionKind {
    Regenerate,
    Continue,
    Discard,
    Restore,
    Revise,
    Undo,
    Redo,
}

impl ActionKind {
    /// Whether it acts on a take. The others act on the operation log.
    pub fn has_target(self) -> bool {
        !matches!(self, Self::Undo | Self::Redo)
    }
}

/// The take to act on.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Target {
    Turn(Turn),
    MessageId(String),
    /// The displayed take that has this many takes after it.
    FromEnd(usize),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Action {
    pub kind: ActionKind,
    pub target: Target,
    pub later: Later,
    /// The edited question or answer.
    pub text: Option<String>,
    pub hint: Option<String>,
    /// The indexes of the question's attachments to keep, if not all.
    pub attachments: Option<Vec<usize>>,
    /// The takes that the user has selected by paging, in display order.
    pub selected_takes: Vec<Turn>,
    /// For Undo and Redo, the id of the operation that the caller expects them to act on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "ts", ts(optional))]
    pub operation: Option<Turn>,
}

impl Action {
    pub fn new(kind: ActionKind, target: Target, later: Later) -> Self {
        Self {
            kind,
            target,
            later,
            text: None,
            hint: None,
            attachments: None,
            selected_takes: Vec::new(),
            operation: None,
        }
    }
}

/// The fields that the bodies of all routes share.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Request {
    pub session_id: String,
    pub target: Target,
    pub selected_takes: Vec<Turn>,
    /// The action that the route runs, or the one that `inspect` previews.
    pub action: Option<Action>,
    /// The revision that the user confirmed the action at.
    pub revision: Option<Turn>,
    /// Whether to stop a running turn first.
    pub stop: bool,
}

/// The routes that require no target, besides those of Undo and Redo.
const UNTARGETED_ROUTES: &[&str] = &["context", "command", "join", "file-history", "file-content"];

impl Request {
    pub fn parse(route: &str, body: &str) -> Result<Self, ActionError> {
        let mut parser = Parser::default();
        let body = parser
            .parse(body.as_bytes())
            .map_err(|error| create_bad_request(format!("The body must be a JSON object: {error}.")))?;
        if !body.is_object() {
            return Err(create_bad_request("The body must be a JSON object."));
        }
        let session_id = read_string_field(body, "sessionId")?
            .filter(|id| !id.is_empty())
            .ok_or_else(|| create_bad_request("`sessionId` is missing."))?;
        let kind: Option<ActionKind> = match route {
            "inspect" => read_field(body, "action", "the name of an action", |name| parse_variant(&name.text()?))?,
            _ => parse_variant(route),
        };
        let turn = |value: Json<'_>| value.index().map(Turn);
        let target = match (read_field(body, "turn", "a turn number", turn)?, read_string_field(body, "messageId")?) {
            (Some(_), Some(_)) => return Err(create_bad_request("Give `turn` or `messageId`, not both.")),
            (Some(turn), None) => Target::Turn(turn),
            (None, Some(id)) => Target::MessageId(id),
            (None, None) if UNTARGETED_ROUTES.contains(&route) || kind.is_some_and(|kind| !kind.has_target()) => {
                Target::FromEnd(0)
            }
            (None, None) => return Err(create_bad_request("`turn` or `messageId` is missing.")),
        };
        let selected_takes =
            read_field(body, "browsing", "a list of turn numbers", |value| read_list(value, turn))?.unwrap_or_default();
        let later =
            read_field(body, "later", r#""keep" or "drop""#, |name| parse_variant(&name.text()?))?.unwrap_or_default();
        let indexes = |value| read_list(value, |index| Some(index.index()? as usize));
        let (new_text, hint) = (read_string_field(body, "text")?, read_string_field(body, "hint")?);
        let attachments = read_field(body, "attachments", "a list of indexes", indexes)?;
        let operation = read_field(body, "operation", "the `id` of an operation", turn)?;
        Ok(Self {
            session_id,
            action: kind.map(|kind| Action {
                kind,
                target: target.clone(),
                later,
                text: new_text,
                hint,
                attachments,
                selected_takes: selected_takes.clone(),
                operation,
            }),
            target,
            selected_takes,
            revision: read_field(body, "revision", "what `inspect` gave", turn)?,
            stop: read_field(body, "stop", "true or false", |value| value.is_bool().then(|| value.is_true()))?
                .unwrap_or(false),
        })
    }
}

fn create_bad_request(message: impl Into<String>) -> ActionError {
    ErrorCode::BadRequest.with_message(message)
}

/// Returns the enum variant whose serialized name is `name`.
fn parse_variant<'a, Variant: Deserialize<'a>>(name: &str) -> Option<Variant> {
    Variant::deserialize(serde_json::Value::from(name)).ok()
}

fn read_list<Item>(value: Json<'_>, read: impl Fn(Json<'_>) -> Option<Item>) -> Option<Vec<Item>> {
    value.is_array().then(|| value.items().map(read).collect())?
}

/// Reads the field `key` of `body`. An absent or null field is `None`. `expected` describes a valid value for the
/// error.
fn read_field<'a, Value>(
    body: Json<'a>,
    key: &str,
    expected: &str,
    read: impl Fn(Json<'a>) -> Option<Value>,
) -> Result<Option<Value>, ActionError> {
    match body.get(key) {
        value if value.is_nullish() => Ok(None),
        value => read(value).map(Some).ok_or_else(|| create_bad_request(format!("`{key}` must be {expected}."))),
    }
}

fn read_string_field(body: Json<'_>, key: &str) -> Result<Option<String>, ActionError> {
    if body.get(key).has_lone_surrogate() {
        return Err(create_bad_request(format!("`{key}` holds half of a surrogate pair, which providers reject.")));
    }
    read_field(body, key, "a string", Json::string)
}
