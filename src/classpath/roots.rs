//! The roots of each kind of source: the places in it where a package tree starts.

use std::sync::Arc;

use crate::error::Result;
use crate::limits;
use crate::source::host::{Followed, Observer};
use crate::source::{ContainerKind, Located, Location, NamedEntry, Role, decode_text};

/// Where Spring Boot jars and wars keep their `classes` and `lib` folders.
const APPLICATION_FOLDERS: [&str; 2] = ["BOOT-INF", "WEB-INF"];

/// An ear or an aar is a bundle of jars, even if it has classes of its own.
const BUNDLE_DESCRIPTORS: [&str; 2] = ["META-INF/application.xml", "AndroidManifest.xml"];

/// A root, with the roots inside it. Those come after it on the class path, and finding them means
/// opening it, so that waits until a search gets this far.
pub struct Root {
    location: Arc<Location>,
    inner: Followed<Arc<[Root]>>,
}

impl Root {
    pub fn new(location: Arc<Location>) -> Self {
        Self { location, inner: Followed::default() }
    }

    pub fn search<T>(
        &self,
        observer: &Observer,
        ask: &mut impl FnMut(&Arc<Location>) -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        if !matches!(self.location.container.kind(observer), ContainerKind::Sources(_))
            && let Some(answer) = ask(&self.location)?
        {
            return Ok(Some(answer));
        }
        let inner = self.inner.get(observer, |observer, _| {
            Ok(inner_roots(&self.location, observer)?.into_iter().map(Self::new).collect())
        })?;
        inner.iter().find_map(|root| root.search(observer, ask).transpose()).transpose()
    }
}

pub fn inner_roots(top: &Arc<Location>, observer: &Observer) -> Result<Vec<Arc<Location>>> {
    let (entries, kind) = (top.entries(observer)?, top.container.kind(observer));
    if let ContainerKind::Sources(names) = &kind {
        let position = |name| entries.binary_search_by_key(&name, |source| &source.name).ok();
        return Ok(names
            .iter()
            .filter_map(|name| top.enter_lazily(&entries[position(name)?]))
            .collect());
    }
    if let Some(modules) = jdk_modules(top, &entries) {
        return Ok(modules);
    }
    let mut roots = Vec::new();
    for named in entries.iter().filter(|named| named.entry.is_directory()) {
        let Some(folder) = top.enter_lazily(named) else { continue };
        if APPLICATION_FOLDERS.contains(&named.name.as_str()) {
            roots.extend(application_roots(top, &folder, observer)?);
        } else if has_file(&folder, "module-info.class", observer)? {
            roots.push(folder);
        }
    }
    let is_application = |named: &NamedEntry| APPLICATION_FOLDERS.contains(&named.name.as_str());
    if !entries.iter().any(is_application) {
        roots.extend(bundled_jars(top, kind, observer)?);
    }
    Ok(roots)
}

/// The modules among `entries`, if those are the top of a JDK or of its `jmods` folder.
pub fn jdk_modules(top: &Arc<Location>, entries: &[NamedEntry]) -> Option<Vec<Arc<Location>>> {
    let modules =
        || entries.iter().filter(|named| named.entry.is_directory() || named.role == Role::Archive);
    let is_jdk = modules().any(|named| named.name == "java.base");
    is_jdk.then(|| modules().filter_map(|named| top.enter_lazily(named)).collect())
}

/// Whether this is the folder in which a war or a Spring Boot jar has its own classes.
pub fn is_application_classes(location: &Location) -> bool {
    let above = location.path.strip_suffix("/classes/").and_then(|path| path.rsplit('/').next());
    above.is_some_and(|folder| APPLICATION_FOLDERS.contains(&folder))
}

/// Only a failure that may pass is an error. A folder that can never be read has no files.
fn has_file(location: &Location, path: &str, observer: &Observer) -> Result<bool> {
    match location.container.find_file(path, observer) {
        Err(cause) if cause.is_permanent() => Ok(false),
        found => Ok(found?.is_some()),
    }
}

/// The `classes` folder of `BOOT-INF` or `WEB-INF`, and then its libraries.
fn application_roots(
    top: &Arc<Location>,
    folder: &Arc<Location>,
    observer: &Observer,
) -> Result<Vec<Arc<Location>>> {
    let mut libraries = Vec::new();
    for name in ["lib", "lib-provided"] {
        if let Some(lib) = folder.descend(name, observer)? {
            libraries.extend(archives_among(lib.walk(observer, |_| false))?);
        }
    }
    let is_spring_boot = folder.path.ends_with("BOOT-INF/")
        || top.descend("org/springframework/boot/loader", observer)?.is_some();
    let position =
        |library: &Located| library.named.entry.file().and_then(|file| file.position_in_zip());
    if is_spring_boot && libraries.iter().all(|library| position(library).is_some()) {
        libraries.sort_by_key(position);
    } else if let Some(index) = folder.container.find_file("classpath.idx", observer)? {
        let index = index.read("classpath.idx", limits::WHOLE_FILE_SIZE)?.bytes;
        sort_by_index(&mut libraries, &decode_text(&index));
    }
    let classes = folder.descend("classes", observer)?;
    Ok(classes.into_iter().chain(libraries.iter().filter_map(enter)).collect())
}

/// Each line of Spring Boot's index is like `- "BOOT-INF/lib/a.jar"`. Its launcher puts a jar that
/// the index lacks before all that it names.
fn sort_by_index(libraries: &mut [Located], index: &str) {
    let names = index.lines().filter_map(|line| line.split('"').nth(1)?.rsplit('/').next());
    let positions: std::collections::HashMap<_, _> = names.zip(0..).collect();
    libraries.sort_by_key(|library| positions.get(library.named.entry.name.as_str()).copied());
}

/// The archives below a directory, an ear, an aar or a zip of jars, in path order. The JVM does not
/// look into the archives that an ordinary jar holds, so that has none.
fn bundled_jars(
    top: &Arc<Location>,
    kind: ContainerKind,
    observer: &Observer,
) -> Result<Vec<Arc<Location>>> {
    let walk = || top.walk(observer, |named| named.entry.is_directory());
    let mut is_bundle = kind == ContainerKind::Directory;
    for descriptor in BUNDLE_DESCRIPTORS {
        is_bundle = is_bundle || has_file(top, descriptor, observer)?;
    }
    if !is_bundle && walk().flatten().any(|located| located.named.role == Role::Class) {
        return Ok(Vec::new());
    }
    let mut jars = archives_among(walk())?;
    // A zip among jars holds sources or documents, and Java's `lib/*` passes it over too.
    jars.retain(|jar| {
        ![".zip", ".sym"].iter().any(|extension| jar.named.entry.name.ends_with(extension))
    });
    // An aar has its own classes in this jar.
    jars.sort_by_key(|jar| {
        !(Arc::ptr_eq(&jar.location, top) && jar.named.entry.name == "classes.jar")
    });
    Ok(jars.iter().filter_map(enter).collect())
}

fn archives_among(walk: impl Iterator<Item = Result<Located>>) -> Result<Vec<Located>> {
    walk.filter(|found| found.as_ref().map_or(true, |located| located.named.role == Role::Archive))
        .collect()
}

fn enter(archive: &Located) -> Option<Arc<Location>> {
    archive.location.enter_lazily(&archive.named)
}
