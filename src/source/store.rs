//! What all sources of one tree share: the host's files, the caches, and how to read a jar.

use std::sync::Arc;
use std::time::Duration;

use super::host::{Host, HostOptions, Observer};
use crate::cache::Cache;
use crate::{limits, memory};

pub struct Store {
    pub host: Arc<Host>,
    /// Multi-release jars are read as this version of Java loads them.
    pub release: Option<u16>,
    /// Whether the user named that version, and so wants to hear of a jar that Java reads otherwise.
    pub(super) is_release_given: bool,
    /// The cache that `--cache-size` bounds. It holds models, text and inflated blocks, none of which
    /// depend on the release, so all stores on one host share it.
    pub cache: Arc<Cache>,
    pub(super) indexes: Cache,
    pub(super) streams: Cache,
}

/// Losing the place in a large entry means inflating it again, so each likely reader keeps one.
const STREAMS_KEPT: usize = 32;

/// Beyond those, an entry keeps its place for as long as it is read this often.
const STREAM_GRACE: Duration = Duration::from_secs(2);

impl Store {
    pub fn new(host: HostOptions, release: Option<u16>, cache_size: usize) -> Arc<Self> {
        Self::on(Host::new(host), release, release.is_some(), Arc::new(Cache::new(cache_size, 1)))
    }

    /// A store on the same host. Unless the user named a release, it reads multi-release jars as
    /// `default` loads them.
    pub fn with_default_release(self: &Arc<Self>, default: Option<u16>) -> Arc<Self> {
        if self.is_release_given || self.release == default {
            return Arc::clone(self);
        }
        Self::on(Arc::clone(&self.host), default, false, Arc::clone(&self.cache))
    }

    fn on(
        host: Arc<Host>,
        release: Option<u16>,
        is_release_given: bool,
        cache: Arc<Cache>,
    ) -> Arc<Self> {
        Arc::new(Self {
            host,
            release,
            is_release_given,
            cache,
            // Two always stay, for a comparison of two huge archives.
            indexes: Cache::new(limits::METADATA_CACHE_SIZE, 2),
            streams: Cache::new(0, STREAMS_KEPT).with_grace(STREAM_GRACE),
        })
    }

    /// An observer for work whose result is not kept.
    pub fn untracked(&self) -> Observer {
        Observer::untracked(&self.host)
    }

    /// Closes the open files. After a change, it also frees what was cached from the old ones.
    pub fn tidy(&self, has_changed: bool) {
        self.host.close_files();
        if has_changed {
            [&*self.cache, &self.indexes, &self.streams].into_iter().for_each(Cache::drop_orphans);
            memory::give_back();
        }
    }
}
