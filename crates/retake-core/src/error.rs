//! The errors with which an action is rejected.

use serde::Serialize;

/// A rejected action appends no events.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, thiserror::Error)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[error("{message}")]
#[cfg_attr(feature = "ts", ts(rename = "ActionErrorData"))]
pub struct ActionError {
    pub code: ErrorCode,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum ErrorCode {
    BadRequest,
    NotFound,
    Busy,
    /// The conversation changed after the user confirmed the action.
    Changed,
    Compacted,
    /// The question has an image, and the model accepts none.
    NoImages,
    NoQuestion,
    NothingToDo,
    Unsupported,
}

impl ErrorCode {
    pub fn with_message(self, message: impl Into<String>) -> ActionError {
        ActionError { code: self, message: message.into() }
    }
}
