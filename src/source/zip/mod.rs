//! The zip format, read as `java.util.zip.ZipFile` reads it.

mod directory;
mod end;
mod entry;
mod format;
mod stream;

pub use directory::{CentralDirectory, ZipRecord};
pub use end::find_directory;
pub use entry::{Content, ZipEntry};
pub use format::LOCAL_HEADER;
