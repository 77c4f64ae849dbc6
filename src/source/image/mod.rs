//! The runtime image `lib/modules` of JDK 9 and later.

mod directory;
mod entry;
mod shared_strings;
mod strings;

pub use directory::{Directory, has_magic};
pub use entry::ImageEntry;
