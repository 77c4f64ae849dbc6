//! Finds the source file of a class, for `--sources`.

use std::collections::{HashMap, HashSet};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;

use super::decode::read_class;
use crate::cache::{Cache, Weigh};
use crate::classfile::attribute::Attributes;
use crate::classfile::{Class, mutf8};
use crate::limits;
use crate::source::{
    File, Item, Location, Source, Store, is_lasting, jdk_home_around, names, version_of,
};

/// The extensions of the tree's own files, which no source file may clash with.
const RESERVED: [&str; 7] = [".class", ".method", ".attr", ".header", ".fields", ".pool", ".error"];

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

/// The files of one sources jar or directory.
struct Catalog {
    path: PathBuf,
    /// By file name, each file with its directory, which is empty or ends in a slash.
    files: HashMap<String, Vec<(Arc<str>, File)>>,
}

impl Weigh for Catalog {
    fn weight(&self) -> usize {
        self.files.iter().map(|(name, files)| name.len() + 80 + size_of_val(files.as_slice())).sum()
    }
}

impl Catalog {
    fn read(path: &Path, root: Arc<dyn Source>) -> io::Result<Self> {
        let mut catalog = Self { path: path.to_owned(), files: HashMap::new() };
        let mut pending = vec![(Arc::<str>::from(""), root)];
        while let Some((directory, source)) = pending.pop() {
            for entry in source.list()?.into_iter().filter(|it| !it.name.starts_with('.')) {
                match entry.item {
                    Item::Directory(below) => {
                        pending.push((format!("{directory}{}/", entry.name).into(), below))
                    }
                    Item::File(file)
                        if !RESERVED.contains(&names::split_extension(&entry.name).1) =>
                    {
                        catalog
                            .files
                            .entry(entry.name)
                            .or_insert_with(|| Vec::with_capacity(1))
                            .push((directory.clone(), file));
                    }
                    _ => {}
                }
            }
        }
        Ok(catalog)
    }
}

impl Sources {
    /// Fails if `given` cannot be opened.
    pub fn new(store: &Arc<Store>, given: Option<&Path>) -> io::Result<Self> {
        let given = given
            .map(|path| Catalog::read(path, Location::open(store, path, false)?))
            .transpose()?;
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
    ) -> io::Result<Option<(String, Vec<u8>)>> {
        let (Some(&name), Some(catalog)) = (class.attributes.source_file(), self.catalog(file)?)
        else {
            return Ok(None);
        };
        let name = mutf8::to_string_lossy(class.pool.utf8(name));
        let name = name.rsplit(['/', '\\']).next().unwrap_or_default();
        let class_name = mutf8::to_string_lossy(class.name());
        let package = &class_name[..class_name.rfind('/').map_or(0, |slash| slash + 1)];
        let module = class
            .attributes
            .module()
            .map(|it| mutf8::to_string_lossy(class.pool.name(it.name)) + "/");
        let wanted = module.as_deref().unwrap_or(if directory.ends_with(package) {
            directory
        } else {
            package
        });

        let mut candidates: Vec<_> = catalog.files.get(name).into_iter().flatten().collect();
        // A class for a newer Java has a source of its own, whose lines differ.
        if let Some(release) = file.release().filter(|_| module.is_none()) {
            candidates.retain(|(directory, _)| directory.contains(&format!("{release}/")));
        }
        let shared =
            |it: &str| it.rsplit('/').zip(wanted.rsplit('/')).take_while(|(a, b)| a == b).count();
        candidates
            .sort_by_key(|(directory, _)| (std::cmp::Reverse(shared(directory)), directory.len()));
        for (directory, source) in candidates {
            let bytes = match source
                .read("a source file", limits::CLASS_SIZE)
                .and_then(|it| it.certain())
            {
                Err(cause) if is_lasting(&cause) => {
                    log::warn!("{}: {directory}{name}: {cause}", catalog.path.display());
                    continue;
                }
                read => read?,
            };
            let is_in_package = **directory == *package
                || !package.is_empty() && directory.ends_with(&format!("/{package}"));
            if is_in_package || declares_package(&bytes, package) {
                return Ok(Some((name.to_owned(), bytes)));
            }
        }
        Ok(None)
    }

    fn catalog(&self, file: &File) -> io::Result<Option<Arc<Catalog>>> {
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
                Catalog::read(&path, Location::open(&self.store, &path, false)?)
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
            match Location::find(&self.store, place) {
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
            .map(|it| Location::paths_in(&self.store, it));
        let in_folders = folders.into_iter().flatten().map(|folder| folder.join(&name));
        [archive.with_file_name(&name)].into_iter().chain(in_folders).collect()
    }

    /// Tries the first classes of `root` now, so that the command itself can say what is missing.
    pub fn probe(&self, root: &Arc<dyn Source>) -> io::Result<()> {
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

/// Kotlin and Scala files need not lie in their package's directory. `package` ends in a slash.
fn declares_package(source: &[u8], package: &str) -> bool {
    let source = String::from_utf8_lossy(source);
    let lines = source.trim_start_matches('\u{feff}').split(['\n', '\r']);
    let clauses =
        lines.filter_map(|line| line.trim().strip_prefix("package")?.strip_prefix([' ', '\t']));
    let names = clauses.filter_map(|clause| clause.trim().split([';', ' ', '\t', '{', '/']).next());
    // Scala may spread the name over several clauses.
    let mut declared = String::new();
    for name in names {
        declared += &(name.replace('.', "/").replace('`', "") + "/");
        if declared == package {
            return true;
        }
    }
    declared == package
}
