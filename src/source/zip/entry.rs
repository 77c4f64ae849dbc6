//! The data of a zip entry. As in Java, the central directory has the last word on sizes, and of
//! the local header only its length counts.

use super::format::{LOCAL_HEADER, LOCAL_HEADER_SIZE, local_header_length};
use super::stream::{Packed, Stream};
use crate::error::{Error, Result};
use crate::source::blob::{BLOCK, Blob};
use crate::source::inflate::{crc_mismatch, cut_short, inflate, wrong_size};
use crate::source::version::version_of;

#[derive(Clone, Copy, Hash)]
pub struct ZipEntry {
    pub header_offset: u64,
    pub compressed_size: u64,
    pub crc32: u32,
    pub method: Method,
}

#[derive(Clone, Copy, Hash, PartialEq)]
pub enum Method {
    Stored,
    Deflated,
    Encrypted,
    Unsupported(u16),
}

/// All the bytes of a file.
pub struct Content {
    pub bytes: Vec<u8>,
    /// Says so if the bytes do not have the checksum that the archive records.
    pub crc_mismatch: Option<String>,
}

impl Content {
    /// The bytes, unless their checksum is wrong.
    pub fn verified(self) -> Result<Vec<u8>> {
        self.crc_mismatch.map_or(Ok(self.bytes), |mismatch| Err(Error::Invalid(mismatch)))
    }
}

/// Read beyond the fixed part of a local header, so that one read nearly always gets the data too.
const NAME_ALLOWANCE: usize = 256;

impl ZipEntry {
    fn is_deflated(&self) -> Result<bool> {
        match self.method {
            Method::Stored => Ok(false),
            Method::Deflated => Ok(true),
            Method::Encrypted => Err(Error::invalid("the entry is encrypted")),
            Method::Unsupported(method) => Err(Error::invalid(format!(
                "compression method {method} is one that Java cannot read"
            ))),
        }
    }

    /// Where the data starts, and up to `wanted` bytes of it.
    fn data(&self, blob: &Blob, wanted: usize) -> Result<(u64, Vec<u8>)> {
        let wanted = self.compressed_size.min(wanted as u64) as usize;
        let mut bytes =
            blob.read_up_to(self.header_offset, LOCAL_HEADER_SIZE + NAME_ALLOWANCE + wanted)?;
        let header_length = local_header_length(&bytes).filter(|_| bytes.starts_with(LOCAL_HEADER));
        let header_length =
            header_length.ok_or_else(|| Error::invalid("its local header is missing"))?;
        let start = self.header_offset + header_length as u64;
        if bytes.len() < header_length + wanted {
            return Ok((start, blob.read_up_to(start, wanted)?));
        }
        bytes.truncate(header_length + wanted);
        bytes.drain(..header_length);
        Ok((start, bytes))
    }

    pub fn stored_at(&self, blob: &Blob, size: u64) -> Result<Option<u64>> {
        if self.is_deflated()? {
            return Ok(None);
        }
        if self.compressed_size != size {
            return Err(wrong_size());
        }
        self.data(blob, 0).map(|(start, _)| Some(start))
    }

    /// The first `length` bytes, and whether the entry goes on into the `room` after them.
    fn unpack(&self, blob: &Blob, length: usize, room: usize) -> Result<(Vec<u8>, bool)> {
        let is_deflated = self.is_deflated()?;
        let attempt = |wanted| {
            let (_, data) = self.data(blob, wanted)?;
            if is_deflated { inflate(&data, false, length + room) } else { Ok(data) }
        };
        // Twice the bytes and a block's code tables are enough, unless the writer kept flushing.
        let usual = 2 * length + 1024;
        let mut bytes = attempt(usual)?;
        if bytes.len() < length && self.compressed_size > usual as u64 {
            bytes = attempt(8 * usual)?;
        }
        if bytes.len() < length {
            return Err(cut_short());
        }
        let goes_on = bytes.len() > length;
        bytes.truncate(length);
        Ok((bytes, goes_on))
    }

    pub fn head(&self, blob: &Blob, length: usize) -> Result<Vec<u8>> {
        self.unpack(blob, length, 0).map(|(bytes, _)| bytes)
    }

    pub fn read(&self, blob: &Blob, size: usize) -> Result<Content> {
        // The inflater leaves its fast loop once the longest match no longer fits.
        let (bytes, goes_on) = self.unpack(blob, size, 300)?;
        if goes_on {
            return Err(wrong_size());
        }
        Ok(Content { crc_mismatch: crc_mismatch(crc32fast::hash(&bytes), self.crc32), bytes })
    }

    /// The range must lie within `size`, which is the inflated size of the entry.
    pub fn read_at(&self, blob: &Blob, size: u64, offset: u64, length: usize) -> Result<Vec<u8>> {
        if size <= BLOCK as u64 {
            let mut bytes = self.read(blob, size as usize)?.verified()?;
            bytes.truncate(offset as usize + length);
            bytes.drain(..offset as usize);
            return Ok(bytes);
        }
        let stream = blob.store.streams.get_or_load_for(
            &blob.owner,
            version_of((blob.version, size, self)),
            || {
                let packed = Packed {
                    is_deflated: self.is_deflated()?,
                    start: self.data(blob, 0)?.0,
                    compressed_size: self.compressed_size,
                    size,
                };
                Stream::verify(blob, packed, self.crc32)
            },
        )?;
        stream.read(blob, offset, length)
    }
}
