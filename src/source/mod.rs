//! Where entries come from: archives, runtime images and directories, behind one trait.

mod archive;
mod blob;
mod directory;
mod file;
mod home;
mod host;
mod image;
mod index;
mod jar;
mod location;
mod merged;
pub mod names;
mod shared_strings;
mod store;
mod stream;
mod zip_directory;
mod zip_end;
mod zip_entry;
mod zip_format;

use crate::error::{Error, Result};
use std::hash::{BuildHasher, Hash, RandomState};
use std::sync::{Arc, LazyLock};
use std::time::SystemTime;

pub use archive::{is_archive_name, nested_archive};
pub use file::{Content, File};
pub use home::jdk_home_around;
pub use location::{Location, open_all};
pub use merged::fixed;
pub use store::{Settings, Store, Watch};

/// One directory of entries.
pub trait Source: Send + Sync {
    /// Sorted by name, and no name twice.
    fn list(&self) -> Result<Vec<Entry>>;

    /// Two sources of one version list the same, or are the same live source.
    fn version(&self) -> u64;

    /// Whether a later listing may differ.
    fn is_live(&self) -> bool {
        false
    }

    /// The sources that this one merges; none if it is a source of its own.
    fn layers(&self) -> Vec<Arc<dyn Source>> {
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
    Directory(Arc<dyn Source>),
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

/// Keyed at random, so that no input can aim at a collision.
pub fn version_of(parts: impl Hash) -> u64 {
    static KEY: LazyLock<RandomState> = LazyLock::new(RandomState::new);
    KEY.hash_one(parts)
}
