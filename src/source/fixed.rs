//! A container with a fixed list of entries.

use std::sync::Arc;

use super::container::{Container, ContainerKind, Entry, find_by_listing, sort_and_rename};
use super::file::File;
use super::host::Observer;
use super::version::version_of;
use crate::error::Result;

struct Fixed {
    entries: Vec<Entry>,
    kind: ContainerKind,
}

pub fn fixed(entries: Vec<Entry>) -> Arc<dyn Container> {
    fixed_of_kind(ContainerKind::Archive, entries)
}

pub fn fixed_of_kind(kind: ContainerKind, entries: Vec<Entry>) -> Arc<dyn Container> {
    Arc::new(Fixed { entries: sort_and_rename(entries), kind })
}

impl Container for Fixed {
    fn list(&self, _: &Observer) -> Result<Vec<Entry>> {
        Ok(self.entries.clone())
    }

    fn find_file(&self, path: &str, observer: &Observer) -> Result<Option<File>> {
        find_by_listing(&self.entries, path, observer)
    }

    fn version(&self) -> u64 {
        let entries = self.entries.iter().map(|entry| (&entry.name, entry.item.version()));
        version_of(entries.collect::<Vec<_>>())
    }

    fn kind(&self, _: &Observer) -> ContainerKind {
        self.kind.clone()
    }
}
