//! A container at its place in the tree, and the one walk over everything below it.

use std::any::Any;
use std::sync::Arc;

use parking_lot::Mutex;

use super::archive::{nested_archive, open_lazily};
use super::container::{Container, Entry, Item};
use super::file::File;
use super::host::Observer;
use super::jar::{PREVIEW, VERSIONS};
use super::tree_names::{NamedEntry, Role, name_entries};
use crate::error::{Context, Error, Result};

pub struct Location {
    pub parent: Option<Arc<Location>>,
    /// The path from the top of the tree. It is empty or ends in a slash.
    pub path: String,
    pub container: Arc<dyn Container>,
    /// The directory or archive in the parent. The top has none.
    pub entry: Option<Entry>,
    /// The extensions of the files that a class has in its package's directory, on which the names
    /// in the tree depend. There are none if each class has a directory of its own.
    pub class_extensions: Arc<[&'static str]>,
    attachments: Mutex<Vec<Arc<dyn Any + Send + Sync>>>,
}

/// An entry, with the location of the container that holds it.
#[derive(Clone)]
pub struct Located {
    pub location: Arc<Location>,
    pub named: NamedEntry,
}

impl Located {
    pub fn path(&self) -> String {
        self.location.path_of(&self.named)
    }

    /// The directory in which a mount shows the entry. The JVM's class path has the files of a
    /// multi-release jar at their plain paths, but a mount does that only with `--release`.
    pub fn directory_in_mount(&self) -> String {
        let path = &self.location.path;
        let folder = self.named.entry.file().and_then(File::version_folder);
        let moved =
            folder.filter(|_| !self.location.is_in_overlay()).and_then(|(release, depth)| {
                let (jar, package) =
                    path.split_at(self.location.ancestors().nth(depth)?.path.len());
                Some(format!("{jar}{VERSIONS}{release}/{package}"))
            });
        moved.unwrap_or_else(|| path.clone())
    }
}

impl Location {
    pub fn top(container: Arc<dyn Container>, class_extensions: &[&'static str]) -> Arc<Self> {
        let class_extensions = class_extensions.into();
        let (path, attachments) = Default::default();
        Arc::new(Self { parent: None, path, container, entry: None, class_extensions, attachments })
    }

    pub fn child(self: &Arc<Self>, named: &NamedEntry, container: Arc<dyn Container>) -> Arc<Self> {
        Arc::new(Self {
            parent: Some(Arc::clone(self)),
            path: [&self.path, &named.name, "/"].concat(),
            entry: Some(named.entry.clone()),
            container,
            class_extensions: Arc::clone(&self.class_extensions),
            attachments: Mutex::default(),
        })
    }

    /// This location, then its parent, and so on up to the top.
    pub fn ancestors(self: &Arc<Self>) -> impl Iterator<Item = &Arc<Self>> {
        std::iter::successors(Some(self), |location| location.parent.as_ref())
    }

    /// If this is `META-INF/versions/N` or `META-INF/preview`, the top of the jar or module whose
    /// classes it replaces for some versions of Java.
    pub fn overlaid(self: &Arc<Self>) -> Option<&Arc<Self>> {
        let is_named = |location: &Self, name: &str| {
            location
                .path
                .strip_suffix(name)
                .is_some_and(|above| above.is_empty() || above.ends_with('/'))
        };
        if is_named(self, PREVIEW) {
            return self.ancestors().nth(2);
        }
        self.ancestors()
            .nth(3)
            .filter(|_| self.parent.as_ref().is_some_and(|parent| is_named(parent, VERSIONS)))
    }

    pub fn is_in_overlay(self: &Arc<Self>) -> bool {
        self.path.contains("META-INF/")
            && self.ancestors().any(|location| location.overlaid().is_some())
    }

    /// The path of an entry as its archive or directory spells it, for messages.
    pub fn path_of(&self, named: &NamedEntry) -> String {
        [self.path.as_str(), &named.entry.name].concat()
    }

    /// The entries, sorted by their names in the tree.
    pub fn entries(&self, observer: &Observer) -> Result<Vec<NamedEntry>> {
        name_entries(self.container.list(observer)?, &self.class_extensions)
    }

    /// The entry in here that is this class file.
    pub fn class_with(self: &Arc<Self>, file: &File, observer: &Observer) -> Result<Located> {
        let is_it = |named: &NamedEntry| {
            named.role == Role::Class && named.entry.item.version() == file.version()
        };
        let named = self.entries(observer)?.into_iter().find(is_it).ok_or(Error::Stale)?;
        Ok(Located { location: Arc::clone(self), named })
    }

    /// The inside of a directory, or of a file whose first bytes confirm that it is an archive.
    pub fn enter(self: &Arc<Self>, named: &NamedEntry) -> Result<Option<Arc<Self>>> {
        let container = match (&named.entry.item, named.role) {
            (Item::File(file), Role::Archive) => nested_archive(file, &named.entry.name)?,
            _ => named.entry.container().cloned(),
        };
        Ok(container.map(|container| self.child(named, container)))
    }

    /// Like [`Self::enter`], but it takes an archive's name on trust and reads nothing.
    pub fn enter_lazily(self: &Arc<Self>, named: &NamedEntry) -> Option<Arc<Self>> {
        let container = match (&named.entry.item, named.role) {
            (Item::File(file), Role::Archive) => open_lazily(file.clone(), &named.entry.name),
            _ => Arc::clone(named.entry.container()?),
        };
        Some(self.child(named, container))
    }

    /// The directory or archive at a path below this one.
    pub fn descend(self: &Arc<Self>, path: &str, observer: &Observer) -> Result<Option<Arc<Self>>> {
        let mut location = Arc::clone(self);
        for name in path.split_terminator('/') {
            let entries = location.entries(observer)?;
            let mut candidates = entries.iter().filter(|named| named.name == name);
            match candidates.find_map(|named| location.enter(named).transpose()) {
                Some(child) => location = child?,
                None => return Ok(None),
            }
        }
        Ok(Some(location))
    }

    /// Every entry below, depth first and in path order. The walk enters each directory and
    /// archive for which `enters` holds. One that fails gives an error, and the walk goes on.
    pub fn walk<Enters: Fn(&NamedEntry) -> bool>(
        self: &Arc<Self>,
        observer: &Observer,
        enters: Enters,
    ) -> impl Iterator<Item = Result<Located>> + use<Enters> {
        let observer = observer.clone();
        let (mut to_list, mut pending) = (Some(Ok(Arc::clone(self))), Vec::new());
        std::iter::from_fn(move || {
            let listed = to_list.take().map(|location| {
                let location = location?;
                let entries = location.entries(&observer).context(&location.path)?;
                let located = |named| Located { location: Arc::clone(&location), named };
                pending.extend(entries.into_iter().rev().map(located));
                Ok(())
            });
            if let Some(Err(error)) = listed {
                return Some(Err(error));
            }
            let next = pending.pop()?;
            if enters(&next.named) {
                let entered = next.location.enter(&next.named);
                to_list = entered.map_err(|error| error.with_context(next.path())).transpose();
            }
            Some(Ok(next))
        })
    }

    /// Every entry below that is named like a class, also inside archives, in path order. Whatever
    /// cannot be opened gives an error.
    pub fn classes(
        self: &Arc<Self>,
        observer: &Observer,
    ) -> impl Iterator<Item = Result<Located>> + use<> {
        self.walk(observer, |_| true).filter_map(|found| match found {
            Ok(Located { location, named }) if named.role != Role::Class => {
                match named.entry.item {
                    Item::Error(line) => {
                        Some(Err(Error::invalid([&location.path, line.trim_end()].concat())))
                    }
                    _ => None,
                }
            }
            class_or_error => Some(class_or_error),
        })
    }

    /// A place for higher layers to keep what they have worked out about this location, one value
    /// of each type. It is freed with the location, so nothing outlives a jar that was replaced.
    pub fn attachment<T: Any + Default + Send + Sync>(&self) -> Arc<T> {
        let mut attachments = self.attachments.lock();
        let known = attachments.iter().find_map(|value| Arc::clone(value).downcast().ok());
        known.unwrap_or_else(|| {
            let value = Arc::new(T::default());
            attachments.push(Arc::clone(&value) as _);
            value
        })
    }
}
