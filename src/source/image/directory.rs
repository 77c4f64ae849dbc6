//! The list of resources in a runtime image.
//!
//! A header of seven `u32` in the writer's byte order comes first; then the redirect, offset,
//! location and string tables; then the resources.

use std::sync::Arc;

use foldhash::HashMap;

use super::entry::{ImageEntry, damaged};
use super::strings::Strings;
use crate::classfile::mutf8;
use crate::error::{Error, Result};
use crate::limits;
use crate::source::blob::Blob;

const MAGIC: u32 = 0xcafe_dada;
const HEADER_SIZE: usize = 28;

/// The multiplier of the hash of a name, and its first seed.
const FNV_PRIME: u32 = 0x0100_0193;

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

    /// The module, parent, base and extension.
    fn names<'a>(&self, strings: &'a Strings) -> Option<[&'a [u8]; 4]> {
        let name = |kind: usize| strings.get(self.0[kind]);
        Some([name(Self::MODULE)?, name(Self::PARENT)?, name(Self::BASE)?, name(Self::EXTENSION)?])
    }

    /// The number of bytes that the resource takes in the file.
    fn stored_size(&self) -> u64 {
        match self.0[Self::COMPRESSED] {
            0 => self.0[Self::UNCOMPRESSED],
            packed_size => packed_size,
        }
    }
}

/// Whether this is a module, and not the synthetic `/modules` or `/packages`.
fn is_real(module: &[u8]) -> bool {
    !matches!(module, b"" | b"modules" | b"packages")
}

/// `module/parent/base.extension`
fn spell([module, parent, base, extension]: [&[u8]; 4], path: &mut Vec<u8>) {
    path.clear();
    path.extend_from_slice(module);
    for (separator, part, is_optional) in
        [(b'/', parent, true), (b'/', base, false), (b'.', extension, true)]
    {
        if !(is_optional && part.is_empty()) {
            path.push(separator);
            path.extend_from_slice(part);
        }
    }
}

/// The tables of an image, every location of which has been found sound.
pub struct Directory {
    /// The redirect, offset and location tables.
    tables: Vec<u8>,
    count: usize,
    strings: Arc<Strings>,
    data_start: u64,
    /// By the name of a module, the offsets of its locations.
    modules: HashMap<Vec<u8>, Vec<u32>>,
}

impl Directory {
    pub fn read(blob: &Blob) -> Result<Self> {
        let header = blob.read(0, HEADER_SIZE).map_err(cut_short)?;
        let mut strings =
            Strings { is_big_endian: header.starts_with(&MAGIC.to_be_bytes()), table: Vec::new() };
        let [_, version, _, _, count, locations_size, strings_size] =
            std::array::from_fn(|field| strings.number(&header, 4 * field, 4).unwrap_or(0));
        if version >> 16 != 1 {
            return Err(Error::invalid(format!(
                "runtime image version {} is unknown",
                version >> 16
            )));
        }
        let tables_size = 8 * count + locations_size;
        let strings_start = HEADER_SIZE as u64 + tables_size;
        let data_start = strings_start + strings_size;
        if data_start > limits::DIRECTORY_SIZE {
            return Err(too_large());
        }
        let tables = blob.read(HEADER_SIZE as u64, tables_size as usize).map_err(cut_short)?;
        strings.table = blob.read(strings_start, strings_size as usize).map_err(cut_short)?;
        let (count, strings) = (count as usize, Arc::new(strings));
        let directory = Self { tables, count, strings, data_start, modules: HashMap::default() };
        Ok(Self { modules: directory.check(blob)?, ..directory })
    }

