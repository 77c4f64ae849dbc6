//! The class path as a JVM sees it: the JDK, the sources and the libraries, with the jars that
//! their manifests name.

mod jdk;
mod manifest_entries;
mod module;
mod opener;
mod root;
mod table;
mod with_jdk;

use std::sync::Arc;

use parking_lot::Mutex;

use super::models::path_of;
use crate::error::Result;
use crate::source::host::Observer;
use crate::source::{Source, Store};
use jdk::OBJECT_FILE;
pub use jdk::{Jdk, JdkChoice, MAJOR_VERSION_OFFSET};
pub use module::Module;
use opener::Opener;
pub use root::{ClassCopy, Contents, Loader, Origin, PathRoot};
use table::Table;
pub use with_jdk::SourcesAndLibraries;

/// It never notices a change itself: its observer sees every file that it reads, and tells when a new
/// one is needed. A root is opened when a lookup first gets that far.
pub struct JvmClassPath {
    pub jdk: Option<Jdk>,
    /// The sources and libraries in a few words, for messages.
    summary: String,
    observer: Observer,
    table: Mutex<Table>,
}

impl JvmClassPath {
    /// The class path with no JDK yet. The sources have the paths that a mount of them shows.
    pub fn new(
        store: &Arc<Store>,
        sources: &[Arc<Source>],
        libraries: &[Arc<Source>],
        observer: &Observer,
    ) -> Result<Self> {
        let table = Table::new(Opener::new(store, sources, libraries, observer)?);
        let mut summary =
            sources.first().map_or("nothing".into(), |first| first.path().display().to_string());
        if let others @ 1.. = (sources.len() + libraries.len()).saturating_sub(1) {
            summary += &format!(" or the {others} more on its class path");
        }
        Ok(Self { jdk: None, summary, observer: observer.clone(), table: Mutex::new(table) })
    }

    /// The JDK among the sources, if one has its own `java.lang.Object`. Finding that there is
    /// none opens every root.
    pub fn own_jdk(&self) -> Result<Option<Jdk>> {
        let mut table = self.table.lock();
        let object = table.first(OBJECT_FILE, &self.observer)?;
        let Some(base) = object.map(|copy| copy.root).filter(|root| root.origin == Origin::Source)
        else {
            return Ok(None);
        };
        let is_module = base.location.path.rsplit('/').nth(1) == Some("java.base");
        let parent = |root: &PathRoot| root.location.parent.as_ref().map(Arc::as_ptr);
        let mut roots = table.roots(&self.observer)?;
        roots.retain(|root| {
            let has_info = || matches!(root.find("module-info.class", &self.observer), Ok(Some(_)));
            Arc::ptr_eq(root, &base) || is_module && parent(root) == parent(&base) && has_info()
        });
        Jdk::of(&roots, &self.observer)
    }

    pub fn observer(&self) -> &Observer {
        &self.observer
    }

    /// The copy that the JVM loads for an internal name.
    pub fn find(&self, name: &[u8]) -> Result<Option<ClassCopy>> {
        let path = path_of(name);
        match self.find_in_jdk(&path)? {
            None if !self.is_left_to_jdk(name) => self.table.lock().first(&path, &self.observer),
            found => Ok(found),
        }
    }

    fn find_in_jdk(&self, path: &str) -> Result<Option<ClassCopy>> {
        self.jdk.as_ref().map_or(Ok(None), |jdk| jdk.find(path, &self.observer))
    }

    /// Whether the package of a class is the JDK's, so that a copy on the class path never loads.
    pub fn is_left_to_jdk(&self, name: &[u8]) -> bool {
        self.jdk.as_ref().is_some_and(|jdk| jdk.owns(&String::from_utf8_lossy(name)))
    }

    /// Every copy of a class: the JDK's, and then the others in the order of their roots.
    pub fn copies(&self, name: &[u8]) -> Result<Vec<ClassCopy>> {
        let path = path_of(name);
        let mut copies = Vec::from_iter(self.find_in_jdk(&path)?);
        for copy in self.table.lock().all(&path, &self.observer)? {
            match copies.iter_mut().find(|known| known.is_same(&copy)) {
                // The jar keeps the place that a manifest gave it, under its name in the tree.
                Some(known) if copy.root.origin == Origin::Source => *known = copy,
                Some(_) => {}
                None => copies.push(copy),
            }
        }
        Ok(copies)
    }

    /// Every root in order, but for those of a JDK that is not a source.
    pub fn roots(&self) -> Result<Vec<Arc<PathRoot>>> {
        self.table.lock().roots(&self.observer)
    }

    /// The classes of one of [`Self::roots`], which are listed once.
    pub fn contents(&self, root: &Arc<PathRoot>) -> Result<Arc<Contents>> {
        self.table.lock().contents_of(root, &self.observer)
    }

    /// Where a class is looked for, as in "it is not in …".
    pub fn description(&self) -> String {
        match &self.jdk {
            Some(jdk) if jdk.is_source => self.summary.clone(),
            Some(jdk) => format!("{}, nor in the JDK at {}", self.summary, jdk.home.display()),
            None => format!("{}, and no JDK is in use", self.summary),
        }
    }

    /// A message for each root so far that could not be opened, and so seems to be empty.
    pub fn damaged_roots(&self) -> Vec<String> {
        self.table.lock().faults()
    }
}
