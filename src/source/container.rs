//! A container is anything that holds entries: a directory of the host, or one in an archive.

use std::sync::Arc;
use std::time::SystemTime;

use super::file::File;
use super::host::Observer;
use super::names::{self, Taken};
use super::version::version_of;
use crate::error::{Error, Result};

/// Whatever a method sees of the host, it sees through `observer`.
pub trait Container: Send + Sync {
    /// The entries, sorted by name and with no name twice.
    fn list(&self, observer: &Observer) -> Result<Vec<Entry>>;

    /// The file at a path of plain names with slashes between them. It does not look into archives
    /// on the way, and a container that can do better does not list every directory.
    fn find_file(&self, path: &str, observer: &Observer) -> Result<Option<File>> {
        find_by_listing(&self.list(observer)?, path, observer)
    }

    /// Two containers of one version hold the same entries, or are the same live container.
    fn version(&self) -> u64;

    /// Whether a later listing may differ, as that of a directory of the host may.
    fn is_live(&self) -> bool {
        false
    }

    fn kind(&self, _observer: &Observer) -> ContainerKind {
        ContainerKind::Archive
    }

    /// The containers that this one merges, if it merges any.
    fn layers(&self, _observer: &Observer) -> Vec<Arc<dyn Container>> {
        Vec::new()
    }
}

/// What decides which parts of a container are on its class path.
#[derive(Clone, PartialEq)]
pub enum ContainerKind {
    Archive,
    Directory,
    /// Each entry is a source that the user named. These are their names, in the order given.
    Sources(Vec<String>),
}

#[derive(Clone)]
pub struct Entry {
    /// Safe to use as the name of a file.
    pub name: String,
    pub modified: SystemTime,
    pub item: Item,
}

#[derive(Clone)]
pub enum Item {
    Directory(Arc<dyn Container>),
    File(File),
    /// The text of a `.error` file, which stands in for what could not be opened.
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

    pub fn file(&self) -> Option<&File> {
        match &self.item {
            Item::File(file) => Some(file),
            _ => None,
        }
    }

    pub fn container(&self) -> Option<&Arc<dyn Container>> {
        match &self.item {
            Item::Directory(container) => Some(container),
            _ => None,
        }
    }
}

impl Item {
    /// Differs whenever the content may differ.
    pub fn version(&self) -> u64 {
        match self {
            Self::Directory(container) => container.version(),
            Self::File(file) => file.version(),
            Self::Error(line) => version_of(line),
        }
    }
}

pub(super) fn find_by_listing(
    entries: &[Entry],
    path: &str,
    observer: &Observer,
) -> Result<Option<File>> {
    let (name, rest) = path.split_once('/').map_or((path, None), |(name, rest)| (name, Some(rest)));
    let entry = entries.iter().find(|entry| entry.name == name);
    match (entry.map(|entry| &entry.item), rest) {
        (Some(Item::File(file)), None) => Ok(Some(file.clone())),
        (Some(Item::Directory(below)), Some(rest)) => below.find_file(rest, observer),
        _ => Ok(None),
    }
}

/// Sorts entries and makes their names unique. Of two with one name, a directory keeps it, and
/// otherwise the entry that came first.
pub(super) fn sort_and_rename(mut entries: Vec<Entry>) -> Vec<Entry> {
    let order =
        |a: &Entry, b: &Entry| a.name.cmp(&b.name).then(b.is_directory().cmp(&a.is_directory()));
    entries.sort_by(order);
    let repeats: Vec<_> =
        (1..entries.len()).filter(|&at| entries[at - 1].name == entries[at].name).collect();
    if !repeats.is_empty() {
        let mut taken = Taken::new(entries.iter().map(|entry| entry.name.clone()));
        for at in repeats {
            let (stem, extension) = names::split_extension(&entries[at].name);
            entries[at].name = taken.claim(stem, extension);
        }
        entries.sort_by(order);
    }
    entries
}
