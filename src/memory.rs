//! Knows how much memory the process may have, and steers glibc's allocator. Others need no help, or
//! take none.

use nix::sys::resource::{Resource, getrlimit};

/// The lower of `ulimit -v` and `ulimit -d`. Both count memory that is reserved and never used.
pub fn cap() -> Option<usize> {
    let limits = [Resource::RLIMIT_AS, Resource::RLIMIT_DATA].map(getrlimit);
    let lowest = limits.into_iter().flatten().map(|(soft, _)| soft).min()?;
    usize::try_from(lowest).ok().filter(|_| lowest != libc::RLIM_INFINITY)
}

/// By default glibc hands memory back so eagerly that most classes would be listed into fresh
/// pages. Must come before the first thread starts.
pub fn keep_warm() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    for (parameter, mebibytes) in
        [(libc::M_MMAP_THRESHOLD, 2), (libc::M_TRIM_THRESHOLD, 8), (libc::M_TOP_PAD, 4)]
    {
        // SAFETY: this only sets a number.
        unsafe { libc::mallopt(parameter, mebibytes << 20) };
    }
    // Each thread's heap reserves 64 MiB, and together they would take all that a cap allows.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    if let Some(cap) = cap() {
        // SAFETY: this only sets a number.
        unsafe { libc::mallopt(libc::M_ARENA_MAX, (cap / (512 << 20)).clamp(1, 1024) as i32) };
    }
}

/// Each thread has a heap of its own, and would keep as much as a cache ever held of it.
pub fn give_back() {
    // SAFETY: this touches only free memory, under the allocator's locks.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    unsafe {
        libc::malloc_trim(0);
    }
}
