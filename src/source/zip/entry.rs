//! The data of a zip entry. As in Java, the sizes come from the central directory, and of the local
//! header only its length counts.

use super::format::{LOCAL_HEADER, LOCAL_HEADER_SIZE, local_header_length};
use super::stream::{Packed, Stream};
use crate::error::{Error, Result};
use crate::limits;
use crate::source::blob::{BLOCK, Blob};
use crate::source::inflate::{BEST_RATIO, crc_mismatch, cut_short, inflate, wrong_size};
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
#[derive(PartialEq)]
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

    fn packed(&self, blob: &Blob, size: u64) -> Result<Packed> {
        let (is_deflated, start) = (self.is_deflated()?, self.data(blob, 0)?.0);
        Ok(Packed { is_deflated, start, compressed_size: self.compressed_size, size })
    }

    /// The first `length` bytes, or all of them if there are fewer. What follows them does not matter.
    pub fn head(&self, blob: &Blob, length: usize) -> Result<Vec<u8>> {
        if !self.is_deflated()? {
            return Ok(self.data(blob, length)?.1);
        }
        // Twice the bytes and a block's code tables are enough, unless the writer kept flushing.
        let (_, data) = self.data(blob, 2 * length + 1024)?;
        // The inflater leaves its fast loop once the longest match no longer fits.
        let room = if length > 4 { 300 } else { 0 };
        match inflate(&data, false, length + room) {
            Ok(mut bytes) if bytes.len() >= length => {
                bytes.truncate(length);
                Ok(bytes)
            }
            _ => self.packed(blob, length as u64)?.head(blob),
        }
    }

    /// The first `size` bytes, which is what a class loader reads.
    pub fn read(&self, blob: &Blob, size: usize) -> Result<Content> {
        let bytes = self.head(blob, size)?;
        if bytes.len() < size {
            return Err(cut_short());
        }
        Ok(Content { crc_mismatch: crc_mismatch(crc32fast::hash(&bytes), self.crc32), bytes })
    }

    /// The number of bytes that a stream of the entry gives in Java, which ignores the recorded size.
    /// Counting stops soon after `limit`.
    pub fn real_size(&self, blob: &Blob, recorded: u64, limit: u64) -> Result<u64> {
        if !self.is_deflated()? {
            return Ok(self.compressed_size);
        }
        // Nearly always the record is right, which the faster inflater can confirm.
        if recorded.max(self.compressed_size) <= limits::MEASURED_RESOURCE_SIZE {
            let (_, data) = self.data(blob, usize::MAX)?;
            if inflate(&data, false, recorded as usize + 300)
                .is_ok_and(|bytes| bytes.len() as u64 == recorded)
            {
                return Ok(recorded);
            }
        }
        self.packed(blob, limit.saturating_add(1))?.count(blob)
    }

    /// Whether finding the real size costs little, or the recorded one cannot be true.
    pub fn is_worth_measuring(&self, recorded: u64) -> bool {
        self.method == Method::Stored
            || recorded <= limits::MEASURED_RESOURCE_SIZE
            || self.compressed_size <= BLOCK as u64 / 4
            || recorded > self.compressed_size.saturating_mul(BEST_RATIO as u64)
    }

    /// The range must lie within `size`, which is the inflated size of the entry.
    pub fn read_at(&self, blob: &Blob, size: u64, offset: u64, length: usize) -> Result<Vec<u8>> {
        if size <= BLOCK as u64 {
            let mut bytes = self.read(blob, size as usize)?.verified()?;
            bytes.truncate(offset as usize + length);
            bytes.drain(..offset as usize);
            return Ok(bytes);
        }
        let key = version_of((blob.version, size, self));
        let stream = blob.store.streams.get_or_load_for(&blob.owner, key, || {
            Stream::verify(blob, self.packed(blob, size)?, self.crc32)
        })?;
        // A search reads many large entries once each, and their streams must not pile up.
        if stream.has_served_all_with(length) {
            blob.store.streams.remove::<Stream>(key);
        }
        stream.read(blob, offset, length)
    }
}
