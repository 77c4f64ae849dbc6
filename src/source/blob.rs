//! Bytes that can be read at any offset: a host file, or an archive inside another.

use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use super::host::{Found, Observer, stamp};
use super::store::Store;
use super::version::version_of;
use crate::cache::Owner;
use crate::error::{Error, Result};

/// Compressed data is inflated and cached in blocks of this size.
pub const BLOCK: usize = 256 << 10;

pub struct Blob {
    pub store: Arc<Store>,
    /// Shared by a file of the host and all that is inside it, to own what is cached from them.
    pub owner: Owner,
    pub version: u64,
    pub length: u64,
    pub modified: SystemTime,
    pub is_executable: bool,
    /// How many archives lie around these bytes.
    pub depth: usize,
    /// The archive that these bytes are an entry of.
    pub outer: Option<Arc<Blob>>,
    backing: Backing,
}

pub(super) enum Backing {
    /// `given` is the path before its last symlinks were followed.
    Host {
        real: PathBuf,
        given: PathBuf,
    },
    Memory(Vec<u8>),
    /// A stored entry, read in place from this offset.
    Within(Arc<Blob>, u64),
    /// A compressed entry, with the function that inflates the block at an offset.
    Compressed(Box<dyn Fn(u64) -> Result<Vec<u8>> + Send + Sync>),
}

impl Blob {
    pub fn on_host(store: &Arc<Store>, given: PathBuf, found: Found) -> Arc<Self> {
        let Found { real, metadata } = found;
        let is_executable = metadata.permissions().mode() & 0o111 != 0;
        Arc::new(Self {
            store: Arc::clone(store),
            owner: Owner::default(),
            version: stamp(&metadata),
            length: metadata.len(),
            modified: metadata.modified().unwrap_or(SystemTime::UNIX_EPOCH),
            is_executable,
            depth: 0,
            outer: None,
            backing: Backing::Host { real, given },
        })
    }

    /// The regular file at `path` from the real directory `base`, if there is one.
    pub fn find(
        store: &Arc<Store>,
        base: &Path,
        path: &Path,
        observer: &Observer,
    ) -> Result<Option<Arc<Self>>> {
        match observer.find(base, path) {
            Ok(found) if found.metadata.is_file() => {
                Ok(Some(Self::on_host(store, base.join(path), found)))
            }
            Ok(_) | Err(Error::NotFound(_) | Error::Loop) => Ok(None),
            Err(error) => Err(error),
        }
    }

    pub fn in_memory(store: &Arc<Store>, bytes: Vec<u8>) -> Arc<Self> {
        Arc::new(Self {
            store: Arc::clone(store),
            owner: Owner::default(),
            version: version_of(&bytes),
            length: bytes.len() as u64,
            modified: SystemTime::now(),
            is_executable: false,
            depth: 0,
            outer: None,
            backing: Backing::Memory(bytes),
        })
    }

    /// The bytes of an entry of the archive `outer`.
    pub(super) fn inside(
        outer: &Arc<Self>,
        version: u64,
        length: u64,
        is_executable: bool,
        backing: Backing,
    ) -> Arc<Self> {
        let (store, modified) = (Arc::clone(&outer.store), outer.modified);
        Arc::new(Self {
            store,
            owner: outer.owner.clone(),
            version,
            length,
            modified,
            is_executable,
            depth: outer.depth + 1,
            outer: Some(Arc::clone(outer)),
            backing,
        })
    }

    /// The path as given and the real one, if the bytes are a file of the host.
    pub fn host_paths(&self) -> Option<[&Path; 2]> {
        match &self.backing {
            Backing::Host { real, given, .. } => Some([given, real]),
            _ => None,
        }
    }

    /// Exactly `length` bytes.
    pub fn read(&self, offset: u64, length: usize) -> Result<Vec<u8>> {
        self.check_range(offset, length as u64)?;
        match &self.backing {
            Backing::Host { real, .. } => {
                let mut bytes = vec![0; length];
                self.store.host.read(real, self.version, offset, &mut bytes)?;
                Ok(bytes)
            }
            Backing::Memory(bytes) => Ok(bytes[offset as usize..][..length].to_vec()),
            Backing::Within(outer, start) => outer.read(start + offset, length),
            Backing::Compressed(block_at) => read_blocks(offset, length, |number| {
                let load = || block_at(number * BLOCK as u64);
                self.store.cache.get_or_load_for(
                    &self.owner,
                    version_of((self.version, number)),
                    load,
                )
            }),
        }
    }

    /// Up to `length` bytes; fewer at the end.
    pub fn read_up_to(&self, offset: u64, length: usize) -> Result<Vec<u8>> {
        self.read(offset, self.length.saturating_sub(offset).min(length as u64) as usize)
    }

    pub fn check_range(&self, offset: u64, length: u64) -> Result<()> {
        match offset.checked_add(length) {
            Some(end) if end <= self.length => Ok(()),
            _ => Err(Error::invalid("its data lies past the end of the archive")),
        }
    }
}

/// Puts a range together from the blocks that cover it.
pub fn read_blocks(
    offset: u64,
    length: usize,
    block: impl Fn(u64) -> Result<Arc<Vec<u8>>>,
) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    while bytes.len() < length {
        let at = offset + bytes.len() as u64;
        let block = block(at / BLOCK as u64)?;
        let rest = &block[(at % BLOCK as u64) as usize..];
        bytes.extend_from_slice(&rest[..rest.len().min(length - bytes.len())]);
    }
    Ok(bytes)
}
