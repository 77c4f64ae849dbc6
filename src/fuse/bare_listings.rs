//! Lists only the names of the classes' files for a reader that wants nothing else, as `find` does.
//!
//! For each entry that comes with its attributes, the kernel makes an inode. That takes a kilobyte,
//! and more time than all else that such a reader does.

use std::sync::OnceLock;

use foldhash::HashSet;
use fuser::{INodeNo, Notifier};
use parking_lot::Mutex;

/// Listings are bare after this many in which the reader was not seen to use a file. The kernel
/// answers `stat` unseen, so a reader such as `du` then pays for one bare listing to show itself.
const LISTINGS_BEFORE_BARE: u32 = 1024;

/// The kernel keeps a bare listing, and must then ask for each of its files by name. After this many
/// such lookups somebody is walking, who is served sooner by new listings.
const MOST_LOOKUPS: u32 = 4096;

/// Bounds our own memory, however often the sources are rebuilt.
const MOST_DIRECTORIES: usize = 1 << 20;

#[derive(Default)]
pub struct BareListings {
    kernel: OnceLock<Notifier>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    listings_since_use: u32,
    directories: HashSet<INodeNo>,
    lookups: u32,
}

impl BareListings {
    pub fn connect(&self, notifier: Notifier) {
        self.kernel.get_or_init(|| notifier);
    }

    /// Whether the next listing is to be bare.
    pub fn are_due(&self) -> bool {
        self.state.lock().listings_since_use >= LISTINGS_BEFORE_BARE
    }

    /// The kernel was told of some files of classes in this directory.
    pub fn listed(&self, directory: INodeNo, is_bare: bool) {
        let mut state = self.state.lock();
        state.listings_since_use = state.listings_since_use.saturating_add(1);
        state.directories.extend(is_bare.then_some(directory));
        if state.directories.len() > MOST_DIRECTORIES {
            drop(state);
            self.withdraw();
        }
    }

    pub fn file_was_read(&self) {
        self.state.lock().listings_since_use = 0;
    }

    pub fn file_was_looked_up(&self, directory: INodeNo) {
        let mut state = self.state.lock();
        state.listings_since_use = 0;
        state.lookups += u32::from(state.directories.contains(&directory));
        if state.lookups >= MOST_LOOKUPS {
            drop(state);
            self.withdraw();
        }
    }

    /// Tells the kernel to forget every bare listing.
    fn withdraw(&self) {
        let State { directories, .. } = std::mem::take(&mut *self.state.lock());
        let Some(kernel) = self.kernel.get() else { return };
        for directory in directories {
            // A listing that stays is still right.
            let _ = kernel.inval_inode(directory, 0, 0);
        }
    }
}
