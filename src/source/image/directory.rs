//! The list of resources in a runtime image.
//!
//! A header of seven `u32` in the writer's byte order comes first; then the redirect, offset,
//! location and string tables; then the resources.

use std::sync::Arc;

use super::entry::{ImageEntry, damaged};
use super::strings::Strings;
use crate::error::{Error, Result};
use crate::limits;
use crate::source::blob::Blob;

const MAGIC: u32 = 0xcafe_dada;
const HEADER_SIZE: usize = 28;

pub fn has_magic(head: &[u8]) -> bool {
    head == MAGIC.to_le_bytes() || head == MAGIC.to_be_bytes()
}

/// The attributes of a location, by kind.
#[derive(Default)]
struct Attributes([u64; 8]);

impl Attributes {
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

/// Calls `each` with the path, the size and the data of every resource.
pub fn for_each_resource(blob: &Blob, mut each: impl FnMut(&[u8], u64, ImageEntry)) -> Result<()> {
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

    let (mut path, mut paths_size) = (Vec::new(), 0);
    let mut offsets: Vec<_> = offsets.chunks(4).filter_map(|it| strings.number(it, 0, 4)).collect();
    // Locations are written nearly in path order, which makes the sort by path quick.
    offsets.sort_unstable();
    offsets.dedup();
    for offset in offsets {
        let location =
            locations.get(offset as usize..).and_then(Attributes::read).ok_or_else(damaged)?;
        location.spell(&strings, &mut path).ok_or_else(damaged)?;
        paths_size += path.len() as u64;
        if paths_size > limits::DIRECTORY_SIZE {
            return Err(too_large());
        }
        if !path.is_empty() {
            let (size, entry) = entry(&location, blob, data_start, &strings)?;
            each(&path, size, entry);
        }
    }
    Ok(())
}

fn entry(
    location: &Attributes,
    blob: &Blob,
    data_start: u64,
    strings: &Arc<Strings>,
) -> Result<(u64, ImageEntry)> {
    let offset = data_start.saturating_add(location.0[Attributes::OFFSET]);
    let (packed_size, size) =
        (location.0[Attributes::COMPRESSED], location.0[Attributes::UNCOMPRESSED]);
    let compressed = (packed_size != 0).then(|| (packed_size, Arc::clone(strings)));
    blob.check_range(offset, if packed_size == 0 { size } else { packed_size })
        .map_err(cut_short)?;
    Ok((size.min(i64::MAX as u64), ImageEntry { offset, compressed }))
}

fn cut_short(error: Error) -> Error {
    if matches!(error, Error::Invalid(_)) {
        Error::invalid("the runtime image is truncated")
    } else {
        error
    }
}
