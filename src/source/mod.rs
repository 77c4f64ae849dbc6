//! Where entries come from: archives, runtime images and directories, behind one trait.

mod archive;
mod blob;
mod file;
mod home;
mod host;
mod host_directory;
mod image;
mod index;
mod inflate;
mod jar;
mod merged;
mod named;
pub mod names;
mod store;
mod version;
mod zip;

use crate::error::{Error, Result};
use std::sync::Arc;
use std::time::SystemTime;

pub use archive::{is_archive_name, nested_archive};
pub use file::File;
pub use home::jdk_home_around;
pub use merged::fixed;
pub use named::{Source, open_all};
pub use store::{Settings, Store, Watch};
pub use version::version_of;
pub use zip::Content;

/// One directory of entries.
pub trait Container: Send + Sync {
    /// Sorted by name, and no name twice.
    fn list(&self) -> Result<Vec<Entry>>;

    /// Two sources of one version list the same, or are the same live source.
    fn version(&self) -> u64;

    /// Whether a later listing may differ.
    fn is_live(&self) -> bool {
        false
    }

    /// The sources that this one merges; none if it is a source of its own.
    fn layers(&self) -> Vec<Arc<dyn Container>> {
        Vec::new()
    }
}

#[derive(Clone)]
pub struct Entry {
    /// Safe as the name of a file.
    pub name: String,
    pub modified: SystemTime,
    pub item: Item,
}

#[derive(Clone)]
pub enum Item {
    Directory(Arc<dyn Container>),
    File(File),
    /// One line, with its end, that stands in for what could not be opened.
    Error(Arc<str>),
}

impl Entry {
    /// The entry `STEM.error`, which says why `name` could not be opened.
    pub fn error(name: &str, cause: &Error, modified: SystemTime) -> Self {
        let item = Item::Error(names::error_line(name, cause).into());
        Self { name: names::fit(names::split_extension(name).0, ".error"), modified, item }
    }

    pub fn is_directory(&self) -> bool {
        matches!(self.item, Item::Directory(_))
    }
}

impl Item {
    /// Differs once the content may differ.
    pub fn version(&self) -> u64 {
        match self {
            Self::Directory(source) => source.version(),
            Self::File(file) => file.version(),
            Self::Error(line) => version_of(line),
        }
    }
}