    /// Fails unless each resource has a name and data. Returns the locations of each module.
    fn check(&self, blob: &Blob) -> Result<HashMap<Vec<u8>, Vec<u32>>> {
        let (mut modules, mut paths_size) = (HashMap::<_, Vec<_>>::default(), 0);
        // Locations are written nearly in path order, which makes the sort by path quick.
        let mut is_start = vec![0u64; (self.tables.len() - 8 * self.count).div_ceil(64)];
        for position in 0..self.count {
            let offset = self.offset(position).ok_or_else(damaged)? as usize;
            *is_start.get_mut(offset / 64).ok_or_else(damaged)? |= 1 << (offset % 64);
        }
        let offsets = is_start.iter().zip((0..).step_by(64)).flat_map(|(&bits, first)| {
            let rest = std::iter::successors(Some(bits), |bits| Some(bits & bits.wrapping_sub(1)));
            rest.take_while(|bits| *bits != 0).map(move |bits| first + bits.trailing_zeros())
        });
        // Neighbours share all but the base of their names, so those are looked up only as they change.
        let mut known: [(Option<u64>, &[u8]); 4] = Default::default();
        for offset in offsets {
            let location = self.location(offset).ok_or_else(damaged)?;
            for ((start, name), &wanted) in known.iter_mut().zip(&location.0[Attributes::MODULE..])
            {
                if start.replace(wanted) != Some(wanted) {
                    *name = self.strings.get(wanted).ok_or_else(damaged)?;
                }
            }
            let names @ [module, ..] = known.map(|it| it.1);
            paths_size += names.iter().map(|name| name.len() as u64 + 1).sum::<u64>();
            if paths_size > limits::DIRECTORY_SIZE {
                return Err(too_large());
            }
            if is_real(module) {
                blob.check_range(self.start_of(&location), location.stored_size())
                    .map_err(cut_short)?;
                modules.entry(module).or_default().push(offset);
            }
        }
        Ok(modules.into_iter().map(|(name, offsets)| (name.to_vec(), offsets)).collect())
    }

    /// The names of the modules, sorted.
    pub fn modules(&self) -> Vec<&[u8]> {
        let mut names: Vec<_> = self.modules.keys().map(Vec::as_slice).collect();
        names.sort_unstable();
        names
    }

    /// Calls `each` with the path, the size and the data of every resource of a module.
    pub fn for_each_resource(&self, module: &[u8], mut each: impl FnMut(&[u8], u64, ImageEntry)) {
        let mut path = Vec::new();
        for &offset in self.modules.get(module).into_iter().flatten() {
            if let Some((size, entry)) = self.resource_at(offset, &mut path) {
                each(&path, size, entry);
            }
        }
    }

    /// Finds a resource as the JVM does, through the perfect hash of the redirect table.
    pub fn find(&self, path: &str) -> Option<(u64, ImageEntry)> {
        let name = [&b"/"[..], &mutf8::encode(path)].concat();
        let bucket = |seed: u32| {
            let hash = name
                .iter()
                .fold(seed, |hash, &byte| hash.wrapping_mul(FNV_PRIME) ^ u32::from(byte));
            ((hash & 0x7fff_ffff) as usize).checked_rem(self.count)
        };
        let position = match self.number(bucket(FNV_PRIME)?)? as i32 {
            0 => return None,
            direct @ ..0 => !direct as usize,
            seed => bucket(seed as u32)?,
        };
        let mut found = Vec::new();
        self.resource_at(self.offset(position)?, &mut found).filter(|_| found == name[1..])
    }

    /// A number of the redirect table, or of the offset table after it.
    fn number(&self, position: usize) -> Option<u32> {
        self.strings.number(&self.tables, 4 * position, 4).map(|number| number as u32)
    }

    fn offset(&self, position: usize) -> Option<u32> {
        self.number(self.count + position).filter(|_| position < self.count)
    }

    fn location(&self, offset: u32) -> Option<Attributes> {
        Attributes::read(self.tables.get(8 * self.count + offset as usize..)?)
    }

    fn start_of(&self, location: &Attributes) -> u64 {
        self.data_start.saturating_add(location.0[Attributes::OFFSET])
    }

    /// The size and the data of the resource at a location, if there is one. It also sets `path`.
    fn resource_at(&self, offset: u32, path: &mut Vec<u8>) -> Option<(u64, ImageEntry)> {
        let location = self.location(offset)?;
        spell(location.names(&self.strings).filter(|[module, ..]| is_real(module))?, path);
        let (packed_size, size) =
            (location.0[Attributes::COMPRESSED], location.0[Attributes::UNCOMPRESSED]);
        let compressed = (packed_size != 0).then(|| (packed_size, Arc::clone(&self.strings)));
        Some((
            size.min(i64::MAX as u64),
            ImageEntry { offset: self.start_of(&location), compressed },
        ))
    }
}

fn too_large() -> Error {
    Error::invalid(limits::exceeded_size("its directory", limits::DIRECTORY_SIZE))
}

fn cut_short(error: Error) -> Error {
    if matches!(error, Error::Invalid(_)) {
        Error::invalid("the runtime image is truncated")
    } else {
        error
    }
}
