//! A zip's central directory, read as `java.util.zip.ZipFile` reads it.
//!
//! The `zip` crate decodes the records. It trusts the entry count, refuses a whole archive for one
//! odd extra field and lets another rename an entry, so it gets the records counted and cleaned.

use std::io::{self, Cursor};
use std::time::{Duration, SystemTime};

use zip::CompressionMethod;
use zip::read::{ArchiveOffset, Config, ZipFileEntry};
use zip::unstable::read::ZipIterable;

use super::blob::Blob;
use super::file::{Packing, Record};
use super::invalid;
use super::zip_entry::{Method, ZipEntry};
use crate::limits;

pub const LOCAL_HEADER: &[u8] = b"PK\x03\x04";
pub const LOCAL_HEADER_SIZE: usize = 30;
const RECORD: &[u8] = b"PK\x01\x02";
const RECORD_SIZE: usize = 46;
const END: &[u8] = b"PK\x05\x06";
const END_SIZE: usize = 22;
const END64: &[u8] = b"PK\x06\x06";
const END64_SIZE: usize = 56;
const LOCATOR: &[u8] = b"PK\x06\x07";
const LOCATOR_SIZE: usize = 20;
const ZIP64_FIELD: u64 = 0x0001;
const TIMESTAMP_FIELD: u64 = 0x5455;

/// So many records are cleaned at a time, which an end record without zip64 can count.
const BATCH: usize = 4096;

/// The little-endian number of `size` bytes at `at`.
fn number(bytes: &[u8], at: usize, size: usize) -> Option<u64> {
    Some(bytes.get(at..at + size)?.iter().rfold(0, |value, &byte| value << 8 | u64::from(byte)))
}

fn length_at(bytes: &[u8], at: usize) -> Option<usize> {
    number(bytes, at, 2).map(|length| length as usize)
}

/// With its name and extra fields.
pub fn local_header_length(header: &[u8]) -> Option<usize> {
    Some(LOCAL_HEADER_SIZE + length_at(header, 26)? + length_at(header, 28)?)
}

pub struct CentralDirectory {
    bytes: Vec<u8>,
    /// What the recorded offsets count from; not 0 if something was put before the archive.
    base: u64,
}

impl CentralDirectory {
    /// `None` if the blob has no end record that fits it.
    pub fn find(blob: &Blob) -> io::Result<Option<Self>> {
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
                return Err(invalid(limits::exceeded_size(
                    "its directory",
                    limits::DIRECTORY_SIZE,
                )));
            }
            return Ok(Some(Self { bytes: blob.read(start, size as usize)?, base }));
        }
        Ok(None)
    }

    /// Hands over each entry's name, time and record, in the archive's order.
    pub fn for_each(
        &self,
        mut each: impl FnMut(&[u8], Option<SystemTime>, Record),
    ) -> io::Result<()> {
        let damaged =
            |cause: &dyn std::fmt::Display| invalid(format!("its directory is damaged: {cause}"));
        let (mut rest, mut clock) = (self.bytes.as_slice(), LocalClock::default());
        while !rest.is_empty() {
            let (mut cleaned, mut kept_back) = (Vec::new(), Vec::new());
            while !rest.is_empty() && kept_back.len() < BATCH {
                let record = clean(&mut rest, &mut cleaned);
                kept_back.push(record.ok_or_else(|| damaged(&"a record is out of place"))?);
            }
            let (count, size) =
                ((kept_back.len() as u16).to_le_bytes(), (cleaned.len() as u32).to_le_bytes());
            cleaned.extend([END, &[0; 4], &count, &count, &size, &[0; 6]].concat());
            let config = Config { archive_offset: ArchiveOffset::Known(0) };
            let mut batch =
                ZipIterable::try_new(Cursor::new(cleaned), config).map_err(|it| damaged(&it))?;
            for (entry, kept) in batch.files().map_err(|it| damaged(&it))?.zip(kept_back) {
                let entry = entry.map_err(|it| damaged(&it))?;
                let seconds =
                    kept.unix_time.or_else(|| entry.last_modified().map(|it| clock.seconds(it)));
                let modified = seconds.map(|it| SystemTime::UNIX_EPOCH + Duration::from_secs(it));
                each(kept.name, modified, self.record(&entry, kept.method));
            }
        }
        Ok(())
    }

    fn record(&self, entry: &ZipFileEntry, method_number: u16) -> Record {
        let method = match entry.compression() {
            _ if entry.encrypted() => Method::Encrypted,
            CompressionMethod::Stored => Method::Stored,
            CompressionMethod::Deflated => Method::Deflated,
            _ => Method::Unsupported(method_number),
        };
        let packing = Packing::Zip(ZipEntry {
            header_offset: self.base.saturating_add(entry.header_start()),
            compressed_size: entry.compressed_size(),
            crc32: entry.crc32(),
            method,
        });
        let is_executable =
            !entry.is_symlink() && entry.unix_mode().is_some_and(|mode| mode & 0o111 != 0);
        // A file's size is signed.
        Record { size: entry.size().min(i64::MAX as u64), is_executable, release: 0, packing }
    }
}

