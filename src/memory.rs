//! Steers glibc's allocator. Others need no help, or take none.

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
}

/// Each thread has a heap of its own, and would keep as much as a cache ever held of it.
pub fn give_back() {
    // SAFETY: this touches only free memory, under the allocator's locks.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    unsafe {
        libc::malloc_trim(0);
    }
}
