//! The signatures and fixed sizes of a zip's records (APPNOTE 4.3).

pub const LOCAL_HEADER: &[u8] = b"PK\x03\x04";
pub const LOCAL_HEADER_SIZE: usize = 30;
pub const RECORD: &[u8] = b"PK\x01\x02";
pub const RECORD_SIZE: usize = 46;
pub const END: &[u8] = b"PK\x05\x06";
pub const END_SIZE: usize = 22;
pub const END64: &[u8] = b"PK\x06\x06";
pub const END64_SIZE: usize = 56;
pub const LOCATOR: &[u8] = b"PK\x06\x07";
pub const LOCATOR_SIZE: usize = 20;

/// The little-endian number of `size` bytes at `at`.
pub fn number(bytes: &[u8], at: usize, size: usize) -> Option<u64> {
    Some(bytes.get(at..at + size)?.iter().rfold(0, |value, &byte| value << 8 | u64::from(byte)))
}

pub fn length_at(bytes: &[u8], at: usize) -> Option<usize> {
    number(bytes, at, 2).map(|length| length as usize)
}

/// With its name and extra fields.
pub fn local_header_length(header: &[u8]) -> Option<usize> {
    Some(LOCAL_HEADER_SIZE + length_at(header, 26)? + length_at(header, 28)?)
}
