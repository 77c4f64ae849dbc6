//! The home of a JDK or JRE.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::blob::Blob;
use super::container::{Container, Entry, Item};
use super::file::File;
use super::fixed::fixed;
use super::host::Observer;
use super::image;
use super::merged::merge;
use super::store::Store;
use crate::error::{Context, Result};

/// The folders and archives of a JDK that are not an application's.
const JDK_PARTS: [&str; 14] = [
    "bin",
    "conf",
    "db",
    "demo",
    "docs",
    "include",
    "jmods",
    "legal",
    "man",
    "sample",
    "src.zip",
    "lib/ct.sym",
    "lib/jrt-fs.jar",
    "lib/src.zip",
];

pub struct Home {
    pub real: PathBuf,
    /// The runtime image, or the jars of Java 8 in class-path order.
    archives: Vec<Arc<Blob>>,
    release: Option<Arc<Blob>>,
    pub has_modules: bool,
}

impl Home {
    /// The home that this real directory is, or is the macOS bundle of.
    pub fn at(store: &Arc<Store>, directory: &Path, observer: &Observer) -> Option<Self> {
        let bundled = observer.find(directory, "Contents/Home");
        let home = bundled.as_ref().map_or(directory, |found| &found.real);
        let file = |path: &str| Blob::find(store, home, path.as_ref(), observer).ok().flatten();
        let is_image =
            |blob: &Arc<Blob>| blob.read_up_to(0, 4).is_ok_and(|head| image::has_magic(&head));
        let image = file("lib/modules").filter(is_image);
        let has_modules = image.is_some();
        let archives =
            image.map(|image| vec![image]).or_else(|| runtime_jars(store, home, observer))?;
        Some(Self { real: home.to_owned(), archives, release: file("release"), has_modules })
    }

    /// Whether a path in the home is one that a plain JDK has too, and that holds nothing to show.
    pub fn is_part_of_jdk(&self, path: &str) -> bool {
        // Java 8 has its own classes in these, and they show already.
        let is_java_8 = !self.has_modules && matches!(path, "jre" | "lib" | "javafx-src.zip");
        is_java_8 || JDK_PARTS.contains(&path) || path.ends_with(".so")
    }

    pub fn open(
        self,
        open_archive: impl Fn(Arc<Blob>, &str) -> Result<Arc<dyn Container>>,
    ) -> Result<Arc<dyn Container>> {
        let mut layers = Vec::new();
        for blob in self.archives {
            let given = blob.host_paths().and_then(|[given, _]| given.file_name());
            let name = given.unwrap_or_default().to_string_lossy().into_owned();
            layers.push(open_archive(blob, &name).context(name)?);
        }
        layers.extend(self.release.map(|blob| {
            let (name, modified) = ("release".to_owned(), blob.modified);
            fixed(vec![Entry { name, modified, item: Item::File(File::whole(blob)) }])
        }));
        Ok(merge(layers))
    }
}

/// The jars of a Java 8 runtime, if `home` is one.
fn runtime_jars(store: &Arc<Store>, home: &Path, observer: &Observer) -> Option<Vec<Arc<Blob>>> {
    let file =
        |folder: &Path, path: &Path| Blob::find(store, folder, path, observer).ok().flatten();
    let has = |lib: &str, jar: &str| file(home, &Path::new(lib).join(jar)).is_some();
    // A project may keep an `rt.jar` to compile against, but hardly the rest of a runtime.
    let is_runtime =
        |lib| has(lib, "rt.jar") && (has(lib, "jsse.jar") || has(lib, "resources.jar"));
    let folders: &[&str] = if is_runtime("jre/lib") {
        &["jre/lib", "jre/lib/ext", "lib"]
    } else {
        is_runtime("lib").then_some(&["lib", "lib/ext"])?
    };
    let mut jars = Vec::new();
    for folder in folders.iter().filter_map(|folder| observer.find(home, folder).ok()) {
        let mut names = observer.names_in(&folder.real).unwrap_or_default();
        names
            .retain(|name| Path::new(name).extension().is_some_and(|extension| extension == "jar"));
        names.sort_by_key(|name| name != "rt.jar" && name != "tools.jar");
        jars.extend(names.iter().filter_map(|name| file(&folder.real, name.as_ref())));
    }
    Some(jars)
}

/// Whether a directory has the layout of a JDK or JRE. This opens none of its archives.
pub fn is_jdk_home(store: &Arc<Store>, directory: &Path, observer: &Observer) -> bool {
    Home::at(store, directory, observer).is_some()
}

/// The directory of a JDK that has the classes which a program gets. For JDK 8 that is `jre`,
/// because its own `lib` holds the development tools.
pub fn runtime_directory(home: &Path, observer: &Observer) -> PathBuf {
    let jre = home.join("jre");
    if observer.find(Path::new("/"), jre.join("lib/rt.jar")).is_ok() { jre } else { home.into() }
}

/// The outermost home around an archive of a JDK, such as `jre/lib/ext/nashorn.jar` or a jmod.
pub fn jdk_home_around(store: &Arc<Store>, archive: &Path, observer: &Observer) -> Option<PathBuf> {
    let candidates = archive.ancestors().skip(2).take(3);
    candidates.filter(|path| is_jdk_home(store, path, observer)).last().map(Path::to_owned)
}
