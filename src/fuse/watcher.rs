//! Tells the kernel when an archive has changed, even if nobody asks.
//!
//! A path from the mountpoint finds a change by itself, since the kernel asks again about what may
//! change. A process whose working directory is inside the archive never passes there.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use fuser::{INodeNo, Notifier};
use nix::errno::Errno;
use nix::sys::inotify::{AddWatchFlags, InitFlags, Inotify, WatchDescriptor};
use parking_lot::Mutex;

use crate::error::catch_panic;
use crate::source::Watch;
use crate::tree::{NodeId, Tree};

/// Watches come from a budget that the user's IDE needs too.
const MOST_WATCHES: usize = 1024;

/// A build writes a jar in many steps.
const SETTLE: Duration = Duration::from_millis(200);

pub struct Watcher {
    /// `None` if the user has no instance left.
    inotify: Option<Inotify>,
    watches: Mutex<HashSet<WatchDescriptor>>,
}

impl Watcher {
    pub fn new() -> Arc<Self> {
        Arc::new(Self {
            inotify: Inotify::init(InitFlags::IN_CLOEXEC).ok(),
            watches: Mutex::default(),
        })
    }

    pub fn as_watch(self: &Arc<Self>) -> Watch {
        let watcher = Arc::clone(self);
        Arc::new(move |path| watcher.add(path))
    }

    fn add(&self, path: &Path) {
        // A file that is deleted or replaced loses a link, which counts as a change of attributes.
        let events = AddWatchFlags::IN_MODIFY
            | AddWatchFlags::IN_ATTRIB
            | AddWatchFlags::IN_MOVE_SELF
            | AddWatchFlags::IN_MOVE
            | AddWatchFlags::IN_CREATE
            | AddWatchFlags::IN_DELETE;
        let mut watches = self.watches.lock();
        if let Some(inotify) = self.inotify.as_ref().filter(|_| watches.len() < MOST_WATCHES) {
            watches.extend(inotify.add_watch(path, events).ok());
        }
    }

    pub(super) fn run(&self, tree: &dyn Tree, notifier: &Notifier) {
        let Some(inotify) = &self.inotify else { return };
        loop {
            let events = match inotify.read_events() {
                Ok(events) => events,
                Err(Errno::EINTR) => continue,
                Err(_) => return,
            };
            for ended in
                events.iter().filter(|event| event.mask.contains(AddWatchFlags::IN_IGNORED))
            {
                self.watches.lock().remove(&ended.wd);
            }
            std::thread::sleep(SETTLE);
            for slot in catch_panic(|| Ok(tree.refresh())).into_iter().flatten().flatten() {
                // Only the attributes: the next access asks for them, and learns that it is stale.
                if notifier.inval_inode(INodeNo(NodeId::of_slot(slot).0), -1, 0).is_err() {
                    return;
                }
            }
        }
    }
}
