//! The host's file system, and the one mechanism by which a mount follows changes to it.
//!
//! Every look at a path goes through an [`Observer`], which records what it saw. A [`Followed`]
//! value is loaded again once its observer sees something else.

mod access;
mod followed;
mod mounts;
mod observer;
mod open_files;

pub use access::{Found, Host, HostOptions};
pub use followed::Followed;
pub use mounts::{MOUNT_TABLE, Mount};
pub use observer::{Interest, Observer};
pub use open_files::stamp;
