//! Work on all processors whose results are needed in order.

use std::collections::VecDeque;
use std::sync::mpsc::sync_channel;

use parking_lot::Mutex;

use crate::error::{Error, Result};

/// With this many jobs under way for each thread, one slow job does not leave the others idle.
const JOBS_PER_THREAD: usize = 4;

/// Runs `work` for each job on rayon's threads, and passes the results to `consume` in the order of
/// the jobs. Rayon's own iterators would hold all results at once; here the workers wait for a slow
/// consumer, so memory stays bounded. It must not be called from one of rayon's threads.
pub fn map_in_order<Job: Send, Output: Send>(
    jobs: impl Iterator<Item = Job>,
    work: impl Fn(Job) -> Output + Sync,
    mut consume: impl FnMut(Output) -> Result<()>,
) -> Result<()> {
    let (mut jobs, mut under_way, work) = (jobs.fuse(), VecDeque::new(), &work);
    rayon::in_place_scope_fifo(|scope| {
        loop {
            let room = JOBS_PER_THREAD * rayon::current_num_threads() - under_way.len();
            for job in jobs.by_ref().take(room) {
                let (sender, receiver) = sync_channel(1);
                // The receiver is gone if an earlier result has ended the work.
                scope.spawn_fifo(move |_| drop(sender.send(work(job))));
                under_way.push_back(receiver);
            }
            let Some(next) = under_way.pop_front() else { return Ok(()) };
            consume(next.recv().map_err(|_| Error::Panicked)?)?;
        }
    })
}

/// The results of `work` for all jobs, in order. It starts threads of its own, so it may run inside
/// a load that rayon's threads are waiting for.
pub fn map_on_own_threads<Job, Output: Send>(
    jobs: impl Iterator<Item = Job> + Send,
    work: impl Fn(Job) -> Output + Sync,
) -> Result<Vec<Output>> {
    let most_jobs = jobs.size_hint().1.unwrap_or(usize::MAX);
    let helpers =
        std::thread::available_parallelism().map_or(1, usize::from).min(most_jobs.max(1)) - 1;
    let jobs = Mutex::new(jobs.fuse().enumerate());
    let run = || -> Vec<_> {
        let taken = std::iter::from_fn(|| jobs.lock().next());
        taken.map(|(position, job)| (position, work(job))).collect()
    };
    let mut outputs = std::thread::scope(|scope| {
        // If a thread cannot start, the others do its share.
        let spawn = |_| std::thread::Builder::new().spawn_scoped(scope, run).ok();
        let helpers: Vec<_> = (0..helpers).filter_map(spawn).collect();
        let mut outputs = run();
        for helper in helpers {
            outputs.extend(helper.join().map_err(|_| Error::Panicked)?);
        }
        Ok::<_, Error>(outputs)
    })?;
    outputs.sort_unstable_by_key(|(position, _)| *position);
    Ok(outputs.into_iter().map(|(_, output)| output).collect())
}
