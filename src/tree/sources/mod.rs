//! Finds the sources of an archive, for `--sources`.

mod catalog;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;

use super::class_file::read_class;
use crate::cache::Cache;
use crate::classfile::Class;
use crate::error::Result;
use crate::limits;
use crate::source::{Container, File, Item, Source, Store, jdk_home_around, version_of};
use catalog::Catalog;

/// A wrong path is told from a few missing files by trying this many classes.
const PROBED_CLASSES: usize = 50;

pub struct Sources {
    store: Arc<Store>,
    given: Option<Arc<Catalog>>,
    /// By the path of a sources jar.
    catalogs: Cache,
    /// By the path of an archive, that of its sources.
    found: Mutex<HashMap<PathBuf, Option<PathBuf>>>,
}

impl Sources {
    /// Fails if `given` cannot be opened.
    pub fn new(store: &Arc<Store>, given: Option<&Path>) -> Result<Self> {
        let given =
            given.map(|path| Catalog::read(path, Source::open(store, path, false)?)).transpose()?;
        let catalogs = Cache::new(limits::METADATA_CACHE_SIZE, 2);
        Ok(Self {
            store: Arc::clone(store),
            given: given.map(Arc::new),
            catalogs,
            found: Mutex::default(),
        })
    }

    /// The name and bytes of the source of `class`, which is `file` in the tree's `directory`.
    pub fn of(
        &self,
        file: &File,
        class: &Class,
        directory: &str,
    ) -> Result<Option<(String, Vec<u8>)>> {
        self.catalog(file)?.map_or(Ok(None), |it| it.source_of(file, class, directory))
    }

    fn catalog(&self, file: &File) -> Result<Option<Arc<Catalog>>> {
        let (None, Some(archive)) = (&self.given, file.archive_paths()) else {
            return Ok(self.given.clone());
        };
        let path = self
            .found
            .lock()
            .entry(archive[0].to_owned())
            .or_insert_with(|| self.search(archive))
            .clone();
        let load = |path: PathBuf| {
            self.catalogs.get_or_load(version_of(&path), || {
                Catalog::read(&path, Source::open(&self.store, &path, false)?)
            })
        };
        path.map(load).transpose()
    }

    /// Warns, with the places, if none has the sources.
    fn search(&self, archive: [&Path; 2]) -> Option<PathBuf> {
        let mut seen = HashSet::new();
        let places: Vec<_> = archive
            .into_iter()
            .flat_map(|it| self.places(it))
            .filter(|it| seen.insert(it.clone()))
            .collect();
        for place in &places {
            match Source::find(&self.store, place) {
                Some(Ok(_)) => return Some(place.clone()),
                Some(Err(error)) => log::warn!("{error}"),
                None => {}
            }
        }
        let places: Vec<_> = places.iter().map(|it| it.display().to_string()).collect();
        log::warn!(
            "no sources for {}: looked for {}; name them with --sources=PATH",
            archive[0].display(),
            places.join(", ")
        );
        None
    }

    fn places(&self, archive: &Path) -> Vec<PathBuf> {
        if let Some(home) = jdk_home_around(&self.store, archive) {
            return vec![home.join("lib/src.zip"), home.join("src.zip")];
        }
        let stem = archive.file_stem().unwrap_or_default().to_string_lossy();
        let name = format!("{stem}-sources.jar");
        // Gradle gives each file a folder of its own, in one that is named as the version.
        let is_version =
            |it: &&Path| it.file_name().is_some_and(|it| stem.contains(&*it.to_string_lossy()));
        let folders = archive
            .ancestors()
            .nth(2)
            .filter(is_version)
            .map(|it| Source::paths_in(&self.store, it));
        let in_folders = folders.into_iter().flatten().map(|folder| folder.join(&name));
        [archive.with_file_name(&name)].into_iter().chain(in_folders).collect()
    }

    /// Tries the first classes of `root` now, so that the command itself can say what is missing.
    pub fn probe(&self, root: &Arc<dyn Container>) -> Result<()> {
        let (mut pending, mut tried) = (vec![(String::new(), Arc::clone(root))], Vec::new());
        // A folder of thousands of jars is not worth a search for loose classes.
        for _ in 0..PROBED_CLASSES {
            let Some((directory, source)) = pending.pop().filter(|_| tried.len() < PROBED_CLASSES)
            else {
                break;
            };
            for entry in source.list()?.into_iter().rev() {
                match entry.item {
                    Item::Directory(below) => {
                        pending.push((format!("{directory}{}/", entry.name), below))
                    }
                    Item::File(file)
                        if entry.name.ends_with(".class") && tried.len() < PROBED_CLASSES =>
                    {
                        let class =
                            read_class(&file).ok().and_then(|it| Class::decode(&it.bytes).ok());
                        if class
                            .map(|class| self.of(&file, &class, &directory))
                            .transpose()?
                            .flatten()
                            .is_some()
                        {
                            return Ok(());
                        }
                        tried.push(file);
                    }
                    _ => {}
                }
            }
        }
        let Some(file) = tried.first() else { return Ok(()) };
        match self.catalog(file)? {
            Some(catalog) => {
                log::warn!("no sources for the first classes: looked in {}", catalog.path.display())
            }
            None if file.archive_paths().is_none() => {
                log::warn!(
                    "no sources for class files that are in no jar: looked beside jars only; name them with --sources=PATH"
                );
            }
            None => {}
        }
        Ok(())
    }
}
