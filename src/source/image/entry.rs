//! The data of one resource of a runtime image, which jlink may have compressed.

use std::sync::Arc;

use super::shared_strings;
use super::strings::Strings;
use crate::error::{Error, Result};
use crate::source::blob::Blob;
use crate::source::inflate::{inflate, wrong_size};

const COMPRESSED_MAGIC: u64 = 0xcafe_fafa;
const COMPRESSED_HEADER_SIZE: usize = 29;

/// jlink has two compressors, and uses each once at most.
const MOST_COMPRESSORS: usize = 4;

#[derive(Clone)]
pub struct ImageEntry {
    pub(super) offset: u64,
    /// The size in the file, and the strings, if the resource is compressed.
    pub(super) compressed: Option<(u64, Arc<Strings>)>,
}

impl ImageEntry {
    pub fn place(&self) -> (u64, Option<u64>) {
        (self.offset, self.compressed.as_ref().map(|(size, _)| *size))
    }

    pub fn stored_at(&self) -> Option<u64> {
        self.compressed.is_none().then_some(self.offset)
    }

    pub fn read(&self, blob: &Blob, size: usize) -> Result<Vec<u8>> {
        let Some((packed_size, strings)) = &self.compressed else {
            return blob.read(self.offset, size);
        };
        // No stage of a real resource is much larger than its result.
        let bound = 2 * size + 1024;
        let mut bytes = blob.read(self.offset, bound.min(*packed_size as usize))?;
        for _ in 0..MOST_COMPRESSORS {
            if strings.number(&bytes, 0, 4) != Some(COMPRESSED_MAGIC) {
                break;
            }
            let data = bytes.get(COMPRESSED_HEADER_SIZE..).ok_or_else(damaged)?;
            bytes = match strings.number(&bytes, 20, 4).and_then(|name| strings.get(name)) {
                Some(b"zip") => inflate(data, true, bound)?,
                Some(b"compact-cp") => {
                    shared_strings::expand(data, strings, bound).ok_or_else(damaged)?
                }
                Some(other) => {
                    return Err(Error::invalid(format!(
                        "the compressor {} is unknown",
                        other.escape_ascii()
                    )));
                }
                None => return Err(damaged()),
            };
        }
        if bytes.len() == size { Ok(bytes) } else { Err(wrong_size()) }
    }
}

pub(super) fn damaged() -> Error {
    Error::invalid("the runtime image is damaged")
}
