//! The files of one sources jar or directory, and which of them a class was compiled from.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::cache::Weigh;
use crate::classfile::attribute::Attributes;
use crate::classfile::{Class, mutf8};
use crate::error::Result;
use crate::limits;
use crate::source::host::Observer;
use crate::source::{File, Item, Located, Location, NamedEntry, Role, Source, names};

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

    /// Of the files with the right name, the one whose directory is most like the class's own.
    pub fn source_of(
        &self,
        file: &File,
        class: &Class,
        directory: &str,
    ) -> Result<Option<(String, Vec<u8>)>> {
        let Some(&name) = class.attributes.source_file() else { return Ok(None) };
        let name = mutf8::to_string_lossy(class.pool.utf8(name));
        let name = name.rsplit(['/', '\\']).next().unwrap_or_default();
        let class_name = mutf8::to_string_lossy(class.name());
        let package = &class_name[..class_name.rfind('/').map_or(0, |slash| slash + 1)];
        let module = class
            .attributes
            .module()
            .map(|module| mutf8::to_string_lossy(class.pool.name(module.name)) + "/");
        let wanted = module.as_deref().unwrap_or(if directory.ends_with(package) {
            directory
        } else {
            package
        });

        let mut candidates: Vec<_> = self.files.get(name).into_iter().flatten().collect();
        // A class for a newer Java has a source of its own, whose lines differ.
        if let Some(release) = file.release().filter(|_| module.is_none()) {
            candidates.retain(|(directory, _)| directory.contains(&format!("{release}/")));
        }
        let shared = |directory: &str| {
            directory.rsplit('/').zip(wanted.rsplit('/')).take_while(|(a, b)| a == b).count()
        };
        candidates
            .sort_by_key(|(directory, _)| (std::cmp::Reverse(shared(directory)), directory.len()));
        for (directory, source) in candidates {
            let bytes = match source
                .as_resource()
                .and_then(|source| source.read("a source file", limits::CLASS_SIZE))
                .and_then(|content| content.verified())
            {
                Err(cause) if cause.is_permanent() => {
                    log::warn!("{}: {directory}{name}: {cause}", self.path.display());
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
