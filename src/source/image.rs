//! The runtime image `lib/modules` of JDK 9 and later.
//!
//! A header of seven `u32` in the writer's byte order comes first; then the redirect, offset,
//! location and string tables; then the resources.

use std::sync::Arc;

use super::blob::Blob;
use super::file::{Packing, Record};
use super::index::{Index, Row};
use super::names::push_path;
use super::shared_strings;
use super::zip_entry::{inflate, wrong_size};
use crate::error::{Error, Result};
use crate::limits;

const MAGIC: u32 = 0xcafe_dada;
const HEADER_SIZE: usize = 28;
const COMPRESSED_MAGIC: u64 = 0xcafe_fafa;
const COMPRESSED_HEADER_SIZE: usize = 29;

/// jlink has two compressors, and uses each once at most.
const MOST_COMPRESSORS: usize = 4;

pub fn has_magic(head: &[u8]) -> bool {
    head == MAGIC.to_le_bytes() || head == MAGIC.to_be_bytes()
}

fn damaged() -> Error {
    Error::invalid("the runtime image is damaged")
}

/// What the compressed resources of one image share.
pub struct Strings {
    is_big_endian: bool,
    table: Vec<u8>,
}

impl Strings {
    pub fn get(&self, offset: u64) -> Option<&[u8]> {
        let rest = self.table.get(usize::try_from(offset).ok()?..)?;
        Some(&rest[..memchr::memchr(0, &rest[..rest.len().min(1 << 16)])?])
    }

    /// The number of `size` bytes at `at`, in the image's byte order.
    fn number(&self, bytes: &[u8], at: usize, size: usize) -> Option<u64> {
        let bytes = bytes.get(at..at + size)?.iter();
        let push = |value: u64, &byte: &u8| value << 8 | u64::from(byte);
        Some(if self.is_big_endian { bytes.fold(0, push) } else { bytes.rfold(0, push) })
    }
}

#[derive(Clone)]
pub struct ImageEntry {
    offset: u64,
    /// The size in the file, and the strings, if the resource is compressed.
    compressed: Option<(u64, Arc<Strings>)>,
}

/// The attributes of a location, by kind.
#[derive(Default)]
struct Location([u64; 8]);

impl Location {
    const MODULE: usize = 1;
    const PARENT: usize = 2;
    const BASE: usize = 3;
    const EXTENSION: usize = 4;
    const OFFSET: usize = 5;
    const COMPRESSED: usize = 6;
    const UNCOMPRESSED: usize = 7;

    /// Each attribute is a byte of kind and length, then a big-endian value. Kind 0 ends them.
    fn read(mut bytes: &[u8]) -> Option<Self> {
        let mut location = Self::default();
        for _ in 0..32 {
            let Some(&head @ 8..) = bytes.split_off_first() else { return Some(location) };
            let value = bytes.split_off(..usize::from(head & 7) + 1)?;
            if let Some(known) = location.0.get_mut(usize::from(head >> 3)) {
                *known = value.iter().fold(0, |value, &byte| value << 8 | u64::from(byte));
            }
        }
        None
    }

    /// `module/parent/base.extension`; empty for the synthetic `/modules` and `/packages`.
    fn spell(&self, strings: &Strings, path: &mut Vec<u8>) -> Option<()> {
        path.clear();
        let module = strings.get(self.0[Self::MODULE])?;
        if !matches!(module, b"" | b"modules" | b"packages") {
            path.extend_from_slice(module);
            for (separator, kind) in
                [(b'/', Self::PARENT), (b'/', Self::BASE), (b'.', Self::EXTENSION)]
            {
                let part = strings.get(self.0[kind])?;
                if !part.is_empty() || kind == Self::BASE {
                    path.push(separator);
                    path.extend_from_slice(part);
                }
            }
        }
        Some(())
    }
}

pub fn index(blob: &Blob) -> Result<Index> {
    let header = blob.read(0, HEADER_SIZE).map_err(cut_short)?;
    let mut strings =
        Strings { is_big_endian: header.starts_with(&MAGIC.to_be_bytes()), table: Vec::new() };
    let [_, version, _, _, count, locations_size, strings_size] =
        std::array::from_fn(|field| strings.number(&header, 4 * field, 4).unwrap_or(0));
    if version >> 16 != 1 {
        return Err(Error::invalid(format!("runtime image version {} is unknown", version >> 16)));
    }
    let offsets_start = HEADER_SIZE as u64 + 4 * count;
    let strings_start = offsets_start + 4 * count + locations_size;
    let data_start = strings_start + strings_size;
    let too_large =
        || Error::invalid(limits::exceeded_size("its directory", limits::DIRECTORY_SIZE));
    if data_start > limits::DIRECTORY_SIZE {
        return Err(too_large());
    }
    let tables =
        blob.read(offsets_start, (strings_start - offsets_start) as usize).map_err(cut_short)?;
    let (offsets, locations) = tables.split_at(4 * count as usize);
    strings.table = blob.read(strings_start, strings_size as usize).map_err(cut_short)?;
    let strings = Arc::new(strings);

    let (mut index, mut path) = (Index::default(), Vec::new());
    let mut offsets: Vec<_> = offsets.chunks(4).filter_map(|it| strings.number(it, 0, 4)).collect();
    // Locations are written nearly in path order, which makes the sort by path quick.
    offsets.sort_unstable();
    offsets.dedup();
    for offset in offsets {
        let location =
            locations.get(offset as usize..).and_then(Location::read).ok_or_else(damaged)?;
        location.spell(&strings, &mut path).ok_or_else(damaged)?;
        let start = index.paths.len();
        push_path(&mut index.paths, &path);
        if index.paths.len() as u64 > limits::DIRECTORY_SIZE {
            return Err(too_large());
        }
        if index.paths.len() > start {
            let record = record(&location, blob, data_start, &strings)?;
            index.rows.push(Row {
                path: start..index.paths.len(),
                modified: blob.modified,
                record,
            });
        }
    }
    index.sort();
    Ok(index)
}

fn record(
    location: &Location,
    blob: &Blob,
    data_start: u64,
    strings: &Arc<Strings>,
) -> Result<Record> {
    let offset = data_start.saturating_add(location.0[Location::OFFSET]);
    let (packed_size, size) =
        (location.0[Location::COMPRESSED], location.0[Location::UNCOMPRESSED]);
    let compressed = (packed_size != 0).then(|| (packed_size, Arc::clone(strings)));
    blob.check_range(offset, if packed_size == 0 { size } else { packed_size })
        .map_err(cut_short)?;
    let packing = Packing::Image(ImageEntry { offset, compressed });
    Ok(Record { size: size.min(i64::MAX as u64), is_executable: false, release: 0, packing })
}

fn cut_short(error: Error) -> Error {
    if matches!(error, Error::Invalid(_)) {
        Error::invalid("the runtime image is truncated")
    } else {
        error
    }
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
