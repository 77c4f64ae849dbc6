//! A zip's central directory, read as Java reads it.
//!
//! The `zip` crate decodes the records. It trusts the entry count, refuses a whole archive for one
//! odd extra field and lets another rename an entry, so it gets the records counted and cleaned.

use std::io::Cursor;
use std::time::{Duration, SystemTime};

use zip::CompressionMethod;
use zip::read::{ArchiveOffset, Config, ZipFileEntry};
use zip::unstable::read::ZipIterable;

use super::entry::{Method, ZipEntry};
use super::format::{END, RECORD, RECORD_SIZE, length_at, number};
use crate::error::{Error, Result};

const ZIP64_FIELD: u64 = 0x0001;
const TIMESTAMP_FIELD: u64 = 0x5455;

/// So many records are cleaned at a time, which an end record without zip64 can count.
const BATCH: usize = 4096;

pub struct CentralDirectory {
    pub bytes: Vec<u8>,
    /// What the recorded offsets count from; not 0 if something was put before the archive.
    pub base: u64,
}

/// What the central directory says about one entry.
pub struct ZipRecord<'a> {
    pub name: &'a [u8],
    pub modified: Option<SystemTime>,
    pub size: u64,
    pub is_executable: bool,
    pub entry: ZipEntry,
}

impl CentralDirectory {
    /// Calls `each` for every entry, in the archive's order.
    pub fn for_each(&self, mut each: impl FnMut(ZipRecord)) -> Result<()> {
        let damaged = |cause: &dyn std::fmt::Display| {
            Error::invalid(format!("its directory is damaged: {cause}"))
        };
        let (mut rest, mut clock) = (self.bytes.as_slice(), LocalClock::default());
        while !rest.is_empty() {
            let (mut cleaned, mut raw_fields) = (Vec::new(), Vec::new());
            while !rest.is_empty() && raw_fields.len() < BATCH {
                let record = clean(&mut rest, &mut cleaned);
                raw_fields.push(record.ok_or_else(|| damaged(&"a record is out of place"))?);
            }
            let (count, size) =
                ((raw_fields.len() as u16).to_le_bytes(), (cleaned.len() as u32).to_le_bytes());
            cleaned.extend([END, &[0; 4], &count, &count, &size, &[0; 6]].concat());
            let config = Config { archive_offset: ArchiveOffset::Known(0) };
            let mut batch = ZipIterable::try_new(Cursor::new(cleaned), config)
                .map_err(|error| damaged(&error))?;
            for (entry, raw) in batch.files().map_err(|error| damaged(&error))?.zip(raw_fields) {
                let entry = entry.map_err(|error| damaged(&error))?;
                let seconds =
                    raw.unix_time.or_else(|| entry.last_modified().map(|time| clock.seconds(time)));
                let modified =
                    seconds.map(|seconds| SystemTime::UNIX_EPOCH + Duration::from_secs(seconds));
                each(self.record(&entry, &raw, modified));
            }
        }
        Ok(())
    }

    fn record<'a>(
        &self,
        entry: &ZipFileEntry,
        raw: &RawFields<'a>,
        modified: Option<SystemTime>,
    ) -> ZipRecord<'a> {
        let method = match entry.compression() {
            _ if entry.encrypted() => Method::Encrypted,
            CompressionMethod::Stored => Method::Stored,
            CompressionMethod::Deflated => Method::Deflated,
            _ => Method::Unsupported(raw.method),
        };
        let data = ZipEntry {
            header_offset: self.base.saturating_add(entry.header_start()),
            compressed_size: entry.compressed_size(),
            crc32: entry.crc32(),
            method,
        };
        let is_executable =
            !entry.is_symlink() && entry.unix_mode().is_some_and(|mode| mode & 0o111 != 0);
        // The kernel takes a file's size as a signed number.
        let size = entry.size().min(i64::MAX as u64);
        ZipRecord { name: raw.name, modified, size, is_executable, entry: data }
    }
}

/// The fields that we read ourselves, because the `zip` crate would change them.
struct RawFields<'a> {
    name: &'a [u8],
    method: u16,
    unix_time: Option<u64>,
}

/// Moves the first record of `rest` to `cleaned`, with no name, comment or extra field but zip64's.
fn clean<'a>(rest: &mut &'a [u8], cleaned: &mut Vec<u8>) -> Option<RawFields<'a>> {
    let fixed = rest.split_off(..RECORD_SIZE).filter(|fixed| fixed.starts_with(RECORD))?;
    let name = rest.split_off(..length_at(fixed, 28)?)?;
    let mut fields = rest.split_off(..length_at(fixed, 30)?)?;
    rest.split_off(..length_at(fixed, 32)?)?;
    let needs_zip64 = [20, 24, 42].into_iter().any(|at| number(fixed, at, 4) == Some(0xffff_ffff));
    let (mut zip64, mut unix_time) = (&[][..], None);
    while let Some(field) = length_at(fields, 2).and_then(|length| fields.split_off(..4 + length)) {
        match number(field, 0, 2)? {
            ZIP64_FIELD if needs_zip64 && zip64.is_empty() => zip64 = field,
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
    Some(RawFields { name, method: number(fixed, 10, 2)? as u16, unix_time })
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
