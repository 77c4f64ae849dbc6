//! The class path as one class sees it: its own jar comes first.

use std::any::Any;
use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::Mutex;

use super::ClassPath;
use super::models::{Lookup, model_of};
use super::modules::{Exposure, Modules, modules_beside};
use crate::classfile::{Class, mutf8};
use crate::error::Result;
use crate::source::host::{Followed, Observer};
use crate::source::{File, Located, Location, Role};

/// Finds the classes that are built together with one class, which are all that can be hidden from
/// outsiders: those of its own jar, of its JDK, and of its package in another jar. The answers never
/// depend on an installed JDK, and a name such as `java/lang/Object` opens no other jar.
pub struct Neighbours<'a> {
    class_path: &'a ClassPath,
    observer: &'a Observer,
    /// The directory of the class. It stands for the class's package, whatever its path says.
    home: &'a Arc<Location>,
    package: String,
    /// The classes of one jar all have the same, even if it is not `.class`.
    extension: &'a str,
    /// Where the class's package tree starts. In `META-INF/versions` or
    /// `META-INF/preview`, the top of the jar or module comes second.
    roots: Vec<&'a Arc<Location>>,
}

fn package_of(name: &str) -> &str {
    name.rsplit_once('/').map_or("", |(package, _)| package)
}

impl<'a> Neighbours<'a> {
    pub fn new(
        class_path: &'a ClassPath,
        class: &'a Located,
        class_name: &[u8],
        observer: &'a Observer,
    ) -> Self {
        let (home, extension) = (&class.location, class.named.class_extension());
        let package = package_of(&mutf8::to_string_lossy(class_name)).to_owned();
        let root = home.ancestors().nth(package.split_terminator('/').count());
        let root =
            root.filter(|root| home.path[root.path.len()..].trim_end_matches('/') == package);
        let jar = root.and_then(Location::overlaid);
        Self {
            class_path,
            observer,
            home,
            package,
            extension,
            roots: root.into_iter().chain(jar).collect(),
        }
    }

    /// Where the class's package tree starts, or its directory if that does not fit its package.
    pub fn root_path(&self) -> &str {
        &self.roots.first().unwrap_or(&self.home).path
    }

    /// The declarations of the class of this internal name.
    pub fn find(&self, name: &[u8]) -> Result<Lookup> {
        Lookup::of(self.find_file(name)?)
    }

    pub fn find_with_code(&self, name: &[u8]) -> Result<Lookup> {
        self.find_file(name)?.map_or(Ok(Lookup::Missing), |file| model_of(&file, None))
    }

    /// Like [`Self::find`], but only among the files in the class's own directory.
    pub fn find_beside(&self, name: &[u8]) -> Result<Lookup> {
        Lookup::of(self.file_beside(&self.path_of(name))?)
    }

    fn file_beside(&self, path: &str) -> Result<Option<File>> {
        if package_of(path) != self.package {
            return Ok(None);
        }
        self.first_in([self.home], path[self.package.len()..].trim_start_matches('/'))
    }

    fn path_of(&self, name: &[u8]) -> String {
        mutf8::to_string_lossy(name) + self.extension
    }

    pub fn find_file(&self, name: &[u8]) -> Result<Option<File>> {
        let path = self.path_of(name);
        let is_in_package = package_of(&path) == self.package;
        let mut file = self.file_beside(&path)?;
        if file.is_none() {
            file = self.first_in(self.roots.iter().copied(), &path)?;
        }
        if file.is_none() {
            file = self.first_in(self.jdk_modules()?.iter(), &path)?;
        }
        // No two modules of a JDK share a package.
        if file.is_none() && is_in_package && !self.is_in_jdk()? {
            return self.class_path.find_file(&path, self.observer);
        }
        Ok(file)
    }

    fn first_in<'r>(
        &self,
        roots: impl IntoIterator<Item = &'r Arc<Location>>,
        path: &str,
    ) -> Result<Option<File>> {
        let mut found = roots.into_iter().map(|root| root.container.find_file(path, self.observer));
        found.find_map(Result::transpose).transpose()
    }

    /// Whether the class is in a module of a JDK, which uses nothing that is outside that JDK.
    pub fn is_in_jdk(&self) -> Result<bool> {
        Ok(!self.jdk_modules()?.is_empty())
    }

    fn jdk_modules(&self) -> Result<Arc<[Arc<Location>]>> {
        match self.roots.last() {
            Some(root) if !Modules::at(root, self.observer)?.is_empty() => {
                modules_beside(root, self.observer)
            }
            _ => Ok(Arc::default()),
        }
    }

    /// What `summarize` makes of all classes in the package of this class. It runs once for each
    /// package, however many of its classes ask.
    pub fn summary_of_package<T: Any + Send + Sync>(
        &self,
        class_name: &[u8],
        summarize: impl FnOnce(&mut dyn Iterator<Item = Arc<Class>>) -> T,
    ) -> Result<Arc<T>> {
        let package = package_of(&self.path_of(class_name)).to_owned();
        let by_package = self
            .roots
            .first()
            .unwrap_or(&self.home)
            .attachment::<Mutex<HashMap<String, Arc<Followed<Arc<T>>>>>>();
        let summary = Arc::clone(by_package.lock().entry(package.clone()).or_default());
        summary.get(self.observer, |observer, _| {
            let (files, mut result) = (self.files_in_package(&package, observer)?, Ok(()));
            let lookups = files
                .into_iter()
                .map_while(|file| Lookup::of(Some(file)).map_err(|error| result = Err(error)).ok());
            let summary = summarize(&mut lookups.filter_map(Lookup::found));
            result.map(|()| Arc::new(summary))
        })
    }

    fn files_in_package(&self, package: &str, observer: &Observer) -> Result<Vec<File>> {
        let mut directories = Vec::from_iter(
            (self.roots.is_empty() && package == self.package).then(|| Arc::clone(self.home)),
        );
        for root in &self.roots {
            directories.extend(root.descend(package, observer)?);
        }
        if package != self.package {
            for module in self.jdk_modules()?.iter() {
                directories.extend(module.descend(package, observer)?);
            }
        }
        let mut files = Vec::new();
        for directory in directories {
            let classes =
                directory.entries(observer)?.into_iter().filter(|named| named.role == Role::Class);
            files.extend(classes.filter_map(|named| named.entry.file().cloned()));
        }
        Ok(files)
    }

    /// What the module of a class, if it has one, lets other code do with it.
    pub fn exposure(&self, name: &[u8]) -> Result<Exposure> {
        let path = self.path_of(name);
        let package = package_of(&path);
        // For a class in `META-INF/versions`, it is the jar that is or is not a module.
        let Some(root) = self.roots.last() else { return Ok(Exposure::Exported) };
        let modules = Modules::at(root, self.observer)?;
        if modules.is_empty() || modules.exports(package) {
            return Ok(Exposure::Exported);
        }
        let jdk = modules_beside(root, self.observer)?;
        if jdk.is_empty() {
            return modules.exposure_of_unexported(package, &path, self.observer);
        }
        for module in jdk.iter().filter(|_| package != self.package) {
            if Modules::at(module, self.observer)?.exports(package) {
                return Ok(Exposure::Exported);
            }
        }
        Ok(Exposure::Internal)
    }
}
