//! Makes sure that the threads which serve requests can start, and tells when they have.
//!
//! `fuser` starts them inside the call that serves until the end, and reports nothing in between.
//! The server cannot find out by sending itself a request: if it were killed just then, the thread
//! that waits for the answer would keep it from ending.

use std::fs;
use std::time::Duration;

use crate::error::{Error, Result};

/// The buffer for requests that each such thread allocates, and its stack.
const MEMORY_OF_A_THREAD: usize = 19 << 20;

/// Room for the other threads and for the first classes, in the same unit.
const SPARE: usize = 3;

/// A thread that cannot allocate its buffer aborts the process, so the room is tried beforehand.
pub fn check_memory(threads: usize) -> Result<()> {
    let mut reserved = vec![Vec::<u8>::new(); threads + SPARE];
    let result = reserved.iter_mut().try_for_each(|room| room.try_reserve(MEMORY_OF_A_THREAD));
    std::hint::black_box(reserved);
    result.map_err(|_| Error::no_threads("there is too little memory"))
}

/// Never returns if a thread cannot be started, in which case the session fails.
pub fn wait_for(threads: usize) {
    let started = || {
        let tasks = fs::read_dir("/proc/self/task").into_iter().flatten().flatten();
        let names = tasks.filter_map(|task| fs::read(task.path().join("comm")).ok());
        names.filter(|name| name.starts_with(b"fuser-")).count()
    };
    while started() < threads {
        std::thread::sleep(Duration::from_micros(100));
    }
}
