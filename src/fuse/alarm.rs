//! Lets an idle mount sleep until one of the paths that it has seen changes.
//!
//! This only saves processor time. Where inotify cannot cover every path, there is no alarm, and
//! the watcher goes on checking.

use std::collections::HashSet;
use std::fs::{self, File};
use std::os::fd::AsFd;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use nix::poll::{PollFd, PollFlags, PollTimeout, poll};
use nix::sys::inotify::{AddWatchFlags, InitFlags, Inotify};
use nix::sys::statfs::{self, FsType};

use crate::source::host::{Interest, MOUNT_TABLE, Observer};

/// The file systems that only this machine can change, so that inotify sees every change.
const LOCAL_FILE_SYSTEMS: [FsType; 9] = [
    statfs::EXT4_SUPER_MAGIC,
    statfs::BTRFS_SUPER_MAGIC,
    statfs::F2FS_SUPER_MAGIC,
    statfs::OVERLAYFS_SUPER_MAGIC,
    statfs::TMPFS_MAGIC,
    statfs::MSDOS_SUPER_MAGIC,
    FsType(0x5846_5342), // XFS
    FsType(0x2fc1_2fc1), // ZFS
    FsType(0x7371_7368), // SquashFS
];

const ENTRY_ADDED: AddWatchFlags = AddWatchFlags::IN_CREATE.union(AddWatchFlags::IN_MOVED_TO);
const ENTRY_REMOVED: AddWatchFlags = AddWatchFlags::IN_DELETE.union(AddWatchFlags::IN_MOVED_FROM);
const REPLACED: AddWatchFlags = AddWatchFlags::IN_MOVE_SELF.union(AddWatchFlags::IN_DELETE_SELF);
/// On a directory, these report the files in it too.
const CHANGED: AddWatchFlags = AddWatchFlags::IN_MODIFY.union(AddWatchFlags::IN_ATTRIB);

pub struct Alarm {
    inotify: Inotify,
    /// A new mount can cover a path, and inotify does not report that.
    mount_table: File,
    watches_left: usize,
    local_devices: HashSet<u64>,
}

impl Alarm {
    pub fn for_paths_of(observers: &[Observer]) -> Option<Self> {
        let budget = fs::read_to_string("/proc/sys/fs/inotify/max_user_watches").ok()?;
        let mut alarm = Self {
            inotify: Inotify::init(InitFlags::IN_CLOEXEC).ok()?,
            mount_table: File::open(MOUNT_TABLE).ok()?,
            // The user's IDE draws on the same budget.
            watches_left: budget.trim().parse::<usize>().ok()? / 4,
            local_devices: HashSet::new(),
        };
        let (paths, mut listed) = (Observer::paths_of(observers), HashSet::new());
        for (path, interest) in &paths {
            let (path, host) = (Path::new(path), observers.first()?.host());
            let is_in_listed = path.parent().is_some_and(|parent| listed.contains(parent));
            match host.metadata(path) {
                Ok(metadata) if *interest == Interest::Entries => {
                    listed.insert(path);
                    alarm.watch(path, metadata.dev(), ENTRY_ADDED | ENTRY_REMOVED | CHANGED)?;
                }
                // A write through another hard link is reported only to a watch on the file itself.
                Ok(metadata) if is_in_listed && (metadata.is_dir() || metadata.nlink() == 1) => {}
                Ok(metadata) if metadata.is_dir() => alarm.watch(path, metadata.dev(), REPLACED)?,
                Ok(metadata) => alarm.watch(path, metadata.dev(), REPLACED | CHANGED)?,
                Err(_) if is_in_listed => {}
                Err(_) => {
                    let parent = path.parent()?;
                    alarm.watch(parent, host.metadata(parent).ok()?.dev(), ENTRY_ADDED)?;
                }
            }
        }
        Some(alarm)
    }

    /// Adds to the events that are watched for at `path`.
    fn watch(&mut self, path: &Path, device: u64, events: AddWatchFlags) -> Option<()> {
        if self.local_devices.insert(device) {
            // `statfs` would follow a symlink, to what may be another file system.
            let place = if path.is_symlink() { path.parent()? } else { path };
            LOCAL_FILE_SYSTEMS
                .contains(&statfs::statfs(place).ok()?.filesystem_type())
                .then_some(())?;
        }
        self.watches_left = self.watches_left.checked_sub(1)?;
        let how =
            AddWatchFlags::IN_DONT_FOLLOW | AddWatchFlags::from_bits_retain(libc::IN_MASK_ADD);
        self.inotify.add_watch(path, events | how).ok().map(drop)
    }

    /// Returns after a change, or once `wake` can be read.
    pub fn wait(&self, wake: &impl AsFd) {
        let mut events = [
            PollFd::new(self.inotify.as_fd(), PollFlags::POLLIN),
            PollFd::new(wake.as_fd(), PollFlags::POLLIN),
            PollFd::new(self.mount_table.as_fd(), PollFlags::POLLPRI),
        ];
        // Returning early does no harm: the watcher checks, and sets a new alarm.
        let _ = poll(&mut events, PollTimeout::NONE);
    }
}
