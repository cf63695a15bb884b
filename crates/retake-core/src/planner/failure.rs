//! Classifies a failed attempt by whether the content of its request can have caused the failure.

use retake_log::json::Json;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum RequestFault {
    /// The request exceeds the model's context window.
    Overflow,
    /// The provider refused the request before the model produced any output.
    Rejection,
}

const REJECTION_CODES: &[&str] = &["INVALID_REQUEST", "CONTENT_REFUSED"];
/// An adapter reports the HTTP status in `status`, or at the start of the message.
const REJECTION_STATUSES: [u32; 3] = [400, 422, 451];
/// Gateways also report a content filter as 403, as 500 or as a stop reason, which only the message distinguishes.
const FILTER_KEYWORDS: &[&str] = &[
    "content_filter",
    "content filter",
    "content_policy",
    "content policy",
    "moderation",
    "sensitive",
    "safety",
    "prohibited",
    "inappropriate",
    "refusal",
    "敏感",
    "违规",
    "审核",
];

impl RequestFault {
    /// Reads the `stream` of an `assistant/attempt`. Returns `None` for any other failure, such as an outage.
    pub fn from_stream(stream: Json<'_>) -> Option<Self> {
        let failure = stream.items().last()?.get("chunk").get("reason").get("failure");
        let code = failure.get("code");
        if code.is("CONTEXT_WINDOW_EXCEEDED") {
            return Some(Self::Overflow);
        }
        let has_output = stream.items().any(|record| !record.get("chunk").get("type").is_any(&["usage", "finish"]));
        let message = failure.get("message").text()?.to_ascii_lowercase();
        let status = failure.get("status").index().or_else(|| message.get(..3)?.parse().ok());
        let is_refused = code.is_any(REJECTION_CODES)
            || status.is_some_and(|status| REJECTION_STATUSES.contains(&status) && !code.is("QUOTA"))
            || FILTER_KEYWORDS.iter().any(|keyword| message.contains(keyword));
        (is_refused && !has_output).then_some(Self::Rejection)
    }
}
