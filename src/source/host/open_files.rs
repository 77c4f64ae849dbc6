//! Reads files of the host by position, and notices a file that changes under a reader.

use std::fs::{File, Metadata};
use std::num::NonZeroUsize;
use std::os::unix::fs::{FileExt, MetadataExt, OpenOptionsExt};
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use lru::LruCache;
use nix::sys::resource::{Resource, getrlimit};
use nix::unistd::{Whence, lseek};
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
pub struct OpenFiles {
    files: Mutex<LruCache<u64, Arc<File>>>,
    /// Whether what is read will be kept for as long as the stamp stays the same.
    follows: bool,
}

impl OpenFiles {
    pub fn new(follows: bool) -> Self {
        // Most descriptors are left for directories, for the kernel's device and for an export.
        let allowed =
            getrlimit(Resource::RLIMIT_NOFILE).map_or(usize::MAX, |(soft, _)| soft as usize);
        let capacity =
            NonZeroUsize::new(limits::OPEN_FILES.min(allowed / 4)).unwrap_or(NonZeroUsize::MIN);
        Self { files: LruCache::new(capacity).into(), follows }
    }

    /// Fills `buffer` from the file at `path`. Fails as stale unless its stamp is `expected`.
    pub fn read(&self, path: &Path, expected: u64, offset: u64, buffer: &mut [u8]) -> Result<()> {
        let known = self.files.lock().get(&expected).cloned();
        let file = known.map_or_else(|| self.open(path, expected), Ok)?;
        let result = file.read_exact_at(buffer, offset);
        // The stamp is checked last, because the file may have been rewritten during the read.
        if stamp(&file.metadata()?) != expected {
            self.files.lock().pop(&expected);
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
        if self.follows {
            wait_for_writes(&file)?;
        }
        // Closing a file can take time, so the one that is pushed out is dropped after the lock.
        let _pushed_out = self.files.lock().push(expected, Arc::clone(&file));
        Ok(file)
    }

    pub fn close_all(&self) {
        let empty = LruCache::new(self.files.lock().cap());
        let _closed = std::mem::replace(&mut *self.files.lock(), empty);
    }
}

/// Waits until every write that could share the file's present stamp has ended. A write sets the
/// stamp when it starts, so bytes that were read during it would pass for its result.
fn wait_for_writes(file: &File) -> Result<()> {
    /// The kernel's clock for file times moves at least this often.
    const TICK: Duration = Duration::from_millis(10);
    let metadata = file.metadata()?;
    let changed = Duration::new(metadata.ctime().max(0) as u64, metadata.ctime_nsec() as u32);
    if let Ok(age) = (SystemTime::UNIX_EPOCH + changed).elapsed() {
        std::thread::sleep(TICK.saturating_sub(age));
    }
    // This takes the lock that a write holds from start to end. It fails on an empty file.
    let _ = lseek(file, 0, Whence::SeekData);
    Ok(())
}
