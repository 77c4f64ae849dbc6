//! The home of a JDK or JRE.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::blob::Blob;
use super::merged::{fixed, merge};
use super::{Container, Entry, File, Item, Store, image, version_of};
use crate::error::{Context, Result};

pub struct Home {
    /// The runtime image, or the jars of Java 8 in class-path order.
    archives: Vec<Arc<Blob>>,
    release: Option<Arc<Blob>>,
    pub has_modules: bool,
}

impl Home {
    /// The home that the real directory is, or is the macOS bundle of.
    pub fn at(store: &Arc<Store>, directory: &Path) -> Option<Self> {
        let bundled = store.host.find(directory, "Contents/Home");
        let directory = bundled.as_ref().map_or(directory, |found| &found.real);
        let file = |path: &str| file(store, directory, path.as_ref());
        let image = file("lib/modules")
            .filter(|it| it.read_up_to(0, 4).is_ok_and(|it| image::has_magic(&it)));
        let has_modules = image.is_some();
        let archives = image.map(|it| vec![it]).or_else(|| runtime_jars(store, directory))?;
        Some(Self { archives, release: file("release"), has_modules })
    }

    pub fn version(&self) -> u64 {
        version_of(
            self.archives.iter().chain(&self.release).map(|it| it.version).collect::<Vec<_>>(),
        )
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

fn file(store: &Arc<Store>, directory: &Path, path: &Path) -> Option<Arc<Blob>> {
    let found = store.host.find(directory, path).ok().filter(|it| it.metadata.is_file())?;
    Some(Blob::on_host(store, directory.join(path), found))
}

fn runtime_jars(store: &Arc<Store>, home: &Path) -> Option<Vec<Arc<Blob>>> {
    let has = |lib: &str, jar: &str| file(store, home, &Path::new(lib).join(jar)).is_some();
    // A project may keep an `rt.jar` to compile against, but hardly the rest of a runtime.
    let is_runtime =
        |lib| has(lib, "rt.jar") && ["jsse.jar", "resources.jar"].iter().any(|it| has(lib, it));
    let folders: &[&str] = if is_runtime("jre/lib") {
        &["jre/lib", "jre/lib/ext", "lib"]
    } else {
        is_runtime("lib").then_some(&["lib", "lib/ext"])?
    };
    let mut jars = Vec::new();
    for folder in folders.iter().filter_map(|it| store.host.find(home, it).ok()) {
        let mut names = store.host.names_in(&folder.real).unwrap_or_default();
        names.retain(|name| Path::new(name).extension().is_some_and(|it| it == "jar"));
        names.sort_by_key(|name| name != "rt.jar" && name != "tools.jar");
        jars.extend(names.iter().filter_map(|name| file(store, &folder.real, name.as_ref())));
    }
    Some(jars)
}

/// The outermost home around an archive of a JDK, such as `jre/lib/ext/nashorn.jar` or a jmod.
pub fn jdk_home_around(store: &Arc<Store>, archive: &Path) -> Option<PathBuf> {
    let near = archive.ancestors().skip(2).take(3);
    near.filter(|it| Home::at(store, it).is_some()).last().map(Path::to_owned)
}
