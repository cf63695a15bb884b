//! An order-preserving parallel map with bounded buffering.

use std::sync::Mutex;
use std::sync::mpsc::sync_channel;
use std::thread;

/// Returns the available parallelism, capped at `max_count`.
pub fn get_thread_count(max_count: usize) -> usize {
    thread::available_parallelism().map_or(1, usize::from).min(max_count)
}

/// Runs `work` on each job and passes all emitted items to `sink` in job order. Each thread has its own scratch state
/// `S`. The emit callback returns false after `sink` fails. With one thread, runs on the calling thread.
pub fn map_in_order<J, S: Default, T: Send, E>(
    threads: usize,
    jobs: impl Iterator<Item = J> + Send,
    work: impl Fn(&mut S, J, &mut dyn FnMut(T) -> bool) + Sync,
    mut sink: impl FnMut(T) -> Result<(), E>,
) -> Result<(), E> {
    if threads <= 1 || cfg!(target_family = "wasm") {
        let (mut scratch, mut outcome) = (S::default(), Ok(()));
        for job in jobs {
            work(&mut scratch, job, &mut |item| {
                if outcome.is_ok() {
                    outcome = sink(item);
                }
                outcome.is_ok()
            });
            if outcome.is_err() {
                break;
            }
        }
        return outcome;
    }
    // Each job has its own channel, and the channels are queued in job order.
    let (queue, channels) = sync_channel(threads * 4);
    let (jobs, work) = (&Mutex::new(jobs), &work);
    thread::scope(|scope| {
        for queue in vec![queue; threads] {
            let claim_item = move || {
                let mut jobs = jobs.lock().ok()?;
                let (job, (results, channel)) = (jobs.next()?, sync_channel(4));
                queue.send(channel).ok().map(|()| (job, results))
            };
            scope.spawn(move || {
                let mut scratch = S::default();
                while let Some((job, results)) = claim_item() {
                    work(&mut scratch, job, &mut |item| results.send(item).is_ok());
                }
            });
        }
        channels.into_iter().flatten().try_for_each(sink)
    })
}
