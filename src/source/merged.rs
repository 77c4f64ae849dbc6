//! Several containers as one package tree.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::blob::Blob;
use super::container::{Container, Entry, Item, find_by_listing, sort_and_rename};
use super::file::File;
use super::host::Observer;
use super::version::version_of;
use crate::error::Result;
use crate::limits;

/// `ServiceLoader` reads every file of a name in this directory, and not only the first.
const SERVICES: &str = "META-INF/services/";

/// Directories of one name are merged in turn. Of two files the first wins, as on a class path.
struct Merged {
    layers: Vec<Arc<dyn Container>>,
    /// The path from here to the directory whose files are joined, if that is here or below.
    to_joined: Option<&'static str>,
}

pub fn merge(layers: Vec<Arc<dyn Container>>) -> Arc<dyn Container> {
    merge_joining(layers, None)
}

/// Like [`merge`], but files of one name in `META-INF/services` are joined.
pub fn merge_class_path(roots: Vec<Arc<dyn Container>>) -> Arc<dyn Container> {
    merge_joining(roots, Some(SERVICES))
}

fn merge_joining(
    mut layers: Vec<Arc<dyn Container>>,
    to_joined: Option<&'static str>,
) -> Arc<dyn Container> {
    if layers.len() == 1 { layers.remove(0) } else { Arc::new(Merged { layers, to_joined }) }
}

/// One file with the lines of all. If one cannot be read, a `.error` takes their place.
fn join(entries: &[Entry]) -> Result<Entry> {
    let (first, mut joined) = (&entries[0], Vec::new());
    let (Some(file), [_, _, ..]) = (first.file(), entries) else { return Ok(first.clone()) };
    for part in entries.iter().filter_map(Entry::file) {
        joined.extend(joined.last().filter(|&&last| last != b'\n').map(|_| b'\n'));
        let room = limits::WHOLE_FILE_SIZE.saturating_sub(joined.len());
        match part.as_resource().and_then(|part| part.read("a list of services", room)?.verified())
        {
            Err(cause) if cause.is_permanent() => {
                return Ok(Entry::error(&first.name, &cause, first.modified));
            }
            bytes => joined.extend(bytes?),
        }
    }
    let item = Item::File(File::whole(Blob::in_memory(&file.blob().store, joined)));
    Ok(Entry { item, ..first.clone() })
}

impl Container for Merged {
    fn list(&self, observer: &Observer) -> Result<Vec<Entry>> {
        let mut by_name: BTreeMap<_, Vec<Entry>> = BTreeMap::new();
        for layer in &self.layers {
            for entry in layer.list(observer)? {
                by_name.entry((entry.name.clone(), entry.is_directory())).or_default().push(entry);
            }
        }
        let merged = by_name.into_iter().map(|((name, is_directory), mut entries)| {
            if is_directory {
                let layers = entries.iter().filter_map(Entry::container).cloned().collect();
                let to_joined =
                    self.to_joined.and_then(|path| path.strip_prefix(&name)?.strip_prefix('/'));
                entries[0].item = Item::Directory(merge_joining(layers, to_joined));
            } else if self.to_joined == Some("") {
                return join(&entries);
            }
            Ok(entries.swap_remove(0))
        });
        Ok(sort_and_rename(merged.collect::<Result<_>>()?))
    }

    fn find_file(&self, path: &str, observer: &Observer) -> Result<Option<File>> {
        if self.to_joined.is_some_and(|joined| path.starts_with(joined)) {
            return find_by_listing(&self.list(observer)?, path, observer);
        }
        self.layers.iter().find_map(|layer| layer.find_file(path, observer).transpose()).transpose()
    }

    fn version(&self) -> u64 {
        version_of(self.layers.iter().map(|layer| layer.version()).collect::<Vec<_>>())
    }

    fn is_live(&self) -> bool {
        self.layers.iter().any(|layer| layer.is_live())
    }

    fn layers(&self, _: &Observer) -> Vec<Arc<dyn Container>> {
        self.layers.clone()
    }
}
