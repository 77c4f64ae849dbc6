//! Containers made of others: several in one package tree, or a fixed list of entries.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::container::{Container, ContainerKind, Entry, Item, find_by_listing, sort_and_rename};
use super::file::File;
use super::host::Observer;
use super::version::version_of;
use crate::error::Result;

/// Directories of one name are merged in turn. Of two files the first wins, as on a class path.
struct Merged(Vec<Arc<dyn Container>>);

pub fn merge(mut layers: Vec<Arc<dyn Container>>) -> Arc<dyn Container> {
    if layers.len() == 1 { layers.remove(0) } else { Arc::new(Merged(layers)) }
}

impl Container for Merged {
    fn list(&self, observer: &Observer) -> Result<Vec<Entry>> {
        let (mut files, mut directories) = (BTreeMap::new(), BTreeMap::new());
        for layer in &self.0 {
            for entry in layer.list(observer)? {
                if let Item::Directory(container) = entry.item {
                    let (_, layers) =
                        directories.entry(entry.name).or_insert((entry.modified, Vec::new()));
                    layers.push(container);
                } else {
                    files.entry(entry.name.clone()).or_insert(entry);
                }
            }
        }
        let directories = directories.into_iter().map(|(name, (modified, layers))| Entry {
            name,
            modified,
            item: Item::Directory(merge(layers)),
        });
        Ok(sort_and_rename(directories.chain(files.into_values()).collect()))
    }

    fn find_file(&self, path: &str, observer: &Observer) -> Result<Option<File>> {
        self.0.iter().find_map(|layer| layer.find_file(path, observer).transpose()).transpose()
    }

    fn version(&self) -> u64 {
        version_of(self.0.iter().map(|layer| layer.version()).collect::<Vec<_>>())
    }

    fn is_live(&self) -> bool {
        self.0.iter().any(|layer| layer.is_live())
    }

    fn layers(&self, _: &Observer) -> Vec<Arc<dyn Container>> {
        self.0.clone()
    }
}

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
