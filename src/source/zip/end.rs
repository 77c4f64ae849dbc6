//! Finds a zip's central directory from its end, as `java.util.zip.ZipFile` does.

use super::directory::CentralDirectory;
use super::format::*;
use crate::error::{Error, Result};
use crate::limits;
use crate::source::blob::Blob;

const STORED: u64 = 0;
const DEFLATED: u64 = 8;
const UNCOMPRESSED_BLOCK_HEADER_SIZE: usize = 5;

/// `None` if the blob has no end record that fits it.
pub fn find_directory(blob: &Blob) -> Result<Option<CentralDirectory>> {
    let tail_start = blob.length.saturating_sub((END_SIZE + usize::from(u16::MAX)) as u64);
    let tail = blob.read_up_to(tail_start, usize::MAX)?;
    for at in memchr::memmem::rfind_iter(&tail, END) {
        let Some(end) = tail.get(at..at + END_SIZE) else { continue };
        let Some((start, size, base)) = bounds(blob, end, tail_start + at as u64)? else {
            continue;
        };
        // Chance bytes can look like an end record, but then no directory stands before them.
        let is_last = Some(tail.len() - at - END_SIZE) == length_at(end, 20);
        let is_empty = size == 0 && (is_last || start == 0);
        if !is_empty && (size == 0 || blob.read_up_to(start, RECORD.len())? != RECORD) {
            continue;
        }
        if base > 0 && lies_in_an_entry(blob, base)? {
            return Ok(None);
        }
        if size > limits::DIRECTORY_SIZE {
            return Err(Error::invalid(limits::exceeded_size(
                "its directory",
                limits::DIRECTORY_SIZE,
            )));
        }
        return Ok(Some(CentralDirectory { bytes: blob.read(start, size as usize)?, base }));
    }
    Ok(None)
}

/// The directory's start and size, and the base of its offsets, for the end record at `position`.
fn bounds(blob: &Blob, end: &[u8], position: u64) -> Result<Option<(u64, u64, u64)>> {
    let from = |position: u64, size: Option<u64>, offset: Option<u64>| {
        let start = position.checked_sub(size?)?;
        Some((start, size?, start.checked_sub(offset?)?))
    };
    if let Some(locator_at) = position.checked_sub(LOCATOR_SIZE as u64)
        && let locator = blob.read(locator_at, LOCATOR_SIZE)?
        && locator.starts_with(LOCATOR)
    {
        // A script put before the archive leaves the locator's offset wrong.
        let places = [number(&locator, 8, 8), locator_at.checked_sub(END64_SIZE as u64)];
        for place in places.into_iter().flatten().filter(|&place| place < locator_at) {
            let end64 = blob.read_up_to(place, END64_SIZE)?;
            if end64.starts_with(END64) {
                return Ok(from(place, number(&end64, 40, 8), number(&end64, 48, 8)));
            }
        }
    }
    Ok(from(position, number(end, 12, 4), number(end, 16, 4)))
}

/// Whether the archive at `base` is only a stored entry of another, which was cut off after it.
fn lies_in_an_entry(blob: &Blob, base: u64) -> Result<bool> {
    let start = base.saturating_sub((LOCAL_HEADER_SIZE + 2 * usize::from(u16::MAX)) as u64);
    let before = blob.read(start, (base - start) as usize)?;
    let Some(at) = memchr::memmem::rfind(&before, LOCAL_HEADER) else { return Ok(false) };
    let header = &before[at..];
    // A launch script can hold what looks like a header, but hardly one whose data is the archive.
    let gap = local_header_length(header).and_then(|length| header.len().checked_sub(length));
    Ok(match number(header, 8, 2) {
        Some(STORED) => gap == Some(0),
        Some(DEFLATED) => gap == Some(UNCOMPRESSED_BLOCK_HEADER_SIZE),
        _ => false,
    })
}
