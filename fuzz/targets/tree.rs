//! Any source file, walked as a tree.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    jarfs_fuzz::tree(bytes);
});
