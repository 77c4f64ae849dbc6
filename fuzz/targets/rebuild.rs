//! Stripping, with a fresh pool.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    jarfs_fuzz::rebuild(bytes);
});
