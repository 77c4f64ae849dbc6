//! Work on all processors whose results are needed in order.

use std::collections::VecDeque;
use std::sync::mpsc::sync_channel;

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
