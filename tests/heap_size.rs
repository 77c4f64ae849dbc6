//! `Class::heap_size` against the allocator's own count, which needs a process to itself.

#![cfg(target_env = "gnu")]

mod support;

use jarfs::classfile::Class;
use support::JDK;
use support::zip_file::entries;

fn bytes_in_use() -> usize {
    // SAFETY: the call takes no arguments, and only reads the allocator's counters.
    let counters = unsafe { libc::mallinfo() };
    (counters.uordblks + counters.hblkhd) as usize
}

#[test]
fn the_estimate_is_within_five_percent_of_what_the_allocator_gives_out() {
    for module in ["java.sql", "jdk.compiler", "jdk.charsets"] {
        let mut files = entries(&JDK.join(format!("jmods/{module}.jmod")));
        files.retain(|name, _| name.ends_with(".class"));
        let before = bytes_in_use();
        let classes: Vec<_> = files.values().map(|bytes| Class::decode(bytes).unwrap()).collect();
        let measured = bytes_in_use() - before;
        let estimated: usize = classes.iter().map(Class::heap_size).sum();
        assert!(estimated.abs_diff(measured) < measured / 20, "{estimated} for {measured} bytes");
    }
}
