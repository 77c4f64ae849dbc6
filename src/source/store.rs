//! What all sources of one tree share: settings, caches and the host's files.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::host::Host;
use crate::cache::Cache;
use crate::limits;

/// Is told of each path whose change should be noticed even when nobody asks.
pub type Watch = Arc<dyn Fn(&Path) + Send + Sync>;

#[derive(Clone, Default)]
pub struct Settings {
    /// Show multi-release jars as this version of Java loads them.
    pub release: Option<u16>,
    /// A real path that is never entered: the mountpoint, or the target of an export.
    pub excluded: Option<PathBuf>,
    /// Remember all that was seen of the host, for [`Store::has_changed`].
    pub remembers: bool,
    pub watch: Option<Watch>,
}

pub struct Store {
    /// The cache that `--cache-size` bounds.
    pub cache: Arc<Cache>,
    pub(super) indexes: Cache,
    pub(super) streams: Cache,
    pub(super) host: Host,
}

/// Losing the place in a large entry means inflating it again, so each likely reader keeps one.
const STREAMS_KEPT: usize = 32;

impl Store {
    pub fn new(settings: Settings, cache: Arc<Cache>) -> Arc<Self> {
        Arc::new(Self {
            cache,
            // Two, for a comparison of two huge archives.
            indexes: Cache::new(limits::METADATA_CACHE_SIZE, 2),
            streams: Cache::new(0, STREAMS_KEPT),
            host: Host::new(settings),
        })
    }

    /// A store with the same settings and cache, which has seen nothing yet.
    pub fn renewed(&self) -> Arc<Self> {
        Self::new(self.host.settings.clone(), Arc::clone(&self.cache))
    }

    /// Whether anything remembered of the host is different now.
    pub fn has_changed(&self) -> bool {
        self.host.has_changed()
    }

    /// Grows each time that a read finds its file changed.
    pub fn stale_reads(&self) -> u64 {
        self.host.stale_reads()
    }

    /// Lets go of open files, whose space is not freed until then if they were deleted.
    pub fn close_files(&self) {
        self.host.close_files();
    }
}