/// The directory's start and size, and the base of its offsets, for the end record at `position`.
fn bounds(blob: &Blob, end: &[u8], position: u64) -> io::Result<Option<(u64, u64, u64)>> {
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
fn lies_in_an_entry(blob: &Blob, base: u64) -> io::Result<bool> {
    let start = base.saturating_sub((LOCAL_HEADER_SIZE + 2 * usize::from(u16::MAX)) as u64);
    let before = blob.read(start, (base - start) as usize)?;
    let Some(at) = memchr::memmem::rfind(&before, LOCAL_HEADER) else { return Ok(false) };
    let header = &before[at..];
    let name =
        length_at(header, 26).and_then(|length| header.get(LOCAL_HEADER_SIZE..)?.get(..length));
    let is_header = matches!(number(header, 8, 2), Some(0 | 8))
        && name.is_some_and(|it| !it.is_empty() && !it.contains(&0));
    Ok(is_header && memchr::memmem::find(header, END).is_none())
}

/// What is taken from a record as it stands.
struct KeptBack<'a> {
    name: &'a [u8],
    method: u16,
    unix_time: Option<u64>,
}

/// Moves the first record of `rest` to `cleaned`, with no name, comment or extra field but zip64's.
fn clean<'a>(rest: &mut &'a [u8], cleaned: &mut Vec<u8>) -> Option<KeptBack<'a>> {
    let fixed = rest.split_off(..RECORD_SIZE).filter(|it| it.starts_with(RECORD))?;
    let name = rest.split_off(..length_at(fixed, 28)?)?;
    let mut fields = rest.split_off(..length_at(fixed, 30)?)?;
    rest.split_off(..length_at(fixed, 32)?)?;
    let needs_zip64 = [20, 24, 42].into_iter().any(|at| number(fixed, at, 4) == Some(0xffff_ffff));
    let (mut zip64, mut unix_time) = (&[][..], None);
    while let Some(field) = length_at(fields, 2).and_then(|length| fields.split_off(..4 + length)) {
        match number(field, 0, 2)? {
            ZIP64_FIELD if needs_zip64 => zip64 = field,
            TIMESTAMP_FIELD if number(field, 4, 1).is_some_and(|flags| flags & 1 != 0) => {
                unix_time = number(field, 5, 4);
            }
            _ => {}
        }
    }
    cleaned.extend_from_slice(&fixed[..28]);
    cleaned.extend_from_slice(&[0, 0]);
    cleaned.extend_from_slice(&u16::try_from(zip64.len()).ok()?.to_le_bytes());
    cleaned.extend_from_slice(&[0, 0]);
    cleaned.extend_from_slice(&fixed[34..]);
    cleaned.extend_from_slice(zip64);
    Some(KeptBack { name, method: number(fixed, 10, 2)? as u16, unix_time })
}

/// A zip's own times are local. Neighbouring entries mostly share theirs.
#[derive(Default)]
struct LocalClock(Option<(zip::DateTime, u64)>);

impl LocalClock {
    fn seconds(&mut self, time: zip::DateTime) -> u64 {
        if let Some((_, seconds)) = self.0.filter(|(known, _)| *known == time) {
            return seconds;
        }
        // SAFETY: all zeroes is a valid `tm`, and `mktime` touches nothing else of ours.
        let seconds = unsafe {
            libc::mktime(&mut libc::tm {
                tm_year: i32::from(time.year()) - 1900,
                tm_mon: i32::from(time.month()) - 1,
                tm_mday: time.day().into(),
                tm_hour: time.hour().into(),
                tm_min: time.minute().into(),
                tm_sec: time.second().into(),
                tm_isdst: -1,
                ..std::mem::zeroed()
            })
        };
        self.0.insert((time, seconds.max(0) as u64)).1
    }
}
