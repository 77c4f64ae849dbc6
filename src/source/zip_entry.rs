//! The data of a zip entry. As in Java, the central directory has the last word on sizes, and of
//! the local header only its length counts.

use std::cell::RefCell;

use flate2::{Decompress, FlushDecompress};

use super::blob::Blob;
use super::stream::{BLOCK, Packed, Stream};
use super::zip_format::{LOCAL_HEADER, LOCAL_HEADER_SIZE, local_header_length};
use super::{Content, File};
use crate::error::{Error, Result};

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
        Ok(Content { doubt: crc_mismatch(crc32fast::hash(&bytes), self.crc32), bytes })
    }

    /// The range must lie within `file`, which is this entry.
    pub fn read_at(&self, file: &File, offset: u64, length: usize) -> Result<Vec<u8>> {
        let blob = file.blob();
        if file.size() <= BLOCK as u64 {
            let mut bytes = self.read(blob, file.size() as usize)?.certain()?;
            bytes.truncate(offset as usize + length);
            bytes.drain(..offset as usize);
            return Ok(bytes);
        }
        let stream = blob.store.streams.get_or_load(file.version(), || {
            let packed = Packed {
                is_deflated: self.is_deflated()?,
                start: self.data(blob, 0)?.0,
                compressed_size: self.compressed_size,
                size: file.size(),
            };
            Stream::verify(blob, packed, self.crc32)
        })?;
        stream.read(blob, offset, length)
    }
}

/// Inflates until `limit` bytes have come out, or the input ends.
pub fn inflate(input: &[u8], has_zlib_header: bool, limit: usize) -> Result<Vec<u8>> {
    thread_local! {
        // Making one costs as much as inflating a small class.
        static INFLATER: RefCell<Decompress> = RefCell::new(Decompress::new(false));
    }
    /// Deflate cannot do better, so a claimed size above this is never allocated.
    const BEST_RATIO: usize = 1032;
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
