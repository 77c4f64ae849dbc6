//! The string table of a runtime image, which its names and compressed resources share.

pub struct Strings {
    pub is_big_endian: bool,
    pub table: Vec<u8>,
}

impl Strings {
    pub fn get(&self, offset: u64) -> Option<&[u8]> {
        let rest = self.table.get(usize::try_from(offset).ok()?..)?;
        Some(&rest[..memchr::memchr(0, &rest[..rest.len().min(1 << 16)])?])
    }

    /// The number of `size` bytes at `at`, in the image's byte order.
    pub fn number(&self, bytes: &[u8], at: usize, size: usize) -> Option<u64> {
        let bytes = bytes.get(at..at + size)?.iter();
        let push = |value: u64, &byte: &u8| value << 8 | u64::from(byte);
        Some(if self.is_big_endian { bytes.fold(0, push) } else { bytes.rfold(0, push) })
    }
}
