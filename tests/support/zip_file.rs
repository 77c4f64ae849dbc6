//! Writes zips byte by byte, with the oddities that no library would write.

use std::collections::BTreeMap;
use std::io::{Read, Write};
use std::path::Path;

use flate2::Compression;
use flate2::write::DeflateEncoder;

/// The files of an ordinary archive.
pub fn entries(path: &Path) -> BTreeMap<String, Vec<u8>> {
    let mut archive = zip::ZipArchive::new(std::fs::File::open(path).unwrap()).unwrap();
    let mut files = BTreeMap::new();
    for index in 0..archive.len() {
        let (mut entry, mut bytes) = (archive.by_index(index).unwrap(), Vec::new());
        if !entry.is_dir() {
            entry.read_to_end(&mut bytes).unwrap();
            files.insert(entry.name().unwrap().into_owned(), bytes);
        }
    }
    files
}

#[derive(Clone, Default)]
pub struct Entry {
    pub name: Vec<u8>,
    /// As it stands in the archive.
    pub data: Vec<u8>,
    pub size: u64,
    pub crc32: u32,
    pub method: u16,
    pub flags: u16,
    pub extra: Vec<u8>,
    pub unix_mode: u32,
}

pub const HAS_DATA_DESCRIPTOR: u16 = 8;

pub fn stored(name: impl AsRef<[u8]>, bytes: impl AsRef<[u8]>) -> Entry {
    let (name, data) = (name.as_ref().to_vec(), bytes.as_ref().to_vec());
    Entry { name, size: data.len() as u64, crc32: crc32fast::hash(&data), data, ..Entry::default() }
}

pub fn deflated(name: impl AsRef<[u8]>, bytes: impl AsRef<[u8]>) -> Entry {
    let mut encoder = DeflateEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes.as_ref()).unwrap();
    Entry { data: encoder.finish().unwrap(), method: 8, ..stored(name, bytes) }
}

/// `head`, then `count` MiB of zeros, which are deflated only once.
pub fn mostly_zeros(name: &str, head: &[u8], count: usize) -> Entry {
    let flushed = |bytes: &[u8]| {
        let mut encoder = DeflateEncoder::new(Vec::new(), Compression::best());
        encoder.write_all(bytes).and_then(|()| encoder.flush()).unwrap();
        encoder.get_ref().clone()
    };
    let zeros = vec![0; 1 << 20];
    let (mut crc32, mut of_zeros) = (crc32fast::Hasher::new(), crc32fast::Hasher::new());
    crc32.update(head);
    of_zeros.update(&zeros);
    (0..count).for_each(|_| crc32.combine(&of_zeros));
    let data = [flushed(head), flushed(&zeros).repeat(count), vec![3, 0]].concat();
    let size = (head.len() + count * zeros.len()) as u64;
    Entry { data, size, crc32: crc32.finalize(), method: 8, ..stored(name, "") }
}

#[derive(Default)]
pub struct Layout<'a> {
    pub prefix: &'a [u8],
    /// Whether offsets count from the start of the prefix.
    pub is_adjusted: bool,
    pub has_zip64: bool,
    pub comment: &'a [u8],
    pub trailer: &'a [u8],
}

pub fn zip(entries: &[Entry]) -> Vec<u8> {
    Layout::default().zip(entries)
}

/// Appends little-endian numbers, each of the given size.
fn put(out: &mut Vec<u8>, numbers: &[(u64, usize)]) {
    numbers.iter().for_each(|&(number, size)| out.extend(&number.to_le_bytes()[..size]));
}

impl Layout<'_> {
    pub fn zip(&self, entries: &[Entry]) -> Vec<u8> {
        const NOON_ON_1_FEBRUARY_2020: u64 = (40 << 9 | 2 << 5 | 1) << 16 | 12 << 11;
        const LARGE: u64 = 0xffff_ffff;
        let (mut out, mut directory) = (self.prefix.to_vec(), Vec::new());
        let base = if self.is_adjusted { 0 } else { self.prefix.len() };
        for entry in entries {
            let offset = (out.len() - base) as u64;
            let mut extra = entry.extra.clone();
            if entry.size >= LARGE {
                put(&mut extra, &[(1, 2), (8, 2), (entry.size, 8)]);
            }
            let start = [
                (20, 2),
                (entry.flags.into(), 2),
                (entry.method.into(), 2),
                (NOON_ON_1_FEBRUARY_2020, 4),
            ];
            let sizes =
                [(entry.crc32.into(), 4), (entry.data.len() as u64, 4), (entry.size.min(LARGE), 4)];
            let lengths = [(entry.name.len() as u64, 2), (extra.len() as u64, 2)];
            let has_descriptor = entry.flags & HAS_DATA_DESCRIPTOR != 0;
            out.extend(b"PK\x03\x04");
            put(
                &mut out,
                &[&start[..], if has_descriptor { &[(0, 4); 3] } else { &sizes }, &lengths]
                    .concat(),
            );
            out.extend([&entry.name[..], &extra, &entry.data].concat());
            if has_descriptor {
                out.extend(b"PK\x07\x08");
                put(&mut out, &sizes);
            }
            directory.extend(b"PK\x01\x02\x14\x03");
            let rest = [(0, 6), (u64::from(entry.unix_mode) << 16, 4), (offset, 4)];
            put(&mut directory, &[&start[..], &sizes, &lengths, &rest].concat());
            directory.extend([&entry.name[..], &extra].concat());
        }
        let (mut count, mut size, mut start) =
            (entries.len() as u64, directory.len() as u64, (out.len() - base) as u64);
        out.extend(directory);
        if self.has_zip64 {
            out.extend(b"PK\x06\x06");
            put(
                &mut out,
                &[(44, 8), (45, 2), (45, 2), (0, 8), (count, 8), (count, 8), (size, 8), (start, 8)],
            );
            out.extend(b"PK\x06\x07");
            put(&mut out, &[(0, 4), (start + size, 8), (1, 4)]);
            (count, size, start) = (LARGE, LARGE, LARGE);
        }
        out.extend(b"PK\x05\x06");
        put(
            &mut out,
            &[
                (0, 4),
                (count, 2),
                (count, 2),
                (size, 4),
                (start, 4),
                (self.comment.len() as u64, 2),
            ],
        );
        [&out, self.comment, self.trailer].concat()
    }
}
