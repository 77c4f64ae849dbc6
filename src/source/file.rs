//! A file of a source: where its bytes lie, and how to get them.

use std::path::Path;
use std::sync::Arc;

use super::blob::{BLOCK, Backing, Blob};
use super::image::ImageEntry;
use super::version::version_of;
use super::zip::{Content, ZipEntry};
use crate::cache::Weigh;
use crate::error::{Error, Result};
use crate::limits;

#[derive(Clone)]
pub struct File {
    blob: Arc<Blob>,
    record: Record,
}

/// What an archive's index holds about a file.
#[derive(Clone)]
pub(super) struct Record {
    pub size: u64,
    pub is_executable: bool,
    /// The `N` of `META-INF/versions/N`, or 0.
    pub release: u16,
    /// How many directories lie between that folder and the file.
    pub depth: u16,
    pub packing: Packing,
}

#[derive(Clone)]
pub(super) enum Packing {
    /// The file is the blob.
    Whole,
    /// The file is what stands before the first entry of the zip.
    LaunchScript,
    Zip(ZipEntry),
    Image(ImageEntry),
}

impl File {
    pub(super) fn new(blob: Arc<Blob>, record: Record) -> Self {
        Self { blob, record }
    }

    pub(super) fn whole(blob: Arc<Blob>) -> Self {
        let (size, is_executable) = (blob.length, blob.is_executable);
        Self::new(
            blob,
            Record { size, is_executable, release: 0, depth: 0, packing: Packing::Whole },
        )
    }

    pub(super) fn blob(&self) -> &Arc<Blob> {
        &self.blob
    }

    pub fn size(&self) -> u64 {
        self.record.size
    }

    pub fn is_executable(&self) -> bool {
        self.record.is_executable
    }

    /// Whether this is the script before the entries of an executable jar, and no entry itself.
    pub fn is_launch_script(&self) -> bool {
        matches!(self.record.packing, Packing::LaunchScript)
    }

    /// Whether jlink wrote the file, which accepts nothing but classes under their names.
    pub fn is_linked(&self) -> bool {
        matches!(self.record.packing, Packing::Image(_))
    }

    /// The version of Java for which a multi-release jar holds this file.
    pub fn release(&self) -> Option<u16> {
        Some(self.record.release).filter(|&release| release != 0)
    }

    /// Its release and its depth in that release's folder, unless the user named a release.
    pub(super) fn version_folder(&self) -> Option<(u16, usize)> {
        let release = self.release().filter(|_| !self.blob.store.is_release_given)?;
        Some((release, self.record.depth.into()))
    }

    /// The given and the real path of the host's archive that this file was published in. An aar
    /// has its classes in a jar inside it.
    pub fn archive_paths(&self) -> Option<[&Path; 2]> {
        let is_aar =
            |[given, _]: &[&Path; 2]| given.extension().is_some_and(|extension| extension == "aar");
        let aar = || self.blob.outer.as_ref()?.host_paths().filter(is_aar);
        self.blob
            .host_paths()
            .or_else(aar)
            .filter(|_| !matches!(self.record.packing, Packing::Whole))
    }

    /// Where the file lies in its zip, if it is in one.
    pub fn position_in_zip(&self) -> Option<u64> {
        match &self.record.packing {
            Packing::Zip(entry) => Some(entry.header_offset),
            _ => None,
        }
    }

    pub fn version(&self) -> u64 {
        match &self.record.packing {
            Packing::Whole => self.blob.version,
            Packing::LaunchScript => !self.blob.version,
            Packing::Zip(entry) => version_of((self.blob.version, self.size(), entry)),
            Packing::Image(entry) => version_of((self.blob.version, self.size(), entry.place())),
        }
    }

    /// The file as Java streams it: to the end of its data, whatever size its zip records. A size
    /// past `limit` is only known to be larger than that.
    pub fn with_real_size(&self, limit: u64) -> Result<Self> {
        let Packing::Zip(entry) = &self.record.packing else { return Ok(self.clone()) };
        let size = match entry.real_size(&self.blob, self.size(), limit) {
            // Reading the file will report the same fault.
            Err(cause) if cause.is_permanent() => self.size(),
            size => size?.min(i64::MAX as u64),
        };
        Ok(Self::new(Arc::clone(&self.blob), Record { size, ..self.record.clone() }))
    }

