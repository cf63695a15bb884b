//! A zero-copy JSON parser with the semantics of JavaScript's `JSON.parse`.
//!
//! The host loads logs with `JSON.parse`, which accepts input that typed parsers reject: lone surrogates, invalid
//! UTF-8, duplicate keys (the last wins) and `1.0` as an integer. A repair also needs the byte span of each value, so
//! that it can preserve all other bytes.
//!
//! ```
//! let mut parser = retake_log::json::Parser::default();
//! let row = parser.parse(br#"{"seq":3.0,"data":{"text":"cut \ud83d"}}"#).unwrap();
//! assert_eq!(row.get("seq").count(), Some(3));
//! assert!(row.get("data").get("text").has_lone_surrogate());
//! assert!(row.get("nothing").get("deeper").is_missing());
//! ```

mod edit;
mod parse;
mod strings;
mod value;

pub use edit::{Edits, quote_string};
pub use parse::{MAX_DEPTH, MAX_LINE_BYTES, Parser, SyntaxError};
pub use value::{Digest, Json, compute_digest};
