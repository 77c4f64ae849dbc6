//! One root of a JVM's class path, and the class files in it.

use std::sync::{Arc, OnceLock};

use super::module::Module;
use crate::error::Result;
use crate::source::host::Observer;
use crate::source::{File, Item, Located, Location, Role, Source};

/// How a root came to be on the class path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// It is part of a source, so its location is a place in the tree.
    Source,
    /// The manifest of a source's jar leads to it.
    Manifest,
    /// `--class-path` leads to it.
    Library,
    /// It is part of a JDK that is not a source.
    Jdk,
}

/// A run-time package is a package together with its loader.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Loader {
    Jdk,
    Application,
}

pub struct PathRoot {
    pub location: Arc<Location>,
    pub origin: Origin,
    /// The file or directory of the host that holds the root.
    pub source: Arc<Source>,
    /// Whether a manifest named it. The user may have named the same jar too.
    pub(super) is_from_manifest: bool,
    /// Set once the root turns out to be part of the JDK. Before Java 9 it has no module.
    pub(super) part_of_jdk: OnceLock<Option<Module>>,
}

/// A copy of a class: its file in one root.
#[derive(Clone)]
pub struct ClassCopy {
    pub root: Arc<PathRoot>,
    pub file: File,
}

/// All files of a root that are named like classes, and what could not be listed.
#[derive(Default)]
pub struct Contents {
    pub classes: Vec<Located>,
    pub faults: Vec<String>,
}

impl PathRoot {
    pub(super) fn new(location: Arc<Location>, origin: Origin, source: Arc<Source>) -> Self {
        Self { location, origin, source, is_from_manifest: false, part_of_jdk: OnceLock::new() }
    }

    pub fn loader(&self) -> Loader {
        if self.part_of_jdk.get().is_some() { Loader::Jdk } else { Loader::Application }
    }

    /// Only the JDK has modules: on a class path, a `module-info` means nothing.
    pub fn module(&self) -> Option<&Module> {
        self.part_of_jdk.get()?.as_ref()
    }

    /// Its path in the tree, or else [`Self::host_name`].
    pub fn name(&self) -> String {
        match (self.origin, self.location.path.trim_end_matches('/')) {
            (Origin::Source, "") => ".".to_owned(),
            (Origin::Source, path) => path.to_owned(),
            _ => self.host_name(),
        }
    }

    /// The path of its source on the host, and then its place in that.
    pub fn host_name(&self) -> String {
        let source = self.location.ancestors().find(|place| {
            std::ptr::addr_eq(Arc::as_ptr(&place.container), Arc::as_ptr(&self.source))
        });
        let inside = &self.location.path[source.map_or(0, |source| source.path.len())..];
        self.source.path().join(inside).components().as_path().display().to_string()
    }

    /// The internal name that a class's place in this root stands for. The JVM looks for no class
    /// in `META-INF`, and a `module-info` is no class.
    pub fn class_name(&self, class: &Located) -> Option<String> {
        let package = &class.location.path[self.location.path.len()..];
        let name = [package, class.named.class_stem()].concat();
        (!name.starts_with("META-INF/") && name != "module-info").then_some(name)
    }

    pub(super) fn find(
        self: &Arc<Self>,
        path: &str,
        observer: &Observer,
    ) -> Result<Option<ClassCopy>> {
        let file = self.location.container.find_file(path, observer)?;
        Ok(file.map(|file| ClassCopy { root: Arc::clone(self), file }))
    }

    /// Leaves out the directories at the paths in `inner_roots`, which are roots of their own.
    pub(super) fn list(&self, inner_roots: &[String], observer: &Observer) -> Result<Contents> {
        let (mut contents, mut pending) = (Contents::default(), vec![Arc::clone(&self.location)]);
        while let Some(directory) = pending.pop() {
            let first_below = pending.len();
            for named in directory.entries(observer)? {
                match &named.entry.item {
                    Item::Directory(_) => pending.extend(
                        directory
                            .enter_lazily(&named)
                            .filter(|below| inner_roots.binary_search(&below.path).is_err()),
                    ),
                    Item::Error(line) => contents.faults.push(line.trim_end().to_owned()),
                    Item::File(_) if named.role == Role::Class => {
                        contents.classes.push(Located { location: Arc::clone(&directory), named });
                    }
                    Item::File(_) => {}
                }
            }
            pending[first_below..].reverse();
        }
        contents.classes.shrink_to_fit();
        Ok(contents)
    }
}

impl ClassCopy {
    pub fn new(root: &Arc<PathRoot>, class: &Located) -> Option<Self> {
        Some(Self { root: Arc::clone(root), file: class.named.entry.file()?.clone() })
    }

    /// Whether both are one entry of one jar, which is on the class path once for the JVM, even if
    /// both the user and a manifest name it.
    pub fn is_same(&self, other: &Self) -> bool {
        self.file.version() == other.file.version()
            && (Arc::ptr_eq(&self.root, &other.root)
                || self.root.is_from_manifest
                || other.root.is_from_manifest)
    }
}
