//! The event types that the host defines.

use std::fmt;

use crate::json::Json;

macro_rules! kinds {
    ($($name:ident = $text:literal,)*) => {
        /// An event type. Only types with validation rules have their own variant.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Kind {
            $($name,)*
            /// A type that the host knows and loads without validating its data.
            Unchecked,
            Unknown,
        }

        impl Kind {
            /// Reads the `type` field of `row`.
            pub fn from_row(row: Json<'_>) -> Self {
                match row.get("type").text().as_deref() {
                    $(Some($text) => Self::$name,)*
                    Some(name) if UNCHECKED.contains(&name) => Self::Unchecked,
                    _ => Self::Unknown,
                }
            }

            pub fn as_str(self) -> &'static str {
                match self {
                    $(Self::$name => $text,)*
                    Self::Unchecked | Self::Unknown => "event",
                }
            }
        }
    };
}

kinds! {
    TurnStart = "turn/start",
    TurnEnd = "turn/end",
    StepStart = "step/start",
    StepEnd = "step/end",
    System = "system/message",
    Developer = "developer/message",
    User = "user/message",
    Assistant = "assistant/message",
    Attempt = "assistant/attempt",
    ToolCall = "tool/call",
    ToolResult = "tool/result",
    DispatchStart = "tool/ptc-dispatch-start",
    Dispatch = "tool/ptc-dispatch",
    Inbox = "agent/inbox/spliced",
    Delivery = "session-log-deepseek/delivery-accepted",
    RequestHeader = "request/header",
    RequestContext = "request/context",
    Retry = "llm/retry",
    RetryStarted = "llm/retry-started",
    Title = "session/title",
    TitleRequest = "session/title-llm-request",
    CommandRun = "command/run",
    CommandDone = "command/done",
    CompactionStart = "compaction/start",
    Summary = "compaction/summary",
    CompactionEnd = "compaction/end",
    Prune = "compaction/prune",
    ImageOffload = "image/offload",
    EndSeed = "session/end-seed",
    Catalog = "subagent/catalog",
    Descriptor = "subagent/descriptor",
    ModelPolicy = "subagent/model-selection-policy",
    TeamMessage = "team/message/queued",
    AgentPreset = "agent-preset/selected",
    ModelSelection = "model/selection",
    PlanMode = "plan/mode",
    Todos = "todo/write",
    WorkingDirectory = "working-directory/change",
    PermissionPreset = "permission/preset",
    SandboxMode = "sandbox/mode",
    ApprovalPolicy = "approval/policy",
}

/// Newer hosts add types within the same format. DSH 0.2.1 lacks `action-cards/decision`, `environment/change`,
/// `team/mode` and `workspace-root/change`.
const UNCHECKED: &[&str] = &[
    "action-cards/decision",
    "approval/asked",
    "approval/decided",
    "deliverables/presented",
    "environment/change",
    "feedback/message-delete",
    "feedback/message-put",
    "feedback/record",
    "goal/change",
    "hook/invoked",
    "hook/result",
    "job/registered",
    "job/settled",
    "schedule/change",
    "team/member",
    "team/message/delivered",
    "team/mode",
    "team/task",
    "tool-workflow/agent-end",
    "tool-workflow/agent-start",
    "tool-workflow/run-end",
    "tool-workflow/run-start",
    "web/deepseek-search-llm-request",
    "workspace-root/change",
    "workspace/changes",
];

/// The set of known event types.
#[derive(Clone, Debug, Default)]
pub enum Vocabulary {
    /// The types of all supported host versions.
    #[default]
    BuiltIn,
    /// The types that a running host reports.
    Host(Vec<String>),
}

impl Vocabulary {
    /// Returns the kind of `row`. A type known to the host but not to this crate is `Unchecked`.
    pub fn resolve_kind(&self, row: Json<'_>) -> Kind {
        match (Kind::from_row(row), self) {
            (Kind::Unknown | Kind::Unchecked, Self::Host(types)) => {
                let name = row.get("type");
                if types.iter().any(|known| name.is(known)) { Kind::Unchecked } else { Kind::Unknown }
            }
            (kind, _) => kind,
        }
    }
}

impl Kind {
    /// The `role` of the event's message, or `None` if the event does not add to the surface.
    pub fn role(self) -> Option<&'static str> {
        match self {
            Self::System => Some("system"),
            Self::Developer => Some("developer"),
            Self::User => Some("user"),
            Self::Assistant => Some("assistant"),
            Self::ToolResult => Some("tool"),
            _ => None,
        }
    }

    /// Returns the surface message in the event's `data`, or a missing value.
    pub fn get_message(self, data: Json<'_>) -> Json<'_> {
        match self {
            Self::User => data,
            _ if self.role().is_some() => data.get("message"),
            _ => Json::default(),
        }
    }

    /// Returns the array of non-surface messages in the event's `data`.
    pub fn get_message_list(self, data: Json<'_>) -> Option<Json<'_>> {
        match self {
            Self::Inbox => Some(data.get("inserted")),
            Self::TitleRequest => Some(data.get("messages")),
            _ => None,
        }
    }

    /// Iterates over all messages in the event's `data`.
    pub fn list_messages(self, data: Json<'_>) -> impl Iterator<Item = Json<'_>> {
        let own = Some(self.get_message(data)).filter(|message| message.exists());
        own.into_iter().chain(self.get_message_list(data).unwrap_or_default().items())
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}
