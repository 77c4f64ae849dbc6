//! The classes around one class: where its class path starts, and what its module exports.

use std::cell::OnceCell;
use std::convert::Infallible;
use std::sync::Arc;

use super::class_file::model_of;
use super::directories::{Directories, Directory};
use super::exports::Exports;
use super::rows::Row;
use crate::cache::Weigh;
use crate::classfile::attribute::Body;
use crate::classfile::flags::ACC_BRIDGE;
use crate::classfile::{Class, mutf8};
use crate::listing::api::ClassPath;

pub struct Surroundings<'a> {
    directories: &'a Directories,
    /// The directory of the class, which holds its package even where the path says otherwise.
    home: &'a Arc<Directory>,
    package: String,
    roots: OnceCell<Vec<Arc<Directory>>>,
}

/// A class without the code that the api view has no use for; `None` if it does not decode.
pub struct Outline {
    pub class: Option<Arc<Class>>,
    weight: usize,
}

impl Weigh for Outline {
    fn weight(&self) -> usize {
        self.weight
    }
}

pub fn outline(directories: &Directories, row: &Row) -> Arc<Outline> {
    let Ok(outline) = directories.store.cache.get_or_load(row.slot, || {
        let mut class = row.file().and_then(model_of);
        let methods = class.iter_mut().flat_map(|class| &mut class.methods);
        for method in methods.filter(|method| method.access_flags & ACC_BRIDGE == 0) {
            method.attributes.retain(|attribute| !matches!(attribute.body, Body::Code(_)));
        }
        // The model of a pool and its members takes about three times their bytes.
        let weight =
            row.file().filter(|_| class.is_some()).map_or(0, |file| 3 * file.size() as usize);
        Ok::<_, Infallible>(Outline { class: class.map(Arc::new), weight })
    });
    outline
}

fn split_package(name: &str) -> (&str, &str) {
    name.rsplit_once('/').unwrap_or(("", name))
}

impl<'a> Surroundings<'a> {
    pub fn new(directories: &'a Directories, home: &'a Arc<Directory>, class_name: &[u8]) -> Self {
        let package = split_package(&mutf8::to_string_lossy(class_name)).0.to_owned();
        Self { directories, home, package, roots: OnceCell::new() }
    }

    /// The root of the class's package tree; then the jar's own, if that is a version's.
    fn roots(&self) -> &[Arc<Directory>] {
        fn up(directory: &Arc<Directory>, steps: usize) -> Option<Arc<Directory>> {
            std::iter::successors(Some(directory), |it| it.parent.as_ref()).nth(steps).cloned()
        }
        self.roots.get_or_init(|| {
            let depth = self.package.split_terminator('/').count();
            let is_in_place = |it: &Arc<Directory>| {
                self.home.path[it.path.len()..].trim_end_matches('/') == self.package
            };
            let root = up(self.home, depth).filter(is_in_place);
            let is_versioned = |it: &&Arc<Directory>| {
                it.parent.as_ref().is_some_and(|it| it.path.ends_with("META-INF/versions/"))
            };
            let base = root.as_ref().filter(is_versioned).and_then(|it| up(it, 3));
            root.into_iter().chain(base).collect()
        })
    }

    fn row(&self, name: &[u8]) -> Option<Arc<Row>> {
        let directories = self.directories;
        let name = mutf8::to_string_lossy(name);
        let (package, stem) = split_package(&name);
        let within = |directory: &Arc<Directory>| directories.rows(directory).ok()?.class(stem);
        let below = |root: &Arc<Directory>| {
            let mut steps = package.split_terminator('/');
            within(
                &steps
                    .try_fold(Arc::clone(root), |parent, step| directories.child(&parent, step))?,
            )
        };
        let near = (package == self.package).then(|| within(self.home)).flatten();
        near.or_else(|| self.roots().iter().find_map(below))
            .or_else(|| self.other_modules()?.iter().find_map(below))
    }

    /// The modules beside the class's own, as in a JDK, where a supertype can be in another.
    fn other_modules(&self) -> Option<Vec<Arc<Directory>>> {
        let own = self.roots().first().filter(|root| self.exports(root).is_module)?;
        let modules = own.parent.as_ref()?;
        let rows = self.directories.rows(modules).ok()?;
        let is_jdk = rows.named("java.base").next().is_some();
        let names = rows.all.iter().filter(|_| is_jdk);
        Some(names.filter_map(|row| self.directories.open(modules, row).ok()?).collect())
    }

    fn exports(&self, root: &Directory) -> Arc<Exports> {
        let load = || Ok::<_, Infallible>(Exports::of(&root.source).unwrap_or_default());
        let Ok(exports) = self.directories.metadata.get_or_load(root.slot, load);
        exports
    }

    /// The whole class of this internal name, read anew.
    pub fn read(&self, name: &[u8]) -> Option<Class> {
        model_of(self.row(name)?.file()?)
    }
}

impl ClassPath for Surroundings<'_> {
    fn find(&self, name: &[u8]) -> Option<Arc<Class>> {
        outline(self.directories, &*self.row(name)?).class.clone()
    }

    fn is_exported(&self, name: &[u8]) -> bool {
        let name = mutf8::to_string_lossy(name);
        let package = split_package(&name).0;
        let exports = self.roots().iter().map(|root| self.exports(root)).find(|it| it.is_module);
        let elsewhere = || {
            self.other_modules()
                .into_iter()
                .flatten()
                .any(|it| self.exports(&it).packages.contains(package))
        };
        exports.is_none_or(|it| {
            it.packages.contains(package) || package != self.package && elsewhere()
        })
    }
}
