//! Reads a log as the host does. This module never writes or locks.

use retake_log::context::{Context, extract_message};
use retake_log::json::Json;
use retake_log::rules::{Header, Kind, Loader, Row, Rules};

use crate::rows::Rows;
use crate::source::{self, Source};
use crate::verdict::{Finding, Verdict};

/// Validates `log`, and reports whether the host would load it.
pub fn check_log(log: &impl Source) -> Verdict {
    validate_log(log, &|_, _| None, &mut |_, ()| {}).verdict
}

/// Returns the verdict and the JSON messages of the model context, or `None` if the host would reject the rows.
pub fn read_context(log: &impl Source) -> (Verdict, Option<Vec<Vec<u8>>>) {
    let mut context = Context::default();
    let Validation { verdict, loader } =
        validate_log(log, &extract_message, &mut |rules, message| context.push(rules, message));
    (verdict, loader.map(|loader| context.finish(loader.rules())))
}

pub(crate) struct Validation {
    pub verdict: Verdict,
    /// `None` if the host would reject the log's contents.
    pub loader: Option<Loader>,
}

/// Validates the rows, and passes `sink` the result of `extract` for each row that the host keeps.
pub(crate) fn validate_log<S: Source, T: Send>(
    log: &S,
    extract: &(dyn Fn(Kind, Json<'_>) -> Option<T> + Sync),
    sink: &mut dyn FnMut(&Rules, T),
) -> Validation {
    let (mut header, mut findings): (Option<Header>, _) = (None, Vec::new());
    let loader = source::open_with_encoding(log, |opened, detected| {
        let rows = Rows::open::<S::Codec>(opened, log.encoding_from_name().unwrap_or(detected))?;
        let mut loader = Loader::new(header.insert(rows.header.clone()));
        let end = rows.read::<S::Codec, T>(log.vocabulary(), extract, |row: &Row, extra, in_complete_frame| {
            if let (true, Some(extra)) = (loader.push(row, in_complete_frame)?, extra) {
                sink(loader.rules(), extra);
            }
            Ok(())
        })?;
        findings.extend(end.into_iter().chain(loader.finish()?.into_iter().map(Finding::from)));
        Ok(loader)
    });
    let loader = loader.map_err(|fault| findings.push(fault)).ok();
    findings.extend(header.as_ref().and_then(|header| header.check_origin().err()).map(Finding::from));
    findings.extend(header.as_ref().and_then(|header| log.find_misplacement(header)).map(Finding::from));
    Validation { verdict: Verdict::new(header, findings), loader }
}
