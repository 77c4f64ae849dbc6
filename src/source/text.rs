//! The text of a file that a person or a build tool wrote.

use std::io::Read;
use std::path::Path;

use crate::error::{Error, Result};
use crate::limits;

/// The text of a file of the host, which may be a pipe.
pub fn read_text(path: &Path) -> Result<String> {
    Ok(decode_text(&read_whole(path, "its size", limits::WHOLE_FILE_SIZE)?))
}

/// Reads once from the start, as a pipe requires. `what` names the file in a refusal.
pub(super) fn read_whole(path: &Path, what: &str, limit: usize) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if std::fs::File::open(path)?.take(limit as u64 + 1).read_to_end(&mut bytes)? > limit {
        return Err(Error::invalid(limits::exceeded_size(what, limit as u64)));
    }
    Ok(bytes)
}

/// Every line end becomes LF. The bytes are UTF-8, unless a byte-order mark says otherwise.
pub fn decode_text(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.replace("\r\n", "\n").replace('\r', "\n")
}
