//! Knows where FUSE file systems are mounted, without asking any of them.
//!
//! Two servers that each look into the other's mount wait for each other for ever. So a server
//! enters only the jarfs mounts that are older than itself, and those never enter it.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::{self, Read, Seek};
use std::os::fd::AsFd;
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use nix::poll::{PollFd, PollFlags, PollTimeout, poll};
use parking_lot::Mutex;

pub const MOUNT_TABLE: &str = "/proc/self/mountinfo";

/// Asking the kernel whether the table has changed would double the cost of a scan, if it were
/// done for each file.
const TRUSTED_FOR: Duration = Duration::from_millis(1);

/// A row of the mount table.
#[derive(Clone, PartialEq)]
pub struct Mount {
    pub place: PathBuf,
    /// Together with `name`, this tells a mount from a later one in the same place.
    pub device: Vec<u8>,
    pub name: Vec<u8>,
    pub kind: Vec<u8>,
}

impl Mount {
    /// The rows of [`MOUNT_TABLE`]. Of several mounts in one place, the last is on top.
    pub fn parse_table(table: &[u8]) -> impl DoubleEndedIterator<Item = Self> {
        table.split(|&byte| byte == b'\n').filter_map(|row| {
            let [_, _, device, _, place, .., kind, name, _] =
                row.split(|&byte| byte == b' ').collect::<Vec<_>>()[..]
            else {
                return None;
            };
            Some(Self {
                place: unescape(place),
                device: device.to_vec(),
                name: name.to_vec(),
                kind: kind.to_vec(),
            })
        })
    }

    pub fn is_jarfs(&self) -> bool {
        self.kind == b"fuse.jarfs"
    }

    /// Whether it may be a layer over another mount, as an overlay or bindfs is.
    fn may_show_another(&self) -> bool {
        self.kind == b"overlay" || self.kind == b"fuse" || self.kind.starts_with(b"fuse.")
    }
}

/// The table spells a space, a tab, a line end and a backslash as a backslash and three octal digits.
fn unescape(place: &[u8]) -> PathBuf {
    let mut parts = place.split(|&byte| byte == b'\\');
    let mut bytes = parts.next().unwrap_or_default().to_vec();
    for (digits, rest) in parts.filter_map(|part| part.split_at_checked(3)) {
        bytes.push(digits.iter().fold(0, |byte, digit| byte << 3 | digit & 7));
        bytes.extend_from_slice(rest);
    }
    OsString::from_vec(bytes).into()
}

/// A mount that may lead into a jarfs mount.
#[derive(Clone, Copy)]
pub struct Crossing {
    pub is_jarfs: bool,
    /// Whether it was mounted after this process started.
    pub is_newer: bool,
}

/// It is empty on a system that has no such table.
pub struct Mounts(Option<Mutex<Table>>);

struct Table {
    file: File,
    checked: Instant,
    current: Vec<Mount>,
    at_start: Vec<Mount>,
}

impl Mounts {
    pub fn new() -> Self {
        let read = || {
            let mut file = File::open(MOUNT_TABLE)?;
            let current = read_table(&mut file)?;
            io::Result::Ok(Table {
                file,
                checked: Instant::now(),
                at_start: current.clone(),
                current,
            })
        };
        Self(read().ok().map(Mutex::new))
    }

    /// What is mounted at a real path, if it may lead into a jarfs mount.
    pub fn at(&self, path: &Path) -> Option<Crossing> {
        let table = &mut *self.0.as_ref()?.lock();
        if table.checked.elapsed() > TRUSTED_FOR {
            table.checked = Instant::now();
            let mut changed = [PollFd::new(table.file.as_fd(), PollFlags::POLLPRI)];
            if poll(&mut changed, PollTimeout::ZERO) != Ok(0) {
                table.reread();
            }
        }
        // Renaming a directory above a mount moves it with no signal, but its own name cannot change.
        let has_name = |mount: &Mount, name: Option<&OsStr>| mount.place.file_name() == name;
        table.current.iter().find(|mount| has_name(mount, path.file_name()))?;
        table.reread();
        let mount = table.current.iter().rfind(|mount| mount.place == path)?;
        let is_same =
            |earlier: &Mount| (&earlier.device, &earlier.name) == (&mount.device, &mount.name);
        Some(Crossing { is_jarfs: mount.is_jarfs(), is_newer: !table.at_start.iter().any(is_same) })
    }
}

impl Table {
    fn reread(&mut self) {
        if let Ok(current) = read_table(&mut self.file) {
            self.current = current;
        }
    }
}

fn read_table(file: &mut File) -> io::Result<Vec<Mount>> {
    let mut table = Vec::with_capacity(8 << 10);
    file.rewind()?;
    file.read_to_end(&mut table)?;
    // No scan ever reaches the root, which in a container is an overlay.
    let matters = |mount: &Mount| mount.may_show_another() && mount.place.parent().is_some();
    Ok(Mount::parse_table(&table).filter(matters).collect())
}
