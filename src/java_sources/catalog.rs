//! The files of one sources jar or directory, and which of them a class was compiled from.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::evidence;
use crate::cache::Weigh;
use crate::classfile::attribute::Attributes;
use crate::classfile::{Class, mutf8};
use crate::error::Result;
use crate::limits;
use crate::source::host::Observer;
use crate::source::{
    File, Item, Located, Location, NamedEntry, PREVIEW, Role, Source, VERSIONS, names,
};

/// The extensions of the tree's own files, which no source file may clash with.
const RESERVED: [&str; 7] = [".class", ".method", ".attr", ".header", ".fields", ".pool", ".error"];

pub struct Catalog {
    pub path: PathBuf,
    /// By file name, each file with its directory, which is empty or ends in a slash.
    files: HashMap<String, Vec<(Arc<str>, File)>>,
}

impl Weigh for Catalog {
    fn weight(&self) -> usize {
        self.files.iter().map(|(name, files)| name.len() + 80 + size_of_val(files.as_slice())).sum()
    }
}

impl Catalog {
    pub fn read(source: Arc<Source>, observer: &Observer) -> Result<Arc<Self>> {
        let (path, mut files) = (source.path().to_owned(), HashMap::new());
        let is_hidden = |named: &NamedEntry| named.name.starts_with('.');
        let enters = |named: &NamedEntry| named.entry.is_directory() && !is_hidden(named);
        let mut directory = Arc::<str>::from("");
        for located in Location::top(source, &[]).walk(observer, enters) {
            let Located { location, named } = located?;
            if named.role == Role::Plain
                && !is_hidden(&named)
                && !RESERVED.contains(&names::split_extension(&named.name).1)
                && let Item::File(file) = named.entry.item
            {
                // The files of one directory share its path.
                if *directory != location.path {
                    directory = location.path.as_str().into();
                }
                files
                    .entry(named.name)
                    .or_insert_with(|| Vec::with_capacity(1))
                    .push((Arc::clone(&directory), file));
            }
        }
        Ok(Arc::new(Self { path, files }))
    }

    /// Stands for a sources jar that has gone, or is half written.
    pub fn empty(path: &Path) -> Arc<Self> {
        Arc::new(Self { path: path.to_owned(), files: HashMap::new() })
    }

    /// The name and bytes of the file that `class` was compiled from. The class is `file`, in the
    /// tree's directory at `location`. If several files fit equally well, none is chosen.
    pub fn source_of(
        &self,
        file: &File,
        class: &Class,
        location: &Arc<Location>,
    ) -> Result<Option<(String, Vec<u8>)>> {
        let Some(&name) = class.attributes.source_file() else { return Ok(None) };
        let name = mutf8::to_string_lossy(class.pool.utf8(name));
        let name = name.rsplit(['/', '\\']).next().unwrap_or_default();
        let class_name = mutf8::to_string_lossy(class.name());
        let package = &class_name[..class_name.rfind('/').map_or(0, |slash| slash + 1)];
        let module = class
            .attributes
            .module()
            .map(|module| mutf8::to_string_lossy(class.pool.name(module.name)));

        let mut candidates: Vec<_> = self.files.get(name).into_iter().flatten().collect();
        if module.is_none() {
            keep_variant(&mut candidates, file, location, package);
        }
        let is_in_package = |directory: &str| {
            directory
                .strip_suffix(package)
                .is_some_and(|root| root.is_empty() || root.ends_with('/'))
        };
        // A Java file nearly always lies in its package's directory, which saves reading the others.
        if name.ends_with(".java")
            && candidates.iter().any(|(directory, _)| is_in_package(directory))
        {
            candidates.retain(|(directory, _)| is_in_package(directory));
        }
        // The folders above the package tell modules apart.
        let wanted = module.map_or_else(
            || location.path.strip_suffix(package).unwrap_or("").to_owned(),
            |module| module + "/",
        );
        let likeness = |directory: &str| {
            let root = directory.trim_suffix(package);
            root.rsplit_terminator('/')
                .zip(wanted.rsplit_terminator('/'))
                .take_while(|(a, b)| a == b)
                .count()
        };
        let best = candidates.iter().map(|(directory, _)| likeness(directory)).max();
        let mut texts = Vec::new();
        for (directory, source) in
            candidates.into_iter().filter(|(directory, _)| Some(likeness(directory)) == best)
        {
            let read = source
                .as_resource()
                .and_then(|source| source.read("a source file", limits::CLASS_SIZE)?.verified());
            match read {
                Ok(text)
                    if !package.is_empty() && is_in_package(directory)
                        || **directory == *package
                        || declares_package(&text, package) =>
                {
                    texts.push(text)
                }
                Err(cause) if cause.is_permanent() => {
                    log::warn!("{}: {directory}{name}: {cause}", self.path.display())
                }
                read => drop(read?),
            }
        }
        Ok(best_text(class, texts).map(|text| (name.to_owned(), text)))
    }
}

/// A class for a newer Java, or for a preview, has a source of its own, whose lines differ.
fn keep_variant(
    candidates: &mut Vec<&(Arc<str>, File)>,
    file: &File,
    location: &Arc<Location>,
    package: &str,
) {
    let overlay = location.ancestors().find(|location| location.overlaid().is_some());
    let folder = overlay.and_then(|overlay| overlay.path.rsplit_terminator('/').next());
    let variant = file.release().map(|release| release.to_string()).or(folder.map(str::to_owned));
    let is_below = |directory: &str, folder: &str| directory.trim_suffix(package).contains(folder);
    match variant.map(|variant| variant + "/") {
        Some(folder) => candidates.retain(|(directory, _)| is_below(directory, &folder)),
        None => candidates.retain(|(directory, _)| {
            !is_below(directory, VERSIONS) && !is_below(directory, PREVIEW)
        }),
    }
}

/// The one text that fits the class best. Equal texts count as one.
fn best_text(class: &Class, mut texts: Vec<Vec<u8>>) -> Option<Vec<u8>> {
    texts.sort_unstable();
    texts.dedup();
    if texts.len() > 1 {
        let scores: Vec<_> = texts.iter().map(|text| evidence::score(class, text)).collect();
        let (best, mut scores) = (scores.iter().max().copied(), scores.into_iter());
        texts.retain(|_| scores.next() == best);
    }
    texts.pop().filter(|_| texts.is_empty())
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
