//! Sources made of others: several in one package tree, or a fixed list of entries.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Container, Entry, Item, names, version_of};
use crate::error::Result;

/// Directories of one name are merged in turn. Of two files the first wins, as on a class path.
pub struct Merged(Vec<Arc<dyn Container>>);

pub fn merge(mut layers: Vec<Arc<dyn Container>>) -> Arc<dyn Container> {
    if layers.len() == 1 { layers.remove(0) } else { Arc::new(Merged(layers)) }
}

impl Container for Merged {
    fn list(&self) -> Result<Vec<Entry>> {
        let mut files = BTreeMap::new();
        let mut directories = BTreeMap::new();
        for layer in &self.0 {
            for entry in layer.list()? {
                if let Item::Directory(source) = entry.item {
                    directories
                        .entry(entry.name)
                        .or_insert((entry.modified, Vec::new()))
                        .1
                        .push(source);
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
        Ok(names::settle(directories.chain(files.into_values()).collect()))
    }

    fn version(&self) -> u64 {
        version_of(self.0.iter().map(|layer| layer.version()).collect::<Vec<_>>())
    }

    fn is_live(&self) -> bool {
        self.0.iter().any(|layer| layer.is_live())
    }

    fn layers(&self) -> Vec<Arc<dyn Container>> {
        self.0.clone()
    }
}

pub struct Fixed(Vec<Entry>);

pub fn fixed(entries: Vec<Entry>) -> Arc<dyn Container> {
    Arc::new(Fixed(names::settle(entries)))
}

impl Container for Fixed {
    fn list(&self) -> Result<Vec<Entry>> {
        Ok(self.0.clone())
    }

    fn version(&self) -> u64 {
        version_of(
            self.0.iter().map(|entry| (&entry.name, entry.item.version())).collect::<Vec<_>>(),
        )
    }
}

/// The directories of `modules` as one package tree, beside its files.
pub fn merge_modules(modules: &dyn Container) -> Result<Arc<dyn Container>> {
    let (mut layers, mut files) = (Vec::new(), Vec::new());
    for entry in modules.list()? {
        match entry.item {
            Item::Directory(module) => layers.push(module),
            _ => files.push(entry),
        }
    }
    layers.push(fixed(files));
    Ok(merge(layers))
}
