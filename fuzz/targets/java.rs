//! The decompiler.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    jarfs_fuzz::java(bytes);
});
