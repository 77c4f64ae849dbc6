//! The runtime image. Its magic number is given, so that no input is taken for a zip.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    jarfs_fuzz::tree(&[b"\xda\xda\xfe\xca", bytes.get(4..).unwrap_or_default()].concat());
});
