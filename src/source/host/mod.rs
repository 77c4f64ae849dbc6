//! The host's file system, and the one mechanism by which a mount follows changes to it.
//!
//! Every look at a path goes through an [`Observer`], which records what it saw. A [`Followed`]
//! value is loaded again once its observer sees something else.

mod access;
mod followed;
mod observer;
mod open_files;

pub use access::{Found, Host, HostOptions};
pub use followed::Followed;
pub use observer::{Interest, Observer};
pub use open_files::stamp;
