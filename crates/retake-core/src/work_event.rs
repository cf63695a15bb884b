//! Events about background work that outlives its turn and can trigger a new one: a subagent, a job, a goal, or a
//! question that the user may answer later. Each is identified by the host's id.

use retake_log::json::{Json, Parser};
use retake_log::rules::Kind;

use crate::format::format2::COPY_KEY;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum WorkEvent {
    /// A subagent was created. `name` is set by hosts after 0.2.1.
    Subagent {
        id: String,
        name: Option<String>,
    },
    /// A task was sent to the subagent with this id or name.
    Task(String),
    Job(String),
    JobEnded(String),
    /// The model asked the user a question in the call with this id.
    Question(String),
    /// The model called `create_goal`. Only this event distinguishes a model's goal from a user's.
    GoalCall,
    Goal(String),
    /// A message produced by the work with this id.
    Report(String),
    /// The message with which the host continues after a failure or a crash. Absent on 0.2.1.
    Retry,
}

fn read_recipient(arguments: Json<'_>) -> Option<String> {
    arguments.get("agent_id").string().or_else(|| arguments.get("agent").string())
}

impl WorkEvent {
    pub fn read(kind: Kind, row: Json<'_>) -> Option<Self> {
        let data = row.get("data");
        match kind {
            Kind::User => Self::from_message(data),
            Kind::ToolCall | Kind::DispatchStart => Self::from_call(data),
            Kind::Catalog => {
                Some(Self::Subagent { id: data.get("childId").string()?, name: data.get("name").string() })
            }
            Kind::Unchecked => match &*row.get("type").text()? {
                "job/registered" => data.get("jobId").string().map(Self::Job),
                "job/settled" => data.get("jobId").string().map(Self::JobEnded),
                "goal/change" if data.get("operation").is("create") => {
                    data.get("goal").get("id").string().map(Self::Goal)
                }
                _ => None,
            },
            _ => None,
        }
    }

    pub fn from_message(message: Json<'_>) -> Option<Self> {
        let source = Some(message.get("source")).filter(|source| source.get(COPY_KEY).is_missing())?;
        let id = match &*source.get("kind").text()? {
            "retry" | "session-auto-resume" => return Some(Self::Retry),
            "goal" => source.get("goalId").string(),
            "user-question-reply" => source.get("callId").string(),
            "subagent-settled" | "subagent-report" | "agent-message" => source.get("senderSessionId").string(),
            // The job id appears only in the message text.
            "tool-jobs" => {
                let text = message.get("content").first().get("text").text()?;
                text.strip_prefix("background job ")?.split_whitespace().next().map(String::from)
            }
            _ => None,
        };
        id.map(Self::Report)
    }

    /// `arguments` is a JSON string in a model's call, and an object in a program's call.
    fn from_call(call: Json<'_>) -> Option<Self> {
        let event = match &*call.get("name").text()? {
            "create_goal" => Self::GoalCall,
            "ask_user_question" => {
                Self::Question(call.get("subCallId").string().or_else(|| call.get("callId").string())?)
            }
            "send_message" => Self::Task(match call.get("arguments").text() {
                Some(text) => read_recipient(Parser::default().parse(text.as_bytes()).ok()?)?,
                None => read_recipient(call.get("arguments"))?,
            }),
            _ => return None,
        };
        call.get(COPY_KEY).is_missing().then_some(event)
    }
}
