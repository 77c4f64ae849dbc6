//! Reads files of the host by position, and notices a file that changes under a reader.

use std::fs::{File, Metadata};
use std::num::NonZeroUsize;
use std::os::unix::fs::{FileExt, MetadataExt, OpenOptionsExt};
use std::path::Path;
use std::sync::Arc;

use lru::LruCache;
use nix::sys::resource::{Resource, getrlimit};
use parking_lot::Mutex;

use crate::error::{Error, Result};
use crate::limits;
use crate::source::version::version_of;

/// A number that changes whenever the file does. It includes the change time, which moves even
/// when a reproducible build keeps the size and the modification time.
pub fn stamp(metadata: &Metadata) -> u64 {
    let times = [metadata.mtime(), metadata.ctime(), metadata.ctime_nsec()];
    version_of((metadata.dev(), metadata.ino(), metadata.len(), times))
}

/// The files that were read last, by their stamps.
pub struct OpenFiles(Mutex<LruCache<u64, Arc<File>>>);

impl OpenFiles {
    pub fn new() -> Self {
        // Most descriptors are left for directories, for the kernel's device and for an export.
        let allowed =
            getrlimit(Resource::RLIMIT_NOFILE).map_or(usize::MAX, |(soft, _)| soft as usize);
        let capacity =
            NonZeroUsize::new(limits::OPEN_FILES.min(allowed / 4)).unwrap_or(NonZeroUsize::MIN);
        Self(LruCache::new(capacity).into())
    }

    /// Fills `buffer` from the file at `path`. Fails as stale unless its stamp is `expected`.
    pub fn read(&self, path: &Path, expected: u64, offset: u64, buffer: &mut [u8]) -> Result<()> {
        let known = self.0.lock().get(&expected).cloned();
        let file = known.map_or_else(|| self.open(path, expected), Ok)?;
        let result = file.read_exact_at(buffer, offset);
        // The stamp is checked last, because the file may have been rewritten during the read.
        if stamp(&file.metadata()?) != expected {
            self.0.lock().pop(&expected);
            return Err(Error::Stale);
        }
        Ok(result?)
    }

    fn open(&self, path: &Path, expected: u64) -> Result<Arc<File>> {
        // The path may have become a pipe or a link since it was listed.
        let flags = libc::O_NONBLOCK | libc::O_NOFOLLOW;
        let file =
            match File::options().read(true).custom_flags(flags).open(path).map_err(Error::from) {
                Err(Error::NotFound(_) | Error::Loop) => return Err(Error::Stale),
                opened => Arc::new(opened?),
            };
        // Closing a file can take time, so the one that is pushed out is dropped after the lock.
        let _pushed_out = self.0.lock().push(expected, Arc::clone(&file));
        Ok(file)
    }

    pub fn close_all(&self) {
        let empty = LruCache::new(self.0.lock().cap());
        let _closed = std::mem::replace(&mut *self.0.lock(), empty);
    }
}
