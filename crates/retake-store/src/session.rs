//! Reads the transcript of a session, whether or not the host would load its log.

use retake_core::transcript::{Depth, Excerpt, Reader, Transcript};
use retake_log::json::{Json, Parser};
use retake_log::repair::{Ignorable, visit_readable_events};
use retake_log::rules::{Code, Header, Kind};

use crate::read::{Validation, validate_log};
use crate::repair::plan_rows;
use crate::salvage::Salvage;
use crate::source::Source;
use crate::verdict::Verdict;

#[derive(Debug)]
pub struct Session {
    pub verdict: Verdict,
    pub transcript: Transcript,
    /// Whether a repair would make the log valid. `None` if it is undamaged, or if the repair needs the user's consent.
    pub repairable: Option<bool>,
}

impl Session {
    /// Reads `log`. A damaged log is read as repaired or, if it is unrepairable, line by line.
    pub fn read(log: &impl Source, depth: Depth) -> Self {
        let mut reader = Reader::default();
        let Validation { verdict, loader } =
            validate_log(log, &|kind, row| Some(Excerpt::read(kind, row, depth)), &mut |_, excerpt| {
                reader.push(excerpt)
            });
        let transcript = reader.finish(loader.as_ref().map(|loader| loader.rules().surface()));
        let mut session = Self { verdict, transcript, repairable: None };
        if session.verdict.is_damaged() {
            let DamagedSession { header, transcript, repairable } = DamagedSession::read(log, depth);
            session.repairable = repairable;
            session.verdict.header = session.verdict.header.or(header);
            if transcript.turns.len() >= session.transcript.turns.len() {
                session.transcript = transcript;
            }
        }
        session
    }
}

/// The recoverable content of a damaged log.
pub struct DamagedSession {
    pub header: Option<Header>,
    pub transcript: Transcript,
    pub repairable: Option<bool>,
}

impl DamagedSession {
    pub fn read(log: &impl Source, depth: Depth) -> Self {
        let Ok(salvage) = Salvage::new(log) else {
            return Self { header: None, transcript: Transcript::default(), repairable: Some(false) };
        };
        let (mut reader, mut parser) = (Reader::default(), Parser::default());
        let mut push_row = |row: Json<'_>| reader.push(Excerpt::read(Kind::from_row(row), row, depth));
        let plan = match plan_rows(&salvage, &Ignorable::Any) {
            Ok(plan) => plan,
            Err(error) => {
                let header = visit_readable_events(&salvage, push_row);
                let may_be_newer = matches!(error.code, Code::UnknownEvent | Code::NewerFormat);
                return Self { header, transcript: reader.finish(None), repairable: (!may_be_newer).then_some(false) };
            }
        };
        let rules = plan.write(&salvage, &mut |line| {
            if let Some(row) = parser.parse(line).ok().filter(|row| row.get("seq").exists()) {
                push_row(row);
            }
            Ok(())
        });
        let needs_consent = plan.changes.iter().any(|change| change.code == Code::UnknownEvent);
        Self {
            header: Some(plan.header().clone()),
            transcript: reader.finish(rules.as_ref().ok().map(|rules| rules.surface())),
            repairable: (!needs_consent).then_some(true),
        }
    }
}
