//! Processes logs in parallel, and shows a progress bar after `BAR_DELAY`.

use std::collections::HashSet;
use std::io;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use retake_store::parallel::{get_thread_count, map_in_order};
use retake_store::{Error, Home, Input};

use crate::output::{Failure, Report, Status};

const MAX_THREADS: usize = 8;
const BAR_DELAY: Duration = Duration::from_millis(300);

pub struct Scan {
    pub inputs: Vec<Input>,
    /// The exit status from resolving the arguments.
    status: Status,
}

impl Scan {
    /// Resolves `names` to logs. An unresolvable argument is reported, and the others are still read.
    pub fn new(names: &[PathBuf]) -> Result<Self, Failure> {
        let (mut inputs, mut report) = (Vec::new(), Report::default());
        if names.is_empty() {
            inputs = Home::from_env()?.list_sessions()?;
        }
        for name in names {
            match Input::from_argument(name) {
                Ok(logs) if logs.is_empty() => {
                    report.push_error(Status::CouldNotRun, Error::NoLogs(name.clone()).to_string())
                }
                Ok(logs) => inputs.extend(logs),
                Err(error) => report.push_error(Status::CouldNotRun, error.to_string()),
            }
        }
        let mut seen = HashSet::new();
        inputs.retain(|input| seen.insert(input.path().to_owned()));
        Ok(Self { inputs, status: report.print()? })
    }

    /// Calls `read` for each input, prints the reports in order, and collects the return values.
    pub fn collect_reports<T: Send>(
        &self,
        read: impl Fn(&Input, &mut Report) -> T + Sync,
    ) -> io::Result<(Status, Vec<T>)> {
        let style = ProgressStyle::with_template("{bar:30} {pos}/{len} logs").map_err(io::Error::other)?;
        let bar = ProgressBar::with_draw_target(Some(self.inputs.len() as u64), ProgressDrawTarget::hidden())
            .with_style(style);
        let (mut status, mut values, mut started) = (self.status, Vec::new(), Some(Instant::now()));
        let process_input = |(): &mut (), input, emit: &mut dyn FnMut((T, Report)) -> bool| {
            let mut report = Report::default();
            emit((read(input, &mut report), report));
        };
        let outcome = map_in_order(
            get_thread_count(MAX_THREADS).min(self.inputs.len()),
            self.inputs.iter(),
            process_input,
            |(value, report)| {
                values.push(value);
                status = status.max(if report.is_empty() { report.status } else { bar.suspend(|| report.print())? });
                if started.take_if(|started| started.elapsed() > BAR_DELAY).is_some() {
                    bar.set_draw_target(ProgressDrawTarget::stderr());
                }
                bar.inc(1);
                Ok(())
            },
        );
        bar.finish_and_clear();
        outcome.map(|()| (status, values))
    }

    pub fn print_reports(&self, read: impl Fn(&Input, &mut Report) + Sync) -> io::Result<Status> {
        Ok(self.collect_reports(read)?.0)
    }
}
