//! Finds our mounts in the mount table, and takes them down.

use std::fs;
use std::os::fd::AsRawFd;
use std::path::{Path, PathBuf};

use nix::errno::Errno;
use nix::fcntl::{OFlag, open};
use nix::mount::{MntFlags, umount2};
use nix::sys::stat::Mode;

use super::fusermount;
use crate::error::{Context, Error, Result};
use crate::source::host::{MOUNT_TABLE, Mount};

/// A jarfs mount in the mount table.
#[derive(Clone, PartialEq)]
pub struct Mounted {
    real: PathBuf,
    /// Tells this mount from a later one in the same place.
    device: Vec<u8>,
}

/// The topmost mount at `path`, if it is one of ours. Nothing here asks its server.
fn find(path: &Path) -> Result<Option<Mounted>> {
    resolve(path).map_or(Ok(None), |real| find_resolved(&real))
}

/// Some versions of `realpath` call `lstat` on the last name, which fails on a dead mount and hangs
/// on one that is not being served. The kernel resolves a path without that.
fn resolve(path: &Path) -> Result<PathBuf> {
    // A final dot would look into the directory.
    let path: PathBuf = std::path::absolute(path)?.components().collect();
    let place = open(&path, OFlag::O_PATH | OFlag::O_CLOEXEC, Mode::empty())?;
    Ok(fs::read_link(format!("/proc/self/fd/{}", place.as_raw_fd()))?)
}

/// Like [`find`] for a path without symlinks. It reads only the mount table.
pub fn find_resolved(real: &Path) -> Result<Option<Mounted>> {
    let table = fs::read(MOUNT_TABLE).context(MOUNT_TABLE)?;
    let topmost = Mount::parse_table(&table).rfind(|mount| mount.place == real);
    Ok(topmost
        .filter(Mount::is_jarfs)
        .map(|mount| Mounted { real: mount.place, device: mount.device }))
}

impl Mounted {
    /// The kernel numbers a FUSE connection by the minor number of its device.
    pub fn connection(&self) -> Option<u32> {
        str::from_utf8(self.device.strip_prefix(b"0:")?).ok()?.parse().ok()
    }

    /// The kernel answers nearly everything but `statfs` from its caches.
    fn is_dead(&self) -> bool {
        matches!(nix::sys::statvfs::statvfs(&self.real), Err(Errno::ENOTCONN | Errno::ECONNABORTED))
    }

    /// Detaches it, busy or not, unless that has been done and another may have taken its place.
    pub fn detach(&self) -> Result<()> {
        if find_resolved(&self.real)?.as_ref() == Some(self) {
            detach(&self.real, true)
        } else {
            Ok(())
        }
    }
}

pub fn clear_if_dead(path: &Path) -> Result<()> {
    find(path)?
        .filter(Mounted::is_dead)
        .iter()
        .try_for_each(Mounted::detach)
        .context(path.display())
}

/// Removes the mount of a dead server, and refuses that of a live one.
pub fn make_way(path: &Path) -> Result<()> {
    let Some(mounted) = find(path)? else { return Ok(()) };
    if mounted.is_dead() {
        return mounted.detach().context(path.display());
    }
    let path = path.display();
    Err(Error::Refused(format!(
        "{path}: the mountpoint is in use; run `jarfs unmount {path}` first"
    )))
}

pub fn unmount(path: &Path, is_lazy: bool) -> Result<()> {
    let not_ours = || {
        Error::Refused("no jarfs is mounted there; `findmnt -t fuse.jarfs` lists the mounts".into())
    };
    let result =
        find(path)?.ok_or_else(not_ours).and_then(|mounted| match detach(&mounted.real, is_lazy) {
            // Nobody can be using a dead mount for anything.
            Err(_) if mounted.is_dead() => mounted.detach(),
            result => result,
        });
    result.context(path.display())
}

fn detach(real: &Path, is_lazy: bool) -> Result<()> {
    let busy = || {
        Error::Refused(
            "the mount is busy; leave it and close its files, or run `jarfs unmount --lazy`".into(),
        )
    };
    match umount2(real, if is_lazy { MntFlags::MNT_DETACH } else { MntFlags::empty() }) {
        Err(Errno::EPERM) => {}
        Err(Errno::EBUSY) => return Err(busy()),
        result => return Ok(result?),
    }
    let helper = fusermount::unmount(real, is_lazy)?;
    match String::from_utf8_lossy(&helper.stderr).trim_end() {
        _ if helper.status.success() => Ok(()),
        message if message.ends_with("busy") => Err(busy()),
        message => Err(Error::Refused(message.into())),
    }
}
