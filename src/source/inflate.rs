//! Inflates a whole entry of a zip or a runtime image, and names the ways in which that fails.

use std::cell::RefCell;

use flate2::{Decompress, FlushDecompress};

use crate::error::{Error, Result};

/// Deflate cannot do better, so a claimed size above this is never allocated.
pub const BEST_RATIO: usize = 1032;

/// Inflates until `limit` bytes have come out, or the input ends.
pub fn inflate(input: &[u8], has_zlib_header: bool, limit: usize) -> Result<Vec<u8>> {
    thread_local! {
        // Making one costs as much as inflating a small class.
        static INFLATER: RefCell<Decompress> = RefCell::new(Decompress::new(false));
    }
    let mut bytes = Vec::with_capacity(limit.min(input.len().saturating_mul(BEST_RATIO)));
    INFLATER.with_borrow_mut(|inflater| {
        inflater.reset(has_zlib_header);
        inflater.decompress_vec(input, &mut bytes, FlushDecompress::Finish).map_err(|_| damaged())
    })?;
    Ok(bytes)
}

pub fn crc_mismatch(actual: u32, recorded: u32) -> Option<String> {
    (actual != recorded)
        .then(|| format!("its CRC-32 is {actual:08x}, but the archive records {recorded:08x}"))
}

pub fn damaged() -> Error {
    Error::invalid("its compressed data is damaged")
}

pub fn cut_short() -> Error {
    Error::invalid("its data is cut short")
}

pub fn wrong_size() -> Error {
    Error::invalid("its data is not of the size that the archive records")
}
