//! The class reader, with the full, diff and api views.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    jarfs_fuzz::views(bytes);
});
