//! Finds the Java sources of an archive, for `--sources`.

mod catalog;
mod evidence;
mod outline;
mod tokens;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;

use crate::cache::Cache;
use crate::classfile::Class;
use crate::classpath::model_of;
use crate::error::Result;
use crate::limits;
use crate::source::host::{Followed, Observer};
use crate::source::{
    ArtifactName, File, Location, Role, Source, Store, jdk_home_around, version_of,
};
use catalog::Catalog;
pub use outline::Outline;

/// If this many classes have no source, the path is wrong. A few may simply lack one.
const PROBED_CLASSES: usize = 50;

/// A folder of thousands of jars is not worth a long search for loose classes.
const PROBED_DIRECTORIES: usize = 50;

type FollowedCatalog = Followed<Arc<Catalog>>;

pub struct JavaSources {
    store: Arc<Store>,
    /// What `--sources=PATH` names.
    given: Option<(Arc<Source>, FollowedCatalog)>,
    /// By the path of an archive, the sources jar that was found for it.
    found: Mutex<HashMap<PathBuf, Arc<Followed<Option<PathBuf>>>>>,
    /// The catalogs of those, by their paths.
    catalogs: Cache,
}

impl JavaSources {
    /// Fails if `given` cannot be opened.
    pub fn open(store: &Arc<Store>, given: Option<&Path>) -> Result<Self> {
        let given = given.map(|path| Source::open(store, path)).transpose()?;
        Ok(Self {
            store: Arc::clone(store),
            given: given.map(|source| (source, Followed::default())),
            found: Mutex::default(),
            catalogs: Cache::new(limits::METADATA_CACHE_SIZE, 2),
        })
    }

    /// The name and the bytes of the source of `class`, which is `file` at `location`.
    pub fn source_of(
        &self,
        file: &File,
        class: &Class,
        location: &Arc<Location>,
        observer: &Observer,
    ) -> Result<Option<(String, Vec<u8>)>> {
        self.catalog(file, observer)?
            .map_or(Ok(None), |catalog| catalog.source_of(file, class, location))
    }

    fn catalog(&self, file: &File, user: &Observer) -> Result<Option<Arc<Catalog>>> {
        if let Some((source, catalog)) = &self.given {
            return catalog
                .get(user, |observer, _| Catalog::read(Arc::clone(source), observer))
                .map(Some);
        }
        let Some(archive) = file.archive_paths() else { return Ok(None) };
        let found = Arc::clone(self.found.lock().entry(archive[0].to_owned()).or_default());
        let Some(path) = found.get(user, |observer, _| Ok(self.search(archive, observer)))? else {
            return Ok(None);
        };
        let current = |catalog: &FollowedCatalog| {
            catalog.get(user, |observer, _| match Source::find(&self.store, &path, observer) {
                Some(Ok(source)) => Catalog::read(source, observer),
                _ => Ok(Catalog::empty(&path)),
            })
        };
        // The cache weighs a value only when it is added, so it must be loaded by then.
        let load = || {
            let catalog = FollowedCatalog::default();
            current(&catalog).map(|_| catalog)
        };
        current(&*self.catalogs.get_or_load(version_of(&path), load)?).map(Some)
    }

    /// Warns, and names the places that it tried, if none of them has the sources.
    fn search(&self, archive: [&Path; 2], observer: &Observer) -> Option<PathBuf> {
        let mut seen = HashSet::new();
        let places = archive.into_iter().flat_map(|path| self.places(path, observer));
        let places: Vec<_> = places.filter(|place| seen.insert(place.clone())).collect();
        for place in &places {
            match Source::find(&self.store, place, observer) {
                Some(Ok(_)) => return Some(place.clone()),
                Some(Err(error)) => log::warn!("{error}"),
                None => {}
            }
        }
        let places: Vec<_> = places.iter().map(|place| place.display().to_string()).collect();
        log::warn!(
            "no sources for {}: looked for {}; name them with --sources=PATH",
            archive[0].display(),
            places.join(", ")
        );
        None
    }

    fn places(&self, archive: &Path, observer: &Observer) -> Vec<PathBuf> {
        if let Some(home) = jdk_home_around(&self.store, archive, observer) {
            return vec![home.join("lib/src.zip"), home.join("src.zip")];
        }
        let stem = archive.file_stem().unwrap_or_default().to_string_lossy();
        let names = sources_names(&stem);
        let mut places: Vec<_> = names.iter().map(|name| archive.with_file_name(name)).collect();
        // Gradle gives each file a folder of its own, inside one that is named after the version.
        if let Some(version) = archive.ancestors().nth(2)
            && version.file_name().is_some_and(|version| stem.contains(&*version.to_string_lossy()))
            && let Ok(found) = observer.find(Path::new("/"), version)
            && let Ok(folders) = observer.names_in(&found.real)
        {
            for name in &names {
                places.extend(folders.iter().map(|folder| version.join(folder).join(name)));
            }
        }
        places
    }

    /// Tries the first classes below `top` now, so that the command itself can say what is missing.
    pub fn warn_if_missing(&self, top: &Arc<Location>) -> Result<()> {
        let (observer, directories) = (self.store.untracked(), std::cell::Cell::new(0));
        let walk = top.walk(&observer, |named| {
            named.entry.is_directory()
                && directories.replace(directories.get() + 1) < PROBED_DIRECTORIES
        });
        let classes = walk.flatten().filter(|located| located.named.role == Role::Class);
        let mut first = None;
        for located in classes.take(PROBED_CLASSES) {
            let Some(file) = located.named.entry.file() else { continue };
            if let Some(class) = model_of(file, None)?.found()
                && self.source_of(file, &class, &located.location, &observer)?.is_some()
            {
                return Ok(());
            }
            first.get_or_insert_with(|| file.clone());
        }
        let Some(file) = first else { return Ok(()) };
        match self.catalog(&file, &observer)? {
            Some(catalog) => {
                log::warn!("no sources for the first classes: looked in {}", catalog.path.display())
            }
            None if file.archive_paths().is_none() => log::warn!(
                "no sources for class files that are in no jar: looked beside jars only; name them with --sources=PATH"
            ),
            None => {}
        }
        Ok(())
    }
}

/// The names that Maven gives the sources of an archive with this stem, the likeliest first. The
/// sources of `lib-1.0-linux-x86_64` are in `lib-1.0-sources.jar`.
fn sources_names(stem: &str) -> Vec<String> {
    let ArtifactName { artifact, version, classifier } = ArtifactName::parse(stem);
    let kind = if matches!(classifier, "tests" | "test") { "test-sources" } else { "sources" };
    let shared = (!classifier.is_empty()).then(|| format!("{artifact}-{version}-{kind}.jar"));
    [format!("{stem}-sources.jar")].into_iter().chain(shared).collect()
}