    /// The file with the size that it has as a resource, as far as that is quick to find out.
    pub fn as_resource(&self) -> Result<Self> {
        match &self.record.packing {
            Packing::Zip(entry) if entry.is_worth_measuring(self.size()) => {
                self.with_real_size(u64::MAX)
            }
            _ => Ok(self.clone()),
        }
    }

    /// A value that is derived from this file, from the cache that `--cache-size` bounds.
    pub fn cached<T: Weigh>(&self, key: u64, load: impl FnOnce() -> Result<T>) -> Result<Arc<T>> {
        self.blob.store.cache.get_or_load_for(&self.blob.owner, key, load)
    }

    pub fn is_cached<T: Weigh>(&self, key: u64) -> bool {
        self.blob.store.cache.get::<T>(key).is_some()
    }

    /// All the bytes, if they are no more than `limit`. `what` names the file in a refusal.
    pub fn read(&self, what: &str, limit: usize) -> Result<Content> {
        if self.size() > limit as u64 {
            let what = format!("{what} of {} bytes", self.size());
            return Err(Error::invalid(limits::exceeded_size(&what, limit as u64)));
        }
        let size = self.size() as usize;
        let bytes = match &self.record.packing {
            Packing::Whole | Packing::LaunchScript => self.blob.read(0, size)?,
            Packing::Zip(entry) => return entry.read(&self.blob, size),
            Packing::Image(entry) => entry.read(&self.blob, size)?,
        };
        Ok(Content { bytes, crc_mismatch: None })
    }

    /// Up to `length` bytes, in bounded memory, and never from an entry whose checksum is wrong.
    pub fn read_at(&self, offset: u64, length: usize) -> Result<Vec<u8>> {
        let offset = offset.min(self.size());
        let length = (self.size() - offset).min(length as u64) as usize;
        match &self.record.packing {
            Packing::Whole | Packing::LaunchScript => self.blob.read(offset, length),
            Packing::Zip(entry) => entry.read_at(&self.blob, self.size(), offset, length),
            Packing::Image(entry) => match entry.stored_at() {
                Some(start) => self.blob.read(start.saturating_add(offset), length),
                None => {
                    let load =
                        || self.read("a compressed entry", limits::WHOLE_FILE_SIZE)?.verified();
                    let bytes = self.cached(self.version(), load)?;
                    Ok(bytes[offset as usize..][..length].to_vec())
                }
            },
        }
    }

    /// The first four bytes, or all of a shorter file, at little cost and with no check.
    pub fn magic(&self) -> Result<Vec<u8>> {
        match &self.record.packing {
            Packing::Zip(entry) => entry.head(&self.blob, 4),
            _ => self.read_at(0, 4),
        }
    }

    /// The file as bytes to be opened as an archive.
    pub(super) fn to_blob(&self) -> Result<Arc<Blob>> {
        let stored_at = match &self.record.packing {
            Packing::Whole => return Ok(Arc::clone(&self.blob)),
            Packing::LaunchScript => Some(0),
            Packing::Zip(entry) => entry.stored_at(&self.blob, self.size())?,
            Packing::Image(entry) => entry.stored_at(),
        };
        match stored_at {
            _ if self.blob.depth >= limits::ARCHIVE_DEPTH => {
                return Err(Error::invalid(limits::exceeded(
                    "archive nesting",
                    limits::ARCHIVE_DEPTH,
                )));
            }
            Some(start) => self.blob.check_range(start, self.size())?,
            None if self.size() > limits::NESTED_ARCHIVE_SIZE => {
                let what = "the size of a compressed archive inside another";
                return Err(Error::invalid(limits::exceeded_size(
                    what,
                    limits::NESTED_ARCHIVE_SIZE,
                )));
            }
            None => {}
        }
        let file = self.clone();
        let backing = match stored_at {
            Some(start) => Backing::Within(Arc::clone(&self.blob), start),
            None => Backing::Compressed(Box::new(move |offset| file.read_at(offset, BLOCK))),
        };
        Ok(Blob::inside(&self.blob, self.version(), self.size(), self.is_executable(), backing))
    }
}
