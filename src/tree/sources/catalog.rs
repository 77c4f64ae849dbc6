//! The files of one sources jar or directory, and which of them a class was compiled from.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::cache::Weigh;
use crate::classfile::attribute::Attributes;
use crate::classfile::{Class, mutf8};
use crate::error::Result;
use crate::limits;
use crate::source::{Container, File, Item, names};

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
    pub fn read(path: &Path, root: Arc<dyn Container>) -> Result<Self> {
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
            .map(|it| mutf8::to_string_lossy(class.pool.name(it.name)) + "/");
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
        let shared =
            |it: &str| it.rsplit('/').zip(wanted.rsplit('/')).take_while(|(a, b)| a == b).count();
        candidates
            .sort_by_key(|(directory, _)| (std::cmp::Reverse(shared(directory)), directory.len()));
        for (directory, source) in candidates {
            let bytes =
                match source.read("a source file", limits::CLASS_SIZE).and_then(|it| it.verified())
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
