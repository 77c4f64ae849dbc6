//! Work on all processors whose results are needed in order.

use std::collections::HashMap;
use std::sync::LazyLock;

use parking_lot::{Condvar, Mutex};

use crate::error::{Error, Result, catch_panic};

/// With this many jobs under way for each thread, one slow job does not leave the others idle.
const JOBS_PER_THREAD: usize = 4;

/// Tells the kernel that this thread need not interrupt others when it wakes up. Those are mostly the
/// readers of its results, such as grep. Its share of the processors stays the same.
pub fn mark_as_batch_work() {
    // SAFETY: the only pointer is to a value that outlives the call.
    #[cfg(target_os = "linux")]
    unsafe {
        // A policy that the user has chosen stays.
        if libc::sched_getscheduler(0) == libc::SCHED_OTHER {
            libc::sched_setscheduler(0, libc::SCHED_BATCH, &std::mem::zeroed());
        }
    }
}

/// Runs `work` for each job on rayon's threads, and passes the results to `consume` in the order of
/// the jobs. Rayon's own iterators would hold all results at once; here the workers wait for a slow
/// consumer, so memory stays bounded. They also call `consume` themselves, which saves waking
/// another thread for each result. A waiting worker takes no other task, so `work` must not use rayon.
pub fn map_in_order<Job, Output: Send>(
    jobs: impl Iterator<Item = Job> + Send,
    work: impl Fn(Job) -> Output + Sync,
    consume: impl FnMut(Output) -> Result<()> + Send,
) -> Result<()> {
    let (jobs, consume) = (Mutex::new(jobs.fuse().enumerate()), Mutex::new(consume));
    let (queue, has_moved) =
        (Mutex::new(Queue { next: 0, done: HashMap::new(), has_failed: false }), Condvar::new());
    let window = JOBS_PER_THREAD * rayon::current_num_threads();
    let run = || {
        for (position, job) in std::iter::from_fn(|| jobs.lock().next()) {
            let mut waiting = queue.lock();
            has_moved.wait_while(&mut waiting, |queue| {
                position >= queue.next + window && !queue.has_failed
            });
            if waiting.has_failed {
                break;
            }
            drop(waiting);
            let output = work(job);
            let mut ready = queue.lock().add(position, output);
            while let Some(output) = ready {
                consume.lock()(output)?;
                ready = queue.lock().advance();
                has_moved.notify_all();
            }
        }
        Ok(())
    };
    let results = rayon::broadcast(|_| {
        catch_panic(run).inspect_err(|_| {
            queue.lock().has_failed = true;
            has_moved.notify_all();
        })
    });
    results.into_iter().collect()
}

/// The results that wait for an earlier one. Whoever gets a result from here must consume it.
struct Queue<Output> {
    /// The position of the result that is consumed now, or will be next.
    next: usize,
    done: HashMap<usize, Output>,
    has_failed: bool,
}

impl<Output> Queue<Output> {
    fn add(&mut self, position: usize, output: Output) -> Option<Output> {
        if position == self.next {
            return Some(output);
        }
        self.done.insert(position, output);
        None
    }

    fn advance(&mut self) -> Option<Output> {
        self.next += 1;
        self.done.remove(&self.next)
    }
}

/// The results of `work` for all jobs, in order. It starts threads of its own, so it may run inside
/// a load that rayon's threads are waiting for.
pub fn map_on_own_threads<Job, Output: Send>(
    jobs: impl Iterator<Item = Job> + Send,
    work: impl Fn(Job) -> Output + Sync,
) -> Result<Vec<Output>> {
    let most_jobs = jobs.size_hint().1.unwrap_or(usize::MAX);
    // Counting them reads several files of the cgroup, which takes longer than many a job.
    static PROCESSORS: LazyLock<usize> =
        LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));
    let helpers = most_jobs.clamp(1, *PROCESSORS) - 1;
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
