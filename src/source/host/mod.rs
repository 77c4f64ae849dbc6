//! The only way to the host's file system. It never enters the mountpoint, where the server would
//! wait for itself, and it notices a file that changes under a reader.

use std::collections::HashMap;
use std::ffi::OsString;
use std::fs::{self, Metadata};
use std::io;
use std::num::NonZeroUsize;
use std::os::unix::fs::{FileExt, MetadataExt, OpenOptionsExt};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use lru::LruCache;
use parking_lot::Mutex;

use super::{Settings, version_of};
use crate::error::{Error, Result};
use crate::limits;

pub struct Host {
    pub settings: Settings,
    /// By stamp.
    open_files: Mutex<LruCache<u64, Arc<fs::File>>>,
    seen: Mutex<HashMap<(PathBuf, Interest), Option<u64>>>,
    stale_reads: AtomicU64,
}

/// What matters about a directory: only that it is there, or also what it holds.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Interest {
    Presence,
    Entries,
}

/// A path with no symlink in it, and what is there.
pub struct Found {
    pub real: PathBuf,
    pub metadata: Metadata,
}

/// The change time tells a rewrite even where the build keeps size and modification time.
pub fn stamp(it: &Metadata) -> u64 {
    version_of([
        it.dev(),
        it.ino(),
        it.len(),
        it.mtime() as u64,
        it.ctime() as u64,
        it.ctime_nsec() as u64,
    ])
}

fn stamp_for(interest: Interest, metadata: &Result<Metadata>) -> Option<u64> {
    let metadata = metadata.as_ref().ok()?;
    Some(if metadata.is_dir() && interest == Interest::Presence { 0 } else { stamp(metadata) })
}

impl Host {
    pub fn new(settings: Settings) -> Self {
        let open_files = LruCache::new(NonZeroUsize::new(limits::OPEN_FILES).expect("it is not 0"));
        Self {
            settings,
            open_files: open_files.into(),
            seen: Mutex::default(),
            stale_reads: 0.into(),
        }
    }

    fn look(&self, path: &Path, interest: Interest) -> Result<Metadata> {
        if self.settings.excluded.as_deref() == Some(path) {
            return Err(Error::Refused("it leads into the tree itself".into()));
        }
        let metadata = fs::symlink_metadata(path).map_err(Error::from);
        if self.settings.remembers {
            let seen = stamp_for(interest, &metadata);
            self.seen.lock().entry((path.to_owned(), interest)).or_insert(seen);
        }
        metadata
    }

    /// Follows `path` from the real directory `base`, one component at a time.
    pub fn find(&self, base: &Path, path: impl AsRef<Path>) -> Result<Found> {
        self.follow(base.to_owned(), path.as_ref(), &mut 0)
    }

    fn follow(&self, mut real: PathBuf, path: &Path, hops: &mut usize) -> Result<Found> {
        let mut last = None;
        for component in path.components() {
            last = None;
            if component == Component::ParentDir {
                real.pop();
                continue;
            }
            real.push(component);
            let mut metadata = self.look(&real, Interest::Presence)?;
            if metadata.is_symlink() {
                *hops += 1;
                if *hops > limits::SYMLINK_HOPS {
                    return Err(io::Error::from_raw_os_error(libc::ELOOP).into());
                }
                let target = fs::read_link(&real)?;
                real.pop();
                Found { real, metadata } = self.follow(real, &target, hops)?;
            }
            last = Some(metadata);
        }
        let metadata = last.map_or_else(|| self.look(&real, Interest::Presence), Ok)?;
        Ok(Found { real: real.components().collect(), metadata })
    }

    /// The names in a real directory, sorted.
    pub fn names_in(&self, directory: &Path) -> Result<Vec<OsString>> {
        if self.settings.remembers {
            self.watch(directory);
            self.look(directory, Interest::Entries)?;
        }
        let names = fs::read_dir(directory)?.map(|entry| Ok(entry?.file_name()));
        let mut names = names.collect::<Result<Vec<_>>>()?;
        names.sort_unstable();
        Ok(names)
    }

    pub fn watch(&self, path: &Path) {
        if let Some(watch) = &self.settings.watch {
            watch(path);
        }
    }

    /// Fills `buffer` from the file that had `expected` as its stamp, or fails as stale.
    pub fn read(&self, path: &Path, expected: u64, offset: u64, buffer: &mut [u8]) -> Result<()> {
        let known = self.open_files.lock().get(&expected).cloned();
        let file = known.map_or_else(|| self.open(path, expected), Ok)?;
        let result = file.read_exact_at(buffer, offset);
        // Checked after the read, which a rewrite in place may have overtaken.
        if stamp(&file.metadata()?) == expected {
            Ok(result?)
        } else {
            Err(self.found_stale(expected))
        }
    }

    fn open(&self, path: &Path, expected: u64) -> Result<Arc<fs::File>> {
        // The path may have become a pipe or a link since it was listed.
        let flags = libc::O_NONBLOCK | libc::O_NOFOLLOW;
        let file = match fs::File::options().read(true).custom_flags(flags).open(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                return Err(self.found_stale(expected));
            }
            opened => Arc::new(opened?),
        };
        self.open_files.lock().put(expected, Arc::clone(&file));
        Ok(file)
    }

    fn found_stale(&self, stamp: u64) -> Error {
        self.open_files.lock().pop(&stamp);
        self.stale_reads.fetch_add(1, Ordering::Relaxed);
        Error::Stale
    }

    pub fn stale_reads(&self) -> u64 {
        self.stale_reads.load(Ordering::Relaxed)
    }

    pub fn close_files(&self) {
        self.open_files.lock().clear();
    }

    pub fn has_changed(&self) -> bool {
        let seen = self.seen.lock();
        seen.iter().any(|((path, interest), was)| {
            stamp_for(*interest, &fs::symlink_metadata(path).map_err(Error::from)) != *was
        })
    }
}
