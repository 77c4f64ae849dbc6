//! Looks at the host's paths, records what it saw, and can tell later whether that has changed.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ffi::OsString;
use std::fs::{self, Metadata};
use std::os::unix::fs::MetadataExt;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::access::{Found, Host};
use super::open_files::stamp;
use crate::error::{Error, Result};
use crate::limits;
use crate::source::version::version_of;

/// An observer does not look again sooner than this. The kernel then trusts an answer for another
/// second, so a change shows within two.
const TRUSTED_FOR: Duration = Duration::from_millis(500);

/// What matters about a path.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Interest {
    /// Which file or directory it is. What a directory holds does not matter.
    Identity,
    /// The names in a directory.
    Entries,
}

/// Clones share one record.
#[derive(Clone)]
pub struct Observer {
    host: Arc<Host>,
    /// Absent if nobody will ask whether anything has changed.
    record: Option<Arc<Mutex<Record>>>,
}

struct Record {
    /// A stamp for each path, or `None` if nothing was there. Parents sort before their children,
    /// so a check stops at a directory that was replaced and never walks through it.
    seen: BTreeMap<(OsString, Interest), Option<u64>>,
    /// By address, the observers of other values that were used.
    dependencies: HashMap<usize, Observer>,
    verdict: Verdict,
    trusted_until: Instant,
    /// The host's count of stale reads at the last look.
    stale_reads: u64,
    /// How long the looks took.
    cost: Duration,
}

#[derive(Clone, Copy, PartialEq)]
enum Verdict {
    Unchanged,
    /// The host changed or failed during the work, so the result cannot be checked by its stamps.
    Unreliable,
    Changed,
}

impl Observer {
    /// An observer that records nothing.
    pub fn untracked(host: &Arc<Host>) -> Self {
        Self { host: Arc::clone(host), record: None }
    }

    /// An observer that has seen nothing yet. It records if the host is followed.
    pub fn fresh(&self) -> Self {
        let record = self.host.follows().then(|| {
            Arc::new(Mutex::new(Record {
                seen: BTreeMap::new(),
                dependencies: HashMap::new(),
                verdict: Verdict::Unchanged,
                trusted_until: Instant::now() + TRUSTED_FOR,
                stale_reads: self.host.stale_reads(),
                cost: Duration::ZERO,
            }))
        });
        Self { host: Arc::clone(&self.host), record }
    }

    pub fn host(&self) -> &Arc<Host> {
        &self.host
    }

    fn update(&self, change: impl FnOnce(&mut Record)) {
        if let Some(record) = &self.record {
            change(&mut record.lock());
        }
    }

    fn address(&self) -> Option<usize> {
        self.record.as_ref().map(|record| Arc::as_ptr(record).addr())
    }

    /// From now on, a change that `other` sees is a change for this observer too.
    pub fn depend_on(&self, other: &Self) {
        if let Some(address) = other.address() {
            self.update(|record| {
                record.dependencies.entry(address).or_insert_with(|| other.clone());
            });
        }
    }

    /// Makes the next check report a change, so that the work is done again.
    pub fn distrust(&self) {
        self.update(|record| {
            if record.verdict == Verdict::Unchanged {
                record.verdict = Verdict::Unreliable;
            }
        });
    }

    /// Ends a load. Time for other work is left before the first check, in proportion to how long
    /// the looks took: otherwise a slow directory would be scanned again for every request.
    pub(super) fn finish_load(&self) {
        let stale_reads = self.host.stale_reads();
        let mut was_disturbed = false;
        self.update(|record| {
            was_disturbed = std::mem::replace(&mut record.stale_reads, stale_reads) != stale_reads;
            record.trusted_until = record.trusted_until.max(Instant::now() + record.cost);
        });
        if was_disturbed {
            self.distrust();
        }
    }

    fn look(&self, path: &Path, interest: Interest) -> Result<Metadata> {
        if self.record.is_none() {
            return self.host.metadata(path);
        }
        let start = Instant::now();
        let metadata = self.host.metadata(path);
        let (stamp, mut is_consistent) = (stamp_for(interest, &metadata), true);
        self.update(|record| {
            is_consistent = *record.seen.entry((path.into(), interest)).or_insert(stamp) == stamp;
            record.cost += start.elapsed();
        });
        if !is_consistent || matches!(metadata, Err(Error::Io(_) | Error::Stale)) {
            self.distrust();
        }
        metadata
    }

