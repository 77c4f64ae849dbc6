//! Opens the roots of a class path one at a time, in the order in which the JVM searches them.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::manifest_entries::{ManifestEntry, local_entries};
use super::root::{Origin, PathRoot};
use crate::classpath::roots::inner_roots;
use crate::error::Result;
use crate::source::host::Observer;
use crate::source::{Entry, Item, Location, MANIFEST, Manifest, Source, Store, top_of};

pub struct Opener {
    store: Arc<Store>,
    /// The next one is last.
    pending: Vec<Pending>,
    /// The real paths of the jars that were opened, so that a cycle of manifests ends.
    seen: HashSet<PathBuf>,
}

enum Pending {
    Root(Arc<PathRoot>),
    Named(ManifestEntry, Origin),
}

pub struct Opened {
    pub root: Arc<PathRoot>,
    /// The paths of the roots inside it, sorted.
    pub inner_roots: Vec<String>,
    /// Why the root holds nothing, if it is damaged.
    pub fault: Option<String>,
}

impl Opener {
    pub fn new(
        store: &Arc<Store>,
        sources: &[Arc<Source>],
        libraries: &[Arc<Source>],
        observer: &Observer,
    ) -> Result<Self> {
        let top = Location::top(top_of(sources, observer).0, &[]);
        let places = if sources.len() == 1 { vec![top] } else { inner_roots(&top, observer)? };
        let own = places.into_iter().zip(sources);
        let own =
            own.map(|(place, source)| PathRoot::new(place, Origin::Source, Arc::clone(source)));
        let others = libraries.iter().map(|library| outside_the_tree(library, Origin::Library));
        let mut pending: Vec<_> =
            own.chain(others).map(|root| Pending::Root(Arc::new(root))).collect();
        pending.reverse();
        Ok(Self { store: Arc::clone(store), pending, seen: HashSet::new() })
    }

    /// After an error, the next call tries the same root again.
    pub fn next(&mut self, observer: &Observer) -> Result<Option<Opened>> {
        while let Some(pending) = self.pending.pop() {
            let root = match pending {
                Pending::Root(root) => Some(root),
                Pending::Named(entry, origin) => self.named_by_manifest(&entry, origin, observer),
            };
            if let Some(root) = root {
                let opened = self.open(&root, observer);
                return opened.inspect_err(|_| self.pending.push(Pending::Root(root))).map(Some);
            }
        }
        Ok(None)
    }

    /// Like the JVM, this passes in silence over whatever is no jar or directory.
    fn named_by_manifest(
        &mut self,
        entry: &ManifestEntry,
        origin: Origin,
        observer: &Observer,
    ) -> Option<Arc<PathRoot>> {
        let found = observer.find(Path::new("/"), &entry.path).ok()?;
        let fits =
            if entry.is_directory { found.metadata.is_dir() } else { found.metadata.is_file() };
        if !fits || !self.seen.insert(found.real) {
            return None;
        }
        let source = Source::find(&self.store, &entry.path, observer)?.ok()?;
        Some(Arc::new(PathRoot { is_from_manifest: true, ..outside_the_tree(&source, origin) }))
    }

    fn open(&mut self, root: &Arc<PathRoot>, observer: &Observer) -> Result<Opened> {
        // The JVM does not look into the jars that lie in a directory which a manifest names.
        let inner =
            if root.is_from_manifest { Vec::new() } else { inner_roots(&root.location, observer)? };
        let named = self.class_path_of(root, observer)?;
        let fault = match &root.location.container.list(observer)?[..] {
            [Entry { item: Item::Error(line), .. }] => Some(line.trim_end().to_owned()),
            _ => None,
        };
        let origin =
            if root.origin == Origin::Library { Origin::Library } else { Origin::Manifest };
        self.pending.extend(named.into_iter().rev().map(|entry| Pending::Named(entry, origin)));
        let mut inner_roots: Vec<_> = inner.iter().map(|place| place.path.clone()).collect();
        inner_roots.sort_unstable();
        self.pending.extend(inner.into_iter().rev().map(|place| {
            Pending::Root(Arc::new(PathRoot::new(place, root.origin, Arc::clone(&root.source))))
        }));
        Ok(Opened { root: Arc::clone(root), inner_roots, fault })
    }

    /// Only a jar that is a file of the host has a place that its entries can be relative to.
    fn class_path_of(
        &mut self,
        root: &PathRoot,
        observer: &Observer,
    ) -> Result<Vec<ManifestEntry>> {
        let container = &*root.location.container;
        let file = container.find_file(MANIFEST, observer).ok().flatten();
        let Some([given, real]) = file.as_ref().and_then(|file| file.archive_paths()) else {
            return Ok(Vec::new());
        };
        self.seen.insert(real.to_owned());
        // Java follows the symlinks of a jar on its command line, but not those of a URL.
        let jar = if root.is_from_manifest { given } else { real };
        let manifest = Manifest::of(container, observer)?;
        if manifest.is_cut_off("Class-Path") {
            log::warn!(
                "{}: Java ignores the Class-Path of its manifest, whose last line has no line end",
                given.display()
            );
        }
        Ok(local_entries(manifest.value("Class-Path").unwrap_or_default(), jar))
    }
}

fn outside_the_tree(source: &Arc<Source>, origin: Origin) -> PathRoot {
    PathRoot::new(Location::top(Arc::clone(source) as _, &[]), origin, Arc::clone(source))
}
