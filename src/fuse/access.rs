//! Who may read a mount, and the owner and modes that its files show.

use nix::unistd::{getgid, getuid};

use crate::tree::{Kind, Stat};

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Readers {
    /// The user who mounted.
    #[default]
    Owner,
    OwnerAndRoot,
    Everyone,
}

#[derive(Clone, Copy)]
pub struct Access {
    pub readers: Readers,
    pub user: u32,
    pub group: u32,
    /// The permissions that are taken away.
    pub file_mask: u16,
    pub directory_mask: u16,
}

impl Default for Access {
    fn default() -> Self {
        let (user, group) = (getuid().as_raw(), getgid().as_raw());
        Self { readers: Readers::default(), user, group, file_mask: 0, directory_mask: 0 }
    }
}

impl Access {
    pub(super) fn user_and_mode(&self, stat: &Stat, is_root: bool) -> (u32, u16) {
        // The kernel knows only `allow_other`, and would serve anyone from its caches. So it is the
        // mode of the top directory that keeps the others out.
        if is_root && self.readers == Readers::OwnerAndRoot {
            return (getuid().as_raw(), 0o500);
        }
        let mode = if matches!(stat.kind, Kind::File | Kind::Error) { 0o444 } else { 0o555 };
        let mask = if stat.is_directory() { self.directory_mask } else { self.file_mask };
        (self.user, mode & !mask)
    }
}
