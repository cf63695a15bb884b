//! The validation rules of the host's session loader.
//!
//! [`Row::decode`] validates one line in isolation and reduces it to the fields that the rules need. [`Rules`] consumes
//! rows in order and validates each against the preceding ones.
//!
//! ```
//! use retake_log::rules::{Code, Position, Rules};
//! use retake_log::{Seq, Turn};
//!
//! let between_steps =
//!     Position { next_seq: Seq(9), turn: Some(Turn(1)), step: None, surface: vec![Seq(4)], system_head: true };
//! let attempt = r#"{"type":"assistant/attempt","seq":9,"time":0,"data":{"turn":1,"step":1,"stream":[]}}"#;
//! assert_eq!(Rules::resume(between_steps).accept_line(attempt).unwrap_err().code, Code::OutsideStep);
//! ```

mod admission;
mod closers;
mod coercion;
mod compaction;
mod dispatches;
mod fold;
mod header;
mod inbox;
mod kind;
mod lineage;
mod loader;
mod message;
mod meter;
mod problem;
mod request;
mod retries;
mod row;
mod sections;
mod settings;
mod sources;
mod surface;
mod timing;
mod titles;
mod turns;

pub(crate) use admission::parse_synthetic_result_number;
pub use fold::{Position, Rules};
pub(crate) use header::HEADER_KEYS;
pub use header::{FORMAT_VERSION, Header};
pub use kind::{Kind, Vocabulary};
pub use loader::{Loader, MAX_INVALID_LINES};
pub use problem::{Code, Problem};
pub(crate) use row::ROW_KEYS;
pub use row::Row;
pub(crate) use sources::SeqRange;
pub use surface::Node;
pub use turns::OpenCall;
