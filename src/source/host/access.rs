//! The calls into the host's file system.

use std::fs::{self, Metadata};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::mounts::Mounts;
use super::open_files::OpenFiles;
use crate::error::{Error, Result};

#[derive(Clone, Default)]
pub struct HostOptions {
    /// The real path of the mountpoint or the export. No source may lead into it.
    pub excluded: Option<PathBuf>,
    /// Whether to follow sources that change, as a mount does.
    pub follows: bool,
}

pub struct Host {
    options: HostOptions,
    mounts: Mounts,
    open_files: OpenFiles,
    /// Each stale read proves a change, and so makes every observer look again at once.
    stale_reads: AtomicU64,
}

/// A path with no symlink in it, and what is there.
pub struct Found {
    pub real: PathBuf,
    pub metadata: Metadata,
}

impl Host {
    pub fn new(options: HostOptions) -> Arc<Self> {
        let open_files = OpenFiles::new(options.follows);
        Arc::new(Self { options, mounts: Mounts::new(), open_files, stale_reads: 0.into() })
    }

    pub fn follows(&self) -> bool {
        self.options.follows
    }

    /// What is at a path whose directory is real. A symlink is not followed.
    pub fn metadata(&self, path: &Path) -> Result<Metadata> {
        // A server that entered its own mount, or a newer one, could end up waiting for itself.
        let is_newer_jarfs =
            || self.mounts.at(path).is_some_and(|mount| mount.is_jarfs && mount.is_newer);
        if self.options.excluded.as_deref() == Some(path) || self.follows() && is_newer_jarfs() {
            return Err(Error::Loop);
        }
        Ok(fs::symlink_metadata(path)?)
    }

    /// Fails if the scan of a directory must stop at this path. It leaves out every jarfs mount,
    /// which would only show the same classes again.
    pub fn check_may_scan(&self, path: &Path) -> Result<()> {
        match self.mounts.at(path) {
            Some(mount) if mount.is_jarfs => Err(Error::Loop),
            Some(mount) if mount.is_newer && self.follows() => Err(Error::invalid(
                "it was mounted after jarfs, and may lead back into it; mount jarfs again to see it",
            )),
            _ => Ok(()),
        }
    }

    /// Fills `buffer` from the file at `path`. Fails as stale unless it still has this stamp.
    pub fn read(&self, path: &Path, stamp: u64, offset: u64, buffer: &mut [u8]) -> Result<()> {
        let result = self.open_files.read(path, stamp, offset, buffer);
        if matches!(result, Err(Error::Stale)) {
            // The kernel tries the path again at once, and should then find the new file.
            self.stale_reads.fetch_add(1, Ordering::Relaxed);
        }
        result
    }

    pub(super) fn stale_reads(&self) -> u64 {
        self.stale_reads.load(Ordering::Relaxed)
    }

    /// A deleted file keeps its space on the disk for as long as it is open.
    pub fn close_files(&self) {
        self.open_files.close_all();
    }
}