    /// Follows `path` from the real directory `base`. It goes one component at a time, so that every
    /// symlink on the way is observed, and none can lead into the mount unnoticed.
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
            let mut metadata = self.look(&real, Interest::Identity)?;
            if metadata.is_symlink() {
                *hops += 1;
                if *hops > limits::SYMLINK_HOPS {
                    return Err(Error::Loop);
                }
                let target = fs::read_link(&real).inspect_err(|_| self.distrust())?;
                real.pop();
                Found { real, metadata } = self.follow(real, &target, hops)?;
            }
            last = Some(metadata);
        }
        let metadata = last.map_or_else(|| self.look(&real, Interest::Identity), Ok)?;
        Ok(Found { real: real.components().collect(), metadata })
    }

    /// The names in a real directory, sorted.
    pub fn names_in(&self, directory: &Path) -> Result<Vec<OsString>> {
        self.look(directory, Interest::Entries)?;
        let read = || -> Result<Vec<_>> {
            fs::read_dir(directory)?.map(|entry| Ok(entry?.file_name())).collect()
        };
        let mut names = read().inspect_err(|error| {
            if !error.is_permanent() {
                self.distrust();
            }
        })?;
        names.sort_unstable();
        Ok(names)
    }

    /// Whether anything that was seen is different now. Once true, it stays true.
    pub fn has_changed(&self) -> bool {
        self.unchanged_until().is_none()
    }

    /// Until when the record counts as unchanged, or `None` if it has changed.
    fn unchanged_until(&self) -> Option<Instant> {
        let Some(record) = &self.record else { return Some(Instant::now() + TRUSTED_FOR) };
        let record = &mut *record.lock();
        let (start, stale_reads) = (Instant::now(), self.host.stale_reads());
        if record.verdict == Verdict::Changed {
            return None;
        }
        if start < record.trusted_until && stale_reads == record.stale_reads {
            return Some(record.trusted_until);
        }
        let Some(until) = self.check(record, start + TRUSTED_FOR) else {
            // What was seen is of no more use, and may be large.
            (record.seen, record.dependencies) = Default::default();
            record.verdict = Verdict::Changed;
            return None;
        };
        // However slow a check is, at least half of the time is left for other work.
        record.trusted_until = until.max(Instant::now() + start.elapsed());
        record.stale_reads = stale_reads;
        Some(record.trusted_until)
    }

    /// The result is trusted no longer than any dependency is, so that the delays do not add up.
    fn check(&self, record: &Record, latest: Instant) -> Option<Instant> {
        let is_same = |((path, interest), seen): (&(OsString, Interest), &Option<u64>)| {
            stamp_for(*interest, &self.host.metadata(path.as_ref())) == *seen
        };
        if record.verdict != Verdict::Unchanged || !record.seen.iter().all(is_same) {
            return None;
        }
        let mut dependencies = record.dependencies.values();
        dependencies.try_fold(latest, |until, other| Some(until.min(other.unchanged_until()?)))
    }

    /// Every path that the observers and their dependencies have looked at, parents first.
    pub fn paths_of(observers: &[Self]) -> Vec<(OsString, Interest)> {
        let (mut pending, mut visited, mut paths) =
            (observers.to_vec(), HashSet::new(), Vec::new());
        while let Some(observer) = pending.pop() {
            if visited.insert(observer.address()) {
                observer.update(|record| {
                    paths.extend(record.seen.keys().cloned());
                    pending.extend(record.dependencies.values().cloned());
                });
            }
        }
        paths.sort_unstable();
        paths.dedup();
        paths
    }
}

fn stamp_for(interest: Interest, metadata: &Result<Metadata>) -> Option<u64> {
    let metadata = metadata.as_ref().ok()?;
    Some(if metadata.is_dir() && interest == Interest::Identity {
        version_of((metadata.dev(), metadata.ino(), metadata.mode(), metadata.uid()))
    } else {
        stamp(metadata)
    })
}
