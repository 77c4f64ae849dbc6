//! From the name of a class to its decoded model.

mod jvm;
mod merged;
mod models;
mod modules;
mod neighbours;
mod resolver;
mod roots;

use std::sync::Arc;

use crate::error::Result;
use crate::source::host::Observer;
use crate::source::{File, Location};
pub use jvm::{
    ClassCopy, Contents, Jdk, JdkChoice, JvmClassPath, Loader, MAJOR_VERSION_OFFSET, Module,
    Origin, PathRoot, SourcesAndLibraries,
};
pub use merged::MergedClassPath;
pub use models::{
    Lookup, bounded, declarations_of, decode_bounded, is_class, is_known_to_be_sound, model_of,
    read_class, unshared_model_of,
};
pub use modules::Exposure;
pub use neighbours::Neighbours;
pub use resolver::{
    DeclaredClass, DeclaredMember, Failure, Hierarchy, OBJECT, Resolved, Resolver, Selection,
    class_with_members_of,
};
use roots::Root;
pub use roots::is_application_classes;

/// The roots in which the name of a class is looked up, in order.
pub struct ClassPath {
    top: Root,
}

impl ClassPath {
    /// The class path of the sources at the top of a tree. Nothing is opened until it is asked for.
    pub fn of(top: &Arc<Location>) -> Self {
        Self { top: Root::new(Arc::clone(top)) }
    }

    /// The first answer that `ask` has for a root. The roots after that one stay closed.
    pub fn search<T>(
        &self,
        observer: &Observer,
        mut ask: impl FnMut(&Arc<Location>) -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        self.top.search(observer, &mut ask)
    }

    /// The declarations of a class, by an internal name such as `java/util/Map$Entry`. An error means
    /// that it could not be read just now.
    pub fn find(&self, name: &[u8], observer: &Observer) -> Result<Lookup> {
        Lookup::of(self.find_file(&models::path_of(name), observer)?)
    }

    /// The file at this path in the first root that has one.
    fn find_file(&self, path: &str, observer: &Observer) -> Result<Option<File>> {
        self.search(observer, |root| root.container.find_file(path, observer))
    }
}
