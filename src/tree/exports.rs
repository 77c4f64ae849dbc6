//! What the module at the root of a package tree exports.

use std::collections::HashSet;
use std::sync::Arc;

use super::class_file::model_of;
use crate::cache::Weigh;
use crate::classfile::attribute::Attributes;
use crate::classfile::{Class, mutf8};
use crate::error::Result;
use crate::source::{Container, Entry, Item};

/// The packages below one root that everyone may use.
#[derive(Default)]
pub struct Exports {
    pub is_module: bool,
    pub packages: HashSet<String>,
}

impl Weigh for Exports {
    fn weight(&self) -> usize {
        self.packages.iter().map(|package| package.len() + 48).sum()
    }
}

impl Exports {
    /// A merged root shows one `module-info`, but each of its layers has its own say.
    pub fn of(root: &Arc<dyn Container>) -> Result<Self> {
        let (mut exports, mut pending, mut open) =
            (Self::default(), vec![Arc::clone(root)], Vec::new());
        while let Some(source) = pending.pop() {
            let layers = source.layers();
            if !layers.is_empty() {
                pending.extend(layers);
            } else if let entries = source.list()?
                && !exports.add_module(&entries)
            {
                open.push((String::new(), entries));
            }
        }
        while let Some((prefix, entries)) = open.pop().filter(|_| exports.is_module) {
            for entry in entries {
                match entry.item {
                    Item::Directory(below) => {
                        open.push((format!("{prefix}{}/", entry.name), below.list()?))
                    }
                    _ => drop(exports.packages.insert(prefix.trim_end_matches('/').to_owned())),
                }
            }
        }
        Ok(exports)
    }

    /// Returns whether these are the root entries of a module.
    fn add_module(&mut self, entries: &[Entry]) -> bool {
        let class = module_info(entries).or_else(|| versioned_module_info(entries));
        let Some((class, module)) =
            class.as_ref().and_then(|it| Some((it, it.attributes.module()?)))
        else {
            return false;
        };
        self.packages
            .extend(module.exported().map(|it| mutf8::to_string_lossy(class.pool.name(it))));
        self.is_module = true;
        true
    }
}

fn module_info(entries: &[Entry]) -> Option<Class> {
    entries.iter().find_map(|entry| match &entry.item {
        Item::File(file) if entry.name == "module-info.class" => model_of(file),
        _ => None,
    })
}

/// A library that also runs on Java 8 keeps its `module-info` among its versions.
fn versioned_module_info(root: &[Entry]) -> Option<Class> {
    let listed = |entry: &Entry| match &entry.item {
        Item::Directory(source) => source.list().ok(),
        _ => None,
    };
    let below = |entries: &[Entry], name| listed(entries.iter().find(|it| it.name == name)?);
    let mut versions = below(&below(root, "META-INF")?, "versions")?;
    versions.sort_by_key(|it| it.name.parse::<u16>().ok());
    versions.iter().rev().find_map(|version| module_info(&listed(version)?))
}
